/* A height map's slopes tilt the normal (Blinn 1978, "Simulation of Wrinkled Surfaces"), and its heights
 * move and hide the texture (Tatarchuk 2006, "Dynamic Parallax Occlusion Mapping"). White lies in the
 * surface. Depths run from 0 there to 1 at black. */
#include "image/recast.h"
#include "shade/effects.h"
#include "shade/texels.h"

/* A flatter ray would slide over more of the texture than its steps can search. */
static const float LEAST_COSINE = 0.15f;
static const float PIXELS_PER_STEP = 3;
/* More looks, between the last two steps, take the stairs out of steep walls. */
enum { REFINEMENTS = 2 };
static const float NEAR_ENOUGH = 0.15f; /* of a step */

static float sign_of(float x) {
    return x < 0 ? -1 : 1;
}

void tsr_bump_normals(tsr_batch *batch) {
    const tsr_map *map = &batch->material->maps[TSR_MAP_HEIGHT];
    const tsr_mipmap *mipmap = tsr_open_map(batch, TSR_MAP_HEIGHT);
    const float level = TSR_LEVEL_SLOPE << TSR_DATA_TEXEL_SHIFT,
                gain = batch->material->height_scale * (float)mipmap->width * (PER_TEXEL_UNIT / 2);
    const float right = -gain * sign_of(map->uv_transform[0][0]),
                up = gain * sign_of(map->uv_transform[1][1]);
    FOR_EACH_LIT (i, batch) {
        tsr_fragments *f = &batch->fragments[i];
        vf texel[4];
        filter_texels(batch, i, mipmap->texels, false, texel);
        f->normal = vf3_unit(
            from_tangent_space(f, (vf3){(texel[1] - level) * right, (texel[2] - level) * up, vf_splat(1)}));
    }
}

/* How far the texture coordinates go while the eye's ray sinks to depth 1. */
static void find_slide(const tsr_batch *batch, const tsr_fragments *f, vf slide[2]) {
    const tsr_map *map = &batch->material->maps[TSR_MAP_HEIGHT];
    const tsr_mipmap *mipmap = map->texture->mipmap;
    const vf3 right = vf3_unit(f->tangent), up = vf3_scale(vf3_cross(f->normal, right), f->bitangent_sign);
    const vf reach = batch->material->height_scale / vf_at_least(f->NoV, LEAST_COSINE);
    const float aspect = (float)mipmap->width / (float)mipmap->height;
    slide[0] = -vf3_dot(f->to_eye, right) * reach / TSR_MAX(fabsf(map->uv_transform[0][0]), 1e-9f);
    slide[1] = vf3_dot(f->to_eye, up) * reach * aspect / TSR_MAX(fabsf(map->uv_transform[1][1]), 1e-9f);
}

/* As many as keep each step short on the screen. */
static vf count_steps(const tsr_uv *uv, const vf slide[2], int most) {
    const vf x = slide[0] * uv->along_y[1] - slide[1] * uv->along_y[0],
             y = slide[1] * uv->along_x[0] - slide[0] * uv->along_x[1],
             area = uv->along_x[0] * uv->along_y[1] - uv->along_x[1] * uv->along_y[0];
    const vf pixels = vf_sqrt(x * x + y * y) / vf_at_least(vf_abs(area), 1e-30f);
    return vf_floor(vf_clamp(pixels * (1 / PIXELS_PER_STEP) + 1, 1, (float)TSR_MAX(most, 1)));
}

/* A point of the ray, and how far above the heights it is. */
typedef struct probe {
    vf depth, clearance;
} probe;

typedef struct search {
    vf slide[2], step;
    probe above, below; /* the hit lies between them */
    vf next_depth;
    vi is_open; /* the lanes that are still looking */
} search;

TSR_INLINE void take_where(vi mask, probe from, probe *to) {
    *to = (probe){vf_select(mask, from.depth, to->depth), vf_select(mask, from.clearance, to->clearance)};
}

TSR_INLINE vf crossing(const search *ray) {
    return vf_mix(ray->above.depth, ray->below.depth,
                  ray->above.clearance / vf_at_least(ray->above.clearance - ray->below.clearance, 1e-9f));
}

/* Tries each ray's next depth. Returns the vectors in which some lane was still above the heights. */
static uint64_t advance(tsr_batch *batch, const tsr_map *map, uint64_t vectors, search *rays) {
    FOR_EACH_BIT (i, vectors) {
        tsr_uv *uv = batch->fragments[i].uv;
        TSR_UNROLL
        for (int axis = 0; axis < 2; axis++)
            uv[PROJECTED_UV].at[axis] = uv[map->uv_set].at[axis] + rays[i].slide[axis] * rays[i].next_depth;
    }
    tsr_locate_points(batch, map, vectors);
    const uint32_t *texels = map->texture->mipmap->texels;
    vi heights[BATCH_VECTORS];
    FOR_EACH_BIT (i, vectors)
        heights[i] = filter_level(texels, false, &batch->fragments[i].taps, 0).pair[0] & 0xffff;
    uint64_t open = 0;
    FOR_EACH_BIT (i, vectors) {
        search *ray = &rays[i];
        const probe next = {ray->next_depth,
                            vf_from_int(TSR_TEXEL_ONE - heights[i]) * PER_TEXEL_UNIT - ray->next_depth};
        const vi is_above = (next.clearance > 0) & (next.depth < 1);
        take_where(ray->is_open & ~is_above, next, &ray->below);
        ray->is_open &= is_above;
        take_where(ray->is_open, next, &ray->above);
        ray->next_depth = vf_clamp(next.depth + ray->step, 0, 1);
        open |= (uint64_t)vi_any(ray->is_open) << i;
    }
    return open;
}

/* Looks once more where neither end of a ray's last stretch is near the heights. */
static void refine(tsr_batch *batch, const tsr_map *map, search *rays) {
    uint64_t open = 0;
    for (size_t i = 0; i < batch->vector_count; i++) {
        search *ray = &rays[i];
        ray->next_depth = crossing(ray);
        ray->is_open = vf_min(ray->above.clearance, -ray->below.clearance) > NEAR_ENOUGH * ray->step;
        open |= (uint64_t)vi_any(ray->is_open) << i;
    }
    if (open) advance(batch, map, open, rays);
}

void tsr_shift_by_parallax(tsr_batch *batch) {
    const tsr_map *map = &batch->material->maps[TSR_MAP_HEIGHT];
    if (!map->texture || batch->is_unlit) return;
    const uint64_t all = batch->lit_vectors = all_vectors(batch);
    tsr_interpolate_normal(batch);
    tsr_face_the_eye(batch);
    search rays[BATCH_VECTORS];
    FOR_EACH_BIT (i, all) {
        const tsr_fragments *f = &batch->fragments[i];
        search *ray = &rays[i];
        find_slide(batch, f, ray->slide);
        ray->step = 1 / count_steps(&f->uv[map->uv_set], ray->slide, batch->material->parallax_steps);
        ray->above = ray->below = (probe){0};
        ray->next_depth = vf_splat(0);
        ray->is_open = vi_splat(-1);
    }
    for (uint64_t open = all; open;)
        open = advance(batch, map, open, rays);
    for (int round = 0; round < REFINEMENTS; round++)
        refine(batch, map, rays);
    FOR_EACH_BIT (i, all) {
        const vf depth = crossing(&rays[i]);
        TSR_UNROLL
        for (int axis = 0; axis < 2; axis++)
            batch->fragments[i].uv[map->uv_set].at[axis] += rays[i].slide[axis] * depth;
    }
}
