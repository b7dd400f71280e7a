/* The vertex colours of formats other than glTF, which are sRGB. Safe to call from any thread. */
#ifndef TSR_IMPORT_VERTEX_COLORS_H
#define TSR_IMPORT_VERTEX_COLORS_H

#include <stddef.h>

/* Turns `count` RGBA colours whose RGB runs to `full` from sRGB into linear values. */
void tsr_colors_to_linear(float *colors, size_t count, float full);

/* Float colours run to 1, unless one of them shows that they run to 255. */
float tsr_colors_guess_full(const float *colors, size_t count);

#endif
