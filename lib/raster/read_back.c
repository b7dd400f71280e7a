/* From a tile's samples to whole-frame depth and id buffers. */
#include "raster/nearest.h"

/* Lines and points were drawn nearer than they are. */
static float distance_of(const tsr_raster_job *job, const tsr_draw *draw, float depth) {
    if (draw->geometry->type != TSR_TRIANGLES) {
        const tsr_depth_lift lift =
            tsr_lift_for_stroke(&job->view, tsr_draw_stroke_width(draw) * job->pixel_size);
        depth = (depth - lift.offset) / lift.gain;
    }
    return tsr_view_distance(&job->view, depth);
}

void tsr_tile_read_back(tsr_tile *tile, float *distances, const tsr_draw **draws) {
    tsr_tile_expand(tile, blocks_in_use(tile));
    FOR_EACH_STAMP (x, y, tile->rect) {
        const tsr_samples nearest = nearest_of_stamp(tile, stamp_at(x, y), vi_splat(-1));
        for (int lane = 0; lane < LANES; lane++) {
            const ptrdiff_t pixel = frame_pixel(tile->rect, tile->job->view.width, stamp_at(x, y), lane);
            if (pixel < 0) continue;
            const int id = nearest.id[lane];
            const tsr_draw *draw =
                id == NO_TRIANGLE ? NULL : tile->draws.items[tile->triangles.items[id].draw].draw;
            if (distances)
                distances[pixel] = draw ? distance_of(tile->job, draw, nearest.depth[lane]) : INFINITY;
            if (draws) draws[pixel] = draw;
        }
    }
}

void tsr_tile_store_depths(tsr_tile *tile, float *depths, size_t stride) {
    tsr_tile_expand(tile, blocks_in_use(tile));
    float *corner = depths + (size_t)tile->rect.y * stride + tile->rect.x;
    FOR_EACH_STAMP (x, y, tile->rect)
        vi_store_rows(corner + (size_t)y * stride + x, stride,
                      (vi)solid_samples(tile, stamp_at(x, y), 1).first->depth);
}
