/* Only reading a model tells which files it names. A new file replaces nothing, so that survey waits
 * until a job is about to replace one, and then every job that needs it helps with it. */
#include "render/sources.h"

#include "base/file_set.h"
#include "import/model.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Larger inputs are surveyed one at a time, to save memory. */
enum { MAX_BYTES_SIDE_BY_SIDE = 32 << 20, LONGEST_MENTION = 256 };

struct tsr_sources {
    const tsr_inputs *inputs;
    tsr_file_set files, surveyed_models; /* under the lock tsr_sources */
    atomic_size_t next_input;
    pthread_rwlock_t surveying; /* held for reading by those at work */
    atomic_bool is_incomplete;
};

static bool has(const tsr_file_set *set, const char *path) {
    bool found;
#pragma omp critical(tsr_sources)
    found = tsr_file_set_has(set, path);
    return found;
}

/* The helpers are false when memory runs out. */
static bool add_all(tsr_file_set *set, const char *const *paths, size_t count) {
    bool ok = true;
    tsr_error ignored;
#pragma omp critical(tsr_sources)
    for (size_t i = 0; ok && i < count; i++)
        ok = tsr_file_set_add(set, paths[i], &ignored);
    return ok;
}

static bool add_input(tsr_sources *sources, const tsr_input *input) {
    const char *path = input->text ? "/dev/stdin" : input->path;
    return add_all(&sources->files, &path, 1) &&
           add_all(&sources->files, input->outline.files, input->outline.file_count);
}

tsr_sources *tsr_sources_open(const tsr_inputs *inputs, tsr_error *err) {
    tsr_sources *sources = tsr_alloc(1, sizeof *sources);
    if (sources) *sources = (tsr_sources){inputs, .surveying = PTHREAD_RWLOCK_INITIALIZER};
    bool ok = sources;
    for (size_t i = 0; ok && i < inputs->count; i++)
        ok = add_input(sources, &inputs->items[i]);
    if (ok) return sources;
    tsr_sources_free(sources);
    tsr_fail_memory(err);
    return NULL;
}

void tsr_sources_free(tsr_sources *sources) {
    if (!sources) return;
    tsr_file_set_free(&sources->files);
    tsr_file_set_free(&sources->surveyed_models);
    tsr_free(sources);
}

static bool append_new(tsr_path_list *list, tsr_names *seen, const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const tsr_name *name = tsr_names_enter(seen, paths[i]);
        if (!name || (name->uses == 1 && !TSR_LIST_PUSH(list, paths[i]))) return false;
    }
    return true;
}

bool tsr_job_list_files(const tsr_job *job, tsr_path_list *files) {
    const tsr_scene *scene = job->scene;
    tsr_names seen = {0};
    bool ok = job->input->text || append_new(files, &seen, &job->input->path, 1);
    for (size_t i = 0; ok && i < scene->models.count; i++)
        ok = append_new(files, &seen, scene->models.items[i]->files.items,
                        scene->models.items[i]->files.count);
    ok = ok && append_new(files, &seen, scene->files.items, scene->files.count);
    tsr_names_free(&seen);
    return ok;
}

bool tsr_sources_add_job(tsr_sources *sources, const tsr_job *job, tsr_error *err) {
    tsr_path_list files = {0};
    const bool ok = tsr_job_list_files(job, &files) && add_all(&sources->files, files.items, files.count);
    tsr_free(files.items);
    return ok || tsr_fail_memory(err);
}

bool tsr_sources_know(const tsr_sources *sources, const char *path) {
    return has(&sources->files, path);
}

/* A name may have spaces in it or before it, so each word up to `end` is tried as its first. */
static bool add_mention(tsr_sources *sources, const char *folder, const char *text, const char *end) {
    bool ok = true;
    for (const char *start = end - 1; ok && end - start < LONGEST_MENTION; start--) {
        const bool is_first = start == text || (unsigned char)start[-1] < ' ' || strchr("\">", start[-1]);
        if (!is_first && start[-1] != ' ') continue;
        tsr_arena arena = {0};
        const char *name = tsr_arena_format(&arena, "%.*s", (int)(end - start), start);
        const char *path = name ? tsr_path_join(&arena, folder, name) : NULL;
        ok = path && add_all(&sources->files, &path, 1);
        tsr_arena_free(&arena);
        if (is_first) break;
    }
    return ok;
}

/* The text of a file shows its pictures also where a mistake or a choice keeps them from being read. */
static bool add_mentioned_pictures(tsr_sources *sources, const char *path) {
    static const char ENDING[] = ".png";
    tsr_arena arena = {0};
    tsr_bytes file = {0};
    tsr_error err;
    const char *folder = tsr_path_folder(&arena, path);
    bool ok = folder && (tsr_file_read(path, &arena, &file, &err) || err.status != TSR_ERR_MEMORY);
    const char *text = (const char *)file.data;
    for (size_t i = 0; ok && i < file.size; i++)
        if (text[i] == '.' && strncasecmp(text + i, ENDING, strlen(ENDING)) == 0)
            ok = add_mention(sources, folder, text, text + i + strlen(ENDING));
    tsr_arena_free(&arena);
    return ok;
}

static bool survey_model(tsr_sources *sources, const char *path, const char *scene_folder) {
    if (!tsr_is_model_path(path) || has(&sources->surveyed_models, path)) return true;
    tsr_model_options options = {.threads = 1,
                                 .assets = sources->inputs->load.assets,
                                 .scene_folder = scene_folder,
                                 .only_lists_files = true};
    options.assets.allows_missing = true;
    tsr_model model = {0};
    tsr_error err;
    const bool is_read = tsr_model_load(path, &options, &model, &err);
    bool ok = add_all(&sources->files, model.files.items, model.files.count);
    for (size_t i = 0; ok && !is_read && i < model.files.count; i++)
        ok = add_mentioned_pictures(sources, model.files.items[i]);
    /* A file that was out of bounds may be within those of another scene. */
    if (is_read && !model.warnings.messages.count) ok = ok && add_all(&sources->surveyed_models, &path, 1);
    tsr_model_free(&model);
    return ok;
}

static void survey_input(tsr_sources *sources, const tsr_input *input) {
    tsr_arena arena = {0};
    const char *folder = tsr_path_folder(&arena, input->path);
    bool ok = folder && (!input->outline.is_garbled || add_mentioned_pictures(sources, input->path));
    for (size_t i = 0; ok && i < input->outline.file_count; i++)
        ok = survey_model(sources, input->outline.files[i], folder) &&
             (!input->outline.chooses_in_model || add_mentioned_pictures(sources, input->outline.files[i]));
    if (!ok) sources->is_incomplete = true;
    tsr_arena_free(&arena);
}

static void help_with_survey(tsr_sources *sources) {
    const tsr_inputs *inputs = sources->inputs;
    for (size_t i; (i = sources->next_input++) < inputs->count;) {
        if (inputs->items[i].outline.bytes <= MAX_BYTES_SIDE_BY_SIDE) {
            survey_input(sources, &inputs->items[i]);
            continue;
        }
#pragma omp critical(tsr_large_survey)
        survey_input(sources, &inputs->items[i]);
    }
}

static void finish_survey(tsr_sources *sources, int threads) {
    if (sources->next_input < sources->inputs->count) {
        pthread_rwlock_rdlock(&sources->surveying);
#pragma omp parallel num_threads(threads)
        help_with_survey(sources);
        pthread_rwlock_unlock(&sources->surveying);
    }
    /* Waits for the other helpers. */
    pthread_rwlock_wrlock(&sources->surveying);
    pthread_rwlock_unlock(&sources->surveying);
}

bool tsr_sources_hold(tsr_sources *sources, const char *path, int threads) {
    if (access(path, F_OK)) return false;
    /* The scene of a lone input has been added by the time that it writes. */
    if (sources->inputs->count > 1) finish_survey(sources, threads);
    return sources->is_incomplete || tsr_sources_know(sources, path);
}
