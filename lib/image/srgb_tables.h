/* Between 8-bit sRGB and linear light in integers. */
#ifndef TSR_IMAGE_SRGB_TABLES_H
#define TSR_IMAGE_SRGB_TABLES_H

#include <stdint.h>

enum { TSR_LINEAR_ONE = (1 << 14) - 1 };

/* Every code comes back from linear light as it was. */
typedef struct tsr_srgb_tables {
    uint16_t linear[256];
    uint8_t codes[TSR_LINEAR_ONE + 1];
} tsr_srgb_tables;

void tsr_srgb_tables_fill(tsr_srgb_tables *tables);

#endif
