/* Wavefront OBJ, with its MTL files. */
#ifndef TSR_IMPORT_OBJ_OBJ_H
#define TSR_IMPORT_OBJ_OBJ_H

#include "import/source.h"

/* As tsr_model_load(). It reads source->file. */
bool tsr_obj_read(const tsr_source *source, tsr_model *model, tsr_error *err);

#endif
