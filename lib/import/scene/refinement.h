/* Subdividing and displacing a mesh of any kind, once it has been read. */
#ifndef TSR_IMPORT_SCENE_REFINEMENT_H
#define TSR_IMPORT_SCENE_REFINEMENT_H

#include "import/scene/reader.h"

typedef struct tsr_refinement {
    int levels;                /* of subdivision; 0 for none */
    const cJSON *displacement; /* NULL for none */
    double crease;
} tsr_refinement;

static inline bool tsr_refines(const tsr_refinement *how) {
    return how->levels || how->displacement;
}

/* Changes the triangles of the asset that was read from `entry`, which nothing else may share. */
bool tsr_refine_asset(tsr_reader *reader, const cJSON *entry, const tsr_refinement *how,
                      const tsr_asset *asset);

#endif
