#include "shade/projectors.h"

#include "base/maths.h"

/* A flat image cannot fill a cone that is nearly half of all directions. */
static const double WIDEST_LENS = 80;

/* The inverse of a map that is not flat. */
static void store_inverse(float rows[3][4], const tsr_affine *a) {
    const double determinant = tsr_affine_determinant(a);
    for (int row = 0; row < 3; row++) {
        const tsr_vec3 across =
            tsr_v3_cross(tsr_affine_column(a, (row + 1) % 3), tsr_affine_column(a, (row + 2) % 3));
        for (int column = 0; column < 3; column++)
            rows[row][column] = (float)(across.at[column] / determinant);
        rows[row][3] = (float)(-tsr_v3_dot(across, tsr_affine_column(a, 3)) / determinant);
    }
}

tsr_view_cookie tsr_cookie_in_view(const tsr_light *light, const tsr_view *view) {
    const tsr_cookie *cookie = &light->cookie;
    if (!cookie->image_count) return (tsr_view_cookie){0};
    tsr_view_cookie result = {cookie->images[0]};
    /* Only a directional light's image has a size. The others keep to view units, which floats can square. */
    const double unit = light->type == TSR_LIGHT_DIRECTIONAL ? 1 : 1 / view->scale;
    tsr_affine axes = tsr_look_along(light->position, light->direction, light->up);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            axes.m[row][column] *= column ? -unit : unit;
    const tsr_affine to_view = tsr_affine_multiply(&view->from_world, &axes);
    store_inverse(result.from_view, &to_view);
    const double beam =
        light->type == TSR_LIGHT_SPOT ? 2 * tsr_tan_degrees(TSR_MIN(light->outer_angle, WIDEST_LENS)) : 1;
    for (int axis = 0; axis < 2; axis++) {
        result.gain[axis] = (float)(1 / (beam * cookie->scale[axis]));
        result.shift[axis] = (float)(0.5 - cookie->offset[axis]);
    }
    return result;
}

/* A box that is partly behind the eye may be anywhere in the picture. */
static void find_pixels(tsr_view_decal *decal, const tsr_affine *to_view, const tsr_view *view) {
    const tsr_box cube = {tsr_v3(-0.5, -0.5, -0.5), tsr_v3(0.5, 0.5, 0.5)};
    tsr_box seen = tsr_box_empty();
    int behind = 0;
    for (int corner = 0; corner < 8; corner++) {
        const tsr_vec3 p = tsr_affine_point(to_view, tsr_box_corner(&cube, corner));
        const double distance = view->orthographic ? 1 : -p.z;
        if (distance > 0)
            tsr_box_add_point(&seen, tsr_v3(view->center[0] + view->zoom[0] * p.x / distance,
                                            view->center[1] - view->zoom[1] * p.y / distance, 0));
        else
            behind++;
    }
    const bool straddles = behind > 0 && behind < 8;
    for (int axis = 0; axis < 2; axis++) {
        decal->low[axis] = straddles ? -INFINITY : (float)seen.min.at[axis] - 1;
        decal->high[axis] = straddles ? INFINITY : (float)seen.max.at[axis] + 1;
    }
}

tsr_view_decal tsr_decal_in_view(const tsr_posed_decal *posed, const tsr_view *view) {
    tsr_view_decal result = {posed};
    const tsr_affine to_view = tsr_affine_multiply(&view->from_world, &posed->to_world);
    store_inverse(result.from_view, &to_view);
    const tsr_vec3 up = tsr_v3_unit(tsr_affine_column(&to_view, 1));
    for (int axis = 0; axis < 3; axis++)
        result.up[axis] = (float)up.at[axis];
    /* The slack keeps a surface at the first angle whole, even where that is 0 or 180 degrees. */
    const double whole = tsr_cos_degrees(posed->decal.fade_angles[0]) - 1e-5,
                 ramp = TSR_MAX(whole - tsr_cos_degrees(posed->decal.fade_angles[1]), 1e-5);
    result.fade_scale = (float)(1 / ramp);
    result.fade_offset = (float)(ramp - whole);
    find_pixels(&result, &to_view, view);
    return result;
}
