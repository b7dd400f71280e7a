/* Turning glTF's objects into the model's. Each is made once, in the model's arena, and then shared. */
#ifndef TSR_IMPORT_GLTF_OBJECTS_H
#define TSR_IMPORT_GLTF_OBJECTS_H

#include "import/gltf/document.h"

/* Gives NULL for a texture with no image. */
bool tsr_gltf_texture(const gltf_document *document, const gltf_object *object, bool is_color,
                      tsr_texture **texture);

/* With no `object`, gives glTF's default material. */
bool tsr_gltf_material(gltf_document *document, gltf_object *object, const tsr_material **material);

bool tsr_gltf_mesh(gltf_document *document, gltf_object *object, const tsr_mesh **mesh);

/* Adds the default scene to the model's graph. */
bool tsr_gltf_add_scene(gltf_document *document);

#endif
