/* What the commands that compare share: the options that loosen a comparison, and the words for
 * its result. */
#ifndef CMD_TOLERANCE_H
#define CMD_TOLERANCE_H

#include "arguments.h"
#include "json.h"

#include <tessera/compare.h>

/* These apply to a tsr_tolerance. What they make it point to lasts until the program ends. */
extern const option tolerance_options[];

/* Such as "412 pixels differ, by up to 17/255; SSIM 0.9712 is below 0.99". For pictures of one size. */
const char *describe_comparison(const tsr_comparison *result, const tsr_tolerance *tolerance);

/* Its two parts. The second is empty or starts with "; ". */
const char *describe_pixels(const tsr_comparison *result);
const char *describe_limits(const tsr_comparison *result, const tsr_tolerance *tolerance);

/* Adds the counts and the measures to a JSON object. */
void add_comparison(cJSON *object, const tsr_comparison *result);

#endif
