/* Thürmer and Wüthrich 1998, "Computing Vertex Normals from Polygonal Facets". */
#include "geometry/normals.h"

static void measure_corners(const tsr_smoothing *smoothing, tsr_corner *corners, uint32_t count) {
    /* Two short loops overlap more corners than one long one. The weight holds the cosine in between. */
    for (tsr_corner *corner = corners; corner < corners + count; corner++) {
        const tsr_vec3 a = tsr_geometry_edge(smoothing->geometry, corner->vertex, corner->next);
        const tsr_vec3 b = tsr_geometry_edge(smoothing->geometry, corner->vertex, corner->previous);
        corner->facing = tsr_v3_cross(a, b);
        corner->weight = tsr_v3_dot(a, b);
        corner->sign = 1;
    }
    for (tsr_corner *corner = corners; corner < corners + count; corner++) {
        const double length = tsr_v3_length(corner->facing);
        const tsr_vec3 unit = length > 0 ? tsr_v3_scale(corner->facing, 1 / length) : tsr_v3(0, 1, 0);
        /* A copy of the whole struct would wait for its parts to be stored. */
        corner->direction.x = corner->facing.x = unit.x;
        corner->direction.y = corner->facing.y = unit.y;
        corner->direction.z = corner->facing.z = unit.z;
        corner->weight = length > 0 ? tsr_corner_angle(length, corner->weight) : 0;
    }
}

bool tsr_geometry_add_grouped_normals(tsr_geometry *geometry, const uint32_t *groups, double crease_degrees,
                                      int threads, tsr_arena *arena, tsr_error *err) {
    const tsr_smoothing smoothing = {
        .key = {{{geometry->positions, 3}}},
        .measure = measure_corners,
        .geometry = geometry,
        .groups = groups,
        .least_cosine = tsr_cos_degrees(TSR_MIN(crease_degrees, 180)) - TSR_COSINE_SLACK,
        .joins_without_edge = true,
        .width = 3,
    };
    return tsr_geometry_smooth(geometry, &smoothing, threads, arena, &geometry->normals, err);
}

bool tsr_geometry_add_normals(tsr_geometry *geometry, double crease_degrees, int threads, tsr_arena *arena,
                              tsr_error *err) {
    return tsr_geometry_add_grouped_normals(geometry, NULL, crease_degrees, threads, arena, err);
}

void tsr_geometry_orient_normals(tsr_geometry *geometry) {
    enum { MOST_SAMPLES = 1024, MAJORITY = 9 };
    if (geometry->type != TSR_TRIANGLES || !geometry->normals) return;
    size_t along = 0, against = 0;
    for (size_t i = 0; i < geometry->primitive_count; i += geometry->primitive_count / MOST_SAMPLES | 1) {
        const uint32_t *corners = geometry->indices + 3 * i;
        const tsr_vec3 facing = tsr_v3_cross(tsr_geometry_edge(geometry, corners[0], corners[1]),
                                             tsr_geometry_edge(geometry, corners[0], corners[2]));
        const double agreement =
            tsr_v3_dot(facing, tsr_v3_from_floats(geometry->normals + 3 * (size_t)corners[0]));
        along += agreement > 0;
        against += agreement < 0;
    }
    for (size_t i = 0; against > MAJORITY * along && i < 3 * (size_t)geometry->vertex_count; i++)
        geometry->normals[i] = -geometry->normals[i];
}
