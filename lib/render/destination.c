#include "base/writer.h"
#include "image/png_encode.h"
#include "render/layout.h"
#include "render/sequence.h"

#include <stdio.h>
#include <tessera/destination.h>

/* What a worker keeps from frame to frame. */
typedef struct encoding {
    tsr_png_encoder png;
    tsr_bytes bytes; /* of the current frame */
} encoding;

typedef struct format_info {
    const char *name;
    bool file_per_frame; /* as against one file that can hold a sequence */
    bool (*encode)(const tsr_finished_frame *frame, encoding *result, tsr_error *err);
} format_info;

struct tsr_destination {
    const format_info *format;
    tsr_layout layout; /* unused for a stream */
    bool is_stream, is_broken;
    tsr_writer writer; /* open for a stream, and during a job whose frames share a file */
    char first_path[PATH_MAX];
};

typedef struct job_writing {
    tsr_destination *destination;
    const tsr_job *job;
} job_writing;

static bool encode_png(const tsr_finished_frame *frame, encoding *result, tsr_error *err) {
    return tsr_png_encode(&result->png, frame->image, frame->threads, &result->bytes, err);
}

static bool encode_raw(const tsr_finished_frame *frame, encoding *result, tsr_error *err) {
    (void)err;
    const tsr_image *image = frame->image;
    result->bytes = (tsr_bytes){image->pixels, (size_t)image->width * (size_t)image->height * 4};
    return true;
}

static const format_info formats[TSR_FORMAT_COUNT] = {
    [TSR_FORMAT_PNG] = {"png", true, encode_png},
    [TSR_FORMAT_RAW] = {"raw", false, encode_raw},
};

const char *tsr_format_name(tsr_format format) {
    return formats[format].name;
}

tsr_format tsr_format_for_path(const char *path) {
    for (tsr_format format = 0; format < TSR_FORMAT_COUNT; format++)
        if (tsr_path_has_extension(path, formats[format].name)) return format;
    return TSR_FORMAT_PNG;
}

static bool set_up(tsr_destination *destination, const char *where, const tsr_inputs *inputs,
                   tsr_error *err) {
    if (tsr_is_stream(where)) {
        snprintf(destination->first_path, sizeof destination->first_path, "%s", where);
        destination->is_stream = tsr_writer_open(&destination->writer, destination->first_path, err);
        return destination->is_stream;
    }
    const format_info *format = destination->format;
    tsr_layout *layout = &destination->layout;
    return tsr_layout_parse(layout, where, format->name, format->file_per_frame, err) &&
           tsr_check_extension(layout->still, format->name, err) &&
           tsr_layout_admit_inputs(layout, inputs, err);
}

tsr_destination *tsr_destination_create(const char *where, tsr_format format, const tsr_inputs *inputs,
                                        tsr_error *err) {
    tsr_destination *destination = tsr_alloc_zeroed(1, sizeof *destination);
    if (!destination) {
        tsr_fail_memory(err);
        return NULL;
    }
    destination->format = &formats[format];
    if (set_up(destination, where, inputs, err)) return destination;
    tsr_destination_free(destination);
    return NULL;
}

void tsr_destination_free(tsr_destination *destination) {
    if (!destination) return;
    if (destination->is_stream) tsr_writer_discard(&destination->writer);
    tsr_layout_free(&destination->layout);
    tsr_free(destination);
}

/* A frame with a file of its own need not wait for its turn to be written. */
static bool process_frame(const void *context, const tsr_finished_frame *frame, tsr_error *err) {
    const job_writing *writing = context;
    const tsr_destination *destination = writing->destination;
    encoding *result = frame->scratch;
    if (!destination->format->encode(frame, result, err)) return false;
    if (!destination->layout.has_frame) return true;
    char path[PATH_MAX];
    return tsr_layout_path(&destination->layout, writing->job, frame->number, path, err) &&
           tsr_file_write(path, result->bytes, err);
}

static bool append_frame(void *context, const tsr_finished_frame *frame, tsr_error *err) {
    tsr_destination *destination = ((job_writing *)context)->destination;
    const encoding *result = frame->scratch;
    return destination->layout.has_frame || tsr_writer_append(&destination->writer, result->bytes, err);
}

static void release_encoding(void *scratch) {
    tsr_png_encoder_free(&((encoding *)scratch)->png);
}

static bool write_frames(tsr_destination *destination, const tsr_job *job, tsr_error *err) {
    job_writing writing = {destination, job};
    const tsr_frame_sink sink = {&writing, sizeof(encoding), process_frame, append_frame, release_encoding};
    return tsr_sequence_run(job, &sink, err);
}

static bool write_one_file(tsr_destination *destination, const tsr_job *job, tsr_error *err) {
    if (job->frame_count > 1 && destination->format->file_per_frame)
        return tsr_fail(
            err, TSR_ERR_INVALID,
            "%s: %d frames would share the file %s; give a folder ending in /, a pattern with {frame}, or one frame",
            job->input->path, job->frame_count, destination->first_path);
    if (!tsr_writer_open(&destination->writer, destination->first_path, err)) return false;
    if (write_frames(destination, job, err)) return tsr_writer_commit(&destination->writer, err);
    tsr_writer_discard(&destination->writer);
    return false;
}

bool tsr_destination_write(tsr_destination *destination, const tsr_job *job, tsr_error *err) {
    if (destination->is_stream) {
        destination->is_broken = !write_frames(destination, job, err);
        return !destination->is_broken;
    }
    tsr_layout *layout = &destination->layout;
    if (!tsr_layout_admit_job(layout, job, err) ||
        !tsr_layout_path(layout, job, job->first_frame, destination->first_path, err))
        return false;
    return layout->has_frame ? write_frames(destination, job, err) : write_one_file(destination, job, err);
}

const char *tsr_destination_first_path(const tsr_destination *destination) {
    return destination->is_stream ? destination->writer.name : destination->first_path;
}

bool tsr_destination_is_broken(const tsr_destination *destination) {
    return destination->is_broken;
}
