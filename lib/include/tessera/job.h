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

/* Owns nothing. */
typedef struct tsr_job {
    const tsr_input *input;
    const tsr_scene *scene;
    int first_frame, frame_step, frame_count;
    tsr_render_options render;
} tsr_job;

/* Sets the frames of a job that has its input and scene. Fails if the scene lacks one of them. */
bool tsr_job_choose_frames(tsr_job *job, tsr_frame_range range, tsr_error *err);

/* The number of the job's frame at `index`, which counts from 0 to below frame_count. */
int tsr_job_frame(const tsr_job *job, int index);

#endif
