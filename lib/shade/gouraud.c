/* Light worked out at a triangle's corners and blended between them (Gouraud 1971, "Continuous Shading of
 * Curved Surfaces"). Maps and shadows stay those of each pixel. */
#include "shade/effects.h"

typedef struct pixel_state {
    vf3 position, normal, to_eye, tinted_light, added_light;
    vf NoV;
} pixel_state;

TSR_INLINE vf3 at_corner(const tsr_batch *batch, size_t vector, const quad rows[3], int corner) {
    const vf3 first = triangle_row(batch, vector, rows, NULL);
    return corner ? vf3_add(first, triangle_row(batch, vector, rows + corner, NULL)) : first;
}

static void move_to_corner(tsr_batch *batch, int corner) {
    const bool is_orthographic = batch->tile->job->view.orthographic;
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        f->position = at_corner(batch, i, batch->triangles->position, corner);
        f->normal = at_corner(batch, i, batch->triangles->normal, corner);
        f->tinted_light = f->added_light = (vf3){0};
        if (batch->model == MATTE) continue;
        if (!is_orthographic) f->to_eye = vf3_unit(vf3_scale(f->position, vf_splat(-1)));
        f->NoV = vf3_dot(f->normal, f->to_eye);
    }
}

void tsr_add_gouraud_light(tsr_batch *batch, const tsr_view_light *light) {
    pixel_state kept[BATCH_VECTORS];
    tsr_interpolate_position(batch);
    FOR_EACH_LIT (i, batch) {
        const tsr_fragments *f = &batch->fragments[i];
        kept[i] = (pixel_state){f->position, f->normal, f->to_eye, f->tinted_light, f->added_light, f->NoV};
    }
    for (int corner = 0; corner < 3; corner++) {
        move_to_corner(batch, corner);
        tsr_reflect_light(batch, light);
        FOR_EACH_LIT (i, batch) {
            const tsr_fragments *f = &batch->fragments[i];
            /* A pixel's centre may lie outside its triangle, where a weight below 0 would take light away. */
            const vf second = vf_at_least(f->weights.at[0], 0), third = vf_at_least(f->weights.at[1], 0),
                     first = vf_at_least(1 - f->weights.at[0] - f->weights.at[1], 0);
            const vf weight = (vf[]){first, second, third}[corner] / (first + second + third);
            kept[i].tinted_light = vf3_add(kept[i].tinted_light, vf3_scale(f->tinted_light, weight));
            kept[i].added_light = vf3_add(kept[i].added_light, vf3_scale(f->added_light, weight));
        }
    }
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        f->position = kept[i].position, f->normal = kept[i].normal;
        f->to_eye = kept[i].to_eye, f->NoV = kept[i].NoV;
        f->tinted_light = kept[i].tinted_light, f->added_light = kept[i].added_light;
    }
}
