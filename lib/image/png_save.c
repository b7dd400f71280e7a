#include "base/writer.h"
#include "image/png_encode.h"

#include <tessera/save.h>

bool tsr_save_png(const char *path, const tsr_image *image, tsr_error *err) {
    if (!image->pixels || image->width < 1 || image->height < 1)
        return tsr_fail(err, TSR_ERR_INVALID, "%s: the image to write is empty", path);
    tsr_png_encoder encoder = {0};
    tsr_bytes file;
    const bool ok = tsr_png_encode(&encoder, image, 1, &file, err) && tsr_file_write(path, file, err);
    tsr_png_encoder_free(&encoder);
    return ok;
}
