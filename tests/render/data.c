/* Depth, normals and ids, as numbers and as files. */
#include "render/data.h"

#include "base/file.h"
#include "image/decode.h"
#include "support/frames.h"
#include "support/shell.h"

/* Seen from z = 10: node 1, 8 away, on the left half of the top; node 3, turned 60 degrees, on the right. */
#define WRITE_SCENE                                                                                          \
    "tr \\' \\\" > s.json <<< \"{'output': {'width': 8, 'height': 4, 'msaa': 16, 'supersample': 2},"         \
    " 'cameras': {'main': {'type': 'orthographic', 'height': 4, 'position': [0, 0, 10]}},"                   \
    " 'materials': {'glass': {'opacity': 0.2}}, 'meshes': {'plane': {'shape': 'plane'}}, 'nodes': ["         \
    " {'mesh': 'plane', 'translation': [-2.2, 1.2, 2], 'rotation': [90, 0, 0], 'scale': [4, 1, 2]}, {},"     \
    " {'mesh': 'plane', 'material': 'glass', 'translation': [2, 0, 0], 'rotation': [30, 0, 0], 'scale': [4, 1, 9]}]}\";"

static double true_distance(int x, int y) {
    return x >= 4 ? 10 + (1.5 - y) * sqrt(3) : y < 2 ? 8 : INFINITY;
}

static tsr_bytes contents(const char *path, tsr_arena *arena) {
    tsr_bytes bytes;
    assert_true(tsr_file_read(path, arena, &bytes, &(tsr_error){0}));
    return bytes;
}

static void pfm_holds_distances_from_the_bottom_row_up(void **state) {
    (void)state;
    run(0, WRITE_SCENE "tessera render s.json -o d.pfm");
    tsr_arena arena = {0};
    const tsr_bytes file = contents("d.pfm", &arena);
    float rows[4][8];
    assert_int_equal(file.size, 12 + sizeof rows);
    assert_memory_equal(file.data, "Pf\n8 4\n-1.0\n", 12);
    memcpy(rows, file.data + 12, sizeof rows);
    for (int i = 0; i < 32; i++)
        assert_near(1 / rows[3 - i / 8][i % 8], 1 / true_distance(i % 8, i / 8), 1e-7);
    tsr_arena_free(&arena);
}

static double text_number(tsr_bytes file, const char *keyword) {
    const char *found = memmem(file.data, file.size, keyword, strlen(keyword) + 1);
    assert_non_null(found);
    const int size = found[-1] - (int)strlen(keyword + 4) - 1;
    return strtod(text("%.*s", size, found + strlen(keyword) + 1), NULL);
}

static void assert_depth_png(const char *path, double near, double far) {
    tsr_arena arena = {0};
    const tsr_bytes file = contents(path, &arena);
    assert_near(text_number(file, "tEXtnear"), near, 1e-5);
    assert_near(text_number(file, "tEXtfar"), far, 1e-5);
    assert_null(memmem(file.data, file.size, "sRGB", 4));
    tsr_image image = {0};
    uint16_t *deep = NULL;
    assert_true(tsr_image_decode_deep(file, &image, &deep, &(tsr_error){0}));
    for (size_t i = 0; i < 32; i++) {
        const double expected = true_distance((int)i % 8, (int)i / 8);
        assert_int_equal(deep[4 * i] == 0, expected == INFINITY);
        if (deep[4 * i])
            assert_near(far - (deep[4 * i] - 1) / 65534.0 * (far - near), expected, (far - near) / 120000);
    }
    tsr_free(deep);
    tsr_image_free(&image);
    tsr_arena_free(&arena);
}

static void a_depth_png_gives_its_distances_back(void **state) {
    (void)state;
    run(0, WRITE_SCENE
        "tessera render s.json --format depth -o fitted.png;"
        "tessera render s.json --format depth -o fixed.png --set cameras.main.near=1 --set cameras.main.far=50");
    assert_depth_png("fitted.png", true_distance(4, 3), true_distance(4, 0));
    assert_depth_png("fixed.png", 1, 50);
}

static void ids_are_those_of_info_and_never_mixed(void **state) {
    (void)state;
    run(0, WRITE_SCENE "tessera render s.json --format ids -o ids.png");
    const tsr_image *ids = read_picture("ids.png");
    for (int i = 0; i < 32; i++)
        assert_int_equal(pixel_at(ids, i % 8, i / 8) >> 8, i % 8 >= 4 ? 3 : i / 8 < 2);
    run(0, "{ echo '{\"meshes\": {\"box\": {\"shape\": \"box\"}}, \"nodes\": ['; printf '{},%.0s' {1..66050};"
           "  echo '{\"name\": \"last\", \"mesh\": \"box\"}]}'; } > many.json;"
           "tessera render many.json --size 9x9 --format ids -o many.png;"
           "tessera info many.json --json > many.txt; grep -q '{\"id\":66051,\"name\":\"last\"' many.txt");
    assert_int_equal(pixel_at(read_picture("many.png"), 4, 4) >> 8, 0x010203);
}

static void normals_are_in_the_cameras_space_and_face_it(void **state) {
    (void)state;
    run(0, WRITE_SCENE
        "tessera render s.json --format normals -o front.png;"
        "tessera render s.json --format normals -o back.png --set 'cameras.main.position=[0, 0, -10]'");
    assert_int_equal(pixel_at(read_picture("front.png"), 1, 1) >> 8, 0x8080ff);
    assert_int_equal(pixel_at(read_picture("front.png"), 1, 3) >> 8, 0);
    assert_int_equal(pixel_at(read_picture("front.png"), 6, 1) >> 8, 0x80eebf);
    assert_int_equal(pixel_at(read_picture("back.png"), 1, 1) >> 8, 0x8011bf);
}

static void sequences_are_the_same_on_any_threads(void **state) {
    (void)state;
    run(0,
        "for format in depth pfm normals ids; do for threads in 1 2; do"
        "  tessera render spin.json --size 300x400 --format $format --threads $threads -o $threads/$format/; done; done;"
        "diff -r 1 2; test -s 2/pfm/spin/0011.pfm; ! cmp -s 2/depth/spin/000[01].png");
}

static void lines_and_points_give_their_true_distance(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        tsr_renderer *renderer = open_scene(
            text(
                "'output': {'width': 9, 'height': 9}, 'cameras': {'main': {'type': '%s', 'position': [0, 0, 7]}},"
                "'meshes': {'m': {'topology': '%s', 'positions': [[0, 0, 2], [1, 0, 2]]}}, 'nodes': [{'mesh': 'm'}]",
                i % 2 ? "orthographic" : "perspective", i / 2 ? "lines" : "points"),
            NULL);
        tsr_data data = {0};
        assert_true(tsr_render_data(renderer, 0, TSR_DATA_DISTANCES, &data, &(tsr_error){0}));
        assert_near(data.floats.items[40], 5, 1e-5);
        tsr_data_free(&data);
        close_scene(renderer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(pfm_holds_distances_from_the_bottom_row_up),
        shell_test(a_depth_png_gives_its_distances_back),
        shell_test(ids_are_those_of_info_and_never_mixed),
        shell_test(normals_are_in_the_cameras_space_and_face_it),
        shell_test(sequences_are_the_same_on_any_threads),
        cmocka_unit_test(lines_and_points_give_their_true_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
