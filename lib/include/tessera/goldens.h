/* Checking jobs against a folder of accepted pictures, laid out as a destination folder is. */
#ifndef TESSERA_GOLDENS_H
#define TESSERA_GOLDENS_H

#include <tessera/job.h>

/* How a picture differs from the one expected. Colour under alpha 0 does not count. */
typedef struct tsr_difference {
    int width, height, expected_width, expected_height;
    size_t differing_pixels; /* when the sizes differ, every pixel of the picture */
    int max_difference;      /* in one channel, from 0 to 255; 0 when the sizes differ */
} tsr_difference;

/* A job's frames, against their goldens as those were before any update. */
typedef struct tsr_check_result {
    int differing_frames, missing_frames;
    int first_differing_frame, first_missing_frame; /* set where the count above is not 0 */
    tsr_difference first_difference;
} tsr_check_result;

typedef struct tsr_golden_options {
    const char *folder;
    bool update; /* writes the goldens that differ, are missing or are damaged, and no others */
} tsr_golden_options;

/* One thread at a time may use a set of goldens. */
typedef struct tsr_goldens tsr_goldens;

/* Fails if two of `inputs` would share a golden. The arguments are read only during the call. */
tsr_goldens *tsr_goldens_open(const tsr_golden_options *options, const tsr_inputs *inputs, tsr_error *err);

/* Accepts NULL. */
void tsr_goldens_free(tsr_goldens *goldens);

/* Renders the job and compares it. A difference is a result; a failure is a frame that cannot be
 * rendered, or a golden that cannot be read or written. */
bool tsr_goldens_check(tsr_goldens *goldens, const tsr_job *job, tsr_check_result *result, tsr_error *err);

#endif
