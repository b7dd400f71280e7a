/* The tangent space of Mikkelsen 2008, "Simulation of Wrinkled Surfaces Revisited", which normal maps
 * are baked against: corners share a tangent when they have the same position, normal and UV, are
 * connected, and are mirrored alike. Each adds its triangle's direction of +u, weighted by its angle,
 * both taken in the plane of the vertex normal. */
#include "geometry/tangents.h"

#include "geometry/smooth.h"

/* The facings at a site are equal or opposite, unless the geometry is flat-shaded. */
static const double SAME_FACING = 1 - 1e-9;

static tsr_vec3 in_plane(tsr_vec3 v, tsr_vec3 unit_normal) {
    return tsr_v3_sub(v, tsr_v3_scale(unit_normal, tsr_v3_dot(v, unit_normal)));
}

static tsr_vec3 any_tangent(tsr_vec3 unit_normal) {
    return tsr_v3_unit(in_plane(fabs(unit_normal.x) < 0.9 ? tsr_v3(1, 0, 0) : tsr_v3(0, 0, 1), unit_normal));
}

static void measure_corner(const tsr_geometry *geometry, const float *uvs, tsr_corner *corner) {
    tsr_vec3 a = tsr_geometry_edge(geometry, corner->vertex, corner->next);
    tsr_vec3 b = tsr_geometry_edge(geometry, corner->vertex, corner->previous);
    const tsr_vec3 normal =
        tsr_v3_unit(geometry->normals ? tsr_v3_from_floats(geometry->normals + 3 * (size_t)corner->vertex)
                                      : tsr_v3_cross(a, b));
    a = in_plane(a, normal);
    b = in_plane(b, normal);

    /* Steps to the right and up in the image, where v runs down. */
    const float *uv = uvs + 2 * (size_t)corner->vertex;
    const float *uv_a = uvs + 2 * (size_t)corner->next, *uv_b = uvs + 2 * (size_t)corner->previous;
    const double right_a = (double)uv_a[0] - uv[0], up_a = (double)uv[1] - uv_a[1];
    const double right_b = (double)uv_b[0] - uv[0], up_b = (double)uv[1] - uv_b[1];
    const double uv_area = right_a * up_b - up_a * right_b;

    corner->sign = uv_area < 0 ? -1 : 1;
    corner->facing = tsr_v3_scale(normal, corner->sign);
    const tsr_vec3 along_u = tsr_v3_sub(tsr_v3_scale(a, up_b), tsr_v3_scale(b, up_a));
    const double sine = tsr_v3_length(tsr_v3_cross(a, b));
    const bool is_degenerate = uv_area == 0 || sine == 0;
    corner->direction =
        is_degenerate ? any_tangent(normal) : tsr_v3_scale(tsr_v3_unit(along_u), corner->sign);
    corner->weight = is_degenerate ? 0 : tsr_corner_angle(sine, tsr_v3_dot(a, b));
}

static void measure_corners(const tsr_smoothing *smoothing, tsr_corner *corners, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        measure_corner(smoothing->geometry, smoothing->uvs, &corners[i]);
}

bool tsr_geometry_add_tangents(tsr_geometry *geometry, int uv_set, tsr_arena *arena, tsr_error *err) {
    const tsr_smoothing smoothing = {
        .key = {{{geometry->positions, 3}, {geometry->normals, 3}, {geometry->uvs[uv_set], 2}}},
        .measure = measure_corners,
        .geometry = geometry,
        .uvs = geometry->uvs[uv_set],
        .least_cosine = SAME_FACING,
        .width = 4,
    };
    return tsr_geometry_smooth(geometry, &smoothing, 1, arena, &geometry->tangents, err);
}
