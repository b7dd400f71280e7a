#include "support/loading.h"

#include <stdio.h>
#include <stdlib.h>

static void an_empty_scene_has_the_defaults(void **state) {
    (void)state;
    tsr_scene *scene = good_scene("{}");
    assert_int_equal(scene->output.width, 1280);
    assert_int_equal(scene->output.height, 720);
    assert_int_equal(scene->output.samples, 4);
    assert_int_equal(scene->camera, TSR_NONE);
    assert_true(scene->studio_lights);
    assert_int_equal(tsr_scene_frame_count(scene), 1);
    assert_near(scene->animation.turntable.degrees, 0, 0);
    tsr_scene_free(scene);
}

static void reads_output_and_animation(void **state) {
    (void)state;
    tsr_scene *scene = good_scene(
        "\xef\xbb\xbf{'output': {'width': 64.0, 'msaa': 16, 'supersample': 2, 'background': '#FF8000',\r\n"
        "'exposure': 2, 'tonemap': 'none'}, 'lights': {}, // none\r\n 'nodes': [{}, {'name': '茶壶'}],"
        "'animation': {'frames': 9, 'turntable': {'node': '茶壶'}}}");
    assert_int_equal(scene->output.width, 64);
    assert_int_equal(scene->output.samples, 16);
    assert_int_equal(scene->output.supersample, 2);
    assert_vector(tsr_v3_from_floats(scene->output.background), 1, 0.2158605, 0);
    assert_near(scene->output.background[3], 1, 0);
    assert_near(scene->output.exposure, 2, 0);
    assert_false(scene->studio_lights);
    assert_int_equal(scene->animation.turntable.node, 1);
    assert_near(scene->animation.turntable.degrees, 360, 0);
    tsr_scene_free(scene);
}

static void three_forms_of_a_transform_agree(void **state) {
    (void)state;
    tsr_scene *scene =
        good_scene("{'nodes': [{'translation': [1, 2, 3], 'rotation': [0, 90, 0], 'scale': 2, 'children': ["
                   "{'translation': [1, 2, 3], 'quaternion': [0, 3, 0, 3], 'scale': [2, 2, 2]}]},"
                   "{'matrix': [0, 0, -2, 0,  0, 2, 0, 0,  2, 0, 0, 0,  1, 2, 3, 1]}]}");
    assert_int_equal(scene->graph.nodes.count, 3);
    for (size_t i = 0; i < 3; i++) {
        const tsr_affine matrix = tsr_transform_matrix(&scene->graph.nodes.items[i].transform);
        assert_vector(tsr_affine_point(&matrix, tsr_v3(1, 10, 100)), 201, 22, 1);
        assert_int_equal(scene->graph.nodes.items[i].parent, i == 1 ? 0 : TSR_NONE);
    }
    tsr_scene_free(scene);
}

static void lights_stand_in_the_order_of_their_names(void **state) {
    (void)state;
    tsr_scene *scene =
        good_scene("{'lights': {'c': {'type': 'ambient', 'shadow': true}, 'a': {'shadow': true},"
                   "'b': {'range': 5, 'node': 'arm', 'shadow': {'size': 64}, 'type': 'spot'}},"
                   "'nodes': [{'name': 'arm'}]}");
    const tsr_light *lights = scene->graph.lights.items;
    assert_string_equal(lights[0].name, "a");
    assert_int_equal(lights[0].type, TSR_LIGHT_DIRECTIONAL);
    assert_int_equal(lights[0].shadow_size, 2048);
    assert_int_equal(lights[1].node, 0);
    assert_int_equal(lights[1].shadow_size, 64);
    assert_near(lights[1].range, 5, 0);
    assert_int_equal(lights[2].shadow_size, 0);
    tsr_scene_free(scene);
}

static void cameras_are_chosen_and_aimed(void **state) {
    (void)state;
    static const struct {
        const char *keys, *name;
        tsr_aim aim;
    } cases[] = {
        {"'cameras': {'a': {'fov': 30}}", "a", TSR_AIM_AUTOMATIC},
        {"'cameras': {'a': {}, 'main': {'position': [0, 5, 0]}, 'z': {}}", "main", TSR_AIM_TARGET},
        {"'camera': 'z', 'cameras': {'main': {}, 'z': {'position': [0, 0, 0], 'rotation': [9, 0, 0]}}", "z",
         TSR_AIM_ANGLES},
        {"'cameras': {'a': {'node': 'rig'}}", "a", TSR_AIM_ANGLES},
        {"'cameras': {'a': {'node': 'rig', 'target': [1, 0, 0]}}", "a", TSR_AIM_TARGET},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "{'nodes': [{'name': 'rig'}], %s}", cases[i].keys);
        tsr_scene *scene = good_scene(text);
        assert_string_equal(scene->graph.cameras.items[scene->camera].name, cases[i].name);
        assert_int_equal(scene->graph.cameras.items[scene->camera].aim, cases[i].aim);
        tsr_scene_free(scene);
    }
}

static void a_models_nodes_and_cameras_count_when_named(void **state) {
    (void)state;
    scratch_text("rig.gltf",
                 "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
                 "\"nodes\": [{\"name\": \"head\", \"camera\": 0}], \"cameras\": [{\"name\": \"main\","
                 "\"type\": \"perspective\", \"perspective\": {\"yfov\": 1, \"znear\": 1}}]}");
    const char *text =
        "{'meshes': {'m': {'file': 'rig.gltf'}}, 'nodes': [{'mesh': 'm'}], 'lights': {'l': {'node': 'head'}}}";
    tsr_scene *scene = good_scene(text);
    assert_int_equal(scene->camera, TSR_NONE);
    assert_string_equal(scene->graph.nodes.items[scene->graph.lights.items[0].node].name, "head");
    tsr_scene_free(scene);
    scene = edited_scene(text, (tsr_edit[]){{"camera", "main", ""}, {0}});
    assert_int_equal(scene->camera, 0);
    tsr_scene_free(scene);
}

static void materials_imply_defaults_and_share_textures(void **state) {
    (void)state;
    scratch_text("t.png", "no mesh uses it, so it is not decoded");
    tsr_scene *scene = good_scene(
        "{'materials': {'a': {'texture': 't.png', 'opacity': 0.5, 'uv_scale': [2, 3], 'normal_texture': 't.png'},"
        "'b': {'emissive_texture': {'file': 't.png'}, 'opacity': 0.5, 'alpha_mode': 'mask', 'texture':"
        "{'file': 't.png', 'filter': 'nearest', 'wrap': ['mirror', 'border'], 'border': [1, 0, 0]}}},"
        "'nodes': [{'material': 'a'}, {'material': 'b'}]}");
    const tsr_material *a = scene->graph.nodes.items[0].material, *b = scene->graph.nodes.items[1].material;
    assert_int_equal(a->alpha_mode, TSR_ALPHA_BLEND);
    assert_int_equal(b->alpha_mode, TSR_ALPHA_MASK);
    assert_near(a->maps[TSR_MAP_NORMAL].uv_transform[1][1], 3, 0);
    assert_vector(tsr_v3_from_floats(a->emissive), 0, 0, 0);
    assert_vector(tsr_v3_from_floats(b->emissive), 1, 1, 1);

    const tsr_texture *plain = a->maps[TSR_MAP_COLOR].texture, *blocky = b->maps[TSR_MAP_COLOR].texture;
    assert_ptr_equal(plain, b->maps[TSR_MAP_EMISSIVE].texture);
    assert_true(plain->is_color);
    assert_false(a->maps[TSR_MAP_NORMAL].texture->is_color);
    assert_ptr_equal(plain->file.data, blocky->file.data);
    const tsr_sampler expected = {{TSR_WRAP_MIRROR, TSR_WRAP_BORDER},
                                  TSR_FILTER_NEAREST,
                                  TSR_FILTER_NEAREST,
                                  TSR_MIP_NONE,
                                  {1, 0, 0, 1}};
    assert_memory_equal(&blocky->sampler, &expected, sizeof expected);
    tsr_scene_free(scene);
}

static void an_inline_mesh_keeps_its_digits_far_from_zero(void **state) {
    (void)state;
    tsr_scene *scene =
        good_scene("{'meshes': {'m': {'positions': [[1e9, 0, 0], [1000000000.5, 0, 0], [1e9, 1, 0],"
                   "[1000000000.5, 1, 0]], 'topology': 'strip', 'uvs': [[0, 1], [1, 1], [0, 0], [1, 0]],"
                   "'colors': ['#ff0000', [0, 1, 0], [0, 0, 1], [1, 1, 1]]}}, 'nodes': [{'mesh': 'm'}]}");
    const tsr_geometry *g = scene->graph.nodes.items[0].mesh->parts[0].geometry;
    assert_int_equal(g->primitive_count, 2);
    assert_int_equal(g->vertex_count, 4);
    assert_near(g->origin.x + g->positions[3], 1000000000.5, 0);
    assert_vector(tsr_v3_from_floats(g->normals + 9), 0, 0, 1);
    assert_memory_equal(g->uvs[0], ((float[]){0, 1, 1, 1, 0, 0, 1, 0}), sizeof(float[8]));
    assert_memory_equal(g->colors, ((float[]){1, 0, 0, 1, 0, 1, 0, 1}), sizeof(float[8]));
    tsr_scene_free(scene);
}

static void a_model_is_found_beside_the_scene_and_loaded_once(void **state) {
    (void)state;
    write_triangle_model();
    const char *path = scratch_text(
        "two.json",
        "{\"meshes\": {\"a\": {\"file\": \"triangle.ply\"}, \"b\": {\"file\": \"triangle.ply\"}},"
        "\"materials\": {\"red\": {}}, \"nodes\": [{\"mesh\": \"a\"}, {\"mesh\": \"b\", \"material\": \"red\"}]}");
    const tsr_load_options options = tsr_load_defaults();
    tsr_error err;
    tsr_scene *scene = tsr_scene_load(path, &options, &err);
    assert_non_null(scene);
    assert_int_equal(scene->models.count, 1);
    const tsr_node *nodes = scene->graph.nodes.items;
    assert_ptr_equal(nodes[1].mesh, nodes[3].mesh);
    assert_null(nodes[1].material);
    assert_string_equal(nodes[3].material->name, "red");
    tsr_scene_free(scene);
}

static void reads_a_hundred_thousand_names_of_each_kind(void **state) {
    (void)state;
    enum { COUNT = 100000 };
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    write_triangle_model();
    for (int i = 0; i < COUNT; i++)
        fprintf(out, "%s'm%d': {'shininess': %d, 'type': 'phong'}", i ? "," : "{'materials': {", i, i);
    for (int i = 0; i < COUNT; i++)
        fprintf(out, "%s'g%d': {'file': 'triangle.ply'}", i ? "," : "}, 'meshes': {", i);
    for (int i = 0; i < COUNT; i++)
        fprintf(out, "%s{'name': 'n%d', 'mesh': 'g%d', 'material': 'm%d'}", i ? "," : "}, 'nodes': [", i, i,
                i);
    fputs("], 'animation': {'turntable': {'node': 'n54321'}}}", out);
    assert_int_equal(fclose(out), 0);
    tsr_scene *scene = good_scene(text);
    assert_near(scene->graph.nodes.items[scene->animation.turntable.node].material->shininess, 54321, 0);
    tsr_scene_free(scene);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_scene_has_the_defaults),
        cmocka_unit_test(reads_output_and_animation),
        cmocka_unit_test(three_forms_of_a_transform_agree),
        cmocka_unit_test(lights_stand_in_the_order_of_their_names),
        cmocka_unit_test(cameras_are_chosen_and_aimed),
        cmocka_unit_test(a_models_nodes_and_cameras_count_when_named),
        cmocka_unit_test(materials_imply_defaults_and_share_textures),
        cmocka_unit_test(an_inline_mesh_keeps_its_digits_far_from_zero),
        cmocka_unit_test(a_model_is_found_beside_the_scene_and_loaded_once),
        cmocka_unit_test(reads_a_hundred_thousand_names_of_each_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
