/* Projects a cluster's vertices, a vector at a time, and clips the few triangles that need it. */
#include "raster/drawing.h"

#include "base/lane_maths.h"
#include "base/maths.h"

/* What projection reads, copied so that it can stay in registers. */
typedef struct projection {
    float near;
    bool is_orthographic;
    int32_t to_tile[2];
} projection;

typedef struct projected {
    vi at[2];
    vf depth;
    vi is_safe; /* well inside the near plane and the guard band */
} projected;

TSR_INLINE projection projection_into(const tsr_tile *tile) {
    const tsr_view *view = &tile->job->view;
    return (projection){view->near,
                        view->orthographic,
                        {(view->width - 2 * tile->rect.x) * (TSR_SUBPIXELS / 2),
                         (view->height - 2 * tile->rect.y) * (TSR_SUBPIXELS / 2)}};
}

TSR_INLINE vf3 to_clip_space(const tsr_drawing *drawing, vf3 position) {
    return (vf3){vf3_apply_row(drawing->to_clip[0], position), vf3_apply_row(drawing->to_clip[1], position),
                 vf3_apply_row(drawing->to_clip[2], position)};
}

/* Points that are not finite are outside every plane. */
static vi planes_outside(const tsr_clip_space *space, const vf3 *clip) {
    vi outside = {0};
    for (int i = 0; i < space->plane_count; i++)
        outside |= ~(vf3_apply_row(space->planes[i], *clip) >= 0) & (1 << i);
    return outside;
}

/* Snaps to the subpixel grid of the whole picture, so that every tile sees the same vertex. */
TSR_INLINE projected project(projection lens, vf3 clip) {
    const float guard = (float)TSR_GUARD_BAND * TSR_SUBPIXELS;
    const vf distance = vf_at_least(clip.z, lens.near),
             inverse_w = lens.is_orthographic ? vf_splat(1) : 1 / distance;
    const vf x = vf_clamp(clip.x * inverse_w, -guard, guard), y = vf_clamp(clip.y * inverse_w, -guard, guard);
    return (projected){{vi_round(x) + lens.to_tile[0], vi_round(y) + lens.to_tile[1]},
                       lens.is_orthographic ? -distance : inverse_w,
                       (vf_max(vf_abs(x), vf_abs(y)) < guard - TSR_SUBPIXELS) & (clip.z >= lens.near)};
}

/* Returns false if the cluster turns out to be hidden or to miss the tile: its vertices bound it much
 * more tightly than its box did. */
static bool project_cluster(const tsr_drawing *drawing, tsr_cluster_view *cluster) {
    tsr_tile *tile = drawing->tile;
    const projection lens = projection_into(tile);
    const size_t count = cluster->vertex_count;
    const float *x = cluster->coordinates, *y = x + count, *z = y + count;
    vf3 clip[TSR_CLUSTER_VERTICES / LANES];
    for (size_t i = 0; i < count; i += LANES)
        clip[i / LANES] = to_clip_space(drawing, (vf3){vf_load(x + i), vf_load(y + i), vf_load(z + i)});
    vi least[4] = {vi_splat(INT32_MAX), vi_splat(INT32_MAX), vi_splat(INT32_MAX), vi_splat(INT32_MAX)},
       is_safe = vi_splat(-1);
    vf nearest = vf_splat(-INFINITY);
    for (size_t i = 0; i < count; i += LANES) {
        const projected p = project(lens, clip[i / LANES]);
        const vi is_spare = vi_lane_numbers() >= (int32_t)(count - i), unless_spare = is_spare & (1 << 30);
        const bool needs_planes = !vi_all(p.is_safe | is_spare) || tile->job->view.clip_plane_count;
        const vi outside = needs_planes ? planes_outside(&tile->job->clip, &clip[i / LANES]) : (vi){0};
        vi_store_as_rows(cluster->screen + i, (vi[]){p.at[0], p.at[1], (vi)p.depth, outside});
        is_safe &= p.is_safe | is_spare;
        nearest = vf_max(vf_select(is_spare, nearest, p.depth), nearest);
        TSR_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            least[axis] = vi_min(least[axis], unless_spare + p.at[axis]);
            least[2 + axis] = vi_min(least[2 + axis], unless_spare - p.at[axis]);
        }
    }
    if (!vi_all(is_safe) || tile->job->draws_all || drawing->draw->geometry->type != TSR_TRIANGLES)
        return true;
    const quad_int pixels = vi_least_of_each(least) * (quad_int){1, 1, -1, -1} >> TSR_SUBPIXEL_BITS;
    const tsr_span span = {TSR_MAX(pixels[0], 0), TSR_MAX(pixels[1], 0),
                           TSR_MIN(pixels[2], tile->rect.width - 1),
                           TSR_MIN(pixels[3], tile->rect.height - 1)};
    return span.x0 <= span.x1 && span.y0 <= span.y1 && !tsr_tile_hides(tile, span, vf_greatest(nearest));
}

/* Whether all three corners lie beyond one side of the tile, which saves clipping in most tiles. */
static bool misses_tile(const tsr_tile *tile, const tsr_vec3 corners[3]) {
    const projection lens = projection_into(tile);
    unsigned beyond_all = ~0u;
    for (int i = 0; i < 3; i++) {
        const double w = lens.is_orthographic ? 1 : corners[i].z;
        unsigned beyond = 0;
        for (int axis = 0; axis < 2; axis++) {
            beyond |= (unsigned)(corners[i].at[axis] < (-TSR_SUBPIXELS - lens.to_tile[axis]) * w) << axis;
            beyond |= (unsigned)(corners[i].at[axis] >
                                 ((TSR_TILE_SIZE + 1) * TSR_SUBPIXELS - lens.to_tile[axis]) * w)
                      << (2 + axis);
        }
        beyond_all &= beyond;
    }
    return beyond_all;
}

/* With the same sums as project_cluster(), so that a corner that is not cut lands where it would have. */
static void corners_in_clip_space(const tsr_drawing *drawing, const tsr_cluster_view *cluster, int primitive,
                                  tsr_vec3 corners[3]) {
    for (int i = 0; i < 3; i++) {
        const float *x = cluster->coordinates + cluster->corners[i][primitive] / 2;
        const vf3 clip = to_clip_space(
            drawing, vf3_splat((float[]){x[0], x[cluster->vertex_count], x[2 * cluster->vertex_count]}));
        corners[i] = tsr_v3(clip.x[0], clip.y[0], clip.z[0]);
    }
}

static tsr_screen_vertex project_point(const tsr_tile *tile, tsr_vec3 clip) {
    const projected p =
        project(projection_into(tile), vf3_splat((float[]){(float)clip.x, (float)clip.y, (float)clip.z}));
    return (tsr_screen_vertex){p.at[0][0], p.at[1][0], p.depth[0], 0};
}

static void draw_clipped(const tsr_drawing *drawing, const tsr_cluster_view *cluster, int triangle,
                         unsigned planes) {
    tsr_vec3 polygon[TSR_MAX_POLYGON];
    corners_in_clip_space(drawing, cluster, triangle, polygon);
    if (misses_tile(drawing->tile, polygon)) return;
    const int count = tsr_clip_triangle(&drawing->tile->job->clip, planes, polygon);
    tsr_screen_vertex fan[TSR_MAX_POLYGON];
    for (int i = 0; i < count; i++) {
        fan[i] = project_point(drawing->tile, polygon[i]);
        if (i >= 2)
            tsr_draw_large_triangle(drawing, &fan[0], &fan[i - 1], &fan[i], cluster->primitives[triangle]);
    }
}

bool tsr_clip_stroke(const tsr_drawing *drawing, const tsr_cluster_view *cluster, int line,
                     tsr_screen_vertex ends[2]) {
    tsr_vec3 corners[3];
    corners_in_clip_space(drawing, cluster, line, corners);
    if (!tsr_clip_line(&drawing->tile->job->clip, corners)) return false;
    for (int i = 0; i < 2; i++)
        ends[i] = project_point(drawing->tile, corners[i]);
    return true;
}

void tsr_draw_alone(const tsr_drawing *drawing, const tsr_cluster_view *cluster, int triangle) {
    const tsr_screen_vertex *a = cluster->screen + cluster->corners[0][triangle] / 2;
    const tsr_screen_vertex *b = cluster->screen + cluster->corners[1][triangle] / 2;
    const tsr_screen_vertex *c = cluster->screen + cluster->corners[2][triangle] / 2;
    const unsigned planes = a->outside | b->outside | c->outside;
    if (planes)
        draw_clipped(drawing, cluster, triangle, planes);
    else
        tsr_draw_large_triangle(drawing, a, b, c, cluster->primitives[triangle]);
}

void tsr_draw_cluster(const tsr_drawing *drawing, uint32_t number) {
    tsr_tile *tile = drawing->tile;
    const tsr_clusters *clusters = drawing->draw->geometry->clusters;
    const uint32_t first = clusters->bvh.leaf_starts.items[number];
    tsr_cluster_view cluster;
    cluster.count = (int)(clusters->bvh.leaf_starts.items[number + 1] - first);
    cluster.primitives = clusters->bvh.items + first;
    cluster.coordinates = clusters->coordinates + 3 * (size_t)clusters->vertex_starts[number];
    cluster.vertex_count = clusters->vertex_starts[number + 1] - clusters->vertex_starts[number];
    for (int i = 0; i < 3; i++)
        __builtin_prefetch(clusters->corners[i] + first);
    if (!project_cluster(drawing, &cluster)) return;
    if (!TSR_LIST_RESERVE(&tile->triangles,
                          tile->triangles.count + (size_t)cluster.count * TSR_MAX_POLYGON)) {
        tile->out_of_memory = true;
        return;
    }
    for (int start = 0; start < cluster.count; start += LANES) {
        const vi is_present = vi_lane_numbers() < cluster.count - start;
        __builtin_prefetch(cluster.primitives + start);
        TSR_UNROLL
        for (int i = 0; i < 3; i++)
            vi_store(cluster.corners[i] + start,
                     2 * vi_load_bytes(clusters->corners[i] + first + start) & is_present);
    }
    if (drawing->draw->geometry->type == TSR_TRIANGLES)
        tsr_draw_triangles(drawing, &cluster);
    else
        tsr_draw_strokes(drawing, &cluster);
}
