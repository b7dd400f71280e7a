#include "base/limit.h"
#include "import/scene/reader.h"

#define AT(member) TSR_FIELD(tsr_output, member)

static const tsr_key KEYS[] = {
    {"width", TSR_KEY_INTEGER, AT(width), "In pixels.", TSR_UP_TO_LIMIT(1, TSR_MAX_IMAGE_SIDE)},
    {"height", TSR_KEY_INTEGER, AT(height), "In pixels.", TSR_UP_TO_LIMIT(1, TSR_MAX_IMAGE_SIDE)},
    {"quality", TSR_KEY_CHOICE, AT(quality), "Chooses the defaults of other keys: see [Quality](quality.md).",
     TSR_CHOICES([TSR_QUALITY_NORMAL] = "normal", [TSR_QUALITY_DRAFT] = "draft",
                 [TSR_QUALITY_HIGH] = "high")},
    {"msaa", TSR_KEY_POWER_OF_TWO, AT(samples),
     "Coverage samples in a pixel. They smooth edges; each triangle is still shaded once in the pixel.",
     .range = {1, TSR_MAX_SAMPLES}},
    {"supersample", TSR_KEY_INTEGER, AT(supersample),
     "Renders this many times as wide and high, then averages. It smooths highlights and masks too.",
     TSR_UP_TO_LIMIT(1, TSR_MAX_SUPERSAMPLE)},
    {"background", TSR_KEY_BACKDROP, AT(background), "It comes out exactly as given.", TSR_FRACTION,
     .if_absent = "black, or white with `ground`"},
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
    {"ambient_occlusion", TSR_KEY_FLAG, AT(occludes_ambient),
     "Dims ambient and environment light where the scene itself is in the way."},
    {"studio_shadow", TSR_KEY_FLAG, AT(has_studio_shadow), "The studio's key light casts a soft shadow.",
     .if_absent = "`false`, or `true` with `ground`"},
};

static void set_defaults(void *target) {
    *(tsr_output *)target = tsr_output_defaults();
}

const tsr_section tsr_output_section = {TSR_SECTION("output", KEYS, tsr_output), set_defaults};

static void set_draft_defaults(void *target) {
    set_defaults(target);
    ((tsr_output *)target)->samples = 1;
}

static void set_high_defaults(void *target) {
    tsr_output *output = target;
    set_defaults(output);
    output->samples = 8;
    output->texture_probes = 4;
    output->smooths_masks = output->smooths_highlights = true;
    output->occludes_ambient = output->has_studio_shadow = true;
}

/* The keys are read a second time, over the defaults of the quality that they name. */
static bool read_keys(const tsr_document *document, const cJSON *output, tsr_output *read) {
    tsr_section section = tsr_output_section;
    if (!tsr_read_object(document, output, &section, read)) return false;
    if (read->quality == TSR_QUALITY_NORMAL) return true;
    section.set_defaults = read->quality == TSR_QUALITY_HIGH ? set_high_defaults : set_draft_defaults;
    return tsr_read_object(document, output, &section, read);
}

bool tsr_read_output(tsr_reader *reader, const cJSON *output) {
    const tsr_document *document = reader->document;
    tsr_output read;
    if (!read_keys(document, output, &read)) return false;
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
