/* Drawing a floor's soft shade. Silhouettes are cast on it from directions that share out the light, and each
 * part is blurred by how far from the floor it was cast, which closes the gaps between the directions. */
#ifndef TSR_RENDER_FLOOR_SHADE_H
#define TSR_RENDER_FLOOR_SHADE_H

#include "render/renderer.h"

/* What a picture of a floor's shade is drawn from. */
typedef struct tsr_floor_request {
    tsr_box box;              /* of what stands on the floor, which is its underside */
    const tsr_draw *itself;   /* the floor, if it is drawn */
    bool follows_environment; /* as against an even sky */
} tsr_floor_request;

/* Brings *kept up to date with the renderer's pose, and aims `shade` at it. It is made when NULL, and is for
 * the caller to pass to tsr_floor_picture_free(). */
bool tsr_update_floor_shade(struct tsr_floor_picture **kept, const tsr_floor_request *request,
                            tsr_renderer *renderer, const tsr_view *view, tsr_floor_shade *shade,
                            tsr_error *err);

/* Gives the renderer's lights the scene's ground, if it has one. */
bool tsr_update_ground(tsr_renderer *renderer, const tsr_view *view, tsr_error *err);

/* Accepts NULL. */
void tsr_floor_picture_free(struct tsr_floor_picture *kept);

#endif
