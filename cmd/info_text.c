#include "info.h"
#include "text.h"

#include <inttypes.h>

/* Longer lists are for --json. */
enum { MOST_LISTED = 20 };

#define print_row(label, format, ...) print_line(stdout, "%-12s" format, label, __VA_ARGS__)
#define print_item(format, ...) print_line(stdout, "  " format, __VA_ARGS__)

static const char *shown(const char *name) {
    return name && name[0] ? name : "(no name)";
}

static const char *plural(uint64_t count, const char *noun) {
    return lasting_text("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *primitives(const tsr_counts *counts) {
    const uint64_t numbers[] = {counts->triangles, counts->lines, counts->points};
    const char *const nouns[] = {"triangle", "line", "point"}, *text = "";
    for (size_t i = 0; i < 3; i++)
        if (numbers[i])
            text = lasting_text("%s%s%s", text, text[0] ? ", " : "", plural(numbers[i], nouns[i]));
    return text[0] ? text : "empty";
}

static void print_geometry(const tsr_summary *summary) {
    const tsr_counts *counts = &summary->counts;
    print_row("triangles", "%" PRIu64, counts->triangles);
    if (counts->lines) print_row("lines", "%" PRIu64, counts->lines);
    if (counts->points) print_row("points", "%" PRIu64, counts->points);
    print_row("vertices", "%" PRIu64, counts->vertices);
    if (!summary->has_bounds) return;
    const double *min = summary->min, *max = summary->max;
    print_row("bounds", "[%.7g, %.7g, %.7g] to [%.7g, %.7g, %.7g]", min[0], min[1], min[2], max[0], max[1],
              max[2]);
    print_row("extent", "%g x %g x %g", max[0] - min[0], max[1] - min[1], max[2] - min[2]);
}

/* Returns how many items to print below the heading. */
static size_t print_heading(const char *label, size_t count) {
    print_row(label, "%zu%s", count, count > MOST_LISTED ? " (--json lists them all)" : "");
    return count < MOST_LISTED ? count : MOST_LISTED;
}

static void print_nodes(const tsr_summary *summary) {
    int depths[MOST_LISTED + 1] = {-1};
    for (size_t i = 0, end = print_heading("nodes", summary->nodes.count); i < end; i++) {
        const tsr_node_summary *node = &summary->nodes.items[i];
        depths[i + 1] = depths[node->parent] + 1;
        const char *mesh = node->mesh < 0 ? NULL : shown(summary->meshes.items[node->mesh].name);
        print_item("%-3zu%*s%s%s%s", i + 1, 2 * depths[i + 1], "", shown(node->name), mesh ? ": mesh " : "",
                   mesh ? mesh : "");
    }
}

static void print_meshes(const tsr_summary *summary) {
    for (size_t i = 0, end = print_heading("meshes", summary->meshes.count); i < end; i++) {
        const tsr_mesh_summary *mesh = &summary->meshes.items[i];
        print_item("%s: %s, %s", shown(mesh->name), primitives(&mesh->counts),
                   plural(mesh->instances, "instance"));
    }
}

static void print_textures(const tsr_summary *summary) {
    for (size_t i = 0, end = print_heading("textures", summary->textures.count); i < end; i++) {
        const tsr_texture_summary *texture = &summary->textures.items[i];
        print_item("%s: %dx%d", shown(texture->name), texture->width, texture->height);
    }
}

static void print_animations(const tsr_summary *summary) {
    for (size_t i = 0, end = print_heading("animations", summary->animations.count); i < end; i++) {
        const tsr_animation_summary *animation = &summary->animations.items[i];
        print_item("%-3zu%s: %.4g s", i, shown(animation->name), animation->duration);
    }
}

static void print_typed_names(const char *label, const tsr_typed_name *items, size_t count) {
    for (size_t i = 0, end = print_heading(label, count); i < end; i++)
        print_item("%s: %s", shown(items[i].name), items[i].type);
}

static void print_camera(const tsr_camera_summary *camera) {
    const char *json = camera_json(camera);
    print_row("camera", "%s", camera->is_automatic ? "automatic" : shown(camera->name));
    print_item("%s", json);
    if (camera->is_automatic)
        print_row("to pin it", "--camera pinned --set %s",
                  shell_word(lasting_text("cameras.pinned=%s", json)));
}

void print_summary_text(const char *path, const tsr_summary *summary) {
    print_row("input", "%s", path);
    print_row("output", "%dx%d, %s", summary->width, summary->height,
              plural((uint64_t)summary->frames, "frame"));
    print_geometry(summary);
    print_nodes(summary);
    print_meshes(summary);
    print_typed_names("materials", summary->materials.items, summary->materials.count);
    print_textures(summary);
    print_animations(summary);
    print_typed_names("lights", summary->lights.items, summary->lights.count);
    print_typed_names("cameras", summary->cameras.items, summary->cameras.count);
    print_camera(&summary->camera);
}
