#include "image/png_encode.h"
#include "render/format/format.h"
#include "render/renderer.h"

static bool encode(const void *state, const tsr_finished_frame *frame, tsr_bytes *bytes, tsr_error *err) {
    (void)state;
    if (frame->renderer->scene->output.background[3] > 0)
        return tsr_png_encode_as(frame->scratch, frame->image, 3, frame->threads, bytes, err);
    return tsr_png_encode(frame->scratch, frame->image, frame->threads, bytes, err);
}

static void release_scratch(void *encoder) {
    tsr_png_encoder_free(encoder);
}

const tsr_format_info tsr_png_format = {
    .name = "png",
    .extension = "png",
    .file_per_frame = true,
    .joins_jobs = true,
    .scratch_size = sizeof(tsr_png_encoder),
    .encode = encode,
    .release_scratch = release_scratch,
};
