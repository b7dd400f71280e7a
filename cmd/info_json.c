#include "info.h"
#include "json.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>

/* cJSON settles for digits that come within a rounding error. */
static const char *exact_number(double number) {
    const char *text = NULL;
    for (int digits = 15; digits <= 17 && (!text || strtod(text, NULL) != number); digits++)
        text = lasting_text("%.*g", digits, number + 0.0);
    return text;
}

static const char *exact_vector(const double xyz[3]) {
    return lasting_text("[%s, %s, %s]", exact_number(xyz[0]), exact_number(xyz[1]), exact_number(xyz[2]));
}

static const char *optional_key(const char *key, double number) {
    return isnan(number) ? "" : lasting_text(", \"%s\": %s", key, exact_number(number));
}

const char *camera_json(const tsr_camera_summary *camera) {
    return lasting_text("{\"type\": \"%s\", \"position\": %s, \"target\": %s, \"up\": %s%s%s%s%s}",
                        camera->is_orthographic ? "orthographic" : "perspective",
                        exact_vector(camera->position), exact_vector(camera->target),
                        exact_vector(camera->up), optional_key("fov", camera->fov),
                        optional_key("height", camera->height), optional_key("near", camera->near),
                        optional_key("far", camera->far));
}

static void add_written(cJSON *parent, const char *key, const char *json) {
    if (!cJSON_AddRawToObject(parent, key, json)) run_out_of_memory();
}

static void add_counts(cJSON *parent, const tsr_counts *counts) {
    add_number(parent, "triangles", (double)counts->triangles);
    add_number(parent, "lines", (double)counts->lines);
    add_number(parent, "points", (double)counts->points);
    add_number(parent, "vertices", (double)counts->vertices);
}

static void add_nodes(cJSON *list, const tsr_summary *summary) {
    for (size_t i = 0; i < summary->nodes.count; i++) {
        const tsr_node_summary *node = &summary->nodes.items[i];
        cJSON *item = add_object(list, NULL);
        add_number(item, "id", (double)i + 1);
        add_text(item, "name", node->name);
        add_number(item, "parent", node->parent ? (double)node->parent : NAN);
        add_number(item, "mesh", node->mesh >= 0 ? (double)node->mesh : NAN);
    }
}

static cJSON *add_named(cJSON *list, const char *name) {
    cJSON *item = add_object(list, NULL);
    add_text(item, "name", name);
    return item;
}

static void add_meshes(cJSON *list, const tsr_summary *summary) {
    for (size_t i = 0; i < summary->meshes.count; i++) {
        const tsr_mesh_summary *mesh = &summary->meshes.items[i];
        cJSON *item = add_named(list, mesh->name);
        add_counts(item, &mesh->counts);
        add_number(item, "instances", (double)mesh->instances);
    }
}

static void add_size(cJSON *parent, int width, int height) {
    add_number(parent, "width", width);
    add_number(parent, "height", height);
}

static void add_textures(cJSON *list, const tsr_summary *summary) {
    for (size_t i = 0; i < summary->textures.count; i++) {
        const tsr_texture_summary *texture = &summary->textures.items[i];
        add_size(add_named(list, texture->name), texture->width, texture->height);
    }
}

static void add_animations(cJSON *list, const tsr_summary *summary) {
    for (size_t i = 0; i < summary->animations.count; i++) {
        const tsr_animation_summary *animation = &summary->animations.items[i];
        add_number(add_named(list, animation->name), "duration", animation->duration);
    }
}

static void add_typed_names(cJSON *list, const tsr_typed_name *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_text(add_named(list, items[i].name), "type", items[i].type);
}

void print_summary_json(const char *path, const tsr_summary *summary) {
    cJSON *root = json_object();
    add_text(root, "input", path);
    add_size(root, summary->width, summary->height);
    add_number(root, "frames", summary->frames);
    add_counts(root, &summary->counts);
    cJSON *bounds = add_object(root, "bounds");
    add_written(bounds, "min", summary->has_bounds ? exact_vector(summary->min) : "null");
    add_written(bounds, "max", summary->has_bounds ? exact_vector(summary->max) : "null");
    add_written(root, "camera", camera_json(&summary->camera));
    add_text(root, "camera_name", summary->camera.name);
    add_nodes(add_list(root, "nodes"), summary);
    add_meshes(add_list(root, "meshes"), summary);
    add_typed_names(add_list(root, "materials"), summary->materials.items, summary->materials.count);
    add_textures(add_list(root, "textures"), summary);
    add_typed_names(add_list(root, "lights"), summary->lights.items, summary->lights.count);
    add_typed_names(add_list(root, "cameras"), summary->cameras.items, summary->cameras.count);
    add_animations(add_list(root, "animations"), summary);
    print_json(root);
    cJSON_Delete(root);
}
