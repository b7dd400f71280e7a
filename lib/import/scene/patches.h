/* Meshes of Bezier patches and NURBS surfaces. */
#ifndef TSR_IMPORT_SCENE_PATCHES_H
#define TSR_IMPORT_SCENE_PATCHES_H

#include "import/scene/reader.h"

extern const tsr_section tsr_nurbs_section;

/* Fills a zeroed geometry with arrays from the scene's arena. `segments` may be 0 for the default. */
bool tsr_read_patches(tsr_reader *reader, const cJSON *entry, int segments, tsr_geometry *geometry);

#endif
