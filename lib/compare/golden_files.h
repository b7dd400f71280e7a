/* Judging whether a file among the goldens may be removed, and removing it. */
#ifndef TSR_COMPARE_GOLDEN_FILES_H
#define TSR_COMPARE_GOLDEN_FILES_H

#include "base/file.h"

/* The frame that a file called "0012.png" holds, or -1 for a name that no frame is given. */
int tsr_frame_of_file(const char *name);

/* Whether it is a regular file, not a link, and a PNG with a render revision. */
bool tsr_is_own_picture(const char *path);

/* Looks for a scene file or model that is `name` and an extension, in `folder` or, with `one_down`,
 * in the folders in it. *found is its path, or NULL. False when memory runs out. */
bool tsr_find_scene_named(const char *folder, bool one_down, const char *name, tsr_arena *arena,
                          const char **found);

/* Also removes the folders that this empties, below `root`, with which `path` starts. */
bool tsr_remove_golden(const char *root, const char *path, tsr_error *err);

#endif
