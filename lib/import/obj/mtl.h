/* Reading one material of an MTL file. */
#ifndef TSR_IMPORT_OBJ_MTL_H
#define TSR_IMPORT_OBJ_MTL_H

#include "import/materials.h"

typedef struct mtl_definition {
    const char *name, *path;
    tsr_bytes text; /* from after its "newmtl" line to the end of the file */
    size_t line;    /* of "newmtl" */
} mtl_definition;

/* Fills in `material`, with text and textures in the model's arena. The message names the MTL file. */
bool tsr_mtl_read(const tsr_source *source, const mtl_definition *definition, tsr_texture_set *textures,
                  tsr_material *material, tsr_error *err);

#endif
