#include "support/skies.h"

#include "base/maths.h"
#include "support/support.h"

#include <stdio.h>

void write_sky(const char *name, int width, tsr_vec3 (*light)(tsr_vec3 direction)) {
    FILE *file = fopen(scratch_path(name), "wb");
    assert_non_null(file);
    const int height = width / 2;
    fprintf(file, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", height, width);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const double down = TSR_PI * (y + 0.5) / height, around = 2 * TSR_PI * ((x + 0.5) / width - 0.5);
            const tsr_vec3 color = light(tsr_v3(sin(down) * cos(around), cos(down), sin(down) * sin(around)));
            int exponent;
            frexp(fmax(color.x, fmax(color.y, color.z)) * 1.002, &exponent);
            for (int c = 0; c < 3; c++)
                fputc((int)lround(ldexp(color.at[c], 8 - exponent)), file);
            fputc(exponent + 128, file);
        }
    }
    assert_int_equal(fclose(file), 0);
}
