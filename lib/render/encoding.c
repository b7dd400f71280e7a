#include "render/encoding.h"

#include "base/courier.h"
#include "render/recipe.h"

#include <isa-l/crc.h>
#include <stdalign.h>

typedef struct encoding {
    const tsr_format_info *format;
    const tsr_job *job;
    void *state;
    tsr_outlet *outlet;       /* either this */
    const tsr_layout *layout; /* or this */
    tsr_courier *courier;     /* with a layout */
} encoding;

typedef struct worker_scratch {
    const tsr_format_info *format;
    tsr_bytes bytes; /* of the current frame */
    alignas(TSR_ALIGNMENT) unsigned char for_format[];
} worker_scratch;

static tsr_finished_frame as_format_sees(const tsr_finished_frame *frame) {
    tsr_finished_frame seen = *frame;
    seen.scratch = ((worker_scratch *)frame->scratch)->for_format;
    return seen;
}

/* A frame with a file of its own need not wait for its turn to be written. */
static bool process_frame(const void *context, const tsr_finished_frame *frame, tsr_error *err) {
    const encoding *self = context;
    worker_scratch *scratch = frame->scratch;
    const tsr_finished_frame seen = as_format_sees(frame);
    scratch->format = self->format;
    if (!self->format->encode(self->state, &seen, &scratch->bytes, err)) return false;
    char path[PATH_MAX];
    if (self->outlet) return true;
    if (!tsr_layout_path(self->layout, self->job, frame->number, path, err)) return false;
    const tsr_stamp stamp = tsr_stamp_for_frames(self->job, frame->number, 1);
    /* Frames that have several threads come one at a time, and would all wait. */
    return frame->threads > 1 && self->job->frame_count > 1
               ? tsr_courier_send(self->courier, path, scratch->bytes, stamp, err)
               : tsr_file_write_stamped(path, scratch->bytes, stamp, err);
}

static bool deliver_frame(void *context, const tsr_finished_frame *frame, tsr_error *err) {
    const encoding *self = context;
    if (!self->outlet) return true;
    tsr_bytes bytes = ((const worker_scratch *)frame->scratch)->bytes;
    const tsr_finished_frame seen = as_format_sees(frame);
    return (!self->format->gather || self->format->gather(self->state, &seen, &bytes, err)) &&
           tsr_writer_append(&self->outlet->writer, bytes, err);
}

static void release_scratch(void *memory) {
    worker_scratch *scratch = memory;
    if (scratch->format && scratch->format->release_scratch)
        scratch->format->release_scratch(scratch->for_format);
}

static bool encode_frames(encoding *self, tsr_error *err) {
    const tsr_frame_sink sink = {self,
                                 sizeof(worker_scratch) + self->format->scratch_size,
                                 process_frame,
                                 deliver_frame,
                                 release_scratch,
                                 self->format->uses_one_thread,
                                 self->format->skips_picture};
    return tsr_sequence_run(self->job, &sink, err);
}

static bool write_head(const encoding *self, tsr_error *err) {
    tsr_bytes head;
    if (!self->format->begin) return true;
    if (!self->format->begin(self->state, self->job, &head, err)) return false;
    tsr_outlet *outlet = self->outlet;
    const uint32_t checksum = crc32_gzip_refl(0, head.data, head.size);
    if (outlet->has_head)
        return checksum == outlet->head_checksum ||
               tsr_fail(err, TSR_ERR_INVALID,
                        "%s: its size or frame rate is not that of the input before it in the %s stream",
                        self->job->input->path, self->format->name);
    outlet->has_head = true;
    outlet->head_checksum = checksum;
    return tsr_writer_append(&outlet->writer, head, err);
}

bool tsr_encode_to_outlet(const tsr_format_info *format, const tsr_job *job, tsr_outlet *outlet,
                          tsr_error *err) {
    encoding self = {format, job, tsr_alloc_zeroed(1, format->state_size), .outlet = outlet};
    if (!self.state) return tsr_fail_memory(err);
    const bool had_head = outlet->has_head, has_begun = write_head(&self, err);
    const bool ok =
        has_begun && encode_frames(&self, err) && tsr_writer_append(&outlet->writer, format->tail, err);
    outlet->is_broken = !ok && (has_begun || !had_head);
    if (format->release_state) format->release_state(self.state);
    tsr_free(self.state);
    return ok;
}

bool tsr_encode_to_file(const tsr_format_info *format, const tsr_job *job, const char *path, tsr_error *err) {
    tsr_outlet outlet = {0};
    if (!tsr_writer_open(&outlet.writer, path, err)) return false;
    outlet.writer.stamp = tsr_stamp_for_frames(job, job->first_frame, job->frame_count);
    if (tsr_encode_to_outlet(format, job, &outlet, err)) return tsr_writer_commit(&outlet.writer, err);
    tsr_writer_discard(&outlet.writer);
    return false;
}

bool tsr_encode_to_files(const tsr_format_info *format, const tsr_job *job, const tsr_layout *layout,
                         tsr_error *err) {
    if (!format->begin) {
        tsr_courier courier = {0};
        const bool ok = encode_frames(&(encoding){format, job, .layout = layout, .courier = &courier}, err);
        return tsr_courier_finish(&courier, err) && ok;
    }
    tsr_job single = *job;
    single.frame_count = 1;
    for (int index = 0; index < job->frame_count; index++) {
        char path[PATH_MAX];
        single.first_frame = tsr_job_frame(job, index);
        if (!tsr_layout_path(layout, job, single.first_frame, path, err) ||
            !tsr_encode_to_file(format, &single, path, err))
            return false;
    }
    return true;
}
