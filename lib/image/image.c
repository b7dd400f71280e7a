#include "base/error.h"
#include "base/memory.h"

#include <tessera/image.h>

bool tsr_image_reserve(tsr_image *image, int width, int height, tsr_error *err) {
    if (image->pixels && image->width == width && image->height == height) return true;
    tsr_image_free(image);
    uint8_t *pixels = tsr_alloc((size_t)width * (size_t)height, 4);
    if (!pixels) return tsr_fail(err, TSR_ERR_MEMORY, "out of memory for a %d x %d image", width, height);
    *image = (tsr_image){width, height, pixels};
    return true;
}

void tsr_image_free(tsr_image *image) {
    tsr_free(image->pixels);
    *image = (tsr_image){0};
}
