/* The unseen floor: black, and as opaque as the share of its light that the scene takes away. Nothing is
 * under it, so it lies behind whatever a tile shows. */
#include "shade/behind.h"
#include "shade/surroundings.h"

/* Shares of the picture's shorter side: over which all shade fades, and over which faint shade does. */
static const float RIM = 0.07f, BORDER = 0.4f;

TSR_INLINE vf brightness(vf3 light) {
    return 0.2126f * light.x + 0.7152f * light.y + 0.0722f * light.z;
}

TSR_INLINE vf edge_fade(vf place, int size, float per_pixel) {
    const vf t = vf_clamp((vf_min(place, (float)size - place) - 1) * per_pixel, 0, 1);
    return t * t * (3 - 2 * t);
}

TSR_INLINE void find_pixels(const tsr_tile *tile, int stamp, vf *column, vf *row) {
    *column = vf_from_int(lane_x() + (stamp_x(stamp) + tile->rect.x)) + 0.5f;
    *row = vf_from_int(lane_y() + (stamp_y(stamp) + tile->rect.y)) + 0.5f;
}

/* Faint shade reaches far, and would show the picture's outline on a page. It goes first, so that the shadow
 * itself can come close to an edge. */
static vf fade_toward_edges(const tsr_tile *tile, int stamp, vf alpha) {
    const tsr_view *view = &tile->job->view;
    const float side = (float)TSR_MIN(view->width, view->height);
    vf x, y;
    find_pixels(tile, stamp, &x, &y);
    const vf rim = edge_fade(x, view->width, 1 / (RIM * side)) * edge_fade(y, view->height, 1 / (RIM * side)),
             inside = edge_fade(x, view->width, 1 / (BORDER * side)) *
                      edge_fade(y, view->height, 1 / (BORDER * side));
    const vf faint = 0.06f + 0.3f * (1 - inside), square = alpha * alpha;
    return rim * alpha * square * (1 + faint * faint) / (square + faint * faint);
}

/* Gives how much of the floor each pixel keeps; 0 where its ray misses. */
static vf meet_floor(const tsr_tile *tile, const tsr_view_ground *ground, int stamp, vf3 *point) {
    const tsr_view *view = &tile->job->view;
    vf column, row;
    find_pixels(tile, stamp, &column, &row);
    const vf x = (column - (float)view->center[0]) * (float)(1 / view->zoom[0]),
             y = ((float)view->center[1] - row) * (float)(1 / view->zoom[1]);
    const float *up = ground->shade.from_view[2];
    const vf sideways = x * up[0] + y * up[1],
             height = view->orthographic ? sideways + up[3] : vf_splat(up[3]),
             descent = view->orthographic ? vf_splat(up[2]) : up[2] - sideways;
    const vf distance = height / vf_at_least(descent, 1e-6f),
             spread = view->orthographic ? vf_splat(1) : distance;
    *point = (vf3){x * spread, y * spread, -distance};
    const vf u = vf3_apply_row(ground->shade.from_view[0], *point),
             v = vf3_apply_row(ground->shade.from_view[1], *point);
    const vi hits = (descent > 1e-6f) & (distance >= view->near) & (distance <= view->far) &
                    (vf_abs(u - 0.5f) < 0.5f) & (vf_abs(v - 0.5f) < 0.5f);
    *point =
        (vf3){vf_where(hits, point->x), vf_where(hits, point->y), vf_select(hits, point->z, vf_splat(-1))};
    return vf_where(hits, vf_splat(ground->opacity));
}

void tsr_look_up_floor(const tsr_batch *batch, const tsr_floor_shade *shade, vrgba *texels) {
    tsr_hdr_point points[BATCH_VECTORS];
    for (size_t i = 0; i < never_none(batch->vector_count); i++)
        points[i] = (tsr_hdr_point){vf3_apply_row(shade->from_view[0], batch->fragments[i].position),
                                    vf3_apply_row(shade->from_view[1], batch->fragments[i].position)};
    tsr_filter_hdr(shade->picture, batch->vector_count, points, texels);
}

/* Makes the batch a white matte floor at the positions that it has. */
static void lay_floor(tsr_batch *batch, const tsr_view_ground *ground) {
    static const tsr_material MATTE_WHITE = {.type = TSR_MATERIAL_PHONG};
    batch->material = &MATTE_WHITE;
    batch->model = MATTE;
    batch->features = 0;
    batch->has_weights = batch->has_positions = batch->has_face_normals = batch->receives_shadow = true;
    batch->is_flat = batch->has_one_normal = batch->has_even_light = false;
    batch->lit_vectors = all_vectors(batch);
    FOR_EACH_FRAGMENTS (f, batch) {
        f->normal = f->face_normal = vf3_splat(ground->shade.from_view[2]);
        f->rise = vf_splat(0);
    }
}

/* Leaves the light in `tinted_light`, as if nothing were in its way. */
static void shine(tsr_batch *batch, tsr_view_light light) {
    light.shadow = (tsr_shadow_look_up){0};
    FOR_EACH_FRAGMENTS (f, batch)
        f->tinted_light = (vf3){0};
    tsr_shade_lights(batch, &(tsr_view_lights){.direct = {&light, 1}});
}

/* A light with no shadow of its own is lost as the sky's is, so that the subject still touches the floor. */
static void shade_stamps(tsr_batch *batch, const tsr_view_lights *lights, const int *stamps, const vf *kept,
                         tsr_tile_colors *colors) {
    const size_t count = batch->vector_count;
    lay_floor(batch, &lights->ground);
    vrgba texels[BATCH_VECTORS];
    tsr_look_up_floor(batch, &lights->ground.shade, texels);
    vf3 sky;
    tsr_look_up_environment(&lights->environment, 1, &(tsr_glance){batch->fragments->normal, vf_splat(1)},
                            &sky);
    const vf around = brightness(vf3_add(sky, vf3_splat(lights->ambient))) + 1e-20f;
    vf all[BATCH_VECTORS], lost[BATCH_VECTORS];
    for (size_t i = 0; i < count; i++) {
        all[i] = around;
        lost[i] = around * texels[i].channel[0];
    }
    for (const tsr_view_light *light = lights->direct.items;
         light < lights->direct.items + lights->direct.count; light++) {
        shine(batch, *light);
        if (light->shadow.map) tsr_look_up_shadow(batch, &light->shadow, 0);
        for (size_t i = 0; i < count; i++) {
            const vf arriving = brightness(batch->fragments[i].tinted_light);
            all[i] += arriving;
            lost[i] +=
                arriving * (light->shadow.map ? 1 - batch->fragments[i].visibility[0] : texels[i].channel[0]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        vf alpha = vf_clamp(lost[i] / all[i], 0, 1) * texels[i].channel[1];
        if (lights->ground.fades_at_edges) alpha = fade_toward_edges(batch->tile, stamps[i], alpha);
        alpha *= kept[i];
        const int stored = open_behind(batch->tile, colors, stamps[i]);
        for (int s = 0; s < stored; s++) {
            vf *cover = &colors->samples[s][stamps[i]].channel[3];
            *cover += alpha * (1 - *cover);
        }
    }
}

void tsr_shade_ground(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors) {
    tsr_batch *batch = &shader->batch;
    int stamps[BATCH_VECTORS];
    vf kept[BATCH_VECTORS];
    batch->vector_count = 0;
    FOR_EACH_STAMP (x, y, tile->rect) {
        const size_t next = batch->vector_count;
        stamps[next] = stamp_at(x, y);
        if (is_covered(tile, colors, stamps[next])) continue;
        kept[next] =
            meet_floor(tile, &shader->lights->ground, stamps[next], &batch->fragments[next].position);
        batch->vector_count += vi_any(kept[next] > 0);
        if (batch->vector_count < BATCH_VECTORS) continue;
        shade_stamps(batch, shader->lights, stamps, kept, colors);
        batch->vector_count = 0;
    }
    if (batch->vector_count) shade_stamps(batch, shader->lights, stamps, kept, colors);
}
