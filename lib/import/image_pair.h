/* Making one image of two textures. Safe to call from any thread. */
#ifndef TSR_IMPORT_IMAGE_PAIR_H
#define TSR_IMPORT_IMAGE_PAIR_H

#include "image/texture.h"

#include <tessera/image.h>

/* Fills in `image` for `texture`. The image of a source that is NULL is empty. */
typedef void tsr_pair_mixer(const tsr_texture *texture, const tsr_image sources[2], tsr_image *image);

/* Decodes the sources, and mixes them into an image with the larger width and height. The caller frees
 * that, also after a failure. */
bool tsr_mix_image_pair(const tsr_texture *texture, const tsr_texture *const sources[2], tsr_pair_mixer *mix,
                        tsr_image *image, tsr_error *err);

#endif
