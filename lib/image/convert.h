/* Turning the maps of older formats into those that the renderer samples. Safe to call from any thread. */
#ifndef TSR_IMAGE_CONVERT_H
#define TSR_IMAGE_CONVERT_H

#include "image/texture.h"

#include <tessera/image.h>

/* Both serve as a texture's make_image, and decode its file. */

/* If the image has any transparency, alpha replaces red. */
bool tsr_make_opacity_map(const tsr_texture *texture, tsr_image *image, tsr_error *err);

/* Unless the image is a normal map already, its brightness is taken as a height. */
bool tsr_make_normal_map(const tsr_texture *texture, tsr_image *image, tsr_error *err);

#endif
