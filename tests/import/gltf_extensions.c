/* What glTF's extensions add to a scene, and the choice of a scene or variant. */
#include "import/gltf_files.h"
#include "support/loading.h"

#include "image/png_encode.h"

#define LIGHTS(lights) "'extensions': {'KHR_lights_punctual': {'lights': [" lights "]}}"
#define LIT_NODE(index) "{'extensions': {'KHR_lights_punctual': {'light': " #index "}}}"

static void lights_are_converted_to_our_units(void **state) {
    (void)state;
    load(file_of("'nodes': [" LIT_NODE(1) "," LIT_NODE(0) "]," LIGHTS(
        "{'type': 'directional', 'name': 'sun', 'intensity': 6.2831853, 'color': [1, 0.5, 0]},"
        "{'type': 'spot', 'range': 7, 'spot': {'innerConeAngle': 0.52359878}}")));
    assert_int_equal(loaded.graph.lights.count, 2);
    const tsr_light *spot = loaded.graph.lights.items, *sun = spot + 1;
    assert_true(spot->type == TSR_LIGHT_SPOT && spot->node == 0);
    assert_floats(((double[]){spot->intensity, spot->range, spot->inner_angle, spot->outer_angle}), 0.31831,
                  7, 30, 45);
    assert_true(sun->type == TSR_LIGHT_DIRECTIONAL && sun->node == 1 && isinf(sun->range));
    assert_string_equal(sun->name, "sun");
    assert_floats(sun->color, 1, 0.5, 0);
    assert_floats(sun->direction.at, 0, 0, -1);
    assert_near(sun->intensity, 2, 1e-6);
    assert_refused(file_of("'nodes': [" LIT_NODE(0) "]," LIGHTS("{'type': 'area'}")), TSR_ERR_INVALID,
                   "KHR_lights_punctual.lights[0].type: expected directional, point or spot");
}

#define INSTANCED(accessor, attributes)                                                                      \
    MESH(POSITIONS(3) "," accessor, PRIMITIVE(""))                                                           \
    ", 'nodes': [{'mesh': 0, 'children': [1], 'name': 'row',"                                                \
    "'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {" attributes "}}}}, {'name': 'child'}]"

static void instances_become_children_of_their_node(void **state) {
    (void)state;
    load(file_of(INSTANCED(ACCESSOR(VEC4, 5126, 3, "'bufferView': 0"), "'TRANSLATION': 0, 'ROTATION': 1")));
    const tsr_node *nodes = loaded.graph.nodes.items;
    assert_int_equal(loaded.graph.nodes.count, 5);
    assert_int_equal(count_triangles(), 3);
    assert_true(!nodes[0].mesh && nodes[3].parent == 0 && nodes[4].parent == 0 && !nodes[4].mesh);
    /* Half a turn about (0, 1, 1), then a step up. */
    const tsr_affine third = tsr_transform_matrix(&nodes[3].transform);
    assert_vector(tsr_affine_point(&third, tsr_v3(1, 2, 3)), -1, 4, 2);

    assert_refused(file_of(INSTANCED(POSITIONS(2), "'TRANSLATION': 0, 'SCALE': 1")), TSR_ERR_INVALID,
                   "attributes.SCALE: it has 2 elements, but another attribute has 3");
    assert_refused(file_of(INSTANCED(ACCESSOR(VEC4, 5126, 1, "'name': ''"), "'ROTATION': 1")),
                   TSR_ERR_INVALID, "accessors[1]: element 0 is not a quaternion of length 1");
    assert_refused(file_of(INSTANCED(ACCESSOR(VEC3, 5126, 16777216, "'name': ''"), "'SCALE': 1")),
                   TSR_ERR_LIMIT, "more than 16777216 nodes and instances");
}

static void morphed_instances_get_a_warning(void **state) {
    (void)state;
    load(file_of(MESH(
        POSITIONS(3),
        PRIMITIVE(
            ", 'targets': [{'POSITION': 0}]")) ", 'nodes': [{'mesh': 0,"
                                               "'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 0}}}}]"));
    assert_contains(loaded.warnings.messages.items[0], "are drawn with no skin or morph weights");
}

#define GLOSSY(members)                                                                                      \
    MATERIAL("'pbrMetallicRoughness': {'metallicFactor': 0.7},"                                              \
             "'extensions': {'KHR_materials_pbrSpecularGlossiness': {" members "}}")                         \
    ", 'textures': [{'source': 0}, {'source': 1}], 'images': [{'uri': 'diffuse.png'}, {'uri': 'specular.png'}]"

static void assert_converts(const char *members, double red, double blue, double metallic, double roughness) {
    load(file_of(members));
    const tsr_material *m = first_part()->material;
    assert_floats(((float[]){m->color[0], m->color[2], m->metallic, m->roughness}), red, blue, metallic,
                  roughness);
}

static void specular_and_glossiness_become_metal_and_roughness(void **state) {
    (void)state;
    assert_converts(GLOSSY(""), 1, 1, 1, 0);
    assert_converts(
        GLOSSY(
            "'diffuseFactor': [0.8, 0, 0.1, 1], 'specularFactor': [0.04, 0.04, 0.04], 'glossinessFactor': 0.25"),
        0.8, 0.1, 0, 0.75);
    assert_converts(GLOSSY("'diffuseFactor': [0, 0, 0, 1], 'specularFactor': [1, 0.8, 0.3]"), 1, 0.3, 1, 0);
    /* Half metal of colour 0.6 mirrors 0.02 + 0.3, and scatters 0.96 * 0.3 of the other 0.68. */
    assert_converts(
        GLOSSY(
            "'diffuseFactor': [0.42352941, 0.42352941, 0.42352941, 1], 'specularFactor': [0.32, 0.32, 0.32]"),
        0.6, 0.6, 0.5, 0);
}

static void write_row(const char *name, uint8_t *pixels, int width) {
    tsr_png_encoder encoder = {0};
    tsr_bytes file;
    assert_true(tsr_png_encode(&encoder, &(tsr_image){width, 1, pixels}, 1, &file, &load_error));
    scratch_file(name, file.data, file.size);
    tsr_png_encoder_free(&encoder);
}

static void assert_map(tsr_map_slot slot, const uint8_t expected[8]) {
    const tsr_texture *texture = first_part()->material->maps[slot].texture;
    tsr_image image = {0};
    assert_true(texture->make_image(texture, &image, &load_error));
    assert_int_equal(image.width, 2);
    for (int i = 0; i < 8; i++)
        assert_near(image.pixels[i], expected[i], 1);
    tsr_image_free(&image);
}

#define BOTH_MAPS(more)                                                                                      \
    GLOSSY("'diffuseTexture': {'index': 0}, 'specularGlossinessTexture': {'index': 1" more)

static void glossiness_maps_are_converted_texel_by_texel(void **state) {
    (void)state;
    /* Red paint, where 56 is 0.04 in sRGB, and then gold. */
    write_row("diffuse.png", (uint8_t[]){200, 30, 20, 100, 0, 0, 0, 255}, 2);
    write_row("specular.png", (uint8_t[]){56, 56, 56, 55, 255, 220, 140, 255}, 2);
    assert_converts(BOTH_MAPS("}"), 1, 1, 1, 1);
    assert_map(TSR_MAP_COLOR, (uint8_t[]){200, 30, 20, 100, 255, 220, 140, 255});
    assert_map(TSR_MAP_METAL_ROUGHNESS, (uint8_t[]){255, 200, 0, 255, 255, 0, 255, 255});
    tsr_scene_free(good_scene("{'meshes': {'m': {'file': 'model.GLTF'}}, 'nodes': [{'mesh': 'm'}]}"));

    write_row("specular.png", (uint8_t[]){56, 56, 56, 255}, 1);
    assert_converts(BOTH_MAPS("}, 'glossinessFactor': 0.2"), 1, 1, 1, 1);
    assert_map(TSR_MAP_METAL_ROUGHNESS, (uint8_t[]){255, 204, 0, 255, 255, 204, 0, 255});

    assert_converts(BOTH_MAPS(", 'texCoord': 1}"), 1, 1, 0, 1);
    assert_null(first_part()->material->maps[TSR_MAP_COLOR].texture->make_image);
    assert_contains(loaded.warnings.messages.items[0], "is drawn without its specular colour");
}

static void write_model_with_choices(void) {
    file_of(MESH(
        POSITIONS(3),
        PRIMITIVE(
            ", 'material': 0, 'extensions': {'KHR_materials_variants': {'mappings': ["
            "{'material': 1, 'variants': [2, 0]}]}}")) ", 'materials': [{'name': 'plain'}, {'name': 'gold'}],"
                                                       "'extensions': {'KHR_materials_variants': {'variants': [{'name': 'Royal'}, {'name': 'Basic'}, {}]}},"
                                                       "'scene': 1, 'scenes': [{'name': '2', 'nodes': [0]}, {'nodes': [1]}, {'name': 'night', 'nodes': [2]}],"
                                                       "'nodes': [{'mesh': 0, 'name': 'a'}, {'mesh': 0, 'name': 'b'}, {'mesh': 0, 'name': 'c'}]");
}

/* The model is shown twice, so that a choice must not leak into the other mesh or out of it. */
#define CHOOSING(keys)                                                                                       \
    "{'meshes': {'usual': {'file': 'model.GLTF'}, 'chosen': {'file': 'model.GLTF', " keys "}},"              \
    "'nodes': [{'mesh': 'usual'}, {'mesh': 'chosen'}]}"

static void scenes_and_variants_are_chosen_by_name_or_index(void **state) {
    (void)state;
    static const char *const CASES[][3] = {
        {CHOOSING("'scene': 'night'"), "c", "plain"},  {CHOOSING("'scene': 2"), "c", "plain"},
        {CHOOSING("'scene': '2'"), "a", "plain"},      {CHOOSING("'scene': '0', 'variant': 2"), "a", "gold"},
        {CHOOSING("'variant': 'Royal'"), "b", "gold"}, {CHOOSING("'variant': 'Basic'"), "b", "plain"},
    };
    write_model_with_choices();
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++) {
        tsr_scene *scene = good_scene(CASES[i][0]);
        const tsr_node *usual = &scene->graph.nodes.items[1], *chosen = &scene->graph.nodes.items[3];
        assert_string_equal(usual->name, "b");
        assert_string_equal(usual->mesh->parts->material->name, "plain");
        assert_string_equal(chosen->name, CASES[i][1]);
        assert_string_equal(chosen->mesh->parts->material->name, CASES[i][2]);
        tsr_scene_free(scene);
    }
}

static void a_wrong_choice_says_what_there_is(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {CHOOSING("'scene': 3"), "no scene \"3\" among the file's 3, counted from 0"},
        {CHOOSING("'scene': -1"), "no scene \"-1\""},
        {CHOOSING("'variant': 'Royl'"), "did you mean \"Royal\""},
        {CHOOSING("'variant': true"), "expected a name, or a number counted from 0"},
        {"{'meshes': {'m': {'file': 'triangle.ply', 'scene': 0}}}", "only glTF files have scenes"},
    };
    write_model_with_choices();
    write_triangle_model();
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++) {
        tsr_error err;
        assert_null(try_scene(CASES[i][0], NULL, &err));
        assert_contains(err.message, CASES[i][1]);
    }
}

static void material_extensions_make_a_finish(void **state) {
    (void)state;
    load(file_of(MATERIAL(
        "'extensions': {'KHR_materials_ior': {'ior': 0},"
        "'KHR_materials_specular': {'specularFactor': 0.1, 'specularColorFactor': [2, 3, 4]},"
        "'KHR_materials_clearcoat': {'clearcoatFactor': 7, 'clearcoatRoughnessFactor': 0.2},"
        "'KHR_materials_sheen': {'sheenColorFactor': [0, 0.5, 1], 'sheenRoughnessFactor': 0.3},"
        "'KHR_materials_transmission': {'transmissionFactor': 0.4},"
        "'KHR_materials_volume': {'thicknessFactor': 5, 'attenuationColor': [1, 0.5, 0]},"
        "'KHR_materials_iridescence': {'iridescenceFactor': 0.6, 'iridescenceThicknessMaximum': 800},"
        "'KHR_materials_anisotropy': {'anisotropyStrength': 0.7, 'anisotropyRotation': 0.0174533}}")));
    const tsr_material *m = first_part()->material;
    assert_floats(((double[]){m->ior, m->specular_strength, m->specular_color[2], m->clearcoat,
                              m->clearcoat_roughness, m->sheen[1], m->sheen_roughness}),
                  TSR_LARGEST_IOR, 0.1, 4, 1, 0.2, 0.5, 0.3);
    assert_floats(((double[]){m->transmission, m->thickness, m->attenuation_color[1], m->iridescence,
                              m->iridescence_ior, m->anisotropy, m->anisotropy_angle}),
                  0.4, 5, 0.5, 0.6, 1.3, 0.7, 1);
    assert_floats(m->iridescence_thickness, 100, 800);
    assert_true(isinf(m->attenuation_distance));
    assert_refused(file_of(MATERIAL("'extensions': {'KHR_materials_sheen': {'sheenColorFactor': 1}}")),
                   TSR_ERR_INVALID, "KHR_materials_sheen.sheenColorFactor: expected");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(material_extensions_make_a_finish),
        cmocka_unit_test(lights_are_converted_to_our_units),
        cmocka_unit_test(instances_become_children_of_their_node),
        cmocka_unit_test(morphed_instances_get_a_warning),
        cmocka_unit_test(specular_and_glossiness_become_metal_and_roughness),
        cmocka_unit_test(glossiness_maps_are_converted_texel_by_texel),
        cmocka_unit_test(scenes_and_variants_are_chosen_by_name_or_index),
        cmocka_unit_test(a_wrong_choice_says_what_there_is),
    };
    return cmocka_run_group_tests(tests, NULL, free_model);
}
