/* What shows through glass: the picture of the scene without it, where the refracted ray leaves the
 * volume, blurred by its roughness and dimmed by Beer's law. */
#include "base/maths.h"
#include "shade/finish.h"
#include "shade/surroundings.h"

/* Snell's law on the way in, where there is no total reflection. */
TSR_INLINE vf3 refracted(const tsr_fragments *f, float ior) {
    const float eta = 1 / ior;
    const vf inner_cosine = vf_sqrt(vf_at_least(1 - eta * eta * (1 - f->NoV * f->NoV), 0));
    return vf3_sub(vf3_scale(f->normal, eta * f->NoV - inner_cosine), vf3_scale(f->to_eye, vf_splat(eta)));
}

TSR_INLINE tsr_hdr_point point_in_picture(const tsr_view *view, vf3 position, vf level) {
    const vf per_distance = view->orthographic ? vf_splat(1) : 1 / vf_at_least(-position.z, view->near);
    return (tsr_hdr_point){
        (position.x * per_distance * (float)view->zoom[0] + (float)view->center[0]) / (float)view->width,
        ((float)view->center[1] - position.y * per_distance * (float)view->zoom[1]) / (float)view->height,
        level};
}

void tsr_look_through_glass(tsr_batch *batch, const tsr_view_lights *lights, vf3 *light, vf3 *unknown) {
    const tsr_material *material = batch->material;
    const tsr_view *view = &batch->tile->job->view;
    const size_t count = batch->vector_count;
    /* A medium that does not bend light does not scatter it either. */
    const float blur = TSR_MIN(2 * material->ior - 2, 1), roughest_level = (float)tsr_log2(view->height);
    tsr_interpolate_position(batch);
    tsr_hdr_point points[BATCH_VECTORS];
    vf paths[BATCH_VECTORS];
    for (size_t i = 0; i < never_none(count); i++) {
        const tsr_fragments *f = &batch->fragments[i];
        paths[i] = batch->finishes[i].thickness * f->scale;
        /* The lobe's width, as a share of the picture, goes as the square of the roughness. */
        const vf roughness = vf_at_least((f->roughness - TSR_LEAST_ROUGHNESS) * blur, 1e-6f);
        points[i] =
            point_in_picture(view, vf3_add(f->position, vf3_scale(refracted(f, material->ior), paths[i])),
                             2 * vf_log2(roughness) + (roughest_level - 2.7f));
    }
    vrgba behind[BATCH_VECTORS];
    tsr_filter_hdr(lights->backdrop, count, points, behind);
    float halvings[3];
    for (int c = 0; c < 3; c++)
        halvings[c] = (float)(tsr_log2(TSR_MAX(material->attenuation_color[c], 1e-30)) /
                              (material->attenuation_distance * view->scale));
    for (size_t i = 0; i < count; i++) {
        vf left[3];
        for (int c = 0; c < 3; c++)
            left[c] = vf_exp2(vf_clamp(halvings[c] * paths[i], -60, 0));
        const vf3 tint = {left[0], left[1], left[2]};
        const vf open = vf_clamp(1 - behind[i].channel[3], 0, 1);
        light[i] =
            vf3_multiply(vf3_add(rgb_of(&behind[i]), vf3_scale(vf3_splat(lights->background), open)), tint);
        unknown[i] = vf3_scale(tint, open * (1 - lights->background[3]));
    }
}
