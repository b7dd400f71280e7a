/* Lays projected images over the base colour, so that they are lit as the surface is. A decal is left out by
 * the tile, and then by the vector, before its image is read. */
#include "shade/effects.h"
#include "shade/texels.h"

void tsr_find_decals(tsr_batch *batch, const tsr_view_lights *lights) {
    const tsr_rect rect = batch->tile->rect;
    batch->decal_count = 0;
    for (size_t i = 0; lights && i < lights->decals.count; i++) {
        const tsr_view_decal *decal = &lights->decals.items[i];
        if (decal->low[0] < (float)(rect.x + rect.width) && decal->high[0] > (float)rect.x &&
            decal->low[1] < (float)(rect.y + rect.height) && decal->high[1] > (float)rect.y)
            batch->decals[batch->decal_count++] = (uint16_t)i;
    }
}

static uint64_t vectors_in_box(const tsr_batch *batch, const tsr_view_decal *decal) {
    uint64_t inside = 0;
    for (size_t i = 0; i < batch->vector_count; i++) {
        vf farthest = {0};
        TSR_UNROLL
        for (int axis = 0; axis < 3; axis++)
            farthest =
                vf_max(vf_abs(vf3_apply_row(decal->from_view[axis], batch->fragments[i].position)), farthest);
        inside |= (uint64_t)vi_any(farthest < 0.5f) << i;
    }
    return inside;
}

/* Notes 1 on each triangle that takes the decal, and 0 on the rest. False if none does. */
static bool note_receivers(tsr_batch *batch, const tsr_view_decal *decal) {
    bool receives = false, any = false;
    for (size_t i = 0; i < batch->triangle_count; i++) {
        const tsr_shown_triangle *shown = &batch->shown[i];
        if (i == 0 || shown->triangle.draw != shown[-1].triangle.draw)
            receives =
                shown->geometry->type == TSR_TRIANGLES &&
                tsr_decal_lies_on(decal->posed, batch->tile->draws.items[shown->triangle.draw].draw->node);
        note_on_triangle(batch, i, receives);
        any |= receives;
    }
    return any;
}

/* Sets `uv`, and returns the share of each pixel that the decal has. Its last pixel in the box fades out. */
static vf cover(const tsr_batch *batch, size_t vector, const tsr_view_decal *decal, tsr_uv *uv) {
    const tsr_fragments *f = &batch->fragments[vector];
    const vf3 normal = vf3_unit(vf3_add(triangle_row(batch, vector, batch->triangles->normal, NULL),
                                        normal_change(batch, vector, f->weights.at)));
    vf share =
        triangle_note(batch, vector) *
        vf_clamp((vf3_dot(normal, vf3_splat(decal->up)) + decal->fade_offset) * decal->fade_scale, 0, 1);
    vf3 steps[2];
    find_pixel_steps(batch, f, steps);
    TSR_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const float *row = decal->from_view[axis];
        const vf at = vf3_apply_row(row, f->position), along_x = vf3_dot(steps[0], vf3_splat(row)),
                 along_y = vf3_dot(steps[1], vf3_splat(row));
        const vf pixel = vf_clamp(vf_max(vf_abs(along_x), vf_abs(along_y)), 1e-9f, 0.5f);
        share *= vf_clamp((0.5f - vf_abs(at)) / pixel, 0, 1);
        if (axis == 1) continue;
        uv->at[axis / 2] = at + 0.5f;
        uv->along_x[axis / 2] = along_x;
        uv->along_y[axis / 2] = along_y;
    }
    return share;
}

static void lay_decal(tsr_batch *batch, const tsr_view_decal *in_view, uint64_t vectors) {
    const tsr_decal *decal = &in_view->posed->decal;
    vf shares[BATCH_VECTORS];
    size_t count = 0;
    tsr_interpolate_face_normal(batch);
    FOR_EACH_BIT (i, vectors)
        shares[i] = decal->opacity * cover(batch, i, in_view, &batch->fragments[count++].uv[PROJECTED_UV]);
    const tsr_mipmap *mipmap = open_projected(batch, decal->texture, count);
    count = 0;
    FOR_EACH_BIT (i, vectors) {
        vf texel[4] = {[3] = vf_splat(TSR_TEXEL_ONE)};
        if (mipmap->alpha) filter_texels(batch, count, mipmap->alpha, false, texel);
        const vf3 color = vf3_multiply(filter_color(batch, count++, mipmap, 1), vf3_splat(decal->color));
        vf3 *base = &batch->fragments[i].base;
        *base = vf3_add(vf3_scale(*base, vf_at_least(1 - shares[i] * (texel[3] * PER_TEXEL_UNIT), 0)),
                        vf3_scale(color, shares[i]));
    }
}

void tsr_lay_decals(tsr_batch *batch, const tsr_view_lights *lights) {
    tsr_interpolate_position(batch);
    for (size_t i = 0; i < batch->decal_count; i++) {
        const tsr_view_decal *decal = &lights->decals.items[batch->decals[i]];
        const uint64_t vectors = vectors_in_box(batch, decal);
        if (vectors && note_receivers(batch, decal)) lay_decal(batch, decal, vectors);
    }
}
