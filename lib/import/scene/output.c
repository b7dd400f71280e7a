#include "base/limit.h"
#include "import/scene/reader.h"

#define AT(member) TSR_FIELD(tsr_output, member)

static const tsr_key KEYS[] = {
    {"width", TSR_KEY_INTEGER, AT(width), "In pixels.", TSR_UP_TO_LIMIT(1, TSR_MAX_IMAGE_SIDE)},
    {"height", TSR_KEY_INTEGER, AT(height), "In pixels.", TSR_UP_TO_LIMIT(1, TSR_MAX_IMAGE_SIDE)},
    {"msaa", TSR_KEY_POWER_OF_TWO, AT(samples),
     "Coverage samples in a pixel. They smooth edges; each triangle is still shaded once in the pixel.",
     .range = {1, TSR_MAX_SAMPLES}},
    {"supersample", TSR_KEY_INTEGER, AT(supersample),
     "Renders this many times as wide and high, then averages. It smooths highlights and masks too.",
     TSR_UP_TO_LIMIT(1, TSR_MAX_SUPERSAMPLE)},
    {"background", TSR_KEY_BACKDROP, AT(background), "It comes out exactly as given.", TSR_FRACTION},
    {"exposure", TSR_KEY_NUMBER, AT(exposure), "Multiplies all light, but not the background.",
     TSR_NOT_NEGATIVE},
    {"tonemap", TSR_KEY_CHOICE, AT(tone_map),
     "Brings each sample into 0..1: by clamping, by Khronos PBR Neutral, or by Stephen Hill's fit of ACES.",
     TSR_CHOICES([TSR_TONE_MAP_NONE] = "none", [TSR_TONE_MAP_NEUTRAL] = "neutral",
                 [TSR_TONE_MAP_ACES] = "aces")},
    {"anisotropic_filtering", TSR_KEY_POWER_OF_TWO, AT(texture_probes),
     "The most look-ups that keep a texture sharp where it is seen at a slant.",
     .range = {1, TSR_MAX_TEXTURE_PROBES}},
    {"alpha_to_coverage", TSR_KEY_FLAG, AT(smooths_masks),
     "A mask keeps a share of a pixel's `msaa` samples, which smooths foliage."},
    {"specular_antialiasing", TSR_KEY_FLAG, AT(smooths_highlights),
     "Roughens a `pbr` surface where its normal varies within a pixel, so that highlights do not sparkle."},
};

static void set_defaults(void *target) {
    *(tsr_output *)target = tsr_output_defaults();
}

const tsr_section tsr_output_section = {TSR_SECTION("output", KEYS, tsr_output), set_defaults};

bool tsr_read_output(tsr_reader *reader, const cJSON *output) {
    const tsr_document *document = reader->document;
    tsr_output read;
    if (!tsr_read_object(document, output, &tsr_output_section, &read)) return false;
    const bool is_wide = read.width >= read.height;
    const int side = is_wide ? read.width : read.height;
    if (side * read.supersample > TSR_MAX_RASTER_SIDE) {
        const cJSON *culprit = tsr_document_culprit(document, tsr_member(output, "supersample"),
                                                    tsr_member(output, is_wide ? "width" : "height"));
        return tsr_refuse_at(document, culprit, TSR_ERR_LIMIT,
                             "%d pixels supersampled %d times is past the limit of %d", side,
                             read.supersample, TSR_MAX_RASTER_SIDE);
    }
    reader->scene->output = read;
    return true;
}
