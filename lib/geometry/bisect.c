/* Longest-edge bisection (Rivara 1984). Each triangle is cut alone: first to count, and then to fill. */
#include "geometry/bisect.h"

#include "base/limit.h"
#include "base/maths.h"
#include "geometry/weld.h"

#include <stdatomic.h>

/* A round makes edges this many times shorter, so that a few large triangles still employ every thread. */
enum { SHRINK_PER_ROUND = 32, TRIANGLES_PER_CHUNK = 16, UNCUT = -1 };

/* The corner that starts the longest edge, or UNCUT. */
static int edge_to_cut(const float *const corners[3], double most_squared) {
    int longest = UNCUT;
    for (int i = 0; i < 3; i++) {
        const tsr_vec3 edge =
            tsr_v3_sub(tsr_v3_from_floats(corners[(i + 1) % 3]), tsr_v3_from_floats(corners[i]));
        const double squared = tsr_v3_dot(edge, edge);
        if (squared > most_squared) most_squared = squared, longest = i;
    }
    return longest;
}

static void halve(const float *a, const float *b, size_t width, float *middle) {
    for (size_t k = 0; k < width; k++)
        middle[k] = 0.5f * a[k] + 0.5f * b[k];
}

static size_t count_cuts(const float *const corners[3], double most_squared) {
    const int edge = edge_to_cut(corners, most_squared);
    if (edge == UNCUT) return 0;
    const float *a = corners[edge], *b = corners[(edge + 1) % 3], *c = corners[(edge + 2) % 3];
    float middle[3];
    halve(a, b, 3, middle);
    return 1 + count_cuts((const float *[]){a, middle, c}, most_squared) +
           count_cuts((const float *[]){middle, b, c}, most_squared);
}

/* Each cut adds one vertex and one triangle. */
typedef struct cutter {
    const tsr_joined *mesh;
    double most_squared;
    uint32_t next_vertex, *next_index;
} cutter;

static void cut(cutter *self, const uint32_t vertices[3]) {
    const tsr_joined *mesh = self->mesh;
    const float *const corners[3] = {tsr_record_of(mesh, vertices[0]), tsr_record_of(mesh, vertices[1]),
                                     tsr_record_of(mesh, vertices[2])};
    const int edge = edge_to_cut(corners, self->most_squared);
    if (edge == UNCUT) {
        self->next_index = mempcpy(self->next_index, vertices, sizeof(uint32_t[3]));
        return;
    }
    const uint32_t a = vertices[edge], b = vertices[(edge + 1) % 3], c = vertices[(edge + 2) % 3],
                   middle = self->next_vertex++;
    halve(corners[edge], corners[(edge + 1) % 3], mesh->layout.width, tsr_record_of(mesh, middle));
    cut(self, (const uint32_t[]){a, middle, c});
    cut(self, (const uint32_t[]){middle, b, c});
}

/* Sets how many cuts come before each triangle, and after the last. False if there are more than `most`. */
static bool count_all(const tsr_joined *mesh, double most_squared, size_t most, int threads,
                      uint32_t *before) {
    atomic_size_t total = 0;
#pragma omp parallel for schedule(dynamic)                                                                   \
    num_threads(threads) if (mesh->triangle_count > TRIANGLES_PER_CHUNK)
    for (size_t first = 0; first < mesh->triangle_count; first += TRIANGLES_PER_CHUNK) {
        size_t sum = 0;
        for (size_t i = first;
             i < TSR_MIN(first + TRIANGLES_PER_CHUNK, mesh->triangle_count) && total <= most; i++) {
            const uint32_t *at = mesh->indices + 3 * i;
            const float *const corners[3] = {tsr_record_of(mesh, at[0]), tsr_record_of(mesh, at[1]),
                                             tsr_record_of(mesh, at[2])};
            sum += before[i + 1] = (uint32_t)count_cuts(corners, most_squared);
        }
        total += sum;
    }
    before[0] = 0;
    for (size_t i = 0; total <= most && i < mesh->triangle_count; i++)
        before[i + 1] += before[i];
    return total <= most;
}

static bool cut_all(tsr_joined *mesh, double most_squared, const uint32_t *before, int threads) {
    const size_t cuts = before[mesh->triangle_count], record_size = mesh->layout.width * sizeof(float);
    const tsr_joined fine = {.layout = mesh->layout,
                             .records = tsr_alloc(mesh->vertex_count + cuts, record_size),
                             .indices = tsr_alloc(mesh->triangle_count + cuts, sizeof(uint32_t[3]))};
    const bool ok = fine.records && fine.indices;
    if (ok) {
        memcpy(fine.records, mesh->records, mesh->vertex_count * record_size);
#pragma omp parallel for schedule(dynamic, TRIANGLES_PER_CHUNK) num_threads(threads)
        for (size_t i = 0; i < mesh->triangle_count; i++)
            cut(&(cutter){&fine, most_squared, (uint32_t)mesh->vertex_count + before[i],
                          fine.indices + 3 * (i + before[i])},
                mesh->indices + 3 * i);
        for (size_t part = 0; part < mesh->part_count; part++)
            mesh->part_ends[part] += before[mesh->part_ends[part]];
    }
    tsr_joined_replace(mesh, fine.records, mesh->vertex_count + cuts, fine.indices,
                       mesh->triangle_count + cuts);
    return ok;
}

/* The triangles on both sides of an edge each made its middle. */
static bool merge_equal_vertices(tsr_joined *mesh, int threads) {
    const size_t width = mesh->layout.width;
    uint32_t *numbers =
        tsr_weld(&(tsr_weld_key){{{mesh->records, (int)width}}}, (uint32_t)mesh->vertex_count, threads);
    if (!numbers) return false;
    uint32_t count = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        if (numbers[i] == i)
            memmove(tsr_record_of(mesh, count), tsr_record_of(mesh, i), width * sizeof(float));
        numbers[i] = numbers[i] == i ? count++ : numbers[numbers[i]];
    }
#pragma omp parallel for num_threads(threads)
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        mesh->indices[i] = numbers[mesh->indices[i]];
    mesh->vertex_count = count;
    tsr_free(numbers);
    return true;
}

static bool run_round(tsr_joined *mesh, double length, double allowance, int threads, tsr_error *err) {
    const double most_cuts = allowance / tsr_joined_burden(mesh, 1) - (double)mesh->triangle_count;
    uint32_t *before = tsr_alloc(mesh->triangle_count + 1, sizeof *before);
    if (!before) return tsr_fail_memory(err);
    const bool ok =
        most_cuts >= 0 && count_all(mesh, length * length, (size_t)most_cuts, threads, before)
            ? !before[mesh->triangle_count] || cut_all(mesh, length * length, before, threads) ||
                  tsr_fail_memory(err)
            : tsr_fail(err, TSR_ERR_LIMIT, "it would make more than %d triangles", TSR_MAX_MADE_TRIANGLES);
    tsr_free(before);
    return ok;
}

bool tsr_bisect(tsr_joined *mesh, double length, double *allowance, int threads, tsr_error *err) {
    double reach = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        reach = TSR_MAX(tsr_v3_length(tsr_v3_from_floats(tsr_record_of(mesh, i))), reach);
    /* Much shorter edges have no float in their middle. */
    length = TSR_MAX(length, 1e-6 * reach + 1e-30);
    int rounds = 1;
    double step = length;
    for (; step * SHRINK_PER_ROUND < 2 * reach; rounds++)
        step *= SHRINK_PER_ROUND;
    for (; rounds > 0; rounds--) {
        if (!run_round(mesh, step, *allowance, threads, err)) return false;
        step /= SHRINK_PER_ROUND;
    }
    *allowance -= tsr_joined_burden(mesh, (double)mesh->triangle_count);
    return merge_equal_vertices(mesh, threads) || tsr_fail_memory(err);
}
