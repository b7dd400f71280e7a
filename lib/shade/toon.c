/* Light in flat bands, with a highlight that has an edge. Every edge is at least a pixel wide. */
#include "shade/effects.h"

TSR_INLINE vf edge(vf excess, vf width) {
    return vf_clamp(excess / vf_at_least(width, 1e-5f) + 0.5f, 0, 1);
}

/* The angle that one pixel of the surface spans, as a light with a position sees it. */
TSR_INLINE vf angle_from_light(const tsr_batch *batch, const tsr_view_light *light, const tsr_fragments *f) {
    if (light->type == TSR_LIGHT_DIRECTIONAL) return vf_splat(0);
    const tsr_view *view = &batch->tile->job->view;
    const vf3 to_light = vf3_sub(vf3_splat(light->position), f->position);
    return (view->orthographic ? vf_splat(1) : -f->position.z) * (float)(1 / view->zoom[1]) *
           vf_inverse_root(vf3_dot(to_light, to_light));
}

void tsr_add_toon_light(tsr_batch *batch, const tsr_view_light *light) {
    const tsr_material *material = batch->material;
    const tsr_view *view = &batch->tile->job->view;
    const float steps = (float)TSR_MAX(material->bands - 1, 1),
                eye_angle = view->orthographic ? 0 : (float)(1 / view->zoom[1]);
    const vf3 color = vf3_splat(light->color), specular = vf3_multiply(color, vf3_splat(material->specular));
    const vf softness = vf_splat(material->band_softness);
    /* The highlight ends where Phong's is at half its strength. */
    const vf rim = vf_exp2(vf_splat(-1 / TSR_MAX(material->shininess, 0.01f))),
             rim_sine = vf_sqrt(vf_at_least(1 - rim * rim, 0));
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        tsr_arrival arrival;
        tsr_find_arrival(light, f, &arrival);
        const vf strength = arrival.strength * visibility_of(light, f),
                 swing = angle_from_light(batch, light, f);
        const vf3 turn_x = normal_change(batch, i, f->weights.along_x),
                  turn_y = normal_change(batch, i, f->weights.along_y);
        const vf NoL = vf_clamp(vf3_dot(f->normal, arrival.L), 0, 1), level = NoL * steps,
                 below = vf_floor(level);
        const vf per_pixel = vf_abs(vf3_dot(turn_x, arrival.L)) + vf_abs(vf3_dot(turn_y, arrival.L)) + swing;
        const vf band =
            below + edge(level - below - 0.5f, vf_clamp(vf_max(per_pixel * steps, softness), 0, 1));
        f->tinted_light = vf3_add(f->tinted_light, vf3_scale(color, strength * band * (1 / steps)));
        if (batch->model == MATTE) continue;

        const vf RoV = 2 * NoL * f->NoV - vf3_dot(arrival.L, f->to_eye);
        const vf turn =
            2 * vf_sqrt(vf_max(vf3_dot(turn_x, turn_x), vf3_dot(turn_y, turn_y))) + swing + eye_angle;
        const vf shine =
            edge(RoV - rim, vf_min(vf_max(turn * rim_sine, softness * (1 - rim)), 2 * (1 - rim)));
        const vf3 tint =
            material->maps[TSR_MAP_SPECULAR].texture ? vf3_multiply(specular, f->specular) : specular;
        f->added_light = vf3_add(f->added_light, vf3_scale(tint, strength * shine * vf_clamp(band, 0, 1)));
    }
}
