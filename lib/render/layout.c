#include "render/layout.h"

#include "import/model.h"
#include "scene/scene.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef enum token { TOKEN_CHARACTER, TOKEN_NAME, TOKEN_FRAME, TOKEN_UNKNOWN } token;

static bool skip_word(const char **text, const char *word) {
    const bool found = strncmp(*text, word, strlen(word)) == 0;
    if (found) *text += strlen(word);
    return found;
}

/* Moves past one token. A character is then the one just before *pattern. */
static token next_token(const char **pattern) {
    if (skip_word(pattern, "{name}")) return TOKEN_NAME;
    if (skip_word(pattern, "{frame}")) return TOKEN_FRAME;
    if (skip_word(pattern, "{{")) return TOKEN_CHARACTER;
    return *(*pattern)++ == '{' ? TOKEN_UNKNOWN : TOKEN_CHARACTER;
}

static bool set_patterns(tsr_layout *layout, const char *still, const char *sequence, tsr_error *err) {
    if (!still || !sequence) return tsr_fail_memory(err);
    layout->still = still;
    layout->sequence = sequence;
    for (const char *rest = sequence; *rest;) {
        const token kind = next_token(&rest);
        if (kind == TOKEN_UNKNOWN)
            return tsr_fail(err, TSR_ERR_INVALID, "unknown placeholder \"{%.*s\"; expected {name} or {frame}",
                            (int)strcspn(rest, "}") + 1, rest);
        layout->has_name |= kind == TOKEN_NAME;
        layout->has_frame |= kind == TOKEN_FRAME;
    }
    return true;
}

static bool set_folder_pattern(tsr_layout *layout, const char *folder, const char *extension,
                               bool file_per_frame, tsr_error *err) {
    const char *stem = folder ? tsr_path_join(&layout->arena, folder, "{name}") : NULL;
    if (!stem) return tsr_fail_memory(err);
    const char *still = tsr_arena_format(&layout->arena, "%s.%s", stem, extension);
    const char *sequence =
        file_per_frame ? tsr_arena_format(&layout->arena, "%s/{frame}.%s", stem, extension) : still;
    return set_patterns(layout, still, sequence, err);
}

static const char *escape_braces(tsr_arena *arena, const char *text) {
    char *escaped = tsr_arena_alloc(arena, strlen(text) + 1, 2);
    for (char *end = escaped; end && *text; text++) {
        if (*text == '{') *end++ = '{';
        *end++ = *text;
    }
    return escaped;
}

bool tsr_layout_folder(tsr_layout *layout, const char *folder, const char *extension, bool file_per_frame,
                       tsr_error *err) {
    return set_folder_pattern(layout, escape_braces(&layout->arena, folder), extension, file_per_frame, err);
}

bool tsr_layout_parse(tsr_layout *layout, const char *where, const char *extension, bool file_per_frame,
                      tsr_error *err) {
    struct stat status;
    if (stat(where, &status) == 0 && S_ISDIR(status.st_mode))
        return tsr_layout_folder(layout, where, extension, file_per_frame, err);
    if (!tsr_path_name(where)[0]) return set_folder_pattern(layout, where, extension, file_per_frame, err);
    const char *pattern = tsr_arena_text(&layout->arena, where);
    return set_patterns(layout, pattern, pattern, err);
}

static bool expand(const char *pattern, const char *name, int frame, char path[PATH_MAX], tsr_error *err) {
    size_t length = 0;
    path[0] = 0;
    for (const char *rest = pattern; *rest && length < PATH_MAX;) {
        char *end = path + length;
        switch (next_token(&rest)) {
        case TOKEN_NAME: length += (size_t)snprintf(end, PATH_MAX - length, "%s", name); break;
        case TOKEN_FRAME: length += (size_t)snprintf(end, PATH_MAX - length, "%04d", frame); break;
        default: length += (size_t)snprintf(end, PATH_MAX - length, "%c", rest[-1]); break;
        }
    }
    return length < PATH_MAX || tsr_fail(err, TSR_ERR_LIMIT, "the path is too long: %s", path);
}

bool tsr_layout_path(const tsr_layout *layout, const tsr_job *job, int frame, char path[PATH_MAX],
                     tsr_error *err) {
    const char *pattern = tsr_scene_frame_count(job->scene) > 1 ? layout->sequence : layout->still;
    return expand(pattern, job->input->name, frame, path, err);
}

static bool add_sources(tsr_layout *layout, const tsr_path_list *paths, tsr_error *err) {
    for (size_t i = 0; i < paths->count; i++)
        if (!tsr_file_set_add(&layout->sources, paths->items[i], err)) return false;
    return true;
}

static bool fail_to_share(const tsr_layout *layout, const tsr_input *a, const tsr_input *b, tsr_error *err) {
    char path[PATH_MAX];
    return expand(layout->still, a->name, 0, path, err) &&
           tsr_fail(err, TSR_ERR_INVALID, "%s and %s would share the file %s; %s", a->path, b->path, path,
                    layout->has_name ? "rename one, or run them apart"
                                     : "give a folder ending in /, or a pattern with {name}");
}

static bool admit_input(tsr_layout *layout, const tsr_inputs *inputs, size_t index, tsr_error *err) {
    const tsr_input *input = &inputs->items[index];
    tsr_name *name = tsr_names_enter(&layout->names, layout->has_name ? input->name : "");
    if (!name) return tsr_fail_memory(err);
    if (name->uses > 1) return fail_to_share(layout, &inputs->items[name->index], input, err);
    name->index = (int)index;
    return tsr_file_set_add(&layout->sources, strcmp(input->path, "-") == 0 ? "/dev/stdin" : input->path,
                            err);
}

bool tsr_layout_admit_inputs(tsr_layout *layout, const tsr_inputs *inputs, tsr_error *err) {
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->count; i++)
        ok = inputs->items[i].problem || admit_input(layout, inputs, i, err);
    return ok;
}

bool tsr_layout_add_sources(tsr_layout *layout, const tsr_scene *scene, tsr_error *err) {
    for (size_t i = 0; i < scene->models.count; i++)
        if (!add_sources(layout, &scene->models.items[i]->files, err)) return false;
    return add_sources(layout, &scene->files, err);
}

bool tsr_layout_admit_job(tsr_layout *layout, const tsr_job *job, tsr_error *err) {
    if (!tsr_layout_add_sources(layout, job->scene, err)) return false;
    for (int index = 0; index < job->frame_count; index++) {
        char path[PATH_MAX];
        if (!tsr_layout_path(layout, job, tsr_job_frame(job, index), path, err)) return false;
        if (tsr_file_set_has(&layout->sources, path))
            return tsr_fail(err, TSR_ERR_INVALID, "%s: will not overwrite %s, which is an input",
                            job->input->path, path);
    }
    return true;
}

void tsr_layout_free(tsr_layout *layout) {
    tsr_names_free(&layout->names);
    tsr_file_set_free(&layout->sources);
    tsr_arena_free(&layout->arena);
    *layout = (tsr_layout){0};
}

bool tsr_check_extension(const char *path, const char *format, tsr_error *err) {
    static const char *const known[] = {"apng", "avif", "bmp",  "exr",  "gif",  "hdr", "jpeg", "jpg",
                                        "json", "mkv",  "mov",  "mp4",  "mtl",  "png", "ppm",  "raw",
                                        "tga",  "tif",  "tiff", "webm", "webp", "y4m"};
    bool is_known = tsr_is_model_path(path);
    for (size_t i = 0; i < TSR_COUNT_OF(known); i++)
        is_known |= tsr_path_has_extension(path, known[i]);
    const bool is_apng_as_png = strcmp(format, "apng") == 0 && tsr_path_has_extension(path, "png");
    return !is_known || tsr_path_has_extension(path, format) || is_apng_as_png ||
           tsr_fail(err, TSR_ERR_INVALID, "%s: the output format is %s, so the name cannot end in %s", path,
                    format, tsr_path_extension(path));
}
