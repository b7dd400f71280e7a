#include "render/encoding.h"

#include <stdio.h>
#include <tessera/destination.h>

struct tsr_destination {
    const tsr_format_info *format;
    tsr_layout layout; /* unused for a stream */
    bool is_stream, is_broken;
    tsr_outlet stream;
    char first_path[PATH_MAX];
};

static bool open_stream(tsr_destination *destination, const char *where, const tsr_inputs *inputs,
                        tsr_error *err) {
    if (inputs->count > 1 && !destination->format->joins_jobs)
        return tsr_fail(err, TSR_ERR_INVALID,
                        "%zu inputs cannot share one %s stream; give a folder ending in /", inputs->count,
                        destination->format->name);
    snprintf(destination->first_path, sizeof destination->first_path, "%s", where);
    destination->is_stream = tsr_writer_open(&destination->stream.writer, destination->first_path, err);
    return destination->is_stream;
}

static bool set_up(tsr_destination *destination, const char *where, const tsr_inputs *inputs,
                   tsr_error *err) {
    if (tsr_is_stream(where)) return open_stream(destination, where, inputs, err);
    const tsr_format_info *format = destination->format;
    tsr_layout *layout = &destination->layout;
    return tsr_layout_parse(layout, where, format->extension, format->file_per_frame, err) &&
           tsr_check_extension(layout->still, format->extension, err) &&
           tsr_layout_admit_inputs(layout, inputs, err);
}

tsr_destination *tsr_destination_create(const char *where, tsr_format format, const tsr_inputs *inputs,
                                        tsr_error *err) {
    tsr_destination *destination = tsr_alloc_zeroed(1, sizeof *destination);
    if (!destination) {
        tsr_fail_memory(err);
        return NULL;
    }
    destination->format = tsr_format_info_of(format);
    if (set_up(destination, where, inputs, err)) return destination;
    tsr_destination_free(destination);
    return NULL;
}

void tsr_destination_free(tsr_destination *destination) {
    if (!destination) return;
    if (destination->is_stream) tsr_writer_discard(&destination->stream.writer);
    tsr_layout_free(&destination->layout);
    tsr_free(destination);
}

static bool write_one_file(tsr_destination *destination, const tsr_job *job, tsr_error *err) {
    if (job->frame_count > 1 && destination->format->file_per_frame)
        return tsr_fail(
            err, TSR_ERR_INVALID,
            "%s: %d frames would share the file %s; give a folder ending in /, a pattern with {frame}, or one frame",
            job->input->path, job->frame_count, destination->first_path);
    return tsr_encode_to_file(destination->format, job, destination->first_path, err);
}

bool tsr_destination_write(tsr_destination *destination, const tsr_job *job, tsr_error *err) {
    if (destination->is_stream) {
        destination->is_broken = !tsr_encode_to_outlet(destination->format, job, &destination->stream, err);
        return !destination->is_broken;
    }
    tsr_layout *layout = &destination->layout;
    if (!tsr_layout_admit_job(layout, job, err) ||
        !tsr_layout_path(layout, job, job->first_frame, destination->first_path, err))
        return false;
    return layout->has_frame ? tsr_encode_to_files(destination->format, job, layout, err)
                             : write_one_file(destination, job, err);
}

const char *tsr_destination_first_path(const tsr_destination *destination) {
    return destination->is_stream ? destination->stream.writer.name : destination->first_path;
}

bool tsr_destination_is_broken(const tsr_destination *destination) {
    return destination->is_broken;
}
