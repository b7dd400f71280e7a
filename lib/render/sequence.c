/* A long sequence gives each thread whole frames, so that no thread waits for another between the
 * stages of a frame, and one frame is written while others render. Otherwise one worker renders
 * the frames in turn with all the threads. */
#include "render/sequence.h"

#include "base/maths.h"
#include "render/blank.h"
#include "scene/scene.h"

#include <stdatomic.h>

enum {
    MIN_FRAMES_PER_WORKER = 4,     /* with fewer, idle threads at the end cost more than is gained */
    LONG_SEQUENCE = 20,            /* from here on, more frames do not mean more workers and memory */
    MAX_PIXELS_IN_FLIGHT = 1 << 25 /* sixteen 1080p frames */
};

typedef struct sequence {
    const tsr_job *job;
    const tsr_frame_sink *sink;
    tsr_render_options options; /* of each worker */
    atomic_bool failed;
    tsr_error *err;
} sequence;

typedef struct worker {
    tsr_renderer *renderer;
    tsr_image image;
    void *scratch;
    tsr_finished_frame frame;
    const char *blank_reason;
    tsr_error err;
} worker;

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

static int count_workers(const tsr_job *job, const tsr_frame_sink *sink) {
    const int threads = job->render.threads;
    const tsr_output *output = &job->scene->output;
    const int64_t pixels =
        (int64_t)output->width * output->height * output->supersample * output->supersample;
    const int room = (int)TSR_MIN(MAX_PIXELS_IN_FLIGHT / pixels, threads);
    if (sink->uses_one_thread) return TSR_MIN(room, job->frame_count);
    const int enough_frames = TSR_MAX(TSR_MIN(MIN_FRAMES_PER_WORKER * threads, LONG_SEQUENCE), threads);
    return room == threads && job->frame_count >= enough_frames ? threads : 1;
}

static bool render_and_process(const sequence *run, worker *self, int index) {
    const int number = tsr_job_frame(run->job, index);
    if (!self->scratch) self->scratch = tsr_alloc_zeroed(1, run->sink->scratch_size);
    if (!self->scratch) return tsr_fail_memory(&self->err);
    if (!self->renderer) self->renderer = tsr_renderer_create(run->job->scene, &run->options, &self->err);
    if (!self->renderer ||
        !(run->sink->skips_picture || tsr_render_frame(self->renderer, number, &self->image, &self->err)))
        return tsr_fail_in(&self->err, "%s", run->job->input->path);
    self->frame =
        (tsr_finished_frame){number, &self->image, run->options.threads, self->renderer, self->scratch};
    if (run->job->tally && !run->sink->skips_picture) self->blank_reason = tsr_why_blank(&self->frame);
    return run->sink->process(run->sink->context, &self->frame, &self->err);
}

static void count_frame(tsr_tally *tally, const worker *self) {
    tally->rendered++;
    if (self->blank_reason && !tally->blank++) {
        tally->first_blank = self->frame.number;
        tally->blank_reason = self->blank_reason;
    }
    if (tally->on_change) tally->on_change(tally);
}

static void deliver(sequence *run, worker *self, bool is_ready) {
    if (run->failed) return;
    if (!is_ready || !run->sink->deliver(run->sink->context, &self->frame, &self->err)) {
        *run->err = self->err;
        run->failed = true;
    } else if (run->job->tally) {
        count_frame(run->job->tally, self);
    }
}

static void release_worker(const sequence *run, worker *self) {
    if (self->scratch) run->sink->release(self->scratch);
    tsr_free(self->scratch);
    tsr_image_free(&self->image);
    tsr_renderer_free(self->renderer);
}

static void run_side_by_side(sequence *run, int workers) {
    run->options.threads = 1;
    /* The workers' buffers seldom fit the holes that loading has left. */
    tsr_return_freed_memory();
    /* Each thread has its own worker. Only the ordered block changes anything shared. */
#pragma omp parallel num_threads(workers)
    {
        worker self = {0};
#pragma omp for schedule(dynamic) ordered
        for (int index = 0; index < run->job->frame_count; index++) {
            const bool is_ready = !run->failed && render_and_process(run, &self, index);
#pragma omp ordered
            deliver(run, &self, is_ready);
        }
        release_worker(run, &self);
    }
}

/* Not a team of one: the renderer's teams would be nested, and libgomp starts new threads for each. */
static void run_in_turn(sequence *run) {
    worker self = {0};
    for (int index = 0; index < run->job->frame_count && !run->failed; index++)
        deliver(run, &self, render_and_process(run, &self, index));
    release_worker(run, &self);
}

bool tsr_sequence_run(const tsr_job *job, const tsr_frame_sink *sink, tsr_error *err) {
    sequence run = {.job = job, .sink = sink, .options = job->render, .err = err};
    const int workers = count_workers(job, sink);
    if (workers > 1)
        run_side_by_side(&run, workers);
    else
        run_in_turn(&run);
    return !run.failed;
}
