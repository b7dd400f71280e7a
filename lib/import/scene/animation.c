#include "base/limit.h"
#include "import/scene/reader.h"

typedef struct turntable_draft {
    const cJSON *node;
    double degrees;
} turntable_draft;

static const tsr_key TURNTABLE_KEYS[] = {
    {"node", TSR_KEY_TEXT, TSR_FIELD(turntable_draft, node), "The node that turns about its Y axis.",
     .if_absent = "the camera circles its target the opposite way"},
    {"degrees", TSR_KEY_NUMBER, TSR_FIELD(turntable_draft, degrees),
     "Each frame is turned by `degrees * frame / frames`, so 360 makes a seamless loop."},
};

static void set_turntable_defaults(void *target) {
    ((turntable_draft *)target)->degrees = 360;
}

static const tsr_section TURNTABLE = {TSR_SECTION("turntable", TURNTABLE_KEYS, turntable_draft),
                                      set_turntable_defaults};

typedef struct draft {
    tsr_animation animation;
    const cJSON *turntable;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key KEYS[] = {
    {"frames", TSR_KEY_INTEGER, AT(animation.frames), "They count from 0.",
     TSR_UP_TO_LIMIT(1, TSR_MAX_FRAMES)},
    {"fps", TSR_KEY_NUMBER, AT(animation.fps), "Frames a second.", TSR_POSITIVE},
    {"turntable", TSR_KEY_OBJECT, AT(turntable), "Turns a node, or circles the camera.",
     .section = &TURNTABLE},
};

static void set_defaults(void *target) {
    ((draft *)target)->animation = tsr_animation_defaults();
}

const tsr_section tsr_animation_section = {TSR_SECTION("animation", KEYS, draft), set_defaults};

bool tsr_read_animation(tsr_reader *reader, const cJSON *animation) {
    draft read;
    if (!tsr_read_object(reader->document, animation, &tsr_animation_section, &read)) return false;
    reader->scene->animation = read.animation;
    if (!read.turntable) return true;
    turntable_draft turntable;
    if (!tsr_read_object(reader->document, read.turntable, &TURNTABLE, &turntable)) return false;
    reader->scene->animation.turntable.degrees = turntable.degrees;
    return tsr_find_node(reader, turntable.node, &reader->scene->animation.turntable.node);
}
