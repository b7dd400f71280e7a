/* Comparing two files of which at least one is an APNG. Safe to call from any thread. */
#ifndef TSR_COMPARE_DIFF_ANIMATION_H
#define TSR_COMPARE_DIFF_ANIMATION_H

#include "base/file.h"

#include <tessera/compare.h>

/* Compares the frames that both have, at 8 bits. Unless `drawing` is NULL, it gets the worst frame's
 * differences. `paths` are for messages. */
bool tsr_diff_animations(const tsr_bytes files[2], const char *const paths[2],
                         const tsr_compare_options *options, tsr_comparison *result, tsr_image *drawing,
                         tsr_error *err);

#endif
