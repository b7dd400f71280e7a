#include "image/srgb_tables.h"

#include "base/maths.h"

void tsr_srgb_tables_fill(tsr_srgb_tables *tables) {
    for (int code = 0, level = 0; code < 256; code++) {
        tables->linear[code] = (uint16_t)(tsr_srgb_to_linear(code / 255.0) * TSR_LINEAR_ONE + 0.5);
        const double end =
            tsr_srgb_to_linear(TSR_MIN(code + 0.5, 255) / 255) * TSR_LINEAR_ONE + (code == 255);
        for (; level < end && level <= TSR_LINEAR_ONE; level++)
            tables->codes[level] = (uint8_t)code;
    }
}
