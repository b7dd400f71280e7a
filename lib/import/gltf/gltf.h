/* glTF 2.0, as JSON or in its binary container. */
#ifndef TSR_IMPORT_GLTF_GLTF_H
#define TSR_IMPORT_GLTF_GLTF_H

#include "import/source.h"

/* As tsr_model_load(). */
bool tsr_gltf_read(const tsr_source *source, tsr_model *model, tsr_error *err);

#endif
