#include "geometry/refit.h"

#include "base/quad.h"

#include <string.h>

/* A cluster's vertices lie all over the geometry's array, so each is asked for this much earlier. */
enum { LOOK_AHEAD = 48 };

static void list_vertices(uint32_t *vertices, const tsr_geometry *rest) {
    const tsr_clusters *clusters = rest->clusters;
    const uint32_t *starts = clusters->bvh.leaf_starts.items;
    for (size_t cluster = 0; cluster < tsr_bvh_leaf_count(&clusters->bvh); cluster++)
        for (uint32_t i = starts[cluster]; i < starts[cluster + 1]; i++)
            for (size_t corner = 0; corner < 3; corner++)
                vertices[clusters->vertex_starts[cluster] + clusters->corners[corner][i]] =
                    (uint32_t)tsr_corner_vertex(rest, clusters->bvh.items[i], corner);
}

bool tsr_refit_init(tsr_refit *refit, const tsr_geometry *rest) {
    const tsr_bvh *tree = &rest->clusters->bvh;
    const size_t count = tsr_bvh_leaf_count(tree), vertex_count = rest->clusters->vertex_starts[count];
    *refit = (tsr_refit){*rest->clusters, tsr_alloc_zeroed(vertex_count + LOOK_AHEAD, sizeof(uint32_t)),
                         tsr_alloc(count, sizeof(tsr_bounds))};
    tsr_clusters *own = &refit->clusters;
    own->convex = false;
    own->coordinates = tsr_alloc_zeroed(vertex_count * sizeof(float[3]) + TSR_ALIGNMENT, 1);
    own->bvh.nodes.items = tsr_alloc(tree->nodes.count, sizeof(tsr_bvh_node));
    if (!refit->vertices || !refit->bounds || !own->coordinates || !own->bvh.nodes.items) return false;
    memcpy(own->bvh.nodes.items, tree->nodes.items, tree->nodes.count * sizeof(tsr_bvh_node));
    list_vertices(refit->vertices, rest);
    return true;
}

void tsr_refit_move(tsr_refit *refit, const float *positions, size_t first, size_t end) {
    const uint32_t *starts = refit->clusters.vertex_starts;
    for (size_t cluster = first; cluster < end; cluster++) {
        const size_t count = starts[cluster + 1] - starts[cluster];
        const uint32_t *vertices = refit->vertices + starts[cluster];
        float *x = refit->clusters.coordinates + 3 * (size_t)starts[cluster];
        quad least = {INFINITY, INFINITY, INFINITY}, least_negated = least;
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(positions + 3 * (size_t)vertices[i + LOOK_AHEAD]);
            quad position;
            memcpy(&position, positions + 3 * (size_t)vertices[i], sizeof position);
            least = quad_min(least, position);
            least_negated = quad_min(least_negated, -position);
            x[i] = position[0];
            x[count + i] = position[1];
            x[2 * count + i] = position[2];
        }
        const quad greatest = -least_negated;
        refit->bounds[cluster] =
            (tsr_bounds){{least[0], least[1], least[2]}, {greatest[0], greatest[1], greatest[2]}};
    }
}

void tsr_refit_finish(tsr_refit *refit) {
    tsr_clusters_fit(&refit->clusters, refit->bounds);
}

void tsr_refit_free(tsr_refit *refit) {
    tsr_free(refit->clusters.coordinates);
    tsr_free(refit->clusters.bvh.nodes.items);
    tsr_free(refit->vertices);
    tsr_free(refit->bounds);
}
