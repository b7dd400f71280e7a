#include "import/gltf/modes.h"

#include "geometry/topology.h"

static tsr_topology topology_of(gltf_mode mode) {
    if (mode == GLTF_TRIANGLES) return TSR_TRIANGLE_LIST;
    return mode == GLTF_TRIANGLE_FAN ? TSR_TRIANGLE_FAN : TSR_TRIANGLE_STRIP;
}

tsr_primitive_type tsr_gltf_mode_type(gltf_mode mode) {
    return mode == GLTF_POINTS ? TSR_POINTS : mode < GLTF_TRIANGLES ? TSR_LINES : TSR_TRIANGLES;
}

size_t tsr_gltf_mode_primitives(gltf_mode mode, size_t count) {
    switch (mode) {
    case GLTF_POINTS: return count;
    case GLTF_LINES: return count / 2;
    case GLTF_LINE_LOOP: return count < 2 ? 0 : count;
    case GLTF_LINE_STRIP: return count < 2 ? 0 : count - 1;
    default: return tsr_topology_triangles(topology_of(mode), count);
    }
}

uint32_t *tsr_gltf_mode_unroll(gltf_mode mode, uint32_t *indices, size_t count) {
    if (mode == GLTF_POINTS || mode == GLTF_LINES || mode == GLTF_TRIANGLES) return indices;
    const bool are_lines = tsr_gltf_mode_type(mode) == TSR_LINES;
    const size_t primitives = tsr_gltf_mode_primitives(mode, count), corners = are_lines ? 2 : 3;
    uint32_t *unrolled = tsr_alloc(primitives, corners * sizeof *unrolled);
    for (size_t i = 0; unrolled && i < primitives; i++)
        for (size_t corner = 0; corner < corners; corner++)
            unrolled[i * corners + corner] =
                indices[are_lines ? (i + corner) % count : tsr_topology_place(topology_of(mode), i, corner)];
    tsr_free(indices);
    return unrolled;
}
