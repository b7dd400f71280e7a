/* What each pixel's centre sees, as numbers rather than as a picture. Nothing is averaged, so no value
 * lies between two surfaces. */
#ifndef TSR_RENDER_DATA_H
#define TSR_RENDER_DATA_H

#include "render/renderer.h"

typedef enum tsr_data_kind { TSR_DATA_DISTANCES, TSR_DATA_NORMALS, TSR_DATA_DRAWS } tsr_data_kind;

/* An item for each pixel of the output, as in a tsr_target. Zeroed, it is empty. */
typedef struct tsr_data {
    int width, height;
    size_t count;
    TSR_LIST(float) floats; /* one distance; or a normal in view space, and 1 where there is a surface */
    TSR_LIST(const tsr_draw *) draws; /* good until the renderer's next frame */
} tsr_data;

/* Fills the list that holds this kind, keeping its memory from the frame before. */
bool tsr_render_data(tsr_renderer *renderer, int frame, tsr_data_kind kind, tsr_data *data, tsr_error *err);

void tsr_data_free(tsr_data *data);

#endif
