/* The triangles of several geometries as one mesh, so that it can be refined with no crack between them. All
 * that a vertex has is one record of floats, which can be blended without knowing what they mean. */
#ifndef TSR_GEOMETRY_JOINED_H
#define TSR_GEOMETRY_JOINED_H

#include "base/arena.h"
#include "geometry/geometry.h"

/* A record starts with its position, its normal (0 if it had none) and its rig. */
enum { TSR_RECORD_NORMAL = 3, TSR_RECORD_RIG = 6 };

/* Where the rest of a record is. An attribute that no part has is at 0. */
typedef struct tsr_record_layout {
    size_t joint_count, target_count; /* a weight for each joint; then 6 floats for each morph target */
    size_t rig_end, uvs[TSR_UV_SETS], color, width;
} tsr_record_layout;

/* It owns its arrays, but not the parts. Zeroed, it is empty. */
typedef struct tsr_joined {
    tsr_geometry *const *parts;
    size_t part_count;
    size_t *part_ends; /* each part's triangles stand together, and end here */
    tsr_record_layout layout;
    tsr_vec3 origin;
    size_t vertex_count, triangle_count;
    float *records;
    uint32_t *indices;
    uint32_t *face_points; /* as a geometry's */
} tsr_joined;

/* The parts are triangles, and at least one. If they have `face_points`, all count the same points. The
 * caller frees the result, also after a failure. */
bool tsr_join(tsr_geometry *const *parts, size_t part_count, tsr_joined *joined, tsr_error *err);

/* Replaces the contents of the parts, with arrays from `arena`. They get normals, and lose tangents. */
bool tsr_joined_split(const tsr_joined *joined, int threads, tsr_arena *arena, tsr_error *err);

/* Takes over new vertices and triangles. The caller sets `part_ends`. */
void tsr_joined_replace(tsr_joined *joined, float *records, size_t vertex_count, uint32_t *indices,
                        size_t triangle_count);

/* As tsr_weld() by position. */
uint32_t *tsr_joined_sites(const tsr_joined *joined, int threads);

/* What this many triangles count for against TSR_MAX_MADE_TRIANGLES: more, if a rig makes records long. */
double tsr_joined_burden(const tsr_joined *joined, double triangles);

void tsr_joined_free(tsr_joined *joined);

static inline float *tsr_record_of(const tsr_joined *joined, size_t vertex) {
    return joined->records + vertex * joined->layout.width;
}

#endif
