/* Fetches a visible triangle's vertices and brings them into view space. */
#include "shade/batch.h"

#include "base/maths.h"

#include <math.h>

void tsr_draw_space_of(const tsr_draw *draw, const tsr_view *view, tsr_draw_space *space) {
    const tsr_affine points = tsr_affine_multiply(&view->from_world, &draw->to_world);
    const tsr_affine normals = tsr_affine_for_normals(&points);
    for (int i = 0; i < 4; i++) {
        space->points[i] = (quad){(float)points.m[0][i], (float)points.m[1][i], (float)points.m[2][i], 0};
        if (i < 3)
            space->normals[i] =
                (quad){(float)normals.m[0][i], (float)normals.m[1][i], (float)normals.m[2][i], 0};
    }
    double lengths = 0;
    for (int i = 0; i < 3; i++)
        lengths += tsr_v3_length(tsr_affine_column(&points, i));
    space->points[3][3] = (float)(lengths / 3);
    space->handedness = tsr_affine_determinant(&points) < 0 ? -1 : 1;
}

TSR_INLINE void store_attribute(quad rows[3], const quad corners[3]) {
    rows[0] = corners[0];
    rows[1] = corners[1] - corners[0];
    rows[2] = corners[2] - corners[0];
}

TSR_INLINE void make_unit(quad vectors[4]) {
    const quad squares = quad_dots(vectors, vectors) + 1e-37f;
    const quad factors = 1 / quad_sqrt(squares);
    TSR_UNROLL
    for (int i = 0; i < 4; i++)
        vectors[i] *= factors[i];
}

TSR_INLINE void set_up_position(const tsr_draw_space *space, const float *positions, const size_t vertices[3],
                                quad rows[3]) {
    const float *first = positions + 3 * vertices[0];
    rows[0] = quad_transform(space->points, first) + space->points[3];
    /* Edges are taken before the transform, where small ones are still exact. */
    TSR_UNROLL
    for (int i = 1; i < 3; i++) {
        const float *other = positions + 3 * vertices[i];
        rows[i] = quad_transform(space->points,
                                 (float[]){other[0] - first[0], other[1] - first[1], other[2] - first[2]});
    }
}

/* From view space to homogeneous pixels, counted from the axis. */
typedef struct view_lens {
    quad scale, shift;
} view_lens;

/* Where a pixel's ray meets the triangle's plane, by Cramer's rule in homogeneous coordinates (Olano
 * and Greer 1997). That is perspective-correct, and needs no care for corners behind the eye. */
TSR_INLINE void set_up_weights(const view_lens *lens, const quad position[3], quad weights[3]) {
    const quad origin = position[0] * lens->scale + lens->shift;
    const quad edge1 = position[1] * lens->scale, edge2 = position[2] * lens->scale;
    weights[0] = quad_cross(edge2, origin);
    weights[1] = quad_cross(origin, edge1);
    weights[2] = quad_cross(edge1, edge2);
}

/* A line's weight runs along it and stays the same across it. A point's weights are 0. */
static void set_up_stroke_weights(const view_lens *lens, const quad position[3], quad weights[3]) {
    const quad origin = position[0] * lens->scale + lens->shift, along = position[1] * lens->scale;
    quad across = quad_cross(origin, along) * (quad){1, 1, 0, 0};
    const float size = fabsf(across[0]) + fabsf(across[1]);
    across *= size > 0 ? 1 / size : 0;
    weights[0] = quad_cross(across, origin);
    weights[1] = (quad){0};
    weights[2] = size > 0 ? quad_cross(along, across) : (quad){0, 0, 1, 0};
}

/* Strokes have no back, so their normals are turned to the eye. */
static void fetch_stroke_normals(const view_lens *lens, const tsr_draw_space *space, const float *normals,
                                 const size_t vertices[3], tsr_triangle_rows *rows) {
    const quad to_eye = lens->shift[2] > 0 ? lens->shift : rows->position[0] * (quad){-1, -1, -1, 0};
    quad corners[4] = {to_eye, to_eye, to_eye};
    for (int i = 0; normals && i < 3; i++)
        corners[i] = quad_transform(space->normals, normals + 3 * vertices[i]);
    const quad facing = quad_dots(corners, (quad[]){to_eye, to_eye, to_eye, to_eye});
    for (int i = 0; i < 3; i++)
        rows->normal[i] = facing[i] < 0 ? -corners[i] : corners[i];
    rows->face_normal = rows->normal[0];
}

/* Leaves the corners' normals in the rows, of any length, for finish_normals(). */
TSR_INLINE void fetch_normals(const tsr_draw_space *space, const float *normals, const size_t vertices[3],
                              float side, tsr_triangle_rows *rows) {
    const quad face = rows->face_normal =
        quad_cross(rows->position[1], rows->position[2]) * (side * space->handedness);
    TSR_UNROLL
    for (int i = 0; i < 3; i++)
        rows->normal[i] = normals ? quad_transform(space->normals, normals + 3 * vertices[i]) * side : face;
}

/* A coarse mesh shadows itself in facets where light grazes it. Looking shadows up from the curved
 * surface that the normals imply cures that (Hanika 2021, "Hacking the Shadow Terminator"). */
TSR_INLINE void set_up_bulge(tsr_triangle_rows *rows) {
    const quad *p = rows->position, *n = rows->normal;
    const quad bulge =
        quad_dots((quad[]){p[1], p[2], p[2] - p[1], {0}}, (quad[]){n[1], n[2], n[2] - n[1], {0}});
    rows->bulge = (quad)((quad_int)bulge & (bulge > 0));
}

/* A quarter of the square of the angle by which the normal turns in one pixel. */
TSR_INLINE void set_up_variance(const view_lens *lens, tsr_triangle_rows *rows) {
    const quad changes[4] = {rows->normal[1], rows->normal[2], rows->position[1], rows->position[2]};
    const quad squares = quad_dots(changes, changes);
    const float pixel = (rows->position[0][2] * lens->scale[2] + lens->shift[2]) / lens->scale[0];
    const float variance =
        0.25f * pixel * pixel * (squares[0] + squares[1]) / (squares[2] + squares[3] + 1e-30f);
    rows->normal[0][3] = TSR_MIN(variance, 0.1f);
}

TSR_INLINE void set_up_tangents(const tsr_draw_space *space, const float *tangents, const size_t vertices[3],
                                float side, quad rows[3]) {
    quad unit[4] = {0};
    if (tangents) {
        TSR_UNROLL
        for (int i = 0; i < 3; i++)
            unit[i] = quad_transform(space->points, tangents + 4 * vertices[i]) * side;
        make_unit(unit);
    }
    store_attribute(rows, unit);
    if (tangents) rows[0][3] = (tangents[4 * vertices[0] + 3] < 0 ? -side : side) * space->handedness;
}

TSR_INLINE void set_up_uv(const float *uvs, const size_t vertices[3], quad rows[2]) {
    TSR_UNROLL
    for (size_t axis = 0; axis < 2; axis++) {
        rows[axis] = (quad){0};
        if (!uvs) continue;
        const float first = uvs[2 * vertices[0] + axis];
        rows[axis] =
            (quad){first, uvs[2 * vertices[1] + axis] - first, uvs[2 * vertices[2] + axis] - first, 0};
    }
}

TSR_INLINE const uint32_t *indices_of(const tsr_shown_triangle *shown) {
    return shown->geometry->indices + tsr_corner_count(shown->geometry) * shown->triangle.primitive;
}

TSR_INLINE void set_up_triangle(const tsr_shown_triangle *shown, const view_lens *lens, unsigned needs,
                                bool is_stroke, bool is_faceted, tsr_triangle_rows *rows) {
    const tsr_geometry *geometry = shown->geometry;
    const tsr_draw_space *space = shown->space;
    const uint32_t *indices = indices_of(shown);
    const size_t vertices[3] = {indices[0], indices[is_stroke ? tsr_corner_count(geometry) - 1 : 1],
                                indices[is_stroke ? 0 : 2]};
    const float side = shown->triangle.shows_back && !is_stroke ? -1 : 1;
    set_up_position(space, geometry->positions, vertices, rows->position);
    if (is_stroke) {
        set_up_stroke_weights(lens, rows->position, rows->weights);
        if (needs & NEEDS_NORMAL) fetch_stroke_normals(lens, space, geometry->normals, vertices, rows);
    } else {
        set_up_weights(lens, rows->position, rows->weights);
        if (needs & NEEDS_NORMAL)
            fetch_normals(space, is_faceted ? NULL : geometry->normals, vertices, side, rows);
    }

    if (needs & NEEDS_TANGENT) set_up_tangents(space, geometry->tangents, vertices, side, rows->tangent);
    TSR_UNROLL
    for (int set = 0; set < TSR_UV_SETS; set++)
        if (needs & NEEDS_UV << set)
            set_up_uv(geometry->uvs[geometry->uvs[set] ? set : 0], vertices, rows->uv[set]);
    if (needs & NEEDS_COLOR) {
        quad colors[3];
        for (int i = 0; i < 3; i++)
            memcpy(&colors[i], geometry->colors + 4 * vertices[i], sizeof(quad));
        store_attribute(rows->color, colors);
    }
}

/* Each step has a short loop of its own, so that its long latencies overlap. */
static void finish_normals(const view_lens *lens, unsigned needs, tsr_triangle_rows *first, size_t count) {
    for (tsr_triangle_rows *rows = first; rows < first + count; rows++) {
        quad unit[4] = {rows->normal[0], rows->normal[1], rows->normal[2], rows->face_normal};
        make_unit(unit);
        store_attribute(rows->normal, unit);
        rows->face_normal = unit[3];
    }
    for (size_t i = 0; needs & NEEDS_BULGE && i < count; i++)
        set_up_bulge(first + i);
    for (size_t i = 0; needs & NEEDS_VARIANCE && i < count; i++)
        set_up_variance(lens, first + i);
}

/* Two rounds of misses for all the triangles together, rather than two for each. As a function of its
 * own, gcc would find that it has no effect, and drop it. */
TSR_INLINE void prefetch_vertices(const tsr_shown_triangle *triangles, size_t count) {
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(indices_of(&triangles[i]));
    for (size_t i = 0; i < count; i++) {
        const tsr_geometry *geometry = triangles[i].geometry;
        const uint32_t *indices = indices_of(&triangles[i]);
        const float *normals = geometry->normals ? geometry->normals : geometry->positions;
        const size_t first = 3 * (size_t)indices[0],
                     last = 3 * (size_t)indices[tsr_corner_count(geometry) - 1];
        __builtin_prefetch(geometry->positions + first);
        __builtin_prefetch(geometry->positions + last);
        __builtin_prefetch(normals + first);
        __builtin_prefetch(normals + last);
    }
}

void tsr_set_up_triangles(tsr_batch *batch, const tsr_shown_triangle *triangles, size_t count) {
    const tsr_view *view = &batch->tile->job->view;
    const view_lens lens = {{(float)view->zoom[0], (float)-view->zoom[1], view->orthographic ? 0 : -1, 0},
                            {0, 0, view->orthographic, 0}};
    const unsigned needs = batch->needs;
    const bool is_faceted = batch->material->shading == TSR_SHADING_FLAT;
    batch->shown = triangles;
    batch->triangle_count = count;
    prefetch_vertices(triangles, count);
    for (size_t i = 0; i < count; i++) {
        if (triangles[i].geometry->type == TSR_TRIANGLES)
            set_up_triangle(&triangles[i], &lens, needs, false, is_faceted, &batch->triangles[i]);
        else
            set_up_triangle(&triangles[i], &lens, needs, true, false, &batch->triangles[i]);
    }
    if (needs & NEEDS_NORMAL) finish_normals(&lens, needs, batch->triangles, count);
}
