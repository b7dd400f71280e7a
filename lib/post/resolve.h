/* Kernel. From a tile's sample colours to pixels, and to and from whole-frame HDR buffers. Each
 * call touches only the tile's own part of a buffer, which is `width` pixels wide. */
#ifndef TSR_POST_RESOLVE_H
#define TSR_POST_RESOLVE_H

#include "shade/colors.h"

#define tsr_resolve_tile TSR_KERNEL(tsr_resolve_tile)
#define tsr_store_hdr_tile TSR_KERNEL(tsr_store_hdr_tile)
#define tsr_load_hdr_tile TSR_KERNEL(tsr_load_hdr_tile)

/* Exposes each sample, puts the background behind it and clamps it; averages samples, and then
 * supersampled pixels; and writes 8-bit sRGB. `rect` is before supersampling is undone. */
void tsr_resolve_tile(const tsr_tile_colors *colors, tsr_rect rect, const tsr_output *output,
                      uint8_t *pixels);

/* The mean of each pixel's samples: linear, premultiplied, and with no background or limit. */
void tsr_store_hdr_tile(const tsr_tile_colors *colors, tsr_rect rect, int sample_count, float (*hdr)[4],
                        int width);
void tsr_load_hdr_tile(tsr_tile_colors *colors, tsr_rect rect, const float (*hdr)[4], int width);

#endif
