#include "import/gltf/modes.h"

#include "geometry/topology.h"

static const tsr_topology TOPOLOGIES[] = {
    [GLTF_POINTS] = TSR_POINT_LIST,         [GLTF_LINES] = TSR_LINE_LIST,
    [GLTF_LINE_LOOP] = TSR_LINE_LOOP,       [GLTF_LINE_STRIP] = TSR_LINE_STRIP,
    [GLTF_TRIANGLES] = TSR_TRIANGLE_LIST,   [GLTF_TRIANGLE_STRIP] = TSR_TRIANGLE_STRIP,
    [GLTF_TRIANGLE_FAN] = TSR_TRIANGLE_FAN,
};

tsr_primitive_type tsr_gltf_mode_type(gltf_mode mode) {
    return tsr_topology_type(TOPOLOGIES[mode]);
}

size_t tsr_gltf_mode_primitives(gltf_mode mode, size_t count) {
    return tsr_topology_primitives(TOPOLOGIES[mode], count);
}

bool tsr_gltf_mode_has_leftovers(gltf_mode mode, size_t count) {
    const size_t corners = tsr_topology_corners(TOPOLOGIES[mode]);
    return tsr_topology_is_list(TOPOLOGIES[mode]) ? count % corners != 0 : count && count < corners;
}

uint32_t *tsr_gltf_mode_unroll(gltf_mode mode, uint32_t *indices, size_t count) {
    const tsr_topology topology = TOPOLOGIES[mode];
    if (tsr_topology_is_list(topology)) return indices;
    uint32_t *unrolled = tsr_alloc(tsr_topology_primitives(topology, count),
                                   tsr_topology_corners(topology) * sizeof *unrolled);
    if (unrolled) tsr_topology_unroll(topology, indices, count, unrolled);
    tsr_free(indices);
    return unrolled;
}
