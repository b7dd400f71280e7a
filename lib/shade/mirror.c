/* Lays the picture of the mirrored scene over a flat surface. */
#include "base/maths.h"
#include "scene/planes.h"
#include "shade/microfacets.h"
#include "shade/world_stages.h"

#include <stdlib.h>

static int compare_draws(const void *draw, const void *flat) {
    const tsr_draw *a = draw, *b = ((const tsr_flat_draw *)flat)->draw;
    return a < b ? -1 : a > b;
}

const tsr_view_plane *tsr_plane_of(const tsr_batch *batch, const tsr_view_world *world) {
    const tsr_planes *planes = world->planes;
    const tsr_flat_draw *flat =
        planes ? bsearch(batch->draw, planes->draws.items, planes->draws.count, sizeof *flat, compare_draws)
               : NULL;
    return flat ? &world->planes_in_view[flat->plane] : NULL;
}

/* What a transparent background would add goes into alpha, as far as it is grey. The rest is as on white. */
void tsr_add_reflection(tsr_batch *batch, size_t vector, const tsr_view_world *world, const vrgba *seen,
                        const vf3 *share) {
    vf3 *light = &batch->fragments[vector].added_light;
    const vf open = vf_clamp(1 - seen->channel[3], 0, 1);
    const vf3 shown = vf3_add(rgb_of(seen), vf3_scale(vf3_splat(world->background), open));
    *light = vf3_add(*light, vf3_multiply(shown, *share));
    if (world->background[3] == 1) return;
    const vf3 through = vf3_scale(*share, open);
    const vf clear = vf_clamp(vf_min(through.x, vf_min(through.y, through.z)), 0, 1);
    *light = vf3_add(*light, vf3_sub(through, (vf3){clear, clear, clear}));
    vf *opacity = &batch->finishes[vector].opacity;
    const vf of_glass =
        batch->features & TSR_HAS_TRANSMISSION ? (1 - *opacity) * (1 - vf3_greatest(*share)) : (vf){0};
    *opacity = vf_min(vf_max(vf3_greatest(*light), 1 - clear - of_glass), vf_splat(1));
    batch->has_cover = true;
}

TSR_INLINE vf facing_cosine(const tsr_batch *batch, size_t vector, const tsr_view_plane *plane) {
    vi x, y;
    tsr_find_pixels(batch, vector, &x, &y);
    const vf3 to_eye = to_eye_from(batch->tile, vf_from_int(x) + 0.5f, vf_from_int(y) + 0.5f);
    return vf_clamp(vf3_dot(to_eye, vf3_splat(plane->surface)), 0, 1);
}

void tsr_shade_mirror(tsr_batch *batch, const tsr_view_world *world) {
    const tsr_view_plane *plane = tsr_plane_of(batch, world);
    if (!plane) return;
    const tsr_mirror *mirror = &batch->material->mirror;
    /* No real surface reflects under 2% head on. Less fades out at the edge too, so that keyframes can reach
     * 0. */
    const float strength = mirror->strength,
                gain = mirror->has_fresnel ? TSR_MIN(50 * strength, 1) - strength : 0;
    settle_light(batch);
    for (size_t i = 0; i < batch->vector_count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        const vrgba seen = plane->reflection ? texels_under(batch, i, plane->reflection, plane->rect)
                                             : vrgba_splat(world->horizon);
        const vf share =
            gain > 0 ? strength + gain * edge_share(facing_cosine(batch, i, plane)) : vf_splat(strength);
        const vf3 tinted = vf3_scale(vf3_splat(mirror->color), share);
        f->added_light = vf3_scale(f->added_light, 1 - share);
        tsr_add_reflection(batch, i, world, &seen, &tinted);
    }
}
