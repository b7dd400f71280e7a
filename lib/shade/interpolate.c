/* From triangles' rows to each fragment's attributes. */
#include "shade/batch.h"

/* A pixel's centre may lie outside the triangle that covers its samples. Attributes are carried on
 * past the edge, so that a mesh shows no seams, but only so far, or a sliver would sparkle. */
static const float OVERSHOOT = 0.5f;

/* One vector's triangles. If `is_shared`, all lanes have the first one. */
typedef struct row_source {
    const tsr_triangle_rows *table;
    const int32_t *slots;
    bool is_shared;
} row_source;

typedef struct corner_weights {
    vf of[2]; /* the second and third corners */
    vf along_x[2], along_y[2];
} corner_weights;

/* `row` is a member of the table's first item. */
TSR_INLINE void load_row(row_source source, const quad *row, vf words[4]) {
    if (source.is_shared)
        vf_splat_row(row, words);
    else
        vf_load_rows(row, source.slots, sizeof(quad), words);
}

TSR_INLINE corner_weights weigh(row_source source, vf x, vf y, bool needs_slopes) {
    corner_weights weights = {0};
    vf total[4];
    load_row(source, &source.table->weights[2], total);
    const vf inverse = 1 / (total[0] * x + total[1] * y + total[2]);
    TSR_UNROLL
    for (int i = 0; i < 2; i++) {
        vf plane[4];
        load_row(source, &source.table->weights[i], plane);
        weights.of[i] =
            vf_clamp((plane[0] * x + plane[1] * y + plane[2]) * inverse, -OVERSHOOT, 1 + OVERSHOOT);
        if (!needs_slopes) continue;
        weights.along_x[i] = (plane[0] - weights.of[i] * total[0]) * inverse;
        weights.along_y[i] = (plane[1] - weights.of[i] * total[1]) * inverse;
    }
    return weights;
}

TSR_INLINE vf3 blend_rows(row_source source, const quad rows[3], const corner_weights *weights, vf *fourth) {
    vf sum[4], change[4];
    load_row(source, &rows[0], sum);
    TSR_UNROLL
    for (int corner = 0; corner < 2; corner++) {
        load_row(source, &rows[1 + corner], change);
        TSR_UNROLL
        for (int i = 0; i < 4; i++)
            sum[i] += weights->of[corner] * change[i];
    }
    if (fourth) *fourth = sum[3];
    return (vf3){sum[0], sum[1], sum[2]};
}

TSR_INLINE void blend_uv(row_source source, const quad rows[2], const corner_weights *weights, tsr_uv *uv) {
    TSR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        vf row[4];
        load_row(source, &rows[axis], row);
        uv->at[axis] = row[0] + weights->of[0] * row[1] + weights->of[1] * row[2];
        uv->along_x[axis] = weights->along_x[0] * row[1] + weights->along_x[1] * row[2];
        uv->along_y[axis] = weights->along_y[0] * row[1] + weights->along_y[1] * row[2];
    }
}

TSR_INLINE void find_shadow_point(row_source source, const corner_weights *weights, tsr_fragments *f) {
    vf face[4], bulge[4];
    load_row(source, &source.table->face_normal, face);
    load_row(source, &source.table->bulge, bulge);
    const vf b1 = weights->of[0], b2 = weights->of[1];
    const vf rise = (1 - b1 - b2) * (b1 * bulge[0] + b2 * bulge[1]) + b1 * b2 * bulge[2];
    f->face_normal = (vf3){face[0], face[1], face[2]};
    f->shadow_point = vf3_add(f->position, vf3_scale(f->face_normal, vf_at_least(rise, 0)));
}

TSR_INLINE void interpolate_vector(row_source source, unsigned needs, vf x, vf y, tsr_fragments *f) {
    const tsr_triangle_rows *rows = source.table;
    const corner_weights weights = weigh(source, x, y, needs & (NEEDS_COLOR - 1));
    TSR_UNROLL
    for (int set = 0; set < TSR_UV_SETS; set++)
        if (needs & NEEDS_UV << set) blend_uv(source, rows->uv[set], &weights, &f->uv[set]);
    if (needs & NEEDS_NORMAL) f->normal = vf3_unit(blend_rows(source, rows->normal, &weights, NULL));
    if (needs & NEEDS_POSITION) f->position = blend_rows(source, rows->position, &weights, NULL);
    if (needs & NEEDS_SHADOW_POINT) find_shadow_point(source, &weights, f);
    if (needs & NEEDS_TANGENT) f->tangent = blend_rows(source, rows->tangent, &weights, &f->bitangent_sign);
    if (needs & NEEDS_COLOR) {
        const vf3 color = blend_rows(source, rows->color, &weights, &f->alpha);
        f->base = (vf3){vf_at_least(color.x, 0), vf_at_least(color.y, 0), vf_at_least(color.z, 0)};
        f->alpha = vf_clamp(f->alpha, 0, 1);
    }
}

void tsr_interpolate(tsr_batch *batch) {
    const tsr_tile *tile = batch->tile;
    const unsigned needs = batch->needs;
    if (!needs) return;
    const float left = (float)(tile->rect.x + 0.5 - tile->job->view.center[0]);
    const float top = (float)(tile->rect.y + 0.5 - tile->job->view.center[1]);
    for (int i = 0; batch->is_whole_stamps && i < batch->vector_count; i++) {
        const int stamp = batch->places[i] / LANES;
        const row_source source = {&batch->triangles[batch->slots[i]], NULL, true};
        interpolate_vector(source, needs, vf_from_int(lane_x() + stamp_x(stamp)) + left,
                           vf_from_int(lane_y() + stamp_y(stamp)) + top, &batch->fragments[i]);
    }
    for (int i = 0; !batch->is_whole_stamps && i < batch->vector_count; i++) {
        const vu place = (vu)vi_load(batch->places + i * LANES) % (1 << PLACE_BITS), stamp = place / LANES,
                 lane = place % LANES;
        const vu x = stamp % STAMPS_ACROSS * STAMP_WIDTH + lane % STAMP_WIDTH;
        const vu y = stamp / STAMPS_ACROSS * STAMP_HEIGHT + lane / STAMP_WIDTH;
        _Alignas(vi) int32_t rows[LANES];
        vi_store(rows,
                 vi_load(batch->slots + i * LANES) * (int32_t)(sizeof(tsr_triangle_rows) / sizeof(quad)));
        interpolate_vector((row_source){batch->triangles, rows, false}, needs, vf_from_int((vi)x) + left,
                           vf_from_int((vi)y) + top, &batch->fragments[i]);
    }
}
