#include "geometry/guides.h"

#include "geometry/topology.h"

static bool make_room(uint32_t lines, tsr_arena *arena, tsr_geometry *geometry, tsr_error *err) {
    *geometry = (tsr_geometry){.vertex_count = 2 * lines,
                               .positions = tsr_arena_alloc(arena, lines, sizeof(float[2][3]))};
    if (!geometry->positions) return tsr_fail_memory(err);
    return tsr_geometry_set_primitives(geometry, TSR_LINE_LIST, NULL, geometry->vertex_count, arena, err);
}

bool tsr_grid_build(int divisions, tsr_arena *arena, tsr_geometry *geometry, tsr_error *err) {
    if (!make_room(2 * ((uint32_t)divisions + 1), arena, geometry, err)) return false;
    for (int i = 0; i <= divisions; i++) {
        const float at = (float)((double)i / divisions - 0.5);
        const float ends[4][3] = {{at, 0, -0.5f}, {at, 0, 0.5f}, {-0.5f, 0, at}, {0.5f, 0, at}};
        memcpy(geometry->positions + 12 * (size_t)i, ends, sizeof ends);
    }
    return true;
}

bool tsr_axes_build(tsr_arena *arena, tsr_geometry *geometry, tsr_error *err) {
    static const float COLORS[3][4] = {{1, 0.04f, 0.04f, 1}, {0.08f, 0.8f, 0.08f, 1}, {0.05f, 0.2f, 1, 1}};
    if (!make_room(3, arena, geometry, err)) return false;
    geometry->colors = tsr_arena_alloc(arena, geometry->vertex_count, sizeof COLORS[0]);
    if (!geometry->colors) return tsr_fail_memory(err);
    for (size_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        geometry->positions[3 * vertex + vertex / 2] = (float)(vertex % 2);
        memcpy(geometry->colors + 4 * vertex, COLORS[vertex / 2], sizeof COLORS[0]);
    }
    return true;
}
