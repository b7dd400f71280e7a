/* What the parts of a set of goldens share. */
#ifndef TSR_COMPARE_GOLDEN_SET_H
#define TSR_COMPARE_GOLDEN_SET_H

#include "base/file.h"
#include "render/layout.h"

#include <stdatomic.h>
#include <tessera/goldens.h>

struct tsr_goldens {
    tsr_golden_options options;
    const tsr_inputs *inputs;
    tsr_layout layout;
    atomic_size_t whole_checks; /* of inputs from folders, with every frame */
    tsr_names camera_views;     /* of those inputs, whether or not this run asked for them */

    tsr_arena unused_arena;
    TSR_LIST(tsr_unused_golden) unused;
};

/* What the result of one job points to. */
typedef struct tsr_findings {
    tsr_arena arena;
    TSR_LIST(tsr_bad_frame) bad;
    int worst; /* an index into `bad`, or TSR_NONE */
    tsr_path_list stale;
} tsr_findings;

/* Adds the bad frames, and in an update writes their goldens. */
bool tsr_goldens_check_frames(const tsr_goldens *goldens, const tsr_job *job, const tsr_tolerance *tolerance,
                              tsr_findings *findings, tsr_error *err);

/* Adds the stale goldens, and in an update removes them. */
bool tsr_goldens_check_stale(const tsr_goldens *goldens, const tsr_job *job, tsr_findings *findings,
                             tsr_error *err);

#endif
