/* Kernel. Grading the colours of a vector of pixels, which are not premultiplied. */
#ifndef TSR_POST_GRADE_H
#define TSR_POST_GRADE_H

#include "post/tone_maps.h"
#include "scene/effects.h"

/* 18% grey stays as it is. */
TSR_INLINE vf with_contrast(vf linear, float contrast) {
    const float grey = 0.18f;
    const vf stops = vf_log2(vf_at_least(linear, 1e-20f) * (1 / grey)) * contrast;
    return vf_where((linear > 0) | vi_splat(-(contrast == 0)), grey * vf_exp2(vf_clamp(stops, -100, 100)));
}

/* `x` and `y` run from -1 to 1 across the picture. */
TSR_INLINE vf3 grade_light(const tsr_grade *grade, vf3 color, vf x, float y) {
    const vf out = (x * x + y * y) * 0.5f;
    color = vf3_scale(color, 1 - grade->vignette * out * out * (3 - 2 * out));
    color = apply_matrix((const float(*)[3])grade->matrix, color);
    if (grade->saturation != 1) {
        const vf grey = 0.2126f * color.x + 0.7152f * color.y + 0.0722f * color.z;
        color = vf3_mix((vf3){grey, grey, grey}, color, vf_splat(grade->saturation));
    }
    if (grade->contrast == 1) return color;
    return (vf3){with_contrast(color.x, grade->contrast), with_contrast(color.y, grade->contrast),
                 with_contrast(color.z, grade->contrast)};
}

/* The entry before each input, and in *rest how far it is to the next. */
TSR_INLINE vi place_in_table(const tsr_lut_table *table, int axis, vf input, vf *rest) {
    const float last = (float)(table->size - 1);
    const vf place =
        vf_clamp((input - table->low[axis]) * (last / (table->high[axis] - table->low[axis])), 0, last);
    const vi entry = vi_min(vi_truncate(place), vi_splat(table->size - 2));
    *rest = place - vf_from_int(entry);
    return entry;
}

TSR_INLINE vf look_up_curve(const tsr_lut_table *curves, int channel, vf input) {
    vf rest;
    const vi entry = place_in_table(curves, channel, input, &rest) * 4;
    const float *outputs = (const float *)curves->entries + channel;
    return vf_mix(vf_gather(outputs, entry), vf_gather(outputs + 4, entry), rest);
}

/* Mixes the four corners of a tetrahedron, which keeps greys grey. */
TSR_INLINE vf3 look_up_cube(const tsr_lut_table *cube, vf3 input) {
    const int size = cube->size, diagonal = 1 + size + size * size;
    vf r, g, b;
    const vi first = place_in_table(cube, 0, input.x, &r) + place_in_table(cube, 1, input.y, &g) * size +
                     place_in_table(cube, 2, input.z, &b) * (size * size);
    const vf most = vf_max(r, vf_max(g, b)), least = vf_min(r, vf_min(g, b)),
             middle = vf_max(vf_min(r, g), vf_min(vf_max(r, g), b));
    const vi red = vi_splat(1), green = vi_splat(size), blue = vi_splat(size * size);
    const vi corners[4] = {first, first + vi_select(r == most, red, vi_select(g == most, green, blue)),
                           first + diagonal - vi_select(b == least, blue, vi_select(g == least, green, red)),
                           first + diagonal};
    const vf weights[4] = {1 - most, most - middle, middle - least, least};
    vf3 sum = {0};
    TSR_UNROLL
    for (int i = 0; i < 4; i++) {
        _Alignas(vi) int32_t index[LANES];
        vi_store(index, corners[i]);
        vf entry[4];
        if (vi_all(corners[i] == corners[i][0]))
            vf_splat_row(&cube->entries[corners[i][0]], entry);
        else
            vf_load_rows(cube->entries, index, sizeof(quad), entry);
        sum = vf3_add(sum, vf3_scale((vf3){entry[0], entry[1], entry[2]}, weights[i]));
    }
    return sum;
}

/* Takes and gives sRGB values, where 1 is white. */
TSR_INLINE vf3 look_up_color(const tsr_lut *lut, vf3 color) {
    if (lut->curves.size)
        color = (vf3){look_up_curve(&lut->curves, 0, color.x), look_up_curve(&lut->curves, 1, color.y),
                      look_up_curve(&lut->curves, 2, color.z)};
    return lut->cube.size ? look_up_cube(&lut->cube, color) : color;
}

#endif
