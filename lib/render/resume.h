/* Finding the frames of a job that an earlier run has not written. */
#ifndef TSR_RENDER_RESUME_H
#define TSR_RENDER_RESUME_H

#include "render/layout.h"

/* Moves `rest`, a job with a stamp, past the frames whose files are up to date, which it tallies as
 * skipped, and then past the next run of the others, which becomes `part`. False if there is none. */
bool tsr_take_unfinished(tsr_job *rest, const tsr_layout *layout, tsr_job *part);

#endif
