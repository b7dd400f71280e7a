#include "geometry/patches.h"

#include "base/limit.h"
#include "base/maths.h"
#include "geometry/patch_grids.h"
#include "geometry/shapes.h"

enum { USUAL_CELLS = 1 << 15, LEAST_USUAL_SEGMENTS = 2, MOST_USUAL_SEGMENTS = 32, FEW_VERTICES = 1 << 10 };
/* Of the size of the whole: some ten roundings of a float, or one of a number typed with six digits. */
static const double TOLERANCE = 2e-6;

tsr_surface_point tsr_grid_point(const tsr_patch_grids *grids, size_t vertex, double across, double down) {
    const size_t within = vertex % tsr_grid_size(grids), row = within / (grids->segments + 1),
                 column = within % (grids->segments + 1);
    const double segments = (double)grids->segments,
                 at[2] = {((double)column + across) / segments, ((double)row + down) / segments};
    tsr_surface_point point = tsr_nurbs_evaluate(&grids->pieces.items[vertex / tsr_grid_size(grids)], at);
    point.position = tsr_v3_sub(point.position, grids->origin);
    return point;
}

tsr_grid_vertex tsr_grid_vertex_from(tsr_surface_point point) {
    tsr_grid_vertex vertex = {.uv = {(float)point.uv[0], (float)point.uv[1]}};
    for (int axis = 0; axis < 3; axis++) {
        vertex.position[axis] = (float)point.position.at[axis];
        vertex.normal[axis] = (float)point.normal.at[axis];
    }
    return vertex;
}

static bool add_pieces(tsr_patch_grids *grids, const tsr_nurbs *surface) {
    for (int v = surface->degrees[1]; v < surface->counts[1]; v++)
        for (int u = surface->degrees[0]; u < surface->counts[0]; u++)
            if (surface->knots[0][u] < surface->knots[0][u + 1] &&
                surface->knots[1][v] < surface->knots[1][v + 1] &&
                !TSR_LIST_PUSH(&grids->pieces, (tsr_nurbs_piece){surface, {u, v}}))
                return false;
    return true;
}

static bool plan_grids(const tsr_nurbs *surfaces, size_t count, int segments, tsr_patch_grids *grids,
                       tsr_error *err) {
    tsr_box box = tsr_box_empty();
    for (const tsr_nurbs *surface = surfaces; surface < surfaces + count; surface++) {
        if (!add_pieces(grids, surface)) return tsr_fail_memory(err);
        for (size_t i = 0; i < (size_t)surface->counts[0] * (size_t)surface->counts[1]; i++)
            tsr_box_add_point(&box, surface->points[i]);
    }
    const double size = tsr_v3_length(tsr_v3_sub(box.max, box.min)), pieces = (double)grids->pieces.count;
    if (tsr_v3_length(tsr_box_center(&box)) > size) grids->origin = tsr_box_center(&box);
    grids->tolerance = TOLERANCE * size;
    if (!segments)
        segments = (int)TSR_CLAMP(sqrt(USUAL_CELLS / pieces), LEAST_USUAL_SEGMENTS, MOST_USUAL_SEGMENTS);
    grids->segments = (size_t)segments;
    const double triangles = 2 * pieces * segments * segments;
    return triangles <= TSR_MAX_MADE_TRIANGLES ||
           tsr_fail(err, TSR_ERR_LIMIT, "%d segments would make %.0f triangles, but the limit is %d",
                    segments, triangles, TSR_MAX_MADE_TRIANGLES);
}

static bool place_vertices(tsr_patch_grids *grids, int threads, tsr_error *err) {
    const size_t count = grids->pieces.count * tsr_grid_size(grids);
    grids->vertices = tsr_alloc(count, sizeof *grids->vertices);
    if (!grids->vertices) return tsr_fail_memory(err);
#pragma omp parallel for num_threads(threads) if (count > FEW_VERTICES)
    for (size_t i = 0; i < count; i++)
        grids->vertices[i] = tsr_grid_vertex_from(tsr_grid_point(grids, i, 0, 0));
    return true;
}

static uint32_t add_vertex(tsr_geometry *geometry, tsr_grid_vertex vertex) {
    const size_t number = geometry->vertex_count++;
    memcpy(geometry->positions + 3 * number, vertex.position, sizeof vertex.position);
    memcpy(geometry->normals + 3 * number, vertex.normal, sizeof vertex.normal);
    memcpy(geometry->uvs[0] + 2 * number, vertex.uv, sizeof vertex.uv);
    return (uint32_t)number;
}

/* Leaves out those at a collapsed edge. */
static void add_triangle(tsr_geometry *geometry, size_t a, size_t b, size_t c) {
    const uint32_t corners[4] = {(uint32_t)a, (uint32_t)b, (uint32_t)c, (uint32_t)a};
    for (int i = 0; i < 3; i++)
        if (tsr_same_bits(geometry->positions + 3 * (size_t)corners[i],
                          geometry->positions + 3 * (size_t)corners[i + 1], sizeof(float[3])))
            return;
    memcpy(geometry->indices + 3 * (size_t)geometry->primitive_count++, corners, sizeof(uint32_t[3]));
}

/* A cell with stitches is a fan around its middle. Returns the first stitch of a later cell. */
static size_t add_cell(const tsr_patch_grids *grids, size_t cell, size_t stitch, tsr_geometry *geometry) {
    const tsr_stitch *stitches = grids->stitches.items;
    if (stitch == grids->stitches.count || stitches[stitch].cell != cell) {
        for (size_t corner = 1; corner < 3; corner++)
            add_triangle(geometry, cell, tsr_cell_vertex(grids, cell, corner),
                         tsr_cell_vertex(grids, cell, corner + 1));
        return stitch;
    }
    const size_t middle = add_vertex(geometry, tsr_grid_vertex_from(tsr_grid_point(grids, cell, 0.5, 0.5)));
    for (size_t corner = 1, last = cell; corner <= 4;) {
        const bool is_stitch = stitch < grids->stitches.count && stitches[stitch].cell == cell &&
                               stitches[stitch].place < (double)corner;
        const size_t next = is_stitch ? add_vertex(geometry, stitches[stitch++].vertex)
                                      : tsr_cell_vertex(grids, cell, corner++);
        add_triangle(geometry, middle, last, next);
        last = next;
    }
    return stitch;
}

static bool make_geometry(const tsr_patch_grids *grids, tsr_arena *arena, tsr_geometry *geometry,
                          tsr_error *err) {
    const size_t segments = grids->segments, vertices = grids->pieces.count * tsr_grid_size(grids),
                 stitches = grids->stitches.count;
    if (!tsr_shape_reserve(vertices + 2 * stitches,
                           2 * grids->pieces.count * segments * segments + 3 * stitches, arena, geometry,
                           err))
        return false;
    geometry->origin = grids->origin;
    geometry->vertex_count = geometry->primitive_count = 0;
    for (size_t i = 0; i < vertices; i++)
        add_vertex(geometry, grids->vertices[i]);
    for (size_t first = 0, stitch = 0; first < vertices; first += tsr_grid_size(grids))
        for (size_t row = 0; row < segments; row++)
            for (size_t column = 0; column < segments; column++)
                stitch = add_cell(grids, first + row * (segments + 1) + column, stitch, geometry);
    return true;
}

bool tsr_patches_build(const tsr_nurbs *surfaces, size_t count, int segments, int threads, tsr_arena *arena,
                       tsr_geometry *geometry, tsr_error *err) {
    tsr_patch_grids grids = {0};
    const bool ok =
        plan_grids(surfaces, count, segments, &grids, err) && place_vertices(&grids, threads, err) &&
        (tsr_stitch_grids(&grids) || tsr_fail_memory(err)) && make_geometry(&grids, arena, geometry, err);
    tsr_free(grids.pieces.items);
    tsr_free(grids.vertices);
    tsr_free(grids.stitches.items);
    return ok;
}
