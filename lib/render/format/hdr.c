/* Linear light as a Radiance picture: exposed, over the background, and with no tone map or limit. */
#include "image/hdr_encode.h"
#include "render/format/format.h"
#include "render/renderer.h"

typedef struct workspace {
    TSR_LIST(float) floats;
    tsr_hdr_file file;
} workspace;

/* In place, which is safe since a pixel's three floats never lie past the first of its points. */
static void finish_pixels(float *floats, const tsr_output *output) {
    const size_t factor = (size_t)output->supersample, width = (size_t)output->width;
    for (size_t y = 0; y < (size_t)output->height; y++) {
        for (size_t x = 0; x < width; x++) {
            const quad *corner = (const quad *)floats + (y * width * factor + x) * factor;
            quad mean = {0};
            for (size_t down = 0; down < factor; down++)
                for (size_t across = 0; across < factor; across++)
                    mean += corner[down * width * factor + across];
            mean /= (float)(factor * factor);
            for (size_t c = 0; c < 3; c++)
                floats[3 * (y * width + x) + c] =
                    mean[c] * output->exposure + output->background[c] * (1 - mean[3]);
        }
    }
}

static bool encode(const void *state, const tsr_finished_frame *frame, tsr_bytes *bytes, tsr_error *err) {
    (void)state;
    workspace *work = frame->scratch;
    tsr_pass pass;
    if (!tsr_renderer_begin_frame(frame->renderer, frame->number, &pass, err)) return false;
    if (!TSR_LIST_RESERVE(&work->floats,
                          4 * (size_t)pass.raster.view.width * (size_t)pass.raster.view.height))
        return tsr_fail_memory(err);
    pass.target.hdr = (float(*)[4])work->floats.items;
    if (!tsr_pass_run(&pass, frame->renderer->workers, err)) return false;
    finish_pixels(work->floats.items, pass.output);
    if (!tsr_hdr_encode(work->floats.items, pass.output->width, pass.output->height, &work->file, err))
        return false;
    *bytes = (tsr_bytes){work->file.items, work->file.count};
    return true;
}

static void release_workspace(void *scratch) {
    workspace *work = scratch;
    tsr_free(work->floats.items);
    tsr_free(work->file.items);
}

const tsr_format_info tsr_hdr_format = {
    .name = "hdr",
    .extension = "hdr",
    .file_per_frame = true,
    .joins_jobs = true,
    .skips_picture = true,
    .scratch_size = sizeof(workspace),
    .encode = encode,
    .release_scratch = release_workspace,
};
