/* Draws each line or point of a cluster as quadrilaterals on screen, so that it gets the same coverage,
 * anti-aliasing and depth test as a surface. Smooth lines have square ends, which close a polyline's
 * joints. A Bresenham line is one rectangle of whole pixels for each of its runs. */
#include "raster/drawing.h"

#include "base/maths.h"

#include <stdlib.h>

typedef struct stroke_triangles {
    const tsr_drawing *drawing;
    tsr_depth_lift lift;
    tsr_cluster_view view;
    uint32_t primitives[TSR_CLUSTER_PRIMITIVES];
} stroke_triangles;

static void flush(stroke_triangles *out) {
    tsr_tile *tile = out->drawing->tile;
    if (TSR_LIST_RESERVE(&tile->triangles, tile->triangles.count + TSR_CLUSTER_PRIMITIVES))
        tsr_draw_triangles(out->drawing, &out->view);
    else
        tile->out_of_memory = true;
    out->view.count = 0;
}

/* Returns its four corners to fill in: two at the start, and then two at the end. */
static tsr_screen_vertex *add_quadrilateral(stroke_triangles *out, uint32_t primitive) {
    static const int32_t CORNERS[2][3] = {{0, 1, 2}, {2, 1, 3}};
    if (out->view.count == TSR_CLUSTER_PRIMITIVES) flush(out);
    const int first = 2 * out->view.count;
    for (int half = 0; half < 2; half++, out->view.count++) {
        out->primitives[out->view.count] = primitive;
        for (int i = 0; i < 3; i++)
            out->view.corners[i][out->view.count] = 2 * (first + CORNERS[half][i]);
    }
    return out->view.screen + first;
}

static void add_smooth(stroke_triangles *out, const tsr_screen_vertex ends[2], uint32_t primitive,
                       float half_width) {
    const float dx = (float)(ends[1].x - ends[0].x), dy = (float)(ends[1].y - ends[0].y),
                length = sqrtf(dx * dx + dy * dy);
    const int32_t along_x = (int32_t)floorf(0.5f + (length > 0 ? half_width * dx / length : half_width));
    const int32_t along_y = (int32_t)floorf(0.5f + (length > 0 ? half_width * dy / length : 0));
    tsr_screen_vertex *corners = add_quadrilateral(out, primitive);
    for (int corner = 0; corner < 4; corner++) {
        const tsr_screen_vertex *end = &ends[corner / 2];
        const int32_t forward = corner / 2 ? 1 : -1, sideways = corner % 2 ? 1 : -1;
        corners[corner] = (tsr_screen_vertex){end->x + forward * along_x - sideways * along_y,
                                              end->y + forward * along_y + sideways * along_x,
                                              end->depth * out->lift.gain + out->lift.offset, 0};
    }
}

/* A line that rises along its major axis. Pixels are those of the output, from the tile's corner. */
typedef struct pixel_line {
    int32_t pixel_side; /* in subpixels */
    bool is_steep;
    int32_t start, start_across, steps, rise;
    int32_t from, to; /* its ends along the major axis, in subpixels */
    float depths[2];
} pixel_line;

static int32_t divide_down(int32_t value, int32_t divisor) {
    return (value - (value < 0 ? divisor - 1 : 0)) / divisor;
}

static pixel_line pixel_line_between(const tsr_screen_vertex ends[2], int32_t side) {
    const int32_t at[2][2] = {{ends[0].x, ends[0].y}, {ends[1].x, ends[1].y}};
    int32_t pixels[2][2];
    for (int i = 0; i < 4; i++)
        pixels[i / 2][i % 2] = divide_down(at[i / 2][i % 2], side);
    const int major = abs(pixels[1][1] - pixels[0][1]) > abs(pixels[1][0] - pixels[0][0]), minor = 1 - major;
    const int first = at[1][major] < at[0][major], last = 1 - first;
    return (pixel_line){side,
                        major,
                        pixels[first][major],
                        pixels[first][minor],
                        pixels[last][major] - pixels[first][major],
                        pixels[last][minor] - pixels[first][minor],
                        at[first][major],
                        at[last][major],
                        {ends[first].depth, ends[last].depth}};
}

/* Where the error term of Bresenham 1965, "Algorithm for computer control of a digital plotter", has taken
 * the line by this pixel. A tie stays on the side of the start. */
static int32_t pixel_across(const pixel_line *line, int32_t along) {
    if (!line->steps) return line->start_across;
    const int64_t risen =
        (2 * (int64_t)(along - line->start) * abs(line->rise) + line->steps - 1) / (2 * (int64_t)line->steps);
    return line->start_across + (int32_t)(line->rise < 0 ? -risen : risen);
}

static void add_run(stroke_triangles *out, const pixel_line *line, int32_t first, int32_t end, int32_t across,
                    uint32_t primitive) {
    tsr_screen_vertex *corners = add_quadrilateral(out, primitive);
    for (int corner = 0; corner < 4; corner++) {
        const int32_t major = (corner / 2 ? end : first) * line->pixel_side,
                      minor = (across + corner % 2) * line->pixel_side;
        const float share = (float)(major - line->from) / (float)TSR_MAX(line->to - line->from, 1);
        const float depth = line->depths[0] + (line->depths[1] - line->depths[0]) * TSR_CLAMP(share, 0, 1);
        corners[corner] = (tsr_screen_vertex){line->is_steep ? minor : major, line->is_steep ? major : minor,
                                              depth * out->lift.gain + out->lift.offset, 0};
    }
}

static void add_bresenham(stroke_triangles *out, const tsr_screen_vertex ends[2], uint32_t primitive) {
    const int32_t pixel_size = (int32_t)out->drawing->tile->job->pixel_size,
                  in_tile = TSR_TILE_SIZE / pixel_size;
    const pixel_line line = pixel_line_between(ends, pixel_size * TSR_SUBPIXELS);
    const int32_t last = TSR_MIN(line.start + line.steps, in_tile);
    for (int32_t first = TSR_MAX(line.start, 0), end; first <= last; first = end) {
        const int32_t across = pixel_across(&line, first);
        end = first + 1;
        while (end <= last && pixel_across(&line, end) == across)
            end++;
        if (across >= 0 && across <= in_tile) add_run(out, &line, first, end, across, primitive);
    }
}

static bool misses_tile(const tsr_screen_vertex ends[2], int32_t margin) {
    const int32_t far = TSR_TILE_SIZE * TSR_SUBPIXELS + margin;
    return TSR_MAX(ends[0].x, ends[1].x) < -margin || TSR_MAX(ends[0].y, ends[1].y) < -margin ||
           TSR_MIN(ends[0].x, ends[1].x) > far || TSR_MIN(ends[0].y, ends[1].y) > far;
}

void tsr_draw_strokes(const tsr_drawing *drawing, const tsr_cluster_view *cluster) {
    const tsr_raster_job *job = drawing->tile->job;
    const float width = tsr_draw_stroke_width(drawing->draw) * job->pixel_size;
    const bool is_bresenham = tsr_draw_is_bresenham(drawing->draw);
    stroke_triangles out;
    out.drawing = drawing;
    out.lift = tsr_lift_for_stroke(&job->view, width);
    out.view.count = 0;
    out.view.primitives = out.primitives;
    memset(out.view.corners, 0, sizeof out.view.corners);
    for (int i = 0; i < cluster->count; i++) {
        tsr_screen_vertex ends[2] = {cluster->screen[cluster->corners[0][i] / 2],
                                     cluster->screen[cluster->corners[1][i] / 2]};
        if (ends[0].outside & ends[1].outside) continue;
        if ((ends[0].outside | ends[1].outside) && !tsr_clip_stroke(drawing, cluster, i, ends)) continue;
        if (misses_tile(ends, (int32_t)((width + 1) * TSR_SUBPIXELS))) continue;
        if (is_bresenham)
            add_bresenham(&out, ends, cluster->primitives[i]);
        else
            add_smooth(&out, ends, cluster->primitives[i], width * (TSR_SUBPIXELS / 2.0f));
    }
    flush(&out);
}
