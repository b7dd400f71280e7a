/* Longest-edge bisection (Rivara 1984). Each triangle is cut alone: first to count, and then to fill. */
#include "geometry/bisect.h"

#include "base/limit.h"
#include "base/maths.h"
#include "geometry/weld.h"

#include <stdatomic.h>

/* With fewer triangles, a coarse round comes first, so that every thread gets work. */
enum { FEW_TRIANGLES = 64, COARSE_CUTS = 8, TRIANGLES_PER_CHUNK = 16 };

/* Each cut adds one vertex and one triangle. */
typedef struct cutter {
    const tsr_joined *mesh;
    double most_squared;
    size_t next_vertex;
    uint32_t *next_index; /* NULL while counting */
} cutter;

typedef struct point {
    float position[3];
    uint32_t vertex;
} point;

static double squared_gap(const point *a, const point *b) {
    const tsr_vec3 gap = tsr_v3_sub(tsr_v3_from_floats(a->position), tsr_v3_from_floats(b->position));
    return tsr_v3_dot(gap, gap);
}

static void blend(const float *a, const float *b, size_t width, float *middle) {
    for (size_t k = 0; k < width; k++)
        middle[k] = 0.5f * a[k] + 0.5f * b[k];
}

static point halve(cutter *self, const point *a, const point *b) {
    point middle = {.vertex = (uint32_t)self->next_vertex++};
    blend(a->position, b->position, 3, middle.position);
    if (self->next_index)
        blend(tsr_record_of(self->mesh, a->vertex), tsr_record_of(self->mesh, b->vertex),
              self->mesh->layout.width, tsr_record_of(self->mesh, middle.vertex));
    return middle;
}

/* Whether two sides are both too long, and over twice as long as the gap between them. All are squared. */
static bool is_narrow(const cutter *self, double side, double other_side, double gap) {
    return TSR_MIN(side, other_side) > TSR_MAX(self->most_squared, 4 * gap);
}

static void cut_triangle(cutter *self, const point *a, const point *b, const point *c);

/* A quad whose long sides are ab and cd. */
static void cut_strip(cutter *self, const point *a, const point *b, const point *c, const point *d) {
    if (is_narrow(self, squared_gap(a, b), squared_gap(c, d),
                  TSR_MAX(squared_gap(b, c), squared_gap(d, a)))) {
        const point ab = halve(self, a, b), cd = halve(self, c, d);
        cut_strip(self, a, &ab, &cd, d);
        cut_strip(self, &ab, b, c, &cd);
    } else {
        const bool joins_a_and_c = squared_gap(a, c) < squared_gap(b, d);
        cut_triangle(self, a, b, joins_a_and_c ? c : d);
        cut_triangle(self, joins_a_and_c ? a : b, c, d);
    }
}

/* A needle is cut across. Halving its longest edges would make three needles of each, again and again. */
static void cut_triangle(cutter *self, const point *a, const point *b, const point *c) {
    const point *const corners[5] = {a, b, c, a, b};
    const double ab = squared_gap(a, b), bc = squared_gap(b, c), ca = squared_gap(c, a),
                 edges[5] = {ab, bc, ca, ab, bc};
    const int longest = ab >= bc && ab >= ca ? 0
                        : bc >= ca           ? 1
                                             : 2,
              shortest = ab <= bc && ab <= ca ? 0
                         : bc <= ca           ? 1
                                              : 2;
    if (edges[longest] <= self->most_squared) {
        for (int i = 0; self->next_index && i < 3; i++)
            *self->next_index++ = corners[i]->vertex;
    } else if (is_narrow(self, edges[shortest + 1], edges[shortest + 2], edges[shortest])) {
        const point *const *base = corners + shortest, *tip = base[2];
        const point left = halve(self, tip, base[0]), right = halve(self, tip, base[1]);
        cut_triangle(self, tip, &left, &right);
        cut_strip(self, &left, base[0], base[1], &right);
    } else {
        const point *const *ends = corners + longest, middle = halve(self, ends[0], ends[1]);
        cut_triangle(self, ends[0], &middle, ends[2]);
        cut_triangle(self, &middle, ends[1], ends[2]);
    }
}

/* Returns the cutter's next vertex afterwards. */
static size_t cut(cutter self, const uint32_t vertices[3]) {
    point corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i].vertex = vertices[i];
        memcpy(corners[i].position, tsr_record_of(self.mesh, vertices[i]), sizeof corners[i].position);
    }
    cut_triangle(&self, &corners[0], &corners[1], &corners[2]);
    return self.next_vertex;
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
            const size_t cuts = cut((cutter){mesh, most_squared}, mesh->indices + 3 * i);
            before[i + 1] = (uint32_t)cuts;
            sum += cuts;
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
            cut((cutter){&fine, most_squared, mesh->vertex_count + before[i],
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
    const bool is_coarse = mesh->triangle_count < FEW_TRIANGLES && length < reach / COARSE_CUTS;
    if ((is_coarse && !run_round(mesh, reach / COARSE_CUTS, *allowance, threads, err)) ||
        !run_round(mesh, length, *allowance, threads, err))
        return false;
    *allowance -= tsr_joined_burden(mesh, (double)mesh->triangle_count);
    return merge_equal_vertices(mesh, threads) || tsr_fail_memory(err);
}
