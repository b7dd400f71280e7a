#include "import/vertex_colors.h"

#include "base/maths.h"

#include <math.h>

float tsr_colors_guess_full(const float *colors, size_t count) {
    for (size_t i = 0; i < 4 * count; i++)
        if (i % 4 != 3 && colors[i] >= 2) return 255;
    return 1;
}

void tsr_colors_to_linear(float *colors, size_t count, float full) {
    /* Most colours were bytes once, even if they are written as fractions. */
    const float to_bytes = 255 / full, slack = 0.02f;
    float linear_of_byte[256];
    for (int byte = 0; byte < 256; byte++)
        linear_of_byte[byte] = (float)tsr_srgb_to_linear(byte / 255.0);
    for (float *color = colors; color < colors + 4 * count; color += 4) {
        for (int channel = 0; channel < 3; channel++) {
            const float value = TSR_CLAMP(color[channel], 0, full);
            const int byte = (int)(value * to_bytes + 0.5f);
            color[channel] = fabsf(value * to_bytes - (float)byte) < slack
                                 ? linear_of_byte[byte]
                                 : (float)tsr_srgb_to_linear(value / full);
        }
    }
}
