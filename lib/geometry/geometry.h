/* Indexed triangles, lines or points that share one material. Plain data, whose arrays live in their maker's
 * arena. */
#ifndef TSR_GEOMETRY_GEOMETRY_H
#define TSR_GEOMETRY_GEOMETRY_H

#include "base/linear.h"

#include <stddef.h>
#include <stdint.h>

enum { TSR_UV_SETS = 2 };

#define TSR_SAME_FACE UINT32_MAX

typedef enum tsr_primitive_type { TSR_TRIANGLES, TSR_LINES, TSR_POINTS } tsr_primitive_type;

/* Every index is below vertex_count, and every float is finite. Only positions are required. */
typedef struct tsr_geometry {
    tsr_primitive_type type;
    uint32_t vertex_count, primitive_count;
    tsr_vec3 origin;  /* added to each position, so that floats suffice far from zero */
    float *positions; /* 3 per vertex */
    float *normals;   /* 3 per vertex, of any length; without them triangles are flat, and the rest unlit */
    float *tangents;  /* 4 per vertex as in glTF: along +u, then the bitangent's sign */
    float *uvs[TSR_UV_SETS]; /* 2 per vertex; (0, 0) is an image's top-left corner */
    float *colors;           /* 4 per vertex: linear RGBA, which multiplies the base colour */
    float *velocities; /* 3 per vertex, in world units a second; only particles that are blurred have them */
    uint32_t *indices; /* 1 per point, 2 per line, or 3 per triangle, counter-clockwise from the front */

    /* NULL unless it is to be subdivided. Beside each index, the vertex as its file numbers it. A polygon is
     * a fan from its first corner, and each triangle but its first starts with TSR_SAME_FACE. */
    uint32_t *face_points;

    const struct tsr_rig *rig; /* NULL for a rigid geometry */
    uint32_t *rig_rows;        /* with a rig, 1 per vertex: the copies of a split vertex share its row */

    struct tsr_clusters *clusters; /* NULL until the scene is prepared */
} tsr_geometry;

static inline size_t tsr_corner_count(const tsr_geometry *geometry) {
    return 3 - (size_t)geometry->type;
}

/* The vertex at corner 0, 1 or 2. Corners that a line or point lacks are its first. */
static inline size_t tsr_corner_vertex(const tsr_geometry *geometry, size_t primitive, size_t corner) {
    const size_t count = tsr_corner_count(geometry);
    return geometry->indices[count * primitive + (corner < count ? corner : 0)];
}

#endif
