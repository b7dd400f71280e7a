#include "render/occlusion.h"

#include "render/floor_shade.h"
#include "render/occlusion_picture.h"
#include "render/plan_view.h"
#include "scene/survey.h"
#include "shade/occlusion_maps.h"

/* Empty texels around a map: for the filter, for the lift, and for look-ups that are clamped to it. */
enum { RIM = 4 };
/* From inside, rays are this many times shorter than the scene is wide. */
enum { INNER_SLABS = 10, INNER_AXES = 40 };
/* Maps that are drawn again for each frame have fewer axes. */
enum { MOVING_AXES = 40 };
/* Texels along the side of a map of mean area. */
enum { LEAST_SIDE = 128, MOST_SIDE = 256, MOST_INNER_SIDE = 192 };

typedef struct tsr_occlusion {
    tsr_occlusion_maps maps;
    TSR_LIST(int32_t) words;
    tsr_occlusion_picture picture;
    struct tsr_floor_picture *floor;
    uint64_t pose_revision; /* that the maps show; 0 for none */
} tsr_occlusion;

void tsr_occlusion_free(tsr_occlusion *occlusion) {
    if (!occlusion) return;
    tsr_free(occlusion->words.items);
    tsr_free(occlusion->picture.samples);
    tsr_floor_picture_free(occlusion->floor);
    tsr_free(occlusion);
}

/* A Fibonacci spiral over the upper half of the sphere. The rows are across, down and along the axis. */
static tsr_affine axis_rotation(int index, int count) {
    const double y = (index + 0.5) / count, radius = sqrt(1 - y * y), degrees = 360 * TSR_GOLDEN_TURN * index;
    const tsr_vec3 along = tsr_v3(radius * tsr_cos_degrees(degrees), y, radius * tsr_sin_degrees(degrees)),
                   across = tsr_v3(tsr_sin_degrees(degrees), 0, -tsr_cos_degrees(degrees)),
                   down = tsr_v3_cross(across, along);
    return (tsr_affine){
        {{across.x, across.y, across.z}, {down.x, down.y, down.z}, {along.x, along.y, along.z}}};
}

/* Whether the subject's own space sees the same scene in every frame. */
static bool is_rigid(const tsr_renderer *renderer) {
    const tsr_scene *scene = renderer->scene;
    const int node = scene->animation.turntable.node;
    if (scene->animation.moves_meshes || scene->lod_uses.count) return false;
    return node == TSR_NONE ||
           (scene->graph.nodes.items[node].parent == TSR_NONE && !scene->tracked_materials.count &&
            renderer->pose.moving.count == tsr_lasting_draw_count(&renderer->pose));
}

/* A rigid subject is fitted by its vertices, which wastes fewer texels than its box does. */
static tsr_box extent_along(const tsr_renderer *renderer, const tsr_affine *rotation,
                            const tsr_affine *to_subject) {
    tsr_box extent = tsr_box_transform(&renderer->scene->occluders.box, rotation);
    if (!is_rigid(renderer)) return extent;
    const tsr_affine from_world = tsr_affine_multiply(rotation, to_subject);
    tsr_box tight = tsr_box_empty();
    for (size_t i = 0; i < tsr_lasting_draw_count(&renderer->pose); i++) {
        tsr_draw draw = renderer->pose.draws.items[i];
        draw.to_world = tsr_affine_multiply(&from_world, &draw.to_world);
        tsr_box_add_draw(&tight, &draw);
    }
    if (tsr_box_is_empty(&tight)) return extent; /* a section has cut all away */
    for (int axis = 0; axis < 3; axis++) {
        extent.min.at[axis] = TSR_MAX(extent.min.at[axis], tight.min.at[axis]);
        extent.max.at[axis] = TSR_MIN(extent.max.at[axis], tight.max.at[axis]);
    }
    return extent;
}

static int choose_side(const tsr_scene *scene) {
    const int most = scene->occluders.surround_camera ? MOST_INNER_SIDE : MOST_SIDE;
    return TSR_CLAMP(TSR_MIN(scene->output.width, scene->output.height) / 2, LEAST_SIDE, most);
}

static double choose_texel(const tsr_box *extents, int count, int side) {
    double area = 0, longest = 0;
    for (int i = 0; i < count; i++) {
        const tsr_vec3 size = tsr_v3_sub(extents[i].max, extents[i].min);
        area += size.x * size.y;
        longest = TSR_MAX(tsr_v3_length(size), longest);
    }
    return TSR_MAX(sqrt(area / count), longest / 4) / side;
}

/* Returns how many words the maps take. */
static size_t lay_out(tsr_occlusion_maps *maps, const tsr_renderer *renderer, const tsr_affine *to_subject) {
    const tsr_occluders *occluders = &renderer->scene->occluders;
    const int count = occluders->surround_camera ? INNER_AXES
                      : is_rigid(renderer)       ? TSR_MOST_OCCLUSION_AXES
                                                 : MOVING_AXES,
              side = choose_side(renderer->scene);
    tsr_box extents[TSR_MOST_OCCLUSION_AXES];
    for (int i = 0; i < count; i++) {
        maps->axes[i].from_subject = axis_rotation(i, count);
        extents[i] = extent_along(renderer, &maps->axes[i].from_subject, to_subject);
    }
    const double texel = maps->texel = choose_texel(extents, count, side),
                 width = tsr_v3_length(tsr_v3_sub(occluders->box.max, occluders->box.min));
    maps->axis_count = texel > 0 ? count : 0;
    maps->are_inner = occluders->surround_camera;
    maps->widest_step = (float)side / (maps->are_inner ? 26.0f : 20.0f);
    size_t words = 0;
    for (int i = 0; i < maps->axis_count; i++) {
        tsr_occlusion_axis *axis = &maps->axes[i];
        const tsr_vec3 size = tsr_v3_sub(extents[i].max, extents[i].min);
        const double depth = size.z + 2 * RIM * texel, slab = (width + 2 * RIM * texel) / INNER_SLABS;
        axis->slabs = occluders->surround_camera ? (int)ceil(depth / slab) : 1;
        axis->width = ((int)(size.x / texel) + 2 * RIM + 4) / 4 * 4;
        axis->height = (int)(size.y / texel) + 2 * RIM + 1;
        axis->first_word = words;
        words += (size_t)(2 * axis->slabs * axis->width * axis->height);
        const double gain = TSR_TOP_HEIGHT / (axis->slabs > 1 ? axis->slabs * slab : depth);
        axis->heights_per_texel = (float)(gain * texel);
        const tsr_affine to_map = {{{1 / texel, 0, 0, RIM - extents[i].min.x / texel},
                                    {0, 1 / texel, 0, RIM - extents[i].min.y / texel},
                                    {0, 0, gain, (RIM * texel - extents[i].min.z) * gain}}};
        axis->from_subject = tsr_affine_multiply(&to_map, &axis->from_subject);
    }
    return words;
}

TSR_INLINE quad_int heights_at(const float *depths, float floor) {
    quad depth;
    memcpy(&depth, depths, sizeof depth);
    const quad top = {TSR_TOP_HEIGHT, TSR_TOP_HEIGHT, TSR_TOP_HEIGHT, TSR_TOP_HEIGHT};
    return __builtin_convertvector(quad_min((quad)((quad_int)depth & (depth > floor)), top), quad_int);
}

/* The two outermost texels stay empty, although a floor may run through them. */
static void pack(const tsr_plan *plan, const float *heights, size_t stride) {
    const size_t width = (size_t)plan->width, height = (size_t)plan->height;
    const float floor = plan->floor;
    for (size_t y = 0; y < height; y++) {
        int32_t *row = (int32_t *)plan->purpose + y * width;
        const float *own = heights + y * stride, *below = y + 1 < height ? own + stride : own;
        const int32_t keeps_own = y >= 2 && y + 2 < height ? -1 : 0,
                      keeps_below = y >= 1 && y + 3 < height ? -1 : 0;
        for (size_t x = 0; x < width; x += 4) {
            const quad_int four =
                (heights_at(own + x, floor) << 16 & keeps_own) | (heights_at(below + x, floor) & keeps_below);
            memcpy(row + x, &four, sizeof four);
        }
        row[0] = row[1] = row[width - 2] = row[width - 1] = 0;
    }
}

static bool draw_maps(tsr_renderer *renderer, const tsr_occlusion_maps *maps, const tsr_affine *to_subject,
                      tsr_error *err) {
    static const tsr_affine BACKWARD = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, TSR_TOP_HEIGHT}}};
    TSR_LIST(tsr_plan) plans = {0};
    bool ok = true;
    for (const tsr_occlusion_axis *axis = maps->axes; axis < maps->axes + maps->axis_count; axis++) {
        tsr_affine to_maps[2] = {tsr_affine_multiply(&axis->from_subject, to_subject)};
        to_maps[1] = tsr_affine_multiply(&BACKWARD, &to_maps[0]);
        const float thickness = (float)TSR_TOP_HEIGHT / (float)axis->slabs;
        for (int map = 0; map < 2 * axis->slabs; map++) {
            const int level = map % 2 ? axis->slabs - 1 - map / 2 : map / 2;
            const tsr_plan plan = {to_maps[map % 2],
                                   axis->width,
                                   axis->height,
                                   (float)level * thickness,
                                   level + 1 < axis->slabs ? (float)(level + 1) * thickness : 1e30f,
                                   .purpose = maps->words + axis->first_word +
                                              (size_t)(map * axis->width * axis->height)};
            ok = ok && TSR_LIST_PUSH(&plans, plan);
        }
    }
    ok = ok ? tsr_draw_plans(renderer, plans.items, (int)plans.count, pack, err) : tsr_fail_memory(err);
    tsr_free(plans.items);
    return ok;
}

static bool has_light_to_occlude(const tsr_pose *pose) {
    bool has = pose->environment.panorama;
    for (size_t i = 0; i < pose->lights.count; i++)
        has |= pose->lights.items[i].type == TSR_LIGHT_AMBIENT;
    return has;
}

bool tsr_draw_occlusion(tsr_renderer *renderer, int frame, tsr_error *err) {
    const tsr_scene *scene = renderer->scene;
    if (!scene->output.occludes_ambient || tsr_box_is_empty(&scene->occluders.box)) return true;
    if (!tsr_renderer_pose(renderer, frame, err)) return false;
    if (!has_light_to_occlude(&renderer->pose)) return true;
    if (!renderer->occlusion) renderer->occlusion = tsr_alloc_zeroed(1, sizeof *renderer->occlusion);
    tsr_occlusion *self = renderer->occlusion;
    if (!self) return tsr_fail_memory(err);
    /* What only turns is drawn once, and always as the first frame has it, so that roundings agree. */
    const bool only_turns = scene->animation.turntable.node != TSR_NONE && is_rigid(renderer);
    if (self->pose_revision == renderer->pose.revision || (only_turns && self->pose_revision)) return true;
    if (only_turns && !tsr_renderer_pose(renderer, 0, err)) return false;
    self->pose_revision = 0;
    const tsr_affine to_subject = tsr_world_to_subject(&renderer->pose, &scene->animation);
    const size_t words = lay_out(&self->maps, renderer, &to_subject);
    if (!TSR_LIST_RESERVE(&self->words, words)) return tsr_fail_memory(err);
    self->maps.words = self->words.items;
    if (!draw_maps(renderer, &self->maps, &to_subject, err)) return false;
    self->pose_revision = renderer->pose.revision;
    return true;
}

bool tsr_aim_occlusion(tsr_renderer *renderer, const tsr_view *view, tsr_error *err) {
    if (!renderer->occlusion || !renderer->occlusion->maps.axis_count) return true;
    tsr_occlusion_maps *maps = &renderer->occlusion->maps;
    const tsr_affine to_world = tsr_view_to_world(view),
                     to_subject = tsr_world_to_subject(&renderer->pose, &renderer->scene->animation),
                     view_to_subject = tsr_affine_multiply(&to_subject, &to_world);
    for (tsr_occlusion_axis *axis = maps->axes; axis < maps->axes + maps->axis_count; axis++) {
        const tsr_affine from_view = tsr_affine_multiply(&axis->from_subject, &view_to_subject);
        const tsr_vec3 direction = tsr_v3_unit(tsr_affine_row(&from_view, 2));
        for (int row = 0; row < 3; row++) {
            axis->direction[row] = (float)direction.at[row];
            for (int column = 0; column < 4; column++)
                axis->from_view[row][column] = (float)from_view.m[row][column];
        }
    }
    maps->view_texel = (float)(maps->texel * view->scale);
    renderer->lights.occlusion = maps;
    renderer->lights.occlusion_picture = &renderer->occlusion->picture;
    const tsr_floor_request floor = {renderer->scene->occluders.on_floor,
                                     tsr_largest_convex_draw(&renderer->pose)};
    return tsr_update_floor_shade(&renderer->occlusion->floor, &floor, renderer, view,
                                  &renderer->lights.floor, err) &&
           tsr_draw_occlusion_picture(&renderer->occlusion->picture, renderer, view, err);
}
