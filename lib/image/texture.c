#include "image/texture.h"

#include <inttypes.h>
#include <stdio.h>

void tsr_texture_settings(const tsr_texture *texture, char text[TSR_TEXTURE_SETTINGS_SIZE]) {
    const tsr_sampler *s = &texture->sampler;
    snprintf(text, TSR_TEXTURE_SETTINGS_SIZE, "%d %d %d %d %d %d %a %a %a %a %" PRIxPTR, texture->is_color,
             s->magnify, s->minify, s->mip, s->wrap[0], s->wrap[1], s->border[0], s->border[1], s->border[2],
             s->border[3], (uintptr_t)texture->make_image);
}
