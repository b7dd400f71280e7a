#include "render/shadow_fit.h"

#include "base/maths.h"
#include "geometry/clusters.h"

/* One flat map cannot reach 90 degrees from a spot light's axis. */
static const double WIDEST_ANGLE = 85;
/* In view units: 2^-20 of the way to the scene's far end. */
static const float SPOT_NEAR = 0.0625f;
/* A light with a size is also hidden by what stands a little outside its cone. */
static const double SOFT_SPOT_MARGIN = 8;

/* Boxes in the light's picture plane hold x and y over the distance for a spot light. */
static tsr_box picture_box(const tsr_draw *draw, const tsr_view *view, double widest) {
    const tsr_affine to_view = tsr_affine_multiply(&view->from_world, &draw->to_world);
    const tsr_box *own = &draw->geometry->clusters->box;
    if (view->orthographic) return tsr_box_transform(own, &to_view);
    tsr_box box = tsr_box_empty();
    int behind = 0;
    for (int corner = 0; corner < 8; corner++) {
        const tsr_vec3 p = tsr_affine_point(&to_view, tsr_box_corner(own, corner));
        if (-p.z < SPOT_NEAR)
            behind++;
        else
            tsr_box_add_point(&box, tsr_v3(TSR_CLAMP(p.x / -p.z, -widest, widest),
                                           TSR_CLAMP(p.y / -p.z, -widest, widest), 0));
    }
    return behind % 8 ? (tsr_box){tsr_v3(-widest, -widest, 0), tsr_v3(widest, widest, 0)} : box;
}

/* The points p with direction . p > offset: those that a draw may hide from the light. */
typedef struct far_side {
    tsr_vec3 direction;
    double offset;
} far_side;

/* For a flat draw, what lies behind its plane. For any other, everything. */
static far_side far_side_of(const tsr_draw *draw, const tsr_light *light, double tolerance) {
    const tsr_box *box = &draw->geometry->clusters->box;
    for (int axis = 0; axis < 3; axis++) {
        if (box->min.at[axis] != box->max.at[axis]) continue;
        tsr_vec3 normal = tsr_v3_unit(tsr_v3_cross(tsr_affine_column(&draw->to_world, (axis + 1) % 3),
                                                   tsr_affine_column(&draw->to_world, (axis + 2) % 3)));
        const tsr_vec3 point = tsr_affine_point(&draw->to_world, box->min);
        const tsr_vec3 ray =
            light->type == TSR_LIGHT_SPOT ? tsr_v3_sub(point, light->position) : light->direction;
        if (tsr_v3_dot(normal, ray) < 0) normal = tsr_v3_scale(normal, -1);
        return (far_side){normal, tsr_v3_dot(normal, point) + tolerance};
    }
    return (far_side){tsr_v3(0, 0, 0), -1};
}

static void fit_lens(tsr_view *view, const tsr_box *box, int margin, bool is_soft) {
    const double inner = view->width - 2 * margin;
    const tsr_vec3 size = tsr_v3_sub(box->max, box->min), middle = tsr_box_center(box);
    /* Texels may be oblong, but not so much that the bias for their length would show. A blur needs them
     * square. */
    const double least = TSR_MAX(TSR_MAX(size.x, size.y) / (is_soft ? 1 : 4), view->orthographic ? 1 : 1e-3);
    for (int axis = 0; axis < 2; axis++) {
        view->zoom[axis] = inner / TSR_MAX(size.at[axis], least);
        view->center[axis] += (axis ? 1 : -1) * middle.at[axis] * view->zoom[axis];
    }
}

tsr_rect tsr_ground_texels(const tsr_shadow_fit *fit) {
    const tsr_view *view = &fit->view;
    const tsr_box *box = &fit->under_ground;
    if (!fit->ground || tsr_box_is_empty(box)) return (tsr_rect){0};
    const double size = view->width, margin = fit->is_soft ? size : 2 * TSR_SHADOW_FOOTPRINT;
    const double left = TSR_CLAMP(view->center[0] + box->min.x * view->zoom[0] - margin, 0, size);
    const double right = TSR_CLAMP(view->center[0] + box->max.x * view->zoom[0] + margin, 0, size);
    const double top = TSR_CLAMP(view->center[1] - box->max.y * view->zoom[1] - margin, 0, size);
    const double bottom = TSR_CLAMP(view->center[1] - box->min.y * view->zoom[1] + margin, 0, size);
    return (tsr_rect){(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
}

static tsr_view view_along(tsr_vec3 direction, const tsr_light *light, const tsr_pose *pose) {
    const bool is_sun = light->type == TSR_LIGHT_DIRECTIONAL;
    const tsr_affine eye =
        tsr_look_along(is_sun ? tsr_box_center(&pose->box) : light->position, direction, tsr_v3(0, 1, 0));
    tsr_view view = tsr_view_from_eye(&eye, &pose->box, light->shadow_size, light->shadow_size);
    view.orthographic = is_sun;
    view.near = is_sun ? -1e30f : SPOT_NEAR;
    return view;
}

static bool holds(const tsr_box *outer, const tsr_box *box) {
    return box->min.x >= outer->min.x && box->max.x <= outer->max.x && box->min.y >= outer->min.y &&
           box->max.y <= outer->max.y;
}

static void bound_casters(tsr_shadow_fit *fit, const tsr_pose *pose, const tsr_light *light) {
    const double angle = light->outer_angle + (fit->is_soft ? SOFT_SPOT_MARGIN : 0);
    const double widest = tsr_tan_degrees(TSR_MIN(angle, WIDEST_ANGLE));
    const far_side under =
        fit->ground ? far_side_of(fit->ground, light, 0x1p-8 / fit->view.scale) : (far_side){0};
    const bool ground_casts = fit->ground && tsr_draw_casts_shadow(fit->ground);
    fit->casters = fit->under_ground = tsr_box_empty();
    /* The least and the greatest do not depend on the order. */
#pragma omp parallel num_threads(pose->threads) if (pose->draws.count > TSR_FEW_NODES)
    {
        tsr_box casters = tsr_box_empty(), under_ground = casters;
#pragma omp for nowait
        for (size_t i = 0; i < tsr_lasting_draw_count(pose); i++) {
            const tsr_draw *draw = &pose->draws.items[i];
            if (draw == fit->ground) continue;
            const tsr_box box = picture_box(draw, &fit->view, widest);
            /* Most draws lie within what is known already. */
            const bool is_under = ground_casts && !holds(&under_ground, &box) &&
                                  tsr_draw_reach(draw, under.direction, under.offset) > under.offset;
            if (is_under) tsr_box_add_box(&under_ground, &box);
            if ((is_under || tsr_draw_casts_shadow(draw)) && !holds(&casters, &box))
                tsr_box_add_box(&casters, &box);
        }
#pragma omp critical(tsr_shadow_fit)
        {
            tsr_box_add_box(&fit->casters, &casters);
            tsr_box_add_box(&fit->under_ground, &under_ground);
        }
    }
}

tsr_shadow_fit tsr_fit_shadow(const tsr_pose *pose, const tsr_light *light) {
    if (pose->draws.count == 0 || tsr_v3_length(light->direction) == 0) return (tsr_shadow_fit){0};
    tsr_shadow_fit fit = {.view = view_along(light->direction, light, pose),
                          .ground = tsr_largest_convex_draw(pose),
                          .is_soft = tsr_light_spread(light) > 0};
    if (fit.ground && !fit.ground->geometry->clusters->flat)
        fit.room = tsr_box_transform(&fit.ground->geometry->clusters->box, &fit.ground->to_world);
    if (pose->has_ground || tsr_pose_eye_is_in(pose, &fit.room)) fit.ground = NULL;
    bound_casters(&fit, pose, light);
    fit.has_casters = !tsr_box_is_empty(&fit.casters);
    if (!fit.has_casters) return fit;
    /* The ground is cleared from the map's rim, so look-ups from under it must stay clear of that. */
    const int under_margin = 3 * TSR_SHADOW_FOOTPRINT + (fit.is_soft ? light->shadow_size / 10 : 0);
    fit_lens(&fit.view, &fit.casters,
             tsr_box_is_empty(&fit.under_ground) ? TSR_SHADOW_FOOTPRINT + 1 : under_margin, fit.is_soft);
    return fit;
}

int tsr_cube_face_count(const tsr_light *light) {
    return light->type == TSR_LIGHT_POINT ? 6 : light->type == TSR_LIGHT_RECTANGLE ? 5 : 0;
}

tsr_shadow_fit tsr_fit_cube_face(const tsr_pose *pose, const tsr_light *light, int face) {
    static const tsr_vec3 FACES[] = {{{0, 0, -1}}, {{1, 0, 0}},  {{-1, 0, 0}},
                                     {{0, 1, 0}},  {{0, -1, 0}}, {{0, 0, 1}}};
    if (pose->draws.count == 0) return (tsr_shadow_fit){0};
    const bool is_aimed = light->type == TSR_LIGHT_RECTANGLE && tsr_v3_length(light->direction) > 0;
    const tsr_affine axes =
        tsr_look_along(light->position, is_aimed ? light->direction : tsr_v3(0, -1, 0), tsr_v3(0, 1, 0));
    tsr_shadow_fit fit = {.has_casters = true,
                          .view = view_along(tsr_affine_direction(&axes, FACES[face]), light, pose),
                          .is_soft = tsr_light_spread(light) > 0};
    const float size = (float)light->shadow_size,
                inner = (size - 4 * TSR_SHADOW_FOOTPRINT) * (fit.is_soft ? 0.7f : 1);
    fit.view.zoom[0] = fit.view.zoom[1] = inner / 2;
    fit.fade_start = inner / size;
    fit.fade_end = fit.fade_start * (fit.is_soft ? 1.2f : 1) + 2 / size;
    return fit;
}
