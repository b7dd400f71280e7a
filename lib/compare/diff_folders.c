#include "base/cores.h"
#include "base/folder.h"
#include "base/maths.h"
#include "base/stamp.h"
#include "compare/diff_files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct tsr_folder_diff_storage {
    tsr_arena arena;
    TSR_LIST(tsr_folder_entry) entries;
} storage;

/* To pass over these would call two folders of different renders the same. */
static bool is_undecoded_name(const char *name) {
    return tsr_path_has_any_extension(name, (const char *[]){"gif", "y4m", "raw", "pfm", "hdr", NULL});
}

static bool is_image_name(const char *name) {
    return is_undecoded_name(name) ||
           tsr_path_has_any_extension(
               name, (const char *[]){"png", "apng", "jpg", "jpeg", "webp", "bmp", "tga", NULL});
}

static bool add_file(storage *all, tsr_names *seen, const tsr_found_file *file, int side, tsr_error *err) {
    if (file->problem)
        return tsr_fail(err, TSR_ERR_IO, "%s: cannot search: %s", file->path, strerror(file->problem));
    tsr_name *name = tsr_names_enter(seen, file->name);
    if (!name) return tsr_fail_memory(err);
    if (name->uses == 1) {
        name->index = (int)all->entries.count;
        if (!TSR_LIST_PUSH(&all->entries, (tsr_folder_entry){file->name})) return tsr_fail_memory(err);
    }
    all->entries.items[name->index].paths[side] = file->path;
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const tsr_folder_entry *)a)->name, ((const tsr_folder_entry *)b)->name);
}

static bool find_entries(storage *all, const char *const folders[2], tsr_error *err) {
    tsr_names seen = {0};
    tsr_found_files files = {0};
    bool ok = true;
    for (int side = 0; ok && side < 2; side++) {
        files.count = 0;
        ok = tsr_folder_search(folders[side], is_image_name, &all->arena, &files) || tsr_fail_memory(err);
        for (size_t i = 0; ok && i < files.count; i++)
            ok = add_file(all, &seen, &files.items[i], side, err);
    }
    tsr_free(files.items);
    tsr_names_free(&seen);
    if (!ok) return false;
    if (!all->entries.count)
        return tsr_fail(err, TSR_ERR_INVALID, "nothing to compare: neither %s nor %s holds an image",
                        folders[0], folders[1]);
    qsort(all->entries.items, all->entries.count, sizeof(tsr_folder_entry), compare_names);
    return true;
}

/* Diff images there would be compared by the next run. A hidden folder is not searched, so it may
 * be inside. */
static bool check_is_outside(storage *all, const char *folder, const tsr_file_set *inputs, tsr_error *err) {
    for (const char *path = folder; path; path = tsr_path_folder(&all->arena, path)) {
        const char *name = tsr_path_name(path);
        if (tsr_file_set_has(inputs, path[0] ? path : "."))
            return tsr_fail(err, TSR_ERR_INVALID, "%s: diff images cannot go in a folder that is compared",
                            folder);
        if (!path[0] || strcmp(path, "/") == 0 || (name[0] == '.' && name[1])) return true;
    }
    return tsr_fail_memory(err);
}

static bool name_drawing(storage *all, tsr_folder_entry *entry, const char *folder, tsr_names *taken,
                         tsr_error *err) {
    const char *name = tsr_arena_format(&all->arena, "%s%s", entry->name,
                                        tsr_path_has_extension(entry->name, "png") ? "" : ".png");
    entry->drawing_path = name ? tsr_path_join(&all->arena, folder, name) : NULL;
    const tsr_name *use = entry->drawing_path ? tsr_names_enter(taken, name) : NULL;
    if (!use) return tsr_fail_memory(err);
    return use->uses == 1 ||
           tsr_fail(err, TSR_ERR_INVALID, "two pairs would share the diff image %s", entry->drawing_path);
}

static bool name_drawings(storage *all, const char *const folders[2], const char *folder,
                          const char *mask_path, tsr_error *err) {
    tsr_folder_entry *entries = all->entries.items;
    tsr_file_set inputs = {0};
    tsr_names taken = {0};
    bool ok = !mask_path || tsr_file_set_add(&inputs, mask_path, err);
    for (int side = 0; ok && side < 2; side++) {
        ok = tsr_file_set_add(&inputs, folders[side], err);
        for (size_t i = 0; ok && i < all->entries.count; i++)
            ok = !entries[i].paths[side] || tsr_file_set_add(&inputs, entries[i].paths[side], err);
    }
    ok = ok && check_is_outside(all, folder, &inputs, err);
    for (size_t i = 0; ok && i < all->entries.count; i++)
        ok = name_drawing(all, &entries[i], folder, &taken, err) &&
             tsr_check_drawing_path(entries[i].drawing_path, &inputs, err);
    tsr_names_free(&taken);
    tsr_file_set_free(&inputs);
    return ok;
}

static const tsr_error *keep_problem(storage *all, const tsr_error *problem) {
    static const tsr_error NO_MEMORY = {TSR_ERR_MEMORY, "out of memory"};
    tsr_error *kept;
#pragma omp critical(tsr_folder_diff)
    kept = tsr_arena_alloc(&all->arena, 1, sizeof *kept);
    return kept ? memcpy(kept, problem, sizeof *kept) : &NO_MEMORY;
}

static bool expect_same_bytes(const char *const paths[2], tsr_error *err) {
    uint64_t checksums[2] = {0};
    for (int side = 0; side < 2; side++)
        if (!tsr_checksum_file(paths[side], &checksums[side]))
            return tsr_fail(err, TSR_ERR_IO, "%s: cannot read: %s", paths[side], strerror(errno));
    return checksums[0] == checksums[1] ||
           tsr_fail(
               err, TSR_ERR_UNSUPPORTED,
               "%s and %s are not the same file, and their pixels cannot be compared; render them as PNG or APNG",
               paths[0], paths[1]);
}

static void diff_entry(storage *all, tsr_folder_entry *entry, tsr_file_differ *differ,
                       const tsr_compare_options *options) {
    const tsr_file_pair pair = {entry->paths, entry->drawing_path, .is_in_folder = true};
    tsr_error problem;
    if (entry->paths[0] && entry->paths[1] &&
        !(is_undecoded_name(entry->name)
              ? expect_same_bytes(entry->paths, &problem)
              : tsr_diff_pair(differ, pair, options, &entry->comparison, &problem)))
        entry->problem = keep_problem(all, &problem);
    if (entry->problem || !entry->comparison.failures) entry->drawing_path = NULL;
}

static void diff_entries(storage *all, const tsr_compare_options *options) {
    const int workers = (int)TSR_MIN((size_t)options->work.threads, all->entries.count);
    tsr_compare_options each = *options;
    if (workers > 1) each.work.threads = 1;
        /* A pair writes only its own entry and its own diff image. */
#pragma omp parallel num_threads(workers)
    {
        tsr_file_differ differ = {0};
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < all->entries.count; i++)
            diff_entry(all, &all->entries.items[i], &differ, &each);
        tsr_file_differ_free(&differ);
    }
}

bool tsr_diff_folders(const char *const folders[2], const char *drawing_folder,
                      const tsr_compare_options *options, tsr_folder_diff *diff, tsr_error *err) {
    storage *all = tsr_alloc_zeroed(1, sizeof *all);
    *diff = (tsr_folder_diff){.storage = all};
    if (!all) return tsr_fail_memory(err);
    if (!tsr_check_threads(options->work.threads, err) || !find_entries(all, folders, err) ||
        (drawing_folder && !name_drawings(all, folders, drawing_folder, options->tolerance.mask_path, err)))
        return false;
    diff_entries(all, options);
    diff->entries = all->entries.items;
    diff->count = all->entries.count;
    return true;
}

void tsr_folder_diff_free(tsr_folder_diff *diff) {
    if (diff->storage) {
        tsr_arena_free(&diff->storage->arena);
        tsr_free(diff->storage->entries.items);
        tsr_free(diff->storage);
    }
    *diff = (tsr_folder_diff){0};
}
