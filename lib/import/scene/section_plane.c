#include "import/scene/additions.h"
#include "import/scene/keyframes.h"
#include "import/scene/material.h"

typedef struct draft {
    tsr_section_plane plane;
    const cJSON *node, *material, *keyframes;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key KEYS[] = {
    {"normal", TSR_KEY_VECTOR, AT(plane.normal), "It points to the side that is cut away.",
     .arc = TSR_CURVE_DIRECTION},
    {"position", TSR_KEY_VECTOR, AT(plane.position), "A point of the plane.",
     .if_absent = "the origin of `node`, or else the middle of all that may be cut, at frame 0"},
    {"offset", TSR_KEY_NUMBER, AT(plane.offset), "Moves the plane this far along its normal."},
    {"node", TSR_KEY_TEXT, AT(node),
     "The plane moves with this node, and its vectors are in the node's space."},
    {"corner", TSR_KEY_FLAG, AT(plane.is_corner),
     "The planes that have this cut away only what lies beyond all of them."},
    {"cap", TSR_KEY_FLAG, AT(plane.has_cap), "`false` leaves solids open."},
    {"material", TSR_KEY_TEXT, AT(material), "One of `materials`, for the caps.",
     .if_absent = "that of each part"},
    {"enabled", TSR_KEY_FLAG, AT(plane.is_enabled), "`false` cuts nothing."},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
};

static void set_defaults(void *target) {
    ((draft *)target)->plane =
        (tsr_section_plane){.normal = tsr_v3(0, 0, 1), .is_enabled = true, .has_cap = true};
}

const tsr_section tsr_section_plane_section = {TSR_SECTION("section", KEYS, draft), set_defaults};

static const tsr_keyframed KEYFRAMED = {&tsr_section_plane_section, sizeof(tsr_section_plane)};

bool tsr_read_section_plane(tsr_reader *reader, const cJSON *entry) {
    tsr_additions *additions = tsr_additions_of(reader);
    if (!additions) return false;
    if (additions->section_count == TSR_MAX_SECTIONS)
        return tsr_refuse_at(reader->document, entry, TSR_ERR_LIMIT, "the scene has more than %d sections",
                             TSR_MAX_SECTIONS);
    draft read;
    tsr_section_plane *plane = &read.plane;
    if (!tsr_read_object(reader->document, entry, &tsr_section_plane_section, &read) ||
        !tsr_read_keyframes(reader, entry, &KEYFRAMED, &read, &plane->tracks) ||
        !tsr_find_node(reader, read.node, &plane->node) ||
        !tsr_find_material(reader, read.material, &plane->material) ||
        (plane->material && !tsr_use_material(reader, plane->material)))
        return false;
    if (!(tsr_v3_length(plane->normal) > 0))
        return tsr_fail_at(reader->document, tsr_stated(entry, "normal"), "expected a direction, not zero");
    plane->is_centered = !read.node && !tsr_stated(entry, "position");
    plane->name = tsr_arena_text(&reader->scene->arena, entry->string);
    if (plane->tracks) reader->scene->animation.moves_meshes = true;
    additions->sections[additions->section_count++] = *plane;
    return plane->name || tsr_fail_memory(reader->err);
}
