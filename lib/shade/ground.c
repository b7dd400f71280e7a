/* The unseen floor: black, and as opaque as the share of its light that the scene takes away. Nothing is
 * under it, so it lies behind whatever a tile shows. */
#include "shade/behind.h"
#include "shade/world_stages.h"

/* Shares of the picture's shorter side: over which all shade fades, and over which faint shade does. */
static const float RIM = 0.07f, BORDER = 0.4f;

/* The shade is worked out at the nodes of a grid over the tile, row by row, and mixed between them. */
enum { MOST_NODES = (TSR_TILE_SIZE + 1) * (TSR_TILE_SIZE + 1), MOST_NODE_VECTORS = MOST_NODES / LANES + 1 };

TSR_INLINE vf brightness(vf3 light) {
    return 0.2126f * light.x + 0.7152f * light.y + 0.0722f * light.z;
}

TSR_INLINE vf edge_fade(vf place, int size, float per_pixel) {
    const vf t = vf_clamp((vf_min(place, (float)size - place) - 1) * per_pixel, 0, 1);
    return t * t * (3 - 2 * t);
}

/* Faint shade reaches far, and would show the picture's outline on a page. It goes first, so that the shadow
 * itself can come close to an edge. */
static vf fade_toward_edges(const tsr_view *view, vf x, vf y, vf alpha) {
    const float side = (float)TSR_MIN(view->width, view->height);
    const vf rim = edge_fade(x, view->width, 1 / (RIM * side)) * edge_fade(y, view->height, 1 / (RIM * side)),
             inside = edge_fade(x, view->width, 1 / (BORDER * side)) *
                      edge_fade(y, view->height, 1 / (BORDER * side));
    const vf faint = 0.06f + 0.3f * (1 - inside), square = alpha * alpha;
    return rim * alpha * square * (1 + faint * faint) / (square + faint * faint);
}

/* False where the ray through this place in the picture misses. */
static vi meet_floor(const tsr_view *view, const tsr_view_ground *ground, vf column, vf row, vf3 *point) {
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
    return hits;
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
static void find_lost_light(tsr_batch *batch, const tsr_view_lights *lights, vf *shares) {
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
    for (const tsr_view_light *light = lights->direct.items; light != TSR_LIST_END(&lights->direct);
         light++) {
        shine(batch, *light);
        if (light->shadow.map) tsr_look_up_shadow(batch, &light->shadow, 0);
        for (size_t i = 0; i < count; i++) {
            const vf arriving = brightness(batch->fragments[i].tinted_light);
            all[i] += arriving;
            lost[i] +=
                arriving * (light->shadow.map ? 1 - batch->fragments[i].visibility[0] : texels[i].channel[0]);
        }
    }
    for (size_t i = 0; i < count; i++)
        shares[i] = vf_clamp(lost[i] / all[i], 0, 1) * texels[i].channel[1];
}

/* Fills up to a batch of vectors, from this node on. Returns whether any has shade. */
static bool shade_nodes(tsr_shader *shader, int across, int first, int end, vf *alphas) {
    tsr_batch *batch = &shader->batch;
    const tsr_tile *tile = batch->tile;
    const tsr_view_ground *ground = &shader->lights->ground;
    const size_t count = batch->vector_count =
        (size_t)TSR_MIN((end - first + LANES - 1) / LANES, BATCH_VECTORS);
    vf columns[BATCH_VECTORS], rows[BATCH_VECTORS], shares[BATCH_VECTORS];
    vi hits[BATCH_VECTORS], any = {0};
    for (size_t i = 0; i < count; i++) {
        const vf node = vf_from_int(vi_lane_numbers() + (first + (int)i * LANES)),
                 down = vf_floor((node + 0.5f) / (float)across);
        columns[i] = (node - down * (float)across) * (float)ground->step + ((float)tile->rect.x + 0.5f);
        rows[i] = down * (float)ground->step + ((float)tile->rect.y + 0.5f);
        hits[i] = meet_floor(&tile->job->view, ground, columns[i], rows[i], &batch->fragments[i].position);
        any |= hits[i];
        alphas[i] = vf_splat(0);
    }
    if (!vi_any(any)) return false;
    find_lost_light(batch, shader->lights, shares);
    for (size_t i = 0; i < count; i++) {
        const vf alpha = ground->fades_at_edges
                             ? fade_toward_edges(&tile->job->view, columns[i], rows[i], shares[i])
                             : shares[i];
        alphas[i] = vf_where(hits[i], alpha * ground->opacity);
        if (shader->lights->world.fog.is_on)
            alphas[i] *=
                tsr_clear_share(&shader->lights->world.fog, &tile->job->view, &batch->fragments[i].position);
    }
    return true;
}

TSR_INLINE vf mix_nodes(const vf *nodes, int across, int step, int stamp) {
    const int shift = __builtin_ctz((unsigned)step);
    const vi x = lane_x() + stamp_x(stamp), y = lane_y() + stamp_y(stamp);
    _Alignas(vi) int32_t index[LANES];
    vi_store(index, (y >> shift) * across + (x >> shift));
    vi above[2], below[2];
    vi_load_pairs(nodes, index, sizeof(float), above);
    vi_load_pairs((const float *)nodes + across, index, sizeof(float), below);
    const vf right = vf_from_int(x & (step - 1)) * (1 / (float)step),
             down = vf_from_int(y & (step - 1)) * (1 / (float)step);
    return vf_mix(vf_mix((vf)above[0], (vf)above[1], right), vf_mix((vf)below[0], (vf)below[1], right), down);
}

void tsr_shade_ground(tsr_shader *shader, const tsr_tile *tile, tsr_tile_colors *colors) {
    bool is_hidden = true, has_shade = false;
    FOR_EACH_STAMP (x, y, tile->rect)
        is_hidden = is_hidden && is_covered(tile, colors, stamp_at(x, y));
    if (is_hidden) return;
    const int step = shader->lights->ground.step, across = TSR_TILE_SIZE / step + 1, end = across * across;
    vf nodes[MOST_NODE_VECTORS];
    for (int first = 0; first < end; first += BATCH_SIZE)
        has_shade |= shade_nodes(shader, across, first, end, nodes + first / LANES);
    if (!has_shade) return;
    FOR_EACH_STAMP (x, y, tile->rect) {
        const int stamp = stamp_at(x, y);
        const vf alpha = mix_nodes(nodes, across, step, stamp);
        if (!vi_any(alpha > 0)) continue;
        for (int s = 0, stored = open_behind(tile, colors, stamp); s < stored; s++) {
            vf *cover = &colors->samples[s][stamp].channel[3];
            *cover += alpha * (1 - *cover);
        }
    }
}
