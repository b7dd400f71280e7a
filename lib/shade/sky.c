/* Puts the environment behind whatever a tile shows. */
#include "shade/shader.h"
#include "shade/surroundings.h"

static int stored_samples(const tsr_tile *tile, const tsr_tile_colors *colors, int stamp) {
    return colors->states[stamp] == STAMP_SPLIT ? tile->sample_count : 1;
}

static bool is_covered(const tsr_tile *tile, const tsr_tile_colors *colors, int stamp) {
    if (colors->states[stamp] == STAMP_EMPTY) return false;
    vi covered = vi_splat(-1);
    for (int s = 0; s < stored_samples(tile, colors, stamp); s++)
        covered &= colors->samples[s][stamp].channel[3] == 1;
    return vi_all(covered);
}

static void fill_stamps(const tsr_tile *tile, const tsr_view_environment *environment, const int *stamps,
                        size_t count, tsr_tile_colors *colors) {
    tsr_glance glances[BATCH_VECTORS];
    for (size_t i = 0; i < never_none(count); i++) {
        const vf3 to_eye = to_eye_from(tile, vf_from_int(lane_x() + stamp_x(stamps[i])) + 0.5f,
                                       vf_from_int(lane_y() + stamp_y(stamps[i])) + 0.5f);
        glances[i] = (tsr_glance){vf3_scale(to_eye, vf_splat(-1)), vf_splat(environment->blur)};
    }
    vf3 sky[BATCH_VECTORS];
    tsr_look_up_environment(environment, count, glances, sky);
    for (size_t i = 0; i < count; i++) {
        const int stamp = stamps[i];
        if (colors->states[stamp] == STAMP_EMPTY) {
            colors->states[stamp] = STAMP_UNIFORM;
            colors->samples[0][stamp] = (vrgba){0};
        }
        for (int s = 0; s < stored_samples(tile, colors, stamp); s++) {
            vrgba *sample = &colors->samples[s][stamp];
            const vf3 behind = vf3_add(rgb_of(sample), vf3_scale(sky[i], 1 - sample->channel[3]));
            *sample = (vrgba){{behind.x, behind.y, behind.z, vf_splat(1)}};
        }
    }
}

void tsr_shade_sky(const tsr_tile *tile, const tsr_view_environment *environment, tsr_tile_colors *colors) {
    int stamps[BATCH_VECTORS];
    size_t count = 0;
    FOR_EACH_STAMP (x, y, tile->rect) {
        if (!is_covered(tile, colors, stamp_at(x, y))) stamps[count++] = stamp_at(x, y);
        if (count < BATCH_VECTORS) continue;
        fill_stamps(tile, environment, stamps, count, colors);
        count = 0;
    }
    if (count) fill_stamps(tile, environment, stamps, count, colors);
}
