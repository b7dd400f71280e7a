/* Meshes are made on several threads, and must not show it. */
#include "support/frames.h"

static tsr_scene *load(const char *name, int threads) {
    tsr_load_options options = tsr_load_defaults();
    options.threads = threads;
    tsr_error err;
    tsr_scene *scene = tsr_scene_load(text(SOURCE_FOLDER "/scenes/techniques/%s.json", name), &options, &err);
    if (!scene) fail_msg("%s", err.message);
    return scene;
}

static void assert_same_geometry(const tsr_geometry *a, const tsr_geometry *b) {
    assert_int_equal(a->vertex_count, b->vertex_count);
    assert_int_equal(a->primitive_count, b->primitive_count);
    assert_memory_equal(a->indices, b->indices, a->primitive_count * sizeof(uint32_t[3]));
    assert_memory_equal(a->positions, b->positions, a->vertex_count * sizeof(float[3]));
    assert_memory_equal(a->normals, b->normals, a->vertex_count * sizeof(float[3]));
    if (a->uvs[0]) assert_memory_equal(a->uvs[0], b->uvs[0], a->vertex_count * sizeof(float[2]));
}

static void threads_change_no_vertex(void **state) {
    (void)state;
    static const char *const NAMES[] = {"bezier", "subdivision", "terrain", "displacement"};
    for (size_t i = 0; i < TSR_COUNT_OF(NAMES); i++) {
        tsr_scene *one = load(NAMES[i], 1), *many = load(NAMES[i], 5);
        for (size_t n = 0; n < one->graph.nodes.count; n++)
            if (one->graph.nodes.items[n].mesh)
                assert_same_geometry(one->graph.nodes.items[n].mesh->parts[0].geometry,
                                     many->graph.nodes.items[n].mesh->parts[0].geometry);
        tsr_scene_free(one);
        tsr_scene_free(many);
    }
}

static void instruction_sets_and_threads_change_no_layer(void **state) {
    (void)state;
    const char *members = text(
        "'output': {'width': 150, 'height': 90, 'anisotropic_filtering': 4, 'background': 'transparent'},"
        "'meshes': {'m': {'terrain': {'file': '%s-height.png', 'segments': 40}}}, 'nodes': [{'mesh': 'm', 'material': 'm'}],"
        "'materials': {'m': {'layer_weights': '%s-weights.png', 'layers': [{'texture': '%s/grass.png', 'uv_scale': 9},"
        "{'texture': '%s/rock.png', 'uv_scale': [2, 5]}, {'color': '#8090ff'}]}}",
        SOURCE_FOLDER "/scenes/textures/island", SOURCE_FOLDER "/scenes/textures/island",
        SOURCE_FOLDER "/scenes/textures", SOURCE_FOLDER "/scenes/textures");
    frame first = {0};
    for (tsr_isa isa = TSR_ISA_GENERIC; isa < TSR_ISA_COUNT; isa++) {
        if (!tsr_isa_available(isa)) continue;
        tsr_renderer *renderer = open_scene(members, &(tsr_render_options){first.hdr ? 3 : 1, isa});
        const frame picture = render_frame(renderer, 0);
        if (!first.hdr) first = picture;
        assert_memory_equal(picture.hdr, first.hdr, first.point_count * sizeof *first.hdr);
        close_scene(renderer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_change_no_vertex),
        cmocka_unit_test(instruction_sets_and_threads_change_no_layer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
