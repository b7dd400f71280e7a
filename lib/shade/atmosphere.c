/* Brings the sky and the fog into a view. */
#include "base/maths.h"
#include "post/tone_maps.h"
#include "shade/lights.h"

static const double HALVINGS_PER_E = 1.4426950408889634;
static const float GREY_FOG[3] = {0.6f, 0.63f, 0.67f};
/* A tone map needs far more than this to give white, which would flood a surface that reflects only a little.
 */
static const float BRIGHTEST_BACKGROUND = 2;

static void aim_row(float row[3], const tsr_view *view, tsr_vec3 direction, double gain) {
    const tsr_vec3 turned = tsr_affine_direction(&view->from_world, direction);
    for (int axis = 0; axis < 3; axis++)
        row[axis] = (float)(turned.at[axis] * (gain / view->scale));
}

/* The image fills the camera's picture, and what sticks out is cut off. Returns its texels for each pixel. */
static double aim_flat_sky(tsr_view_sky *sky, const tsr_output *output, const tsr_pose *pose,
                           const tsr_view *view) {
    const double width = sky->picture->widths[0], height = sky->picture->heights[0];
    const double texels = TSR_MIN(width / output->width, height / output->height) / output->supersample;
    const double gains[3] = {view->zoom[0] * texels / width, -view->zoom[1] * texels / height, -1};
    for (int axis = 0; axis < 3; axis++) {
        if (view->orthographic)
            sky->from_view[axis][axis] = (float)gains[axis];
        else
            aim_row(sky->from_view[axis], view, tsr_affine_column(&pose->eye, axis), gains[axis]);
    }
    return texels;
}

static double aim_panorama(tsr_view_sky *sky, double rotation, const tsr_pose *pose, const tsr_view *view) {
    const tsr_affine turn = tsr_affine_from_angles(tsr_v3(0, rotation, 0)),
                     axes = tsr_affine_multiply(&pose->surroundings, &turn);
    for (int axis = 0; axis < 3; axis++)
        aim_row(sky->from_view[axis], view, tsr_affine_column(&axes, axis), 1);
    return view->orthographic ? 1 : sky->picture->widths[0] / (2 * TSR_PI * view->zoom[1]);
}

static tsr_view_sky sky_in_view(const tsr_sky *sky, const tsr_output *output, const tsr_pose *pose,
                                const tsr_view *view) {
    tsr_view_sky result = {sky->type, .sharpness = sky->sharpness, .picture = sky->picture,
                           .intensity = sky->intensity};
    for (int c = 0; c < 3; c++) {
        result.zenith[c] = sky->zenith[c] * sky->intensity;
        result.horizon[c] = sky->horizon[c] * sky->intensity;
        result.nadir[c] = tsr_sky_nadir(sky)[c] * sky->intensity;
    }
    if (!sky->halves) return result;
    const double texels = sky->type == TSR_SKY_FLAT ? aim_flat_sky(&result, output, pose, view)
                                                    : aim_panorama(&result, sky->rotation, pose, view);
    if (texels > 1.7) {
        result.picture = sky->halves;
        result.level = (float)(tsr_log2(texels) - 1.25);
    }
    return result;
}

/* The mean of the row above the middle. */
static void find_horizon(const tsr_hdr_levels *picture, float intensity, float color[3]) {
    const quad *row = picture->texels + tsr_hdr_row(picture, 0, (picture->heights[0] - 1) / 2);
    quad sum = {0};
    for (int x = 0; x < picture->widths[0]; x++)
        sum += row[x];
    for (int c = 0; c < 3; c++)
        color[c] = sum[c] / (float)picture->widths[0] * intensity;
}

/* The light that exposure and the tone map turn into the background's colour, since they leave that alone. */
static void find_background(const tsr_output *output, float light[3]) {
    enum { STEPS = 400 };
    const vf3 wanted = vf3_splat(output->background);
    vf3 guess = wanted;
    for (int step = 0; output->tone_map != TSR_TONE_MAP_NONE && step < STEPS; step++)
        guess = clamp_color(vf3_add(guess, vf3_sub(wanted, map_tones(output->tone_map, guess, vf_splat(1)))),
                            1e9f);
    guess = vf3_scale(guess, vf_splat(1 / TSR_MAX(output->exposure, 1e-9f)));
    light[0] = guess.x[0], light[1] = guess.y[0], light[2] = guess.z[0];
}

static tsr_view_fog fog_in_view(const tsr_fog *fog, const float far_color[3], const tsr_pose *pose,
                                const tsr_view *view, const double *mirror) {
    const double density = isnan(fog->density) ? 0.25 / TSR_MAX(pose->eye_distance, 1e-30) : fog->density;
    const double rise = tsr_sin_degrees(fog->horizon), most = 1e12;
    tsr_view_fog result = {
        .is_on = true,
        .density = (float)TSR_MIN(density * HALVINGS_PER_E / view->scale, most),
        .even_density = (float)TSR_MIN(fog->even_density * HALVINGS_PER_E / view->scale, most),
        .start = (float)TSR_MIN(fog->start * view->scale, most),
        .end = isnan(fog->end) ? 0 : (float)TSR_CLAMP(fog->end * view->scale, 1 / most, 2 * most),
        .has_falloff = isfinite(fog->falloff),
        .haze = (float)(rise / (1 - rise)),
        .is_reflected = mirror};
    memcpy(result.color, isnan(fog->color[0]) ? far_color : fog->color, sizeof result.color);
    const double gain = TSR_MIN(HALVINGS_PER_E / (fog->falloff * view->scale), most);
    aim_row(result.altitude, view, tsr_v3(0, 1, 0), gain);
    result.altitude[3] =
        (float)TSR_CLAMP((tsr_view_to_world(view).m[1][3] - fog->height) * view->scale * gain, -1e30, 1e30);
    for (int i = 0; mirror && i < 4; i++)
        result.entry[i] = (float)mirror[i];
    return result;
}

tsr_view_world tsr_atmosphere_in_view(const tsr_scene *scene, const tsr_pose *pose, const tsr_view *view,
                                      const double *mirror) {
    const tsr_output *output = &scene->output;
    tsr_sky sky = scene->sky;
    tsr_fog fog = scene->fog;
    tsr_tracks_apply(sky.tracks, pose->seconds, &sky);
    tsr_tracks_apply(fog.tracks, pose->seconds, &fog);
    tsr_view_world world = {sky_in_view(&sky, output, pose, view)};
    aim_row(world.up, view, tsr_v3(0, 1, 0), 1);
    if (!fog.is_on && !scene->has_mirrors && output->background[3] > 0 && !pose->environment.visible)
        return world;

    find_background(output, world.horizon);
    for (int c = 0; c < 3; c++)
        world.background[c] = TSR_MIN(world.horizon[c], TSR_MAX(BRIGHTEST_BACKGROUND, output->background[c]) /
                                                            TSR_MAX(output->exposure, 1e-9f));
    world.background[3] = output->background[3];
    world.horizon[3] = sky.type || pose->environment.visible ? 1 : output->background[3];
    if (pose->environment.visible)
        find_horizon(pose->environment.panorama, pose->environment.intensity, world.horizon);
    else if (sky.halves)
        find_horizon(sky.picture, sky.intensity, world.horizon);
    else if (sky.type)
        memcpy(world.horizon, world.sky.horizon, sizeof world.sky.horizon);
    if (fog.is_on)
        world.fog = fog_in_view(&fog, world.horizon[3] > 0 ? world.horizon : GREY_FOG, pose, view, mirror);
    /* A transparent background stays so, and the sky then shows only in mirrors. */
    if (pose->environment.visible || (output->background[3] < 1 && !mirror)) world.sky.type = TSR_SKY_NONE;
    return world;
}
