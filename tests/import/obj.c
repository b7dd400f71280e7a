#include "support/models.h"

#include <stdio.h>

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

static const char *obj(const char *text) {
    return scratch_text("model.obj", text);
}

static const float *normal_at(const tsr_geometry *geometry, size_t corner) {
    return geometry->normals + 3 * (size_t)geometry->indices[corner];
}

static void untidy_text_reads_as_clean_text(void **state) {
    (void)state;
    static const char *const FORMS[] = {
        CORNERS "f 1 2 3",
        "\xef\xbb\xbfv 0 0 0\r\nv 1 0 0\r\n\r\nv 0 1 0\r\nf 1 2 3\r\n\x1a",
        "v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r",
        "  V\t0  -0 +0 \n\tv 1.0e0 .0 0.\nv 0 0.1E+001 0 1.0\nF +1\t2  3 \n",
        "# from C:\\art\\\nv 0 0 0 # first\nv 1 0 0#second\nv 0 1 0\nf 1 2 3# done\n",
        "v 0 \\\n0 0\nv \\ \r\n1 0\\\n0\nv 0 1 0\nf 1 \\\n2 \\\n3\n",
        CORNERS "f -3 -2 -1\n",
        "f 1 2 3\n" CORNERS,
        CORNERS "f 1/ 2// 3/0/0\n",
        CORNERS "f 1/1/1 2/2/2 3/3/3\n",
        CORNERS "f -3/-3/-3 -2/-2/-2 -1/-1/-1\n",
        CORNERS "vn 0 0 0\nvn nan nan nan\nvn -1.#IND00 -nan(ind) 0\nf 1//1 2//2 3//3\n",
        "g\no\nusemtl\nusemtl (null)\nmtllib\nvp 1\n" CORNERS "f 1 2 3\n",
    };
    for (size_t i = 0; i < TSR_COUNT_OF(FORMS); i++) {
        const tsr_geometry *geometry = load(obj(FORMS[i]));
        assert_floats(geometry->positions, 0, 0, 0, 1, 0, 0, 0, 1, 0);
        assert_indices(geometry, 0, 1, 2);
        assert_floats(geometry->normals, 0, 0, 1, 0, 0, 1, 0, 0, 1);
        assert_null(geometry->uvs[0]);
        assert_null(first_warning());
        assert_string_equal(loaded.graph.nodes.items[0].name, "model");
    }
}

static void face_with_two_corners_is_dropped_with_a_warning(void **state) {
    (void)state;
    const tsr_geometry *geometry = load(obj(CORNERS "f 1 2\nf 1 2 3\n"));
    assert_indices(geometry, 0, 1, 2);
    assert_contains(first_warning(), "faces with fewer than 3 corners are ignored");
}

static void corners_share_a_vertex_only_if_all_their_values_agree(void **state) {
    (void)state;
    const tsr_geometry *geometry = load(obj(SQUARE "vt 0 0\nvt 1 0.25 0\nvt 0.5\nvn 0 0.6 0.8\n"
                                                   "f 1/1/1 2/2/1 3/2/1\nf 1/1/1 3/3/1 4/3\n"));
    assert_indices(geometry, 0, 1, 2, 0, 3, 4);
    assert_floats(geometry->uvs[0], 0, 1, 1, 0.75, 1, 0.75, 0.5, 1, 0.5, 1);
    assert_floats(geometry->positions + 6, 1, 1, 0, 1, 1, 0, 0, 1, 0);
    assert_floats(geometry->normals + 9, 0, 0.6, 0.8, 0, 0, 1);
}

static void a_concave_face_keeps_its_outline_and_uvs(void **state) {
    (void)state;
    const tsr_geometry *geometry =
        load(obj("v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\n"
                 "vt 0 0\nvt 0 2\nvt 1 2\nvt 1 1\nvt 2 1\nvt 2 0\nf 1/6 2/5 3/4 4/3 5/2 6/1\n"));
    assert_int_equal(geometry->primitive_count, 4);
    for (size_t i = 0; i < 4; i++) {
        tsr_geometry one = *geometry;
        one.indices += 3 * i, one.primitive_count = 1;
        assert_true(facing_area(&one) >= 0);
    }
    assert_near(facing_area(geometry), 3, 0);
    for (size_t i = 0; i < geometry->vertex_count; i++)
        assert_floats(geometry->uvs[0] + 2 * i, geometry->positions[3 * i],
                      1 - geometry->positions[3 * i + 1]);
}

/* Two faces meet along the Y axis. The first faces +Z, and the second is tilted by 90 or 16 degrees. */
static void smoothing_groups_add_edges_to_those_of_the_crease(void **state) {
    (void)state;
#define SHARP CORNERS "v 0 0 -1\n"
#define BLUNT CORNERS "v -0.96 0 -0.28\n"
    assert_floats(normal_at(load(obj(SHARP "f 1 2 3\nf 1 3 4\n")), 0), 0, 0, 1);
    assert_floats(normal_at(load(obj(SHARP "s 1\nf 1 2 3\nf 1 3 4\n")), 0), 0, 0, 1);
    assert_floats(normal_at(load(obj(BLUNT "s 1\nf 1 2 3\nf 1 3 4\n")), 0), -0.141421, 0, 0.989949);
    assert_floats(normal_at(load(obj(BLUNT "f 1 2 3\nf 1 3 4\n")), 0), -0.141421, 0, 0.989949);
    assert_floats(normal_at(load(obj(BLUNT "s 1\nf 1 2 3\ns 2\nf 1 3 4\n")), 0), 0, 0, 1);
    assert_floats(normal_at(load(obj(BLUNT "s 0\nf 1 2 3\nf 1 3 4\ns 1\nf 2 3 4\n")), 0), 0, 0, 1);
    assert_null(load(obj(BLUNT "s OFF\nf 1 2 3\nf 1 3 4\n"))->normals);
    /* Neither a material nor a group makes an edge. */
    assert_floats(normal_at(load(obj(BLUNT "f 1 2 3\ng b\nusemtl b\nf 1 3 4\n")), 0), -0.141421, 0, 0.989949);
}

static void vertex_colours_are_srgb_to_1_or_255(void **state) {
    (void)state;
    assert_floats(load(obj("v 0 0 0\nv 1 0 0 1 0.5 0\nv 0 1 0\nf 1 2 3\n"))->colors, 1, 1, 1, 1, 1, 0.214041,
                  0, 1, 1, 1, 1, 1);
    const tsr_geometry *cloud = load(obj("v 0 0 0 255 128 0\nv 1 0 0 0 0 0\n"));
    assert_floats(cloud->colors, 1, 0.215861, 0, 1, 0, 0, 0, 1);
    assert_int_equal(cloud->type, TSR_POINTS);
    assert_indices(cloud, 0, 1);
}

static void objects_are_nodes_with_a_part_for_each_material_and_type(void **state) {
    (void)state;
    load(obj(
        SQUARE
        "o \"left wing\"\nf 1 2 3\nl 4 3 -3\np 2 1\ng tail\nusemtl x\nf 1 2 3\nusemtl\no left wing\nf 1 3 4\n"));
    assert_int_equal(loaded.graph.nodes.count, 2);
    assert_string_equal(loaded.graph.nodes.items[0].name, "left wing");
    assert_string_equal(loaded.graph.nodes.items[1].name, "tail");
    assert_indices(part_of(0, 0)->geometry, 0, 1, 2, 0, 2, 3);
    assert_indices(part_of(0, 1)->geometry, 0, 1, 1, 2);
    assert_floats(part_of(0, 1)->geometry->positions, 0, 1, 0, 1, 1, 0, 1, 0, 0);
    assert_int_equal(part_of(0, 2)->geometry->type, TSR_POINTS);
    assert_floats(part_of(0, 2)->geometry->positions, 1, 0, 0, 0, 0, 0);
    assert_null(part_of(1, 0)->material);
    assert_contains(first_warning(), "the material \"x\" is not defined");
}

static void survey_coordinates_keep_their_millimetres(void **state) {
    (void)state;
    const tsr_geometry *geometry =
        load(obj("v 5000000.001 7 0\nv 5000000.003 7 0\nv 5000000.001 7.002 0\nf 1 2 3\n"));
    assert_near(geometry->origin.x + geometry->positions[3], 5000000.003, 1e-8);
}

static void mistakes_are_named_and_placed(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"# nothing\n", ".obj: the model has no vertices"},
        {"version https://git-lfs.github.com/spec/v1\n", ".obj: a Git LFS pointer"},
        {"v 0 0 0\r\nv 1,5 0 0\r\n",
         ".obj:2: expected a number, found \"1,5\"; numbers take a decimal point"},
        {"v 0 0\n", ".obj:1: the line has too few numbers"},
        {"v 0 nan 0\n", ".obj:1: expected a number, found \"nan\""},
        {"v 0 1e39 0\n", ".obj:1: expected a number, found \"1e39\""},
        {"v-1 0 0\n", ".obj:1: expected a keyword such as v or f, and a space"},
        {CORNERS "f 1 2 3\n4 5\n", ".obj:5: expected a keyword"},
        {"\u00a0v 1 0 0\n", ".obj:1: a no-break space"},
        {CORNERS "vt 0 0\n", "cut short: it has texture coordinates but no faces"},
        {CORNERS "f 1 2 4\n", ".obj:4: uses vertex 4, but there are 3"},
        {CORNERS "l 1 4294967297\n", ".obj:4: uses vertex 4294967297"},
        {CORNERS "f 0 1 2\n", ".obj:4: expected a corner such as 1, 1/2, 1//3 or 1/2/3, counted from 1"},
        {CORNERS "f 1 2 3x\n", "found \"3x\""},
        {CORNERS "\nf -4 -1 -2\n", ".obj:5: a negative index reaches back past the first vertex"},
        {CORNERS "vt 0 0\nf 1/1 2/2 3/1\n", ".obj:5: uses texture coordinate 2, but there are 1"},
        {CORNERS "f 1 2 3\nf 1 2", ".obj:5: the file is cut short"},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++)
        assert_refused(obj(CASES[i][0]), TSR_ERR_INVALID, CASES[i][1]);
    assert_refused(obj(CORNERS "surf 0 1 0 1 1 2 3\n"), TSR_ERR_UNSUPPORTED, ".obj:4: free-form surfaces");
}

/* Several pieces long, with continued lines and indices that reach back across their ends. */
static const char *write_long_strip(const char *last_line) {
    const char *path = obj("v 0 0 0\r\nv 0 1 0\r\nvt 0 0\r\n");
    FILE *out = fopen(path, "a");
    for (int i = 1; i <= 40000; i++)
        fprintf(out, "v %d 0 %d\r\nv %d \\\r\n1 %d\r\nf -4 -2 \\\r\n-1%s %d\r\n", i, i % 3, i, i % 3,
                i == 20000 ? "/1" : "", 2 * i);
    fputs(last_line, out);
    fclose(out);
    return path;
}

static void a_long_file_reads_the_same_on_any_threads(void **state) {
    (void)state;
    load_on_any_threads(write_long_strip(""));
    assert_near(facing_area(part_of(0, 0)->geometry), 40000, 0);
    assert_refused(write_long_strip("f 1 2 80003\n"), TSR_ERR_INVALID, ".obj:200004: uses vertex 80003");
    assert_refused(write_long_strip("v x\n"), TSR_ERR_INVALID, ".obj:200004: expected a number");
}

static void damaged_files_fail_cleanly(void **state) {
    (void)state;
    const char text[] = SQUARE
        "v 1 2 3 1 0 0\nvt 0 1\nvn 0 0 1\ng a\ns 1\nf 1/1/1 2/1/-1 3//1 -2\nusemtl b\nl 1 \\\n2\np 5\nf 1 2 5\n";
    load_damaged_copies("cut.obj", text, strlen(text), 0);
}

static void zbrush_paints_vertices_in_a_comment(void **state) {
    (void)state;
    assert_floats(load(obj(CORNERS "#MRGB ffff0000ff008000\r\n#MRGB 000000FF\nf 1 2 3\n"))->colors, 1, 0, 0,
                  1, 0, 0.215861, 0, 1, 0, 0, 1, 1);
    assert_null(load(obj(CORNERS "#MRGB ffff0000\nf 1 2 3\n"))->colors);
    assert_contains(first_warning(), "1 colours for 3 vertices");
}

static void other_downloads_are_named(void **state) {
    (void)state;
    assert_refused(obj("\n\n<!DOCTYPE html>\n<html>"), TSR_ERR_INVALID, "a web page");
    assert_refused(obj("PK\3\4\24"), TSR_ERR_INVALID, "a ZIP archive");
    assert_refused(obj("\x1f\x8b\x08\x08"), TSR_ERR_INVALID, "gzip");
    static const char STOPPED[1024] = CORNERS "f 1 2 3\n";
    assert_refused(scratch_file("model.obj", STOPPED, sizeof STOPPED), TSR_ERR_INVALID,
                   ":5: the file is damaged");
}

static void normals_against_the_winding_are_reversed(void **state) {
    (void)state;
    assert_floats(load(obj(CORNERS "vn 0.6 0 0.8\nf 1//1 3//1 2//1\n"))->normals, -0.6, 0, -0.8);
}

static void a_stray_vertex_at_zero_costs_no_precision(void **state) {
    (void)state;
    const tsr_geometry *geometry =
        load(obj("v 0 0 0\nv 5e6 4e6 0\nv 5000000.1 4e6 0\nv 5000000.1 4000000.1 0\n"
                 "v 5e6 4000000.1 0\nf 2 3 4 5\n"));
    assert_near(facing_area(geometry), 0.01, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_text_reads_as_clean_text),
        cmocka_unit_test(face_with_two_corners_is_dropped_with_a_warning),
        cmocka_unit_test(corners_share_a_vertex_only_if_all_their_values_agree),
        cmocka_unit_test(a_concave_face_keeps_its_outline_and_uvs),
        cmocka_unit_test(smoothing_groups_add_edges_to_those_of_the_crease),
        cmocka_unit_test(vertex_colours_are_srgb_to_1_or_255),
        cmocka_unit_test(objects_are_nodes_with_a_part_for_each_material_and_type),
        cmocka_unit_test(survey_coordinates_keep_their_millimetres),
        cmocka_unit_test(mistakes_are_named_and_placed),
        cmocka_unit_test(a_long_file_reads_the_same_on_any_threads),
        cmocka_unit_test(damaged_files_fail_cleanly),
        cmocka_unit_test(zbrush_paints_vertices_in_a_comment),
        cmocka_unit_test(other_downloads_are_named),
        cmocka_unit_test(normals_against_the_winding_are_reversed),
        cmocka_unit_test(a_stray_vertex_at_zero_costs_no_precision),
    };
    return cmocka_run_group_tests(tests, NULL, free_model);
}
