#include "support/loading.h"

static const char SCENE[] =
    "{'output': {'width': 'wrong until edited'}, 'materials': {'red': {}},"
    "'lights': {'sun': {'shadow': true}, 'z.1': {}}, 'cameras': {'main': {'near': 1, 'far': 9}},"
    "'nodes': [{'name': 'car', 'translation': [1, 2, 3], 'rotation': [0, 5, 0]}, {}]}";

static void edits_replace_add_and_remove_in_order(void **state) {
    (void)state;
    tsr_scene *scene = edited_scene(SCENE, (tsr_edit[]){
                                               {"output", "{\"width\": 10, \"height\": 20}"},
                                               {"output.width", "30"},
                                               {"output.background", "transparent"},
                                               {"lights.sun.shadow.size", "512"},
                                               {"lights[\"z.1\"].color", "#ff0000"},
                                               {"lights.sun2.type", "point"},
                                               {"nodes[0].translation[0]", "7"},
                                               {"nodes.car.rotation", "null"},
                                               {"nodes.1.scale", "2"},
                                               {"nodes[2].children[0].name", "\"5\""},
                                               {"animation.turntable.node", "car"},
                                               {0},
                                           });
    assert_int_equal(scene->output.width, 30);
    assert_int_equal(scene->output.height, 20);
    assert_near(scene->output.background[3], 0, 0);
    const tsr_light *lights = scene->graph.lights.items;
    assert_int_equal(lights[0].shadow_size, 512);
    assert_int_equal(lights[1].type, TSR_LIGHT_POINT);
    assert_vector(tsr_v3_from_floats(lights[2].color), 1, 0, 0);
    const tsr_node *nodes = scene->graph.nodes.items;
    assert_vector(nodes[0].transform.translation, 7, 2, 3);
    assert_vector(nodes[0].transform.angles, 0, 0, 0);
    assert_vector(nodes[1].transform.scale, 2, 2, 2);
    assert_string_equal(nodes[3].name, "5");
    assert_int_equal(scene->animation.turntable.node, 0);
    tsr_scene_free(scene);
}

static void a_wrong_edit_is_blamed(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"output.msaa", "3", "output.msaa: expected 1, 2, 4, 8 or 16, not 3"},
        {"ouptut.msaa", "2", "ouptut: unknown key; did you mean \"output\"?"},
        {"lights.sun", "{\"color\": 1}", "lights.sun.color: expected"},
        {"lights.snu.intensity", "2", "lights.snu: unknown name; did you mean \"sun\"?"},
        {"materials.rde.opacity", "0.5", "materials.rde: unknown name; did you mean \"red\"?"},
        {"cameras.mian.fov", "20", "cameras.mian: unknown name; did you mean \"main\"?"},
        {"cameras.main.far", "0.5", "cameras.main.far: expected \"near\" (1) to be less than"},
        {"camera", "top", "camera: no camera is named \"top\"; expected \"main\""},
        {"nodes[3].scale", "2", "nodes has no item 3; its length is 2"},
        {"nodes.cat.scale", "2", "nodes has no item named \"cat\"; did you mean \"car\"?"},
        {"output.width.x", "2", "output.width is a single value"},
        {"output..width", "2", "expected a path such as"},
        {"nodes[0", "2", "expected a path such as"},
        {"", "2", "expected a path such as"},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(cases); i++) {
        tsr_error err;
        const tsr_edit edits[] = {{"output.width", "8", "--good"}, {cases[i][0], cases[i][1], "--bad"}, {0}};
        assert_null(try_scene(SCENE, edits, &err));
        assert_contains(err.message, "s.json: --bad: ");
        assert_contains(err.message, cases[i][2]);
    }
}

static void the_files_own_mistake_is_not_blamed_on_an_edit(void **state) {
    (void)state;
    tsr_error err;
    assert_null(try_scene(SCENE, (tsr_edit[]){{"output.height", "8", "--good"}, {0}}, &err));
    assert_contains(err.message, "s.json: output.width: expected");
}

static void a_bare_model_is_a_scene_that_takes_edits(void **state) {
    (void)state;
    tsr_load_options options = tsr_load_defaults();
    options.edits = (tsr_edit[]){{"nodes.model.scale", "3", "--good"}, {"output.msaa", "5", "--bad"}};
    options.edit_count = 1;
    tsr_error err;
    tsr_scene *scene = tsr_scene_load(write_triangle_model(), &options, &err);
    assert_non_null(scene);
    assert_true(scene->studio_lights);
    assert_int_equal(scene->camera, TSR_NONE);
    assert_vector(scene->graph.nodes.items[0].transform.scale, 3, 3, 3);
    assert_non_null(scene->graph.nodes.items[1].mesh);
    tsr_scene_free(scene);

    assert_null(tsr_scene_load("gone.ply", &options, &err));
    assert_string_equal(err.message, "gone.ply: cannot read: No such file or directory");
    options.edit_count = 2;
    assert_null(tsr_scene_load(write_triangle_model(), &options, &err));
    assert_contains(err.message, "triangle.ply: --bad: output.msaa: expected");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_replace_add_and_remove_in_order),
        cmocka_unit_test(a_wrong_edit_is_blamed),
        cmocka_unit_test(the_files_own_mistake_is_not_blamed_on_an_edit),
        cmocka_unit_test(a_bare_model_is_a_scene_that_takes_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
