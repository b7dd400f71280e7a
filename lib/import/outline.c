#include "import/outline.h"

#include "base/limit.h"
#include "base/names.h"
#include "import/asset_path.h"
#include "import/scene/document.h"

#include <string.h>
#include <sys/stat.h>

typedef struct outlining {
    tsr_outline *outline;
    const char *folder;
    tsr_arena scratch;
    tsr_names seen;
    tsr_path_list files, cameras;
} outlining;

static bool add_if_file(outlining *self, const char *path) {
    const tsr_name *name = path ? tsr_names_enter(&self->seen, path) : NULL;
    struct stat status;
    if (!name || name->uses > 1 || stat(path, &status) || !S_ISREG(status.st_mode)) return name;
    self->outline->bytes += (size_t)status.st_size;
    return TSR_LIST_PUSH(&self->files, path);
}

/* Any string may name a file, also one under a misspelt key. The parser limits the depth. */
static bool add_files(outlining *self, const cJSON *value) {
    if (cJSON_IsString(value) && strchr(value->valuestring, '.'))
        return add_if_file(self, tsr_scene_file_path(&self->scratch, self->folder, value->valuestring));
    for (const cJSON *child = value->child; child; child = child->next)
        if (!add_files(self, child)) return false;
    return true;
}

static bool add_cameras(outlining *self, const cJSON *cameras) {
    for (const cJSON *camera = cJSON_IsObject(cameras) ? cameras->child : NULL; camera; camera = camera->next)
        if (!TSR_LIST_PUSH(&self->cameras, camera->string)) return false;
    return true;
}

static bool keep(const tsr_path_list *list, tsr_arena *arena, const char *const **items, size_t *count) {
    if (!list->count) return true;
    const char **kept = tsr_arena_alloc(arena, list->count, sizeof *kept);
    *items = kept;
    for (; kept && *count < list->count; ++*count) {
        kept[*count] = tsr_arena_text(arena, list->items[*count]);
        if (!kept[*count]) return false;
    }
    return kept;
}

static bool chooses_in_model(const cJSON *meshes) {
    const cJSON *mesh;
    cJSON_ArrayForEach(mesh, meshes) {
        if (tsr_member(mesh, "scene") || tsr_member(mesh, "variant")) return true;
    }
    return false;
}

static int count_in(const cJSON *object, const char *key, int if_absent) {
    const cJSON *value = tsr_member(object, key);
    return cJSON_IsNumber(value) && value->valueint >= 1 && value->valueint <= TSR_MAX_FRAMES
               ? value->valueint
               : if_absent;
}

static void measure(const cJSON *root, tsr_outline *outline) {
    const cJSON *animation = tsr_member(root, "animation"), *output = tsr_member(root, "output");
    const tsr_output usual = tsr_output_defaults();
    const double supersample = count_in(output, "supersample", usual.supersample);
    outline->frames = animation ? count_in(animation, "frames", 0) : 1;
    outline->pixels = supersample * supersample * count_in(output, "width", usual.width) *
                      count_in(output, "height", usual.height);
}

static cJSON *read_document(outlining *self, const tsr_input *input, tsr_error *err) {
    if (tsr_is_model_path(input->path)) return cJSON_CreateObject();
    tsr_bytes text = {(const uint8_t *)input->text, input->text_size};
    if (!input->text && !tsr_file_read(input->path, &self->scratch, &text, err)) return NULL;
    self->outline->bytes += text.size;
    return tsr_json_parse(text, input->path, TSR_JSON_WITH_COMMENTS, err);
}

bool tsr_outline_input(const tsr_input *input, const tsr_load_options *options, tsr_arena *arena,
                       tsr_outline *outline) {
    *outline = (tsr_outline){.frames = 1};
    if (input->problem) return true;
    tsr_error err = {0};
    outlining self = {outline};
    const bool is_model = tsr_is_model_path(input->path);
    self.folder = is_model ? "" : tsr_path_folder(&self.scratch, input->path);
    tsr_document document = {read_document(&self, input, &err), input->path, .err = &err};
    outline->is_garbled = !cJSON_IsObject(document.root);
    bool ok = self.folder && (!is_model || add_if_file(&self, input->path));
    if (ok && !outline->is_garbled) {
        for (size_t i = 0; i < options->edit_count; i++)
            tsr_document_edit(&document, &options->edits[i]);
        measure(document.root, outline);
        outline->chooses_in_model = chooses_in_model(tsr_member(document.root, "meshes"));
        ok = add_files(&self, document.root) && add_cameras(&self, tsr_member(document.root, "cameras"));
    }
#pragma omp critical(tsr_outline_arena)
    ok = ok && keep(&self.files, arena, &outline->files, &outline->file_count) &&
         keep(&self.cameras, arena, &outline->cameras, &outline->camera_count);
    tsr_document_free(&document);
    tsr_free(self.files.items);
    tsr_free(self.cameras.items);
    tsr_names_free(&self.seen);
    tsr_arena_free(&self.scratch);
    return ok && err.status != TSR_ERR_MEMORY;
}
