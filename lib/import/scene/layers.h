/* The texture layers of a material. */
#ifndef TSR_IMPORT_SCENE_LAYERS_H
#define TSR_IMPORT_SCENE_LAYERS_H

#include "import/scene/reader.h"

extern const tsr_section tsr_layer_section;

/* `list` may be NULL. */
bool tsr_read_layers(tsr_reader *reader, const cJSON *list, const cJSON *weights, tsr_material *material);

#endif
