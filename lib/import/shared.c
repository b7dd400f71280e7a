#include "import/shared.h"

#include "base/names.h"
#include "import/asset_path.h"
#include "import/environment_file.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Files of at most this size in all are kept at once, or else just one. */
enum { MAX_KEPT_BYTES = 256 << 20 };

/* One way of loading a file. */
typedef struct variant {
    struct variant *next;
    const char *settings;
    tsr_scene *holder; /* of a model: a scene that shows nothing else, or NULL after a failure */
    tsr_kept_mipmap texture;
} variant;

typedef struct shared_file {
    const char *path; /* as its first user spells it */
    size_t last_user;
    pthread_mutex_t lock; /* for the rest */
    size_t kept_bytes;
    tsr_arena arena;
    tsr_bytes image;
    variant *variants;
    tsr_hdr_levels *panorama;
} shared_file;

struct tsr_shared {
    tsr_names by_key;
    TSR_LIST(shared_file *) files; /* in order of last user */
    size_t released;
    atomic_size_t kept_bytes;
};

/* A link to a model from another folder, or by another name, is another model. */
static bool make_key(const char *path, char key[PATH_MAX]) {
    const char *name = tsr_path_name(path);
    struct stat folder;
    snprintf(key, PATH_MAX, "%.*s.", (int)(name - path), path);
    if (stat(key, &folder)) return false;
    snprintf(key, PATH_MAX, "%jx:%jx/%s", (uintmax_t)folder.st_dev, (uintmax_t)folder.st_ino, name);
    return true;
}

static bool add_file(tsr_shared *shared, const char *key, const char *path, size_t user) {
    tsr_name *known = tsr_names_find(&shared->by_key, key);
    if (!known) {
        shared_file *file = tsr_arena_alloc(&shared->by_key.arena, 1, sizeof *file);
        const char *kept = tsr_arena_text(&shared->by_key.arena, key);
        known = file && kept ? tsr_names_enter(&shared->by_key, kept) : NULL;
        if (!known || !TSR_LIST_PUSH(&shared->files, file)) return false;
        *file = (shared_file){path, .lock = PTHREAD_MUTEX_INITIALIZER};
        known->item = file;
    }
    ((shared_file *)known->item)->last_user = user;
    return true;
}

static bool note_use(tsr_shared *shared, tsr_names *seen, const char *path, size_t user) {
    char key[PATH_MAX];
    if (!make_key(path, key)) return true;
    const tsr_name *earlier = tsr_names_find(seen, key);
    if (earlier) return add_file(shared, key, earlier->item, user);
    const char *kept = tsr_arena_text(&seen->arena, key);
    tsr_name *first = kept ? tsr_names_enter(seen, kept) : NULL;
    if (first) first->item = (char *)path;
    return first;
}

static int by_last_user(const void *left, const void *right) {
    const size_t a = (*(shared_file *const *)left)->last_user, b = (*(shared_file *const *)right)->last_user;
    return (a > b) - (a < b);
}

tsr_shared *tsr_shared_plan(const tsr_input *inputs, size_t count) {
    tsr_shared *shared = tsr_alloc_zeroed(1, sizeof *shared);
    tsr_names seen = {0};
    bool ok = shared;
    for (size_t user = 0; ok && user < count; user++)
        for (size_t i = 0; ok && i < inputs[user].outline.file_count; i++)
            ok = note_use(shared, &seen, inputs[user].outline.files[i], user);
    tsr_names_free(&seen);
    if (ok && shared->files.count)
        qsort(shared->files.items, shared->files.count, sizeof(shared_file *), by_last_user);
    if (ok) return shared;
    tsr_shared_free(shared);
    return NULL;
}

void tsr_shared_release(tsr_shared *shared, size_t count) {
    for (; shared && shared->released < shared->files.count; shared->released++) {
        shared_file *file = shared->files.items[shared->released];
        if (file->last_user >= count) return;
        pthread_mutex_lock(&file->lock);
        for (variant *v = file->variants; v; v = v->next) {
            if (v->holder) v->holder->models.items[0]->is_lent = false;
            tsr_scene_free(v->holder);
            tsr_free(v->texture.mipmap);
        }
        tsr_free(file->panorama);
        tsr_arena_free(&file->arena);
        shared->kept_bytes -= file->kept_bytes;
        file->path = NULL;
        pthread_mutex_unlock(&file->lock);
    }
}

void tsr_shared_free(tsr_shared *shared) {
    if (!shared) return;
    tsr_shared_release(shared, SIZE_MAX);
    tsr_free(shared->files.items);
    tsr_names_free(&shared->by_key);
    tsr_free(shared);
}

static bool make_room(tsr_shared *shared, shared_file *file) {
    struct stat status;
    if (file->kept_bytes) return true;
    if (stat(file->path, &status)) return false;
    const size_t size = (size_t)status.st_size, others = shared->kept_bytes;
    if (others && others + size > MAX_KEPT_BYTES) return false;
    shared->kept_bytes += file->kept_bytes = size;
    return true;
}

/* The file, locked, if it is shared. A scene that was edited after it was outlined may come too late. */
static shared_file *take_file(tsr_loan loan, const char *path) {
    tsr_shared *shared = loan.store;
    char key[PATH_MAX];
    const tsr_name *known =
        shared && shared->files.count && make_key(path, key) ? tsr_names_find(&shared->by_key, key) : NULL;
    if (!known) return NULL;
    shared_file *file = known->item;
    pthread_mutex_lock(&file->lock);
    if (loan.user <= file->last_user && file->path && make_room(shared, file)) return file;
    pthread_mutex_unlock(&file->lock);
    return NULL;
}

/* NULL when memory runs out. */
static variant *enter_variant(shared_file *file, const char *settings, bool *is_new) {
    *is_new = false;
    for (variant *v = file->variants; v; v = v->next)
        if (strcmp(v->settings, settings) == 0) return v;
    variant *fresh = tsr_arena_alloc(&file->arena, 1, sizeof *fresh);
    const char *kept = tsr_arena_text(&file->arena, settings);
    if (!fresh || !kept) return NULL;
    *fresh = (variant){file->variants, kept, .texture.lock = PTHREAD_MUTEX_INITIALIZER};
    *is_new = true;
    return file->variants = fresh;
}

/* Doing without a texture changes a model's materials, so such a model is not shared. */
static tsr_scene *load_holder(const char *path, tsr_model_options options) {
    options.assets.allows_missing = false;
    tsr_scene *holder = tsr_scene_create();
    tsr_model *model = holder ? tsr_arena_alloc(&holder->arena, 1, sizeof *model) : NULL;
    tsr_error ignored;
    if (model && TSR_LIST_PUSH(&holder->models, model) && tsr_model_load(path, &options, model, &ignored) &&
        tsr_graph_graft(&holder->graph, TSR_NONE, &model->graph, &ignored) &&
        tsr_scene_prepare(holder, options.threads, &ignored)) {
        model->is_lent = true;
        return holder;
    }
    tsr_scene_free(holder);
    return NULL;
}

tsr_model *tsr_shared_model(tsr_loan loan, const char *path, const tsr_model_options *options,
                            const char *settings) {
    shared_file *file = take_file(loan, path);
    if (!file) return NULL;
    char bounds[PATH_MAX];
    tsr_extra_asset_folder(path, options, bounds);
    tsr_arena scratch = {0};
    const char *all_settings =
        tsr_arena_format(&scratch, "model %zu %s %s", strlen(bounds), bounds, settings);
    bool is_new = false;
    variant *v = all_settings ? enter_variant(file, all_settings, &is_new) : NULL;
    if (is_new) v->holder = load_holder(file->path, *options);
    pthread_mutex_unlock(&file->lock);
    tsr_arena_free(&scratch);
    return v && v->holder ? v->holder->models.items[0] : NULL;
}

bool tsr_shared_texture(tsr_loan loan, const char *path, tsr_texture *texture) {
    shared_file *file = take_file(loan, path);
    if (!file) return false;
    char settings[TSR_TEXTURE_SETTINGS_SIZE];
    tsr_texture_settings(texture, settings);
    tsr_error ignored;
    bool is_new;
    const bool is_read = file->image.data || tsr_file_read(file->path, &file->arena, &file->image, &ignored);
    variant *v = is_read ? enter_variant(file, settings, &is_new) : NULL;
    if (v) {
        texture->file = file->image;
        texture->kept = &v->texture;
    }
    pthread_mutex_unlock(&file->lock);
    return v;
}

const tsr_hdr_levels *tsr_shared_panorama(tsr_loan loan, const char *path, int threads) {
    shared_file *file = take_file(loan, path);
    if (!file) return NULL;
    tsr_error ignored;
    if (!file->panorama) file->panorama = tsr_environment_load(file->path, threads, &ignored);
    const tsr_hdr_levels *panorama = file->panorama;
    pthread_mutex_unlock(&file->lock);
    return panorama;
}
