/* Light from a picture of a lit ball, at the point that has the same normal (Sloan et al. 2001, "The Lit
 * Sphere"). */
#include "shade/effects.h"
#include "shade/texels.h"

/* A little inside the image's edge, since the rim of a drawn ball is mixed with its background. */
static const float BALL_RADIUS = 0.495f;

void tsr_shade_matcap(tsr_batch *batch) {
    tsr_texture *texture = batch->material->maps[TSR_MAP_MATCAP].texture;
    tsr_face_the_eye(batch);
    batch->lit_vectors = 0;
    if (!texture) {
        FOR_EACH_FRAGMENTS (f, batch)
            f->tinted_light = (vf3){vf_abs(f->NoV), vf_abs(f->NoV), vf_abs(f->NoV)};
        return;
    }
    for (size_t i = 0; i < batch->vector_count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        /* The ball faces the eye from wherever it is in the picture. */
        const vf3 right = vf3_scale(vf3_unit((vf3){f->to_eye.z, {0}, -f->to_eye.x}), vf_splat(BALL_RADIUS));
        const vf3 axes[2] = {right, vf3_cross(right, f->to_eye)};
        const vf3 turn_x = normal_change(batch, i, f->weights.along_x),
                  turn_y = normal_change(batch, i, f->weights.along_y);
        tsr_uv *uv = &f->uv[PROJECTED_UV];
        TSR_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            uv->at[axis] = 0.5f + vf3_dot(f->normal, axes[axis]);
            uv->along_x[axis] = vf3_dot(turn_x, axes[axis]);
            uv->along_y[axis] = vf3_dot(turn_y, axes[axis]);
        }
    }
    const tsr_mipmap *mipmap = open_projected(batch, texture, batch->vector_count);
    for (size_t i = 0; i < batch->vector_count; i++)
        batch->fragments[i].tinted_light = filter_color(batch, i, mipmap, 1);
}
