#include "geometry/clusters.h"

#include "base/maths.h"

#include <string.h>

enum { TRIANGLES_PER_TASK = 1 << 16, CLUSTERS_PER_TASK = 1 << 10, VERTEX_SLOTS = 1024 };

static const float *corner_position(const tsr_geometry *geometry, size_t triangle, int corner) {
    return geometry->positions + 3 * tsr_corner_vertex(geometry, triangle, (size_t)corner);
}

static bool build_tree(tsr_bvh *bvh, const tsr_geometry *geometry) {
    float(*centers)[3] = tsr_alloc(geometry->primitive_count, sizeof *centers);
    if (!centers) return false;
#pragma omp taskloop grainsize(TRIANGLES_PER_TASK)
    for (uint32_t triangle = 0; triangle < geometry->primitive_count; triangle++) {
        tsr_bounds bounds = tsr_bounds_empty();
        for (int corner = 0; corner < 3; corner++)
            tsr_bounds_add(&bounds, corner_position(geometry, triangle, corner));
        for (int axis = 0; axis < 3; axis++)
            centers[triangle][axis] = 0.5f * bounds.min[axis] + 0.5f * bounds.max[axis];
    }
    const bool ok =
        tsr_bvh_build(bvh, (const float(*)[3])centers, geometry->primitive_count, TSR_CLUSTER_PRIMITIVES);
    tsr_free(centers);
    return ok;
}

/* Numbers the cluster's vertices and returns their count. A clash in the table only stores a vertex twice. */
static uint32_t number_corners(tsr_clusters *clusters, const tsr_geometry *geometry, size_t cluster) {
    uint8_t last_number[VERTEX_SLOTS] = {0};
    uint32_t vertices[TSR_CLUSTER_VERTICES + 1] = {UINT32_MAX}, count = 0;
    const uint32_t *starts = clusters->bvh.leaf_starts.items;
    for (uint32_t i = starts[cluster]; i < starts[cluster + 1]; i++) {
        for (int corner = 0; corner < 3; corner++) {
            const uint32_t vertex =
                (uint32_t)tsr_corner_vertex(geometry, clusters->bvh.items[i], (size_t)corner);
            uint8_t *number = &last_number[(vertex * 0x9e3779b1u) / (UINT32_MAX / VERTEX_SLOTS + 1)];
            const bool is_new = vertices[*number] != vertex;
            vertices[count] = vertex;
            *number = is_new ? (uint8_t)count : *number;
            count += is_new;
            clusters->corners[corner][i] = *number;
        }
    }
    return count;
}

static tsr_bounds copy_positions(tsr_clusters *clusters, const tsr_geometry *geometry, size_t cluster) {
    const uint32_t *starts = clusters->bvh.leaf_starts.items;
    const size_t count = clusters->vertex_starts[cluster + 1] - clusters->vertex_starts[cluster];
    float *coordinates = clusters->coordinates + 3 * (size_t)clusters->vertex_starts[cluster];
    uint32_t vertices[TSR_CLUSTER_VERTICES] = {0};
    for (uint32_t i = starts[cluster]; i < starts[cluster + 1]; i++)
        for (size_t corner = 0; corner < 3; corner++)
            vertices[clusters->corners[corner][i]] =
                (uint32_t)tsr_corner_vertex(geometry, clusters->bvh.items[i], corner);
    tsr_bounds bounds = tsr_bounds_empty();
    for (size_t i = 0; i < count; i++) {
        const float *position = geometry->positions + 3 * (size_t)vertices[i];
        tsr_bounds_add(&bounds, position);
        for (size_t axis = 0; axis < 3; axis++)
            coordinates[axis * count + i] = position[axis];
    }
    return bounds;
}

static bool lay_out(tsr_clusters *clusters, const tsr_geometry *geometry) {
    const size_t count = tsr_bvh_leaf_count(&clusters->bvh);
    const size_t stride = geometry->primitive_count;
    uint8_t *corners = tsr_alloc_zeroed(3 * stride + TSR_ALIGNMENT, 1);
    for (size_t corner = 0; corners && corner < 3; corner++)
        clusters->corners[corner] = corners + corner * stride;
    uint32_t *starts = clusters->vertex_starts = tsr_alloc_zeroed(count + 1, sizeof *starts);
    if (!corners || !starts) return false;
#pragma omp taskloop grainsize(CLUSTERS_PER_TASK)
    for (size_t cluster = 0; cluster < count; cluster++)
        starts[cluster + 1] = number_corners(clusters, geometry, cluster);
    for (size_t cluster = 0; cluster < count; cluster++)
        starts[cluster + 1] += starts[cluster];
    const size_t floats = 3 * (size_t)starts[count];
    clusters->coordinates = tsr_alloc(floats * sizeof(float) + TSR_ALIGNMENT, 1);
    if (clusters->coordinates) memset(clusters->coordinates + floats, 0, TSR_ALIGNMENT);
    return clusters->coordinates != NULL;
}

void tsr_clusters_fit(tsr_clusters *clusters, const tsr_bounds *bounds) {
    tsr_bvh_fit(&clusters->bvh, bounds);
    const tsr_bounds *all = &clusters->bvh.nodes.items[0].bounds;
    clusters->box = (tsr_box){tsr_v3_from_floats(all->min), tsr_v3_from_floats(all->max)};
    const tsr_vec3 size = tsr_v3_sub(clusters->box.max, clusters->box.min);
    clusters->flat = size.x == 0 || size.y == 0 || size.z == 0;
}

static bool fill(tsr_clusters *clusters, const tsr_geometry *geometry) {
    const size_t count = tsr_bvh_leaf_count(&clusters->bvh);
    tsr_bounds *bounds = tsr_alloc(count, sizeof *bounds);
    if (!bounds) return false;
#pragma omp taskloop grainsize(CLUSTERS_PER_TASK)
    for (size_t cluster = 0; cluster < count; cluster++)
        bounds[cluster] = copy_positions(clusters, geometry, cluster);
    tsr_clusters_fit(clusters, bounds);
    tsr_free(bounds);
    return true;
}

static uint64_t hash_position(const float position[3]) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float value = position[axis] + 0.0f; /* -0 becomes 0 */
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash + bits + 1) * 0x9E3779B97F4A7C15u;
        hash ^= hash >> 32;
    }
    return hash;
}

/* On a closed surface each edge is run once in each direction, and its two terms cancel. */
static bool is_closed(const tsr_geometry *geometry) {
    uint64_t sum = 0;
    for (uint32_t triangle = 0; triangle < geometry->primitive_count; triangle++) {
        for (int corner = 0; corner < 3; corner++) {
            const uint64_t from = hash_position(corner_position(geometry, triangle, corner));
            const uint64_t to = hash_position(corner_position(geometry, triangle, (corner + 1) % 3));
            sum += from * (to >> 32) - to * (from >> 32);
        }
    }
    return sum == 0;
}

/* Small, closed, and with no vertex in front of any face. */
static bool is_convex(const tsr_clusters *clusters, const tsr_geometry *geometry) {
    const tsr_vec3 size = tsr_v3_sub(clusters->box.max, clusters->box.min);
    if (geometry->type != TSR_TRIANGLES || geometry->primitive_count > TSR_CLUSTER_PRIMITIVES ||
        !is_closed(geometry))
        return false;
    for (uint32_t triangle = 0; triangle < geometry->primitive_count; triangle++) {
        const tsr_vec3 a = tsr_v3_from_floats(corner_position(geometry, triangle, 0));
        const tsr_vec3 ab = tsr_v3_sub(tsr_v3_from_floats(corner_position(geometry, triangle, 1)), a);
        const tsr_vec3 ac = tsr_v3_sub(tsr_v3_from_floats(corner_position(geometry, triangle, 2)), a);
        const tsr_vec3 normal = tsr_v3_unit(tsr_v3_cross(ab, ac));
        const double limit = tsr_v3_dot(normal, a) + 1e-6 * tsr_v3_length(size);
        if (tsr_clusters_reach(clusters, normal, limit) > limit) return false;
    }
    return true;
}

tsr_clusters *tsr_clusters_build(const tsr_geometry *geometry) {
    tsr_clusters *clusters = tsr_alloc_zeroed(1, sizeof *clusters);
    if (!clusters || !build_tree(&clusters->bvh, geometry) || !lay_out(clusters, geometry) ||
        !fill(clusters, geometry)) {
        tsr_clusters_free(clusters);
        return NULL;
    }
    clusters->convex = is_convex(clusters, geometry);
    return clusters;
}

void tsr_clusters_free(tsr_clusters *clusters) {
    if (!clusters) return;
    tsr_bvh_free(&clusters->bvh);
    tsr_free(clusters->corners[0]);
    tsr_free(clusters->vertex_starts);
    tsr_free(clusters->coordinates);
    tsr_free(clusters);
}

static double reach_of_cluster(const tsr_clusters *clusters, uint32_t cluster, tsr_vec3 direction,
                               double best) {
    const size_t count = clusters->vertex_starts[cluster + 1] - clusters->vertex_starts[cluster];
    const float *x = clusters->coordinates + 3 * (size_t)clusters->vertex_starts[cluster];
    for (size_t i = 0; i < count; i++) {
        const double reach = tsr_v3_dot(direction, tsr_v3(x[i], x[count + i], x[2 * count + i]));
        best = TSR_MAX(reach, best);
    }
    return best;
}

/* Takes the most promising child first, so that most others can be passed over. */
static double reach_of_node(const tsr_clusters *clusters, uint32_t index, tsr_vec3 direction, double best) {
    if (index & TSR_BVH_LEAF) return reach_of_cluster(clusters, index & ~TSR_BVH_LEAF, direction, best);
    const tsr_bvh_node *node = &clusters->bvh.nodes.items[index];
    double at_most[TSR_BVH_WIDTH] = {0};
    for (int i = 0; i < node->child_count; i++)
        for (int axis = 0; axis < 3; axis++)
            at_most[i] +=
                direction.at[axis] * node->center[axis][i] + fabs(direction.at[axis]) * node->extent[axis][i];
    for (;;) {
        int next = 0;
        for (int i = 1; i < node->child_count; i++)
            if (at_most[i] > at_most[next]) next = i;
        if (!(at_most[next] > best)) return best;
        best = reach_of_node(clusters, node->child[next], direction, best);
        at_most[next] = -INFINITY;
    }
}

double tsr_clusters_reach(const tsr_clusters *clusters, tsr_vec3 direction, double at_least) {
    return reach_of_node(clusters, 0, direction, at_least);
}
