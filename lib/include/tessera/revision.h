/* The render revision rises when a release changes the pixels of existing scenes. Every PNG that
 * Tessera writes records it. docs/check.md lists the revisions. */
#ifndef TESSERA_REVISION_H
#define TESSERA_REVISION_H

enum { TSR_NO_REVISION = 0, TSR_RENDER_REVISION = 1 };

#endif
