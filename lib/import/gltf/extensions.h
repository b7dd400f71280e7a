/* Which extensions can be read, and which a file cannot do without. */
#ifndef TSR_IMPORT_GLTF_EXTENSIONS_H
#define TSR_IMPORT_GLTF_EXTENSIONS_H

#include "import/gltf/document.h"

/* Refuses a file by the names of all the extensions that it requires and we lack. */
bool tsr_gltf_check_extensions(const gltf_document *document);

/* For a document that has passed that check. */
bool tsr_gltf_is_required(const gltf_document *document, const char *name);

/* Text to follow the name of an extension that we lack, or "". */
const char *tsr_gltf_extension_advice(const char *name);

#endif
