#include "geometry/topology.h"

#include "base/limit.h"

size_t tsr_topology_primitives(tsr_topology topology, size_t count) {
    const size_t corners = tsr_topology_corners(topology);
    if (tsr_topology_is_list(topology)) return count / corners;
    return count < corners ? 0 : topology == TSR_LINE_LOOP ? count : count - corners + 1;
}

static size_t place_of(tsr_topology topology, size_t count, size_t primitive, size_t corner) {
    if (tsr_topology_is_list(topology)) return tsr_topology_corners(topology) * primitive + corner;
    if (topology == TSR_TRIANGLE_FAN) return corner == 2 ? 0 : primitive + corner + 1;
    if (topology == TSR_TRIANGLE_STRIP && primitive % 2 && corner) return primitive + 3 - corner;
    return primitive + corner < count ? primitive + corner : 0;
}

void tsr_topology_unroll(tsr_topology topology, const uint32_t *indices, size_t count, uint32_t *corners) {
    for (size_t i = 0, end = tsr_topology_primitives(topology, count); i < end; i++) {
        for (size_t corner = 0; corner < tsr_topology_corners(topology); corner++) {
            const size_t place = place_of(topology, count, i, corner);
            *corners++ = indices ? indices[place] : (uint32_t)place;
        }
    }
}

bool tsr_geometry_set_primitives(tsr_geometry *geometry, tsr_topology topology, uint32_t *indices,
                                 size_t count, tsr_arena *arena, tsr_error *err) {
    const size_t primitives = tsr_topology_primitives(topology, count);
    if (primitives > TSR_MAX_PRIMITIVES)
        return tsr_fail(err, TSR_ERR_LIMIT, "more than %d triangles, lines or points", TSR_MAX_PRIMITIVES);
    uint32_t *corners = indices;
    if (!indices || !tsr_topology_is_list(topology)) {
        corners = tsr_arena_alloc(arena, primitives, tsr_topology_corners(topology) * sizeof *corners);
        if (!corners) return tsr_fail_memory(err);
        tsr_topology_unroll(topology, indices, count, corners);
    }
    geometry->type = tsr_topology_type(topology);
    geometry->indices = corners;
    geometry->primitive_count = (uint32_t)primitives;
    return true;
}
