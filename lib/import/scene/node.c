#include "base/limit.h"
#include "import/scene/additions.h"
#include "import/scene/clip.h"
#include "import/scene/keyframes.h"
#include "import/scene/lod.h"

typedef struct draft {
    tsr_node node;
    double matrix[16];
    const cJSON *name, *mesh, *material, *children, *keyframes;
    tsr_clip_draft clip;
    const cJSON *pens[TSR_PEN_KINDS], *billboard, *particles;
    bool is_cut;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key KEYS[] = {
    {"name", TSR_KEY_TEXT, AT(name), "For cameras, lights and turntables to refer to."},
    {"mesh", TSR_KEY_TEXT, AT(mesh), "One of `meshes`."},
    {"material", TSR_KEY_TEXT, AT(material),
     "One of `materials`, for all of this node's mesh. Children do not inherit it.",
     .if_absent = "the model's own, or else light grey"},
    {"translation", TSR_KEY_VECTOR, AT(node.transform.translation),
     "The node's origin, in its parent's space."},
    {"rotation", TSR_KEY_VECTOR, AT(node.transform.angles),
     "Angles about X, Y and Z. Z acts first, then X, then Y.", .arc = TSR_CURVE_ANGLES},
    {"quaternion", TSR_KEY_VECTOR, AT(node.transform.quaternion),
     "A rotation as `[x, y, z, w]`, of any length but 0.", .excludes = {"rotation"},
     .arc = TSR_CURVE_QUATERNION},
    {"scale", TSR_KEY_SCALE, AT(node.transform.scale), "A negative factor mirrors."},
    {"matrix", TSR_KEY_VECTOR, AT(matrix), "The whole transform, column by column as in glTF.",
     .if_absent = "none", .excludes = {"translation", "rotation", "quaternion", "scale"}},
    {"visible", TSR_KEY_FLAG, AT(node.visible),
     "`false` hides the node, its descendants and the lights on them."},
    {"cast_shadow", TSR_KEY_FLAG, AT(node.casts_shadow),
     "`false` lets light pass through the node and its descendants."},
    {"receive_shadow", TSR_KEY_FLAG, AT(node.receives_shadow),
     "`false` keeps shadows off the node and its descendants."},
    TSR_PEN_KEYS(draft, "the node and its descendants", "its parent's"),
    {"cut", TSR_KEY_FLAG, AT(is_cut), "`false` keeps `sections` from cutting the node and its descendants.",
     .if_absent = "its parent's, or else `true`"},
    {"billboard", TSR_KEY_OBJECT_OR_FLAG, AT(billboard),
     "A rectangle at the node's origin that faces the camera.", .section = &tsr_billboard_section},
    {"particles", TSR_KEY_OBJECT_OR_FLAG, AT(particles), "Makes the node an emitter.",
     .section = &tsr_emitter_section},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
    {"clip", TSR_KEY_NAME_OR_INDEX, AT(clip.clip), "Which of its model's animations plays, or `\"all\"`.",
     .if_absent = "`animation.clip`, or else the first if one of the next four keys is there"},
    {"time", TSR_KEY_NUMBER, AT(clip.time), "Holds the clip at this second.", TSR_NOT_NEGATIVE,
     .if_absent = "it plays", .excludes = {"start", "speed", "loop"}},
    {"start", TSR_KEY_NUMBER, AT(clip.start), "The second of the clip that frame 0 shows."},
    {"speed", TSR_KEY_NUMBER, AT(clip.speed), "Of the clip. Below 0 it plays backward."},
    {"loop", TSR_KEY_FLAG, AT(clip.loop), "`false` holds the clip at its end."},
    {"children", TSR_KEY_LIST, AT(children), "Nodes that move with this one.", .section = &tsr_node_section},
};

static void set_defaults(void *target) {
    *(draft *)target = (draft){.node = tsr_node_defaults(), .clip = {.speed = 1, .loop = true}};
}

const tsr_section tsr_node_section = {TSR_SECTION("node", KEYS, draft), set_defaults};

static const tsr_keyframed KEYFRAMED = {&tsr_node_section, sizeof(tsr_node)};

static bool use_matrix(const tsr_document *document, const cJSON *value, const double *m,
                       tsr_transform *transform) {
    if (m[3] != 0 || m[7] != 0 || m[11] != 0 || m[15] != 1)
        return tsr_fail_at(
            document, value,
            "expected a last row of 0, 0, 0, 1, not %g, %g, %g, %g; a matrix is written column by column",
            m[3], m[7], m[11], m[15]);
    transform->form = TSR_TRANSFORM_MATRIX;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            transform->matrix.m[row][column] = m[4 * column + row];
    return true;
}

static bool choose_form(const tsr_document *document, const cJSON *object, draft *read) {
    tsr_transform *transform = &read->node.transform;
    const cJSON *matrix = tsr_member(object, "matrix"), *quaternion = tsr_stated(object, "quaternion");
    if (matrix) return use_matrix(document, matrix, read->matrix, transform);
    if (!quaternion) return true;
    const tsr_quat q = transform->quaternion;
    transform->form = TSR_TRANSFORM_QUATERNION;
    return isnormal(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w) ||
           tsr_fail_at(document, quaternion, "expected a rotation, not zero; [0, 0, 0, 1] turns nothing");
}

bool tsr_find_material(const tsr_reader *reader, const cJSON *name, const tsr_material **material) {
    if (!name) return true;
    tsr_name *found = tsr_find_name(reader, &reader->materials, "material", name);
    if (!found) return false;
    found->uses++;
    *material = found->item;
    return true;
}

static bool find_contents(const tsr_reader *reader, draft *read, tsr_asset *asset) {
    if (!tsr_find_material(reader, read->material, &read->node.material)) return false;
    if (!read->mesh) return true;
    const tsr_name *mesh = tsr_find_name(reader, &reader->meshes, "mesh", read->mesh);
    if (!mesh) return false;
    *asset = *(const tsr_asset *)mesh->item;
    read->node.mesh = asset->mesh;
    return true;
}

static bool enter_node(tsr_reader *reader, tsr_names *names, const char *text, int index) {
    tsr_name *name = text ? tsr_names_enter(names, text) : NULL;
    if (!name) return tsr_fail_memory(reader->err);
    name->index = index;
    return true;
}

/* A model that is not upright hangs below one more node, which turns it. */
static bool stand_upright(tsr_reader *reader, int *parent) {
    static const tsr_vec3 TO_Y[] = {[TSR_UP_Z] = {{-90, 0, 0}},
                                    [TSR_UP_X] = {{0, 0, 90}},
                                    [TSR_UP_MINUS_Y] = {{180, 0, 0}},
                                    [TSR_UP_MINUS_Z] = {{90, 0, 0}},
                                    [TSR_UP_MINUS_X] = {{0, 0, -90}}};
    if (reader->up_axis == TSR_UP_Y) return true;
    tsr_graph *graph = &reader->scene->graph;
    tsr_node turn = tsr_node_defaults();
    turn.parent = *parent;
    turn.material = graph->nodes.items[*parent].material;
    turn.transform.angles = TO_Y[reader->up_axis];
    *parent = (int)graph->nodes.count;
    return TSR_LIST_PUSH(&graph->nodes, turn) || tsr_fail_memory(reader->err);
}

bool tsr_add_model(tsr_reader *reader, int parent, const tsr_model *model) {
    return stand_upright(reader, &parent) &&
           tsr_graph_graft(&reader->scene->graph, parent, &model->graph, reader->err);
}

/* The nodes after `index` are its model's. */
static bool read_additions(tsr_reader *reader, const cJSON *object, const draft *read, int index) {
    const tsr_graph *graph = &reader->scene->graph;
    const int parent = read->node.parent;
    const tsr_treatment *treatment =
        parent == TSR_NONE ? reader->treatment : graph->nodes.items[parent].treatment;
    if (!tsr_read_treatment(reader, read->pens, tsr_member(object, "cut"), &treatment)) return false;
    for (size_t i = (size_t)index; treatment && i < graph->nodes.count; i++)
        graph->nodes.items[i].treatment = treatment;
    return tsr_read_billboard(reader, read->billboard, index) &&
           tsr_read_emitter(reader, read->particles, index);
}

static bool read_node(tsr_reader *reader, const cJSON *object, int parent, int depth) {
    const tsr_document *document = reader->document;
    tsr_graph *graph = &reader->scene->graph;
    if (depth > TSR_MAX_NESTING)
        return tsr_refuse_at(document, object, TSR_ERR_LIMIT, "nodes are nested more than %d deep",
                             TSR_MAX_NESTING);
    if (graph->nodes.count == TSR_MAX_NODES)
        return tsr_refuse_at(document, object, TSR_ERR_LIMIT, "the scene has more than %d nodes",
                             TSR_MAX_NODES);
    draft read;
    tsr_asset asset = {0};
    if (!tsr_read_object(document, object, &tsr_node_section, &read) ||
        !tsr_read_keyframes(reader, object, &KEYFRAMED, &read, &read.node.tracks) ||
        !choose_form(document, object, &read) || !find_contents(reader, &read, &asset))
        return false;

    const int index = (int)graph->nodes.count;
    read.node.parent = parent;
    if (read.node.tracks) reader->scene->animation.moves_meshes = true;
    if (read.name) {
        read.node.name = tsr_arena_text(&reader->scene->arena, read.name->valuestring);
        if (!enter_node(reader, &reader->nodes, read.node.name, index)) return false;
    }
    if (!TSR_LIST_PUSH(&graph->nodes, read.node)) return tsr_fail_memory(reader->err);
    if (asset.model && !tsr_add_model(reader, index, asset.model))
        return tsr_fail_within(document, read.mesh);
    if (asset.lod ? !tsr_add_lod_levels(reader, object, &read.clip, asset.lod)
                  : !tsr_play_clips(reader, object, &read.clip, asset.model))
        return false;
    if (!read_additions(reader, object, &read, index)) return false;
    const cJSON *child;
    cJSON_ArrayForEach(child, read.children) {
        if (!read_node(reader, child, index, depth + 1)) return false;
    }
    return true;
}

/* With those of their models, but not of levels of detail. */
static size_t count_nodes(const tsr_reader *reader, const cJSON *nodes) {
    size_t count = 0;
    const cJSON *node;
    cJSON_ArrayForEach(node, nodes) {
        const char *name = cJSON_GetStringValue(tsr_member(node, "mesh"));
        const tsr_name *mesh = name ? tsr_names_find(&reader->meshes, name) : NULL;
        const tsr_model *model = mesh ? ((const tsr_asset *)mesh->item)->model : NULL;
        count +=
            1 + (model ? model->graph.nodes.count : 0) + count_nodes(reader, tsr_member(node, "children"));
    }
    return count;
}

bool tsr_read_nodes(tsr_reader *reader, const cJSON *nodes) {
    /* Reaching the limit one node at a time would take gigabytes. */
    if (count_nodes(reader, nodes) > TSR_MAX_NODES)
        return tsr_refuse_at(reader->document, nodes, TSR_ERR_LIMIT, "the scene has more than %d nodes",
                             TSR_MAX_NODES);
    const cJSON *node;
    cJSON_ArrayForEach(node, nodes) {
        if (!read_node(reader, node, TSR_NONE, 1)) return false;
    }
    return true;
}

/* With no `models`, any mesh may be one. */
static bool maps_normals(const tsr_reader *reader, const cJSON *nodes, const tsr_names *models) {
    const cJSON *node;
    cJSON_ArrayForEach(node, nodes) {
        const char *name = cJSON_GetStringValue(tsr_member(node, "material")),
                   *mesh = cJSON_GetStringValue(tsr_member(node, "mesh"));
        const tsr_name *material = name ? tsr_names_find(&reader->materials, name) : NULL;
        const tsr_map *maps = material ? ((const tsr_material *)material->item)->maps : NULL;
        const bool has_map = maps && (maps[TSR_MAP_NORMAL].texture || maps[TSR_MAP_HEIGHT].texture);
        if (has_map && (!models || (mesh && tsr_names_find(models, mesh)))) return true;
        if (maps_normals(reader, tsr_member(node, "children"), models)) return true;
    }
    return false;
}

bool tsr_maps_normals_of_model(const tsr_reader *reader, const cJSON *nodes, const cJSON *meshes) {
    /* cJSON would search all the meshes for each node. */
    tsr_names models = {0};
    bool may = false;
    for (const cJSON *mesh = cJSON_IsObject(meshes) ? meshes->child : NULL; mesh && !may; mesh = mesh->next) {
        const cJSON *levels = tsr_member(mesh, "lod");
        if (levels || tsr_member(mesh, "file"))
            may = maps_normals(reader, levels, NULL) || !tsr_names_enter(&models, mesh->string);
    }
    may = may || maps_normals(reader, nodes, &models);
    tsr_names_free(&models);
    return may;
}

static bool enter_all_nodes(tsr_reader *reader) {
    const tsr_graph *graph = &reader->scene->graph;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const char *name = graph->nodes.items[i].name;
        if (name && !enter_node(reader, &reader->all_nodes, name, (int)i)) return false;
    }
    return true;
}

bool tsr_find_node(tsr_reader *reader, const cJSON *name, int *index) {
    *index = TSR_NONE;
    if (!name) return true;
    const tsr_name *found = tsr_names_find(&reader->nodes, name->valuestring);
    if (!found) {
        if (reader->all_nodes.entries.count == 0 && !enter_all_nodes(reader)) return false;
        found = tsr_find_name(reader, &reader->all_nodes, "node", name);
        if (!found) return false;
    }
    *index = found->index;
    return found->uses == 1 ||
           tsr_fail_at(reader->document, name, "%d nodes are named \"%.100s\"; expected one", found->uses,
                       found->text);
}
