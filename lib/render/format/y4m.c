/* YUV4MPEG2 has tags for the range and for where chroma is sited, but none for the matrix: readers
 * take BT.601's. H.264 cannot subsample an odd size, so such a size keeps all its chroma. */
#include "image/ycbcr.h"
#include "render/format/format.h"
#include "render/format/timing.h"

#include <stdio.h>
#include <string.h>

static const char FRAME_MARK[] = {'F', 'R', 'A', 'M', 'E', '\n'};

typedef struct video {
    bool has_alpha;
    char head[96];
    tsr_srgb_tables srgb;
} video;

typedef struct scratch {
    tsr_image opaque;
    TSR_LIST(uint8_t) frame;
} scratch;

static bool begin(void *state, const tsr_job *job, tsr_bytes *head, tsr_error *err) {
    (void)err;
    video *self = state;
    const int width = job->scene->output.width, height = job->scene->output.height;
    const tsr_fraction rate = tsr_job_frame_rate(job);
    self->has_alpha = tsr_job_has_alpha(job);
    if (self->has_alpha) tsr_srgb_tables_fill(&self->srgb);
    snprintf(self->head, sizeof self->head, "YUV4MPEG2 W%d H%d F%d:%d Ip A1:1 C%s XCOLORRANGE=LIMITED\n",
             width, height, rate.numerator, rate.denominator,
             tsr_ycbcr_is_subsampled(width, height) ? "420jpeg" : "444");
    *head = (tsr_bytes){(const uint8_t *)self->head, strlen(self->head)};
    return true;
}

static bool encode(const void *state, const tsr_finished_frame *frame, tsr_bytes *bytes, tsr_error *err) {
    const video *file = state;
    scratch *self = frame->scratch;
    const size_t size = sizeof FRAME_MARK + tsr_ycbcr_size(frame->image->width, frame->image->height);
    if (!TSR_LIST_RESERVE(&self->frame, size)) return tsr_fail_memory(err);
    if (file->has_alpha &&
        !tsr_image_over_black(frame->image, &file->srgb, frame->threads, &self->opaque, err))
        return false;
    memcpy(self->frame.items, FRAME_MARK, sizeof FRAME_MARK);
    tsr_ycbcr_convert(file->has_alpha ? &self->opaque : frame->image, frame->threads,
                      self->frame.items + sizeof FRAME_MARK);
    *bytes = (tsr_bytes){self->frame.items, size};
    return true;
}

static void release_scratch(void *memory) {
    scratch *self = memory;
    tsr_image_free(&self->opaque);
    tsr_free(self->frame.items);
}

const tsr_format_info tsr_y4m_format = {
    .name = "y4m",
    .extension = "y4m",
    .joins_jobs = true,
    .state_size = sizeof(video),
    .scratch_size = sizeof(scratch),
    .begin = begin,
    .encode = encode,
    .release_scratch = release_scratch,
};
