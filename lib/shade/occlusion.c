/* Each fragment's ambient occlusion. It comes from the view's smooth picture; straight from the maps where
 * that shows nothing like the fragment; and from a level floor's own picture where its shade is faint. */
#include "base/maths.h"
#include "shade/occlusion_samples.h"
#include "shade/surroundings.h"

/* A sample says nothing of a fragment this many samples off its surface, or turned by this many radians. */
static const float MOST_OFFSET = 0.8f, MOST_TURN = 0.45f;
/* The maps take over as the samples' weight falls below this, or their breadth below this. A sliver has no
 * room for steps, and its few samples would make beads that crawl along it. */
static const float ENOUGH_WEIGHT = 0.04f, ENOUGH_BREADTH = 2.75f;
/* In a room's corner, some rays start outside. A reading with this many edges may only darken the samples. */
static const float LEAKING_EDGES = 0.35f;

/* Far out on a floor, each direction's outline stands alone, and only the floor's picture is smooth. But that
 * bleeds under what stands there. So it gives way between these shades, and samples begin before they do. */
static const float SAMPLED_SHADE = 0.08f, FAINT_SHADE = 0.15f, DEEP_SHADE = 0.45f;

/* The share of light that the floor's picture takes away; 1 off the floor. */
static void look_up_floor_shade(const tsr_batch *batch, const tsr_view_lights *lights, vf *shades) {
    const tsr_floor_shade *floor = &lights->floor;
    const size_t count = batch->vector_count;
    for (size_t i = 0; i < count; i++)
        shades[i] = vf_splat(1);
    if (!floor->picture) return;
    vi is_floor[BATCH_VECTORS], any = {0};
    for (size_t i = 0; i < count; i++) {
        const tsr_fragments *f = &batch->fragments[i];
        any |= is_floor[i] =
            (vf3_dot(f->face_normal, vf3_splat(floor->from_view[2])) > 0.9999f) &
            (vf_abs(vf3_apply_row(floor->from_view[2], f->position)) < lights->occlusion->view_texel);
    }
    if (!vi_any(any)) return;
    vrgba texels[BATCH_VECTORS];
    tsr_look_up_floor(batch, floor, texels);
    for (size_t i = 0; i < count; i++)
        shades[i] = vf_select(is_floor[i], texels[i].channel[0] * texels[i].channel[1], shades[i]);
}

/* Few fragments need the maps, so those are packed into full vectors. `needs` is the maps' share of each. */
static void mix_in_maps(tsr_batch *batch, const tsr_occlusion_maps *maps, const vf *needs) {
    enum { PARTS = 9 };
    int32_t parts[PARTS][BATCH_SIZE + LANES], places[BATCH_SIZE + LANES];
    size_t count = 0;
    for (size_t i = 0; i < batch->vector_count; i++) {
        const tsr_fragments *f = &batch->fragments[i];
        const unsigned lanes = vi_signs(needs[i] > 0);
        if (!lanes) continue;
        const vf own[PARTS] = {f->position.x,    f->position.y,    f->position.z,
                               f->normal.x,      f->normal.y,      f->normal.z,
                               f->face_normal.x, f->face_normal.y, f->face_normal.z};
        for (int part = 0; part < PARTS; part++)
            vi_compress(parts[part] + count, lanes, (vi)own[part]);
        vi_compress(places + count, lanes, vi_lane_numbers() + (int)i * LANES);
        count += (size_t)__builtin_popcount(lanes);
    }
    if (!count) return;
    const size_t vectors = (count + LANES - 1) / LANES;
    tsr_spot spots[BATCH_VECTORS];
    vf3 face_normals[BATCH_VECTORS];
    for (int part = 0; part < PARTS; part++)
        vi_store(parts[part] + count, vi_splat(parts[part][count - 1]));
    for (size_t i = 0; i < never_none(vectors); i++) {
        vf own[PARTS];
        for (int part = 0; part < PARTS; part++)
            own[part] = (vf)vi_load(parts[part] + i * LANES);
        spots[i] = (tsr_spot){{own[0], own[1], own[2]}, {own[3], own[4], own[5]}};
        face_normals[i] = (vf3){own[6], own[7], own[8]};
    }
    tsr_reading readings[BATCH_VECTORS];
    tsr_read_occlusion_maps(maps, vectors, spots, face_normals, readings);
    for (size_t i = 0; i < count; i++) {
        const int vector = places[i] / LANES, lane = places[i] % LANES;
        vf *occlusion = &batch->fragments[vector].occlusion;
        const float change = readings[i / LANES].seen[i % LANES] - (*occlusion)[lane],
                    edges = readings[i / LANES].edges[i % LANES],
                    trust =
                        maps->are_inner && change > 0 ? TSR_CLAMP(2 - edges * (2 / LEAKING_EDGES), 0, 1) : 1;
        (*occlusion)[lane] += needs[vector][lane] * trust * change;
    }
}

/* Mixes the four samples around the spot, as far as each is like it. With none alike, that gives 1. Returns
 * the maps' share. */
TSR_INLINE vf read_picture(const tsr_occlusion_picture *picture, tsr_spot spot, vf *seen) {
    const vf zoom = 1 / vf_at_least(magnification(picture, spot.position.z), 1e-12f),
             per_offset = zoom * (picture->zoom[1] / MOST_OFFSET),
             x = vf_clamp(picture->center[0] + spot.position.x * zoom * picture->zoom[0], 0,
                          (float)(picture->width - 1)),
             y = vf_clamp(picture->center[1] - spot.position.y * zoom * picture->zoom[1], 0,
                          (float)(picture->height - 1));
    const vi column = vi_min(vi_truncate(x), vi_splat(picture->width - 2)),
             row = vi_min(vi_truncate(y), vi_splat(picture->height - 2));
    /* Never quite 0, so that any of the four can stand in for the others. */
    const vf across = vf_clamp(x - vf_from_int(column), 0.05f, 0.95f),
             down = vf_clamp(y - vf_from_int(row), 0.05f, 0.95f);
    vf total = {0}, lost = {0}, breadth = {0};
    TSR_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        const tsr_sample sample = load_sample(picture, column + corner % 2, row + corner / 2);
        const tsr_gap gap = gap_between(spot, sample.spot);
        const vf likeness = vf_at_least(
            1 - gap.offset * (per_offset * per_offset) - gap.turn * (1 / (MOST_TURN * MOST_TURN)), 0);
        const vf weight = vf_where(sample.exists, likeness * likeness * (corner % 2 ? across : 1 - across) *
                                                      (corner / 2 ? down : 1 - down));
        total += weight;
        breadth += weight * vf_min(vf_from_int(sample.breadth), vf_splat(3));
        lost += weight * (1 - sample.reading.seen);
    }
    const vf per_weight = 1 / vf_at_least(total, 1e-12f);
    *seen = vf_at_least(1 - lost * per_weight, 0);
    return vf_clamp(vf_max(1 - total * (1 / ENOUGH_WEIGHT), (ENOUGH_BREADTH - breadth * per_weight) * 0.7f),
                    0, 1);
}

void tsr_look_up_occlusion(tsr_batch *batch, const tsr_view_lights *lights) {
    tsr_interpolate_position(batch);
    tsr_interpolate_face_normal(batch);
    const size_t count = never_none(batch->vector_count);
    vf needs[BATCH_VECTORS], shades[BATCH_VECTORS];
    look_up_floor_shade(batch, lights, shades);
    for (size_t i = 0; i < count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        const vi is_needed = shades[i] > FAINT_SHADE;
        needs[i] = f->occlusion = vf_splat(0);
        if (!vi_any(is_needed)) continue;
        const tsr_spot spot = {f->position, f->normal};
        needs[i] = vf_where(is_needed, read_picture(lights->occlusion_picture, spot, &f->occlusion));
    }
    mix_in_maps(batch, lights->occlusion, needs);
    for (size_t i = 0; i < count; i++) {
        const vf t = vf_clamp((shades[i] - FAINT_SHADE) * (1 / (DEEP_SHADE - FAINT_SHADE)), 0, 1),
                 share = t * t * (3 - 2 * t);
        batch->fragments[i].occlusion = share * batch->fragments[i].occlusion + (1 - share) * (1 - shades[i]);
    }
}

void tsr_shade_as_occlusion_samples(tsr_batch *batch, const tsr_view_lights *lights) {
    batch->features = 0;
    batch->lit_vectors = all_vectors(batch);
    tsr_interpolate_normal(batch);
    tsr_interpolate_position(batch);
    tsr_interpolate_face_normal(batch);
    vf shades[BATCH_VECTORS];
    look_up_floor_shade(batch, lights, shades);
    size_t chosen[BATCH_VECTORS], count = 0;
    tsr_spot spots[BATCH_VECTORS];
    vf3 face_normals[BATCH_VECTORS];
    for (size_t i = 0; i < batch->vector_count; i++) {
        tsr_fragments *f = &batch->fragments[i];
        f->base = f->tinted_light = f->added_light = (vf3){0};
        f->alpha = vf_splat(1);
        if (batch->is_unlit || !vi_any(shades[i] > SAMPLED_SHADE)) continue;
        spots[count] = (tsr_spot){f->position, f->normal};
        face_normals[count] = f->face_normal;
        chosen[count++] = i;
    }
    if (!count) return;
    tsr_reading readings[BATCH_VECTORS];
    tsr_read_occlusion_maps(lights->occlusion, count, spots, face_normals, readings);
    for (size_t i = 0; i < count; i++) {
        tsr_fragments *f = &batch->fragments[chosen[i]];
        const vi exists = shades[chosen[i]] > SAMPLED_SHADE;
        f->added_light = (vf3){vf_where(exists, f->position.z), vf_where(exists, pack_normal(f->normal)),
                               vf_where(exists, pack_reading(readings[i], vi_splat(FULL_BREADTH)))};
    }
}
