/* Picking one of a file's scenes or material variants. */
#ifndef TSR_IMPORT_GLTF_CHOICE_H
#define TSR_IMPORT_GLTF_CHOICE_H

#include "import/gltf/document.h"

/* Leaves *chosen alone where no choice was made. `noun` is for the message, which lists what there is. */
bool tsr_gltf_choose(const gltf_document *document, const tsr_model_choice *choice, gltf_kind kind,
                     const char *noun, gltf_object **chosen);

#endif
