/* Kernel. */
#include "post/film_pixels.h"
#include "post/grade.h"
#include "post/kernel_names.h"

enum { RUN = 16 };

TSR_INLINE vf3 grade_at(const tsr_development *self, vf3 color, int x, int y) {
    const float width = (float)self->output->width, height = (float)self->output->height;
    return grade_light(self->grade, color,
                       (vf_from_int(vi_lane_numbers() + x) * 2 + (1 - width)) * (1 / width),
                       ((float)y * 2 + (1 - height)) / height);
}

/* Each channel goes a share of its way to white. That is linear in the pixel, so a smooth edge stays smooth.
 * The glow is only as opaque as its brightest channel needs, so over black the picture is what black would
 * have given. */
TSR_INLINE void screen_glow(vrgba *pixel, const tsr_channels *glow, int x, int y) {
    vf most = {0};
    FOR_EACH_CHANNEL (c, 3) {
        const vf light = enlarged_at(glow, c, x, y), share = light / (1 + light);
        pixel->channel[c] += share * (1 - pixel->channel[c]);
        most = vf_max(most, share);
    }
    pixel->channel[3] += most * (1 - pixel->channel[3]);
}

static void encode_through_lut(const tsr_grade *grade, const straight_color *colors, int count,
                               vi *restrict pixels) {
    const tsr_lut lut = *grade->lut;
    vf3 before[RUN], after[RUN];
    for (int i = 0; i < count; i++) {
        vf codes[3];
        FOR_EACH_CHANNEL (c, 3)
            codes[c] = vf_srgb_code(colors[i].linear[c], colors[i].root[c]) * (1.0f / 255);
        before[i] = (vf3){codes[0], codes[1], codes[2]};
    }
    for (int i = 0; i < count; i++)
        after[i] = look_up_color(&lut, before[i]);
    for (int i = 0; i < count; i++) {
        const vf3 mixed = vf3_mix(before[i], clamp_color(after[i], 1), vf_splat(grade->lut_strength));
        const vi rgb = vi_round(mixed.x * 255) | vi_round(mixed.y * 255) << 8 | vi_round(mixed.z * 255) << 16;
        pixels[i] = (rgb & (colors[i].alpha > 0)) | (vi)((vu)colors[i].alpha << 24);
    }
}

TSR_INLINE straight_color expose_pixels(const tsr_development *self, const backdrop *back, int x, int y) {
    const tsr_film *film = self->film;
    const vrgba light = rgba_at(&film->light, x, y);
    vrgba pixel = finish_film(film, light, back);
    if (film->edges.memory) {
        const float *edges = tsr_channels_at(&film->edges, x, y);
        const vf sharp =
            film->sharpness.memory ? vf_load(tsr_channels_at(&film->sharpness, x, y)) : vf_splat(1);
        FOR_EACH_CHANNEL (c, 3)
            pixel.channel[c] =
                vf_clamp(pixel.channel[c] + vf_load(edges + c * film->edges.step) * sharp, 0, 1);
        if (!back->is_opaque && !back->has_added_light)
            pixel.channel[3] = vf_mix(light.channel[3], pixel.channel[3], 1 - sharp);
    }
    if (self->glow) screen_glow(&pixel, self->glow, x, y);
    return straighten(pixel, back->is_opaque);
}

TSR_INLINE void grade_pixels(const tsr_development *self, straight_color *color, int x, int y) {
    const vf3 graded =
        clamp_color(grade_at(self, (vf3){color->linear[0], color->linear[1], color->linear[2]}, x, y), 1);
    const vf linear[3] = {graded.x, graded.y, graded.z};
    FOR_EACH_CHANNEL (c, 3) {
        color->linear[c] = vf_where(color->alpha > 0, linear[c]);
        color->root[c] = vf_sqrt(color->linear[c]);
    }
}

/* Each step has a short loop of its own, so that the work on several vectors overlaps. */
static void develop_run(const tsr_development *self, const backdrop *back, int left, int y, int count,
                        vi *pixels) {
    straight_color colors[RUN];
    for (int i = 0; i < count; i++)
        colors[i] = expose_pixels(self, back, left + i * LANES, y);
    for (int i = 0; self->grade && i < count; i++)
        grade_pixels(self, &colors[i], left + i * LANES, y);
    if (self->grade && self->grade->lut) {
        encode_through_lut(self->grade, colors, count, pixels);
        return;
    }
    for (int i = 0; i < count; i++)
        pixels[i] = encode(colors[i]);
}

TSR_INLINE vf3 develop_light(const tsr_development *self, const backdrop *back, int x, int y) {
    vrgba pixel = rgba_at(&self->film->light, x, y);
    FOR_EACH_CHANNEL (c, 3) {
        pixel.channel[c] = pixel.channel[c] * back->exposure + back->color[c] * (1 - pixel.channel[3]);
        if (self->glow) pixel.channel[c] += enlarged_at(self->glow, c, x, y);
    }
    const vf3 light = clamp_color(rgb_of(&pixel), 1e35f);
    return self->grade ? clamp_color(grade_at(self, light, x, y), 1e35f) : light;
}

void tsr_develop_row(const tsr_development *development, int y) {
    const backdrop back = backdrop_of(development->output);
    const tsr_print *print = &development->print;
    const int width = development->output->width;
    const size_t row = (size_t)y * (size_t)width;
    for (int x = 0; print->light && x < width; x += LANES) {
        const vf3 light = develop_light(development, &back, x, y);
        for (int lane = 0; lane < TSR_MIN(width - x, LANES); lane++)
            memcpy(print->light[row + (size_t)(x + lane)],
                   (float[]){light.x[lane], light.y[lane], light.z[lane]}, sizeof *print->light);
    }
    for (int x = 0; print->pixels && x < width; x += RUN * LANES) {
        const int count = TSR_MIN(width - x, RUN * LANES);
        vi pixels[RUN];
        develop_run(development, &back, x, y, (count + LANES - 1) / LANES, pixels);
        memcpy(print->pixels + 4 * (row + (size_t)x), pixels, 4 * (size_t)count);
    }
}
