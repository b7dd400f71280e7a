/* From triangles' rows to each fragment's attributes. */
#include "shade/batch.h"

/* A pixel's centre may lie outside the triangle that covers its samples. Attributes are carried on
 * past the edge, so that a mesh shows no seams, but only so far, or a sliver would sparkle. */
static const float OVERSHOOT = 0.5f;

/* How many triangles a batch has to a vector. Each case is compiled apart, and all give the same bits. */
typedef enum sharing { ONE_PER_LANE, ONE_PER_VECTOR } sharing;

/* `row` is a member of the batch's first triangle. */
TSR_INLINE void load_row(const tsr_batch *batch, sharing mode, size_t vector, const quad *row, vf words[4]) {
    if (mode == ONE_PER_LANE)
        vf_load_rows(row, batch->slots + vector * LANES, SLOT_UNIT, words);
    else
        vf_splat_row(row_address(row, batch->slots + vector, 0, SLOT_UNIT), words);
}

TSR_INLINE void find_pixels(const tsr_batch *batch, sharing mode, size_t vector, vi *x, vi *y) {
    if (mode == ONE_PER_LANE) {
        const vu place = (vu)vi_load(batch->places + vector * LANES) % (1 << PLACE_BITS);
        const vu stamp = place / LANES, lane = place % LANES;
        *x = (vi)(stamp % STAMPS_ACROSS * STAMP_WIDTH + lane % STAMP_WIDTH);
        *y = (vi)(stamp / STAMPS_ACROSS * STAMP_HEIGHT + lane / STAMP_WIDTH);
    } else {
        const int stamp = (int)((unsigned)batch->places[vector] / LANES);
        *x = lane_x() + stamp_x(stamp);
        *y = lane_y() + stamp_y(stamp);
    }
}

TSR_INLINE void weigh_corners(tsr_batch *batch, sharing mode, bool needs_slopes) {
    const tsr_tile *tile = batch->tile;
    const float left = (float)(tile->rect.x + 0.5 - tile->job->view.center[0]);
    const float top = (float)(tile->rect.y + 0.5 - tile->job->view.center[1]);
    const quad *planes = batch->triangles->weights;
    const size_t count = batch->vector_count;
    struct {
        vf x, y, inverse, total_x, total_y;
    } rays[BATCH_VECTORS];
    for (size_t i = 0; i < count; i++) {
        vi column, row;
        vf total[4];
        find_pixels(batch, mode, i, &column, &row);
        load_row(batch, mode, i, &planes[2], total);
        rays[i].x = vf_from_int(column) + left;
        rays[i].y = vf_from_int(row) + top;
        rays[i].inverse = 1 / (total[0] * rays[i].x + (total[1] * rays[i].y + total[2]));
        if (!needs_slopes) continue;
        rays[i].total_x = total[0];
        rays[i].total_y = total[1];
    }
    for (size_t i = 0; i < count; i++) {
        TSR_UNROLL
        for (int corner = 0; corner < 2; corner++) {
            vf plane[4];
            load_row(batch, mode, i, &planes[corner], plane);
            const vf unclamped = (plane[0] * rays[i].x + (plane[1] * rays[i].y + plane[2])) * rays[i].inverse;
            const vf weight = vf_clamp(unclamped, -OVERSHOOT, 1 + OVERSHOOT);
            tsr_uv *weights = &batch->fragments[i].weights;
            weights->at[corner] = weight;
            if (!needs_slopes) continue;
            weights->along_x[corner] = (plane[0] - weight * rays[i].total_x) * rays[i].inverse;
            weights->along_y[corner] = (plane[1] - weight * rays[i].total_y) * rays[i].inverse;
        }
    }
}

TSR_INLINE vf3 blend_rows(const tsr_batch *batch, sharing mode, size_t vector, const quad rows[3],
                          vf *fourth) {
    vf sum[4], change[4];
    load_row(batch, mode, vector, &rows[0], sum);
    TSR_UNROLL
    for (int corner = 0; corner < 2; corner++) {
        load_row(batch, mode, vector, &rows[1 + corner], change);
        TSR_UNROLL
        for (int i = 0; i < 4; i++)
            sum[i] += batch->fragments[vector].weights.at[corner] * change[i];
    }
    if (fourth) *fourth = sum[3];
    return (vf3){sum[0], sum[1], sum[2]};
}

TSR_INLINE void blend_uvs(tsr_batch *batch, sharing mode, int set) {
    for (size_t i = 0, count = batch->vector_count; i < count; i++) {
        const tsr_uv weights = batch->fragments[i].weights;
        tsr_uv *uv = &batch->fragments[i].uv[set];
        TSR_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            vf row[4];
            load_row(batch, mode, i, &batch->triangles->uv[set][axis], row);
            uv->at[axis] = row[0] + weights.at[0] * row[1] + weights.at[1] * row[2];
            uv->along_x[axis] = weights.along_x[0] * row[1] + weights.along_x[1] * row[2];
            uv->along_y[axis] = weights.along_y[0] * row[1] + weights.along_y[1] * row[2];
        }
    }
}

TSR_INLINE void blend_colors(tsr_batch *batch, sharing mode) {
    for (size_t i = 0, count = batch->vector_count; i < count; i++) {
        vf alpha;
        const vf3 color = blend_rows(batch, mode, i, batch->triangles->color, &alpha);
        batch->fragments[i].base =
            (vf3){vf_at_least(color.x, 0), vf_at_least(color.y, 0), vf_at_least(color.z, 0)};
        batch->fragments[i].alpha = vf_clamp(alpha, 0, 1);
    }
}

TSR_INLINE void interpolate_coordinates(tsr_batch *batch, sharing mode) {
    if (batch->needs & (NEEDS_COLOR - 1))
        weigh_corners(batch, mode, true);
    else
        weigh_corners(batch, mode, false);
    for (int set = 0; set < TSR_UV_SETS; set++)
        if (batch->needs & NEEDS_UV << set) blend_uvs(batch, mode, set);
    if (batch->needs & NEEDS_COLOR) blend_colors(batch, mode);
}

static bool is_flat(const tsr_batch *batch) {
    if (!batch->is_whole_stamps || !(batch->needs & NEEDS_NORMAL) || batch->slots[batch->vector_count - 1])
        return false;
    const quad_int bends = (batch->triangles->normal[1] != 0) | (batch->triangles->normal[2] != 0);
    return !(bends[0] | bends[1] | bends[2]);
}

/* Calls a function with the batch's sharing as a constant, after the batch. */
#define WITH_SHARING(function, batch)                                                                        \
    ((batch)->is_whole_stamps ? function(batch, ONE_PER_VECTOR) : function(batch, ONE_PER_LANE))

void tsr_weigh_corners(tsr_batch *batch) {
    if (!batch->has_weights) WITH_SHARING(interpolate_coordinates, batch);
    batch->has_weights = true;
}

void tsr_begin_batch(tsr_batch *batch) {
    batch->located_slots = 0;
    batch->has_cover = false;
    batch->has_weights = batch->has_positions = batch->has_face_normals = batch->has_even_light = false;
    batch->is_flat = is_flat(batch);
    batch->has_one_normal = batch->is_flat && !(batch->needs & NEEDS_TANGENT);
    if (batch->needs & (NEEDS_NORMAL - 1)) tsr_weigh_corners(batch);
}

TSR_INLINE void interpolate_position(tsr_batch *batch, sharing mode) {
    for (size_t i = 0, count = batch->vector_count; i < count; i++)
        batch->fragments[i].position =
            blend_rows(batch, mode, i, batch->triangles->position, &batch->fragments[i].scale);
}

void tsr_interpolate_position(tsr_batch *batch) {
    tsr_weigh_corners(batch);
    if (!batch->has_positions) WITH_SHARING(interpolate_position, batch);
    batch->has_positions = true;
}

TSR_INLINE void interpolate_face_normal(tsr_batch *batch, sharing mode) {
    for (size_t i = 0, count = batch->vector_count; i < count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        vf face[4], bulge[4];
        load_row(batch, mode, i, &batch->triangles->face_normal, face);
        load_row(batch, mode, i, &batch->triangles->bulge, bulge);
        const vf b1 = f->weights.at[0], b2 = f->weights.at[1];
        f->face_normal = (vf3){face[0], face[1], face[2]};
        f->rise = vf_at_least((1 - b1 - b2) * (b1 * bulge[0] + b2 * bulge[1]) + b1 * b2 * bulge[2], 0);
    }
}

void tsr_interpolate_face_normal(tsr_batch *batch) {
    tsr_weigh_corners(batch);
    if (!batch->has_face_normals) WITH_SHARING(interpolate_face_normal, batch);
    batch->has_face_normals = true;
}

TSR_INLINE void interpolate_normal(tsr_batch *batch, sharing mode) {
    if (mode == ONE_PER_VECTOR && batch->is_flat) {
        const vf3 normal = flat_normal(batch);
        FOR_EACH_LIT (i, batch) {
            batch->fragments[i].normal = normal;
            batch->fragments[i].variance = vf_splat(0);
        }
    } else {
        tsr_weigh_corners(batch);
        FOR_EACH_LIT (i, batch)
            batch->fragments[i].normal =
                blend_rows(batch, mode, i, batch->triangles->normal, &batch->fragments[i].variance);
        FOR_EACH_LIT (i, batch)
            batch->fragments[i].normal = vf3_unit(batch->fragments[i].normal);
    }
    if (!(batch->needs & NEEDS_TANGENT)) return;
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        f->tangent = blend_rows(batch, mode, i, batch->triangles->tangent, &f->bitangent_sign);
    }
}

void tsr_interpolate_normal(tsr_batch *batch) {
    if (batch->lit_vectors) WITH_SHARING(interpolate_normal, batch);
}

TSR_INLINE void face_the_eye(tsr_batch *batch, sharing mode) {
    FOR_EACH_LIT (i, batch) {
        vi x, y;
        find_pixels(batch, mode, i, &x, &y);
        tsr_fragments *f = &batch->fragments[i];
        f->to_eye = to_eye_from(batch->tile, vf_from_int(x) + 0.5f, vf_from_int(y) + 0.5f);
        f->NoV = vf3_dot(f->normal, f->to_eye);
    }
}

void tsr_face_the_eye(tsr_batch *batch) {
    WITH_SHARING(face_the_eye, batch);
}

void tsr_find_pixels(const tsr_batch *batch, size_t vector, vi *x, vi *y) {
    find_pixels(batch, batch->is_whole_stamps ? ONE_PER_VECTOR : ONE_PER_LANE, vector, x, y);
}
