/* How far a picture may be from the one expected and still pass.
 *
 * 1. Ignored pixels, and anti-aliased ones if asked, count as unchanged in every measure.
 * 2. Any other pixel differs if a channel has changed by more than max_difference.
 * 3. Every limit that is set must hold.
 * 4. If neither max_pixels nor max_percent is set, no pixel may differ; but where PSNR, SSIM or
 *    FLIP is limited and max_difference is not, those limits alone decide.
 *
 * Pictures of different sizes never pass. */
#ifndef TESSERA_TOLERANCE_H
#define TESSERA_TOLERANCE_H

#include <stdbool.h>
#include <stddef.h>

enum { TSR_NO_LIMIT = -1 };

/* In pixels from the top left corner. It may reach past the picture. */
typedef struct tsr_region {
    int x, y, width, height;
} tsr_region;

/* Each number is TSR_NO_LIMIT unless set. The struct owns nothing that it points to. */
typedef struct tsr_tolerance {
    int max_difference; /* in one channel, from 0 to 255 */
    int max_pixels;     /* that differ */
    double max_percent; /* of the pixels not ignored, that differ */
    double min_psnr;    /* in decibels */
    double min_ssim;    /* from 0 to 1 */
    double max_flip;    /* the mean, from 0 to 1 */
    bool ignore_antialiasing;
    const tsr_region *ignored;
    size_t ignored_count;
    /* NULL, or of the pictures' size. A pixel is ignored where the mask's alpha and one of its
     * colour channels are 128 or more. */
    const struct tsr_image *mask;
    const char *mask_path; /* NULL, or its file, which no diff image may then replace */
} tsr_tolerance;

/* Nothing is set or ignored, so only the same pixels pass. */
tsr_tolerance tsr_tolerance_defaults(void);

/* `base`, with each member that `changes` sets in place of its own. */
tsr_tolerance tsr_tolerance_override(tsr_tolerance base, const tsr_tolerance *changes);

#endif
