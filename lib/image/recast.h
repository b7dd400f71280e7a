/* Images as some stages of shading want them. Each function serves as a texture's make_image, decodes its
 * file, and is safe to call from any thread. */
#ifndef TSR_IMAGE_RECAST_H
#define TSR_IMAGE_RECAST_H

#include "image/texture.h"

enum { TSR_LEVEL_SLOPE = 128 };

/* Red is a height, and stays. Green and blue become its rise over two texels along u and v, plus
 * TSR_LEVEL_SLOPE. So one filtered look-up gives a slope at any distance. */
bool tsr_make_slope_map(const tsr_texture *texture, tsr_image *image, tsr_error *err);

/* Multiplies colour by alpha in linear light, so that filtering draws no fringe from unseen texels. */
bool tsr_make_premultiplied(const tsr_texture *texture, tsr_image *image, tsr_error *err);

#endif
