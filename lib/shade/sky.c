/* Puts the sky, or a visible environment, behind whatever a tile shows. */
#include "shade/behind.h"
#include "shade/world_stages.h"

static void look_up_gradient(const tsr_view_world *world, size_t count, const tsr_ray *rays, vf3 *light) {
    const tsr_view_sky *sky = &world->sky;
    for (size_t i = 0; i < count; i++) {
        const vf rise = vf3_dot(rays[i].direction, vf3_splat(world->up));
        const vf halvings = sky->sharpness * vf_log2(vf_clamp(1 - vf_abs(rise), 1e-9f, 1));
        vf pole[3];
        TSR_UNROLL
        for (int c = 0; c < 3; c++)
            pole[c] = vf_select(rise > 0, vf_splat(sky->zenith[c]), vf_splat(sky->nadir[c]));
        light[i] = vf3_mix((vf3){pole[0], pole[1], pole[2]}, vf3_splat(sky->horizon),
                           vf_exp2(vf_at_least(halvings, -60)));
    }
}

/* A flat image stands far in front of the camera. Mirrors find it again beside itself and behind the camera.
 */
TSR_INLINE tsr_hdr_point point_in_flat_sky(const tsr_view_sky *sky, const tsr_ray *ray) {
    const vf3 point = vf3_add(ray->origin, ray->direction);
    const vf per_distance = 1 / vf_at_least(vf_abs(vf3_dot(point, vf3_splat(sky->from_view[2]))), 1e-6f);
    return (tsr_hdr_point){fold_back(0.5f + vf3_dot(point, vf3_splat(sky->from_view[0])) * per_distance),
                           0.5f + vf3_dot(point, vf3_splat(sky->from_view[1])) * per_distance,
                           vf_splat(sky->level)};
}

static void look_up_picture(const tsr_view_sky *sky, size_t count, const tsr_ray *rays, vf3 *light) {
    tsr_hdr_point points[BATCH_VECTORS];
    for (size_t i = 0; i < never_none(count); i++)
        points[i] = sky->type == TSR_SKY_FLAT
                        ? point_in_flat_sky(sky, &rays[i])
                        : point_in_panorama(sky->from_view, rays[i].direction, vf_splat(sky->level));
    vrgba colors[BATCH_VECTORS];
    tsr_filter_hdr(sky->picture, count, points, colors);
    for (size_t i = 0; i < count; i++)
        light[i] = vf3_scale(rgb_of(&colors[i]), vf_splat(sky->intensity));
}

static void look_up_environment(const tsr_view_environment *environment, size_t count, const tsr_ray *rays,
                                vf3 *light) {
    tsr_glance glances[BATCH_VECTORS];
    for (size_t i = 0; i < never_none(count); i++)
        glances[i] = (tsr_glance){rays[i].direction, vf_splat(environment->blur)};
    tsr_look_up_environment(environment, count, glances, light);
}

static void fill_stamps(const tsr_tile *tile, const tsr_view_lights *lights, const int *stamps, size_t count,
                        tsr_tile_colors *colors) {
    const tsr_view_world *world = &lights->world;
    tsr_ray rays[BATCH_VECTORS];
    for (size_t i = 0; i < never_none(count); i++)
        rays[i] =
            ray_through(&tile->job->view, vf_from_int(lane_x() + (stamp_x(stamps[i]) + tile->rect.x)) + 0.5f,
                        vf_from_int(lane_y() + (stamp_y(stamps[i]) + tile->rect.y)) + 0.5f);
    vf3 sky[BATCH_VECTORS];
    if (world->sky.type == TSR_SKY_NONE)
        look_up_environment(&lights->environment, count, rays, sky);
    else if (world->sky.type == TSR_SKY_GRADIENT)
        look_up_gradient(world, count, rays, sky);
    else
        look_up_picture(&world->sky, count, rays, sky);
    if (world->fog.is_on && world->sky.type != TSR_SKY_FLAT) tsr_fog_sky(world, count, rays, sky);
    for (size_t i = 0; i < count; i++) {
        const int stamp = stamps[i];
        for (int s = 0, stored = open_behind(tile, colors, stamp); s < stored; s++) {
            vrgba *sample = &colors->samples[s][stamp];
            const vf3 behind = vf3_add(rgb_of(sample), vf3_scale(sky[i], 1 - sample->channel[3]));
            *sample = (vrgba){{behind.x, behind.y, behind.z, vf_splat(1)}};
        }
    }
}

void tsr_shade_sky(const tsr_tile *tile, const tsr_view_lights *lights, tsr_tile_colors *colors) {
    if (lights->world.depths.is_on || !(lights->world.sky.type || lights->environment.visible)) return;
    int stamps[BATCH_VECTORS];
    size_t count = 0;
    FOR_EACH_STAMP (x, y, tile->rect) {
        if (!is_covered(tile, colors, stamp_at(x, y))) stamps[count++] = stamp_at(x, y);
        if (count < BATCH_VECTORS) continue;
        fill_stamps(tile, lights, stamps, count, colors);
        count = 0;
    }
    if (count) fill_stamps(tile, lights, stamps, count, colors);
}
