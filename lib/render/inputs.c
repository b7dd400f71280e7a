#include "base/file.h"
#include "base/folder.h"
#include "base/limit.h"
#include "base/maths.h"
#include "base/pipe.h"
#include "import/model.h"
#include "import/outline.h"
#include "import/shared.h"
#include "render/viewpoints.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <tessera/inputs.h>

typedef struct tsr_inputs_storage {
    tsr_arena arena;
    tsr_input_list list;
} storage;

static bool ends_with(const char *text, const char *ending) {
    const size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && strcasecmp(text + length - ending_length, ending) == 0;
}

static bool is_scene_path(const char *path) {
    return ends_with(path, ".json") && !ends_with(path, ".schema.json");
}

/* The helpers below are false only when memory runs out. `tail` is the part of the path to name
 * the input after. */
static bool add_input(storage *found, const char *path, const char *tail, const char *folder) {
    const tsr_input input = {
        .path = tsr_arena_text(&found->arena, path),
        .name = tsr_arena_format(&found->arena, "%.*s", (int)(tsr_path_extension(tail) - tail), tail),
        .folder = folder,
    };
    return input.path && input.name && TSR_LIST_PUSH(&found->list, input);
}

static bool add_problem(storage *found, const char *path, const char *what, const char *cause) {
    tsr_error *problem = tsr_arena_alloc(&found->arena, 1, sizeof *problem);
    const char *kept = tsr_arena_text(&found->arena, path);
    if (!problem || !kept) return false;
    tsr_error_set(problem, TSR_ERR_IO, "%s: %s: %s", path, what, cause);
    return TSR_LIST_PUSH(&found->list, (tsr_input){.path = kept, .name = kept, .problem = problem});
}

static bool search(storage *found, const char *folder, tsr_name_test *is_wanted) {
    tsr_found_files files = {0};
    bool ok = tsr_folder_search(folder, is_wanted, &found->arena, &files);
    for (size_t i = 0; ok && i < files.count; i++) {
        const tsr_found_file *file = &files.items[i];
        ok = file->problem ? add_problem(found, file->path, "cannot search", strerror(file->problem))
                           : add_input(found, file->path, file->name, folder);
    }
    tsr_free(files.items);
    return ok;
}

static bool has_file_from(const storage *found, size_t first) {
    for (size_t i = first; i < found->list.count; i++)
        if (!found->list.items[i].problem) return true;
    return false;
}

static bool add_folder(storage *found, const char *folder) {
    const size_t first = found->list.count;
    if (!search(found, folder, is_scene_path)) return false;
    if (has_file_from(found, first)) return true;
    found->list.count = first;
    if (!search(found, folder, tsr_is_model_path)) return false;
    return found->list.count > first ||
           add_problem(found, folder, "nothing to render", "the folder holds no scene file or model");
}

static bool add_standard_input(storage *found) {
    tsr_error *problem = tsr_arena_alloc(&found->arena, 1, sizeof *problem);
    if (!problem) return false;
    tsr_bytes contents = {(const uint8_t *)"", 0};
    const bool is_read = tsr_read_file_or_pipe("-", &found->arena, &contents, problem);
    const tsr_input input = {.path = "-",
                             .name = "stdin",
                             .problem = is_read ? NULL : problem,
                             .text = (const char *)contents.data,
                             .text_size = contents.size};
    return TSR_LIST_PUSH(&found->list, input);
}

static bool add_path(storage *found, const char *path) {
    if (strcmp(path, "-") == 0) return add_standard_input(found);
    struct stat status;
    if (stat(path, &status)) return add_problem(found, path, "cannot read", strerror(errno));
    if (S_ISFIFO(status.st_mode))
        return add_problem(found, path, "cannot read a pipe",
                           "send a scene to standard input, and give - as the input");
    if (!S_ISDIR(status.st_mode)) return add_input(found, path, tsr_path_name(path), NULL);
    const char *folder = tsr_arena_text(&found->arena, path);
    return folder && add_folder(found, folder);
}

bool tsr_inputs_find(const char *const *paths, size_t path_count, tsr_inputs *inputs, tsr_error *err) {
    storage *found = tsr_alloc_zeroed(1, sizeof *found);
    *inputs = (tsr_inputs){.storage = found};
    if (!found) return tsr_fail_memory(err);
    for (size_t i = 0; i < path_count; i++)
        if (!add_path(found, paths[i])) return tsr_fail_memory(err);
    inputs->items = found->list.items;
    inputs->count = found->list.count;
    return true;
}

static int team_for(const storage *found, const tsr_load_options *load) {
    return (int)TSR_MIN((size_t)TSR_CLAMP(load->threads, 1, TSR_MAX_THREADS), found->list.count);
}

static bool outline_all(storage *found, const tsr_load_options *load) {
    bool ok = true;
#pragma omp parallel for schedule(dynamic) num_threads(team_for(found, load)) reduction(&& : ok)
    for (size_t i = 0; i < found->list.count; i++) {
        tsr_input *input = &found->list.items[i];
        ok = ok && tsr_outline_input(input, load, &found->arena, &input->outline);
    }
    return ok;
}

static bool multiply(storage *found, const tsr_load_options *load, const tsr_viewpoints *viewpoints) {
    const tsr_input_list plain = found->list;
    found->list = (tsr_input_list){0};
    bool ok = true;
    for (size_t i = 0; ok && i < plain.count; i++)
        ok = tsr_add_viewpoints(&found->list, &plain.items[i], viewpoints, load, &found->arena);
    tsr_free(plain.items);
    return ok;
}

bool tsr_inputs_plan(tsr_inputs *inputs, const tsr_load_options *load, const tsr_viewpoints *viewpoints,
                     tsr_error *err) {
    storage *found = inputs->storage;
    const bool has_viewpoints = viewpoints->count || viewpoints->has_all_cameras;
    inputs->load = *load;
    inputs->usual_view =
        tsr_view_as_file_name(&found->arena, viewpoints->only_name ? viewpoints->only_name : "default");
    if (!inputs->usual_view) return tsr_fail_memory(err);
    if (!inputs->count || (inputs->count == 1 && !has_viewpoints)) return true;
    const bool ok = outline_all(found, load) && (!has_viewpoints || multiply(found, load, viewpoints));
    inputs->items = found->list.items;
    inputs->count = found->list.count;
    if (ok) inputs->load.loan.store = tsr_shared_plan(inputs->items, inputs->count);
    return inputs->load.loan.store || tsr_fail_memory(err);
}

void tsr_inputs_release(const tsr_inputs *inputs, size_t count) {
    tsr_shared_release(inputs->load.loan.store, count);
}

void tsr_inputs_free(tsr_inputs *inputs) {
    tsr_shared_free(inputs->load.loan.store);
    if (inputs->storage) {
        tsr_arena_free(&inputs->storage->arena);
        tsr_free(inputs->storage->list.items);
        tsr_free(inputs->storage);
    }
    *inputs = (tsr_inputs){0};
}

static tsr_scene *load_scene(const tsr_input *input, const tsr_load_options *options, tsr_error *err) {
    tsr_load_options named = *options;
    named.name = input->name;
    return input->text ? tsr_scene_parse(input->text, input->text_size, "standard input", "", &named, err)
                       : tsr_scene_load(input->path, &named, err);
}

static tsr_scene *load_view(const tsr_input *input, tsr_load_options options, tsr_error *err) {
    tsr_edit *edits = tsr_alloc(options.edit_count + 1, sizeof *edits);
    if (!edits) {
        tsr_fail_memory(err);
        return NULL;
    }
    for (size_t i = 0; i < options.edit_count; i++)
        edits[i] = options.edits[i];
    edits[options.edit_count++] = input->view_edit;
    options.edits = edits;
    tsr_scene *scene = load_scene(input, &options, err);
    tsr_free(edits);
    return scene;
}

tsr_scene *tsr_input_load(const tsr_input *input, const tsr_load_options *options, tsr_error *err) {
    if (input->problem) {
        *err = *input->problem;
        return NULL;
    }
    return input->view ? load_view(input, *options, err) : load_scene(input, options, err);
}
