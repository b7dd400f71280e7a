#include "import/scene/keyframes.h"

typedef struct draft {
    tsr_camera camera;
    const cJSON *node, *keyframes;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key KEYS[] = {
    {"type", TSR_KEY_CHOICE, AT(camera.projection), "The projection.",
     TSR_CHOICES([TSR_PERSPECTIVE] = "perspective", [TSR_ORTHOGRAPHIC] = "orthographic")},
    {"node", TSR_KEY_TEXT, AT(node),
     "The camera moves with this node, and its vectors are in the node's space."},
    {"position", TSR_KEY_VECTOR, AT(camera.position), "Where the eye is.",
     .if_absent = "automatic framing, or the origin of `node`"},
    {"target", TSR_KEY_VECTOR, AT(camera.target), "The point in the middle of the picture."},
    {"up", TSR_KEY_VECTOR, AT(camera.up),
     "The direction that points up in the picture. Looking along it works.", .arc = TSR_CURVE_DIRECTION},
    {"rotation", TSR_KEY_VECTOR, AT(camera.angles),
     "Aims by angles: the camera looks along -Z, turned as a node is (pitch, yaw, roll).",
     .if_absent = "aimed at `target`", .excludes = {"target", "up"}, .arc = TSR_CURVE_ANGLES},
    {"fov", TSR_KEY_NUMBER, AT(camera.fov), "The vertical field of view.", .range = {0, 180, true, true}},
    {"height", TSR_KEY_NUMBER, AT(camera.height), "How much the picture shows, in scene units.", TSR_POSITIVE,
     .if_absent = "what `fov` shows at the target", .only_for = TSR_BIT(TSR_ORTHOGRAPHIC)},
    {"near", TSR_KEY_NUMBER, AT(camera.near), "Nothing nearer is drawn. Above 0 for a perspective camera.",
     .if_absent = "fitted to the scene"},
    {"far", TSR_KEY_NUMBER, AT(camera.far), "Nothing farther is drawn.", TSR_POSITIVE,
     .if_absent = "fitted to the scene"},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
};

static void set_defaults(void *target) {
    ((draft *)target)->camera = tsr_camera_defaults();
}

const tsr_section tsr_camera_section = {TSR_SECTION("camera", KEYS, draft), set_defaults,
                                        .ignores_other_types = true};

static bool choose_aim(const tsr_document *document, const cJSON *entry, tsr_camera *camera) {
    const cJSON *position = tsr_stated(entry, "position"), *target = tsr_stated(entry, "target");
    const cJSON *rotation = tsr_stated(entry, "rotation");
    if (!position && camera->node == TSR_NONE) {
        camera->aim = TSR_AIM_AUTOMATIC;
        return !rotation || tsr_fail_at(document, rotation, "expected \"position\" or \"node\" beside it");
    }
    camera->aim = rotation || (!position && !target) ? TSR_AIM_ANGLES : TSR_AIM_TARGET;
    return true;
}

static const cJSON *culprit_of(const tsr_document *document, const cJSON *entry, const char *first,
                               const char *second) {
    return tsr_document_culprit(document, tsr_member(entry, first), tsr_member_or_object(entry, second));
}

static bool check_camera(const tsr_document *document, const cJSON *entry, const void *plain) {
    const tsr_camera *camera = plain;
    if (tsr_v3_length(camera->up) == 0)
        return tsr_fail_at(document, tsr_member_or_object(entry, "up"), "expected a direction, not zero");
    if (camera->aim == TSR_AIM_TARGET && tsr_v3_length(tsr_v3_sub(camera->target, camera->position)) == 0)
        return tsr_fail_at(document, culprit_of(document, entry, "position", "target"),
                           "the camera is at its target; expected \"position\" and \"target\" to differ");
    if (camera->projection == TSR_PERSPECTIVE && camera->near <= 0)
        return tsr_fail_at(document, tsr_member_or_object(entry, "near"),
                           "expected a number above 0 for a perspective camera, not %.15g", camera->near);
    if (camera->near >= camera->far)
        return tsr_fail_at(document, culprit_of(document, entry, "near", "far"),
                           "expected \"near\" (%g) to be less than \"far\" (%g)", camera->near, camera->far);
    return true;
}

static const tsr_keyframed KEYFRAMED = {&tsr_camera_section, sizeof(tsr_camera), check_camera};

/* The first camera to take a name keeps it. */
static bool name_camera(tsr_reader *reader, size_t index) {
    tsr_name *name = tsr_names_enter(&reader->cameras, reader->scene->graph.cameras.items[index].name);
    if (!name) return tsr_fail_memory(reader->err);
    if (name->uses == 1) name->index = (int)index;
    return true;
}

bool tsr_read_camera(tsr_reader *reader, const cJSON *entry) {
    tsr_graph *graph = &reader->scene->graph;
    draft read;
    if (!tsr_read_object(reader->document, entry, &tsr_camera_section, &read) ||
        !tsr_find_node(reader, read.node, &read.camera.node) ||
        !choose_aim(reader->document, entry, &read.camera) ||
        !tsr_read_keyframes(reader, entry, &KEYFRAMED, &read, &read.camera.tracks) ||
        !check_camera(reader->document, entry, &read.camera))
        return false;
    read.camera.name = tsr_arena_text(&reader->scene->arena, entry->string);
    if (!read.camera.name || !TSR_LIST_PUSH(&graph->cameras, read.camera))
        return tsr_fail_memory(reader->err);
    return name_camera(reader, graph->cameras.count - 1);
}

static bool choose_default(tsr_reader *reader, const cJSON *cameras) {
    const tsr_names *names = &reader->cameras;
    if (!cameras || names->entries.count == 0) return true;
    const tsr_name *chosen =
        names->entries.count == 1 ? names->entries.items[0] : tsr_names_find(names, "main");
    if (chosen) {
        reader->scene->camera = chosen->index;
        return true;
    }
    tsr_guess guess = {.wrong = "main"};
    tsr_guess_consider_all(&guess, names);
    return tsr_fail_at(reader->document, cameras, "none is named \"main\", so \"camera\" has to choose; %s",
                       tsr_guess_advice(&guess));
}

bool tsr_choose_camera(tsr_reader *reader, const cJSON *name, const cJSON *cameras) {
    if (!name) return choose_default(reader, cameras);
    for (size_t i = 0; i < reader->scene->graph.cameras.count; i++)
        if (!name_camera(reader, i)) return false;
    const tsr_name *chosen = tsr_find_name(reader, &reader->cameras, "camera", name);
    if (chosen) reader->scene->camera = chosen->index;
    return chosen;
}
