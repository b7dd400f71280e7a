#include "render/viewpoints.h"

#include "import/model.h"
#include "import/scene/reader.h"

#include <cJSON.h>
#include <string.h>

typedef struct multiplying {
    tsr_input_list *list;
    const tsr_input *input;
    tsr_arena *arena;
    tsr_names cameras; /* those added */
} multiplying;

const char *tsr_view_as_file_name(tsr_arena *arena, const char *name) {
    char *safe = tsr_arena_text(arena, name[0] ? name : "_");
    for (char *c = safe; c && *c; c++)
        if (*c == '/' || (unsigned char)*c < ' ' || (*c == '.' && c == safe)) *c = '_';
    return safe;
}

static bool add_view(multiplying *self, const char *name, tsr_edit edit) {
    tsr_input copy = *self->input;
    copy.view = tsr_view_as_file_name(self->arena, name);
    copy.name = copy.view ? tsr_arena_format(self->arena, "%s-%s", copy.name, copy.view) : NULL;
    copy.view_edit = edit;
    return copy.name && TSR_LIST_PUSH(self->list, copy);
}

static const char *as_json(tsr_arena *arena, const char *text) {
    char *printed = cJSON_PrintUnformatted(&(cJSON){.type = cJSON_String, .valuestring = (char *)text});
    const char *kept = printed ? tsr_arena_text(arena, printed) : NULL;
    cJSON_free(printed);
    return kept;
}

static bool add_camera(multiplying *self, const char *name) {
    const char *value = as_json(self->arena, name);
    const tsr_name *entry = value ? tsr_names_enter(&self->cameras, value) : NULL;
    return entry && (entry->uses > 1 || add_view(self, name, (tsr_edit){"camera", value, "--all-cameras"}));
}

/* A model that does not load has no cameras, and fails later as any input does. */
static bool add_model_cameras(multiplying *self, const tsr_load_options *load) {
    const tsr_model_options options = {.threads = 1, .assets = load->assets};
    tsr_model model = {0};
    tsr_error ignored;
    const bool is_read = tsr_model_load(self->input->path, &options, &model, &ignored);
    bool ok = true;
    for (size_t i = 0; ok && is_read && i < model.graph.cameras.count; i++)
        ok = add_camera(self, model.graph.cameras.items[i].name);
    tsr_model_free(&model);
    return ok;
}

static bool add_all_cameras(multiplying *self, const tsr_load_options *load) {
    const tsr_outline *outline = &self->input->outline;
    for (size_t i = 0; i < outline->camera_count; i++)
        if (!add_camera(self, outline->cameras[i])) return false;
    return !tsr_is_model_path(self->input->path) || add_model_cameras(self, load);
}

bool tsr_add_viewpoints(tsr_input_list *list, const tsr_input *input, const tsr_viewpoints *viewpoints,
                        const tsr_load_options *load, tsr_arena *arena) {
    if (input->problem) return TSR_LIST_PUSH(list, *input);
    multiplying self = {list, input, arena};
    const size_t first = list->count;
    bool ok = !viewpoints->has_all_cameras || add_all_cameras(&self, load);
    for (size_t i = 0; ok && i < viewpoints->count; i++)
        ok = add_view(&self, viewpoints->items[i].name, viewpoints->items[i].edit);
    tsr_names_free(&self.cameras);
    return ok && (list->count > first || TSR_LIST_PUSH(list, *input));
}

int tsr_name_length_without_view(const tsr_input *input) {
    return (int)(strlen(input->name) - (input->view ? strlen(input->view) + 1 : 0));
}

bool tsr_enter_camera_views(tsr_names *names, const tsr_job *job) {
    tsr_arena *arena = &names->arena;
    const char *plain =
        tsr_arena_format(arena, "%.*s", tsr_name_length_without_view(job->input), job->input->name);
    if (!plain || !tsr_names_enter(names, plain)) return false;
    const tsr_graph *graph = &job->scene->graph;
    for (size_t i = 0; i < graph->cameras.count; i++) {
        const char *view = tsr_view_as_file_name(arena, graph->cameras.items[i].name);
        const char *name = view ? tsr_arena_format(arena, "%s-%s", plain, view) : NULL;
        if (!name || !tsr_names_enter(names, name)) return false;
    }
    return true;
}

bool tsr_is_side(const char *text) {
    for (const char *const *side = tsr_find_key(&tsr_view_section, "side")->choices; *side; side++)
        if (strcmp(text, *side) == 0) return true;
    return false;
}
