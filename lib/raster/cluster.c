/* Projects a cluster's vertices and sifts its triangles, a vector of each at a time. Most triangles
 * end here: they face away, miss the tile or fall between samples. */
#include "raster/drawing.h"

#include "base/lane_maths.h"
#include "geometry/clusters.h"

typedef struct cluster_vertices {
    const float *coordinates;
    size_t count;
    tsr_screen_vertex screen[TSR_CLUSTER_VERTICES];
} cluster_vertices;

TSR_INLINE vf3 to_clip_space(const tsr_drawing *drawing, vf3 position) {
    return (vf3){vf3_apply_row(drawing->to_clip[0], position), vf3_apply_row(drawing->to_clip[1], position),
                 vf3_apply_row(drawing->to_clip[2], position)};
}

/* Points that are not finite are outside every plane. */
TSR_INLINE vi planes_outside(const tsr_clip_space *space, vf3 clip) {
    vi outside = {0};
    for (int i = 0; i < space->plane_count; i++)
        outside |= ~(vf3_apply_row(space->planes[i], clip) >= 0) & (1 << i);
    return outside;
}

/* Snaps to the subpixel grid of the whole picture, so that every tile sees the same vertex. */
TSR_INLINE void project(const tsr_tile *tile, vf3 clip, bool is_clipped, tsr_screen_vertex *screen) {
    const tsr_view *view = &tile->job->view;
    const float guard = (float)TSR_GUARD_BAND * TSR_SUBPIXELS, well_inside = guard - TSR_SUBPIXELS;
    const vf distance = vf_at_least(clip.z, view->near);
    const vf inverse_w = view->orthographic ? vf_splat(1) : 1 / distance;
    const vf x = clip.x * inverse_w, y = clip.y * inverse_w;
    const vi safe = (vf_abs(x) < well_inside) & (vf_abs(y) < well_inside) & (clip.z >= view->near);
    const bool needs_planes = !is_clipped && (!vi_all(safe) || view->clip_plane_count);
    const vi columns[4] = {
        vi_round(vf_clamp(x, -guard, guard)) + (view->width - 2 * tile->rect.x) * (TSR_SUBPIXELS / 2),
        vi_round(vf_clamp(y, -guard, guard)) + (view->height - 2 * tile->rect.y) * (TSR_SUBPIXELS / 2),
        (vi)(view->orthographic ? -distance : inverse_w),
        needs_planes ? planes_outside(&tile->job->clip, clip) : (vi){0},
    };
    vi_store_as_rows(screen, columns);
}

static void project_cluster(const tsr_drawing *drawing, cluster_vertices *vertices) {
    const float *x = vertices->coordinates, *y = x + vertices->count, *z = y + vertices->count;
    for (size_t i = 0; i < vertices->count; i += LANES) {
        const vf3 position = {vf_load(x + i), vf_load(y + i), vf_load(z + i)};
        project(drawing->tile, to_clip_space(drawing, position), false, vertices->screen + i);
    }
}

static void draw_clipped(const tsr_drawing *drawing, const cluster_vertices *vertices,
                         const int32_t corners[3], uint32_t primitive) {
    tsr_vec3 polygon[TSR_MAX_POLYGON];
    for (int i = 0; i < 3; i++) {
        const float *x = vertices->coordinates + corners[i];
        const vf3 clip =
            to_clip_space(drawing, vf3_splat((float[]){x[0], x[vertices->count], x[2 * vertices->count]}));
        polygon[i] = tsr_v3(clip.x[0], clip.y[0], clip.z[0]);
    }
    const tsr_screen_vertex *screen = vertices->screen;
    const unsigned planes =
        screen[corners[0]].outside | screen[corners[1]].outside | screen[corners[2]].outside;
    const int count = tsr_clip_triangle(&drawing->tile->job->clip, planes, polygon);
    tsr_screen_vertex fan[TSR_MAX_POLYGON + LANES];
    for (int first = 0; first < count; first += LANES) {
        vf3 clip = {0};
        for (int lane = 0; lane < LANES && first + lane < count; lane++) {
            const tsr_vec3 corner = polygon[first + lane];
            clip.x[lane] = (float)corner.x, clip.y[lane] = (float)corner.y, clip.z[lane] = (float)corner.z;
        }
        project(drawing->tile, clip, true, fan + first);
    }
    for (int i = 2; i < count; i++)
        tsr_triangle_drawer_for(drawing)(drawing, &fan[0], &fan[i - 1], &fan[i], primitive);
}

/* Whether a column or row of the tile's samples passes between the least and greatest of a, b and c. */
TSR_INLINE vi spans_samples(const tsr_tile *tile, vi a, vi b, vi c, int pixels) {
    const int first = tile->first_sample_offset, pitch = TSR_SUBPIXELS / tile->sample_count;
    const vi low = vi_max(vi_min(a, vi_min(b, c)) - first, (vi){0});
    const vi high = vi_min(vi_max(a, vi_max(b, c)) - first, vi_splat(pixels * TSR_SUBPIXELS - 1));
    return (high & -pitch) >= low;
}

/* Of LANES triangles, finds those to draw as they are, and those to clip first. */
TSR_INLINE void sift(const tsr_drawing *drawing, const tsr_screen_vertex *screen,
                     const int32_t *const corners[3], unsigned *whole, unsigned *cut) {
    vf a[4], b[4], c[4];
    vf_load_rows(screen, corners[0], sizeof *screen, a);
    vf_load_rows(screen, corners[1], sizeof *screen, b);
    vf_load_rows(screen, corners[2], sizeof *screen, c);
    const vi ax = (vi)a[0], ay = (vi)a[1], bx = (vi)b[0], by = (vi)b[1], cx = (vi)c[0], cy = (vi)c[1];
    const tsr_tile *tile = drawing->tile;
    vi wanted = spans_samples(tile, ax, bx, cx, tile->rect.width) &
                spans_samples(tile, ay, by, cy, tile->rect.height);
    if (drawing->culls_back) {
        /* The differences are exact, and rounding a product never reverses an order. */
        const vf one = vf_from_int(bx - ax) * vf_from_int(cy - ay),
                 other = vf_from_int(by - ay) * vf_from_int(cx - ax);
        wanted &= drawing->mirrored ? one >= other : one <= other;
    }
    const vi inside = ((vi)a[3] | (vi)b[3] | (vi)c[3]) == 0, gone = ((vi)a[3] & (vi)b[3] & (vi)c[3]) != 0;
    *whole = vi_signs(wanted & inside);
    *cut = vi_signs(~(inside | gone));
}

void tsr_draw_cluster(const tsr_drawing *drawing, uint32_t cluster) {
    tsr_tile *tile = drawing->tile;
    const tsr_clusters *clusters = drawing->draw->geometry->clusters;
    const uint32_t first = clusters->bvh.leaf_starts.items[cluster];
    const int count = (int)(clusters->bvh.leaf_starts.items[cluster + 1] - first);
    if (!TSR_LIST_RESERVE(&tile->triangles, tile->triangles.count + (size_t)count * TSR_MAX_POLYGON)) {
        tile->out_of_memory = true;
        return;
    }
    cluster_vertices vertices;
    vertices.coordinates = clusters->coordinates + 3 * (size_t)clusters->vertex_starts[cluster];
    vertices.count = clusters->vertex_starts[cluster + 1] - clusters->vertex_starts[cluster];
    project_cluster(drawing, &vertices);

    int32_t corners[3][TSR_CLUSTER_PRIMITIVES], whole[TSR_CLUSTER_PRIMITIVES + LANES];
    const uint32_t *primitives = clusters->bvh.items + first;
    int whole_count = 0;
    for (int start = 0; start < count; start += LANES) {
        for (int i = 0; i < 3; i++)
            vi_store(corners[i] + start, vi_load_bytes(clusters->corners[i] + first + start));
        const unsigned present = count - start < LANES ? (1u << (count - start)) - 1 : ALL_LANES;
        unsigned is_whole, is_cut;
        sift(drawing, vertices.screen,
             (const int32_t *[]){corners[0] + start, corners[1] + start, corners[2] + start}, &is_whole,
             &is_cut);
        vi_compress(whole + whole_count, is_whole & present, vi_lane_numbers() + start);
        whole_count += __builtin_popcount(is_whole & present);
        for (uint64_t cut = is_cut & present; cut;) {
            const int i = start + take_lowest_bit(&cut);
            draw_clipped(drawing, &vertices, (int32_t[]){corners[0][i], corners[1][i], corners[2][i]},
                         primitives[i]);
        }
    }
    tsr_triangle_drawer *draw = tsr_triangle_drawer_for(drawing);
    const tsr_screen_vertex *screen = vertices.screen;
    for (int n = 0; n < whole_count; n++) {
        const int i = whole[n];
        draw(drawing, screen + corners[0][i], screen + corners[1][i], screen + corners[2][i], primitives[i]);
    }
}
