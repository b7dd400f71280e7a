/* Assimp's only way to files: the model itself, and what the policy lets it name. */
#ifndef TSR_IMPORT_ASSIMP_FILES_H
#define TSR_IMPORT_ASSIMP_FILES_H

#include "import/source.h"

#include <assimp/cfileio.h>

typedef struct assimp_files {
    struct aiFileIO io;
    const tsr_source *source;
    tsr_error refusal; /* of a file that is there but may not be read; Assimp would go on without it */
} assimp_files;

/* Assimp must ask for the model by the last part of its path. Open files live in the scratch arena. */
assimp_files tsr_assimp_files(const tsr_source *source);

#endif
