#include "render/shadow_fit.h"

#include "base/maths.h"
#include "geometry/clusters.h"
#include "shade/shadow_map.h"

/* One flat map cannot reach 90 degrees from a spot light's axis. */
static const double WIDEST_ANGLE = 85;
/* In view units: 2^-20 of the way to the scene's far end. */
static const float SPOT_NEAR = 0.0625f;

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

static void fit_lens(tsr_view *view, const tsr_box *box, int margin) {
    const double inner = view->width - 2 * margin;
    const tsr_vec3 size = tsr_v3_sub(box->max, box->min), middle = tsr_box_center(box);
    /* Texels may be oblong, but not so much that the bias for their length would show. */
    const double least = TSR_MAX(TSR_MAX(size.x, size.y) / 4, view->orthographic ? 1 : 1e-3);
    for (int axis = 0; axis < 2; axis++) {
        view->zoom[axis] = inner / TSR_MAX(size.at[axis], least);
        view->center[axis] += (axis ? 1 : -1) * middle.at[axis] * view->zoom[axis];
    }
}

static tsr_rect texels_of(const tsr_view *view, const tsr_box *box) {
    if (tsr_box_is_empty(box)) return (tsr_rect){0};
    const double margin = 2 * TSR_SHADOW_FOOTPRINT, size = view->width;
    const double left = TSR_CLAMP(view->center[0] + box->min.x * view->zoom[0] - margin, 0, size);
    const double right = TSR_CLAMP(view->center[0] + box->max.x * view->zoom[0] + margin, 0, size);
    const double top = TSR_CLAMP(view->center[1] - box->max.y * view->zoom[1] - margin, 0, size);
    const double bottom = TSR_CLAMP(view->center[1] - box->min.y * view->zoom[1] + margin, 0, size);
    return (tsr_rect){(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
}

static tsr_view view_from(const tsr_light *light, const tsr_pose *pose) {
    const bool is_spot = light->type == TSR_LIGHT_SPOT;
    const tsr_affine eye = tsr_look_along(is_spot ? light->position : tsr_box_center(&pose->box),
                                          light->direction, tsr_v3(0, 1, 0));
    tsr_view view = tsr_view_from_eye(&eye, &pose->box, light->shadow_size, light->shadow_size);
    view.orthographic = !is_spot;
    view.near = is_spot ? SPOT_NEAR : -1e30f;
    return view;
}

tsr_shadow_fit tsr_fit_shadow(const tsr_pose *pose, const tsr_light *light) {
    if (pose->draws.count == 0 || tsr_v3_length(light->direction) == 0) return (tsr_shadow_fit){0};
    tsr_shadow_fit fit = {.view = view_from(light, pose), .ground = tsr_largest_convex_draw(pose)};
    if (fit.ground && !fit.ground->geometry->clusters->flat)
        fit.room = tsr_box_transform(&fit.ground->geometry->clusters->box, &fit.ground->to_world);
    if (pose->has_ground || tsr_pose_eye_is_in(pose, &fit.room)) fit.ground = NULL;
    const double widest = tsr_tan_degrees(TSR_MIN(light->outer_angle, WIDEST_ANGLE));
    const far_side under =
        fit.ground ? far_side_of(fit.ground, light, 0x1p-8 / fit.view.scale) : (far_side){0};
    const bool ground_casts = fit.ground && tsr_draw_casts_shadow(fit.ground);
    tsr_box all = tsr_box_empty(), under_ground = all;
    for (const tsr_draw *draw = pose->draws.items; draw < pose->draws.items + pose->draws.count; draw++) {
        if (draw == fit.ground) continue;
        const tsr_box box = picture_box(draw, &fit.view, widest);
        const bool is_under =
            ground_casts && tsr_draw_reach(draw, under.direction, under.offset) > under.offset;
        if (is_under) tsr_box_add_box(&under_ground, &box);
        if (is_under || tsr_draw_casts_shadow(draw)) tsr_box_add_box(&all, &box);
    }
    fit.has_casters = !tsr_box_is_empty(&all);
    if (!fit.has_casters) return fit;
    /* The ground is cleared from the map's rim, so look-ups from under it must stay clear of that. */
    fit_lens(&fit.view, &all,
             tsr_box_is_empty(&under_ground) ? TSR_SHADOW_FOOTPRINT + 1 : 3 * TSR_SHADOW_FOOTPRINT);
    fit.ground_rect = texels_of(&fit.view, &under_ground);
    return fit;
}
