/* Radiance's RGBE format (Ward 1991, "Real Pixels"). Debian's stb_image never returns from such a file
 * that is cut short, and needs libm's pow(). */
#include "image/decode_hdr.h"

#include "base/limit.h"
#include "base/maths.h"
#include "image/panorama.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_RUN = 127, LARGEST_EXPONENT = 128 + 60 };

typedef struct reader {
    const uint8_t *at, *end;
    tsr_error *err;
} reader;

static bool fail(const reader *in, const char *why) {
    return tsr_fail(in->err, TSR_ERR_INVALID, "bad HDR image: %s", why);
}

/* Keeps the start of a long line, and no line end. */
static bool read_line(reader *in, char *line, size_t size) {
    const uint8_t *end = memchr(in->at, '\n', (size_t)(in->end - in->at));
    if (!end) return fail(in, "the file is cut short");
    const size_t length = TSR_MIN((size_t)(end - in->at), size - 1);
    memcpy(line, in->at, length);
    line[length] = '\0';
    line[strcspn(line, "\r")] = '\0';
    in->at = end + 1;
    return true;
}

static bool read_header(reader *in, long *width, long *height, bool *is_from_bottom) {
    if (in->end - in->at < 2 || memcmp(in->at, "#?", 2) != 0)
        return tsr_fail(in->err, TSR_ERR_INVALID, "expected a Radiance .hdr image");
    char line[64], *rest;
    do {
        if (!read_line(in, line, sizeof line)) return false;
        if (strstr(line, "FORMAT=32-bit_rle_xyze") == line) return fail(in, "its colours are XYZ, not RGB");
    } while (*line);
    if (!read_line(in, line, sizeof line)) return false;
    *is_from_bottom = line[0] == '+';
    if (!strchr("+-", line[0]) || !*line || line[1] != 'Y')
        return fail(in, "expected a size such as -Y 256 +X 512");
    *height = strtol(line + 2, &rest, 10);
    rest += strspn(rest, " ");
    *width = strncmp(rest, "+X", 2) == 0 ? strtol(rest + 2, NULL, 10) : 0;
    if (*width < 1 || *height < 1) return fail(in, "expected a size such as -Y 256 +X 512");
    if (*width > TSR_MAX_IMAGE_SIDE || *height > TSR_MAX_IMAGE_SIDE)
        return tsr_fail(in->err, TSR_ERR_LIMIT, "the image is %ld x %ld; the limit is %d on a side", *width,
                        *height, TSR_MAX_IMAGE_SIDE);
    return *width * *height / LONGEST_RUN * 8 <= in->end - in->at || fail(in, "the file is cut short");
}

static bool read_runs(reader *in, int width, int channel, uint8_t (*row)[4]) {
    for (int x = 0; x < width;) {
        if (in->at == in->end) return fail(in, "the file is cut short");
        const bool repeats = *in->at > 128;
        const int count = *in->at++ - (repeats ? 128 : 0), size = repeats ? 1 : count;
        if (count == 0 || count > width - x) return fail(in, "a run is longer than its row");
        if (size > in->end - in->at) return fail(in, "the file is cut short");
        for (int i = 0; i < count; i++)
            row[x++][channel] = in->at[repeats ? 0 : i];
        in->at += size;
    }
    return true;
}

static bool read_row(reader *in, int width, uint8_t (*row)[4]) {
    const uint8_t runs_mark[4] = {2, 2, (uint8_t)(width >> 8), (uint8_t)width};
    if (width >= 8 && in->end - in->at >= 4 && memcmp(in->at, runs_mark, 4) == 0) {
        in->at += 4;
        return read_runs(in, width, 0, row) && read_runs(in, width, 1, row) && read_runs(in, width, 2, row) &&
               read_runs(in, width, 3, row);
    }
    if (in->end - in->at < 4L * width) return fail(in, "the file is cut short");
    memcpy(row, in->at, 4 * (size_t)width);
    in->at += 4L * width;
    return true;
}

static bool read_rows(reader *in, bool is_from_bottom, tsr_hdr_levels *panorama) {
    const int width = panorama->widths[0], height = panorama->heights[0];
    float scales[256] = {0};
    /* Darker than these is black, and brighter would overflow when it is summed. */
    for (int exponent = 64; exponent < 256; exponent++)
        scales[exponent] = (float)tsr_exp2(TSR_MIN(exponent, LARGEST_EXPONENT) - 136);
    uint8_t row[TSR_MAX_IMAGE_SIDE][4];
    for (int y = 0; y < height; y++) {
        if (!read_row(in, width, row)) return false;
        quad *to = panorama->texels + tsr_hdr_row(panorama, 0, is_from_bottom ? height - 1 - y : y);
        for (int x = 0; x < width; x++)
            to[x] = (quad){row[x][0], row[x][1], row[x][2], 0} * scales[row[x][3]];
    }
    return true;
}

tsr_hdr_levels *tsr_decode_hdr(tsr_bytes file, tsr_error *err) {
    reader in = {file.data, file.data + file.size, err};
    long width = 0, height = 0;
    bool is_from_bottom = false;
    if (!read_header(&in, &width, &height, &is_from_bottom)) return NULL;
    tsr_hdr_levels *panorama = tsr_panorama_create((int)width, (int)height);
    if (panorama ? read_rows(&in, is_from_bottom, panorama) : tsr_fail_memory(err)) return panorama;
    tsr_free(panorama);
    return NULL;
}
