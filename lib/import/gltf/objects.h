/* Turning glTF's objects into the model's. Each is made once, in the model's arena, and then shared. */
#ifndef TSR_IMPORT_GLTF_OBJECTS_H
#define TSR_IMPORT_GLTF_OBJECTS_H

#include "import/gltf/document.h"

/* Before any texture is read: lets the model keep a GLB file that is mostly images, to save copying them. */
bool tsr_gltf_keep_images(gltf_document *document);

/* Gives NULL for a texture with no image. */
bool tsr_gltf_texture(gltf_document *document, const gltf_object *object, bool is_color,
                      tsr_texture **texture);

typedef struct gltf_material {
    tsr_material material;
    size_t texcoords[TSR_UV_SETS]; /* the n of the TEXCOORD_n that fills each UV set */
} gltf_material;

/* With no `object`, gives glTF's default material. */
bool tsr_gltf_material(gltf_document *document, gltf_object *object, const gltf_material **material);

/* Parts of a material: the map that `owner` may have under `key`, and the extensions of its finish. */
bool tsr_gltf_map(gltf_document *document, const cJSON *owner, const char *key, tsr_map_slot slot,
                  tsr_material *material);
bool tsr_gltf_finish(gltf_document *document, const cJSON *json, tsr_material *material);

bool tsr_gltf_mesh(gltf_document *document, gltf_object *object, const tsr_mesh **mesh);

/* Each adds what an extension hangs on the `node` that stands at `node_index` in the graph, if anything.
 * Instances become its children, and take its mesh from it. */
bool tsr_gltf_add_light(const gltf_document *document, const cJSON *node, int node_index);
bool tsr_gltf_add_instances(const gltf_document *document, const cJSON *node, int node_index);

/* Adds the chosen or default scene to the model's graph. */
bool tsr_gltf_add_scene(gltf_document *document);

#endif
