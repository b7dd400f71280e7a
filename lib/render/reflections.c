#include "render/reflections.h"

#include "base/maths.h"
#include "scene/planes.h"

/* The camera sees mirrors, and those show mirrors, in which any others are blank. */
enum { BOUNCES = 2 };
enum { SHORE_PIXELS = 2 };
/* In view units: more than the rounding of a point anywhere in the scene. */
static const double ROUNDING = 0.125;

/* For the view in hand, after some number of bounces. */
typedef struct bounce {
    tsr_view_plane planes[TSR_MAX_MIRROR_PLANES];
    tsr_hdr_levels *reflections[TSR_MAX_MIRROR_PLANES], *refractions[TSR_MAX_MIRROR_PLANES];
} bounce;

typedef struct tsr_reflections {
    tsr_planes planes;
    bounce bounces[BOUNCES + 1];
} tsr_reflections;

/* After a bounce, the view's last clip plane is the one that it looks out of. */
typedef struct sight {
    tsr_view view;
    int bounces;
    float pixel_size; /* as in a raster job */
    tsr_view_depths depths;
} sight;

void tsr_reflections_free(tsr_reflections *reflections) {
    if (!reflections) return;
    for (int i = 0; i < BOUNCES; i++) {
        for (int plane = 0; plane < TSR_MAX_MIRROR_PLANES; plane++) {
            tsr_free(reflections->bounces[i].reflections[plane]);
            tsr_free(reflections->bounces[i].refractions[plane]);
        }
    }
    tsr_free(reflections->planes.draws.items);
    tsr_free(reflections);
}

/* Positive if the view sees the side that the normal points to. */
static double side_seen(const tsr_view *view, tsr_vec3 normal, tsr_vec3 point) {
    const tsr_vec3 turned = tsr_affine_direction(&view->from_world, normal);
    return view->orthographic ? turned.z : -tsr_v3_dot(turned, tsr_affine_point(&view->from_world, point));
}

/* Widens a box of pixel positions to hold what the view's clip planes leave of a draw's rectangle. */
static void add_outline(tsr_box *pixels, const tsr_flat_draw *flat, const tsr_view *view,
                        const tsr_clip_space *clip) {
    for (int first = 0; first < 2; first++) {
        tsr_vec3 polygon[TSR_MAX_POLYGON];
        for (int i = 0; i < 3; i++)
            polygon[i] = tsr_affine_point(&clip->from_world, flat->corners[first + i]);
        for (int i = 0, count = tsr_clip_triangle(clip, ~0u, polygon); i < count; i++) {
            const double gain =
                1 / (TSR_SUBPIXELS * (view->orthographic ? 1 : TSR_MAX(polygon[i].z, view->near)));
            tsr_box_add_point(pixels, tsr_v3(polygon[i].x * gain + view->width / 2.0,
                                             polygon[i].y * gain + view->height / 2.0, 0));
        }
    }
}

/* The part of the view that a plane's draws cover, with room for waves to shift what they show. */
static tsr_rect covered_part(const tsr_planes *planes, int plane, const tsr_view *view) {
    const tsr_clip_space clip = tsr_clip_space_of(view);
    tsr_box pixels = tsr_box_empty();
    for (size_t i = 0; i < planes->draws.count; i++) {
        const tsr_flat_draw *flat = &planes->draws.items[i];
        if (flat->plane == plane &&
            (flat->draw->material->double_sided || side_seen(view, flat->front, flat->corners[0]) > 0))
            add_outline(&pixels, flat, view, &clip);
    }
    if (!(pixels.max.x >= 0 && pixels.max.y >= 0 && pixels.min.x <= view->width &&
          pixels.min.y <= view->height))
        return (tsr_rect){0};
    const double margin = 2 + (planes->items[plane].water ? view->height / 64 : 0);
    const int left = (int)TSR_MAX(pixels.min.x - margin, 0), top = (int)TSR_MAX(pixels.min.y - margin, 0);
    return (tsr_rect){left, top, (int)TSR_MIN(pixels.max.x + margin, view->width) - left,
                      (int)TSR_MIN(pixels.max.y + margin, view->height) - top};
}

/* The plane with its normal toward the eye. */
static tsr_plane facing(tsr_plane plane, const tsr_view *view) {
    const double side = side_seen(view, plane.normal, tsr_v3_scale(plane.normal, plane.offset)) < 0 ? -1 : 1;
    plane.normal = tsr_v3_scale(plane.normal, side);
    plane.offset *= side;
    return plane;
}

static void plane_in_view(const tsr_plane *plane, const tsr_view *view, double row[4]) {
    tsr_view spare = *view;
    spare.clip_plane_count = 0;
    tsr_view_add_clip_plane(&spare, plane->normal, plane->offset);
    memcpy(row, spare.clip_planes[0], sizeof spare.clip_planes[0]);
}

static sight next_sight(const sight *from, tsr_rect rect) {
    sight next = {from->view, from->bounces + 1, from->pixel_size};
    next.view.clip_plane_count -= from->bounces > 0;
    next.view.width = rect.width;
    next.view.height = rect.height;
    next.view.center[0] -= rect.x;
    next.view.center[1] -= rect.y;
    return next;
}

/* Waves that move a reflection by tens of pixels hide that it has half of the detail. */
static void coarsen_for_waves(sight *reflected, const tsr_water *water) {
    tsr_view *view = &reflected->view;
    if (view->orthographic || water->wave_slope * view->zoom[1] < 100 || view->width < 64 ||
        view->height < 64)
        return;
    int *const sides[2] = {&view->width, &view->height};
    for (int axis = 0; axis < 2; axis++) {
        const int half = (*sides[axis] + 1) / 2;
        view->zoom[axis] *= (double)half / *sides[axis];
        view->center[axis] *= (double)half / *sides[axis];
        *sides[axis] = half;
    }
    reflected->pixel_size /= 2;
}

/* Keeps one side of the plane, and nothing that lies in it. */
static void cut(tsr_view *view, const tsr_plane *plane, double side) {
    tsr_view_add_clip_plane(view, tsr_v3_scale(plane->normal, side),
                            plane->offset * side + plane->thickness + ROUNDING / view->scale);
}

/* Tilts the last clip plane so that it keeps a few pixels more at any distance. */
static void take_in_shore(tsr_view *view, const tsr_plane *plane) {
    double *last = view->clip_planes[view->clip_plane_count - 1];
    last[3] += 2 * (plane->thickness * view->scale + ROUNDING);
    if (view->orthographic)
        last[3] += SHORE_PIXELS / view->zoom[1];
    else
        last[2] -= SHORE_PIXELS / view->zoom[1];
}

/* The view's own clip planes go on cutting the same things. */
static void reflect(tsr_view *view, const tsr_plane *plane) {
    double mirror[4];
    plane_in_view(plane, view, mirror);
    tsr_affine flip = tsr_affine_identity();
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            flip.m[row][column] -= 2 * mirror[row] * mirror[column];
    view->from_world = tsr_affine_multiply(&flip, &view->from_world);
    for (int i = 0; i < view->clip_plane_count; i++) {
        double *own = view->clip_planes[i];
        const double along = own[0] * mirror[0] + own[1] * mirror[1] + own[2] * mirror[2];
        for (int column = 0; column < 4; column++)
            own[column] -= 2 * along * mirror[column];
    }
}

static tsr_view_depths depths_under(const tsr_view_plane *plane, const tsr_water *water,
                                    const tsr_view *view) {
    tsr_view_depths depths = {.is_on = true};
    for (int i = 0; i < 4; i++) {
        const double halvings = 1 - (i < 3 ? tsr_log2(TSR_MAX(water->tint[i], 1e-30)) : 0);
        depths.surface[i] = -plane->surface[i];
        depths.halvings[i] = (float)TSR_MIN(halvings / (water->clarity * view->scale), 1e12);
    }
    return depths;
}

/* Whether any draw's box reaches past the plane, away from its normal. */
static bool has_something_behind(const tsr_pose *pose, const tsr_plane *plane) {
    const double surface = plane->thickness - plane->offset;
    for (const tsr_draw *draw = pose->draws.items; draw != TSR_LIST_END(&pose->draws); draw++)
        if (draw->material != plane->water &&
            tsr_draw_reach(draw, tsr_v3_scale(plane->normal, -1), surface) > surface)
            return true;
    return false;
}

/* The block is kept while it is large enough, since fresh pages cost more than drawing into them. */
static bool resize(tsr_hdr_levels **picture, int width, int height) {
    if (!*picture || (*picture)->texel_count < (int64_t)(width + 2) * (height + 2)) {
        tsr_free(*picture);
        *picture = tsr_hdr_levels_create(1, &width, &(int){height + height / 8});
    }
    if (!*picture) return false;
    (*picture)->widths[0] = width;
    (*picture)->heights[0] = height;
    return true;
}

static bool prepare_world(tsr_renderer *renderer, const sight *from, tsr_view_world *world, tsr_error *err);

static bool draw_picture(tsr_renderer *renderer, const sight *from, tsr_hdr_levels **picture,
                         tsr_error *err) {
    tsr_view_world world;
    if (!prepare_world(renderer, from, &world, err)) return false;
    if (!resize(picture, from->view.width, from->view.height)) return tsr_fail_memory(err);
    /* Glass needs a backdrop of this view's size. */
    tsr_hdr_levels *cameras_backdrop = renderer->backdrop;
    renderer->backdrop = NULL;
    tsr_pass pass;
    bool ok = tsr_renderer_aim(renderer, &from->view, &world, &pass, err);
    pass.raster.pixel_size = from->pixel_size;
    renderer->lights.ground.fades_at_edges = false;
    if (from->depths.is_on) renderer->lights.ground.shade.picture = NULL;
    pass.target = (tsr_target){.hdr = (float(*)[4])((*picture)->texels + tsr_hdr_row(*picture, 0, 0)),
                               .hdr_stride = from->view.width + 2};
    ok = ok && tsr_pass_run(&pass, renderer->workers, err);
    tsr_free(renderer->backdrop);
    renderer->backdrop = cameras_backdrop;
    if (ok) tsr_hdr_fill_apron(*picture, 0, false);
    return ok;
}

static bool draw_plane(tsr_renderer *renderer, const sight *from, int number, tsr_error *err) {
    const tsr_planes *planes = &renderer->reflections->planes;
    const tsr_plane plane = facing(planes->items[number], &from->view);
    bounce *kept = &renderer->reflections->bounces[from->bounces];
    tsr_view_plane *seen = &kept->planes[number];
    *seen = (tsr_view_plane){.is_overhead = plane.normal.y < -0.5};
    double surface[4];
    plane_in_view(&plane, &from->view, surface);
    for (int i = 0; i < 4; i++)
        seen->surface[i] = (float)surface[i];
    if (plane.water)
        tsr_aim_waves(seen, &plane.water->water, planes->items[number].normal, &from->view,
                      renderer->pose.seconds);
    if (from->bounces < BOUNCES && !from->depths.is_on)
        seen->rect = covered_part(planes, number, &from->view);
    if (seen->rect.width <= 0 || seen->rect.height <= 0) return true;

    sight reflected = next_sight(from, seen->rect), refracted = reflected;
    reflect(&reflected.view, &plane);
    cut(&reflected.view, &plane, 1);
    if (plane.water) coarsen_for_waves(&reflected, &plane.water->water);
    if (!draw_picture(renderer, &reflected, &kept->reflections[number], err)) return false;
    seen->reflection = kept->reflections[number];
    if (!plane.water || !(seen->is_overhead || has_something_behind(&renderer->pose, &plane))) return true;

    cut(&refracted.view, &plane, -1);
    if (!seen->is_overhead) {
        take_in_shore(&refracted.view, &plane);
        refracted.depths = depths_under(seen, &plane.water->water, &from->view);
    }
    if (!draw_picture(renderer, &refracted, &kept->refractions[number], err)) return false;
    seen->refraction = kept->refractions[number];
    return true;
}

static bool prepare_world(tsr_renderer *renderer, const sight *from, tsr_view_world *world, tsr_error *err) {
    const tsr_view *view = &from->view;
    *world = tsr_atmosphere_in_view(renderer->scene, &renderer->pose, view,
                                    from->bounces ? view->clip_planes[view->clip_plane_count - 1] : NULL);
    const tsr_reflections *self = renderer->reflections;
    if (!self || !self->planes.count) return true;
    world->planes = &self->planes;
    world->planes_in_view = self->bounces[from->bounces].planes;
    world->depths = from->depths;
    world->fog.is_on &= !from->depths.is_on;
    world->has_cover = from->depths.is_on || world->background[3] < 1;
    for (int plane = 0; plane < self->planes.count; plane++)
        if (!draw_plane(renderer, from, plane, err)) return false;
    return true;
}

bool tsr_draw_reflections(tsr_renderer *renderer, const tsr_view *view, tsr_view_world *world,
                          tsr_error *err) {
    if (renderer->scene->has_mirrors) {
        if (!renderer->reflections)
            renderer->reflections = tsr_alloc_zeroed(1, sizeof *renderer->reflections);
        if (!renderer->reflections) return tsr_fail_memory(err);
        if (!tsr_find_planes(&renderer->reflections->planes, &renderer->pose, renderer->scene, err))
            return false;
    }
    return prepare_world(renderer, &(sight){*view, 0, (float)renderer->scene->output.supersample}, world,
                         err);
}
