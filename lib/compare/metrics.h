/* Taking the mean of a metric's errors over a picture. */
#ifndef TSR_COMPARE_METRICS_H
#define TSR_COMPARE_METRICS_H

#include "compare/kernels.h"

/* Over the pixels that are not ignored. The pictures are of one size. */
bool tsr_mean_error(const tsr_compare_kernels *kernels, const tsr_metric *metric,
                    const tsr_metric_source *source, int threads, double *mean, tsr_error *err);

#endif
