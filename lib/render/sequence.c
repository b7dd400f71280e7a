/* One worker takes the frames in turn with every thread, which share its shadow maps and caches. If a frame
 * is too small to keep them all busy, or the sink can use only one thread on each, workers take whole frames
 * side by side, a thread each, as far as memory allows. */
#include "render/sequence.h"

#include "base/maths.h"
#include "render/blank.h"
#include "scene/scene.h"

#include <stdatomic.h>

enum {
    MIN_FRAMES_PER_WORKER = 4,          /* with fewer, idle threads at the end cost more than is gained */
    LONG_SEQUENCE = 20,                 /* from here on, more frames do not mean more workers and memory */
    ENOUGH_PIXELS_PER_THREAD = 1 << 18, /* 64 tiles */
    MAX_PIXELS_IN_FLIGHT = 1 << 25      /* sixteen 1080p frames */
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

static int count_workers(const tsr_job *job, const tsr_frame_sink *sink) {
    const int threads = job->render.threads;
    const tsr_output *output = &job->scene->output;
    const int64_t pixels =
        (int64_t)output->width * output->height * output->supersample * output->supersample;
    const int room = (int)TSR_MIN(MAX_PIXELS_IN_FLIGHT / pixels, threads);
    if (sink->uses_one_thread) return TSR_MIN(room, job->frame_count);
    if (pixels / threads >= ENOUGH_PIXELS_PER_THREAD) return 1;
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
