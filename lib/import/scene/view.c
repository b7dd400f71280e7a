/* The automatic camera's settings. */
#include "import/scene/reader.h"

typedef enum side { THREE_QUARTER, FRONT, BACK, LEFT, RIGHT, TOP, BOTTOM, ISO } side;

typedef struct draft {
    side side;
    tsr_camera camera;
} draft;

#define AT(member) TSR_FIELD(draft, member)

/* Azimuth and elevation. The isometric elevation is that of a cube's diagonal. */
static const double ANGLES[][2] = {[FRONT] = {0, 0},
                                   [BACK] = {180, 0},
                                   [LEFT] = {-90, 0},
                                   [RIGHT] = {90, 0},
                                   [TOP] = {0, 90},
                                   [BOTTOM] = {0, -90},
                                   [ISO] = {45, 35.264389682754654}};

static const tsr_key KEYS[] = {
    {"side", TSR_KEY_CHOICE, AT(side), "Where the camera stands. The front is +Z, and the right +X.",
     TSR_CHOICES([THREE_QUARTER] = "three_quarter", [FRONT] = "front", [BACK] = "back", [LEFT] = "left",
                 [RIGHT] = "right", [TOP] = "top", [BOTTOM] = "bottom", [ISO] = "iso")},
    {"azimuth", TSR_KEY_NUMBER, AT(camera.azimuth), "The angle around +Y, from the front toward the right.",
     .if_absent = "that of `side`"},
    {"elevation", TSR_KEY_NUMBER, AT(camera.elevation), "The angle above the horizon.", .range = {-90, 90},
     .if_absent = "that of `side`"},
    {"margin", TSR_KEY_NUMBER, AT(camera.margin),
     "The fraction of the picture left empty at each of its two tighter edges.",
     .range = {0, 0.5, false, true}},
    {"type", TSR_KEY_CHOICE, AT(camera.projection), "The projection.",
     TSR_CHOICES([TSR_PERSPECTIVE] = "perspective", [TSR_ORTHOGRAPHIC] = "orthographic"),
     .if_absent = "`\"orthographic\"` for `\"iso\"`, or else `\"perspective\"`"},
    {"fov", TSR_KEY_NUMBER, AT(camera.fov), "The vertical field of view in perspective.",
     .range = {0, 180, true, true}},
};

static void set_defaults(void *target) {
    ((draft *)target)->camera = tsr_camera_defaults();
}

const tsr_section tsr_view_section = {TSR_SECTION("view", KEYS, draft), set_defaults};

static bool is_edited(const tsr_document *document, const cJSON *value) {
    bool edited = tsr_document_change(document, value);
    for (const cJSON *member = value->child; member; member = member->next)
        edited = edited || tsr_document_change(document, member);
    return edited;
}

bool tsr_read_view(tsr_reader *reader, const cJSON *view, const cJSON *camera_name) {
    const tsr_document *document = reader->document;
    draft read;
    if (!tsr_read_object(document, view, &tsr_view_section, &read)) return false;
    /* The command line outranks the file. */
    if (camera_name && is_edited(document, camera_name) == is_edited(document, view))
        return tsr_fail_at(document, camera_name, "expected \"camera\" or \"view\", not both");
    if (camera_name && is_edited(document, camera_name)) return true;
    if (read.side != THREE_QUARTER && !tsr_member(view, "azimuth"))
        read.camera.azimuth = ANGLES[read.side][0];
    if (read.side != THREE_QUARTER && !tsr_member(view, "elevation"))
        read.camera.elevation = ANGLES[read.side][1];
    if (read.side == ISO && !tsr_member(view, "type")) read.camera.projection = TSR_ORTHOGRAPHIC;
    reader->scene->camera = TSR_NONE;
    reader->scene->view = read.camera;
    return true;
}
