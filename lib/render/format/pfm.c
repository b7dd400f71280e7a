/* Distances as a portable float map: a line of text, and then rows from the bottom. */
#include "render/data.h"
#include "render/format/format.h"

#include <stdio.h>
#include <string.h>

enum { MOST_HEAD_BYTES = 32 };

typedef struct workspace {
    tsr_data data;
    TSR_LIST(char) file;
} workspace;

static bool encode(const void *state, const tsr_finished_frame *frame, tsr_bytes *bytes, tsr_error *err) {
    (void)state;
    workspace *work = frame->scratch;
    const tsr_data *data = &work->data;
    if (!tsr_render_data(frame->renderer, frame->number, TSR_DATA_DISTANCES, &work->data, err)) return false;
    if (!TSR_LIST_RESERVE(&work->file, MOST_HEAD_BYTES + data->count * sizeof(float)))
        return tsr_fail_memory(err);
    /* The scale's sign gives the byte order. */
    const char *scale = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-1.0" : "1.0";
    size_t size = (size_t)snprintf(work->file.items, MOST_HEAD_BYTES, "Pf\n%d %d\n%s\n", data->width,
                                   data->height, scale);
    const size_t width = (size_t)data->width;
    for (size_t y = (size_t)data->height; y-- > 0; size += width * sizeof(float))
        memcpy(work->file.items + size, data->floats.items + y * width, width * sizeof(float));
    *bytes = (tsr_bytes){(const uint8_t *)work->file.items, size};
    return true;
}

static void release_workspace(void *scratch) {
    workspace *work = scratch;
    tsr_data_free(&work->data);
    tsr_free(work->file.items);
}

const tsr_format_info tsr_pfm_format = {
    .name = "pfm",
    .extension = "pfm",
    .file_per_frame = true,
    .joins_jobs = true,
    .skips_picture = true,
    .scratch_size = sizeof(workspace),
    .encode = encode,
    .release_scratch = release_workspace,
};
