/* When the frames of a job are shown. Skipping frames does not change how fast a scene plays. */
#ifndef TSR_RENDER_FORMAT_TIMING_H
#define TSR_RENDER_FORMAT_TIMING_H

#include <tessera/job.h>

typedef struct tsr_fraction {
    int numerator, denominator;
} tsr_fraction;

/* The job's frames a second, or as near as two terms from 1 to 65535 come. */
tsr_fraction tsr_job_frame_rate(const tsr_job *job);

/* The inverse of tsr_job_frame(). */
int tsr_job_index_of(const tsr_job *job, int frame);

#endif
