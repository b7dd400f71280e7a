#include "import/image_pair.h"

#include "base/maths.h"
#include "image/decode.h"

bool tsr_mix_image_pair(const tsr_texture *texture, const tsr_texture *const sources[2], tsr_pair_mixer *mix,
                        tsr_image *image, tsr_error *err) {
    tsr_image decoded[2] = {0};
    bool ok = true;
    for (int i = 0; ok && i < 2; i++)
        ok = !sources[i] || tsr_image_decode(sources[i]->file, &decoded[i], err);
    ok = ok && tsr_image_reserve(image, TSR_MAX(decoded[0].width, decoded[1].width),
                                 TSR_MAX(decoded[0].height, decoded[1].height), err);
    if (ok) mix(texture, decoded, image);
    for (int i = 0; i < 2; i++)
        tsr_image_free(&decoded[i]);
    return ok;
}
