#include "scene/planes.h"

#include "base/error.h"
#include "base/maths.h"

/* Shares of a mesh's width: how thick it may be, and how far off a plane that it joins. */
static const double FLATNESS = 2e-3, NEARNESS = 1e-5;

void tsr_plane_axes(tsr_vec3 normal, tsr_vec3 axes[2]) {
    const tsr_vec3 along = fabs(normal.x) < 0.9 ? tsr_v3(1, 0, 0) : tsr_v3(0, 0, 1);
    axes[1] = tsr_v3_unit(tsr_v3_cross(normal, along));
    axes[0] = tsr_v3_cross(axes[1], normal);
}

/* The mean of its triangles' normals, each turned to agree with those before it. Zero if it has no area. */
static tsr_vec3 normal_of(const tsr_draw *draw) {
    const tsr_geometry *geometry = draw->geometry;
    tsr_vec3 sum = {0};
    for (size_t i = 0; geometry->type == TSR_TRIANGLES && i < geometry->primitive_count; i++) {
        tsr_vec3 corners[3];
        for (size_t corner = 0; corner < 3; corner++)
            corners[corner] =
                tsr_v3_from_floats(geometry->positions + 3 * tsr_corner_vertex(geometry, i, corner));
        const tsr_vec3 area =
            tsr_v3_cross(tsr_v3_sub(corners[1], corners[0]), tsr_v3_sub(corners[2], corners[0]));
        sum = tsr_v3_dot(sum, area) < 0 ? tsr_v3_sub(sum, area) : tsr_v3_add(sum, area);
    }
    const tsr_affine for_normals = tsr_affine_for_normals(&draw->to_world);
    return tsr_v3_unit(tsr_affine_direction(&for_normals, tsr_v3_unit(sum)));
}

typedef struct extent {
    double least, most;
} extent;

static extent extent_along(const tsr_draw *draw, tsr_vec3 direction) {
    return (extent){-tsr_draw_reach(draw, tsr_v3_scale(direction, -1), -INFINITY),
                    tsr_draw_reach(draw, direction, -INFINITY)};
}

/* Sets the corners, and returns the plane of this draw alone. */
static tsr_plane measure(tsr_flat_draw *flat) {
    const tsr_material *material = flat->draw->material;
    const tsr_vec3 normal = tsr_v3_scale(flat->front, flat->front.y < 0 ? -1 : 1);
    tsr_vec3 axes[2];
    tsr_plane_axes(normal, axes);
    const extent height = extent_along(flat->draw, normal), u = extent_along(flat->draw, axes[0]),
                 v = extent_along(flat->draw, axes[1]);
    const double offset = (height.least + height.most) / 2;
    for (int i = 0; i < 4; i++)
        flat->corners[i] = tsr_v3_add(tsr_v3_scale(normal, offset),
                                      tsr_v3_add(tsr_v3_scale(axes[0], i & 1 ? u.most : u.least),
                                                 tsr_v3_scale(axes[1], i & 2 ? v.most : v.least)));
    return (tsr_plane){normal, offset, height.most - offset,
                       tsr_material_is_water(material) ? material : NULL};
}

static double width_of(const tsr_flat_draw *flat) {
    return tsr_v3_length(tsr_v3_sub(flat->corners[3], flat->corners[0]));
}

static bool join(tsr_plane *plane, const tsr_plane *own, const tsr_flat_draw *flat) {
    double gap = 0;
    for (int i = 0; i < 4; i++)
        gap = TSR_MAX(fabs(tsr_v3_dot(plane->normal, flat->corners[i]) - plane->offset), gap);
    if (plane->water != own->water || gap > own->thickness + NEARNESS * width_of(flat)) return false;
    plane->thickness = TSR_MAX(gap + own->thickness, plane->thickness);
    return true;
}

static bool add_draw(tsr_planes *planes, const tsr_draw *draw, const tsr_scene *scene, tsr_error *err) {
    tsr_flat_draw flat = {draw, .front = normal_of(draw)};
    if (!(tsr_v3_length(flat.front) > 0)) return true;
    const tsr_plane own = measure(&flat);
    if (2 * own.thickness > FLATNESS * width_of(&flat))
        return tsr_fail(
            err, TSR_ERR_INVALID,
            "material \"%s\" is %s, but mesh \"%s\" is not flat: it is %.3g thick and %.3g across; "
            "expected a mesh that lies in one plane, such as the shape \"plane\"",
            draw->material->name, own.water ? "water" : "a mirror",
            scene->graph.nodes.items[draw->node].mesh->name, 2 * own.thickness, width_of(&flat));
    while (flat.plane < planes->count && !join(&planes->items[flat.plane], &own, &flat))
        flat.plane++;
    if (flat.plane == TSR_MAX_MIRROR_PLANES)
        return tsr_fail(err, TSR_ERR_LIMIT, "mirrors and water lie in too many planes; the limit is %d",
                        TSR_MAX_MIRROR_PLANES);
    if (flat.plane == planes->count) planes->items[planes->count++] = own;
    return TSR_LIST_PUSH(&planes->draws, flat) || tsr_fail_memory(err);
}

bool tsr_find_planes(tsr_planes *planes, const tsr_pose *pose, const tsr_scene *scene, tsr_error *err) {
    planes->count = 0;
    planes->draws.count = 0;
    for (size_t i = 0; i < pose->draws.count; i++)
        if (tsr_material_reflects(pose->draws.items[i].material) &&
            !add_draw(planes, &pose->draws.items[i], scene, err))
            return false;
    return true;
}

bool tsr_check_planes(const tsr_scene *scene, int threads, tsr_error *err) {
    if (!scene->has_mirrors) return true;
    tsr_pose pose = {.threads = threads, .is_only_measured = true};
    tsr_planes planes = {0};
    const bool ok = tsr_pose_draws(&pose, scene, 0, err) && tsr_find_planes(&planes, &pose, scene, err);
    tsr_free(planes.draws.items);
    tsr_pose_free(&pose);
    return ok;
}
