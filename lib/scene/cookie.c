#include "scene/cookie.h"

#include <math.h>

void tsr_cookie_hold(tsr_cookie *cookie, double seconds) {
    if (!cookie->image_count) return;
    /* Without the slack, rounding could show an image one frame late. */
    const double shown = fmod(floor(seconds * cookie->fps + 1e-6), (double)cookie->image_count);
    cookie->images += shown > 0 ? (size_t)shown : 0;
    cookie->image_count = cookie->images[0]->mipmap ? 1 : 0;
    for (int axis = 0; axis < 2; axis++) {
        const tsr_wrap wrap = cookie->images[0]->sampler.wrap[axis];
        cookie->offset[axis] += cookie->scroll[axis] * seconds;
        /* Whole periods are dropped while this is still a double. */
        if (wrap == TSR_WRAP_REPEAT || wrap == TSR_WRAP_MIRROR)
            cookie->offset[axis] = fmod(cookie->offset[axis], 2);
    }
}
