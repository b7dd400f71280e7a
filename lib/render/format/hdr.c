/* Linear light as a Radiance picture: exposed, over the background, and with no tone map or limit. */
#include "image/hdr_encode.h"
#include "render/darkroom.h"
#include "render/format/format.h"

typedef struct workspace {
    TSR_LIST(float) floats;
    tsr_hdr_file file;
} workspace;

static bool encode(const void *state, const tsr_finished_frame *frame, tsr_bytes *bytes, tsr_error *err) {
    (void)state;
    workspace *work = frame->scratch;
    tsr_pass pass;
    if (!tsr_renderer_begin_frame(frame->renderer, frame->number, &pass, err)) return false;
    if (!TSR_LIST_RESERVE(&work->floats, 3 * (size_t)pass.output->width * (size_t)pass.output->height))
        return tsr_fail_memory(err);
    const tsr_print print = {.light = (float(*)[3])work->floats.items};
    if (!tsr_print_frame(frame->renderer, frame->number, pass, print, err)) return false;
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
