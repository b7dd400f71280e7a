#include "render/blank.h"

#include "base/maths.h"
#include "geometry/clusters.h"
#include "render/owners.h"
#include "render/renderer.h"

#include <string.h>

enum { BEHIND = 1, TOO_NEAR = 2, TOO_FAR = 4, LEFT = 8, RIGHT = 16, BELOW = 32, ABOVE = 64, ANYWHERE = 127 };

static unsigned sides_of_point(const tsr_view *view, tsr_vec3 point) {
    const double distance = -point.z, scale = view->orthographic ? 1 : distance;
    const double half_width = scale * view->center[0] / view->zoom[0];
    const double half_height = scale * view->center[1] / view->zoom[1];
    return (distance < TSR_MIN(view->near, 0) ? BEHIND : 0) | (distance < view->near ? TOO_NEAR : 0) |
           (distance > view->far ? TOO_FAR : 0) | (point.x < -half_width ? LEFT : 0) |
           (point.x > half_width ? RIGHT : 0) | (point.y < -half_height ? BELOW : 0) |
           (point.y > half_height ? ABOVE : 0);
}

/* The sides of the view beyond which all of the draw lies. A stroke is wider than its box. */
static unsigned sides_of_draw(const tsr_view *view, const tsr_draw *draw) {
    unsigned sides = tsr_draw_stroke_width(draw) > 0 ? BEHIND | TOO_NEAR | TOO_FAR : ANYWHERE;
    for (int corner = 0; sides && corner < 8; corner++) {
        const tsr_vec3 point = tsr_box_corner(&draw->geometry->clusters->box, corner);
        sides &= sides_of_point(
            view, tsr_affine_point(&view->from_world, tsr_affine_point(&draw->to_world, point)));
    }
    return sides;
}

static const char *why_out_of_view(const tsr_pose *pose, const tsr_output *output) {
    const tsr_view view = tsr_view_from_camera(pose, output->width, output->height);
    unsigned common = ANYWHERE;
    for (size_t i = 0; i < pose->draws.count; i++) {
        const unsigned sides = sides_of_draw(&view, &pose->draws.items[i]);
        if (!sides) return NULL;
        common &= sides;
    }
    if (common & BEHIND) return "everything is behind the camera";
    if (common & TOO_NEAR) return "everything is nearer than the camera's \"near\"";
    if (common & TOO_FAR) return "everything is beyond the camera's \"far\"";
    return "everything is outside the camera's view";
}

static bool is_one_color(const tsr_image *image) {
    return memcmp(image->pixels, image->pixels + 4, ((size_t)image->width * (size_t)image->height - 1) * 4) ==
           0;
}

static bool is_background(const uint8_t *pixel, const tsr_output *output) {
    if (output->background[3] == 0) return pixel[3] == 0;
    for (int channel = 0; channel < 3; channel++)
        if (fabs(tsr_linear_to_srgb(output->background[channel]) * 255 - pixel[channel]) >= 1) return false;
    return true;
}

static bool has_one_sided_draw(const tsr_pose *pose) {
    for (size_t i = 0; i < pose->draws.count; i++)
        if (!pose->draws.items[i].material->double_sided) return true;
    return false;
}

static const char *why_unseen(const tsr_finished_frame *frame) {
    const tsr_pose *pose = &frame->renderer->pose;
    tsr_owner_list owners = {0};
    tsr_error ignored;
    const bool is_counted = tsr_count_owners(frame->renderer, frame->number, NULL, 0, &owners, &ignored);
    const bool is_covered = is_counted && (owners.count > 1 || owners.items[0].node != TSR_NONE);
    tsr_free(owners.items);
    if (!is_counted) return "the picture is all background";
    if (is_covered)
        return pose->lights.count
                   ? "what is in view is transparent, gets no light or has the background's colour"
                   : "the scene has no light";
    return has_one_sided_draw(pose)
               ? "no surface covers a pixel; it may face away from the camera, which \"double_sided\" would show"
               : "no surface covers a pixel; it may be too small, seen edge-on or just out of view";
}

const char *tsr_why_blank(const tsr_finished_frame *frame) {
    const tsr_pose *pose = &frame->renderer->pose;
    const tsr_output *output = &frame->renderer->scene->output;
    if (!pose->draws.count) return is_one_color(frame->image) ? "the scene shows no mesh" : NULL;
    const char *reason = why_out_of_view(pose, output);
    if (reason || !is_one_color(frame->image)) return reason;
    return is_background(frame->image->pixels, output) ? why_unseen(frame) : NULL;
}
