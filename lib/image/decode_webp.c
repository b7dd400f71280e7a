#include "base/budget.h"
#include "image/decode_formats.h"

#include <webp/decode.h>

enum { LOSSY = 1 }; /* libwebp has no name for it */

static bool check_status(VP8StatusCode status, tsr_error *err) {
    switch (status) {
    case VP8_STATUS_OK: return true;
    case VP8_STATUS_OUT_OF_MEMORY: return tsr_fail_memory(err);
    case VP8_STATUS_NOT_ENOUGH_DATA:
        return tsr_fail(err, TSR_ERR_INVALID, "bad WebP image: the file is cut short");
    default: return tsr_fail(err, TSR_ERR_INVALID, "bad WebP image: its data is damaged");
    }
}

bool tsr_decode_webp(tsr_bytes file, tsr_image *image, tsr_error *err) {
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return tsr_fail(err, TSR_ERR_UNSUPPORTED, "libwebp is not the version that Tessera was built for");
    if (!check_status(WebPGetFeatures(file.data, file.size, &config.input), err)) return false;
    if (config.input.has_animation)
        return tsr_fail(err, TSR_ERR_UNSUPPORTED, "the WebP image is animated; expected a still one");
    if (!tsr_decode_reserve(image, (uint32_t)config.input.width, (uint32_t)config.input.height, SIZE_MAX,
                            "WebP", err))
        return false;
    /* For lossless colour or alpha, libwebp keeps a picture of its own. */
    const size_t size = (size_t)image->width * (size_t)image->height * 4;
    if ((config.input.format != LOSSY || config.input.has_alpha) && !tsr_budget_has_room(size))
        return tsr_fail_memory(err);

    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){.rgba = image->pixels, .stride = image->width * 4, .size = size};
    return check_status(WebPDecode(file.data, file.size, &config), err);
}
