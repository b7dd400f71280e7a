/* The formats that Assimp reads for us. */
#ifndef TSR_IMPORT_ASSIMP_ASSIMP_H
#define TSR_IMPORT_ASSIMP_ASSIMP_H

#include "import/source.h"

/* As tsr_model_load(). In a build without Assimp it says so and fails. */
bool tsr_assimp_read(const tsr_source *source, tsr_model *model, tsr_error *err);

#endif
