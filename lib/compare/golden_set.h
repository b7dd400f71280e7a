/* What the parts of a set of goldens share. */
#ifndef TSR_COMPARE_GOLDEN_SET_H
#define TSR_COMPARE_GOLDEN_SET_H

#include "base/file.h"
#include "render/layout.h"

#include <tessera/goldens.h>

struct tsr_goldens {
    tsr_golden_options options;
    const tsr_inputs *inputs;
    tsr_layout layout;
    size_t whole_checks; /* of inputs from folders, with every frame */

    /* The latest result. */
    tsr_arena result_arena;
    TSR_LIST(tsr_bad_frame) bad;
    tsr_path_list stale;

    tsr_arena unused_arena;
    TSR_LIST(tsr_unused_golden) unused;
};

/* Adds to goldens->bad, and in an update writes those goldens. `worst` is an index into that list,
 * or TSR_NONE. */
bool tsr_goldens_check_frames(tsr_goldens *goldens, const tsr_job *job, const tsr_tolerance *tolerance,
                              int *worst, tsr_error *err);

/* Adds to goldens->stale, and in an update removes those goldens. */
bool tsr_goldens_check_stale(tsr_goldens *goldens, const tsr_job *job, tsr_error *err);

#endif
