/* Every frame is whole and has one chunk of data, so its sequence numbers follow from its index and
 * it needs nothing of the frames before it. */
#include "image/png_chunks.h"
#include "image/png_encode.h"
#include "render/format/format.h"
#include "render/format/timing.h"

#include <png.h>
#include <string.h>

enum { WORD = 4 };

typedef struct animation {
    const tsr_job *job;
    int channels;
    tsr_fraction rate;
    tsr_png_encoder head;
} animation;

typedef struct scratch {
    tsr_png_encoder png;
    TSR_LIST(uint8_t) data;
} scratch;

static bool begin(void *state, const tsr_job *job, tsr_bytes *head, tsr_error *err) {
    animation *self = state;
    *self = (animation){job, tsr_job_has_alpha(job) ? 4 : 3, tsr_job_frame_rate(job)};
    uint8_t control[2 * WORD] = {0}; /* the frames, and 0 plays for a loop */
    png_save_uint_32(control, (uint32_t)job->frame_count);
    if (!tsr_png_add_head(&self->head, job->scene->output.width, job->scene->output.height, self->channels) ||
        !tsr_png_add_chunk(&self->head, "acTL", control, sizeof control))
        return tsr_fail_memory(err);
    *head = tsr_png_take_bytes(&self->head);
    return true;
}

/* The zeros ask for no offset, no disposal and no blending. */
static bool add_frame_control(tsr_png_encoder *png, const tsr_image *image, tsr_fraction rate,
                              uint32_t number) {
    uint8_t control[26] = {0};
    png_save_uint_32(control, number);
    png_save_uint_32(control + 4, (uint32_t)image->width);
    png_save_uint_32(control + 8, (uint32_t)image->height);
    png_save_uint_16(control + 20, (unsigned)rate.denominator);
    png_save_uint_16(control + 22, (unsigned)rate.numerator);
    return tsr_png_add_chunk(png, "fcTL", control, sizeof control);
}

/* Joins the data of the chunks, after room for a sequence number. */
static bool join_chunks(scratch *self, tsr_bytes chunks) {
    if (!TSR_LIST_RESERVE(&self->data, WORD + chunks.size)) return false;
    self->data.count = WORD;
    for (tsr_png_chunk chunk; tsr_png_take_chunk(&chunks, &chunk); self->data.count += chunk.data.size)
        memcpy(self->data.items + self->data.count, chunk.data.data, chunk.data.size);
    return true;
}

static bool add_frame(scratch *self, const animation *file, const tsr_finished_frame *frame) {
    const uint32_t index = (uint32_t)tsr_job_index_of(file->job, frame->number);
    const tsr_png_band whole = {frame->image, file->channels, .is_first = true, .is_last = true};
    if (index == 0)
        return add_frame_control(&self->png, frame->image, file->rate, 0) &&
               tsr_png_add_band(&self->png, whole, frame->threads);
    if (!tsr_png_add_band(&self->png, whole, frame->threads) ||
        !join_chunks(self, tsr_png_take_bytes(&self->png)))
        return false;
    png_save_uint_32(self->data.items, 2 * index);
    return add_frame_control(&self->png, frame->image, file->rate, 2 * index - 1) &&
           tsr_png_add_chunk(&self->png, "fdAT", self->data.items, self->data.count);
}

static bool encode(const void *state, const tsr_finished_frame *frame, tsr_bytes *bytes, tsr_error *err) {
    scratch *self = frame->scratch;
    if (!add_frame(self, state, frame)) return tsr_fail_memory(err);
    *bytes = tsr_png_take_bytes(&self->png);
    return true;
}

static void release_state(void *state) {
    tsr_png_encoder_free(&((animation *)state)->head);
}

static void release_scratch(void *memory) {
    scratch *self = memory;
    tsr_png_encoder_free(&self->png);
    tsr_free(self->data.items);
}

const tsr_format_info tsr_apng_format = {
    .name = "apng",
    .extension = "apng",
    .state_size = sizeof(animation),
    .scratch_size = sizeof(scratch),
    .tail = TSR_LITERAL_BYTES(TSR_PNG_TAIL),
    .begin = begin,
    .encode = encode,
    .release_state = release_state,
    .release_scratch = release_scratch,
};
