#include "import/scene/lod.h"

#include "base/limit.h"
#include "scene/lod.h"

static const double FIRST_MIN_PIXELS = 256;

typedef struct draft {
    const cJSON *mesh, *material;
    double min_pixels;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key KEYS[] = {
    {"mesh", TSR_KEY_TEXT, AT(mesh), "Another of `meshes`, which has no `lod` itself.",
     .if_absent = "required"},
    {"min_pixels", TSR_KEY_NUMBER, AT(min_pixels),
     "The level is shown from this size on screen upward. Below the last level's, nothing is.",
     TSR_NOT_NEGATIVE,
     .if_absent = "0 for the last level; else 256 for the first, and then a quarter of the one before"},
    {"material", TSR_KEY_TEXT, AT(material), "One of `materials`, for this level.",
     .if_absent = "the node's"},
};

const tsr_section tsr_lod_level_section = {TSR_SECTION("level", KEYS, draft)};

typedef struct tsr_lod_asset {
    tsr_lod *lod;
    const tsr_asset *meshes[TSR_MAX_LOD_LEVELS];
    const tsr_material *materials[TSR_MAX_LOD_LEVELS];
    bool has_clips;
} tsr_lod_asset;

static bool read_level(tsr_reader *reader, const cJSON *item, tsr_lod_asset *asset) {
    const tsr_document *document = reader->document;
    draft read;
    if (!tsr_read_object(document, item, &tsr_lod_level_section, &read)) return false;
    if (!read.mesh) return tsr_fail_at(document, item, "expected \"mesh\" in it");
    const size_t index = asset->lod->level_count++;
    const tsr_name *mesh = tsr_find_name(reader, &reader->meshes, "mesh", read.mesh);
    if (!mesh || !tsr_find_material(reader, read.material, &asset->materials[index])) return false;
    const tsr_asset *own = asset->meshes[index] = mesh->item;
    if (!own->mesh && !own->model)
        return tsr_fail_at(document, read.mesh,
                           "\"%.100s\" has levels of its own; expected a mesh with no \"lod\"", mesh->text);
    asset->has_clips |= own->model && own->model->clip_count;

    tsr_lod_level *level = &asset->lod->levels[index];
    if (!tsr_member(item, "min_pixels") && item->next)
        read.min_pixels = index ? level[-1].min_pixels / 4 : FIRST_MIN_PIXELS;
    level->min_pixels = read.min_pixels;
    return !index || level->min_pixels < level[-1].min_pixels ||
           tsr_fail_at(
               document, tsr_member_or_object(item, "min_pixels"),
               "this level would never be shown: expected \"min_pixels\" below the %g of the one before",
               level[-1].min_pixels);
}

bool tsr_read_lod(tsr_reader *reader, const cJSON *entry) {
    const cJSON *list = tsr_member(entry, "lod");
    if (!list) return true;
    const int count = cJSON_GetArraySize(list);
    if (!count || count > TSR_MAX_LOD_LEVELS)
        return tsr_refuse_at(reader->document, list, count ? TSR_ERR_LIMIT : TSR_ERR_INVALID,
                             "expected from 1 to %d levels, not %d", TSR_MAX_LOD_LEVELS, count);
    tsr_lod_asset *asset = tsr_arena_alloc(&reader->scratch, 1, sizeof *asset);
    tsr_lod *lod = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *lod);
    tsr_lod_level *levels = tsr_arena_alloc(&reader->scene->arena, (size_t)count, sizeof *levels);
    if (!asset || !lod || !levels) return tsr_fail_memory(reader->err);
    lod->levels = levels;
    asset->lod = lod;
    ((tsr_asset *)tsr_names_find(&reader->meshes, entry->string)->item)->lod = asset;
    for (const cJSON *item = list->child; item; item = item->next)
        if (!read_level(reader, item, asset)) return false;
    return true;
}

/* Only the first level brings its lights and cameras. */
static bool add_level(tsr_reader *reader, int holder, const tsr_lod_asset *asset, size_t index) {
    tsr_graph *graph = &reader->scene->graph;
    const tsr_asset *own = asset->meshes[index];
    const size_t lights = graph->lights.count, cameras = graph->cameras.count;
    const int first = (int)graph->nodes.count;
    if (first >= TSR_MAX_NODES)
        return tsr_fail(reader->err, TSR_ERR_LIMIT, "the scene has more than %d nodes", TSR_MAX_NODES);
    tsr_node node = tsr_node_defaults();
    node.parent = holder;
    node.mesh = own->mesh;
    node.material = asset->materials[index] ? asset->materials[index] : graph->nodes.items[holder].material;
    if (!TSR_LIST_PUSH(&graph->nodes, node)) return tsr_fail_memory(reader->err);
    if (own->model && !tsr_add_model(reader, first, own->model)) return false;
    if (index) graph->lights.count = lights, graph->cameras.count = cameras;
    asset->lod->levels[index].first = first - holder;
    asset->lod->levels[index].end = (int)graph->nodes.count - holder;
    return true;
}

bool tsr_add_lod_levels(tsr_reader *reader, const cJSON *object, const tsr_clip_draft *clip,
                        const tsr_lod_asset *asset) {
    const int holder = (int)reader->scene->graph.nodes.count - 1;
    if (!TSR_LIST_PUSH(&reader->scene->lod_uses, (tsr_lod_use){holder, asset->lod}))
        return tsr_fail_memory(reader->err);
    for (size_t i = 0; i < asset->lod->level_count; i++) {
        const tsr_model *model = asset->meshes[i]->model;
        if (!add_level(reader, holder, asset, i))
            return tsr_fail_within(reader->document, tsr_member(object, "mesh"));
        /* With no clips in any level, the first says what is wrong with keys that play one. */
        const bool plays = asset->has_clips ? model && model->clip_count : i == 0;
        if (plays && !tsr_play_clips(reader, object, clip, model)) return false;
    }
    return true;
}
