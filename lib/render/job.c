/* Which frames a job has, of those asked for and of its shard. */
#include "scene/scene.h"

#include <tessera/job.h>

bool tsr_job_choose_frames(tsr_job *job, tsr_frame_range range, tsr_error *err) {
    const int final = tsr_scene_frame_count(job->scene) - 1;
    if (range.last == TSR_LAST_FRAME) range.last = range.first > final ? range.first : final;
    if (range.first < 0 || range.last < range.first || range.step < 1)
        return tsr_fail(err, TSR_ERR_INVALID, "%d:%d:%d is no range of frames", range.first, range.last,
                        range.step);
    job->first_frame = range.first;
    job->frame_step = range.step;
    const int last_index = (range.last - range.first) / range.step, last = tsr_job_frame(job, last_index);
    if (last > final)
        return tsr_fail(err, TSR_ERR_INVALID, "%s: there is no frame %d; the scene's last frame is %d",
                        job->input->path, last, final);
    job->frame_count = last_index + 1;
    job->leads = last_index == final;
    return true;
}

static int run_of(tsr_shard shard, size_t place) {
    const size_t count = (size_t)shard.count;
    return (int)(((size_t)shard.index + count - place % count) % count);
}

bool tsr_shard_has_input(tsr_shard shard, size_t place) {
    return run_of(shard, place) == 0;
}

static int start_of_run(int64_t run, int runs, int frames) {
    return (int)((run * frames + runs - 1) / runs);
}

void tsr_job_keep_shard(tsr_job *job, tsr_shard shard, size_t place) {
    const int run = run_of(shard, place), start = start_of_run(run, shard.count, job->frame_count);
    job->frame_count = start_of_run(run + 1, shard.count, job->frame_count) - start;
    if (job->frame_count) job->first_frame = tsr_job_frame(job, start);
    job->leads &= run == 0;
}

int tsr_job_frame(const tsr_job *job, int index) {
    return job->first_frame + index * job->frame_step;
}
