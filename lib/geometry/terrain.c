#include "geometry/terrain.h"

#include "base/limit.h"
#include "base/maths.h"
#include "geometry/shapes.h"

enum { MOST_USUAL_SEGMENTS = 4096, FEW_VERTICES = 1 << 13 };
static const double USUAL_HEIGHT = 0.15;

typedef struct grid {
    const tsr_heights *map;
    tsr_terrain terrain;
    size_t cells[2];
    tsr_geometry *geometry;
} grid;

static size_t vertex_at(const grid *g, size_t column, size_t row) {
    return row * (g->cells[0] + 1) + column;
}

static double height_of(const grid *g, size_t column, size_t row) {
    return g->geometry->positions[3 * vertex_at(g, column, row) + 1];
}

static void place_row(const grid *g, size_t row) {
    static const bool REPEATS[2] = {false, false};
    const double columns = (double)g->cells[0], rows = (double)g->cells[1], v = (double)row / rows;
    for (size_t column = 0; column <= g->cells[0]; column++) {
        const size_t vertex = vertex_at(g, column, row);
        const double u = (double)column / columns,
                     value = tsr_heights_at(g->map, (double)column * (g->map->width - 1) / columns,
                                            (double)row * (g->map->height - 1) / rows, REPEATS);
        float *position = g->geometry->positions + 3 * vertex, *uv = g->geometry->uvs[0] + 2 * vertex;
        position[0] = (float)((u - 0.5) * g->terrain.size[0]);
        position[1] = (float)(value * g->terrain.height);
        position[2] = (float)((v - 0.5) * g->terrain.size[1]);
        uv[0] = (float)u, uv[1] = (float)v;
    }
}

static void set_normals(const grid *g, size_t row) {
    const double width = g->terrain.size[0] / (double)g->cells[0],
                 depth = g->terrain.size[1] / (double)g->cells[1];
    const size_t far = row - (row > 0), near = row + (row < g->cells[1]);
    for (size_t column = 0; column <= g->cells[0]; column++) {
        const size_t left = column - (column > 0), right = column + (column < g->cells[0]);
        const double along_x = (height_of(g, right, row) - height_of(g, left, row)) / (double)(right - left),
                     along_z =
                         (height_of(g, column, near) - height_of(g, column, far)) / (double)(near - far);
        const tsr_vec3 normal = tsr_v3_unit(tsr_v3(-along_x * depth, width * depth, -along_z * width));
        for (size_t axis = 0; axis < 3; axis++)
            g->geometry->normals[3 * vertex_at(g, column, row) + axis] = (float)normal.at[axis];
    }
}

/* Each cell is cut along its more level diagonal, so that ridges and gullies do not turn into saw teeth. */
static void cut_cells(const grid *g, size_t row) {
    uint32_t *out = g->geometry->indices + 6 * row * g->cells[0];
    for (size_t column = 0; column < g->cells[0]; column++) {
        const uint32_t far = (uint32_t)vertex_at(g, column, row),
                       near = (uint32_t)vertex_at(g, column, row + 1);
        const bool falls = fabs(height_of(g, column, row) - height_of(g, column + 1, row + 1)) <
                           fabs(height_of(g, column + 1, row) - height_of(g, column, row + 1));
        const uint32_t corners[6] = {far,      near,   falls ? near + 1 : far + 1, falls ? far : near,
                                     near + 1, far + 1};
        out = mempcpy(out, corners, sizeof corners);
    }
}

static grid plan_grid(const tsr_heights *map, tsr_terrain terrain, tsr_geometry *geometry) {
    const int gaps[2] = {TSR_MAX(map->width - 1, 1), TSR_MAX(map->height - 1, 1)};
    const double longer = TSR_MAX(gaps[0], gaps[1]),
                 segments = terrain.segments ? terrain.segments : TSR_MIN(longer, MOST_USUAL_SEGMENTS);
    grid g = {map, terrain, .geometry = geometry};
    for (int axis = 0; axis < 2; axis++) {
        g.cells[axis] = (size_t)TSR_MAX(segments * gaps[axis] / longer + 0.5, 1);
        if (isnan(terrain.size[axis])) g.terrain.size[axis] = gaps[axis] / longer;
    }
    if (isnan(terrain.height))
        g.terrain.height = USUAL_HEIGHT * TSR_MAX(g.terrain.size[0], g.terrain.size[1]);
    return g;
}

bool tsr_terrain_build(const tsr_heights *map, tsr_terrain terrain, int threads, tsr_arena *arena,
                       tsr_geometry *geometry, tsr_error *err) {
    const grid g = plan_grid(map, terrain, geometry);
    const size_t triangles = 2 * g.cells[0] * g.cells[1], vertices = (g.cells[0] + 1) * (g.cells[1] + 1);
    if (triangles > TSR_MAX_MADE_TRIANGLES)
        return tsr_fail(err, TSR_ERR_LIMIT, "%d segments would make %zu triangles, but the limit is %d",
                        terrain.segments, triangles, TSR_MAX_MADE_TRIANGLES);
    if (!tsr_shape_reserve(vertices, triangles, arena, geometry, err)) return false;
        /* Each row writes only its own items. */
#pragma omp parallel num_threads(threads) if (vertices > FEW_VERTICES)
    {
#pragma omp for
        for (size_t row = 0; row <= g.cells[1]; row++)
            place_row(&g, row);
#pragma omp for nowait
        for (size_t row = 0; row <= g.cells[1]; row++) {
            set_normals(&g, row);
            if (row < g.cells[1]) cut_cells(&g, row);
        }
    }
    return true;
}
