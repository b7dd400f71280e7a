/* Draws each line or point of a cluster as two triangles on screen, so that it gets the same coverage,
 * anti-aliasing and depth test as a surface. Lines have square ends, which close a polyline's joints. */
#include "raster/drawing.h"

enum { STROKES_AT_ONCE = TSR_CLUSTER_PRIMITIVES / 2 };

typedef struct stroke_triangles {
    tsr_cluster_view view;
    uint32_t primitives[TSR_CLUSTER_PRIMITIVES];
} stroke_triangles;

static void add_stroke(stroke_triangles *out, const tsr_screen_vertex ends[2], uint32_t primitive,
                       float half_width, tsr_depth_lift lift) {
    static const int32_t CORNERS[2][3] = {{0, 1, 2}, {2, 1, 3}};
    const float dx = (float)(ends[1].x - ends[0].x), dy = (float)(ends[1].y - ends[0].y),
                length = sqrtf(dx * dx + dy * dy);
    const int32_t along_x = (int32_t)floorf(0.5f + (length > 0 ? half_width * dx / length : half_width));
    const int32_t along_y = (int32_t)floorf(0.5f + (length > 0 ? half_width * dy / length : 0));
    const int first = 2 * out->view.count;
    for (int corner = 0; corner < 4; corner++) {
        const tsr_screen_vertex *end = &ends[corner / 2];
        const int32_t forward = corner / 2 ? 1 : -1, sideways = corner % 2 ? 1 : -1;
        out->view.screen[first + corner] = (tsr_screen_vertex){
            end->x + forward * along_x - sideways * along_y, end->y + forward * along_y + sideways * along_x,
            end->depth * lift.gain + lift.offset, 0};
    }
    for (int half = 0; half < 2; half++, out->view.count++) {
        out->primitives[out->view.count] = primitive;
        for (int i = 0; i < 3; i++)
            out->view.corners[i][out->view.count] = 2 * (first + CORNERS[half][i]);
    }
}

void tsr_draw_strokes(const tsr_drawing *drawing, const tsr_cluster_view *cluster) {
    const tsr_raster_job *job = drawing->tile->job;
    const float width = tsr_draw_stroke_width(drawing->draw) * job->pixel_size;
    const tsr_depth_lift lift = tsr_lift_for_stroke(&job->view, width);
    stroke_triangles out;
    out.view.primitives = out.primitives;
    memset(out.view.corners, 0, sizeof out.view.corners);
    for (int first = 0; first < cluster->count; first += STROKES_AT_ONCE) {
        out.view.count = 0;
        for (int i = first; i < cluster->count && i < first + STROKES_AT_ONCE; i++) {
            tsr_screen_vertex ends[2] = {cluster->screen[cluster->corners[0][i] / 2],
                                         cluster->screen[cluster->corners[1][i] / 2]};
            if (ends[0].outside & ends[1].outside) continue;
            if ((ends[0].outside | ends[1].outside) && !tsr_clip_stroke(drawing, cluster, i, ends)) continue;
            add_stroke(&out, ends, cluster->primitives[i], width * (TSR_SUBPIXELS / 2.0f), lift);
        }
        tsr_draw_triangles(drawing, &out.view);
    }
}
