#include "support/models.h"

#include <endian.h>
#include <stdio.h>

#define LOOP "outer loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\n"
#define FACET "facet normal 0 0 0\n" LOOP "endfacet\n"

enum { MOST_FACETS = 30000 };

static uint8_t bytes[84 + 50 * MOST_FACETS];

static void put_word(uint8_t *at, uint32_t word) {
    word = htole32(word);
    memcpy(at, &word, sizeof word);
}

/* A strip of triangles of area 1/2, in steps of `stride`. Returns the file's size. */
static size_t make_binary(const char *title, uint32_t promised, size_t count, size_t stride,
                          uint16_t attribute) {
    memset(bytes, 0, sizeof bytes);
    memcpy(bytes, title, strlen(title) + 1);
    put_word(bytes + 80, promised);
    for (size_t i = 0; i < count; i++) {
        const size_t place = i * stride % count, column = place / 2;
        const float x = (float)column,
                    corners[2][9] = {{x, 0, 0, x + 1, 0, 0, x, 1, 0}, {x + 1, 0, 0, x + 1, 1, 0, x, 1, 0}};
        uint8_t *facet = bytes + 84 + 50 * i;
        for (size_t k = 0; k < 9; k++) {
            uint32_t word;
            memcpy(&word, &corners[place % 2][k], sizeof word);
            put_word(facet + 12 + 4 * k, word);
        }
        facet[48] = (uint8_t)attribute, facet[49] = (uint8_t)(attribute >> 8);
    }
    return 84 + 50 * count;
}

static const char *binary(size_t size) {
    return scratch_file("model.STL", bytes, size);
}

static const char *text(const char *contents) {
    return scratch_text("model.stl", contents);
}

static void assert_square(const tsr_geometry *geometry) {
    assert_indices(geometry, 0, 1, 2, 1, 3, 2);
    assert_floats(geometry->positions, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    assert_floats(geometry->normals, 0, 0, 1);
    assert_null(geometry->colors);
}

static void binary_is_known_by_its_bytes_and_not_its_title(void **state) {
    (void)state;
    assert_square(load(binary(make_binary("", 2, 2, 1, 0))));
    assert_square(load(binary(make_binary("solid x\nfacet normal", 2, 2, 1, 0x2020))));
    assert_square(load(binary(make_binary("solid", 2, 2, 1, 0xfc1f) + 2)));
    assert_null(first_warning());
}

static void a_wrong_count_is_mended_unless_triangles_are_lost(void **state) {
    (void)state;
    const uint32_t counts[] = {0, 1, UINT32_MAX};
    for (size_t i = 0; i < TSR_COUNT_OF(counts); i++) {
        assert_square(load(binary(make_binary("", counts[i], 2, 1, 0))));
        assert_contains(first_warning(), "reading 2");
    }
    assert_square(load(binary(make_binary("", 2, 2, 1, 0) + 100)));
    assert_refused(binary(make_binary("solid", 3, 2, 1, 0)), TSR_ERR_INVALID,
                   "cut short: the header promises 3 triangles, but there are only 2");
    assert_refused(binary(make_binary("", 0, 0, 1, 0)), TSR_ERR_INVALID, "no triangles");
    const size_t size = make_binary("", 2, 2, 1, 0);
    put_word(bytes + size - 6, 0x7fc00000);
    assert_refused(binary(size), TSR_ERR_INVALID, "triangle 1: the position is not finite");
}

static void colours_count_only_when_the_header_says_so(void **state) {
    (void)state;
    const size_t size = make_binary("COLOR=\x80\x01\xff\xff", 2, 2, 1, 31);
    bytes[size - 1] = 0x80;
    const tsr_geometry *geometry = load(binary(size));
    assert_floats(geometry->colors + 4 * (size_t)geometry->indices[1], 1, 0, 0, 1);
    assert_floats(geometry->colors + 4 * (size_t)geometry->indices[3], 0.215861, 0.000304, 1, 1);
}

static void untidy_text_reads_as_clean_text(void **state) {
    (void)state;
    static const char *const FORMS[] = {
        "solid\n" FACET "endsolid",
        "\xef\xbb\xbf  SOLID Part\r\n\tFACET NORMAL 0 0 1\r\nOUTER LOOP\r\nVERTEX 0 0 0\r\nVertex\t+1.0E+000 0 0\rVERTEX 0 1 0\r\nENDLOOP\r\nENDFACET\r\nENDSOLID\r\n\x1a",
        "solid a vertex test\n" FACET "endsolid a vertex test\nsolid empty\nendsolid empty\n",
        "solid x facet normal 0 0 1 outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet endsolid x",
        "solid\ncolor 1 0 0\nfacet normal -1.#IND nan\n" LOOP "end facet\nend solid x\n# vertex count: 3\n",
        "facet\n" LOOP "endfacet\nendsolid\n",
    };
    for (size_t i = 0; i < TSR_COUNT_OF(FORMS); i++) {
        const tsr_geometry *geometry = load(text(FORMS[i]));
        assert_floats(geometry->positions, 0, 0, 0, 1, 0, 0, 0, 1, 0);
        assert_indices(geometry, 0, 1, 2);
        assert_null(first_warning());
    }
    assert_int_equal(load(text("solid a\n" FACET "endsolid a\nsolid b\n" FACET))->primitive_count, 2);
    assert_contains(first_warning(), "there is no endsolid");
    assert_near(
        facing_area(load(text(
            "solid\nfacet\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 2 1 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid"))),
        2, 0);
}

static void mistakes_are_named_and_placed(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"solid\nendsolid\n", ".stl: the model has no triangles"},
        {"solid\n" FACET "facet normal 0 0 1\nouter loop\nvertex 0 0 0\n", ".stl: the file is cut short"},
        {"solid\nfacet\nouter loop\nvertex 0 0,5 0\n", ".stl:4: expected a number, found \"0,5\""},
        {"solid\nfacet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nendloop\n", ".stl:6: a facet has 2 vertices"},
        {"solid\nfacet\nouter loop\nvertex 0 0 0\nvertx 1 0 0\n",
         ".stl:5: expected vertex or endloop, found \"vertx\""},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++)
        assert_refused(text(CASES[i][0]), TSR_ERR_INVALID, CASES[i][1]);
}

static void long_files_read_the_same_on_any_threads(void **state) {
    (void)state;
    load_on_any_threads(binary(make_binary("", MOST_FACETS, MOST_FACETS, 7919, 0)));
    assert_near(facing_area(part_of(0, 0)->geometry), 0.5 * MOST_FACETS, 0);
    assert_int_equal(part_of(0, 0)->geometry->vertex_count, MOST_FACETS + 2);

    const char *path = text("solid\n");
    FILE *out = fopen(path, "a");
    for (int i = 0; i < MOST_FACETS; i++)
        fprintf(
            out,
            "facet normal 0 0 1\nouter loop\nvertex %d 0 0\nvertex %d 0 0\nvertex 0 1 0\nendloop\nendfacet\n",
            i, i + 1);
    fputs("endsolid\n", out);
    fclose(out);
    load_on_any_threads(path);
    assert_near(facing_area(part_of(0, 0)->geometry), 0.5 * MOST_FACETS, 0);
}

static void damaged_files_fail_cleanly(void **state) {
    (void)state;
    const size_t size = make_binary("COLOR=abcd", 2, 2, 1, 1);
    load_damaged_copies("cut.stl", bytes, size, size);
    const char contents[] = "solid\n" FACET "endsolid\n";
    load_damaged_copies("cut.stl", contents, strlen(contents), strlen("solid\n" FACET) - strlen("facet\n"));
}

static void a_name_may_be_padded_with_zeros(void **state) {
    (void)state;
    static const char PADDED[] = "solid a\0\0\0\n" FACET FACET "endsolid\n";
    assert_int_equal(load(scratch_file("model.stl", PADDED, sizeof PADDED))->primitive_count, 2);
}

static void a_binary_title_may_be_utf16(void **state) {
    (void)state;
    assert_square(load(binary(make_binary("\xff\xfeS", 2, 2, 1, 0))));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_is_known_by_its_bytes_and_not_its_title),
        cmocka_unit_test(a_wrong_count_is_mended_unless_triangles_are_lost),
        cmocka_unit_test(colours_count_only_when_the_header_says_so),
        cmocka_unit_test(untidy_text_reads_as_clean_text),
        cmocka_unit_test(mistakes_are_named_and_placed),
        cmocka_unit_test(long_files_read_the_same_on_any_threads),
        cmocka_unit_test(damaged_files_fail_cleanly),
        cmocka_unit_test(a_name_may_be_padded_with_zeros),
        cmocka_unit_test(a_binary_title_may_be_utf16),
    };
    return cmocka_run_group_tests(tests, NULL, free_model);
}
