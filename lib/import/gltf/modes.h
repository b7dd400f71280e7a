/* A primitive's seven ways of joining its vertices. Everything here is safe on any thread. */
#ifndef TSR_IMPORT_GLTF_MODES_H
#define TSR_IMPORT_GLTF_MODES_H

#include "geometry/geometry.h"

typedef enum gltf_mode {
    GLTF_POINTS,
    GLTF_LINES,
    GLTF_LINE_LOOP,
    GLTF_LINE_STRIP,
    GLTF_TRIANGLES,
    GLTF_TRIANGLE_STRIP,
    GLTF_TRIANGLE_FAN,
} gltf_mode;

tsr_primitive_type tsr_gltf_mode_type(gltf_mode mode);

/* How many points, lines or triangles `count` indices make. */
size_t tsr_gltf_mode_primitives(gltf_mode mode, size_t count);
bool tsr_gltf_mode_has_leftovers(gltf_mode mode, size_t count);

/* Takes over `count` indices from tsr_alloc(), and returns such a block with the corners of each
 * primitive in turn. NULL when memory runs out. */
uint32_t *tsr_gltf_mode_unroll(gltf_mode mode, uint32_t *indices, size_t count);

#endif
