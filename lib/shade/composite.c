/* Moves shaded colours into a tile's samples. A loose fragment's colour is first put at the first
 * sample that it covers, and then spread to the others a stamp at a time. */
#include "shade/shader.h"

TSR_INLINE vrgba premultiplied(const tsr_fragments *f, bool blends) {
    if (!blends) return (vrgba){{f->radiance.x, f->radiance.y, f->radiance.z, vf_splat(1)}};
    const vf alpha = vf_clamp(f->alpha, 0, 1);
    return (vrgba){{f->radiance.x * alpha, f->radiance.y * alpha, f->radiance.z * alpha, alpha}};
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

static void store_whole(const tsr_batch *batch, bool blends, tsr_tile_colors *colors) {
    for (size_t i = 0; !blends && i < batch->vector_count; i++) {
        const unsigned stamp = (unsigned)batch->places[i] / LANES;
        colors->samples[0][stamp] = premultiplied(&batch->fragments[i], false);
        colors->states[stamp] = STAMP_UNIFORM;
    }
    for (size_t i = 0; blends && i < batch->vector_count; i++) {
        const int stamp = batch->places[i] / LANES,
                  stored = open_stamp(colors, stamp, STAMP_UNIFORM, batch->tile->sample_count);
        const vrgba color = premultiplied(&batch->fragments[i], true);
        for (int s = 0; s < stored; s++)
            blend_over(&colors->samples[s][stamp], color);
    }
}

/* A solid fragment's alpha goes without saying. */
TSR_INLINE void store_loose(const tsr_batch *batch, bool blends, tsr_color_plane *planes) {
    const int channels = blends ? 4 : 3;
    const uint32_t floats_per_stamp = sizeof(vrgba) / sizeof(float),
                   floats_per_plane = TSR_COUNT_OF(*planes) * floats_per_stamp;
    for (size_t i = 0; i < batch->vector_count; i++) {
        const vrgba color = premultiplied(&batch->fragments[i], blends);
        const vu place = (vu)vi_load(batch->places + i * LANES);
        const vu offsets = (place >> PLACE_BITS) * floats_per_plane +
                           place % (1 << PLACE_BITS) / LANES * floats_per_stamp + place % LANES;
        for (int lane = 0; lane < LANES; lane++) {
            float *to = (float *)planes + offsets[lane];
            TSR_UNROLL
            for (int c = 0; c < channels; c++)
                to[c * LANES] = color.channel[c][lane];
        }
    }
}

void tsr_store_batch(tsr_shader *shader, tsr_tile_colors *colors) {
    const tsr_batch *batch = &shader->batch;
    const bool blends = batch->material->alpha_mode == TSR_ALPHA_BLEND;
    if (batch->is_whole_stamps)
        store_whole(batch, blends, colors);
    else if (blends)
        store_loose(batch, true, shader->blended);
    else
        store_loose(batch, false, colors->samples);
}

/* Each lane takes the colour at the first sample that has its triangle. */
TSR_INLINE vrgba color_of_sample(const tsr_mixed_stamp *mixed, int sample, tsr_color_plane *planes,
                                 bool blends) {
    const vi id = mixed->ids[sample], is_covered = id != NO_TRIANGLE;
    const int channels = blends ? 4 : 3;
    vrgba color = {{{0}, {0}, {0}, blends ? (vf){0} : vf_where(is_covered, vf_splat(1))}};
    vi unfound = is_covered;
    for (uint64_t firsts = mixed->first_samples & ((2u << sample) - 1); firsts;) {
        const int first = take_lowest_bit(&firsts);
        const vi found = unfound & (id == mixed->ids[first]);
        unfound &= ~found;
        TSR_UNROLL
        for (int c = 0; c < channels; c++)
            color.channel[c] = vf_select(found, planes[first][mixed->stamp].channel[c], color.channel[c]);
    }
    return color;
}

TSR_INLINE tsr_stamp_state state_of(const tsr_mixed_stamp *mixed, int sample_count) {
    vi same = vi_splat(-1);
    for (int s = 1; s < sample_count; s++)
        same &= mixed->ids[s] == mixed->ids[0];
    return vi_all(same) ? STAMP_UNIFORM : STAMP_SPLIT;
}

void tsr_spread_mixed(tsr_shader *shader, int sample_count, bool blends, tsr_tile_colors *colors) {
    for (const tsr_mixed_stamp *mixed = shader->mixed; mixed < shader->mixed + shader->mixed_count; mixed++) {
        const tsr_stamp_state state = state_of(mixed, sample_count);
        if (blends) {
            const int stored = open_stamp(colors, mixed->stamp, state, sample_count);
            for (int s = 0; s < stored; s++)
                blend_over(&colors->samples[s][mixed->stamp],
                           color_of_sample(mixed, s, shader->blended, true));
        } else {
            colors->states[mixed->stamp] = (uint8_t)state;
            for (int s = 0; s < (state == STAMP_SPLIT ? sample_count : 1); s++)
                colors->samples[s][mixed->stamp] = color_of_sample(mixed, s, colors->samples, false);
        }
    }
    shader->mixed_count = 0;
}
