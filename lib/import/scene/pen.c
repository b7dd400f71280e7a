/* Wireframes and outlines. */
#include "base/maths.h"
#include "import/scene/additions.h"
#include "import/scene/keyframes.h"
#include "import/scene/material.h"

typedef struct draft {
    tsr_material material;
    tsr_pen pen;
    const cJSON *keyframes;
} draft;

#define AT(member) TSR_FIELD(draft, member)
#define SHARED_KEYS                                                                                          \
    {"color",                                                                                                \
     TSR_KEY_COLOR,                                                                                          \
     AT(material.color),                                                                                     \
     "Of the lines, which are unlit.",                                                                       \
     TSR_NOT_NEGATIVE,                                                                                       \
     .if_absent = "black, but white on a dark background unless `surface` is `\"shaded\"`"},                 \
        {"opacity", TSR_KEY_NUMBER, AT(material.opacity), "Of the lines.", TSR_FRACTION},                    \
        {"width", TSR_KEY_NUMBER, AT(material.line_width), "In pixels of the output.", TSR_STROKE_RANGE},    \
        {"style", TSR_KEY_CHOICE, AT(material.line_style), TSR_LINE_STYLES("width")},                        \
        {"surface", TSR_KEY_CHOICE, AT(pen.surface),                                                         \
         "`\"flat\"` has the background's colour, or white, and still hides the lines behind it.",           \
         TSR_CHOICES([TSR_SURFACE_SHADED] = "shaded", [TSR_SURFACE_FLAT] = "flat",                           \
                     [TSR_SURFACE_NONE] = "none")},                                                          \
        TSR_KEYFRAMES_KEY(AT(keyframes))

static const tsr_key WIREFRAME_KEYS[] = {SHARED_KEYS};

static const tsr_key OUTLINE_KEYS[] = {
    {"crease", TSR_KEY_NUMBER, AT(pen.crease), "Edges sharper than this are drawn.", .range = {0, 180}},
    {"silhouette", TSR_KEY_FLAG, AT(pen.draws_silhouette),
     "Draws the edges where the surface turns away from the camera."},
    SHARED_KEYS,
};

static void set_wireframe_defaults(void *target) {
    draft *read = target;
    read->material = tsr_material_defaults();
    read->material.name = "wireframe";
    read->material.type = TSR_MATERIAL_UNLIT;
    read->material.implies_alpha_mode = true;
    read->material.line_width = 1;
}

static void set_outline_defaults(void *target) {
    set_wireframe_defaults(target);
    draft *read = target;
    read->material.name = "outline";
    read->material.line_width = 2;
    read->pen = (tsr_pen){.crease = 40, .draws_silhouette = true};
}

const tsr_section tsr_wireframe_section = {TSR_SECTION("wireframe", WIREFRAME_KEYS, draft),
                                           set_wireframe_defaults};
const tsr_section tsr_outline_section = {TSR_SECTION("outline", OUTLINE_KEYS, draft), set_outline_defaults};

static const tsr_keyframed KEYFRAMED[] = {[TSR_WIREFRAME] = {&tsr_wireframe_section, sizeof(tsr_material)},
                                          [TSR_OUTLINE] = {&tsr_outline_section, sizeof(tsr_material)}};

/* Exposure leaves the background alone, so it should what stands in for it. */
static bool make_flat_material(tsr_reader *reader, tsr_additions *additions) {
    const tsr_output *output = &reader->scene->output;
    tsr_material flat = tsr_material_defaults();
    flat.name = "flat";
    flat.type = TSR_MATERIAL_UNLIT;
    for (int c = 0; c < 3; c++)
        flat.color[c] =
            (output->background[3] > 0 ? output->background[c] : 1) / TSR_MAX(output->exposure, 1e-6f);
    additions->flat = tsr_keep_material(reader, &flat);
    return additions->flat;
}

static bool is_dark(const float background[4]) {
    return background[3] > 0 && 0.2f * background[0] + 0.7f * background[1] + 0.1f * background[2] < 0.18f;
}

static bool read_pen(tsr_reader *reader, const cJSON *value, tsr_pen_kind kind, const tsr_pen **out) {
    *out = NULL;
    if (cJSON_IsFalse(value)) return true;
    const cJSON *object = cJSON_IsTrue(value) ? NULL : value;
    tsr_additions *additions = tsr_additions_of(reader);
    draft read;
    if (!additions || !(additions->flat || make_flat_material(reader, additions)) ||
        !tsr_read_object(reader->document, object, KEYFRAMED[kind].section, &read))
        return false;
    for (int c = 0; c < 3 && !tsr_member(object, "color"); c++)
        read.material.color[c] =
            read.pen.surface != TSR_SURFACE_SHADED && is_dark(reader->scene->output.background) ? 1 : 0;
    if (!tsr_read_keyframes(reader, object, &KEYFRAMED[kind], &read, &read.material.tracks)) return false;
    tsr_pen *pen = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *pen);
    if (!pen) return tsr_fail_memory(reader->err);
    *pen = read.pen;
    pen->material = tsr_keep_material(reader, &read.material);
    *out = pen;
    return pen->material;
}

bool tsr_read_treatment(tsr_reader *reader, const cJSON *const pens[TSR_PEN_KINDS], const cJSON *cut,
                        const tsr_treatment **treatment) {
    if (!pens[TSR_WIREFRAME] && !pens[TSR_OUTLINE] && !cut) return true;
    tsr_treatment *own = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *own);
    if (!own) return tsr_fail_memory(reader->err);
    if (*treatment) *own = **treatment;
    *treatment = own;
    if (cut) own->is_never_cut = cJSON_IsFalse(cut);
    for (int kind = 0; kind < TSR_PEN_KINDS; kind++)
        if (pens[kind] && !read_pen(reader, pens[kind], (tsr_pen_kind)kind, &own->pens[kind])) return false;
    return true;
}
