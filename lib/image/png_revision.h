/* The text chunk in which a PNG records its render revision. Safe to call from any thread. */
#ifndef TSR_IMAGE_PNG_REVISION_H
#define TSR_IMAGE_PNG_REVISION_H

#include "base/file.h"

#include <tessera/revision.h>

#define TSR_REVISION_KEYWORD "Tessera render revision"

/* TSR_NO_REVISION if the file has no such chunk, or is no PNG. */
int tsr_png_revision(tsr_bytes file);

#endif
