#include "base/names.h"
#include "image/mipmap.h"
#include "scene/pose.h"

#include <stdio.h>
#include <string.h>
#include <tessera/summary.h>

static const char *const MATERIAL_TYPES[] = {[TSR_MATERIAL_PBR] = "pbr",
                                             [TSR_MATERIAL_PHONG] = "phong",
                                             [TSR_MATERIAL_UNLIT] = "unlit",
                                             [TSR_MATERIAL_TOON] = "toon",
                                             [TSR_MATERIAL_MATCAP] = "matcap"};
static const char *const LIGHT_TYPES[] = {[TSR_LIGHT_AMBIENT] = "ambient",
                                          [TSR_LIGHT_DIRECTIONAL] = "directional",
                                          [TSR_LIGHT_POINT] = "point",
                                          [TSR_LIGHT_SPOT] = "spot",
                                          [TSR_LIGHT_RECTANGLE] = "rectangle"};
static const char *const PROJECTIONS[] = {
    [TSR_PERSPECTIVE] = "perspective", [TSR_ORTHOGRAPHIC] = "orthographic"};

/* What is shared is listed once. It is known by its address, since names may repeat. */
static tsr_name *meet(tsr_names *met, const void *subject) {
    char address[32];
    snprintf(address, sizeof address, "%p", subject);
    const tsr_name *known = tsr_names_find(met, address);
    const char *text = known ? known->text : tsr_arena_text(&met->arena, address);
    return text ? tsr_names_enter(met, text) : NULL;
}

static void add_counts(tsr_counts *total, tsr_counts more) {
    total->triangles += more.triangles;
    total->lines += more.lines;
    total->points += more.points;
    total->vertices += more.vertices;
}

static tsr_counts count_mesh(const tsr_mesh *mesh) {
    tsr_counts total = {0};
    for (size_t i = 0; i < mesh->part_count; i++) {
        const tsr_geometry *geometry = mesh->parts[i].geometry;
        uint64_t *by_type[] = {
            [TSR_TRIANGLES] = &total.triangles, [TSR_LINES] = &total.lines, [TSR_POINTS] = &total.points};
        *by_type[geometry->type] += geometry->primitive_count;
        total.vertices += geometry->vertex_count;
    }
    return total;
}

static bool add_instance(tsr_summary *summary, tsr_names *met, const tsr_mesh *mesh, int *index) {
    tsr_name *entry = meet(met, mesh);
    if (!entry) return false;
    if (entry->uses == 1) {
        entry->index = (int)summary->meshes.count;
        if (!TSR_LIST_PUSH(&summary->meshes, (tsr_mesh_summary){mesh->name, count_mesh(mesh)})) return false;
    }
    *index = entry->index;
    summary->meshes.items[*index].instances++;
    add_counts(&summary->counts, summary->meshes.items[*index].counts);
    return true;
}

static bool add_texture(tsr_summary *summary, tsr_names *met, const tsr_texture *texture) {
    const tsr_name *entry = meet(met, texture);
    const tsr_texture_summary item = {texture->name, texture->mipmap->width, texture->mipmap->height};
    return entry && (entry->uses > 1 || TSR_LIST_PUSH(&summary->textures, item));
}

static bool add_material(tsr_summary *summary, tsr_names *met, const tsr_material *material) {
    const tsr_name *entry = meet(met, material);
    if (!entry || entry->uses > 1) return entry;
    for (int slot = 0; slot < TSR_MAP_COUNT; slot++)
        if (material->maps[slot].texture && !add_texture(summary, met, material->maps[slot].texture))
            return false;
    return TSR_LIST_PUSH(&summary->materials,
                         (tsr_typed_name){material->name, MATERIAL_TYPES[material->type]});
}

static bool list_contents(tsr_summary *summary, const tsr_scene *scene, const tsr_pose *pose) {
    const tsr_graph *graph = &scene->graph;
    tsr_names met = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < graph->nodes.count; i++) {
        const tsr_node *node = &graph->nodes.items[i];
        tsr_node_summary item = {node->name, node->parent + 1, TSR_NONE};
        ok = (!node->mesh || tsr_pose_leaves_out(pose, i) ||
              add_instance(summary, &met, node->mesh, &item.mesh)) &&
             TSR_LIST_PUSH(&summary->nodes, item);
    }
    for (size_t i = 0; ok && i < pose->draws.count; i++)
        ok = add_material(summary, &met, pose->draws.items[i].material);
    for (size_t i = 0; ok && i < scene->loose_textures.count; i++)
        ok = !scene->loose_textures.items[i]->mipmap ||
             add_texture(summary, &met, scene->loose_textures.items[i]);
    for (size_t i = 0; ok && i < graph->lights.count; i++) {
        const tsr_light *light = &graph->lights.items[i];
        ok = TSR_LIST_PUSH(&summary->lights, (tsr_typed_name){light->name, LIGHT_TYPES[light->type]});
    }
    for (size_t i = 0; ok && i < graph->cameras.count; i++) {
        const tsr_camera *camera = &graph->cameras.items[i];
        ok =
            TSR_LIST_PUSH(&summary->cameras, (tsr_typed_name){camera->name, PROJECTIONS[camera->projection]});
    }
    tsr_names_free(&met);
    return ok;
}

static bool list_animations(tsr_summary *summary, const tsr_scene *scene) {
    for (size_t i = 0; i < scene->models.count; i++) {
        const tsr_model *model = scene->models.items[i];
        for (size_t k = 0; k < model->clip_count; k++) {
            const tsr_animation_summary item = {model->clips[k].name, model->clips[k].duration};
            if (!TSR_LIST_PUSH(&summary->animations, item)) return false;
        }
    }
    return true;
}

static double reach_along(const tsr_pose *pose, int axis, double sign) {
    tsr_vec3 direction = tsr_v3(0, 0, 0);
    direction.at[axis] = sign;
    double reach = -INFINITY;
    for (size_t i = 0; i < pose->draws.count; i++)
        reach = tsr_draw_reach(&pose->draws.items[i], direction, reach);
    return sign * reach;
}

static tsr_camera_summary summarize_camera(const tsr_scene *scene, const tsr_pose *pose) {
    tsr_camera camera = scene->view;
    if (camera.aim != TSR_AIM_TARGET || camera.node != TSR_NONE) {
        const double distance = pose->eye_distance > 0 ? pose->eye_distance : 1;
        camera.position = tsr_affine_column(&pose->eye, 3);
        camera.target = tsr_affine_point(&pose->eye, tsr_v3(0, 0, -distance));
        camera.up = tsr_affine_column(&pose->eye, 1);
    }
    const tsr_camera *listed = scene->camera == TSR_NONE ? NULL : &scene->graph.cameras.items[scene->camera];
    const bool is_orthographic = camera.projection == TSR_ORTHOGRAPHIC;
    tsr_camera_summary summary = {.name = listed ? listed->name : NULL,
                                  .is_automatic = !listed || listed->aim == TSR_AIM_AUTOMATIC,
                                  .is_orthographic = is_orthographic,
                                  .fov = is_orthographic && !isnan(camera.height) ? NAN : camera.fov,
                                  .height = is_orthographic ? camera.height : NAN,
                                  .near = camera.near,
                                  .far = isfinite(camera.far) ? camera.far : NAN};
    memcpy(summary.position, camera.position.at, sizeof summary.position);
    memcpy(summary.target, camera.target.at, sizeof summary.target);
    memcpy(summary.up, camera.up.at, sizeof summary.up);
    return summary;
}

bool tsr_scene_summarize(const tsr_scene *scene, int frame, tsr_summary *summary, tsr_error *err) {
    *summary = (tsr_summary){scene->output.width, scene->output.height, tsr_scene_frame_count(scene)};
    tsr_pose pose = {0};
    const bool ok =
        tsr_pose_frame(&pose, scene, frame, err) &&
        ((list_contents(summary, scene, &pose) && list_animations(summary, scene)) || tsr_fail_memory(err));
    if (ok) summary->camera = summarize_camera(scene, &pose);
    summary->has_bounds = ok && pose.draws.count;
    for (int axis = 0; summary->has_bounds && axis < 3; axis++) {
        /* Adding 0 turns -0 into 0. */
        summary->min[axis] = reach_along(&pose, axis, -1) + 0.0;
        summary->max[axis] = reach_along(&pose, axis, 1) + 0.0;
    }
    tsr_pose_free(&pose);
    return ok;
}

void tsr_summary_free(tsr_summary *summary) {
    void *lists[] = {summary->nodes.items,     summary->meshes.items, summary->textures.items,
                     summary->materials.items, summary->lights.items, summary->cameras.items,
                     summary->animations.items};
    for (size_t i = 0; i < TSR_COUNT_OF(lists); i++)
        tsr_free(lists[i]);
    *summary = (tsr_summary){0};
}
