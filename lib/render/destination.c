#include "render/encoding.h"
#include "render/extension.h"
#include "render/recipe.h"
#include "render/resume.h"

#include <stdio.h>
#include <tessera/destination.h>
#include <unistd.h>

struct tsr_destination {
    const tsr_format_info *format;
    tsr_layout layout; /* unused for a stream */
    tsr_recipes recipes;
    bool is_stream, resumes;
    tsr_outlet stream;
    char stream_path[PATH_MAX];
};

static bool open_stream(tsr_destination *destination, const char *where, const tsr_inputs *inputs,
                        tsr_error *err) {
    if (inputs->count > 1 && !destination->format->joins_jobs)
        return tsr_fail(err, TSR_ERR_INVALID,
                        "%zu inputs cannot share one %s stream; give a folder ending in /", inputs->count,
                        destination->format->name);
    snprintf(destination->stream_path, sizeof destination->stream_path, "%s", where);
    destination->is_stream = tsr_writer_open(&destination->stream.writer, destination->stream_path, err);
    return destination->is_stream;
}

static bool set_up(tsr_destination *destination, const char *where, const tsr_inputs *inputs,
                   tsr_error *err) {
    if (tsr_is_stream(where)) return open_stream(destination, where, inputs, err);
    const tsr_format_info *format = destination->format;
    tsr_layout *layout = &destination->layout;
    tsr_recipes_start(&destination->recipes, &inputs->load, format->name);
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
    tsr_recipes_free(&destination->recipes);
    tsr_free(destination);
}

bool tsr_destination_is_stream(const tsr_destination *destination) {
    return destination->is_stream;
}

bool tsr_destination_takes_parts(const tsr_destination *destination) {
    return destination->is_stream ? destination->format->joins_jobs : destination->layout.has_frame;
}

void tsr_destination_resume(tsr_destination *destination) {
    destination->resumes = true;
}

static bool write_files(const tsr_destination *destination, const tsr_job *job, tsr_error *err) {
    const tsr_layout *layout = &destination->layout;
    if (!tsr_layout_admit_job(layout, job, err)) return false;
    if (layout->has_frame) return tsr_encode_to_files(destination->format, job, layout, err);
    char path[PATH_MAX];
    if (!tsr_layout_path(layout, job, job->first_frame, path, err)) return false;
    if (job->frame_count > 1 && destination->format->file_per_frame)
        return tsr_fail(
            err, TSR_ERR_INVALID,
            "%s: %d frames would share the file %s; give a folder ending in /, a pattern with {frame}, or one frame",
            job->input->path, job->frame_count, path);
    return tsr_encode_to_file(destination->format, job, path, err);
}

bool tsr_destination_write(tsr_destination *destination, const tsr_job *job, tsr_error *err) {
    if (destination->is_stream)
        return tsr_encode_to_outlet(destination->format, job, &destination->stream, err);
    tsr_stamp stamp = tsr_job_recipe(&destination->recipes, job);
    stamp.may_stand_apart = destination->resumes;
    tsr_job part = *job;
    part.stamp = &stamp;
    if (!destination->resumes) return write_files(destination, &part, err);
    for (tsr_job rest = part; tsr_take_unfinished(&rest, &destination->layout, &part);)
        if (!write_files(destination, &part, err)) return false;
    return tsr_sources_add_job(destination->layout.sources, job, err);
}

int tsr_destination_file_count(const tsr_destination *destination, const tsr_job *job) {
    return destination->layout.has_frame ? job->frame_count : 1;
}

void tsr_destination_path(const tsr_destination *destination, const tsr_job *job, int index,
                          char path[PATH_MAX]) {
    tsr_error ignored;
    if (destination->is_stream)
        snprintf(path, PATH_MAX, "%s", destination->stream.writer.name);
    else
        tsr_layout_path(&destination->layout, job, tsr_job_frame(job, index), path, &ignored);
}

bool tsr_destination_find_leftover(const tsr_destination *destination, const tsr_job *job,
                                   char path[PATH_MAX]) {
    const int frames = tsr_scene_frame_count(job->scene);
    tsr_error ignored;
    return job->leads && frames > 1 && destination->layout.has_frame &&
           tsr_layout_path(&destination->layout, job, frames, path, &ignored) && access(path, F_OK) == 0;
}

bool tsr_destination_uses(const tsr_destination *destination, const char *path) {
    return tsr_sources_hold(destination->layout.sources, path, 1);
}

bool tsr_destination_is_broken(const tsr_destination *destination) {
    return destination->stream.is_broken;
}
