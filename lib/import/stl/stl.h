/* STL, in text or binary. */
#ifndef TSR_IMPORT_STL_STL_H
#define TSR_IMPORT_STL_STL_H

#include "import/source.h"

/* As tsr_model_load(). It reads source->file. */
bool tsr_stl_read(const tsr_source *source, tsr_model *model, tsr_error *err);

#endif
