#include "geometry/topology.h"

#include "base/limit.h"

bool tsr_geometry_set_triangles(tsr_geometry *geometry, tsr_topology topology, uint32_t *indices,
                                size_t count, tsr_arena *arena, tsr_error *err) {
    const size_t triangles = tsr_topology_triangles(topology, count);
    if (triangles > TSR_MAX_PRIMITIVES)
        return tsr_fail(err, TSR_ERR_LIMIT, "more than %d triangles", TSR_MAX_PRIMITIVES);
    uint32_t *corners = indices;
    if (!indices || topology != TSR_TRIANGLE_LIST) {
        corners = tsr_arena_alloc(arena, triangles, sizeof(uint32_t[3]));
        if (!corners) return tsr_fail_memory(err);
        for (size_t i = 0; i < 3 * triangles; i++) {
            const size_t place = tsr_topology_place(topology, i / 3, i % 3);
            corners[i] = indices ? indices[place] : (uint32_t)place;
        }
    }
    geometry->indices = corners;
    geometry->primitive_count = (uint32_t)triangles;
    return true;
}
