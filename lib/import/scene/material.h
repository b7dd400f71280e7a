/* What materials share with the objects that make a material of their own. */
#ifndef TSR_IMPORT_SCENE_MATERIAL_H
#define TSR_IMPORT_SCENE_MATERIAL_H

#include "base/limit.h"
#include "import/scene/reader.h"

#define TSR_STROKE_RANGE .range = {0, TSR_MAX_STROKE_WIDTH, .excludes_min = true, .max_is_limit = true}
#define TSR_ALPHA_MODES                                                                                      \
    TSR_CHOICES([TSR_ALPHA_OPAQUE] = "opaque", [TSR_ALPHA_MASK] = "mask", [TSR_ALPHA_BLEND] = "blend",       \
                [TSR_ALPHA_ADD] = "add")
#define TSR_LINE_STYLES(width_key)                                                                           \
    "`\"bresenham\"` lights whole pixels, one for each step, and ignores `" width_key "`.",                  \
        TSR_CHOICES([TSR_LINE_SMOOTH] = "smooth", [TSR_LINE_BRESENHAM] = "bresenham")

/* The scene's own copy of a material, ready to use; or else NULL and an error. */
tsr_material *tsr_keep_material(tsr_reader *reader, const tsr_material *read);

#endif
