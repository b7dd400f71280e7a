#include "import/scene/reader.h"

static const tsr_key KEYS[] = {
    {"opacity", TSR_KEY_NUMBER, TSR_FIELD(tsr_ground, opacity), "Of the floor where no light reaches it.",
     TSR_FRACTION},
};

static void set_defaults(void *target) {
    *(tsr_ground *)target = (tsr_ground){.is_on = true, .opacity = 0.95f};
}

const tsr_section tsr_ground_section = {TSR_SECTION("ground", KEYS, tsr_ground), set_defaults};

bool tsr_read_ground(tsr_reader *reader, const cJSON *value, const cJSON *output) {
    if (!value || cJSON_IsFalse(value)) return true;
    tsr_output *defaults = &reader->scene->output;
    if (!tsr_member(output, "studio_shadow"))
        defaults->has_studio_shadow = defaults->quality != TSR_QUALITY_DRAFT;
    /* A shadow would not show on black. */
    for (int c = 0; c < 3 && !tsr_member(output, "background"); c++)
        defaults->background[c] = 1;
    return tsr_read_object(reader->document, cJSON_IsTrue(value) ? NULL : value, &tsr_ground_section,
                           &reader->scene->ground);
}
