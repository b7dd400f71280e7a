/* What the parts of the Assimp reader share. */
#ifndef TSR_IMPORT_ASSIMP_READER_H
#define TSR_IMPORT_ASSIMP_READER_H

#include "import/materials.h"

#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <string.h>

#define ASSIMP_FUNCTIONS(X)                                                                                  \
    X(aiAttachLogStream)                                                                                     \
    X(aiExportSceneToBlob)                                                                                   \
    X(aiGetErrorString)                                                                                      \
    X(aiGetMaterialFloatArray)                                                                               \
    X(aiGetMaterialString)                                                                                   \
    X(aiGetMaterialTexture) X(aiImportFileEx) X(aiImportFileFromMemory) X(aiReleaseImport)

typedef struct assimp_library {
#define DECLARE(name) __typeof__(name) *(name);
    ASSIMP_FUNCTIONS(DECLARE)
#undef DECLARE
} assimp_library;

typedef struct assimp_reader {
    const tsr_source *source;
    tsr_error *err;
    const assimp_library *library;
    const struct aiScene *scene;
    tsr_names embedded; /* indices into the scene's textures, by the last part of their file names */
    tsr_texture_set textures;
} assimp_reader;

/* The last part of a path from any system. */
static inline const char *tsr_assimp_file_name(const char *path) {
    const char *backslash = strrchr(path, '\\');
    return tsr_path_name(backslash ? backslash + 1 : path);
}

static inline tsr_affine tsr_assimp_affine(const struct aiMatrix4x4 *m) {
    return (tsr_affine){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

/* library.c. Loads it on first use, from any thread, and keeps it loaded. */
const assimp_library *tsr_assimp_library(tsr_error *err);

/* child.c. Sets the reader's scene and embedded names. */
bool tsr_assimp_import(assimp_reader *reader);

/* pose.c. Moves skinned vertices to their bones, and turns +Y up. False when memory runs out. */
bool tsr_assimp_pose(struct aiScene *scene, const char *path);

/* material.c. Gives NULL for the material that Assimp makes up where a file has none. */
bool tsr_assimp_material(assimp_reader *reader, const struct aiMaterial *from, const tsr_material **material);

#endif
