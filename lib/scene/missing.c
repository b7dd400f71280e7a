#include "scene/missing.h"

#include "scene/additions.h"

#include <string.h>

bool tsr_excuse_missing(bool is_allowed, tsr_warnings *warnings, tsr_error *err) {
    const tsr_error cause = *err;
    if (cause.status == TSR_ERR_MEMORY) return false;
    if (is_allowed) return tsr_warn(warnings, err, "%s; rendering without it", cause.message);
    return tsr_fail(err, cause.status, "%.950s; --allow-missing renders without it", cause.message);
}

static void drop_from(const tsr_material *shared) {
    for (int slot = 0; shared && slot < TSR_MAP_COUNT; slot++) {
        if (!shared->maps[slot].texture || !shared->maps[slot].texture->is_missing) continue;
        tsr_material *material = (tsr_material *)shared; /* one with a texture is the scene's own */
        material->maps[slot].texture = NULL;
        /* These factors are mostly 1, to be masked by the map. */
        if (slot == TSR_MAP_EMISSIVE) memset(material->emissive, 0, sizeof material->emissive);
        if (slot == TSR_MAP_METAL_ROUGHNESS) material->metallic = 0;
    }
}

void tsr_drop_missing_textures(tsr_scene *scene) {
    const tsr_graph *graph = &scene->graph;
    for (const tsr_material_link *link = tsr_added_materials(scene); link; link = link->next)
        drop_from(link->material);
    for (size_t n = 0; n < graph->nodes.count; n++) {
        const tsr_node *node = &graph->nodes.items[n];
        drop_from(node->material);
        for (size_t i = 0; node->mesh && i < node->mesh->part_count; i++)
            drop_from(node->mesh->parts[i].material);
    }
}
