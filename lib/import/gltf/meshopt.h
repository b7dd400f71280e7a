/* EXT_meshopt_compression. */
#ifndef TSR_IMPORT_GLTF_MESHOPT_H
#define TSR_IMPORT_GLTF_MESHOPT_H

#include "import/gltf/document.h"

/* Decodes `packed` as the `extension` of a buffer view says. The bytes last as long as the document. */
bool tsr_gltf_decode_meshopt(const gltf_document *document, const cJSON *extension, tsr_bytes packed,
                             tsr_bytes *bytes);

#endif
