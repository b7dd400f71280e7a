/* Radiance files. */
#include "image/decode_hdr.h"

#include "support/support.h"

#include <string.h>

/* Two rows of eight: the first in runs, the second bare. */
#define ROWS                                                                                                 \
    "\2\2\0\x08"                                                                                             \
    "\x88\x80"                                                                                               \
    "\x83\x40\x05\1\2\3\4\5"                                                                                 \
    "\x88\0"                                                                                                 \
    "\x88\x82"                                                                                               \
    "\x80\0\0\x80"                                                                                           \
    "aaa\0aaa\0aaa\0aaa\0aaa\0aaa\0aaa\0"
#define BYTES(text) ((tsr_bytes){(const uint8_t *)(text), sizeof(text) - 1})

static void assert_texel(const tsr_hdr_levels *levels, size_t x, int y, float red, float green) {
    const quad texel = levels->texels[tsr_hdr_row(levels, 0, y) + x];
    assert_true(texel[0] == red && texel[1] == green && texel[2] == 0);
}

static void runs_and_bare_rows_read_in_either_order(void **state) {
    (void)state;
    const tsr_bytes files[] = {BYTES("#?RADIANCE\n# a note\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n" ROWS),
                               BYTES("#?RGBE\r\n\r\n+Y  2  +X  8\r\n" ROWS)};
    for (int flipped = 0; flipped < 2; flipped++) {
        tsr_error err;
        tsr_hdr_levels *levels = tsr_decode_hdr(files[flipped], &err);
        assert_non_null(levels);
        assert_texel(levels, 2, flipped, 2, 1);
        assert_texel(levels, 7, flipped, 2, 5 / 64.0f);
        assert_texel(levels, 0, !flipped, 0.5f, 0);
        assert_texel(levels, 1, !flipped, 0, 0);
        tsr_free(levels);
    }
}

static void a_file_cut_anywhere_is_refused(void **state) {
    (void)state;
    const tsr_bytes file = BYTES("#?RADIANCE\n\n-Y 2 +X 8\n" ROWS);
    for (size_t size = 2; size < file.size; size++) {
        uint8_t *start = memcpy(tsr_alloc(size, 1), file.data, size);
        tsr_error err;
        assert_null(tsr_decode_hdr((tsr_bytes){start, size}, &err));
        assert_string_equal(err.message, "bad HDR image: the file is cut short");
        tsr_free(start);
    }
}

static void a_bad_file_gets_its_reason(void **state) {
    (void)state;
    const struct {
        tsr_bytes file;
        const char *reason;
    } cases[] = {
        {BYTES("\x89PNG\r\n"), "expected a Radiance .hdr image"},
        {BYTES("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 2 +X 8\n" ROWS), "XYZ"},
        {BYTES("#?RADIANCE\n\n+X 8 -Y 2\n" ROWS), "expected a size"},
        {BYTES("#?RADIANCE\n\n-Y 2 +X 99999\n" ROWS), "the limit is"},
        {BYTES("#?RADIANCE\n\n-Y 16384 +X 16384\n" ROWS), "cut short"},
        {BYTES("#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\x08\x89\x80"), "longer than its row"},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(cases); i++) {
        tsr_error err;
        assert_null(tsr_decode_hdr(cases[i].file, &err));
        assert_non_null(strstr(err.message, cases[i].reason));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_and_bare_rows_read_in_either_order),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(a_bad_file_gets_its_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
