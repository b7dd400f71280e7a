/* Finds the clusters that a tile may see. Each tile walks the tree of draws, and then each draw's
 * tree of clusters, from front to back, skipping what lies outside it or behind what it has drawn.
 * So nothing is binned beforehand, and hidden geometry is never transformed. */
#include "raster/drawing.h"

#include "base/maths.h"
#include "geometry/clusters.h"

/* Linear functions of a point, which bound a box: four that are positive inside the tile's sides,
 * in pixels times the homogeneous coordinate, and the distance along the view. */
enum { LEFT, TOP, RIGHT, BOTTOM, DISTANCE, MEASURES };
/* One more, for a view with clip planes: the height over the last, which is a mirror's if there is one. */
enum { CUT = MEASURES };

/* Boxes are taken this many pixels larger, for the snapping of vertices. */
static const double MARGIN = 1.0 / 16;
/* More than the relative error of transforming a vertex in floats. */
static const double ROUNDING = 0x1p-20;

typedef struct tree_walk {
    tsr_tile *tile;
    const tsr_bvh *bvh;
    float measures[MEASURES + 1][4];
    float slack[MEASURES + 1], margin;
    tsr_depth_lift lift;
    void (*visit_leaf)(const struct tree_walk *walk, uint32_t leaf);
    const void *context;
} tree_walk;

typedef struct child_views {
    _Alignas(vf) int32_t sides[4][TSR_BVH_WIDTH]; /* the first and last pixels that each may touch */
    float nearest[TSR_BVH_WIDTH];
} child_views;

static void aim_cut(tree_walk *walk, const tsr_affine *to_clip) {
    const tsr_clip_space *clip = &walk->tile->job->clip;
    const tsr_bounds *bounds = &walk->bvh->nodes.items[0].bounds;
    const float *plane = clip->planes[clip->plane_count - 1];
    double size = fabsf(plane[3]);
    for (int i = 0; i < 4; i++) {
        double sum = i == 3 ? plane[3] : 0;
        for (int row = 0; row < 3; row++) {
            sum += plane[row] * to_clip->m[row][i];
            size += (i < 3 ? TSR_MAX(-bounds->min[i], bounds->max[i]) : 1) *
                    fabs(plane[row] * to_clip->m[row][i]);
        }
        walk->measures[CUT][i] = (float)sum;
    }
    walk->slack[CUT] = (float)(2 * ROUNDING * size);
}

static void aim_walk(tree_walk *walk, const tsr_affine *to_clip, float stroke_width) {
    const float stroke = stroke_width * walk->tile->job->pixel_size;
    walk->lift = tsr_lift_for_stroke(&walk->tile->job->view, stroke);
    /* A stroke's corner is 0.71 of its width from its vertex. */
    const double margin = MARGIN + 0.75 * stroke;
    walk->margin = (float)margin;
    const tsr_view *view = &walk->tile->job->view;
    const tsr_rect *rect = &walk->tile->rect;
    const tsr_bounds *bounds = &walk->bvh->nodes.items[0].bounds;
    const double low[2] = {rect->x - view->width / 2.0 - margin, rect->y - view->height / 2.0 - margin};
    const double high[2] = {low[0] + rect->width + 2 * margin, low[1] + rect->height + 2 * margin};
    double side_size = 0, distance_size = 0;
    for (int i = 0; i < 4; i++) {
        const double reach = i < 3 ? TSR_MAX(-bounds->min[i], bounds->max[i]) : 1;
        const double w = view->orthographic ? i == 3 : to_clip->m[2][i];
        for (int axis = 0; axis < 2; axis++) {
            const double pixels = to_clip->m[axis][i] * (1.0 / TSR_SUBPIXELS);
            walk->measures[LEFT + axis][i] = (float)(pixels - low[axis] * w);
            walk->measures[RIGHT + axis][i] = (float)(high[axis] * w - pixels);
            side_size += reach * (fabs(pixels) + (fabs(low[axis]) + TSR_TILE_SIZE) * fabs(w));
        }
        walk->measures[DISTANCE][i] = (float)to_clip->m[2][i];
        distance_size += reach * fabs(to_clip->m[2][i]);
    }
    for (int measure = 0; measure < MEASURES; measure++)
        walk->slack[measure] = (float)(ROUNDING * (measure == DISTANCE ? distance_size : side_size));
    if (view->clip_plane_count) aim_cut(walk, to_clip);
}

TSR_INLINE void measure_boxes(const tree_walk *walk, const tsr_bvh_node *node, int first, int measure,
                              vf *least, vf *most) {
    const float *row = walk->measures[measure];
    vf middle = vf_splat(row[3]), spread = vf_splat(walk->slack[measure]);
    TSR_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        middle += row[axis] * vf_load(node->center[axis] + first);
        spread += fabsf(row[axis]) * vf_load(node->extent[axis] + first);
    }
    *least = middle - spread;
    *most = middle + spread;
}

/* Returns a bit for each of LANES children that may reach into the tile. */
TSR_INLINE unsigned view_children(const tree_walk *walk, const tsr_bvh_node *node, int first,
                                  child_views *views) {
    const tsr_view *view = &walk->tile->job->view;
    vf least[MEASURES], most[MEASURES];
    vi outside = {0};
    TSR_UNROLL
    for (int measure = 0; measure < MEASURES; measure++) {
        measure_boxes(walk, node, first, measure, &least[measure], &most[measure]);
        outside |= most[measure] < (measure == DISTANCE ? view->near : 0);
    }
    if (view->clip_plane_count) {
        vf lowest, highest;
        measure_boxes(walk, node, first, CUT, &lowest, &highest);
        outside |= highest < 0;
    }
    if (walk->tile->job->draws_all) outside = (vi){0};
    if (vi_all(outside)) return 0;
    const vf distance = vf_at_least(least[DISTANCE], view->near);
    const vf inverse_w = view->orthographic ? vf_splat(1) : 1 / vf_max(most[DISTANCE], distance);
    *(vf *)(views->nearest + first) =
        (view->orthographic ? -distance : 1 / distance) * walk->lift.gain + walk->lift.offset;
    TSR_UNROLL
    for (int side = LEFT; side <= BOTTOM; side++) {
        const int last = (side % 2 ? walk->tile->rect.height : walk->tile->rect.width) - 1;
        const vi gap = vi_truncate(vf_clamp(least[side] * inverse_w - 2 * walk->margin, 0, (float)last));
        *(vi *)(views->sides[side] + first) = side < RIGHT ? gap : last - gap;
    }
    return vi_signs(~outside);
}

static bool is_hidden(tsr_tile *tile, const child_views *views, int child) {
    const int x0 = views->sides[LEFT][child], y0 = views->sides[TOP][child];
    const int x1 = TSR_MAX(views->sides[RIGHT][child], x0), y1 = TSR_MAX(views->sides[BOTTOM][child], y0);
    return !tile->job->draws_all && tsr_tile_hides(tile, (tsr_span){x0, y0, x1, y1}, views->nearest[child]);
}

static int take_nearest(uint64_t *children, const child_views *views) {
    int nearest = __builtin_ctzll(*children);
    FOR_EACH_BIT (child, *children & (*children - 1))
        nearest = views->nearest[child] > views->nearest[nearest] ? (int)child : nearest;
    *children &= ~((uint64_t)1 << nearest);
    return nearest;
}

static void walk_node(const tree_walk *walk, uint32_t index) {
    const tsr_bvh_node *node = &walk->bvh->nodes.items[index];
    child_views views;
    uint64_t children = 0;
    for (int first = 0; first < node->child_count; first += LANES)
        children |= (uint64_t)view_children(walk, node, first, &views) << first;
    children &= ((uint64_t)1 << node->child_count) - 1;
    while (children && !walk->tile->out_of_memory) {
        const int child = take_nearest(&children, &views);
        if (is_hidden(walk->tile, &views, child)) continue;
        if (node->child[child] & TSR_BVH_LEAF)
            walk->visit_leaf(walk, node->child[child] & ~TSR_BVH_LEAF);
        else
            walk_node(walk, node->child[child]);
    }
}

static void visit_cluster(const tree_walk *walk, uint32_t cluster) {
    tsr_draw_cluster(walk->context, cluster);
}

typedef struct draw_filter {
    const tsr_draw_tree *tree;
    tsr_raster_mode mode;
    const tsr_draw *omitted;
} draw_filter;

static bool keeps_layers(tsr_raster_mode mode) {
    return mode == TSR_RASTER_LAYERS || mode == TSR_RASTER_GLASS;
}

static tsr_fate fate_for(tsr_raster_mode mode, const tsr_material *material) {
    if (mode == TSR_RASTER_GLASS && material->alpha_mode != TSR_ALPHA_OPAQUE) return KEEP_UNMASKED_LAYERS;
    if (keeps_layers(mode)) return KEEP_LAYERS;
    if (material->alpha_mode != TSR_ALPHA_OPAQUE) return KEEP_UNMASKED;
    return mode == TSR_RASTER_SHADOW ? KEEP_DEPTH : KEEP_NEAREST;
}

static void visit_draw(const tree_walk *draws, uint32_t leaf) {
    const draw_filter *filter = draws->context;
    tsr_tile *tile = draws->tile;
    const tsr_draw *draw = &filter->tree->draws[filter->tree->bvh.items[leaf]];
    const tsr_material *material = draw->material;
    const bool is_shadow = filter->mode == TSR_RASTER_SHADOW;
    if (draw == filter->omitted || (is_shadow && !tsr_draw_casts_shadow(draw))) return;
    if (tile->job->omits_water && tsr_material_is_water(material)) return;
    const bool is_peeled = filter->mode == TSR_RASTER_GLASS;
    if (is_peeled ? !tsr_draw_is_glass(draw) : tile->job->omits_glass && tsr_draw_is_glass(draw)) return;
    /* The front of solid glass answers for the whole way through it. */
    const bool has_back = material->double_sided && !(is_peeled && material->thickness > 0);
    tsr_drawing drawing = {
        .tile = tile,
        .fate = fate_for(filter->mode, material),
        .draw = draw,
        .draw_number = (uint32_t)tile->draws.count,
        .mirrored = tile->job->clip.mirrored != (tsr_affine_determinant(&draw->to_world) < 0),
        .culls_back = !has_back && !tile->job->draws_backs && draw->geometry->type == TSR_TRIANGLES,
    };
    if (!TSR_LIST_PUSH(&tile->draws, (tsr_tile_draw){draw, (uint32_t)tile->triangles.count})) {
        tile->out_of_memory = true;
        return;
    }
    const tsr_affine to_clip = tsr_affine_multiply(&tile->job->clip.from_world, &draw->to_world);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            drawing.to_clip[row][column] = (float)to_clip.m[row][column];
    const tsr_bvh *bvh = &draw->geometry->clusters->bvh;
    if (tsr_bvh_leaf_count(bvh) == 1) {
        tsr_draw_cluster(&drawing, 0);
    } else {
        tree_walk clusters = {.tile = tile, .bvh = bvh, .visit_leaf = visit_cluster, .context = &drawing};
        aim_walk(&clusters, &to_clip, tsr_draw_stroke_width(draw));
        walk_node(&clusters, 0);
    }
    tile->draws.items[drawing.draw_number].end_id = (uint32_t)tile->triangles.count;
}

void tsr_tile_draw_tree(tsr_tile *tile, const tsr_draw_tree *tree, tsr_raster_mode mode,
                        const tsr_draw *omitted) {
    if (!tree->count) return;
    if (keeps_layers(mode)) {
        memset(tile->farthest_slab, TSR_NONE, sizeof tile->farthest_slab);
        memset(tile->is_jumbled, false, sizeof tile->is_jumbled);
    }
    const draw_filter filter = {tree, mode, omitted};
    tsr_affine to_clip = tile->job->clip.from_world;
    const tsr_vec3 origin = tsr_affine_point(&to_clip, tree->origin);
    for (int row = 0; row < 3; row++)
        to_clip.m[row][3] = origin.at[row];
    tree_walk draws = {.tile = tile, .bvh = &tree->bvh, .visit_leaf = visit_draw, .context = &filter};
    aim_walk(&draws, &to_clip, tree->widest_stroke);
    walk_node(&draws, 0);
    if (keeps_layers(mode) && tile->slab_in_front.count) tsr_tile_sort_layers(tile);
}
