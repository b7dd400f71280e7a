/* What the parts of the scene reader share. Each part keeps its key tables beside its code. */
#ifndef TSR_IMPORT_SCENE_READER_H
#define TSR_IMPORT_SCENE_READER_H

#include "base/names.h"
#include "import/model.h"
#include "import/scene/schema.h"

/* What a name in `meshes` stands for: one of the three. */
typedef struct tsr_asset {
    const tsr_mesh *mesh;
    const tsr_model *model;
    const struct tsr_lod_asset *lod;
} tsr_asset;

typedef enum tsr_up_axis {
    TSR_UP_Y,
    TSR_UP_Z,
    TSR_UP_X,
    TSR_UP_MINUS_Y,
    TSR_UP_MINUS_Z,
    TSR_UP_MINUS_X
} tsr_up_axis;

/* What the animation and the things that move tell each other. */
typedef struct tsr_timing {
    const cJSON *clip; /* for the models that choose none */
    bool is_clip_played;
    bool is_fixed_turntable; /* one whose frames do not follow the clips */
    double frames_needed;
} tsr_timing;

typedef struct tsr_reader {
    const tsr_document *document;
    tsr_error *err;
    const char *folder;
    int threads;
    tsr_scene *scene;
    tsr_asset_policy assets;
    tsr_arena scratch;   /* lasts while the scene is read */
    tsr_up_axis up_axis; /* of the models */
    tsr_loan loan;
    bool needs_own_models;                 /* because it may add tangents to them */
    const struct tsr_treatment *treatment; /* that the top nodes inherit */
    const char *name;                      /* as in tsr_load_options */

    tsr_names materials;               /* tsr_material * */
    tsr_names meshes;                  /* tsr_asset * */
    tsr_names nodes, all_nodes;        /* indices; the second adds the models' nodes, when first needed */
    tsr_names cameras;                 /* indices */
    tsr_names files, textures, models; /* what is loaded already, by path and settings */
    tsr_timing timing;
} tsr_reader;

extern const tsr_section tsr_output_section, tsr_animation_section, tsr_camera_section, tsr_light_section,
    tsr_material_section, tsr_texture_section, tsr_mesh_section, tsr_node_section, tsr_tolerance_section,
    tsr_view_section, tsr_environment_section, tsr_ground_section;
extern const tsr_section tsr_sky_section, tsr_fog_section;

/* Fills an empty scene, which then has to be prepared. Files are found relative to `folder`. */
bool tsr_read_scene(const tsr_document *document, const char *folder, const tsr_load_options *options,
                    tsr_scene *scene);

/* Each of these reads one member of an object of names. */
typedef bool tsr_entry_reader(tsr_reader *reader, const cJSON *entry);
tsr_entry_reader tsr_read_material, tsr_read_mesh, tsr_read_camera, tsr_read_light;

/* Reads the entries in the order of their names. Here and below, a NULL value is an absent key. */
bool tsr_read_entries(tsr_reader *reader, const cJSON *entries, tsr_entry_reader *read);

bool tsr_read_output(tsr_reader *reader, const cJSON *output);
bool tsr_read_ground(tsr_reader *reader, const cJSON *value, const cJSON *output);
bool tsr_read_environment(tsr_reader *reader, const cJSON *value, bool has_lights);
bool tsr_read_sky(tsr_reader *reader, const cJSON *value); /* after the environment */
bool tsr_read_fog(tsr_reader *reader, const cJSON *value);
bool tsr_read_tolerance(tsr_reader *reader, const cJSON *object);
bool tsr_read_nodes(tsr_reader *reader, const cJSON *nodes);
bool tsr_read_texture(tsr_reader *reader, const cJSON *value, bool is_color, tsr_texture **texture);

/* The same, where `kind` gives `is_color`, `make_image` and the default wrapping. */
bool tsr_read_texture_like(tsr_reader *reader, const cJSON *value, const tsr_texture *kind,
                           tsr_texture **texture);

/* The same, for a texture that no material holds. The scene prepares it with the others. */
bool tsr_read_loose_texture(tsr_reader *reader, const cJSON *value, const tsr_texture *kind,
                            tsr_texture **texture);

/* Once the nodes are read. */
bool tsr_read_decals(tsr_reader *reader, const cJSON *list);
extern const tsr_section tsr_decal_section;

/* Leaves *material alone for an absent name. */
bool tsr_find_material(const tsr_reader *reader, const cJSON *name, const tsr_material **material);

/* Adds a copy of the model's graph below a node, turned upright. The message does not say where. */
bool tsr_add_model(tsr_reader *reader, int parent, const tsr_model *model);

/* Whether one of the nodes may put a normal or height map on a model, once the materials are read. It is
 * also true if memory runs out. */
bool tsr_maps_normals_of_model(const tsr_reader *reader, const cJSON *nodes, const cJSON *meshes);

/* With neither a name nor `cameras`, it chooses none. */
bool tsr_choose_camera(tsr_reader *reader, const cJSON *name, const cJSON *cameras);

/* Replaces the chosen camera, unless an edit named that one. `view` is not NULL. */
bool tsr_read_view(tsr_reader *reader, const cJSON *view, const cJSON *camera_name);

/* The first comes before anything that may move is read, and the second after. */
bool tsr_begin_animation(tsr_reader *reader, const cJSON *animation);
bool tsr_finish_animation(tsr_reader *reader, const cJSON *animation);

/* Unless the frames are stated, makes them go on until this time has been shown. */
void tsr_animation_reaches(tsr_reader *reader, double seconds);

/* From the value of a TSR_KEY_NAME_OR_INDEX. */
bool tsr_read_model_choice(tsr_reader *reader, const cJSON *value, tsr_model_choice *choice);

/* The node that `name` stands for, once the nodes are read; TSR_NONE for an absent name. */
bool tsr_find_node(tsr_reader *reader, const cJSON *name, int *index);

/* The entry that `name` stands for, or else NULL and an error that calls it a `noun`. */
tsr_name *tsr_find_name(const tsr_reader *reader, const tsr_names *names, const char *noun,
                        const cJSON *name);

/* Refuses an entry that an edit's path brought into being by misspelling another's name. */
bool tsr_check_new_name(const tsr_reader *reader, const cJSON *entries, const cJSON *entry);

/* The path of the file that `name` stands for, in the scratch arena, or else NULL and an error. */
const char *tsr_find_file(tsr_reader *reader, const cJSON *name);

/* The same in the scene's arena, and added to its `files`. */
const char *tsr_use_file(tsr_reader *reader, const cJSON *name);

#endif
