#include "base/cores.h"
#include "import/model.h"
#include "import/scene/reader.h"

#include <string.h>

tsr_load_options tsr_load_defaults(void) {
    return (tsr_load_options){.threads = 1};
}

static bool fill_scene(tsr_document *document, const char *folder, const tsr_load_options *options,
                       tsr_scene *scene) {
    if (!tsr_check_threads(options->threads, document->err)) return false;
    if (!cJSON_IsObject(document->root))
        return tsr_fail_expected(document, document->root, "a scene, which is an object");
    for (size_t i = 0; i < options->edit_count; i++)
        if (!tsr_document_edit(document, &options->edits[i])) return false;
    scene->allows_missing = options->assets.allows_missing;
    return tsr_read_scene(document, folder, options, scene);
}

/* Takes over the document. */
static tsr_scene *build_scene(tsr_document *document, const char *folder, const tsr_load_options *options) {
    tsr_error *err = document->err;
    tsr_scene *scene = tsr_scene_create();
    const bool is_filled = scene ? fill_scene(document, folder, options, scene) : tsr_fail_memory(err);
    tsr_document_free(document);
    if (is_filled && tsr_scene_prepare(scene, options->threads, err)) return scene;
    if (strncmp(err->message, document->name, strlen(document->name)) != 0)
        tsr_error_prefix(err, "%s", document->name);
    tsr_scene_free(scene);
    return NULL;
}

static cJSON *parse(const char *text, size_t size, const char *name, tsr_error *err) {
    return tsr_json_parse((tsr_bytes){(const uint8_t *)text, size}, name, TSR_JSON_WITH_COMMENTS, err);
}

tsr_scene *tsr_scene_parse(const char *text, size_t size, const char *name, const char *folder,
                           const tsr_load_options *options, tsr_error *err) {
    tsr_document document = {.root = parse(text, size, name, err), .name = name, .err = err};
    return document.root ? build_scene(&document, folder, options) : NULL;
}

static tsr_scene *load_bare_model(const char *path, const tsr_load_options *options, tsr_error *err) {
    static const char SCENE[] =
        "{\"meshes\": {\"model\": {}}, \"nodes\": [{\"name\": \"model\", \"mesh\": \"model\"}]}";
    tsr_document document = {
        .root = parse(SCENE, strlen(SCENE), path, err), .name = path, .is_bare_model = true, .err = err};
    if (!document.root) return NULL;
    if (cJSON_AddStringToObject(tsr_member(document.root, "meshes")->child, "file", path))
        return build_scene(&document, "", options);
    tsr_document_free(&document);
    tsr_fail_memory(err);
    return NULL;
}

tsr_scene *tsr_scene_load(const char *path, const tsr_load_options *options, tsr_error *err) {
    if (tsr_is_model_path(path)) return load_bare_model(path, options, err);
    tsr_arena arena = {0};
    tsr_bytes text;
    tsr_scene *scene = NULL;
    const char *folder = tsr_path_folder(&arena, path);
    if (!folder)
        tsr_fail_memory(err);
    else if (tsr_file_read(path, &arena, &text, err))
        scene = tsr_scene_parse((const char *)text.data, text.size, path, folder, options, err);
    tsr_arena_free(&arena);
    return scene;
}
