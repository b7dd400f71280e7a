#include "base/limit.h"
#include "import/scene/reader.h"

enum { TONEMAP_NONE };

typedef struct draft {
    tsr_output output;
    int tonemap;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key KEYS[] = {
    {"width", TSR_KEY_INTEGER, AT(output.width), "In pixels.", TSR_UP_TO_LIMIT(1, TSR_MAX_IMAGE_SIDE)},
    {"height", TSR_KEY_INTEGER, AT(output.height), "In pixels.", TSR_UP_TO_LIMIT(1, TSR_MAX_IMAGE_SIDE)},
    {"msaa", TSR_KEY_POWER_OF_TWO, AT(output.samples),
     "Coverage samples in a pixel. They smooth edges; each triangle is still shaded once in the pixel.",
     .range = {1, TSR_MAX_SAMPLES}},
    {"supersample", TSR_KEY_INTEGER, AT(output.supersample),
     "Renders this many times as wide and high, then averages. It smooths highlights and masks too.",
     TSR_UP_TO_LIMIT(1, TSR_MAX_SUPERSAMPLE)},
    {"background", TSR_KEY_BACKDROP, AT(output.background), "It comes out exactly as given.", TSR_FRACTION},
    {"exposure", TSR_KEY_NUMBER, AT(output.exposure), "Multiplies all light, but not the background.",
     TSR_NOT_NEGATIVE},
    {"tonemap", TSR_KEY_CHOICE, AT(tonemap),
     "`\"none\"` clamps each sample to 0..1. The others are not supported yet.",
     TSR_CHOICES("none", "neutral", "aces")},
};

static void set_defaults(void *target) {
    ((draft *)target)->output = tsr_output_defaults();
}

const tsr_section tsr_output_section = {TSR_SECTION("output", KEYS, draft), set_defaults};

bool tsr_read_output(tsr_reader *reader, const cJSON *output) {
    const tsr_document *document = reader->document;
    draft read;
    if (!tsr_read_object(document, output, &tsr_output_section, &read)) return false;
    if (read.tonemap != TONEMAP_NONE) {
        const cJSON *tonemap = tsr_member(output, "tonemap");
        return tsr_refuse_at(document, tonemap, TSR_ERR_UNSUPPORTED,
                             "\"%s\" is not supported yet; expected \"none\"", tonemap->valuestring);
    }
    const bool is_wide = read.output.width >= read.output.height;
    const int side = is_wide ? read.output.width : read.output.height;
    if (side * read.output.supersample > TSR_MAX_RASTER_SIDE) {
        const cJSON *culprit = tsr_document_culprit(document, tsr_member(output, "supersample"),
                                                    tsr_member(output, is_wide ? "width" : "height"));
        return tsr_refuse_at(document, culprit, TSR_ERR_LIMIT,
                             "%d pixels supersampled %d times is past the limit of %d", side,
                             read.output.supersample, TSR_MAX_RASTER_SIDE);
    }
    reader->scene->output = read.output;
    return true;
}
