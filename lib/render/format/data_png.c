/* Depth, normals and node ids as PNG files. They are not marked as sRGB, so nothing converts them. */
#include "base/maths.h"
#include "image/png_encode.h"
#include "render/data.h"
#include "render/format/format.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

enum { DEPTH_STEPS = UINT16_MAX - 1, MOST_IDS = (1 << 24) - 1 };

typedef struct workspace {
    tsr_data data;
    tsr_image image;
    tsr_png_encoder png;
} workspace;

typedef struct depth_range {
    double near, far;
} depth_range;

static bool begin_file(const tsr_finished_frame *frame, tsr_data_kind kind, int channels, tsr_error *err) {
    workspace *work = frame->scratch;
    return tsr_render_data(frame->renderer, frame->number, kind, &work->data, err) &&
           tsr_image_reserve(&work->image, work->data.width, work->data.height, err) &&
           (tsr_png_add_data_head(&work->png, work->data.width, work->data.height, channels) ||
            tsr_fail_memory(err));
}

static bool end_file(const tsr_finished_frame *frame, int channels, tsr_bytes *bytes, tsr_error *err) {
    workspace *work = frame->scratch;
    const tsr_png_band all = {&work->image, channels, .is_first = true, .is_last = true};
    if (!tsr_png_add_band(&work->png, all, frame->threads) || !tsr_png_add_chunk(&work->png, "IEND", "", 0))
        return tsr_fail_memory(err);
    *bytes = tsr_png_take_bytes(&work->png);
    return true;
}

/* The camera's own clip planes where it has them, and else the distances in the picture. */
static depth_range find_range(const tsr_data *data, const tsr_camera *camera) {
    depth_range seen = {INFINITY, -INFINITY};
    for (size_t i = 0; i < data->count; i++) {
        const double distance = data->floats.items[i];
        if (distance < INFINITY)
            seen = (depth_range){TSR_MIN(distance, seen.near), TSR_MAX(distance, seen.far)};
    }
    if (seen.near > seen.far) seen = (depth_range){0, 0};
    return (depth_range){isfinite(camera->near) ? camera->near : seen.near,
                         isfinite(camera->far) ? camera->far : seen.far};
}

static bool add_number(tsr_png_encoder *png, const char *keyword, double number) {
    char text[64];
    /* The caller's locale may have a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return false;
    locale_t callers = uselocale(plain);
    const int size = snprintf(text, sizeof text, "%s%c%.17g", keyword, 0, number);
    uselocale(callers);
    freelocale(plain);
    return tsr_png_add_chunk(png, "tEXt", text, (size_t)size);
}

static bool encode_depth(const void *state, const tsr_finished_frame *frame, tsr_bytes *bytes,
                         tsr_error *err) {
    (void)state;
    workspace *work = frame->scratch;
    if (!begin_file(frame, TSR_DATA_DISTANCES, TSR_PNG_DEEP_GREY, err)) return false;
    const depth_range range = find_range(&work->data, &frame->renderer->pose.camera);
    for (size_t i = 0; i < work->data.count; i++) {
        const double distance = work->data.floats.items[i];
        const double nearness =
            range.far > range.near ? (range.far - distance) / (range.far - range.near) : 1;
        const int code = distance < INFINITY ? (int)(1.5 + DEPTH_STEPS * TSR_CLAMP(nearness, 0, 1)) : 0;
        memcpy(work->image.pixels + 4 * i, (uint8_t[4]){(uint8_t)(code >> 8), (uint8_t)code}, 4);
    }
    if (!add_number(&work->png, "near", range.near) || !add_number(&work->png, "far", range.far))
        return tsr_fail_memory(err);
    return end_file(frame, TSR_PNG_DEEP_GREY, bytes, err);
}

static bool encode_normals(const void *state, const tsr_finished_frame *frame, tsr_bytes *bytes,
                           tsr_error *err) {
    (void)state;
    workspace *work = frame->scratch;
    if (!begin_file(frame, TSR_DATA_NORMALS, 3, err)) return false;
    for (size_t i = 0; i < 4 * work->data.count; i += 4) {
        const float *normal = work->data.floats.items + i;
        for (size_t axis = 0; axis < 3; axis++)
            work->image.pixels[i + axis] =
                normal[3] > 0 ? (uint8_t)(128 + 127.5f * TSR_CLAMP(normal[axis], -1, 1)) : 0;
    }
    return end_file(frame, 3, bytes, err);
}

static bool encode_ids(const void *state, const tsr_finished_frame *frame, tsr_bytes *bytes, tsr_error *err) {
    (void)state;
    workspace *work = frame->scratch;
    if (frame->renderer->scene->graph.nodes.count > MOST_IDS)
        return tsr_fail(err, TSR_ERR_LIMIT, "ids can tell only %d nodes apart", MOST_IDS);
    if (!begin_file(frame, TSR_DATA_DRAWS, 3, err)) return false;
    for (size_t i = 0; i < work->data.count; i++) {
        const int id = work->data.draws.items[i] ? work->data.draws.items[i]->node + 1 : 0;
        memcpy(work->image.pixels + 4 * i, (uint8_t[4]){(uint8_t)(id >> 16), (uint8_t)(id >> 8), (uint8_t)id},
               4);
    }
    return end_file(frame, 3, bytes, err);
}

static void release_workspace(void *scratch) {
    workspace *work = scratch;
    tsr_data_free(&work->data);
    tsr_image_free(&work->image);
    tsr_png_encoder_free(&work->png);
}

#define DATA_PNG                                                                                             \
    .extension = "png", .file_per_frame = true, .joins_jobs = true, .skips_picture = true,                   \
    .scratch_size = sizeof(workspace), .release_scratch = release_workspace

const tsr_format_info tsr_depth_format = {.name = "depth", .encode = encode_depth, DATA_PNG};
const tsr_format_info tsr_normals_format = {.name = "normals", .encode = encode_normals, DATA_PNG};
const tsr_format_info tsr_ids_format = {.name = "ids", .encode = encode_ids, DATA_PNG};
