#include "compare/exact.h"

#include <stdlib.h>
#include <string.h>

static int pixel_difference(const uint8_t a[4], const uint8_t b[4]) {
    if (a[3] == 0 && b[3] == 0) return 0;
    int largest = 0;
    for (int channel = 0; channel < 4; channel++) {
        const int difference = abs(a[channel] - b[channel]);
        if (difference > largest) largest = difference;
    }
    return largest;
}

tsr_difference tsr_compare_exact(const tsr_image *image, const tsr_image *expected) {
    tsr_difference result = {image->width, image->height, expected->width, expected->height};
    const size_t count = (size_t)image->width * (size_t)image->height;
    if (image->width != expected->width || image->height != expected->height) {
        result.differing_pixels = count;
        return result;
    }
    if (memcmp(image->pixels, expected->pixels, count * 4) == 0) return result;
    for (size_t i = 0; i < count; i++) {
        const int difference = pixel_difference(image->pixels + 4 * i, expected->pixels + 4 * i);
        result.differing_pixels += difference > 0;
        if (difference > result.max_difference) result.max_difference = difference;
    }
    return result;
}
