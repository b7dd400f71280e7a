/* The top level of a scene file. */
#include "import/scene/additions.h"
#include "import/scene/effects.h"
#include "import/scene/lod.h"

enum { FORMAT_VERSION = 1 };

typedef struct draft {
    int version;
    tsr_up_axis up_axis;
    const cJSON *view, *environment, *ground;
    const cJSON *decals, *schema;
    const cJSON *sky, *fog;
    const cJSON *output, *camera, *cameras, *lights, *materials, *meshes, *nodes, *animation, *tolerance;
    const cJSON *pens[TSR_PEN_KINDS], *sections;
    tsr_effect_values effects;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key KEYS[] = {
    {"version", TSR_KEY_INTEGER, AT(version), "The version of this format. There is only 1."},
    {"output", TSR_KEY_OBJECT, AT(output), "The picture.", .section = &tsr_output_section},
    {"environment", TSR_KEY_OBJECT_OR_FILE, AT(environment), "Light from all around.",
     .section = &tsr_environment_section, .if_absent = "none, if there are `lights`"},
    {"sky", TSR_KEY_OBJECT_OR_FILE, AT(sky), "Drawn in place of the background, unless that is transparent.",
     .section = &tsr_sky_section, .if_absent = "none"},
    {"fog", TSR_KEY_OBJECT_OR_FLAG, AT(fog), "Hides what is far away.", .section = &tsr_fog_section,
     .if_absent = "`false`"},
    {"ground", TSR_KEY_OBJECT_OR_FLAG, AT(ground),
     "An unseen floor at the lowest point, which keeps only shadows.", .section = &tsr_ground_section,
     .if_absent = "`false`"},
    {"camera", TSR_KEY_TEXT, AT(camera), "The camera to use: one of `cameras`, or a model's own.",
     .if_absent = "the only one in `cameras`, or else `main`"},
    {"cameras", TSR_KEY_OBJECTS_BY_NAME, AT(cameras), "Points of view.", .section = &tsr_camera_section,
     .if_absent = "automatic framing"},
    {"view", TSR_KEY_OBJECT, AT(view), "Frames the scene automatically, in place of any camera.",
     .section = &tsr_view_section},
    {"up_axis", TSR_KEY_CHOICE, AT(up_axis),
     "Up in model files. Each model is turned so that this becomes +Y.",
     TSR_CHOICES([TSR_UP_Y] = "y", [TSR_UP_Z] = "z", [TSR_UP_X] = "x", [TSR_UP_MINUS_Y] = "-y",
                 [TSR_UP_MINUS_Z] = "-z", [TSR_UP_MINUS_X] = "-x")},
    {"lights", TSR_KEY_OBJECTS_BY_NAME, AT(lights),
     "Added up in the order of their names, after the models' own.", .section = &tsr_light_section,
     .if_absent = "the studio's key light, unless `environment` has a file"},
    {"materials", TSR_KEY_OBJECTS_BY_NAME, AT(materials), "For nodes to use.",
     .section = &tsr_material_section},
    {"meshes", TSR_KEY_OBJECTS_BY_NAME, AT(meshes), "For nodes to show, any number of times.",
     .section = &tsr_mesh_section},
    {"nodes", TSR_KEY_LIST, AT(nodes), "What is drawn, and where.", .section = &tsr_node_section},
    {"decals", TSR_KEY_LIST, AT(decals), "Images projected onto surfaces. Each lies over those before it.",
     .section = &tsr_decal_section},
    TSR_PEN_KEYS(draft, "all nodes that do not say otherwise", "`false`"),
    {"sections", TSR_KEY_OBJECTS_BY_NAME, AT(sections), "Planes that cut the scene open.",
     .section = &tsr_section_plane_section},
    {"animation", TSR_KEY_OBJECT, AT(animation), "The frames of a sequence.",
     .section = &tsr_animation_section},
    {"depth_of_field", TSR_KEY_OBJECT_OR_FLAG, AT(effects.depth_of_field), "Blurs what is out of focus.",
     .section = &tsr_depth_of_field_section, .if_absent = "`false`"},
    {"motion_blur", TSR_KEY_OBJECT_OR_FLAG, AT(effects.motion_blur), "Blurs what moves.",
     .section = &tsr_motion_blur_section, .if_absent = "`false`"},
    {"bloom", TSR_KEY_OBJECT_OR_FLAG, AT(effects.bloom), "Makes bright light glow.",
     .section = &tsr_bloom_section, .if_absent = "`false`"},
    {"grade", TSR_KEY_OBJECT, AT(effects.grade), "Changes the colours of the whole picture.",
     .section = &tsr_grade_section, .if_absent = "none"},
    {"overlays", TSR_KEY_LIST, AT(effects.overlays),
     "Text and images on the picture. Each lies over those before it.", .section = &tsr_overlay_section},
    {"tolerance", TSR_KEY_OBJECT, AT(tolerance), "How far `tessera check` lets a frame be from its golden.",
     .section = &tsr_tolerance_section, .if_absent = "exact"},
    {"$schema", TSR_KEY_TEXT, AT(schema),
     "Where an editor finds the [JSON Schema](installing.md#the-json-schema). Tessera ignores it."},
};

static void set_defaults(void *target) {
    ((draft *)target)->version = FORMAT_VERSION;
}

const tsr_section tsr_scene_section = {TSR_SECTION("scene", KEYS, draft), set_defaults};

/* This goes first: a later version's keys would otherwise be reported as mistakes. */
static bool check_version(const tsr_document *document) {
    const cJSON *version = tsr_member(document->root, "version");
    return !cJSON_IsNumber(version) || version->valuedouble == FORMAT_VERSION ||
           tsr_refuse_at(document, version, TSR_ERR_UNSUPPORTED,
                         "expected %d; this build cannot read version %g", FORMAT_VERSION,
                         version->valuedouble);
}

/* A new camera or material that is in use was meant; a light is always in use. */
static bool check_new_names(const tsr_reader *reader, const draft *file) {
    const tsr_scene *scene = reader->scene;
    const cJSON *entry;
    cJSON_ArrayForEach(entry, file->lights) {
        if (!tsr_check_new_name(reader, file->lights, entry)) return false;
    }
    cJSON_ArrayForEach(entry, file->sections) {
        if (!tsr_check_new_name(reader, file->sections, entry)) return false;
    }
    cJSON_ArrayForEach(entry, file->cameras) {
        const bool is_used =
            file->camera && tsr_names_find(&reader->cameras, entry->string)->index == scene->camera;
        if (!is_used && !tsr_check_new_name(reader, file->cameras, entry)) return false;
    }
    cJSON_ArrayForEach(entry, file->materials) {
        const bool is_used = tsr_names_find(&reader->materials, entry->string)->uses > 1;
        if (!is_used && !tsr_check_new_name(reader, file->materials, entry)) return false;
    }
    return true;
}

static bool read_meshes(tsr_reader *reader, const draft *file) {
    reader->needs_own_models =
        reader->loan.store && tsr_maps_normals_of_model(reader, file->nodes, file->meshes);
    return tsr_read_entries(reader, file->meshes, tsr_read_mesh) &&
           tsr_read_entries(reader, file->meshes, tsr_read_lod);
}

static bool read_parts(tsr_reader *reader) {
    draft file;
    if (!check_version(reader->document) ||
        !tsr_read_object(reader->document, reader->document->root, &tsr_scene_section, &file))
        return false;

    reader->up_axis = file.up_axis;
    return tsr_read_output(reader, file.output) && tsr_read_ground(reader, file.ground, file.output) &&
           tsr_read_environment(reader, file.environment, file.lights) &&
           tsr_begin_animation(reader, file.animation) && tsr_read_sky(reader, file.sky) &&
           tsr_read_fog(reader, file.fog) && tsr_read_entries(reader, file.materials, tsr_read_material) &&
           read_meshes(reader, &file) && tsr_read_treatment(reader, file.pens, NULL, &reader->treatment) &&
           tsr_read_nodes(reader, file.nodes) &&
           tsr_read_entries(reader, file.sections, tsr_read_section_plane) &&
           tsr_read_entries(reader, file.lights, tsr_read_light) && tsr_read_decals(reader, file.decals) &&
           tsr_read_entries(reader, file.cameras, tsr_read_camera) &&
           tsr_choose_camera(reader, file.camera, file.view ? NULL : file.cameras) &&
           (!file.view || tsr_read_view(reader, file.view, file.camera)) &&
           tsr_read_effects(reader, &file.effects) && tsr_read_overlays(reader, file.effects.overlays) &&
           tsr_finish_animation(reader, file.animation) && tsr_read_tolerance(reader, file.tolerance) &&
           check_new_names(reader, &file);
}

bool tsr_read_scene(const tsr_document *document, const char *folder, const tsr_load_options *options,
                    tsr_scene *scene) {
    tsr_reader reader = {document,
                         document->err,
                         folder,
                         options->threads,
                         scene,
                         options->assets,
                         .loan = options->loan,
                         .name = options->name};
    const bool ok = read_parts(&reader);
    tsr_names *tables[] = {&reader.materials, &reader.meshes, &reader.nodes,    &reader.all_nodes,
                           &reader.cameras,   &reader.files,  &reader.textures, &reader.models};
    for (size_t i = 0; i < TSR_COUNT_OF(tables); i++)
        tsr_names_free(tables[i]);
    tsr_arena_free(&reader.scratch);
    return ok;
}
