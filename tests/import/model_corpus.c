/* The public OBJ, STL and PLY files. */
#include "support/models.h"
#include "support/shell.h"

#include <stdlib.h>

static void models_have_their_published_counts(void **state) {
    (void)state;
    static const struct {
        const char *name;
        size_t triangles;
    } MODELS[] = {
        {"obj/assimp/box_longline.obj", 944},
        {"obj/assimp/concave_polygon.obj", 64},
        {"obj/assimp/spider.obj", 1368},
        {"obj/common/fandisk.obj", 12946},
        {"obj/common/nefertiti.obj", 99938},
        {"obj/common/spot_control_mesh.obj", 372},
        {"obj/filament/cornell_box.obj", 288},
        {"obj/tinyobj/issue-319-002.obj", 14},
        {"obj/trimesh/fuze.obj", 1000},
        {"obj/trimesh/groups.obj", 2308},
        {"obj/trimesh/negative_indices.obj", 12},
        {"obj/vtk/doorman.obj", 9783},
        {"ply/assimp/cube.ply", 12},
        {"ply/assimp/cube_binary_starts_with_nl.ply", 12},
        {"ply/loadersgl/cube_att.ply", 12},
        {"ply/tinyply/elephant.ply", 39290},
        {"ply/trimesh/bunny.ply", 16301},
        {"ply/trimesh/fixed_top.ply", 4772},
        {"ply/trimesh/suzanne.ply", 968},
        {"ply/vtk/horse.ply", 96966},
        {"ply/vtk/shark.ply", 5116},
        {"ply/vtk/turbineblade.ply", 199034},
        {"stl/assimp/Spider_ascii.stl", 1368},
        {"stl/assimp/Spider_binary.stl", 1368},
        {"stl/assimp/triangle_with_two_solids.stl", 2},
        {"stl/threejs/ascii_slotted_disk.stl", 288},
        {"stl/threejs/binary_colored.stl", 2156},
        {"stl/trimesh/1002_tray_bottom.STL", 4520},
        {"stl/trimesh/featuretype.STL", 3476},
        {"stl/trimesh/multibody.stl", 32},
        {"stl/trimesh/plate_holes.STL", 1252},
        {"stl/trimesh/two_objects_mixed_case_names.stl", 24},
        {"stl/vtk/42400-IDGH.stl", 11036},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(MODELS); i++) {
        load(corpus_path(MODELS[i].name));
        if (count_triangles() != MODELS[i].triangles)
            fail_msg("%s has %zu triangles", MODELS[i].name, count_triangles());
    }
}

static void every_model_renders_and_shows_something(void **state) {
    (void)state;
    setenv("CORPUS", corpus_path(""), 1);
    run(0,
        "tessera render \"$CORPUS\"/{obj,stl,ply} --size 64x64 --background transparent --format raw -o - > all.raw");
    tsr_arena arena = {0};
    tsr_bytes frames;
    assert_true(tsr_file_read("all.raw", &arena, &frames, &load_error));
    const size_t frame_size = (size_t)64 * 64 * 4;
    const char *count =
        run(0, "find \"$CORPUS\"/{obj,stl,ply}/ -iregex '.*[.]\\(obj\\|stl\\|ply\\)' | wc -l").out;
    assert_int_equal(frames.size, strtoul(count, NULL, 10) * frame_size);
    for (size_t start = 0; start < frames.size; start += frame_size) {
        size_t covered = 0;
        for (size_t i = 3; i < frame_size; i += 4)
            covered += frames.data[start + i] > 0;
        if (covered < 8) fail_msg("model %zu is blank", start / frame_size);
    }
    tsr_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_have_their_published_counts),
        shell_test(every_model_renders_and_shows_something),
    };
    return cmocka_run_group_tests(tests, NULL, free_model);
}
