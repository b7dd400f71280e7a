#include "base/limit.h"
#include "geometry/normals.h"
#include "geometry/shapes.h"
#include "import/model.h"
#include "import/scene/height_maps.h"
#include "import/scene/inline_mesh.h"
#include "import/scene/lod.h"
#include "import/scene/patches.h"
#include "import/scene/refinement.h"
#include "import/shared.h"

#include <string.h>

typedef struct draft {
    tsr_shape shape;
    const cJSON *file, *scene, *variant, *bezier, *nurbs, *terrain, *lod;
    tsr_inline_mesh written;
    tsr_refinement refinement;
} draft;

#define AT(member) TSR_FIELD(draft, member)

enum { LEAST_SEGMENTS = 3, USUAL_SEGMENTS = 64 };

enum {
    TALL = TSR_BIT(TSR_SHAPE_CYLINDER) | TSR_BIT(TSR_SHAPE_CONE),
    ROUND = TALL | TSR_BIT(TSR_SHAPE_SPHERE) | TSR_BIT(TSR_SHAPE_TORUS),
};

static const tsr_key PATCH = {.type = TSR_KEY_LIST, .item = &tsr_control_point_item};

static const tsr_key KEYS[] = {
    {"shape", TSR_KEY_CHOICE, AT(shape.type), "A built-in shape.",
     TSR_CHOICES([TSR_SHAPE_BOX] = "box", [TSR_SHAPE_PLANE] = "plane", [TSR_SHAPE_SPHERE] = "sphere",
                 [TSR_SHAPE_CYLINDER] = "cylinder", [TSR_SHAPE_CONE] = "cone", [TSR_SHAPE_TORUS] = "torus",
                 [TSR_SHAPE_GRID] = "grid", [TSR_SHAPE_AXES] = "axes"),
     .if_absent = "none", .excludes = {"file", "positions"}},
    {"radius", TSR_KEY_NUMBER, AT(shape.radius), "Of a torus: to the middle of its tube.", TSR_POSITIVE,
     .only_for = ROUND},
    {"height", TSR_KEY_NUMBER, AT(shape.height), "Along Y.", TSR_POSITIVE, .only_for = TALL},
    {"tube_radius", TSR_KEY_NUMBER, AT(shape.tube_radius), "At most `radius`.", TSR_POSITIVE,
     .if_absent = "0.4 times `radius`", .only_for = TSR_BIT(TSR_SHAPE_TORUS)},
    {"segments", TSR_KEY_INTEGER, AT(shape.segments),
     "Around a round shape: 3 or more. Or along each side of a patch, and between two knots.",
     TSR_UP_TO_LIMIT(1, TSR_MAX_SEGMENTS),
     .if_absent = "64 for a shape; for patches 32, or fewer if they are many"},
    {"divisions", TSR_KEY_INTEGER, AT(shape.divisions), "The cells along a side.",
     TSR_UP_TO_LIMIT(1, TSR_MAX_SEGMENTS), .only_for = TSR_BIT(TSR_SHAPE_GRID)},
    {"file", TSR_KEY_TEXT, AT(file), "A whole model, with its own nodes, materials, lights and cameras.",
     .excludes = {"positions"}},
    {"scene", TSR_KEY_NAME_OR_INDEX, AT(scene), "One of a glTF file's scenes.",
     .if_absent = "the file's default", .needs = "file"},
    {"variant", TSR_KEY_NAME_OR_INDEX, AT(variant), "One of a glTF file's material variants.",
     .if_absent = "none", .needs = "file"},
    {"positions", TSR_KEY_LIST, AT(written.positions),
     "The vertices of a mesh written in place, or control points for patches to share.",
     .item = &tsr_point_item},
    {"normals", TSR_KEY_LIST, AT(written.normals), "One for each position.", .item = &tsr_normal_item,
     .if_absent = "made with `crease`, for triangles", .needs = "positions"},
    {"uvs", TSR_KEY_LIST, AT(written.uvs), "Texture coordinates, one for each position.",
     .item = &tsr_uv_item, .needs = "positions"},
    {"second_uvs", TSR_KEY_LIST, AT(written.second_uvs), "The same, for a `light_map`.", .item = &tsr_uv_item,
     .if_absent = "`uvs`", .needs = "positions"},
    {"colors", TSR_KEY_LIST, AT(written.colors), "One for each position. They multiply the base colour.",
     .item = &tsr_color_item, .needs = "positions"},
    {"indices", TSR_KEY_LIST, AT(written.indices), "Positions, counted from 0.", .item = &tsr_index_item,
     .if_absent = "each position in turn", .needs = "positions"},
    {"faces", TSR_KEY_LIST, AT(written.faces), "Polygons, each as its positions, counter-clockwise.",
     .item = &tsr_face_item, .needs = "positions", .excludes = {"indices", "topology"}},
    {"topology", TSR_KEY_CHOICE, AT(written.topology), "How the indices are joined: see below.",
     TSR_CHOICES([TSR_TRIANGLE_LIST] = "triangles", [TSR_TRIANGLE_STRIP] = "strip",
                 [TSR_TRIANGLE_FAN] = "fan", [TSR_LINE_LIST] = "lines", [TSR_LINE_STRIP] = "line_strip",
                 [TSR_LINE_LOOP] = "line_loop", [TSR_POINT_LIST] = "points"),
     .needs = "positions"},
    {"bezier", TSR_KEY_LIST, AT(bezier),
     "Bicubic [patches](surfaces.md#patches), each 16 points or 16 indices into `positions`.", .item = &PATCH,
     .excludes = {"shape", "file", "terrain", "lod"}},
    {"nurbs", TSR_KEY_LIST, AT(nurbs), "Surfaces of any degree.", .section = &tsr_nurbs_section,
     .excludes = {"shape", "file", "terrain", "lod"}},
    {"terrain", TSR_KEY_OBJECT_OR_FILE, AT(terrain), "A height field.", .section = &tsr_terrain_section,
     .excludes = {"shape", "file", "positions", "lod"}},
    {"lod", TSR_KEY_LIST, AT(lod),
     "Other meshes, finest first. Each node shows the one that suits its size on screen.",
     .section = &tsr_lod_level_section, .excludes = {"shape", "file", "positions", "crease"}},
    {"crease", TSR_KEY_NUMBER, AT(refinement.crease),
     "Where normals are missing, sharper edges than this stay sharp. glTF stays flat. If it is stated, `subdivision` keeps such edges too.",
     .range = {0, 180}},
    {"subdivision", TSR_KEY_INTEGER, AT(refinement.levels),
     "Levels of [Catmull-Clark subdivision](surfaces.md#subdivision).",
     TSR_UP_TO_LIMIT(0, TSR_MAX_SUBDIVISION), .excludes = {"lod"}},
    {"displacement", TSR_KEY_OBJECT_OR_FILE, AT(refinement.displacement),
     "A height map that moves the surface, after any `subdivision`.", .section = &tsr_displacement_section,
     .excludes = {"lod"}},
};

static void set_defaults(void *target) {
    *(draft *)target =
        (draft){.shape = {.radius = 0.5, .height = 1, .divisions = 10}, .refinement.crease = 40};
}

const tsr_section tsr_mesh_section = {TSR_SECTION("mesh", KEYS, draft), set_defaults};

bool tsr_read_model_choice(tsr_reader *reader, const cJSON *value, tsr_model_choice *choice) {
    *choice = (tsr_model_choice){cJSON_GetStringValue(value), cJSON_IsNumber(value)};
    if (choice->is_index) choice->text = tsr_arena_format(&reader->scratch, "%.15g", value->valuedouble);
    return !value || choice->text || tsr_fail_memory(reader->err);
}

/* Text that is the same only for meshes that can share one model. NULL when memory runs out. */
static const char *identity_of(tsr_reader *reader, const char *path, const tsr_model_options *options) {
    const char *identity = tsr_arena_format(&reader->scratch, "%a %s", options->crease, path);
    const tsr_model_choice choices[] = {options->scene, options->variant};
    for (size_t i = 0; identity && i < TSR_COUNT_OF(choices); i++)
        if (choices[i].text)
            identity = tsr_arena_format(&reader->scratch, "#%zu %d %zu %s %s", i, choices[i].is_index,
                                        strlen(choices[i].text), choices[i].text, identity);
    return identity;
}

static tsr_model *borrow_model(tsr_reader *reader, const char *path, const tsr_model_options *options) {
    const char *settings = reader->needs_own_models ? NULL : identity_of(reader, "", options);
    return settings ? tsr_shared_model(reader->loan, path, options, settings) : NULL;
}

static bool load_model(tsr_reader *reader, const cJSON *entry, const draft *read, tsr_asset *asset) {
    const char *path = tsr_find_file(reader, read->file);
    if (!path) return false;
    tsr_model_options options = {.crease = read->refinement.crease,
                                 .threads = reader->threads,
                                 .assets = reader->assets,
                                 .scene_folder = reader->folder,
                                 .keeps_polygons = read->refinement.levels > 0};
    if (!tsr_read_model_choice(reader, read->scene, &options.scene) ||
        !tsr_read_model_choice(reader, read->variant, &options.variant))
        return false;
    /* Refining changes a model, so that it can serve no other mesh. */
    const bool is_shared = !tsr_refines(&read->refinement);
    const char *identity = is_shared ? identity_of(reader, path, &options)
                                     : tsr_arena_format(&reader->scratch, "mesh %s", entry->string);
    tsr_name *known = identity ? tsr_names_enter(&reader->models, identity) : NULL;
    if (!known) return tsr_fail_memory(reader->err);
    if (!known->item) {
        tsr_model *model = is_shared ? borrow_model(reader, path, &options) : NULL;
        if (!model) model = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *model);
        if (!model || !TSR_LIST_PUSH(&reader->scene->models, model)) return tsr_fail_memory(reader->err);
        if (!model->is_lent && !tsr_model_load(path, &options, model, reader->err))
            return tsr_fail_within(reader->document, read->file);
        for (size_t i = 0; i < model->warnings.messages.count; i++)
            if (!tsr_warn(&reader->scene->warnings, reader->err, "%s", model->warnings.messages.items[i]))
                return false;
        known->item = model;
    }
    asset->model = known->item;
    return true;
}

static bool build_shape(tsr_reader *reader, const cJSON *entry, tsr_shape shape, tsr_geometry *geometry) {
    const cJSON *tube = tsr_member(entry, "tube_radius");
    if (!shape.segments) shape.segments = USUAL_SEGMENTS;
    if (!tube) shape.tube_radius = 0.4 * shape.radius;
    if (shape.tube_radius > shape.radius)
        return tsr_fail_at(
            reader->document, tsr_document_culprit(reader->document, tube, tsr_member(entry, "radius")),
            "expected \"tube_radius\" (%g) to be at most \"radius\" (%g)", shape.tube_radius, shape.radius);
    return tsr_shape_build(&shape, &reader->scene->arena, geometry, reader->err);
}

static bool build_mesh(tsr_reader *reader, const cJSON *entry, const draft *read, tsr_asset *asset) {
    tsr_arena *arena = &reader->scene->arena;
    tsr_geometry *geometry = tsr_arena_alloc(arena, 1, sizeof *geometry);
    tsr_part *part = tsr_arena_alloc(arena, 1, sizeof *part);
    tsr_mesh *mesh = tsr_arena_alloc(arena, 1, sizeof *mesh);
    const char *name = tsr_arena_text(arena, entry->string);
    if (!geometry || !part || !mesh || !name) return tsr_fail_memory(reader->err);
    part->geometry = geometry;
    *mesh = (tsr_mesh){.name = name, .parts = part, .part_count = 1};
    asset->mesh = mesh;
    if (read->bezier || read->nurbs) return tsr_read_patches(reader, entry, read->shape.segments, geometry);
    if (read->terrain) return tsr_read_terrain(reader, read->terrain, geometry);
    if (!read->written.positions) return build_shape(reader, entry, read->shape, geometry);
    return tsr_read_inline_mesh(reader->document, &read->written, arena, geometry) &&
           (geometry->normals || geometry->type != TSR_TRIANGLES ||
            tsr_geometry_add_normals(geometry, read->refinement.crease, reader->threads, arena, reader->err));
}

static bool check_segments(const tsr_document *document, const cJSON *segments, const draft *read) {
    if (!segments || read->bezier || read->nurbs) return true;
    if (!(TSR_BIT(read->shape.type) & ROUND))
        return tsr_fail_at(document, segments,
                           "applies only to \"bezier\" and \"nurbs\", and where \"shape\" is %s",
                           tsr_key_list_choices(KEYS, ROUND).text);
    tsr_key key = *tsr_find_key(&tsr_mesh_section, "segments");
    key.range.min = LEAST_SEGMENTS;
    return read->shape.segments >= LEAST_SEGMENTS ||
           tsr_fail_expected(document, segments, tsr_key_describe(&key).text);
}

bool tsr_read_mesh(tsr_reader *reader, const cJSON *entry) {
    draft read;
    if (!tsr_read_object(reader->document, entry, &tsr_mesh_section, &read)) return false;
    if (!read.file && !read.written.positions && !tsr_member(entry, "shape") && !read.bezier && !read.nurbs &&
        !read.terrain && !read.lod)
        return tsr_fail_at(
            reader->document, entry,
            "expected \"file\", \"shape\", \"positions\", \"bezier\", \"nurbs\", \"terrain\" or \"lod\" in it");
    if (!check_segments(reader->document, tsr_member(entry, "segments"), &read)) return false;
    read.written.keeps_polygons = read.refinement.levels > 0;
    tsr_name *name = tsr_names_enter(&reader->meshes, entry->string);
    tsr_asset *asset = tsr_arena_alloc(&reader->scratch, 1, sizeof *asset);
    if (!name || !asset) return tsr_fail_memory(reader->err);
    name->item = asset;
    if (read.lod) return true;
    return (read.file ? load_model : build_mesh)(reader, entry, &read, asset) &&
           (!tsr_refines(&read.refinement) || tsr_refine_asset(reader, entry, &read.refinement, asset));
}
