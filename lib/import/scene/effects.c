#include "import/scene/effects.h"

#include "import/cube_lut.h"
#include "import/scene/keyframes.h"
#include "scene/effects.h"

/* Keyframes need the plain struct to come first. */
typedef struct draft {
    union {
        tsr_depth_of_field lens;
        tsr_motion_blur motion_blur;
        tsr_bloom bloom;
        tsr_grade grade;
    };
    const cJSON *keyframes, *lut;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key LENS_KEYS[] = {
    {"focus_distance", TSR_KEY_NUMBER, AT(lens.focus_distance), "From the camera to the plane that is sharp.",
     TSR_POSITIVE, .if_absent = "that of the camera's target"},
    {"aperture", TSR_KEY_NUMBER, AT(lens.aperture),
     "The diameter of the lens, in scene units. A wider one blurs more.", TSR_NOT_NEGATIVE,
     .if_absent = "`focus_distance / 40`"},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
};

static const tsr_key MOTION_BLUR_KEYS[] = {
    {"shutter", TSR_KEY_NUMBER, AT(motion_blur.shutter),
     "How long the shutter is open, in degrees: 360 is from one frame to the next.", .range = {0, 360}},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
};

static const tsr_key BLOOM_KEYS[] = {
    {"threshold", TSR_KEY_NUMBER, AT(bloom.threshold), "Exposed light above this glows. White is 1.",
     TSR_NOT_NEGATIVE},
    {"intensity", TSR_KEY_NUMBER, AT(bloom.intensity),
     "The glow's light, as a share of that above the threshold.", .range = {0, 100}},
    {"radius", TSR_KEY_NUMBER, AT(bloom.radius), "How far it reaches, as a share of the picture's height.",
     TSR_FRACTION},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
};

static const tsr_key GRADE_KEYS[] = {
    {"vignette", TSR_KEY_NUMBER, AT(grade.vignette), "The share of their light that the corners lose.",
     TSR_FRACTION},
    {"matrix", TSR_KEY_VECTOR, AT(grade.matrix),
     "Mixes linear red, green and blue. The first three numbers make the new red.", .range = {-100, 100}},
    {"saturation", TSR_KEY_NUMBER, AT(grade.saturation), "0 is grey, and more than 1 is more vivid.",
     .range = {0, 10}},
    {"contrast", TSR_KEY_NUMBER, AT(grade.contrast),
     "Multiplies each channel's distance from 18% grey, in stops.", .range = {0, 10}},
    {"lut", TSR_KEY_TEXT, AT(lut), "A `.cube` look-up table, from sRGB to sRGB.", .if_absent = "none"},
    {"lut_strength", TSR_KEY_NUMBER, AT(grade.lut_strength), "How much of the table's change is made.",
     TSR_FRACTION, .needs = "lut"},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
};

static void set_lens_defaults(void *target) {
    ((draft *)target)->lens = (tsr_depth_of_field){NAN, NAN};
}

static void set_motion_blur_defaults(void *target) {
    ((draft *)target)->motion_blur.shutter = 180;
}

static void set_bloom_defaults(void *target) {
    ((draft *)target)->bloom = (tsr_bloom){.threshold = 0.8f, .intensity = 0.5f, .radius = 0.1};
}

static void set_grade_defaults(void *target) {
    ((draft *)target)->grade =
        (tsr_grade){.saturation = 1, .contrast = 1, .matrix = {1, 0, 0, 0, 1, 0, 0, 0, 1}, .lut_strength = 1};
}

const tsr_section tsr_depth_of_field_section = {TSR_SECTION("lens", LENS_KEYS, draft), set_lens_defaults},
                  tsr_motion_blur_section = {TSR_SECTION("shutter", MOTION_BLUR_KEYS, draft),
                                             set_motion_blur_defaults},
                  tsr_bloom_section = {TSR_SECTION("bloom", BLOOM_KEYS, draft), set_bloom_defaults},
                  tsr_grade_section = {TSR_SECTION("grade", GRADE_KEYS, draft), set_grade_defaults};

static bool is_on(const cJSON *value) {
    return value && !cJSON_IsFalse(value);
}

/* `tracks` lies in `read`. */
static bool read_effect(tsr_reader *reader, const cJSON *value, const tsr_section *section, draft *read,
                        const tsr_track **tracks) {
    const cJSON *object = cJSON_IsObject(value) ? value : NULL;
    return tsr_read_object(reader->document, object, section, read) &&
           tsr_read_keyframes(reader, object, &(tsr_keyframed){section, offsetof(draft, keyframes)}, read,
                              tracks);
}

static bool read_lut(tsr_reader *reader, const cJSON *name, tsr_grade *grade) {
    if (!name) return true;
    const char *path = tsr_use_file(reader, name);
    if (!path) return false;
    tsr_lut *lut = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *lut);
    if (!lut) return tsr_fail_memory(reader->err);
    grade->lut = lut;
    return tsr_cube_lut_load(path, &reader->scene->arena, lut, reader->err) ||
           tsr_fail_within(reader->document, name);
}

bool tsr_read_effects(tsr_reader *reader, const tsr_effect_values *values) {
    if (!is_on(values->depth_of_field) && !is_on(values->motion_blur) && !is_on(values->bloom) &&
        !is_on(values->grade))
        return true;
    struct {
        tsr_effects effects;
        draft lens, motion, bloom, grade;
    } *all = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *all);
    if (!all) return tsr_fail_memory(reader->err);
    all->effects = (tsr_effects){is_on(values->depth_of_field) ? &all->lens.lens : NULL,
                                 is_on(values->motion_blur) ? &all->motion.motion_blur : NULL,
                                 is_on(values->bloom) ? &all->bloom.bloom : NULL,
                                 is_on(values->grade) ? &all->grade.grade : NULL};
    reader->scene->effects = &all->effects;
    return read_effect(reader, values->depth_of_field, &tsr_depth_of_field_section, &all->lens,
                       &all->lens.lens.tracks) &&
           read_effect(reader, values->motion_blur, &tsr_motion_blur_section, &all->motion,
                       &all->motion.motion_blur.tracks) &&
           read_effect(reader, values->bloom, &tsr_bloom_section, &all->bloom, &all->bloom.bloom.tracks) &&
           read_effect(reader, values->grade, &tsr_grade_section, &all->grade, &all->grade.grade.tracks) &&
           read_lut(reader, all->grade.lut, &all->grade.grade);
}
