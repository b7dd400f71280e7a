/* A light that shines through an image. */
#include "shade/effects.h"
#include "shade/texels.h"

/* A point light's image is a panorama, with the light's direction in its middle. */
TSR_INLINE void through_lens(const tsr_view_light *light, vf3 point, vf place[2]) {
    const float(*rows)[4] = light->cookie.from_view;
    const vf right = vf3_apply_row(rows[0], point), down = vf3_apply_row(rows[1], point),
             forward = vf3_apply_row(rows[2], point);
    if (light->type == TSR_LIGHT_POINT) {
        const vf around = 0.5f * vf_half_turns(vf_abs(right), forward);
        place[0] = vf_select(right < 0, -around, around);
        place[1] = vf_half_turns(vf_sqrt(right * right + forward * forward), -down) - 0.5f;
    } else {
        const vf shrink = light->type == TSR_LIGHT_SPOT ? 1 / vf_at_least(forward, 1e-6f) : vf_splat(1);
        place[0] = right * shrink;
        place[1] = down * shrink;
    }
}

static void find_in_image(const tsr_batch *batch, const tsr_view_light *light, const tsr_fragments *f,
                          tsr_uv *uv) {
    vf3 steps[2];
    vf place[2], changes[2][2];
    find_pixel_steps(batch, f, steps);
    through_lens(light, f->position, place);
    TSR_UNROLL
    for (int step = 0; step < 2; step++) {
        vf *change = changes[step];
        through_lens(light, vf3_add(f->position, steps[step]), change);
        change[0] -= place[0];
        change[1] -= place[1];
        /* Across a panorama's seam, the short way round. */
        if (light->type == TSR_LIGHT_POINT) change[0] -= vf_floor(change[0] + 0.5f);
    }
    TSR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const float gain = light->cookie.gain[axis];
        uv->at[axis] = place[axis] * gain + light->cookie.shift[axis];
        uv->along_x[axis] = changes[0][axis] * gain;
        uv->along_y[axis] = changes[1][axis] * gain;
    }
}

/* The light is added up apart from the others, so that any material can answer it as it would a plain one. */
void tsr_add_cookie_light(tsr_batch *batch, const tsr_view_light *light) {
    struct {
        vf3 tint, tinted_light, added_light;
    } kept[BATCH_VECTORS];
    const uint64_t lit = batch->lit_vectors;
    size_t count = 0;
    tsr_interpolate_face_normal(batch);
    FOR_EACH_BIT (i, lit)
        find_in_image(batch, light, &batch->fragments[i], &batch->fragments[count++].uv[PROJECTED_UV]);
    const tsr_mipmap *mipmap = open_projected(batch, light->cookie.texture, count);
    count = 0;
    FOR_EACH_BIT (i, lit) {
        tsr_fragments *f = &batch->fragments[i];
        kept[i].tint = filter_color(batch, count++, mipmap, 1);
        kept[i].tinted_light = f->tinted_light;
        kept[i].added_light = f->added_light;
        f->tinted_light = f->added_light = (vf3){0};
    }
    tsr_add_light(batch, light);
    FOR_EACH_BIT (i, lit) {
        tsr_fragments *f = &batch->fragments[i];
        f->tinted_light = vf3_add(kept[i].tinted_light, vf3_multiply(f->tinted_light, kept[i].tint));
        f->added_light = vf3_add(kept[i].added_light, vf3_multiply(f->added_light, kept[i].tint));
    }
}
