/* The core of glTF. */
#include "import/gltf_files.h"

#include <glob.h>

static void a_bare_triangle_has_the_default_material_and_no_normals(void **state) {
    (void)state;
    const tsr_geometry *geometry = load(file_of(TRIANGLE));
    assert_floats(geometry->positions, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    assert_indices(geometry, 0, 1, 2);
    assert_null(geometry->normals);
    const tsr_material *material = first_part()->material;
    assert_floats(((float[]){material->color[0], material->metallic, material->roughness}), 1, 1, 1);
    assert_false(material->double_sided);
}

static void only_used_vertices_are_kept(void **state) {
    (void)state;
    const tsr_geometry *geometry =
        load(file_of(MESH(POSITIONS(4) "," INDICES(3), PRIMITIVE(", 'indices': 1"))));
    assert_int_equal(geometry->vertex_count, 3);
    assert_floats(geometry->positions, 1, 1, 0, 0, 1, 0, 1, 0, 0);
}

static void strips_and_fans_keep_their_winding(void **state) {
    (void)state;
    const tsr_geometry *strip = load(file_of(MESH(POSITIONS(4), PRIMITIVE(", 'mode': 5"))));
    assert_indices(strip, 0, 1, 2, 1, 3, 2);
    const tsr_geometry *fan = load(file_of(MESH(POSITIONS(4), PRIMITIVE(", 'mode': 6"))));
    assert_floats(fan->positions, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0);
    assert_indices(fan, 0, 1, 2, 1, 3, 2);
}

static void points_and_lines_are_joined_by_their_mode(void **state) {
    (void)state;
    const tsr_geometry *geometry = load(file_of(MESH(POSITIONS(2), PRIMITIVE(", 'mode': 0"))));
    assert_int_equal(geometry->type, TSR_POINTS);
    assert_indices(geometry, 0, 1);
    geometry = load(file_of(MESH(POSITIONS(4) "," INDICES(3), PRIMITIVE(", 'mode': 1, 'indices': 1"))));
    assert_int_equal(geometry->type, TSR_LINES);
    assert_indices(geometry, 0, 1);
    assert_floats(geometry->positions, 1, 1, 0, 0, 1, 0);
    geometry = load(file_of(MESH(POSITIONS(3), PRIMITIVE(", 'mode': 2"))));
    assert_indices(geometry, 0, 1, 1, 2, 2, 0);
    geometry = load(file_of(MESH(POSITIONS(3), PRIMITIVE(", 'mode': 3"))));
    assert_indices(geometry, 0, 1, 1, 2);
    assert_null(load(file_of(MESH(POSITIONS(1), PRIMITIVE(", 'mode': 2")))));
}

#define THREE_UV_SETS(maps)                                                                                  \
    MESH(                                                                                                    \
        POSITIONS(3) "," ACCESSOR(VEC2, 5126, 3, "'bufferView': 0") "," ACCESSOR(VEC2, 5123, 3, FIELD(16)),  \
        "{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 1, 'TEXCOORD_2': 2}, 'material': 0}") \
    ", 'textures': [{'source': 0}], 'images': [{'uri': 'data:,'}], 'materials': [{" maps                     \
    "'normalTexture': {'index': 0}, 'occlusionTexture': {'index': 0, 'texCoord': 2}}]"

#define FIELD(offset) "'bufferView': 1, 'normalized': true, 'byteOffset': " #offset

static void a_material_may_use_any_two_uv_sets(void **state) {
    (void)state;
    const tsr_geometry *geometry = load(file_of(THREE_UV_SETS("")));
    const tsr_map *maps = first_part()->material->maps;
    assert_floats(geometry->uvs[maps[TSR_MAP_NORMAL].uv_set], 0, 0, 0, 1);
    assert_floats(geometry->uvs[maps[TSR_MAP_OCCLUSION].uv_set], 1, 0.2);
    assert_refused(file_of(THREE_UV_SETS("'emissiveTexture': {'index': 0, 'texCoord': 1},")), TSR_ERR_LIMIT,
                   "materials[0]: its textures use more than 2 sets");
}

static void interleaved_integers_are_converted(void **state) {
    (void)state;
    /* clang-format off */
    const tsr_geometry *geometry = load(file_of(MESH(
        ACCESSOR(VEC3, 5122, 3, "'bufferView': 1") "," ACCESSOR(VEC3, 5120, 3, FIELD(8)) ","
        ACCESSOR(VEC3, 5121, 3, FIELD(12)) "," ACCESSOR(VEC2, 5123, 3, FIELD(16)) ","
        ACCESSOR(VEC4, 5121, 3, FIELD(12)),
        "{'attributes': {'POSITION': 0, 'NORMAL': 1, 'COLOR_0': 2, 'TEXCOORD_1': 3, 'TANGENT': 4}}")));
    /* clang-format on */
    assert_floats(geometry->positions, -300, 2, 3, 4, 5, 6, 7, 8, 9);
    assert_floats(geometry->normals, 1, -1, 0);
    assert_floats(geometry->colors, 1, 0.2, 0, 1);
    assert_floats(geometry->tangents, 1, 0.2, 0, 0.4);
    assert_floats(geometry->uvs[1], 1, 0.2);
    assert_null(geometry->uvs[0]);
}

static void sparse_values_replace_stored_ones_or_zeros(void **state) {
    (void)state;
    const tsr_geometry *geometry =
        load(file_of(MESH(ACCESSOR(VEC3, 5126, 3, "'bufferView': 0," SPARSE(1, 117)) "," ACCESSOR(
                              VEC3, 5126, 3, SPARSE(2, 116)),
                          "{'attributes': {'POSITION': 0, 'NORMAL': 1}}")));
    assert_floats(geometry->positions, 0, 0, 0, 1, 0, 0, 5, 6, 7);
    assert_floats(geometry->normals, 5, 6, 7, 0, 0, 0, 8, 9, 0);
}

static void data_uris_are_decoded(void **state) {
    (void)state;
    const tsr_geometry *geometry = load(
        file_with(ASSET ", 'buffers': [{'uri': 'data:application/octet-stream;base64,AAEC+/z9/v8BAg%3D='}],"
                        "'bufferViews': [{'buffer': 0, 'byteLength': 10}]",
                  MESH(ACCESSOR(VEC3, 5120, 3, "'bufferView': 0"), PRIMITIVE(""))));
    assert_floats(geometry->positions, 0, 1, 2, -5, -4, -3, -2, -1, 1);
}

static void file_uris_are_read_as_exporters_write_them(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"caf%C3%a9%20%231.bin", "café #1.bin"},
        {" spaced.bin\\n", "spaced.bin"},
        {"./a+b.bin", "a+b.bin"},
        {"100%.bin", "100%.bin"},
        {"raw%20name.bin", "raw%20name.bin"},
        {"file:///C:/My%20Models/moved.bin", "moved.bin"},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++) {
        char buffers[512];
        snprintf(buffers, sizeof buffers, ASSET ", 'buffers': [{'uri': '%s'}]," VIEWS, CASES[i][0]);
        scratch_file(CASES[i][1], &DATA, sizeof DATA);
        assert_floats(load(file_with(buffers, TRIANGLE))->positions, 0, 0, 0, 1, 0, 0, 0, 1, 0);
        assert_contains(loaded.files.items[1], CASES[i][1]);
    }
}

static void the_default_scene_is_read_parents_first(void **state) {
    (void)state;
    load(file_of(TRIANGLE ", 'scene': 1, 'scenes': [{'nodes': [3]}, {'nodes': [2]}], 'nodes': ["
                          "{'mesh': 0, 'matrix': [0,1,0,0, -1,0,0,0, 0,0,1,0, 7,8,9,1]},"
                          "{'mesh': 0, 'rotation': [0,0,1,1], 'scale': [2,1,1], 'translation': [1,2,3]},"
                          "{'name': 'top', 'children': [1, 0]}, {'mesh': 99}]"));
    const tsr_node *nodes = loaded.graph.nodes.items;
    assert_int_equal(loaded.graph.nodes.count, 3);
    assert_string_equal(nodes[0].name, "top");
    assert_int_equal(nodes[1].parent, 0);
    assert_int_equal(nodes[2].parent, 0);
    assert_ptr_equal(nodes[1].mesh, nodes[2].mesh);
    const tsr_affine parts = tsr_transform_matrix(&nodes[1].transform),
                     whole = tsr_transform_matrix(&nodes[2].transform);
    const tsr_vec3 by_parts = tsr_affine_point(&parts, tsr_v3(1, 0, 0)),
                   by_whole = tsr_affine_point(&whole, tsr_v3(1, 0, 0));
    assert_floats(by_parts.at, 1, 4, 3);
    assert_floats(by_whole.at, 7, 9, 9);
}

static void cameras_hang_on_their_nodes(void **state) {
    (void)state;
    load(file_of("'nodes': [{'camera': 0, 'name': 'tripod'}, {'camera': 1}], 'cameras': ["
                 "{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 0.5}},"
                 "{'type': 'orthographic', 'orthographic': {'ymag': 2, 'znear': 0, 'zfar': 9}}]"));
    const tsr_camera *a = loaded.graph.cameras.items, *b = a + 1;
    assert_string_equal(a->name, "tripod");
    assert_string_equal(b->name, "camera1");
    assert_floats(((double[]){a->fov, a->near, b->height, b->near, b->far}), 57.29578, 0.5, 4, 0, 9);
    assert_true(isnan(a->far) && a->aim == TSR_AIM_ANGLES && b->node == 1 &&
                b->projection == TSR_ORTHOGRAPHIC);
}

static void each_camera_has_a_name_of_its_own(void **state) {
    (void)state;
    load(file_of(
        "'nodes': [{'camera': 0, 'name': 'left'}, {'camera': 0, 'name': 'right'}, {'camera': 0}, {'camera': 0}],"
        "'cameras': [{'name': 'lens', 'type': 'perspective', 'perspective': {'yfov': 1}}]"));
    static const char *const NAMES[] = {"lens", "right", "camera0", "camera0.3"};
    for (size_t i = 0; i < TSR_COUNT_OF(NAMES); i++)
        assert_string_equal(loaded.graph.cameras.items[i].name, NAMES[i]);
}

static void materials_have_their_factors(void **state) {
    (void)state;
    load(file_of(MATERIAL("'name': 'paint', 'doubleSided': true, 'alphaMode': 'MASK', 'alphaCutoff': 0.25,"
                          "'emissiveFactor': [0, 0.5, 1], 'pbrMetallicRoughness': {'metallicFactor': 0.3,"
                          "'roughnessFactor': 7, 'baseColorFactor': [0.1, 0.2, 0.3, 0.4]},"
                          "'extensions': {'KHR_materials_emissive_strength': {'emissiveStrength': 4}}")));
    const tsr_material *m = first_part()->material;
    assert_string_equal(m->name, "paint");
    assert_true(m->double_sided && m->alpha_mode == TSR_ALPHA_MASK && m->type == TSR_MATERIAL_PBR);
    assert_floats(m->color, 0.1, 0.2, 0.3);
    assert_floats(m->emissive, 0, 2, 4);
    assert_floats(((float[]){m->opacity, m->alpha_cutoff, m->metallic, m->roughness}), 0.4, 0.25, 0.3, 1);
    load(file_of(MATERIAL("'extensions': {'KHR_materials_unlit': {}}")));
    assert_int_equal(first_part()->material->type, TSR_MATERIAL_UNLIT);
}

#define TEXTURED                                                                                              \
    MATERIAL("'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, 'extensions':"                        \
             "{'KHR_texture_transform': {'offset': [5, 6], 'rotation': 1.5707963, 'scale': [2, 3]}}},"        \
             "'metallicRoughnessTexture': {'index': 0}}, 'emissiveTexture': {'index': 1},"                    \
             "'normalTexture': {'index': 2, 'scale': 2}, 'occlusionTexture': {'index': 3, 'texCoord': 1}")    \
    ", 'textures': [{'source': 0}, {'source': 0, 'sampler': 0}, {'source': 0, 'sampler': 1}, {'source': 1}]," \
    "'samplers': [{}, {'wrapS': 33071, 'wrapT': 33648, 'magFilter': 9728, 'minFilter': 9985}],"               \
    "'images': [{'uri': 'data:,100%25'}, {'bufferView': 1}, {'uri': 'unused.png'}]"

static void textures_are_shared_by_image_sampler_and_role(void **state) {
    (void)state;
    load(file_of(TEXTURED));
    const tsr_map *maps = first_part()->material->maps;
    const tsr_texture *color = maps[TSR_MAP_COLOR].texture, *normal = maps[TSR_MAP_NORMAL].texture;
    assert_ptr_equal(color, maps[TSR_MAP_EMISSIVE].texture);
    assert_true(color->is_color && !normal->is_color && !maps[TSR_MAP_METAL_ROUGHNESS].texture->is_color);
    assert_ptr_equal(color->file.data, normal->file.data);
    assert_int_equal(color->file.size, 4);
    assert_memory_equal(color->file.data, "100%", 4);
    assert_contains(color->name, "model.GLTF: images[0]");
    const tsr_sampler expected = {
        {TSR_WRAP_CLAMP, TSR_WRAP_MIRROR}, TSR_FILTER_NEAREST, TSR_FILTER_LINEAR, TSR_MIP_NEAREST};
    assert_memory_equal(&normal->sampler, &expected, sizeof expected);
    assert_floats(maps[TSR_MAP_COLOR].uv_transform[0], 0, 3, 5);
    assert_floats(maps[TSR_MAP_COLOR].uv_transform[1], -2, 0, 6);
    assert_near(first_part()->material->normal_scale, 2, 0);
    assert_int_equal(maps[TSR_MAP_OCCLUSION].uv_set, 1);
    assert_memory_equal(maps[TSR_MAP_OCCLUSION].texture->file.data, DATA.interleaved,
                        sizeof DATA.interleaved);
}

static void the_default_filters_of_opengl_are_trilinear(void **state) {
    (void)state;
    load(file_of(MATERIAL(
        "'normalTexture': {'index': 0}, 'occlusionTexture': {'index': 1}") ", 'textures': [{'source': 0, 'sampler': 0}, {'source': 0, 'sampler': 1}], 'images': [{'uri': 'data:,a'}],"
                                                                           "'samplers': [{'magFilter': 9729, 'minFilter': 9986}, {'magFilter': 9728, 'minFilter': 9986}]"));
    const tsr_map *maps = first_part()->material->maps;
    assert_int_equal(maps[TSR_MAP_NORMAL].texture->sampler.minify, TSR_FILTER_LINEAR);
    assert_int_equal(maps[TSR_MAP_OCCLUSION].texture->sampler.minify, TSR_FILTER_NEAREST);
}

static void an_image_that_is_listed_twice_is_read_once(void **state) {
    (void)state;
    load(file_of(MATERIAL(
        "'normalTexture': {'index': 0}, 'occlusionTexture': {'index': 1}") ","
                                                                           "'textures': [{'source': 0}, {'source': 1}], 'images': [{'uri': 'data:,a'}, {'uri': 'data:,a'}]"));
    const tsr_map *maps = first_part()->material->maps;
    assert_ptr_equal(maps[TSR_MAP_NORMAL].texture, maps[TSR_MAP_OCCLUSION].texture);
}

static void primitives_that_differ_only_in_material_share_a_geometry(void **state) {
    (void)state;
    load(file_of(MESH(POSITIONS(3), PRIMITIVE("") "," PRIMITIVE(", 'material': 0")) ", 'materials': [{}]"));
    assert_ptr_equal(first_part()[0].geometry, first_part()[1].geometry);
    assert_ptr_not_equal(first_part()[0].material, first_part()[1].material);
}

static void mistakes_are_named_and_placed(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"'nodes': [{'mesh': 1}]," TRIANGLE, "GLTF: nodes[0].mesh: there is no meshes[1]; the file has 1"},
        {"'nodes': [{'scale': [1, '2', 3]}]", "nodes[0].scale[1]: expected a number"},
        {"'nodes': [{'scale': [1, 1e999, 3]}]", "nodes[0].scale[1]: the number is too large"},
        {"'nodes': [{'rotation': [0, 0, 0, 0]}]", "nodes[0].rotation: expected a quaternion of length 1"},
        {"'nodes': [7]", "nodes[0]: expected an object"},
        {"'scenes': [{'nodes': [0]}], 'nodes': [{'children': [1]}, {'children': [0]}]",
         "nodes[1].children[0]: nodes[0] is its own ancestor"},
        {"'nodes': [{'children': [0]}]", "nodes[0]: its ancestors form a cycle"},
        {"'nodes': [{'children': [2]}, {'children': [2]}, {}]",
         "nodes[1].children[0]: nodes[2] is in the scene twice"},
        {MESH(POSITIONS(13), PRIMITIVE("")),
         "accessors[0]: 13 elements from byte 0 do not fit in the 144 bytes"},
        {MESH(POSITIONS(3) "," INDICES(3), PRIMITIVE(", 'indices': 1")),
         "meshes[0].primitives[0].indices: index 0 is 3, but there are only 3 vertices"},
        {MESH(POSITIONS(3), PRIMITIVE(", 'indices': 0")),
         "indices: expected an accessor of unsigned integer"},
        {MESH(INDICES(3), PRIMITIVE("")), "attributes.POSITION: expected an accessor of type VEC3"},
        {MESH(POSITIONS(3) "," POSITIONS(2), "{'attributes': {'POSITION': 0, 'NORMAL': 1}}"),
         "attributes.NORMAL: it has 2 elements, but POSITION has 3"},
        {MESH(ACCESSOR(VEC3, 5126, 3, SPARSE(2, 116)), PRIMITIVE("")),
         "accessors[0]: position 2 is not finite"},
        {MESH(ACCESSOR(VEC3, 5126, 3, SPARSE(2, 117)), PRIMITIVE("")),
         "accessors[0].sparse.indices: index 1 is 0; expected increasing indices below 3"},
        {MATERIAL("'alphaMode': 'CLEAR'"), "materials[0].alphaMode: expected OPAQUE, MASK or BLEND"},
        {"'nodes': [],", "GLTF:1:"},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++)
        assert_refused(file_of(CASES[i][0]), TSR_ERR_INVALID, CASES[i][1]);
}

static void what_cannot_be_read_is_refused_by_name(void **state) {
    (void)state;
    assert_refused(file_of("'extensionsRequired': ['KHR_materials_unlit', 'EXT_made_up']"),
                   TSR_ERR_UNSUPPORTED, "extensionsRequired: the extension EXT_made_up is not supported");
    assert_refused(file_of("'extensionsRequired': ['A_one', 'KHR_texture_basisu']"), TSR_ERR_UNSUPPORTED,
                   "the extensions A_one, KHR_texture_basisu (KTX2 textures");
    assert_refused(
        file_of(MATERIAL(
            "'emissiveTexture': {'index': 0}") ", 'textures': [{'extensions': {'EXT_texture_avif': {'source': 0}}}]"),
        TSR_ERR_UNSUPPORTED, "textures[0]: its only image needs the extension EXT_texture_avif");
    assert_refused(file_of(MESH(ACCESSOR(VEC3, 5126, 99999999, "'name': ''"), PRIMITIVE(""))), TSR_ERR_LIMIT,
                   "accessors[0]: it has 99999999 elements");
    assert_refused(file_with("'asset': {'version': '1.0'}", "'nodes': {}"), TSR_ERR_UNSUPPORTED,
                   "needs glTF 1.0");
    assert_refused(file_with(ASSET ", 'buffers': [{'uri': 'lost.bin'}]," VIEWS, TRIANGLE), TSR_ERR_IO,
                   "lost.bin: cannot read: No such file");
    assert_refused(file_with(ASSET ", 'buffers': [{'uri': 'scheme://data.bin'}]," VIEWS, TRIANGLE),
                   TSR_ERR_UNSUPPORTED, "buffers[0].uri: \"scheme://data.bin\" is not fetched");
    assert_refused(
        file_with(ASSET ", 'buffers': [{'uri': 'the data.bin', 'byteLength': 145}]," VIEWS, TRIANGLE),
        TSR_ERR_INVALID, "the data.bin is cut short: it has 144 of 145 bytes");
}

static void glb_is_read_and_damaged_files_fail_cleanly(void **state) {
    (void)state;
    const uint32_t json_size =
        (uint32_t)make_json(ASSET ", 'buffers': [{'byteLength': 144}]," VIEWS, TEXTURED);
    const uint32_t size = 28 + json_size + sizeof DATA;
    uint8_t glb[sizeof gltf_json + 256];
    uint8_t *out = mempcpy(glb, (uint32_t[]){0x46546c67, 2, size, json_size, 0x4e4f534a}, 20);
    out = mempcpy(mempcpy(out, gltf_json, json_size), (uint32_t[]){sizeof DATA, 0x004e4942}, 8);
    memcpy(out, &DATA, sizeof DATA);
    const tsr_geometry *geometry = load(scratch_file("model.glb", glb, size));
    assert_floats(geometry->positions, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    load_damaged_copies("cut.glb", glb, size, size);

    file_of(MESH(ACCESSOR(VEC3, 5126, 4, "'bufferView': 0," SPARSE(1, 117)) "," INDICES(3),
                 PRIMITIVE(", 'indices': 1")));
    load_damaged_copies("cut.gltf", gltf_json, strlen(gltf_json), strlen(gltf_json));
}

static void public_models_have_their_published_counts(void **state) {
    (void)state;
    static const struct {
        const char *pattern;
        size_t triangles;
    } MODELS[] = {
        {"gltf/BoxInterleaved/*/*.gl*", 12},
        {"gltf/Box With Spaces/*/*.gl*", 12},
        {"gltf/DamagedHelmet/*/*.gl*", 15452},
        {"gltf/Duck/glTF-[BEQ]*/*.gl*", 4212},
        {"gltf/MetalRoughSpheres*/*/*.gl*", 1040409},
        {"gltf/MultipleScenes/*/*.gl*", 2},
        {"gltf/SimpleSparseAccessor/*/*.gl*", 12},
        {"gltf/Sponza/glTF/*.gl*", 262267},
        {"gltf/Unicode*/*/*.gl*", 2},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(MODELS); i++) {
        glob_t found;
        assert_int_equal(glob(corpus_path(MODELS[i].pattern), 0, NULL, &found), 0);
        for (size_t n = 0; n < found.gl_pathc; n++) {
            load(found.gl_pathv[n]);
            assert_int_equal(count_triangles(), MODELS[i].triangles);
        }
        globfree(&found);
    }
}

static void an_index_of_minus_one_is_left_out(void **state) {
    (void)state;
    load(file_of(MATERIAL(
        "'name': 'paint', 'normalTexture': {'index': -1}") ", 'nodes': [{'mesh': 0, 'camera': -1}]"));
    assert_string_equal(first_part()->material->name, "paint");
    assert_null(first_part()->material->maps[TSR_MAP_NORMAL].texture);
}

static void a_missing_uv_set_is_the_first(void **state) {
    (void)state;
    const tsr_geometry *geometry = load(file_of(MESH(
        POSITIONS(3) "," ACCESSOR(VEC2, 5126, 3, "'bufferView': 0"),
        "{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'material': 0}") ", 'textures': [{'source': 0}], 'images': [{'uri': 'data:,'}],"
                                                                           "'materials': [{'occlusionTexture': {'index': 0, 'texCoord': 1}}]"));
    assert_floats(geometry->uvs[1], 0, 0, 0, 1);
}

static void leftover_indices_are_dropped_with_a_warning(void **state) {
    (void)state;
    assert_int_equal(load(file_of(MESH(POSITIONS(4), PRIMITIVE(""))))->primitive_count, 1);
    assert_contains(first_warning(), "complete no triangle or line are ignored");
    load(file_of(MESH(POSITIONS(4), PRIMITIVE(", 'mode': 5"))));
    assert_null(first_warning());
}

static void values_outside_the_specification_are_named(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {MESH(POSITIONS(3), PRIMITIVE(", 'mode': 7")), "expected 0 to 6"},
        {MESH(POSITIONS(3), PRIMITIVE(", 'mode': 0.5")), "expected a whole number"},
        {"'nodes': [{'scale': [1, 2]}]", "expected 3 numbers"},
        {"'nodes': [{'camera': 0}], 'cameras': [{'type': 'fisheye'}]", "perspective or orthographic"},
        {"'nodes': [{'camera': 0}], 'cameras': [{'type': 'perspective', 'perspective': {'yfov': 40}}]",
         "below pi"},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++)
        assert_refused(file_of(CASES[i][0]), TSR_ERR_INVALID, CASES[i][1]);
    assert_refused(file_with(ASSET ", 'buffers': [{'uri': 'data:;base64,A*'}]," VIEWS, TRIANGLE),
                   TSR_ERR_INVALID, "not valid base64");
    assert_refused(file_with(BUFFER, TRIANGLE), TSR_ERR_INVALID, "asset.version is missing");
}

static void the_last_of_a_repeated_key_counts(void **state) {
    (void)state;
    assert_int_equal(load(file_of(MESH(POSITIONS(3), PRIMITIVE(", 'mode': 4, 'mode': 0"))))->type,
                     TSR_POINTS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_outside_the_specification_are_named),
        cmocka_unit_test(the_last_of_a_repeated_key_counts),
        cmocka_unit_test(leftover_indices_are_dropped_with_a_warning),
        cmocka_unit_test(a_bare_triangle_has_the_default_material_and_no_normals),
        cmocka_unit_test(only_used_vertices_are_kept),
        cmocka_unit_test(strips_and_fans_keep_their_winding),
        cmocka_unit_test(points_and_lines_are_joined_by_their_mode),
        cmocka_unit_test(a_material_may_use_any_two_uv_sets),
        cmocka_unit_test(interleaved_integers_are_converted),
        cmocka_unit_test(sparse_values_replace_stored_ones_or_zeros),
        cmocka_unit_test(data_uris_are_decoded),
        cmocka_unit_test(file_uris_are_read_as_exporters_write_them),
        cmocka_unit_test(each_camera_has_a_name_of_its_own),
        cmocka_unit_test(the_default_scene_is_read_parents_first),
        cmocka_unit_test(cameras_hang_on_their_nodes),
        cmocka_unit_test(materials_have_their_factors),
        cmocka_unit_test(textures_are_shared_by_image_sampler_and_role),
        cmocka_unit_test(the_default_filters_of_opengl_are_trilinear),
        cmocka_unit_test(an_image_that_is_listed_twice_is_read_once),
        cmocka_unit_test(primitives_that_differ_only_in_material_share_a_geometry),
        cmocka_unit_test(mistakes_are_named_and_placed),
        cmocka_unit_test(what_cannot_be_read_is_refused_by_name),
        cmocka_unit_test(glb_is_read_and_damaged_files_fail_cleanly),
        cmocka_unit_test(public_models_have_their_published_counts),
        cmocka_unit_test(an_index_of_minus_one_is_left_out),
        cmocka_unit_test(a_missing_uv_set_is_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, free_model);
}
