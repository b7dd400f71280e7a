/* A job is some frames of one input, to be written to a destination or checked against goldens. */
#ifndef TESSERA_JOB_H
#define TESSERA_JOB_H

#include <tessera/inputs.h>
#include <tessera/render.h>

enum { TSR_LAST_FRAME = -1 };

/* Frames first, first + step and so on, up to and including `last`, which may be TSR_LAST_FRAME. */
typedef struct tsr_frame_range {
    int first, last, step;
} tsr_frame_range;

/* One of `count` processes that split a batch. `index` counts from 0. */
typedef struct tsr_shard {
    int index, count;
} tsr_shard;

/* What has become of a job's frames so far. */
typedef struct tsr_tally {
    int rendered, skipped;
    int blank, first_blank;   /* how many frames show nothing, and the number of the first */
    const char *blank_reason; /* for that one; it lasts for ever */
    /* May be NULL. Called after each change, from any of the job's threads but one at a time. */
    void (*on_change)(const struct tsr_tally *tally);
    void *context;
} tsr_tally;

/* Owns nothing. */
typedef struct tsr_job {
    const tsr_input *input;
    const tsr_scene *scene;
    int first_frame, frame_step, frame_count;
    tsr_render_options render;
    bool leads;                    /* the scene's every frame is asked for, and this job has the first */
    tsr_tally *tally;              /* may be NULL */
    const struct tsr_stamp *stamp; /* a destination's own; leave it NULL */
} tsr_job;

/* Sets the frames of a job that has its input and scene. Fails if the scene lacks one of them. */
bool tsr_job_choose_frames(tsr_job *job, tsr_frame_range range, tsr_error *err);

/* Whether the input at this place in a batch is the shard's, if its frames are not to be split. */
bool tsr_shard_has_input(tsr_shard shard, size_t place);

/* Cuts the frames into a run for each shard, and keeps this shard's, which may be empty. The first run
 * is never empty, and goes to the shard that has the input. */
void tsr_job_keep_shard(tsr_job *job, tsr_shard shard, size_t place);

/* The number of the job's frame at `index`, which counts from 0 to below frame_count. */
int tsr_job_frame(const tsr_job *job, int index);

#endif
