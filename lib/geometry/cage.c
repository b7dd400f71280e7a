#include "geometry/cage.h"

#include "base/maths.h"
#include "geometry/indexer.h"

/* For two triangles to be a quad: the cosine of the fold between them, and the sum of the cosines of the
 * angles that face their shared edge. That is 0 for a rectangle, and 1 for equilateral triangles. */
static const double LEAST_FOLD_COSINE = 0.75, MOST_FACING_COSINES = 0.5;

static bool add_corner(tsr_cage *cage, uint32_t first, tsr_cage_corner corner) {
    corner.face = (uint32_t)cage->faces.count;
    const size_t count = cage->corners.count;
    return (count > first && cage->corners.items[count - 1].point == corner.point) ||
           TSR_LIST_PUSH(&cage->corners, corner);
}

/* Makes a face of the corners from `first` on, unless it has collapsed. */
static bool end_face(tsr_cage *cage, uint32_t first, uint32_t part) {
    uint32_t count = (uint32_t)cage->corners.count - first;
    if (count > 1 && cage->corners.items[first].point == cage->corners.items[first + count - 1].point)
        count--;
    cage->corners.count = count < 3 ? first : first + count;
    return count < 3 || TSR_LIST_PUSH(&cage->faces, (tsr_cage_face){first, count, part});
}

static bool read_faces(const tsr_joined *joined, tsr_cage *cage) {
    const uint32_t *points = joined->face_points ? joined->face_points : joined->indices;
    uint32_t first = 0, part = 0;
    for (size_t triangle = 0; triangle < joined->triangle_count; triangle++) {
        while (joined->part_ends[part] <= triangle)
            part++;
        for (size_t i = 3 * triangle + (points[3 * triangle] == TSR_SAME_FACE ? 2 : 0); i < 3 * triangle + 3;
             i++) {
            cage->point_count = TSR_MAX((size_t)points[i] + 1, cage->point_count);
            if (!add_corner(cage, first, (tsr_cage_corner){joined->indices[i], points[i]})) return false;
        }
        if (triangle + 1 < joined->triangle_count && points[3 * triangle + 3] == TSR_SAME_FACE) continue;
        if (!end_face(cage, first, part)) return false;
        first = (uint32_t)cage->corners.count;
    }
    return true;
}

/* `edges` has each corner's edge, and `uses` is zeroed room for two numbers for each edge. */
static void pair_corners(tsr_cage *cage, const uint32_t *edges, uint32_t *uses) {
    tsr_cage_corner *corners = cage->corners.items;
    const uint32_t count = (uint32_t)cage->corners.count;
    uint32_t *combined = uses + count;
    for (uint32_t i = 0; i < count; i++) {
        uses[edges[i]]++;
        combined[edges[i]] ^= i;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = combined[edges[i]] ^ i;
        corners[i].twin =
            uses[edges[i]] == 2 && corners[other].point != corners[i].point ? other : TSR_NO_TWIN;
    }
}

static bool find_twins(tsr_cage *cage, tsr_error *err) {
    const size_t count = cage->corners.count;
    uint32_t *edges = tsr_alloc_zeroed(count, 4 * sizeof *edges);
    if (!edges) return tsr_fail_memory(err);
    uint32_t *far_ends = edges + count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t a = cage->corners.items[i].point,
                       b = cage->corners.items[tsr_cage_next(cage, i)].point;
        edges[i] = TSR_MIN(a, b);
        far_ends[i] = TSR_MAX(a, b);
    }
    tsr_indexer indexer = {0};
    const bool ok = tsr_indexer_start(&indexer, cage->point_count, err) &&
                    tsr_indexer_add(&indexer, edges, (const uint32_t *const[]){far_ends, NULL}, count, err);
    if (ok) pair_corners(cage, edges, far_ends + count);
    tsr_indexer_free(&indexer);
    tsr_free(edges);
    return ok;
}

/* Makes the cage again without the corners that repeat a point. `diagonals` may be NULL, or has for each
 * face the corner whose edge goes, or TSR_NO_TWIN. */
static bool rebuild(tsr_cage *cage, const uint32_t *diagonals, tsr_error *err) {
    tsr_cage fresh = {.point_count = cage->point_count};
    const tsr_cage_corner *corners = cage->corners.items;
    bool ok = true;
    for (size_t f = 0; ok && f < cage->faces.count; f++) {
        const tsr_cage_face face = cage->faces.items[f];
        const uint32_t first = (uint32_t)fresh.corners.count, gone = diagonals ? diagonals[f] : TSR_NO_TWIN;
        if (gone != TSR_NO_TWIN && corners[gone].twin < gone) continue;
        for (uint32_t i = face.first; ok && i < face.first + face.count; i++)
            ok = add_corner(&fresh, first, corners[i]) &&
                 (i != gone || add_corner(&fresh, first, corners[tsr_cage_previous(cage, corners[i].twin)]));
        ok = ok && end_face(&fresh, first, face.part);
    }
    tsr_cage_free(cage);
    *cage = fresh;
    return ok ? find_twins(cage, err) : tsr_fail_memory(err);
}

/* Files repeat vertices along seams. Closed pieces that only touch stay apart. */
static bool weld_open_edges(const tsr_joined *joined, int threads, tsr_cage *cage, tsr_error *err) {
    uint32_t *sites = tsr_joined_sites(joined, threads);
    bool *is_open = tsr_alloc_zeroed(cage->point_count, sizeof *is_open);
    const bool ok = sites && is_open;
    tsr_cage_corner *corners = cage->corners.items;
    for (size_t i = 0; ok && i < cage->corners.count; i++)
        is_open[corners[i].point] |= corners[i].twin == TSR_NO_TWIN;
    for (size_t i = 0; ok && i < cage->corners.count; i++)
        if (is_open[corners[i].point])
            corners[i].point = (uint32_t)cage->point_count + sites[corners[i].vertex];
    cage->point_count += joined->vertex_count;
    tsr_free(sites);
    tsr_free(is_open);
    return ok ? rebuild(cage, NULL, err) : tsr_fail_memory(err);
}

static const float *record_at(const tsr_cage *cage, const tsr_joined *joined, uint32_t corner) {
    return tsr_record_of(joined, cage->corners.items[corner].vertex);
}

static tsr_vec3 edge_from(const tsr_cage *cage, const tsr_joined *joined, uint32_t from, uint32_t to) {
    return tsr_v3_sub(tsr_v3_from_floats(record_at(cage, joined, to)),
                      tsr_v3_from_floats(record_at(cage, joined, from)));
}

tsr_vec3 tsr_cage_face_normal(const tsr_cage *cage, const tsr_joined *joined, uint32_t face) {
    const uint32_t first = cage->faces.items[face].first, end = first + cage->faces.items[face].count;
    tsr_vec3 area = {0};
    for (uint32_t i = first + 2; i < end; i++)
        area = tsr_v3_add(
            area, tsr_v3_cross(edge_from(cage, joined, first, i - 1), edge_from(cage, joined, first, i)));
    return tsr_v3_unit(area);
}

bool tsr_cage_is_seam(const tsr_cage *cage, const tsr_joined *joined, uint32_t corner) {
    const uint32_t sides[2] = {corner, cage->corners.items[corner].twin};
    for (int side = 0; side < 2; side++) {
        const float *here = record_at(cage, joined, sides[side]),
                    *across = record_at(cage, joined, tsr_cage_next(cage, sides[!side]));
        for (size_t k = joined->layout.rig_end; k < joined->layout.width; k++)
            if (here[k] != across[k]) return true;
    }
    return false;
}

/* Of the angle that faces a triangle's edge: the longest edge has the least. */
static double facing_cosine(const tsr_cage *cage, const tsr_joined *joined, uint32_t corner) {
    const uint32_t apex = tsr_cage_previous(cage, corner);
    return tsr_v3_dot(tsr_v3_unit(edge_from(cage, joined, apex, corner)),
                      tsr_v3_unit(edge_from(cage, joined, apex, tsr_cage_next(cage, corner))));
}

static uint32_t longest_edge(const tsr_cage *cage, const tsr_joined *joined, uint32_t face) {
    const uint32_t first = cage->faces.items[face].first;
    uint32_t longest = first;
    for (uint32_t i = first + 1; i < first + 3; i++)
        if (facing_cosine(cage, joined, i) < facing_cosine(cage, joined, longest)) longest = i;
    return longest;
}

/* Both triangles give the same answer. */
static uint32_t find_diagonal(const tsr_cage *cage, const tsr_joined *joined, uint32_t face) {
    const uint32_t edge = longest_edge(cage, joined, face), twin = cage->corners.items[edge].twin;
    if (twin == TSR_NO_TWIN) return TSR_NO_TWIN;
    const uint32_t other = cage->corners.items[twin].face;
    const bool is_diagonal =
        cage->faces.items[face].part == cage->faces.items[other].part &&
        longest_edge(cage, joined, other) == twin && !tsr_cage_is_seam(cage, joined, edge) &&
        facing_cosine(cage, joined, edge) + facing_cosine(cage, joined, twin) < MOST_FACING_COSINES &&
        tsr_v3_dot(tsr_cage_face_normal(cage, joined, face), tsr_cage_face_normal(cage, joined, other)) >
            LEAST_FOLD_COSINE;
    return is_diagonal ? edge : TSR_NO_TWIN;
}

static bool find_quads(const tsr_joined *joined, int threads, tsr_cage *cage, tsr_error *err) {
    enum { FEW_FACES = 4096 };
    uint32_t *diagonals = tsr_alloc(cage->faces.count, sizeof *diagonals);
    if (!diagonals) return tsr_fail_memory(err);
#pragma omp parallel for num_threads(threads) if (cage->faces.count > FEW_FACES)
    for (size_t face = 0; face < cage->faces.count; face++)
        diagonals[face] = find_diagonal(cage, joined, (uint32_t)face);
    const bool ok = rebuild(cage, diagonals, err);
    tsr_free(diagonals);
    return ok;
}

bool tsr_cage_build(const tsr_joined *joined, int threads, tsr_cage *cage, tsr_error *err) {
    *cage = (tsr_cage){0};
    if (!read_faces(joined, cage)) return tsr_fail_memory(err);
    return find_twins(cage, err) && weld_open_edges(joined, threads, cage, err) &&
           (joined->face_points || find_quads(joined, threads, cage, err));
}

void tsr_cage_free(tsr_cage *cage) {
    tsr_free(cage->corners.items);
    tsr_free(cage->faces.items);
    *cage = (tsr_cage){0};
}
