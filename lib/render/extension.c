#include "render/extension.h"

#include "import/model.h"

#include <string.h>

static const char *const VIDEOS[] = {"avi", "mkv", "mov", "mp4", "webm", NULL};

bool tsr_has_known_extension(const char *path) {
    static const char *const OTHERS[] = {"apng", "avif", "bmp",  "exr",  "gif", "hdr", "jpeg",
                                         "jpg",  "json", "mtl",  "pfm",  "png", "ppm", "raw",
                                         "tga",  "tif",  "tiff", "webp", "y4m", NULL};
    return tsr_is_model_path(path) || tsr_path_has_any_extension(path, VIDEOS) ||
           tsr_path_has_any_extension(path, OTHERS);
}

bool tsr_check_extension(const char *path, const char *format, tsr_error *err) {
    const bool is_apng_as_png = strcmp(format, "apng") == 0 && tsr_path_has_extension(path, "png");
    if (!tsr_has_known_extension(path) || tsr_path_has_extension(path, format) || is_apng_as_png) return true;
    const char *advice = tsr_path_has_any_extension(path, VIDEOS)
                             ? "; for a video, pipe render --format y4m -o - into ffmpeg"
                             : "";
    return tsr_fail(err, TSR_ERR_INVALID, "%s: the output format is %s, so the name cannot end in %s%s", path,
                    format, tsr_path_extension(path), advice);
}
