/* Learning what a batch needs to know of a scene without loading it. Safe to call from any thread. */
#ifndef TSR_IMPORT_OUTLINE_H
#define TSR_IMPORT_OUTLINE_H

#include "base/arena.h"

#include <tessera/inputs.h>

/* Nothing is validated: mistakes are left for loading to report. The outline's lists go in `arena`.
 * Calls at the same time may share that. False when memory runs out. */
bool tsr_outline_input(const tsr_input *input, const tsr_load_options *options, tsr_arena *arena,
                       tsr_outline *outline);

#endif
