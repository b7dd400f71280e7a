/* Skins, morph targets and animations. What is made lives in the model's arena. */
#ifndef TSR_IMPORT_GLTF_MOTION_H
#define TSR_IMPORT_GLTF_MOTION_H

#include "import/gltf/accessor.h"

/* Whether a primitive has joints or morph targets. */
bool tsr_gltf_is_rigged(const cJSON *primitive);

/* Gives the geometry of such a primitive its rig. Its vertices are the elements `picks`. */
bool tsr_gltf_add_rig(gltf_document *document, const cJSON *primitive, const uint32_t *picks,
                      tsr_geometry *geometry);

/* Once the scene is added: gives its nodes their skins and morph weights, and then the model its clips. */
bool tsr_gltf_add_skins(gltf_document *document);
bool tsr_gltf_add_clips(gltf_document *document);

/* Where a node is in the model's graph, or TSR_NONE. */
int tsr_gltf_node_index(const gltf_object *node);

/* Zeroed room for numbers of rigs and clips, or else NULL and an error at `at`. A small file can use one
 * accessor many times, so their total is limited. */
void *tsr_gltf_motion_memory(gltf_document *document, const cJSON *at, size_t count, size_t item_size);

#endif
