/* Finding a file that a model names, and deciding whether it may be read. Safe to call from any thread. */
#ifndef TSR_IMPORT_ASSET_PATH_H
#define TSR_IMPORT_ASSET_PATH_H

#include "import/source.h"

#include <limits.h>

typedef struct tsr_asset_path {
    const char *shown; /* the folder and the name, as it is spelled on the disk */
    const char *real;  /* with links resolved */
    bool has_moved;    /* it is not in the folder that the name says */
} tsr_asset_path;

/* Looks for `name` from the folder of the file `named_in`, and then of the model. The name may have
 * backslashes, the wrong letter case, or folders of another machine before it. The paths are in the
 * source's scratch arena. Fails with TSR_ERR_IO if there is no such file, and with TSR_ERR_INVALID if
 * the policy forbids it. */
bool tsr_find_asset(const tsr_source *source, const char *named_in, const char *name, tsr_asset_path *found,
                    tsr_error *err);

/* The scene's folder, past any links, if it lets the model name files that it otherwise could not; or "". */
void tsr_extra_asset_folder(const char *model_path, const tsr_model_options *options, char folder[PATH_MAX]);

/* The path of a file that a scene names, in `arena`. Backslashes count as slashes unless a file has them.
 * NULL when memory runs out. */
char *tsr_scene_file_path(tsr_arena *arena, const char *folder, const char *name);

#endif
