/* Moves shaded colours into a tile's samples. A loose fragment's colour is first put at the first
 * sample that it covers, and then spread to the others a stamp at a time. */
#include "shade/shader.h"

/* Solid glass has an alpha only where the background is transparent. */
typedef enum laying { OPAQUE, SEE_THROUGH, BLENDED } laying;

static laying laying_for(const tsr_shader *shader, bool blends) {
    const tsr_view_lights *lights = shader->lights;
    if (!blends && lights && lights->world.has_cover) return SEE_THROUGH;
    return blends ? BLENDED : lights && lights->backdrop && lights->background[3] < 1 ? SEE_THROUGH : OPAQUE;
}

TSR_INLINE vrgba premultiplied(const tsr_batch *batch, size_t vector, laying mode) {
    const tsr_fragments *f = &batch->fragments[vector], *lit = batch->has_even_light ? batch->fragments : f;
    const vf3 radiance = vf3_add(vf3_multiply(f->base, lit->tinted_light), lit->added_light);
    vf opacity = vf_splat(1);
    /* A picture cannot hold more light than alpha, so a reflection in clear glass brings its own. */
    if (mode != OPAQUE && batch->features & TSR_HAS_TRANSMISSION)
        opacity = vf_min(vf_max(vf3_greatest(radiance), batch->finishes[vector].opacity), opacity);
    if (mode != OPAQUE && batch->has_cover) opacity = batch->finishes[vector].opacity;
    if (mode != BLENDED) return (vrgba){{radiance.x, radiance.y, radiance.z, opacity}};
    const vf alpha = vf_clamp(f->alpha, 0, 1);
    if (batch->material->adds_light) opacity = vf_splat(0);
    return (vrgba){{radiance.x * alpha, radiance.y * alpha, radiance.z * alpha, opacity * alpha}};
}

/* Porter and Duff 1984, "Compositing Digital Images". */
TSR_INLINE void blend_over(vrgba *behind, vrgba front) {
    const vf through = 1 - front.channel[3];
    TSR_UNROLL
    for (int c = 0; c < 4; c++)
        behind->channel[c] = front.channel[c] + behind->channel[c] * through;
}

/* Raises the stamp to at least this state, and returns how many samples it then stores. */
TSR_INLINE int open_stamp(tsr_tile_colors *colors, int stamp, tsr_stamp_state state, int sample_count) {
    const tsr_stamp_state old = colors->states[stamp];
    if (old == STAMP_EMPTY) colors->samples[0][stamp] = (vrgba){0};
    for (int s = 1; old != STAMP_SPLIT && state == STAMP_SPLIT && s < sample_count; s++)
        colors->samples[s][stamp] = colors->samples[0][stamp];
    if (state > old) colors->states[stamp] = (uint8_t)state;
    return colors->states[stamp] == STAMP_SPLIT ? sample_count : 1;
}

TSR_INLINE void store_whole(const tsr_batch *batch, laying mode, tsr_tile_colors *colors) {
    const bool blends = mode == BLENDED;
    for (size_t i = 0; !blends && i < batch->vector_count; i++) {
        const unsigned stamp = (unsigned)batch->places[i] / LANES;
        colors->samples[0][stamp] = premultiplied(batch, i, mode);
        colors->states[stamp] = STAMP_UNIFORM;
    }
    for (size_t i = 0; blends && i < batch->vector_count; i++) {
        const int stamp = batch->places[i] / LANES,
                  stored = open_stamp(colors, stamp, STAMP_UNIFORM, batch->tile->sample_count);
        const vrgba color = premultiplied(batch, i, mode);
        for (int s = 0; s < stored; s++)
            blend_over(&colors->samples[s][stamp], color);
    }
}

/* An opaque fragment's alpha goes without saying. */
TSR_INLINE void store_loose(const tsr_batch *batch, laying mode, tsr_color_plane *planes) {
    const int channels = mode == OPAQUE ? 3 : 4;
    const uint32_t floats_per_stamp = sizeof(vrgba) / sizeof(float),
                   floats_per_plane = TSR_COUNT_OF(*planes) * floats_per_stamp;
    for (size_t i = 0; i < batch->vector_count; i++) {
        const vrgba color = premultiplied(batch, i, mode);
        const vu place = (vu)vi_load(batch->places + i * LANES);
        _Alignas(vi) int32_t offsets[LANES];
        vi_store(offsets, (vi)((place >> PLACE_BITS) * floats_per_plane +
                               place % (1 << PLACE_BITS) / LANES * floats_per_stamp + place % LANES));
        TSR_UNROLL
        for (int c = 0; c < channels; c++)
            vf_scatter((float *)planes + c * LANES, offsets, color.channel[c]);
    }
}

TSR_INLINE void store_batch(tsr_shader *shader, laying mode, tsr_tile_colors *colors) {
    if (shader->batch.is_whole_stamps)
        store_whole(&shader->batch, mode, colors);
    else
        store_loose(&shader->batch, mode, mode == BLENDED ? shader->blended : colors->samples);
}

void tsr_store_batch(tsr_shader *shader, tsr_tile_colors *colors) {
    switch (laying_for(shader, shader->batch.material->alpha_mode == TSR_ALPHA_BLEND)) {
    case OPAQUE: store_batch(shader, OPAQUE, colors); break;
    case SEE_THROUGH: store_batch(shader, SEE_THROUGH, colors); break;
    case BLENDED: store_batch(shader, BLENDED, colors); break;
    }
}

/* Each lane takes the colour at the first sample that has its triangle. */
TSR_INLINE vrgba color_of_sample(const vi *ids, int stamp, int sample, tsr_color_plane *planes, laying mode) {
    const int channels = mode == OPAQUE ? 3 : 4;
    vrgba color = planes[sample][stamp];
    if (mode == OPAQUE) color.channel[3] = vf_splat(1);
    for (int earlier = sample - 1; earlier >= 0; earlier--) {
        const vi is_same = ids[sample] == ids[earlier];
        TSR_UNROLL
        for (int c = 0; c < channels; c++)
            color.channel[c] = vf_select(is_same, planes[earlier][stamp].channel[c], color.channel[c]);
    }
    TSR_UNROLL
    for (int c = 0; c < 4; c++)
        color.channel[c] = vf_where(ids[sample] != NO_TRIANGLE, color.channel[c]);
    return color;
}

TSR_INLINE void spread_mixed(tsr_shader *shader, laying mode, tsr_tile_colors *colors, int sample_count) {
    const bool blends = mode == BLENDED;
    const tsr_stamp_state state = sample_count == 1 ? STAMP_UNIFORM : STAMP_SPLIT;
    for (int i = 0; i < shader->mixed_count; i++) {
        const vi *ids = shader->mixed_ids + i * sample_count;
        const int stamp = shader->mixed[i];
        if (blends)
            open_stamp(colors, stamp, state, sample_count);
        else
            colors->states[stamp] = (uint8_t)state;
#pragma GCC unroll 4
        for (int s = 0; s < sample_count; s++) {
            if (blends)
                blend_over(&colors->samples[s][stamp], color_of_sample(ids, stamp, s, shader->blended, mode));
            else
                colors->samples[s][stamp] = color_of_sample(ids, stamp, s, colors->samples, mode);
        }
    }
}

void tsr_spread_mixed(tsr_shader *shader, int sample_count, bool blends, tsr_tile_colors *colors) {
    switch (laying_for(shader, blends)) {
    case OPAQUE: WITH_SAMPLE_COUNT(sample_count, spread_mixed, shader, OPAQUE, colors); break;
    case SEE_THROUGH: spread_mixed(shader, SEE_THROUGH, colors, sample_count); break;
    case BLENDED: WITH_SAMPLE_COUNT(sample_count, spread_mixed, shader, BLENDED, colors); break;
    }
    shader->mixed_count = 0;
}
