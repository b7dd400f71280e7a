/* Colour look-up tables in the .cube format, as Adobe's and Resolve's programs write it. */
#ifndef TSR_IMPORT_CUBE_LUT_H
#define TSR_IMPORT_CUBE_LUT_H

#include "base/file.h"
#include "image/lut.h"

/* The entries go in `arena`. The message names the file, and the line if it can. */
bool tsr_cube_lut_load(const char *path, tsr_arena *arena, tsr_lut *lut, tsr_error *err);

#endif
