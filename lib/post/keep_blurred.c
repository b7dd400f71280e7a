/* Kernel. */
#include "post/film_pixels.h"
#include "post/kernel_names.h"

void tsr_keep_blurred(const tsr_film *film, tsr_rect block) {
    for (int y = block.y; y < block.y + block.height; y++) {
        for (int x = block.x; x < block.x + block.width; x += LANES) {
            float *is_written = tsr_channels_at(&film->written, x / LANES, y);
            if (*is_written == 0) continue;
            *is_written = 0;
            const vrgba blurred = rgba_at(&film->spare, x, y);
            float *light = tsr_channels_at(&film->light, x, y);
            FOR_EACH_CHANNEL (c, 4)
                store_floats(light + c * film->light.step, blurred.channel[c]);
        }
    }
}
