#include "fuzz/trial.h"

#include "fuzz/thrift.h"
#include "image/apng_reader.h"
#include "import/json.h"
#include "import/outline.h"
#include "render/data.h"
#include "support/support.h"

#include <glob.h>
#include <isa-l/crc.h>
#include <limits.h>
#include <stdio.h>
#include <tessera/summary.h>

static const char *folder;

/* scratch_file() keeps each path, which a fuzzer would take for a leak. */
static void put_file(const char *name, tsr_bytes contents, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s%s", folder, name);
    write_file(path, contents.data, contents.size);
}

static void prepare_folder(void) {
    folder = scratch_path("");
    glob_t found;
    assert_int_equal(glob(SAMPLE_FOLDER "/assets/*", 0, NULL, &found), 0);
    tsr_arena arena = {0};
    for (size_t i = 0; i < found.gl_pathc; i++) {
        tsr_bytes contents;
        assert_true(tsr_file_read(found.gl_pathv[i], &arena, &contents, &(tsr_error){0}));
        scratch_file(tsr_path_name(found.gl_pathv[i]), contents.data, contents.size);
    }
    tsr_arena_free(&arena);
    globfree(&found);
}

static bool draw_frames(const tsr_scene *scene, tsr_renderer *renderer, size_t choice, tsr_error *err) {
    const int last = tsr_scene_frame_count(scene) - 1;
    tsr_image image = {0};
    tsr_summary summary = {0};
    tsr_data data = {0};
    const bool ok = tsr_render_frame(renderer, last / 2, &image, err) &&
                    (!last || tsr_render_frame(renderer, last, &image, err)) &&
                    tsr_scene_summarize(scene, 0, &summary, err) &&
                    (choice % 4 > TSR_DATA_DRAWS || tsr_render_data(renderer, 0, choice % 4, &data, err));
    tsr_data_free(&data);
    tsr_summary_free(&summary);
    tsr_image_free(&image);
    return ok;
}

/* Takes over the scene. A renderer does not know the file, so its caller names it, as the command does. */
static bool draw(tsr_scene *scene, const char *path, size_t choice, tsr_error *err) {
    if (!scene) return false;
    tsr_renderer *renderer = tsr_renderer_create(scene, &(tsr_render_options){1, TSR_ISA_GENERIC}, err);
    const bool ok = renderer && draw_frames(scene, renderer, choice, err);
    tsr_renderer_free(renderer);
    tsr_scene_free(scene);
    return ok || tsr_fail_in(err, "%s", path);
}

static bool draw_text(const char *text, size_t size, const char *name, tsr_error *err) {
    const tsr_load_options options = tsr_load_defaults();
    return draw(tsr_scene_parse(text, size, name, folder, &options, err), name, size, err);
}

static bool run_scene(const char *path, tsr_bytes contents, tsr_error *err) {
    const tsr_load_options options = tsr_load_defaults();
    tsr_arena arena = {0};
    tsr_outline_input(&(tsr_input){.path = path, .name = "input"}, &options, &arena, &(tsr_outline){0});
    tsr_arena_free(&arena);
    cJSON *scene = tsr_json_parse(contents, path, TSR_JSON_WITH_COMMENTS, err);
    if (!scene) return false;
    make_thrifty(scene);
    char *text = cJSON_PrintUnformatted(scene);
    cJSON_Delete(scene);
    const bool ok = draw_text(text, strlen(text), path, err);
    cJSON_free(text);
    return ok;
}

static bool draw_model(const char *path, size_t choice, size_t more_edits, tsr_error *err) {
    static const tsr_edit EDITS[] = {{"output", "{\"width\": 12, \"height\": 9}"},
                                     {"animation", "{\"clip\": 0, \"frames\": 3, \"fps\": 3}"}};
    const tsr_load_options options = {EDITS, 1 + more_edits, .threads = 1};
    return draw(tsr_scene_load(path, &options, err), path, choice, err);
}

static bool run_model(const char *path, tsr_bytes contents, tsr_error *err) {
    return draw_model(path, contents.size, 0, err);
}

static bool run_gltf(const char *path, tsr_bytes contents, tsr_error *err) {
    const bool has_clips = memmem(contents.data, contents.size, "\"channels\"", strlen("\"channels\""));
    return draw_model(path, contents.size, has_clips, err);
}

/* What follows a form feed is the material library. */
static bool run_obj(const char *path, tsr_bytes contents, tsr_error *err) {
    const uint8_t *feed = memchr(contents.data, '\f', contents.size);
    const size_t size = feed ? (size_t)(feed - contents.data) : contents.size, skipped = size + !!feed;
    char library[PATH_MAX];
    write_file(path, contents.data, size);
    put_file("input.mtl", (tsr_bytes){contents.data + skipped, contents.size - skipped}, library);
    return draw_model(path, contents.size, 0, err);
}

#define BOX_SCENE(skin, members)                                                                             \
    "{\"output\": {\"width\": 12, \"height\": 9}, \"meshes\": {\"box\": {\"shape\": \"box\"}},"              \
    "\"nodes\": [{\"mesh\": \"box\", \"material\": \"skin\"}], \"materials\": {\"skin\": {" skin             \
    "}}," members "}"

static bool run_hdr(const char *path, tsr_bytes contents, tsr_error *err) {
    (void)path;
    /* Blurring an environment is slow, so few files get that. */
    const char *scene = crc32_gzip_refl(0, contents.data, contents.size) % 16
                            ? BOX_SCENE("", "\"sky\": \"input.hdr\"")
                            : BOX_SCENE("", "\"environment\": \"input.hdr\"");
    return draw_text(scene, strlen(scene), "scene", err);
}

static bool run_cube(const char *path, tsr_bytes contents, tsr_error *err) {
    static const char SCENE[] = BOX_SCENE("", "\"grade\": {\"lut\": \"input.cube\"}");
    (void)path, (void)contents;
    return draw_text(SCENE, strlen(SCENE), "scene", err);
}

static bool run_png(const char *path, tsr_bytes contents, tsr_error *err) {
    static const char SCENE[] = BOX_SCENE("\"texture\": \"input.png\", \"height_texture\": \"input.png\"",
                                          "\"overlays\": [{\"image\": \"input.png\"}]");
    (void)path, (void)contents;
    return draw_text(SCENE, strlen(SCENE), "scene", err);
}

static bool run_apng(const char *path, tsr_bytes contents, tsr_error *err) {
    tsr_apng_reader reader;
    bool ok = tsr_apng_open(&reader, contents, err);
    for (int frame = 1; ok && frame < reader.frame_count; frame++)
        ok = tsr_apng_read_next(&reader, err);
    tsr_apng_close(&reader);
    return ok || tsr_fail_in(err, "%s", path);
}

const trial_format TRIAL_FORMATS[] = {
    {"scene", "input.json", run_scene, TRIAL_SCENE, true},
    {"gltf", "input.gltf", run_gltf, TRIAL_JSON, true},
    {"glb", "input.glb", run_gltf, TRIAL_GLB, true},
    {"obj", "input.obj", run_obj, TRIAL_LOOSE},
    {"stl", "input.stl", run_model, TRIAL_LOOSE},
    {"ply", "input.ply", run_model, TRIAL_LOOSE},
    {"hdr", "input.hdr", run_hdr, TRIAL_LOOSE, true},
    {"png", "input.png", run_png, TRIAL_PNG, true},
    {"apng", "input.apng", run_apng, TRIAL_PNG, true},
    {"cube", "input.cube", run_cube, TRIAL_LOOSE},
    {NULL},
};

const trial_format *trial_format_named(const char *name) {
    for (const trial_format *format = TRIAL_FORMATS; format->name; format++)
        if (!strcmp(format->name, name)) return format;
    return NULL;
}

trial_outcome trial_run(const trial_format *format, tsr_bytes contents, tsr_error *err) {
    if (!folder) prepare_folder();
    char path[PATH_MAX];
    put_file(format->file_name, contents, path);
    *err = (tsr_error){0};
    if (format->run(path, contents, err)) return TRIAL_DRAWN;
    return err->status != TSR_OK && strstr(err->message, "input.") ? TRIAL_REFUSED : TRIAL_BADLY_REFUSED;
}
