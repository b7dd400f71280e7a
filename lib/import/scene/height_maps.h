/* The keys that make geometry from a height map. */
#ifndef TSR_IMPORT_SCENE_HEIGHT_MAPS_H
#define TSR_IMPORT_SCENE_HEIGHT_MAPS_H

#include "geometry/joined.h"
#include "import/scene/reader.h"

extern const tsr_section tsr_terrain_section, tsr_displacement_section;

/* Fills a zeroed geometry with arrays from the scene's arena. */
bool tsr_read_terrain(tsr_reader *reader, const cJSON *value, tsr_geometry *geometry);

/* Displaces meshes that have normals. */
bool tsr_read_displacement(tsr_reader *reader, const cJSON *value, tsr_joined *meshes, size_t count);

#endif
