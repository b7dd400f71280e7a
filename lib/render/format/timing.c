#include "render/format/timing.h"

#include "base/maths.h"
#include "scene/scene.h"

#include <math.h>

enum { MAX_TERM = UINT16_MAX };

/* The last convergent of the continued fraction whose terms fit. */
tsr_fraction tsr_job_frame_rate(const tsr_job *job) {
    const double rate = TSR_CLAMP(job->scene->animation.fps / job->frame_step, 1.0 / MAX_TERM, MAX_TERM);
    tsr_fraction before = {0, 1}, best = {1, 0};
    for (double rest = rate;;) {
        const double whole = floor(rest + 1e-6), numerator = whole * best.numerator + before.numerator,
                     denominator = whole * best.denominator + before.denominator;
        if (numerator > MAX_TERM || denominator > MAX_TERM) return best;
        before = best;
        best = (tsr_fraction){(int)numerator, (int)denominator};
        if (rest - whole < 1e-6) return best;
        rest = 1 / (rest - whole);
    }
}

int tsr_job_index_of(const tsr_job *job, int frame) {
    return (frame - job->first_frame) / job->frame_step;
}
