/* Indexed triangles that share one material. Plain data, whose arrays live in their maker's arena. */
#ifndef TSR_GEOMETRY_GEOMETRY_H
#define TSR_GEOMETRY_GEOMETRY_H

#include "base/linear.h"

#include <stdint.h>

enum { TSR_UV_SETS = 2 };

/* Every index is below vertex_count, and every float is finite. Only positions are required. */
typedef struct tsr_geometry {
    uint32_t vertex_count, primitive_count;
    tsr_vec3 origin;         /* added to each position, so that floats suffice far from zero */
    float *positions;        /* 3 per vertex */
    float *normals;          /* 3 per vertex, of any length; without them each triangle is flat */
    float *tangents;         /* 4 per vertex as in glTF: along +u, then the bitangent's sign */
    float *uvs[TSR_UV_SETS]; /* 2 per vertex; (0, 0) is an image's top-left corner */
    float *colors;           /* 4 per vertex: linear RGBA, which multiplies the base colour */
    uint32_t *indices;       /* 3 per triangle, counter-clockwise from the front */

    struct tsr_clusters *clusters; /* NULL until the scene is prepared */
} tsr_geometry;

#endif
