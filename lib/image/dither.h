/* Turning pixels into the indices of a palette. An index depends only on the pixel's colour and
 * place, so what stands still in an animation does not flicker. */
#ifndef TSR_IMAGE_DITHER_H
#define TSR_IMAGE_DITHER_H

#include "image/palette.h"

/* Remembers the searches that it has made. One thread at a time may use it. */
typedef struct tsr_ditherer tsr_ditherer;

/* NULL when memory runs out. The caller passes it to tsr_free(). */
tsr_ditherer *tsr_ditherer_create(const tsr_palette *palette);

/* A colour beyond the palette's reach is a misfit of 1, or of this if it is twice as far. */
enum { TSR_GROSS_MISFIT = 100 };

/* Does `count` pixels of row y, starting at column x, and returns the sum of their misfits. A pixel
 * with no colour gets TSR_CLEAR_INDEX, and one with a colour of the palette gets that. */
size_t tsr_dither_row(tsr_ditherer *ditherer, const uint32_t *pixels, int x, int y, size_t count,
                      uint8_t *indices);

#endif
