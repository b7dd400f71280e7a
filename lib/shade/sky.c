/* Puts the environment behind whatever a tile shows. */
#include "shade/behind.h"
#include "shade/surroundings.h"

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
        for (int s = 0, stored = open_behind(tile, colors, stamp); s < stored; s++) {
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
