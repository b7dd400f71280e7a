/* Hoppe et al. 1992, "Surface Reconstruction from Unorganized Points". The neighbours are found exactly,
 * with ties going to the earlier vertex, so the shape of the tree changes nothing. */
#include "geometry/point_normals.h"

#include "base/maths.h"
#include "base/quad.h"
#include "geometry/clusters.h"

#include <string.h>

enum { NEIGHBOURS = 10, CLUSTERS_PER_TASK = 64 };

typedef struct search {
    float at[3];
    float reach;                /* squared: no neighbour is farther */
    uint64_t ranks[NEIGHBOURS]; /* in order: a squared distance's bits above a vertex's number */
} search;

/* One for each point of a cluster, which all go through the tree together. */
typedef struct searches {
    const tsr_geometry *geometry;
    uint32_t cluster;
    size_t count;
    tsr_bounds bounds;
    float reach; /* the greatest of theirs */
    search items[TSR_CLUSTER_PRIMITIVES];
} searches;

/* A cluster's points, with room to round their count up. */
typedef struct points {
    size_t count;
    quad at[3][TSR_CLUSTER_PRIMITIVES / 4];
    uint32_t vertices[TSR_CLUSTER_PRIMITIVES];
    tsr_bounds bounds;
} points;

static void fetch_points(const tsr_geometry *geometry, uint32_t cluster, points *found) {
    const tsr_clusters *clusters = geometry->clusters;
    const uint32_t *starts = clusters->bvh.leaf_starts.items;
    const size_t stride = clusters->vertex_starts[cluster + 1] - clusters->vertex_starts[cluster];
    const float *coordinates = clusters->coordinates + 3 * (size_t)clusters->vertex_starts[cluster];
    *found = (points){.count = starts[cluster + 1] - starts[cluster], .bounds = tsr_bounds_empty()};
    for (size_t i = 0; i < found->count; i++) {
        const float *x = coordinates + clusters->corners[0][starts[cluster] + i];
        const float at[3] = {x[0], x[stride], x[2 * stride]};
        found->vertices[i] = geometry->indices[clusters->bvh.items[starts[cluster] + i]];
        tsr_bounds_add(&found->bounds, at);
        for (int axis = 0; axis < 3; axis++)
            found->at[axis][i / 4][i % 4] = at[axis];
    }
}

/* Squared, and never more than the distance between two points in them comes out. */
static float gap_between(const float *min, const float *max, const tsr_bounds *other) {
    float sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float gap = TSR_MAX(TSR_MAX(min[axis] - other->max[axis], other->min[axis] - max[axis]), 0.0f);
        sum += gap * gap;
    }
    return sum;
}

/* Once all neighbours are at the point itself, others there would change nothing. */
static bool is_within(float gap, float reach) {
    return gap <= reach && reach > 0;
}

static void consider(search *s, float distance, uint32_t vertex) {
    uint32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    uint64_t rank = (uint64_t)bits << 32 | vertex;
#pragma GCC unroll 16
    for (int i = 0; i < NEIGHBOURS; i++) {
        const uint64_t old = s->ranks[i];
        s->ranks[i] = TSR_MIN(old, rank);
        rank = TSR_MAX(old, rank);
    }
    bits = (uint32_t)(s->ranks[NEIGHBOURS - 1] >> 32);
    memcpy(&s->reach, &bits, sizeof bits);
}

/* Points follow a space-filling curve, so those just before `first` and after it are the likeliest. */
static void search_points(search *s, const points *among, size_t first) {
    const size_t quads = (among->count + 3) / 4;
    for (size_t n = 0, q = first / 4; n < quads; n++, q = q + 1 < quads ? q + 1 : 0) {
        const quad x = among->at[0][q] - s->at[0], y = among->at[1][q] - s->at[1],
                   z = among->at[2][q] - s->at[2];
        const quad distances = x * x + y * y + z * z;
        const quad_int is_near = distances <= s->reach;
        if (!(is_near[0] | is_near[1] | is_near[2] | is_near[3])) continue;
        for (size_t i = 4 * q; i < 4 * q + 4 && i < among->count; i++)
            if (is_near[i % 4]) consider(s, distances[i % 4], among->vertices[i]);
    }
}

static void search_cluster(searches *all, uint32_t cluster) {
    points among;
    fetch_points(all->geometry, cluster, &among);
    all->reach = 0;
    for (size_t i = 0; i < all->count; i++) {
        search *s = &all->items[i];
        if (is_within(gap_between(s->at, s->at, &among.bounds), s->reach))
            search_points(s, &among, cluster == all->cluster && i > 4 ? i - 4 : 0);
        all->reach = TSR_MAX(s->reach, all->reach);
    }
}

static void search_node(searches *all, uint32_t index) {
    const tsr_bvh_node *node = &all->geometry->clusters->bvh.nodes.items[index];
    float gaps[TSR_BVH_WIDTH] = {0};
    for (int i = 0; i < node->child_count; i++) {
        float min[3], max[3];
        for (int axis = 0; axis < 3; axis++) {
            min[axis] = node->center[axis][i] - node->extent[axis][i];
            max[axis] = node->center[axis][i] + node->extent[axis][i];
        }
        gaps[i] = gap_between(min, max, &all->bounds);
    }
    for (int round = 0; round < node->child_count; round++) {
        int next = 0;
        for (int i = 1; i < node->child_count; i++)
            if (gaps[i] < gaps[next]) next = i;
        if (!is_within(gaps[next], all->reach) || gaps[next] == INFINITY) return;
        gaps[next] = INFINITY;
        const uint32_t child = node->child[next];
        if (!(child & TSR_BVH_LEAF))
            search_node(all, child);
        else if ((child & ~TSR_BVH_LEAF) != all->cluster)
            search_cluster(all, child & ~TSR_BVH_LEAF);
    }
}

/* The direction of least spread is that of greatest stretch in the covariance's adjugate. */
static tsr_vec3 fit_plane(const tsr_geometry *geometry, const search *s) {
    tsr_vec3 sum = {0}, rows[3] = {0};
    for (int i = 0; i < NEIGHBOURS; i++) {
        const tsr_vec3 offset =
            tsr_v3_sub(tsr_v3_from_floats(geometry->positions + 3 * (size_t)(uint32_t)s->ranks[i]),
                       tsr_v3_from_floats(s->at));
        sum = tsr_v3_add(sum, offset);
        for (int axis = 0; axis < 3; axis++)
            rows[axis] = tsr_v3_add(rows[axis], tsr_v3_scale(offset, offset.at[axis]));
    }
    const double size = rows[0].x + rows[1].y + rows[2].z;
    for (int axis = 0; axis < 3 && size > 0; axis++)
        rows[axis] =
            tsr_v3_scale(tsr_v3_sub(rows[axis], tsr_v3_scale(sum, sum.at[axis] / NEIGHBOURS)), 1 / size);
    const tsr_vec3 adjugate[3] = {tsr_v3_cross(rows[1], rows[2]), tsr_v3_cross(rows[2], rows[0]),
                                  tsr_v3_cross(rows[0], rows[1])};
    const int longest = adjugate[0].x > adjugate[1].y ? 0 : 1;
    tsr_vec3 normal = adjugate[adjugate[longest].at[longest] > adjugate[2].z ? longest : 2];
    for (int round = 0; round < 2; round++)
        normal = tsr_v3(tsr_v3_dot(adjugate[0], normal), tsr_v3_dot(adjugate[1], normal),
                        tsr_v3_dot(adjugate[2], normal));
    return tsr_v3_length(normal) > 0 ? tsr_v3_unit(normal) : tsr_v3(0, 1, 0);
}

static void fit_cluster(const tsr_geometry *geometry, uint32_t cluster, float (*by_point)[3]) {
    points own;
    fetch_points(geometry, cluster, &own);
    searches all = {geometry, cluster, own.count, own.bounds};
    for (size_t i = 0; i < own.count; i++) {
        search *s = &all.items[i];
        for (int axis = 0; axis < 3; axis++)
            s->at[axis] = own.at[axis][i / 4][i % 4];
        s->reach = INFINITY;
        for (int k = 0; k < NEIGHBOURS; k++)
            s->ranks[k] = (uint64_t)0x7f800000 << 32 | own.vertices[i]; /* itself, infinitely far */
    }
    search_cluster(&all, cluster);
    search_node(&all, 0);
    for (size_t i = 0; i < own.count; i++) {
        const tsr_vec3 normal = fit_plane(geometry, &all.items[i]);
        for (int axis = 0; axis < 3; axis++)
            by_point[i][axis] = (float)normal.at[axis];
    }
}

bool tsr_geometry_add_point_normals(tsr_geometry *geometry, tsr_arena *arena, tsr_error *err) {
    const tsr_bvh *bvh = &geometry->clusters->bvh;
    /* Points may share a vertex, so tasks do not write to the vertices. */
    float(*by_point)[3] = tsr_alloc(geometry->primitive_count, sizeof *by_point);
    float *normals = by_point ? tsr_arena_alloc(arena, geometry->vertex_count, sizeof *by_point) : NULL;
    if (normals) {
#pragma omp taskloop grainsize(CLUSTERS_PER_TASK)
        for (uint32_t cluster = 0; cluster < tsr_bvh_leaf_count(bvh); cluster++)
            fit_cluster(geometry, cluster, by_point + bvh->leaf_starts.items[cluster]);
        for (uint32_t i = 0; i < geometry->primitive_count; i++)
            memcpy(normals + 3 * (size_t)geometry->indices[bvh->items[i]], by_point[i], sizeof *by_point);
    }
    tsr_free(by_point);
    geometry->normals = normals;
    return normals || tsr_fail_memory(err);
}
