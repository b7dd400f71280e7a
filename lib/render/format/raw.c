#include "render/format/format.h"

static bool encode(const void *state, const tsr_finished_frame *frame, tsr_bytes *bytes, tsr_error *err) {
    (void)state, (void)err;
    const tsr_image *image = frame->image;
    *bytes = (tsr_bytes){image->pixels, (size_t)image->width * (size_t)image->height * 4};
    return true;
}

const tsr_format_info tsr_raw_format = {
    .name = "raw",
    .extension = "raw",
    .joins_jobs = true,
    .encode = encode,
};
