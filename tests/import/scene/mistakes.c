#include "base/limit.h"
#include "support/loading.h"

typedef struct mistake {
    const char *scene, *message;
} mistake;

static void check_mistakes(const mistake *mistakes, size_t count, tsr_status status) {
    for (size_t i = 0; i < count; i++) {
        tsr_error err;
        if (try_scene(mistakes[i].scene, NULL, &err)) fail_msg("%s was accepted", mistakes[i].scene);
        assert_memory_equal(err.message, "s.json:", strlen("s.json:"));
        assert_contains(err.message, mistakes[i].message);
        assert_int_equal(err.status, status);
    }
}

static void a_wrong_value_says_what_was_expected(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {"[]", "s.json: expected a scene, which is an object, not a list of 0"},
        {"{'nodes': [],}", "s.json:1:13: trailing comma"},
        {"{'output': {'width': '640'}}",
         "s.json: output.width: expected a whole number from 1 to 16384, not \"640\", a number in quotes"},
        {"{'output': {'width': 1.5}}", "output.width: expected a whole number from 1 to 16384, not 1.5"},
        {"{'output': {'msaa': 3}}", "output.msaa: expected 1, 2, 4, 8 or 16, not 3"},
        {"{'output': {'exposure': 1e999}}", "expected a number of 0 or more, not a number too large to hold"},
        {"{'output': {'background': '#12345'}}", "or \"transparent\", not the string \"#12345\""},
        {"{'output': {'background': [255, 0, 0]}}", "output.background[0]: expected a number from 0 to 1"},
        {"{'output': {'width': 1, 'width': 2}}", "output.width: repeated key"},
        {"{'lights': {'a': {}, 'b': {}, 'a': {}}}", "lights.a: repeated key"},
        {"{'lights': []}", "lights: expected an object with a name for each light, not a list of 0"},
        {"{'lights': {'a.b': 1}}", "lights[\"a.b\"]: expected an object, not 1"},
        {"{'nodes': [{}, {'children': [{'scale': [1, null, 1]}]}]}",
         "nodes[1].children[0].scale[1]: expected a number, not null"},
        {"{'nodes': [{'translation': [1, 2]}]}", "expected a list of 3 numbers, not a list of 2"},
        {"{'cameras': {'c': {'fov': 180}}}", "cameras.c.fov: expected a number above 0 and below 180"},
        {"{'materials': {'m': {'double_sided': 0}}}", "expected true or false, not 0"},
        {"{'materials': {'m': {'texture': {}}}}", "materials.m.texture: expected \"file\" in it"},
        {"{'materials': {'m': {'type': 'matcap'}}}", "materials.m: expected \"matcap\" in it"},
        {"{'materials': {'m': {'parallax': true}}}", "parallax: expected \"height_texture\" beside it"},
        {"{'lights': {'a': {'cookie_sequence': []}}}", "lights.a.cookie_sequence: expected 1 image or more"},
        {"{'lights': {'a': {'cookie_sequence': [7]}}}", "lights.a.cookie_sequence[0]: expected"},
        {"{'decals': [{}]}", "decals[0]: expected \"texture\" in it"},
        {"{'decals': [{'fade_angles': [50, 40]}]}", "first angle (50) to be at most the second (40)"},
        {"{'decals': [{'texture': 'a.png', 'receivers': ['b']}]}", "receivers[0]: no node is named \"b\""},
        {"{'meshes': {'m': {'file': ''}}}", "meshes.m.file: expected a file name"},
        {"{'meshes': {'m': {}}}", "meshes.m: expected \"file\", \"shape\", \"positions\", \"bezier\","},
    };
    check_mistakes(mistakes, TSR_COUNT_OF(mistakes), TSR_ERR_INVALID);
}

static void an_unknown_name_suggests_the_nearest(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {"{'Output': {}}", "s.json: Output: unknown key; did you mean \"output\"?"},
        {"{'lights': {'a': {'colour': '#ffffff'}}}", "lights.a.colour: unknown key; did you mean \"color\"?"},
        {"{'animation': {'speed': 1}}",
         "unknown key; expected one of \"frames\", \"fps\", \"turntable\", \"clip\", \"time\""},
        {"{'lights': {'a': {'type': 'sopt'}}}", "unknown value \"sopt\"; did you mean \"spot\"?"},
        {"{'meshes': {'ball': {'shape': 'box'}, 'wall': {'shape': 'box'}}, 'nodes': [{'mesh': 'wal'}]}",
         "nodes[0].mesh: no mesh is named \"wal\"; did you mean \"wall\"?"},
        {"{'nodes': [{'material': 'red'}]}", "no material is named \"red\"; the scene has none"},
        {"{'nodes': [{'name': 'car'}], 'animation': {'turntable': {'node': 'cra'}}}",
         "animation.turntable.node: no node is named \"cra\"; did you mean \"car\"?"},
        {"{'nodes': [{'name': 'a'}, {'name': 'a'}], 'lights': {'l': {'node': 'a'}}}",
         "2 nodes are named \"a\""},
        {"{'camera': 'sdie', 'cameras': {'side': {}}}",
         "no camera is named \"sdie\"; did you mean \"side\"?"},
        {"{'cameras': {'b': {}, 'a': {}}}", "\"camera\" has to choose; expected one of \"a\", \"b\""},
    };
    check_mistakes(mistakes, TSR_COUNT_OF(mistakes), TSR_ERR_INVALID);
}

#define TRIANGLE "{'meshes': {'m': {'positions': [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "

static void keys_that_disagree_are_refused(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {"{'nodes': [{'rotation': [0, 0, 0], 'quaternion': [0, 0, 0, 1]}]}",
         "expected \"quaternion\" or \"rotation\", not both"},
        {"{'nodes': [{'quaternion': [0, 0, 0, 0]}]}", "nodes[0].quaternion: expected a rotation, not zero"},
        {"{'nodes': [{'matrix': [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}]}", "column by column"},
        {"{'cameras': {'c': {'position': [0, 0, 0]}}}", "cameras.c.position: the camera is at its target"},
        {"{'cameras': {'c': {'up': [0, 0, 0]}}}", "cameras.c.up: expected a direction, not zero"},
        {"{'cameras': {'c': {'rotation': [0, 9, 0]}}}", "expected \"position\" or \"node\" beside it"},
        {"{'cameras': {'c': {'near': 2, 'far': 2}}}", "expected \"near\" (2) to be less than \"far\" (2)"},
        {"{'cameras': {'c': {'near': 0}}}", "expected a number above 0 for a perspective camera"},
        {"{'lights': {'l': {'direction': [0, 0, 0]}}}", "lights.l.direction: expected a direction, not zero"},
        {"{'lights': {'l': {'type': 'spot', 'inner_angle': 50}}}", "(50) to be at most \"outer_angle\" (45)"},
        {"{'lights': {'l': {'range': 1}}}",
         "applies only where \"type\" is \"point\", \"spot\" or \"rectangle\""},
        {"{'meshes': {'m': {'shape': 'box', 'height': 2}}}", "where \"shape\" is \"cylinder\" or \"cone\""},
        {"{'meshes': {'m': {'shape': 'torus', 'tube_radius': 2}}}", "(2) to be at most \"radius\" (0.5)"},
        {"{'meshes': {'m': {'shape': 'box', 'file': 'a.ply'}}}", "expected \"shape\" or \"file\", not both"},
        {"{'meshes': {'m': {'shape': 'box', 'uvs': []}}}", "meshes.m.uvs: expected \"positions\" beside it"},
        {"{'meshes': {'m': {'positions': []}}}", "positions: expected 3 items or more"},
        {TRIANGLE "'topology': 'lines'}}}", "expected 2 items for each line, not a list of 3"},
        {TRIANGLE "'topology': 'line_loop', 'indices': [1]}}}", "indices: expected 2 items or more"},
        {TRIANGLE "'indices': [0, 1, 3]}}}", "indices[2]: expected a whole number from 0 to 2, not 3"},
        {TRIANGLE "'indices': [0, 1, 2, 0]}}}", "expected 3 items for each triangle, not a list of 4"},
        {TRIANGLE "'normals': [[0, 0, 1]]}}}", "expected 3 items, one for each position, not 1"},
    };
    check_mistakes(mistakes, TSR_COUNT_OF(mistakes), TSR_ERR_INVALID);
}

static void what_is_missing_is_named(void **state) {
    (void)state;
    static const mistake features[] = {
        {"{'novelty': 1, 'version': 2}", "version: expected 1; this build cannot read version 2"},

    };
    check_mistakes(features, TSR_COUNT_OF(features), TSR_ERR_UNSUPPORTED);
    static const mistake files[] = {
        {"{'environment': {'file': 'sky.hdr'}}", "sky.hdr: cannot read"},
        {"{'materials': {'m': {'texture': 'gone.png'}}}", "gone.png: cannot read"},
        {"{'meshes': {'m': {'file': 'gone.ply'}}}", "s.json: meshes.m.file: "},
    };
    check_mistakes(files, TSR_COUNT_OF(files), TSR_ERR_IO);
}

static const char *nested_nodes(tsr_arena *arena, int depth) {
    const char *node = "{}";
    for (int i = 1; i < depth; i++)
        node = tsr_arena_format(arena, "{'children': [%s]}", node);
    return tsr_arena_format(arena, "{'nodes': [%s]}", node);
}

static const char *many_lights(tsr_arena *arena, int count) {
    enum { WIDTH = sizeof "'0000':{}," - 1 };
    char *lights = tsr_arena_alloc(arena, (size_t)count + 1, WIDTH);
    for (int i = 0; i < count; i++)
        memcpy(lights + i * WIDTH, tsr_arena_format(arena, "'%04d':{},", i), WIDTH);
    return tsr_arena_format(arena, "{'lights': {%.*s}}", count * WIDTH - 1, lights);
}

static void limits_hold_exactly(void **state) {
    (void)state;
    tsr_arena arena = {0};
    tsr_scene_free(good_scene(nested_nodes(&arena, TSR_MAX_NESTING)));
    tsr_scene_free(good_scene(many_lights(&arena, TSR_MAX_LIGHTS)));
    tsr_scene_free(good_scene("{'output': {'width': 16384, 'supersample': 2}}"));
    const mistake mistakes[] = {
        {nested_nodes(&arena, TSR_MAX_NESTING + 1), ".children[0]: nodes are nested more than 256 deep"},
        {many_lights(&arena, TSR_MAX_LIGHTS + 1), "more than 4096 lights"},
        {"{'output': {'height': 16385}}", "from 1 to 16384, not 16385"},
        {"{'output': {'width': 16384, 'supersample': 3}}", "past the limit of 32768"},
        {"{'animation': {'frames': 1e10}}", "from 1 to 1000000, not 10000000000"},
        {"{'nodes': [{'scale': 1e39}]}", "nodes[0].scale: 1e+39 is too large"},
    };
    check_mistakes(mistakes, TSR_COUNT_OF(mistakes), TSR_ERR_LIMIT);
    tsr_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_value_says_what_was_expected),
        cmocka_unit_test(an_unknown_name_suggests_the_nearest),
        cmocka_unit_test(keys_that_disagree_are_refused),
        cmocka_unit_test(what_is_missing_is_named),
        cmocka_unit_test(limits_hold_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
