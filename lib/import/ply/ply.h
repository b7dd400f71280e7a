/* The Polygon File Format: text, and binary in both byte orders. */
#ifndef TSR_IMPORT_PLY_PLY_H
#define TSR_IMPORT_PLY_PLY_H

#include "import/source.h"

/* As tsr_model_load(). */
bool tsr_ply_read(const tsr_source *source, tsr_model *model, tsr_error *err);

#endif
