/* Kernel. Between a tile's sample colours and its part of a whole-frame buffer, `width` pixels wide. */
#ifndef TSR_POST_HDR_TILE_H
#define TSR_POST_HDR_TILE_H

#include "shade/colors.h"

#define tsr_store_hdr_tile TSR_KERNEL(tsr_store_hdr_tile)
#define tsr_load_hdr_tile TSR_KERNEL(tsr_load_hdr_tile)

/* The mean of each pixel's samples: linear, premultiplied, and with no background or limit. */
void tsr_store_hdr_tile(const tsr_tile_colors *colors, tsr_rect rect, int sample_count, float (*hdr)[4],
                        int width);
void tsr_load_hdr_tile(tsr_tile_colors *colors, tsr_rect rect, const float (*hdr)[4], int width);

#endif
