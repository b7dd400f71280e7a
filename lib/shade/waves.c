/* A sum of sines that stands in for a sea's spectrum: each is shorter than the last, and all are equally
 * steep. */
#include "base/maths.h"
#include "scene/planes.h"
#include "shade/lights.h"

static const double SHORTENING = 0.77, SPREAD_DEGREES = 170, GOLDEN = 0.6180339887498949;
/* Of the longest wave, at a speed of 1. */
static const double TURNS_PER_SECOND = 0.5;

static double fraction(double x) {
    return x - floor(x);
}

/* In deep water, the frequency goes as the root of the wave number. */
static double frequency_of(const tsr_water *water, double share_of_longest) {
    const double free = TURNS_PER_SECOND * water->wave_speed / sqrt(share_of_longest);
    if (water->wave_loop == 0 || free == 0) return free;
    return TSR_MAX(floor(free * water->wave_loop + 0.5), 1) / water->wave_loop;
}

/* `eye` is along the plane's axes, in world units. */
static tsr_wave make_wave(double length, double degrees, double phase, double slope, const double eye[2],
                          double scale) {
    length = TSR_MAX(length, 1e-6 / scale);
    const double heading[2] = {tsr_cos_degrees(degrees), tsr_sin_degrees(degrees)};
    tsr_wave wave = {.number = (float)(1 / (length * scale))};
    for (int axis = 0; axis < 2; axis++) {
        wave.turns[axis] = (float)(heading[axis] / (length * scale));
        wave.slope[axis] = (float)(heading[axis] * slope);
        phase += heading[axis] / length * eye[axis];
    }
    wave.phase = (float)fraction(phase);
    return wave;
}

void tsr_aim_waves(tsr_view_plane *plane, const tsr_water *water, tsr_vec3 normal, const tsr_view *view,
                   double seconds) {
    const tsr_affine to_world = tsr_view_to_world(view);
    tsr_vec3 axes[2];
    tsr_plane_axes(normal, axes);
    for (int axis = 0; axis < 2; axis++)
        for (int i = 0; i < 3; i++)
            plane->axes[axis][i] =
                (float)(tsr_affine_direction(&view->from_world, axes[axis]).at[i] / view->scale);
    const double slope = water->wave_slope * sqrt(2.0 / TSR_WAVES);
    plane->wave_variance = (float)(slope * slope / 2);
    const double eye[2] = {tsr_v3_dot(axes[0], tsr_affine_column(&to_world, 3)),
                           tsr_v3_dot(axes[1], tsr_affine_column(&to_world, 3))};
    double share = 1;
    for (int i = 0; i < TSR_WAVES; i++) {
        plane->waves[i] =
            make_wave(water->wave_length * share,
                      water->wave_direction + SPREAD_DEGREES * (fraction(0.5 + i * GOLDEN) - 0.5),
                      i * i * GOLDEN - frequency_of(water, share) * seconds, slope, eye, view->scale);
        share *= SHORTENING;
    }
    for (int i = 0; i < TSR_SWELLS; i++)
        plane->swells[i] = make_wave(water->wave_length * (4.3 + 2.9 * i),
                                     water->wave_direction + 70 + 360 * GOLDEN * i, 0, 0, eye, view->scale);
}
