/* A height map's slopes tilt the normal (Blinn 1978, "Simulation of Wrinkled Surfaces"), and its heights
 * move and hide the texture (Tatarchuk 2006, "Dynamic Parallax Occlusion Mapping"). White lies in the
 * surface. Depths run from 0 there to 1 at black. */
#include "image/recast.h"
#include "shade/effects.h"
#include "shade/texels.h"

/* A flatter ray would slide over more of the texture than its steps can search. */
static const float LEAST_COSINE = 0.15f;
static const float PIXELS_PER_STEP = 2;
enum { STEPS_AT_ONCE = 4 };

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
    return vf_floor(vf_clamp(pixels * (1 / PIXELS_PER_STEP) + 1, 1, (float)most));
}

/* A point of the ray, and how far above the heights it is. */
typedef struct probe {
    vf depth, clearance;
} probe;

static void measure(const tsr_map *map, const tsr_uv *uv, const vf slide[2], size_t count, probe *probes) {
    vf points[2 * STEPS_AT_ONCE];
    tsr_taps taps[STEPS_AT_ONCE];
    for (size_t i = 0; i < never_none(count); i++)
        for (size_t axis = 0; axis < 2; axis++)
            points[2 * i + axis] = uv->at[axis] + slide[axis] * probes[i].depth;
    tsr_locate_points(map, uv, count, points, taps);
    for (size_t i = 0; i < count; i++) {
        const vi height = filter_level(map->texture->mipmap->texels, false, &taps[i], 0).pair[0] & 0xffff;
        probes[i].clearance = vf_from_int(TSR_TEXEL_ONE - height) * PER_TEXEL_UNIT - probes[i].depth;
    }
}

TSR_INLINE void take_where(vi mask, probe from, probe *to) {
    *to = (probe){vf_select(mask, from.depth, to->depth), vf_select(mask, from.clearance, to->clearance)};
}

TSR_INLINE vf crossing(probe above, probe below) {
    return vf_mix(above.depth, below.depth,
                  above.clearance / vf_at_least(above.clearance - below.clearance, 1e-9f));
}

static vf depth_of_hit(const tsr_map *map, const tsr_uv *uv, const vf slide[2], vf steps) {
    probe above = {0}, below = {0}, next[STEPS_AT_ONCE];
    vi is_open = vi_splat(-1);
    for (int first = 0; vi_any(is_open); first += STEPS_AT_ONCE) {
        for (int i = 0; i < STEPS_AT_ONCE; i++)
            next[i].depth = vf_clamp((float)(first + i) / steps, 0, 1);
        measure(map, uv, slide, STEPS_AT_ONCE, next);
        for (int i = 0; i < STEPS_AT_ONCE; i++) {
            take_where(is_open, next[i], &below);
            is_open &= (next[i].clearance > 0) & (next[i].depth < 1);
            take_where(is_open, next[i], &above);
        }
    }
    /* One more look, between the last two, takes the stairs out of steep walls. */
    next->depth = crossing(above, below);
    measure(map, uv, slide, 1, next);
    take_where(next->clearance > 0, *next, &above);
    take_where(next->clearance <= 0, *next, &below);
    return crossing(above, below);
}

void tsr_shift_by_parallax(tsr_batch *batch) {
    const tsr_map *map = &batch->material->maps[TSR_MAP_HEIGHT];
    if (!map->texture || batch->is_unlit) return;
    batch->lit_vectors = all_vectors(batch);
    tsr_interpolate_normal(batch);
    tsr_face_the_eye(batch);
    FOR_EACH_FRAGMENTS (f, batch) {
        tsr_uv *uv = &f->uv[map->uv_set];
        vf slide[2];
        find_slide(batch, f, slide);
        const vf depth =
            depth_of_hit(map, uv, slide, count_steps(uv, slide, batch->material->parallax_steps));
        uv->at[0] += slide[0] * depth;
        uv->at[1] += slide[1] * depth;
    }
}
