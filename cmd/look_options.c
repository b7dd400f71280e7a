#include "batch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A scene's own paths start from its folder, but this one starts from the working directory. */
static bool edit_environment(void *work, argument given) {
    char *path = realpath(given.value, NULL);
    if (!path) return reject(given, strerror(errno));
    const char *kept = lasting_text("%s", path);
    free(path);
    return add_edit(work, given, "environment.file", quoted_name(kept));
}

const option look_options[] = {
    {"--environment", "FILE", "Light from an equirectangular .hdr image", edit_environment},
    {"--exposure", "FACTOR", "Multiplies all light; default: 1", edit_value, .scene_path = "output.exposure"},
    {"--tonemap", "NAME", "none, neutral or aces", edit_value, .scene_path = "output.tonemap"},
    {0},
};
