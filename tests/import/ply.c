#include "support/models.h"

#include <stdio.h>

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"
#define TEXT_HEAD(vertices) "ply\nformat ascii 1.0\nelement vertex " #vertices "\n" XYZ
#define TRIANGLE_HEAD TEXT_HEAD(3) FACES(1) "end_header\n"
#define CORNERS "0 0 0\n1 0 0\n0 1 0\n"
#define SQUARE "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

static const char *text_file(const char *text) {
    return scratch_text("model.ply", text);
}

/* A binary file under construction. */
static struct {
    uint8_t bytes[1024];
    size_t size;
    bool swapped;
} file;

static void start_file(const char *line_end, bool big_endian, const char *declarations) {
    char header[sizeof file.bytes];
    snprintf(header, sizeof header, "ply\nformat binary_%s_endian 1.0\n%send_header\n",
             big_endian ? "big" : "little", declarations);
    char *out = (char *)file.bytes;
    for (const char *c = header; *c; c++)
        out = *c == '\n' ? stpcpy(out, line_end) : mempcpy(out, c, 1);
    file.size = (size_t)(out - (char *)file.bytes);
    file.swapped = big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

static void put_values(const void *values, size_t size, size_t item_size) {
    for (size_t i = 0; i < size; i++)
        memcpy(&file.bytes[file.size + (file.swapped ? i ^ (item_size - 1) : i)], (const char *)values + i,
               1);
    file.size += size;
}

#define PUT(type, ...) put_values((type[]){__VA_ARGS__}, sizeof(type[]){__VA_ARGS__}, sizeof(type))

static const char *binary_file(void) {
    return scratch_file("model.PLY", file.bytes, file.size);
}

/* Its first byte is a line feed in little-endian order. */
static void make_plain_binary(const char *line_end, bool big_endian) {
    start_file(line_end, big_endian, "element vertex 4\n" XYZ FACES(3));
    PUT(uint32_t, 0x3f80000a);
    PUT(float, 0, 0, 2, 0, 0, 2, 1, 0, 1, 1, 0);
    PUT(uint8_t, 3), PUT(int32_t, 0, 1, 2);
    PUT(uint8_t, 4), PUT(int32_t, 1, 2, 3, 0);
    PUT(uint8_t, 3), PUT(int32_t, 0, 2, 3);
}

static void make_rich_binary(bool big_endian) {
    start_file("\n", big_endian,
               "element camera 1\nproperty list ushort float32 lens\n"
               "element vertex 3\nproperty float64 x\nproperty int16 y\nproperty char z\nproperty uint age\n"
               "property uchar red\nproperty uchar green\nproperty uchar blue\n"
               "property float s\nproperty float t\nproperty float nx\nproperty float ny\nproperty float nz\n"
               "element face 1\nproperty short flags\nproperty list int ushort vertex_index\n");
    PUT(uint16_t, 2), PUT(float, 35, 50);
    for (int i = 0; i < 3; i++) {
        PUT(double, 0.5 * i), PUT(int16_t, (int16_t)(-300 * i * i)), PUT(int8_t, -2), PUT(uint32_t, 7);
        PUT(uint8_t, 255, 128, 0), PUT(float, 0.5f, 0.25f, 0, 0.6f, -0.8f);
    }
    PUT(int16_t, -1), PUT(int32_t, 3), PUT(uint16_t, 2, 0, 1);
}

static void binary_works_in_both_orders_with_any_line_end(void **state) {
    (void)state;
    const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (int i = 0; i < 6; i++) {
        make_plain_binary(line_ends[i / 2], i % 2);
        const tsr_geometry *geometry = load(binary_file());
        assert_floats(geometry->positions, 1, 0, 0, 2, 0, 0, 2, 1, 0, 1, 1, 0);
        assert_floats(geometry->normals, 0, 0, 1);
        assert_indices(geometry, 0, 1, 2, 1, 2, 3, 1, 3, 0, 0, 2, 3);
    }
}

static void any_types_are_read_and_unknown_data_is_skipped(void **state) {
    (void)state;
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        make_rich_binary(big_endian);
        const tsr_geometry *geometry = load(binary_file());
        assert_floats(geometry->positions, 0, 0, -2, 0.5, -300, -2, 1, -1200, -2);
        assert_floats(geometry->colors + 8, 1, 0.2158605, 0, 1);
        assert_floats(geometry->uvs[0] + 4, 0.5, 0.75);
        assert_floats(geometry->normals + 6, 0, 0.6, -0.8);
        assert_indices(geometry, 2, 0, 1);
    }
}

static void untidy_text_reads_as_clean_text(void **state) {
    (void)state;
    const tsr_geometry *geometry =
        load(text_file("\xef\xbb\xbfPLY \r\nFORMAT  ASCII 1.0\r\nMade by hand\r\n\r\n" FACES(
            1) "ELEMENT Vertex\t3\r\n" XYZ
               "end_header \r\n3 0 1 2\r\n\r\n -.5 +0 0.\r\n1e0\t0 0 \r\n0 0.10000000000000000001E+1 0"));
    assert_floats(geometry->positions, -0.5, 0, 0, 1, 0, 0, 0, 1, 0);
    assert_indices(geometry, 0, 1, 2);
    assert_string_equal(loaded.graph.nodes.items[0].name, "model");
}

static void survey_coordinates_keep_their_millimetres(void **state) {
    (void)state;
    const tsr_geometry *geometry =
        load(text_file(TRIANGLE_HEAD "5000000.001 7 0\n5000000.003 7 0\n5000000.001 7.002 0\n3 0 1 2\n"));
    assert_near(geometry->origin.x + geometry->positions[0], 5000000.001, 1e-8);
    assert_near(geometry->origin.x + geometry->positions[3], 5000000.003, 1e-8);
}

static void zero_normals_are_replaced(void **state) {
    (void)state;
    const tsr_geometry *geometry =
        load(text_file(TEXT_HEAD(3) "property float nx\nproperty float ny\nproperty float nz\n" FACES(
            1) "end_header\n0 0 0 0 0 0\n1 0 0 0 0 0\n0 1 0 0 0 0\n3 0 2 1\n"));
    assert_floats(geometry->normals, 0, 0, -1);
}

/* A fan from the first corner of this L would cover its notch. */
static void a_concave_face_covers_only_its_own_area(void **state) {
    (void)state;
    const tsr_geometry *geometry = load(text_file(
        TEXT_HEAD(6) FACES(1) "end_header\n2 0 0\n2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n7 0 1 2 2 3 4 5\n"));
    assert_near(facing_area(geometry), 3, 0);
    assert_int_equal(geometry->primitive_count, 5);
}

static void strips_keep_their_winding(void **state) {
    (void)state;
    const tsr_geometry *geometry = load(text_file(
        TEXT_HEAD(4) "element tristrips 1\nproperty list int int vertex_indices\nend_header\n" SQUARE
                     "8 0 1 3 2 -1 0 1 2\n"));
    assert_indices(geometry, 0, 1, 3, 3, 1, 2, 0, 1, 2);
}

static void faces_can_have_colours_and_uvs(void **state) {
    (void)state;
    const tsr_geometry *geometry = load(text_file(
        TEXT_HEAD(4) FACES(2) "property list uchar float texcoord\nproperty float r\nproperty float g\n"
                              "property float b\nend_header\n" SQUARE
                              "3 0 1 2 6 0 0 1 0 1 1 1 0 0\n3 0 2 3 6 .1 .2 .3 .4 .5 .6 0 .5 1\n"));
    assert_indices(geometry, 0, 1, 2, 3, 4, 5);
    assert_floats(geometry->positions + 9, 0, 0, 0, 1, 1, 0, 0, 1, 0);
    assert_floats(geometry->colors + 8, 1, 0, 0, 1, 0, 0.2140411, 1, 1);
    assert_floats(geometry->uvs[0] + 6, 0.1, 0.8, 0.3, 0.6, 0.5, 0.4);
}

static void vertices_alone_are_points_without_their_holes(void **state) {
    (void)state;
    const tsr_geometry *geometry =
        load(text_file(TEXT_HEAD(3) "property uchar red\nproperty uchar green\nproperty uchar blue\n" FACES(
            0) "end_header\n"
               "0 0 0 255 0 0\nnan nan nan 0 255 0\ncomment by hand\n1 2 3 0 0 255\n"));
    assert_int_equal(geometry->type, TSR_POINTS);
    assert_indices(geometry, 0, 1);
    assert_floats(geometry->positions, 0, 0, 0, 1, 2, 3);
    assert_floats(geometry->colors, 1, 0, 0, 1, 0, 0, 1, 1);
}

static void edges_alone_are_lines(void **state) {
    (void)state;
#define EDGES "element edge 2\nproperty int vertex1\nproperty int vertex2\nend_header\n"
    const tsr_geometry *geometry = load(text_file(TEXT_HEAD(3) EDGES CORNERS "0 1\n2 1\n"));
    assert_int_equal(geometry->type, TSR_LINES);
    assert_indices(geometry, 0, 1, 2, 1);
    assert_int_equal(load(text_file(TEXT_HEAD(3) FACES(1) EDGES CORNERS "3 0 1 2\n0 1\n2 1\n"))->type,
                     TSR_TRIANGLES);
}

static void faces_choose_among_texture_files(void **state) {
    (void)state;
    const char *path =
        text_file(TEXT_HEAD(4) "comment TextureFile a.png\ncomment texturefile b c.png\n" FACES(
            2) "property list uchar float texcoord\nproperty int texnumber\nend_header\n" SQUARE
               "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 0 0 1 1 0 1 0\n");
    scratch_text("a.png", "A");
    assert_refused(path, TSR_ERR_IO, "b c.png: cannot read: No such file or directory; --allow-missing");
    scratch_text("b c.png", "B");
    load(path);
    assert_indices(part_of(0, 0)->geometry, 0, 2, 3);
    assert_indices(part_of(0, 1)->geometry, 0, 1, 2);
    assert_int_equal(part_of(0, 0)->material->maps[TSR_MAP_COLOR].texture->file.data[0], 'A');
    assert_int_equal(part_of(0, 1)->material->maps[TSR_MAP_COLOR].texture->file.data[0], 'B');
}

static const char *write_long_strip(int last_index) {
    const char *path = text_file(TEXT_HEAD(40002) FACES(20000) "end_header\n");
    FILE *out = fopen(path, "a");
    for (int i = 0; i < 40002; i++)
        fprintf(out, "%d %d %d\n", i / 2, i % 2, i / 2 % 3);
    for (int i = 0; i < 40000; i += 2)
        fprintf(out, "4 %d %d %d %d\n", i, i + 2, i < 39998 ? i + 3 : last_index, i + 1);
    fclose(out);
    return path;
}

static void a_long_file_reads_the_same_on_any_threads(void **state) {
    (void)state;
    load_on_any_threads(write_long_strip(40001));
    assert_near(facing_area(part_of(0, 0)->geometry), 20000, 0);
    assert_refused(write_long_strip(40002), TSR_ERR_INVALID, ".ply:60011: face 19999: uses vertex 40002");
}

static void mistakes_are_named_and_placed(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"", ".ply: the file is empty"},
        {"solid cube\n", ".ply:1: not a PLY file"},
        {"ply\nformat ebcdic 1.0\n", ".ply:2: expected ascii, binary_little_endian or binary_big_endian"},
        {"ply\nelement vertex -1\n", ".ply:2: expected the element's count, found \"-1\""},
        {"ply\nelement vertex 1\nproperty real x\n", ".ply:3: expected a type such as uchar, int or float"},
        {"ply\nelement\u00a0face 1\n", ".ply:2: a no-break space"},
        {"ply\n" XYZ, ".ply:2: a property comes before any element"},
        {"ply\nelement vertex 1\nproperty float x\nend_header\n0\n",
         "vertices need the properties x, y and z"},
        {TEXT_HEAD(4000000000) "end_header\n" CORNERS,
         "promises 4000000000 of \"vertex\", but only 18 bytes"},
        {TRIANGLE_HEAD "0 0 0\n1,5 0 0\n", ".ply:11: vertex 1: expected a number, found \"1,5\""},
        {TRIANGLE_HEAD "0 0 0\n1 nan 0\n", ".ply:11: vertex 1: the position is not finite"},
        {TRIANGLE_HEAD CORNERS "3 0 1\n", ".ply:13: face 0: the line has too few numbers"},
        {TRIANGLE_HEAD CORNERS "3 1 2 3\n",
         ".ply:13: face 0: uses vertex 3, but there are 3, counted from 0"},
        {TRIANGLE_HEAD CORNERS "3 0 1 2\n3 2 1 0\n", "the file goes on after the 1 of \"face\""},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++)
        assert_refused(text_file(CASES[i][0]), TSR_ERR_INVALID, CASES[i][1]);
    assert_refused(scratch_text("model.xyz", CORNERS), TSR_ERR_UNSUPPORTED, "unknown kind of model");

    make_plain_binary("\n", false);
    file.size -= 4;
    PUT(int32_t, -1);
    assert_refused(binary_file(), TSR_ERR_INVALID, ".PLY: face 2: uses vertex -1");
}

static void damaged_files_fail_cleanly(void **state) {
    (void)state;
    make_plain_binary("\n", false);
    load_damaged_copies("cut.ply", file.bytes, file.size, file.size);
    make_rich_binary(true);
    load_damaged_copies("cut.ply", file.bytes, file.size, file.size);
    const char text[] = TEXT_HEAD(4) FACES(1) "end_header\n" SQUARE "4 0 1 2 3";
    load_damaged_copies("cut.ply", text, strlen(text), strlen(text));
}

static void records_need_not_keep_to_their_lines(void **state) {
    (void)state;
    assert_indices(load(text_file(TRIANGLE_HEAD "0 0 0 1 0 0 0 1 0 3 2 0 1")), 2, 0, 1);
    assert_indices(load(text_file(TRIANGLE_HEAD CORNERS "3\n2 0 1\n")), 2, 0, 1);
    assert_refused(text_file(TRIANGLE_HEAD CORNERS "3\n2 0 1 1\n"), TSR_ERR_INVALID, ":13: face 0");
}

static void elements_have_other_names(void **state) {
    (void)state;
    assert_indices(
        load(text_file("ply\nelement vertices 3\n" XYZ "element faces 1\nproperty list uchar int indices\n"
                       "end_header\n" CORNERS "3 2 0 1\n")),
        2, 0, 1);
}

#define RGB(type) "property " type " red\nproperty " type " green\nproperty " type " blue\n"

static void the_values_show_how_far_colours_run(void **state) {
    (void)state;
    assert_floats(load(text_file(TEXT_HEAD(1) RGB("ushort") "end_header\n0 0 0 255 128 0\n"))->colors, 1,
                  0.215861, 0);
    assert_floats(load(text_file(TEXT_HEAD(1) RGB("int") "end_header\n0 0 0 65535 32896 0\n"))->colors, 1,
                  0.215861, 0);
    assert_floats(load(text_file(TEXT_HEAD(1) RGB("uchar") "end_header\n0 0 0 1.0 0.5 0\n"))->colors, 1,
                  0.214041, 0);
    start_file("\n", false, "element vertex 1\n" XYZ RGB("char"));
    PUT(float, 0, 0, 0);
    PUT(uint8_t, 255, 128, 0);
    assert_floats(load(binary_file())->colors, 1, 0.215861, 0);
    assert_floats(
        load(text_file(TEXT_HEAD(1) "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n"
                                    "end_header\n0 0 0 3 0 -2\n"))
            ->colors,
        1, 0.214041, 0);
}

static void a_face_with_the_wrong_count_is_refused(void **state) {
    (void)state;
    assert_refused(text_file(TRIANGLE_HEAD CORNERS "0 1 2\n"), TSR_ERR_INVALID,
                   ":13: face 0: the line promises 0 corners");
    assert_refused(text_file(TEXT_HEAD(4) FACES(1) "end_header\n" SQUARE "3 0 1 2 3\n"), TSR_ERR_INVALID,
                   "promises 3 corners");
    assert_indices(load(text_file(TRIANGLE_HEAD CORNERS "3 0 1 2 255 0 0\n")), 0, 1, 2);
}

static void zero_and_backward_normals_are_mended(void **state) {
    (void)state;
#define NORMALS_HEAD                                                                                         \
    TEXT_HEAD(3) "property float nx\nproperty float ny\nproperty float nz\n" FACES(1) "end_header\n"
    assert_floats(load(text_file(NORMALS_HEAD "0 0 0 0 0 0\n1 0 0 0 0 1\n0 1 0 0 0 1\n3 0 1 2\n"))->normals,
                  0, 0, 1);
    assert_floats(load(text_file(NORMALS_HEAD "0 0 0 0 0 1\n1 0 0 0 0 1\n0 1 0 0 0 1\n3 0 2 1\n"))->normals,
                  0, 0, -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_works_in_both_orders_with_any_line_end),
        cmocka_unit_test(any_types_are_read_and_unknown_data_is_skipped),
        cmocka_unit_test(untidy_text_reads_as_clean_text),
        cmocka_unit_test(survey_coordinates_keep_their_millimetres),
        cmocka_unit_test(zero_normals_are_replaced),
        cmocka_unit_test(a_concave_face_covers_only_its_own_area),
        cmocka_unit_test(strips_keep_their_winding),
        cmocka_unit_test(faces_can_have_colours_and_uvs),
        cmocka_unit_test(mistakes_are_named_and_placed),
        cmocka_unit_test(damaged_files_fail_cleanly),
        cmocka_unit_test(vertices_alone_are_points_without_their_holes),
        cmocka_unit_test(edges_alone_are_lines),
        cmocka_unit_test(faces_choose_among_texture_files),
        cmocka_unit_test(a_long_file_reads_the_same_on_any_threads),
        cmocka_unit_test(records_need_not_keep_to_their_lines),
        cmocka_unit_test(elements_have_other_names),
        cmocka_unit_test(the_values_show_how_far_colours_run),
        cmocka_unit_test(a_face_with_the_wrong_count_is_refused),
        cmocka_unit_test(zero_and_backward_normals_are_mended),
    };
    return cmocka_run_group_tests(tests, NULL, free_model);
}
