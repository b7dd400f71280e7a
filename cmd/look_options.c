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

/* Removing a key that no ground has makes one, and keeps the settings of one that is there. */
static bool edit_ground(void *work, argument given) {
    return add_edit(work, given, "ground.unused", "null");
}

static bool edit_wireframe(void *work, argument given) {
    return add_edit(work, given, "wireframe.unused", "null");
}

static bool edit_outline(void *work, argument given) {
    return add_edit(work, given, "outline.unused", "null");
}

const option look_options[] = {
    {"--quality", "LEVEL", "draft, normal or high", edit_value, .scene_path = "output.quality"},
    {"--ground", NULL, "An unseen floor that keeps the model's shadow", edit_ground},
    {"--wireframe", NULL, "Draw every edge", edit_wireframe},
    {"--outline", NULL, "Draw creases and silhouettes", edit_outline},
    {"--environment", "FILE", "Light from an equirectangular .hdr image", edit_environment},
    {"--exposure", "FACTOR", "Multiply all light; default: 1", edit_value, .scene_path = "output.exposure"},
    {"--tonemap", "NAME", "none, neutral or aces", edit_value, .scene_path = "output.tonemap"},
    {0},
};
