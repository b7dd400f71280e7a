/* KHR_draco_mesh_compression. */
#ifndef TSR_IMPORT_GLTF_DRACO_H
#define TSR_IMPORT_GLTF_DRACO_H

#include "import/gltf/accessor.h"

/* If the primitive is compressed, makes its accessors give what it decodes to, until another primitive
 * claims them, and sets *triangles to its indices unless it is a point cloud. */
bool tsr_gltf_decode_draco(gltf_document *document, const cJSON *primitive, gltf_accessor **triangles);

/* Releases all that was decoded. */
void tsr_gltf_free_draco(gltf_document *document);

#endif
