/* Meshes whose vertices are written in the scene file. */
#ifndef TSR_IMPORT_SCENE_INLINE_MESH_H
#define TSR_IMPORT_SCENE_INLINE_MESH_H

#include "geometry/topology.h"
#include "import/scene/schema.h"

/* Each is a JSON list; all but the positions may be NULL. */
typedef struct tsr_inline_mesh {
    const cJSON *positions, *normals, *uvs, *second_uvs, *colors, *indices, *faces;
    tsr_topology topology;
    bool keeps_polygons; /* as a model's option does */
} tsr_inline_mesh;

/* What the items of those lists must be. */
extern const tsr_key tsr_point_item, tsr_normal_item, tsr_uv_item, tsr_color_item, tsr_index_item,
    tsr_face_item, tsr_control_point_item;

/* Fills a zeroed geometry with arrays from `arena`. It makes no normals. */
bool tsr_read_inline_mesh(const tsr_document *document, const tsr_inline_mesh *mesh, tsr_arena *arena,
                          tsr_geometry *geometry);

#endif
