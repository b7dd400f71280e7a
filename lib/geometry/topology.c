#include "geometry/topology.h"

#include "base/limit.h"

/* Where a triangle's corner stands among the indices: glTF 2.0, section 3.7.2.1. */
static size_t place_of_corner(tsr_topology topology, size_t triangle, size_t corner) {
    if (topology == TSR_TRIANGLE_LIST) return 3 * triangle + corner;
    if (topology == TSR_TRIANGLE_FAN) return corner == 2 ? 0 : triangle + corner + 1;
    return triangle + (triangle % 2 && corner ? 3 - corner : corner);
}

bool tsr_geometry_set_triangles(tsr_geometry *geometry, tsr_topology topology, uint32_t *indices,
                                size_t count, tsr_arena *arena, tsr_error *err) {
    const size_t triangles = topology == TSR_TRIANGLE_LIST ? count / 3 : count < 3 ? 0 : count - 2;
    if (triangles > TSR_MAX_PRIMITIVES)
        return tsr_fail(err, TSR_ERR_LIMIT, "more than %d triangles", TSR_MAX_PRIMITIVES);
    uint32_t *corners = indices;
    if (!indices || topology != TSR_TRIANGLE_LIST) {
        corners = tsr_arena_alloc(arena, triangles, sizeof(uint32_t[3]));
        if (!corners) return tsr_fail_memory(err);
        for (size_t i = 0; i < 3 * triangles; i++) {
            const size_t place = place_of_corner(topology, i / 3, i % 3);
            corners[i] = indices ? indices[place] : (uint32_t)place;
        }
    }
    geometry->indices = corners;
    geometry->primitive_count = (uint32_t)triangles;
    return true;
}
