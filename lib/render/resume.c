#include "render/resume.h"

#include "render/recipe.h"

static int frames_per_file(const tsr_job *job, const tsr_layout *layout) {
    return layout->has_frame ? 1 : job->frame_count;
}

static bool starts_up_to_date(const tsr_job *job, const tsr_layout *layout) {
    char path[PATH_MAX];
    tsr_error ignored;
    return tsr_layout_path(layout, job, job->first_frame, path, &ignored) &&
           tsr_stamp_is_on(tsr_stamp_for_frames(job, job->first_frame, frames_per_file(job, layout)), path);
}

/* Gives how many frames the file has. */
static int pass_file(tsr_job *job, const tsr_layout *layout) {
    const int count = frames_per_file(job, layout);
    job->frame_count -= count;
    if (job->frame_count) job->first_frame = tsr_job_frame(job, count);
    return count;
}

bool tsr_take_unfinished(tsr_job *rest, const tsr_layout *layout, tsr_job *part) {
    while (rest->frame_count && starts_up_to_date(rest, layout)) {
        const int count = pass_file(rest, layout);
        if (!rest->tally) continue;
        rest->tally->skipped += count;
        if (rest->tally->on_change) rest->tally->on_change(rest->tally);
    }
    *part = *rest;
    while (rest->frame_count && !starts_up_to_date(rest, layout))
        pass_file(rest, layout);
    part->frame_count -= rest->frame_count;
    return part->frame_count;
}
