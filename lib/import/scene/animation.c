#include "base/limit.h"
#include "base/maths.h"
#include "import/scene/reader.h"

enum { SPIN_CAMERA, SPIN_SUBJECT };

typedef struct turntable_draft {
    const cJSON *node;
    double degrees;
    int spin;
} turntable_draft;

static const tsr_key TURNTABLE_KEYS[] = {
    {"node", TSR_KEY_TEXT, TSR_FIELD(turntable_draft, node), "The node that turns about its Y axis.",
     .if_absent = "the whole scene, about the camera's target"},
    {"degrees", TSR_KEY_NUMBER, TSR_FIELD(turntable_draft, degrees),
     "Each frame is turned by `degrees * frame / frames`, so 360 makes a seamless loop."},
    {"spin", TSR_KEY_CHOICE, TSR_FIELD(turntable_draft, spin),
     "The camera circles its target the opposite way, or the subject turns under lights that stay.",
     TSR_CHOICES([SPIN_CAMERA] = "camera", [SPIN_SUBJECT] = "subject"),
     .if_absent = "`\"subject\"` with `node`, or else `\"camera\"`"},
};

static void set_turntable_defaults(void *target) {
    ((turntable_draft *)target)->degrees = 360;
}

static const tsr_section TURNTABLE = {TSR_SECTION("turntable", TURNTABLE_KEYS, turntable_draft),
                                      set_turntable_defaults};

typedef struct draft {
    tsr_animation animation;
    const cJSON *turntable, *clip;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key KEYS[] = {
    {"frames", TSR_KEY_INTEGER, AT(animation.frames), "They count from 0.",
     TSR_UP_TO_LIMIT(1, TSR_MAX_FRAMES), .if_absent = "enough for the keyframes and clips, or else 1"},
    {"fps", TSR_KEY_NUMBER, AT(animation.fps), "Frames a second.", TSR_POSITIVE},
    {"turntable", TSR_KEY_OBJECT, AT(turntable), "Turns a node, or circles the camera.",
     .section = &TURNTABLE},
    {"clip", TSR_KEY_NAME_OR_INDEX, AT(clip),
     "Played by each model that has clips, unless its node chooses one.", .if_absent = "none"},
    {"time", TSR_KEY_NUMBER, AT(animation.moment),
     "Holds keyframes and clips at this second. A turntable still turns.", TSR_NOT_NEGATIVE,
     .if_absent = "`frame / fps`"},
};

static void set_defaults(void *target) {
    ((draft *)target)->animation = tsr_animation_defaults();
}

const tsr_section tsr_animation_section = {TSR_SECTION("animation", KEYS, draft), set_defaults};

bool tsr_begin_animation(tsr_reader *reader, const cJSON *animation) {
    draft read;
    if (!tsr_read_object(reader->document, animation, &tsr_animation_section, &read)) return false;
    reader->scene->animation = read.animation;
    reader->timing = (tsr_timing){.clip = read.clip,
                                  .is_fixed_turntable = read.turntable && tsr_member(animation, "frames") &&
                                                        isnan(read.animation.moment),
                                  .frames_needed = 1};
    return true;
}

void tsr_animation_reaches(tsr_reader *reader, double seconds) {
    /* A time that was rounded up from a frame's needs no frame more. */
    const double last = ceil(seconds * reader->scene->animation.fps - 1e-4);
    reader->timing.frames_needed = TSR_MAX(last + 1, reader->timing.frames_needed);
}

static bool count_frames(tsr_reader *reader, const cJSON *object) {
    tsr_animation *animation = &reader->scene->animation;
    if (!isnan(animation->moment)) animation->moves_meshes = false;
    if (!isnan(animation->moment) || tsr_member(object, "frames")) return true;
    if (reader->timing.frames_needed > TSR_MAX_FRAMES)
        return tsr_refuse_at(reader->document, object, TSR_ERR_LIMIT,
                             "the motion lasts %.15g frames; the limit is %d", reader->timing.frames_needed,
                             TSR_MAX_FRAMES);
    animation->frames = (int)reader->timing.frames_needed;
    return true;
}

static bool read_turntable(tsr_reader *reader, const cJSON *object) {
    turntable_draft read;
    tsr_turntable *turntable = &reader->scene->animation.turntable;
    if (!tsr_read_object(reader->document, object, &TURNTABLE, &read) ||
        !tsr_find_node(reader, read.node, &turntable->node))
        return false;
    turntable->degrees = read.degrees;
    if (read.spin == SPIN_CAMERA && tsr_member(object, "spin")) turntable->node = TSR_NONE;
    turntable->spins_subject = read.spin == SPIN_SUBJECT && turntable->node == TSR_NONE;
    return true;
}

bool tsr_finish_animation(tsr_reader *reader, const cJSON *animation) {
    if (reader->timing.clip && !reader->timing.is_clip_played)
        return tsr_fail_at(reader->document, reader->timing.clip, "%s",
                           reader->document->is_bare_model
                               ? "the model has no clips"
                               : "no model has clips, other than on nodes that choose their own");
    const cJSON *turntable = tsr_member(animation, "turntable");
    return count_frames(reader, animation) && (!turntable || read_turntable(reader, turntable));
}
