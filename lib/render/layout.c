#include "render/layout.h"

#include "render/viewpoints.h"
#include "scene/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { FOUR_DIGIT_FRAMES = 10000 };

typedef enum token { TOKEN_CHARACTER, TOKEN_NAME, TOKEN_VIEW, TOKEN_FRAME, TOKEN_UNKNOWN } token;

static bool skip_word(const char **text, const char *word) {
    const bool found = strncmp(*text, word, strlen(word)) == 0;
    if (found) *text += strlen(word);
    return found;
}

/* Moves past one token. A character is then the one just before *pattern. */
static token next_token(const char **pattern) {
    if (skip_word(pattern, "{name}")) return TOKEN_NAME;
    if (skip_word(pattern, "{view}")) return TOKEN_VIEW;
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
            return tsr_fail(err, TSR_ERR_INVALID,
                            "unknown placeholder \"{%.*s\"; expected {name}, {view} or {frame}",
                            (int)strcspn(rest, "}") + 1, rest);
        layout->has_name |= kind == TOKEN_NAME;
        layout->has_view |= kind == TOKEN_VIEW;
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
    if (tsr_is_folder(where)) return tsr_layout_folder(layout, where, extension, file_per_frame, err);
    if (!tsr_path_name(where)[0]) return set_folder_pattern(layout, where, extension, file_per_frame, err);
    const char *pattern = tsr_arena_text(&layout->arena, where);
    return set_patterns(layout, pattern, pattern, err);
}

static bool expand(const tsr_layout *layout, const char *pattern, const tsr_input *input, int frame,
                   char path[PATH_MAX], tsr_error *err) {
    const char *name = input->name, *view = input->view ? input->view : layout->usual_view;
    const int name_length = layout->has_view ? tsr_name_length_without_view(input) : (int)strlen(name);
    size_t length = 0;
    path[0] = 0;
    for (const char *rest = pattern; *rest && length < PATH_MAX;) {
        char *end = path + length;
        switch (next_token(&rest)) {
        case TOKEN_NAME: length += (size_t)snprintf(end, PATH_MAX - length, "%.*s", name_length, name); break;
        case TOKEN_VIEW: length += (size_t)snprintf(end, PATH_MAX - length, "%s", view); break;
        case TOKEN_FRAME: length += (size_t)snprintf(end, PATH_MAX - length, "%04d", frame); break;
        default: length += (size_t)snprintf(end, PATH_MAX - length, "%c", rest[-1]); break;
        }
    }
    return length < PATH_MAX || tsr_fail(err, TSR_ERR_LIMIT, "the path is too long: %s", path);
}

bool tsr_layout_path(const tsr_layout *layout, const tsr_job *job, int frame, char path[PATH_MAX],
                     tsr_error *err) {
    const char *pattern = tsr_scene_frame_count(job->scene) > 1 ? layout->sequence : layout->still;
    return expand(layout, pattern, job->input, frame, path, err);
}

int tsr_frame_of_digits(const char *text, size_t length) {
    const bool is_padded = length == 4 || (length > 4 && length <= 9 && text[0] != '0');
    return is_padded && strspn(text, DIGITS) == length ? (int)strtol(text, NULL, 10) : -1;
}

/* The file is that of `b` as a still. */
static bool fail_to_share(const tsr_layout *layout, const tsr_input *a, const tsr_input *b, tsr_error *err) {
    const char *advice = "rename one, or run them apart";
    if (!layout->has_name) advice = "give a folder ending in /, or a pattern with {name}";
    if (a->view && a->path == b->path)
        advice = layout->has_name || layout->has_view ? "ask for each view once"
                                                      : "give a folder ending in /, or a pattern with {view}";
    char path[PATH_MAX];
    return expand(layout, layout->still, b, 0, path, err) &&
           tsr_fail(err, TSR_ERR_INVALID, "%s and %s would share the file %s; %s", a->path, b->path, path,
                    advice);
}

/* Text that two inputs have in common if their stills are one file. NULL when memory runs out. */
static const char *key_of(tsr_layout *layout, const tsr_input *input) {
    if (!layout->has_view) return layout->has_name ? input->name : "";
    char path[PATH_MAX];
    tsr_error too_long;
    return expand(layout, layout->still, input, 0, path, &too_long) ? tsr_arena_text(&layout->arena, path)
                                                                    : input->name;
}

static bool admit_name(tsr_layout *layout, const tsr_inputs *inputs, size_t index, tsr_error *err) {
    const tsr_input *input = &inputs->items[index];
    const char *key = key_of(layout, input);
    tsr_name *name = key ? tsr_names_enter(&layout->names, key) : NULL;
    if (!name) return tsr_fail_memory(err);
    if (name->uses > 1) return fail_to_share(layout, &inputs->items[name->index], input, err);
    name->index = (int)index;
    return true;
}

static const tsr_input *input_named(const tsr_layout *layout, const tsr_inputs *inputs, const char *name,
                                    size_t length) {
    char wanted[PATH_MAX];
    snprintf(wanted, sizeof wanted, "%.*s", (int)length, name);
    const tsr_name *found = tsr_names_find(&layout->names, wanted);
    return found ? &inputs->items[found->index] : NULL;
}

/* In a folder, the still shot/0001 would be a frame of the sequence shot. */
static bool check_still(const tsr_layout *layout, const tsr_inputs *inputs, const tsr_input *still,
                        tsr_error *err) {
    const char *last = tsr_path_name(still->name);
    const int frame = tsr_frame_of_digits(last, strlen(last));
    if (layout->still == layout->sequence || frame < 0 || last == still->name || still->outline.frames > 1)
        return true;
    const tsr_input *other = input_named(layout, inputs, still->name, (size_t)(last - 1 - still->name));
    return !other || other->outline.frames == 1 ||
           (other->outline.frames && other->outline.frames <= frame) ||
           fail_to_share(layout, other, still, err);
}

/* With nothing between {name} and {frame}, frame 10000 of "a" is frame 0 of "a1". */
static bool check_long_sequence(const tsr_layout *layout, const tsr_input *input, tsr_error *err) {
    const bool touches =
        strstr(layout->sequence, "{name}{frame}") || strstr(layout->sequence, "{frame}{name}");
    return !touches || input->outline.frames <= FOUR_DIGIT_FRAMES ||
           tsr_fail(
               err, TSR_ERR_INVALID,
               "%s: with more than %d frames, its files could be another input's; put a mark between {name} and {frame}",
               input->path, FOUR_DIGIT_FRAMES);
}

bool tsr_layout_admit_inputs(tsr_layout *layout, const tsr_inputs *inputs, tsr_error *err) {
    layout->usual_view = inputs->usual_view;
    for (size_t i = 0; i < inputs->count; i++)
        if (!inputs->items[i].problem && !admit_name(layout, inputs, i, err)) return false;
    for (const tsr_input *input = inputs->items; input < inputs->items + inputs->count; input++)
        if (!input->problem &&
            !(check_still(layout, inputs, input, err) && check_long_sequence(layout, input, err)))
            return false;
    layout->sources = tsr_sources_open(inputs, err);
    return layout->sources;
}

bool tsr_layout_admit_job(const tsr_layout *layout, const tsr_job *job, tsr_error *err) {
    if (!tsr_sources_add_job(layout->sources, job, err)) return false;
    for (int index = 0; index < (layout->has_frame ? job->frame_count : 1); index++) {
        char path[PATH_MAX];
        if (!tsr_layout_path(layout, job, tsr_job_frame(job, index), path, err)) return false;
        if (tsr_sources_hold(layout->sources, path, job->render.threads))
            return tsr_fail(err, TSR_ERR_INVALID, "%s: will not overwrite %s, which is an input",
                            job->input->path, path);
    }
    return true;
}

void tsr_layout_free(tsr_layout *layout) {
    tsr_names_free(&layout->names);
    tsr_sources_free(layout->sources);
    tsr_arena_free(&layout->arena);
    *layout = (tsr_layout){0};
}
