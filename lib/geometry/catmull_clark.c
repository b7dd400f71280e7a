/* The corners of the finer net follow from the coarser one's by arithmetic, as in Dupuy and Vanhoey 2021,
 * "A Halfedge Refinement Rule for Parallel Catmull-Clark Subdivision". Its vertices are the old ones, then
 * one for each face, then one for each edge. Sums are of differences, so that what is level stays level. */
#include "geometry/catmull_clark.h"

enum { FEW_CORNERS = 1 << 13 };

static uint32_t face_vertex(const tsr_net *net, uint32_t corner) {
    return (uint32_t)net->vertex_count + (net->cage ? net->cage->corners.items[corner].face : corner / 4);
}

static void place_face(const tsr_net *net, size_t face, const tsr_net *fine) {
    const tsr_cage_face quad = {4 * (uint32_t)face, 4}, own = net->cage ? net->cage->faces.items[face] : quad;
    const float *first = tsr_net_values_at(net, own.first);
    float *out = fine->values + (net->vertex_count + face) * net->width;
    for (size_t k = 0; k < net->width; k++) {
        float sum = 0;
        for (uint32_t i = 1; i < own.count; i++)
            sum += tsr_net_values_at(net, own.first + i)[k] - first[k];
        out[k] = first[k] + sum / (float)own.count;
    }
    fine->fan_starts[net->vertex_count + face] = 4 * own.first + 2;
}

/* Both sides of a cut get the same bits, whichever way they run. */
static void place_edge(const tsr_net *net, uint32_t corner, size_t vertex, const tsr_net *fine) {
    const uint32_t next = tsr_net_next(net, corner), twin = net->twins[corner];
    const float *a = tsr_net_values_at(net, corner), *b = tsr_net_values_at(net, next);
    const bool is_open = twin == TSR_NO_TWIN;
    const float *left = is_open ? a : fine->values + face_vertex(net, corner) * net->width,
                *right = is_open ? b : fine->values + face_vertex(net, twin) * net->width;
    for (size_t k = 0; k < net->width; k++)
        fine->values[vertex * net->width + k] = 0.25f * ((a[k] + b[k]) + (left[k] + right[k]));
    fine->fan_starts[vertex] = 4 * next + 3;
}

static void move_along_border(const tsr_net *net, uint32_t start, float *out) {
    uint32_t last = start;
    while (tsr_net_turn(net, last, start) != TSR_NO_TWIN)
        last = tsr_net_turn(net, last, start);
    const float *after = tsr_net_values_at(net, tsr_net_next(net, start)),
                *before = tsr_net_values_at(net, tsr_net_previous(net, last));
    for (size_t k = 0; k < net->width; k++)
        out[k] += 0.125f * ((after[k] - out[k]) + (before[k] - out[k]));
}

static void move_inside(const tsr_net *net, uint32_t start, const tsr_net *fine, float *out) {
    const float *old = tsr_net_values_at(net, start);
    memset(out, 0, net->width * sizeof *out);
    double valence = 0;
    for (uint32_t corner = start; corner != TSR_NO_TWIN; corner = tsr_net_turn(net, corner, start)) {
        const float *neighbour = tsr_net_values_at(net, tsr_net_next(net, corner)),
                    *middle = fine->values + face_vertex(net, corner) * net->width;
        for (size_t k = 0; k < net->width; k++)
            out[k] += (neighbour[k] - old[k]) + (middle[k] - old[k]);
        valence++;
    }
    for (size_t k = 0; k < net->width; k++)
        out[k] = old[k] + out[k] / (float)(valence * valence);
}

static void place_vertex(const tsr_net *net, size_t vertex, const tsr_net *fine) {
    const uint32_t start = net->fan_starts[vertex];
    float *out = fine->values + vertex * net->width;
    memcpy(out, net->values + vertex * net->width, net->width * sizeof *out);
    fine->fan_starts[vertex] = 4 * start;
    if (vertex < net->pinnable_count && net->is_pinned[vertex]) return;
    if (net->twins[start] == TSR_NO_TWIN)
        move_along_border(net, start, out);
    else
        move_inside(net, start, fine, out);
}

static void make_quad(const tsr_net *net, uint32_t corner, const uint32_t *edge_vertices,
                      const tsr_net *fine) {
    const uint32_t previous = tsr_net_previous(net, corner), ahead = net->twins[corner],
                   behind = net->twins[previous];
    const uint32_t vertices[4] = {net->vertices[corner], edge_vertices[corner], face_vertex(net, corner),
                                  edge_vertices[previous]};
    const uint32_t twins[4] = {ahead == TSR_NO_TWIN ? ahead : 4 * tsr_net_next(net, ahead) + 3,
                               4 * tsr_net_next(net, corner) + 2, 4 * previous + 1,
                               behind == TSR_NO_TWIN ? behind : 4 * behind};
    memcpy(fine->vertices + 4 * (size_t)corner, vertices, sizeof vertices);
    memcpy(fine->twins + 4 * (size_t)corner, twins, sizeof twins);
}

/* Each item writes only its own values, and reads of the finer net only those of faces. */
static void fill(const tsr_net *net, const uint32_t *edge_vertices, const tsr_net *fine, int threads) {
#pragma omp parallel num_threads(threads) if (net->corner_count > FEW_CORNERS)
    {
#pragma omp for
        for (size_t face = 0; face < net->face_count; face++)
            place_face(net, face, fine);
#pragma omp for nowait
        for (uint32_t corner = 0; corner < (uint32_t)net->corner_count; corner++) {
            if (corner < net->twins[corner]) place_edge(net, corner, edge_vertices[corner], fine);
            make_quad(net, corner, edge_vertices, fine);
        }
#pragma omp for nowait
        for (size_t vertex = 0; vertex < net->vertex_count; vertex++)
            place_vertex(net, vertex, fine);
    }
}

bool tsr_net_subdivide(tsr_net *net, int threads) {
    uint32_t *edge_vertices = tsr_alloc(net->corner_count, sizeof *edge_vertices);
    if (!edge_vertices) return false;
    tsr_net fine = {.corner_count = 4 * net->corner_count,
                    .face_count = net->corner_count,
                    .vertex_count = net->vertex_count + net->face_count,
                    .width = net->width,
                    .pinnable_count = net->pinnable_count};
    for (size_t i = 0; i < net->corner_count; i++)
        edge_vertices[i] = i < net->twins[i] ? (uint32_t)fine.vertex_count++ : edge_vertices[net->twins[i]];
    fine.vertices = tsr_alloc(fine.corner_count, sizeof *fine.vertices);
    fine.twins = tsr_alloc(fine.corner_count, sizeof *fine.twins);
    fine.fan_starts = tsr_alloc(fine.vertex_count, sizeof *fine.fan_starts);
    fine.values = tsr_alloc(fine.vertex_count, fine.width * sizeof *fine.values);
    const bool ok = fine.vertices && fine.twins && fine.fan_starts && fine.values;
    if (ok) {
        fill(net, edge_vertices, &fine, threads);
        fine.is_pinned = net->is_pinned;
        net->is_pinned = NULL;
        tsr_net_free(net);
        *net = fine;
    } else {
        tsr_net_free(&fine);
    }
    tsr_free(edge_vertices);
    return ok;
}

void tsr_net_free(tsr_net *net) {
    void *arrays[] = {net->vertices, net->twins, net->fan_starts, net->values, net->is_pinned};
    for (size_t i = 0; i < TSR_COUNT_OF(arrays); i++)
        tsr_free(arrays[i]);
    *net = (tsr_net){0};
}
