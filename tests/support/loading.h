/* Loading scenes written in a test, where ' stands for ". Their files are in the scratch folder. */
#ifndef TESTS_SUPPORT_LOADING_H
#define TESTS_SUPPORT_LOADING_H

#include "scene/scene.h"
#include "support/support.h"

#include <string.h>

/* `edits` ends with one that has no path, and may be NULL. */
static inline tsr_scene *try_scene(const char *text, const tsr_edit *edits, tsr_error *err) {
    tsr_arena arena = {0};
    char *json = tsr_arena_text(&arena, text);
    for (char *c = json; *c; c++)
        if (*c == '\'') *c = '"';
    tsr_load_options options = tsr_load_defaults();
    options.edits = edits;
    while (edits && edits[options.edit_count].path)
        options.edit_count++;
    tsr_scene *scene = tsr_scene_parse(json, strlen(json), "s.json", scratch_path(""), &options, err);
    tsr_arena_free(&arena);
    return scene;
}

static inline tsr_scene *edited_scene(const char *text, const tsr_edit *edits) {
    tsr_error err;
    tsr_scene *scene = try_scene(text, edits, &err);
    if (!scene) fail_msg("%s", err.message);
    return scene;
}

static inline tsr_scene *good_scene(const char *text) {
    return edited_scene(text, NULL);
}

/* The scene is given without its outer braces. */
static inline void assert_scene_refused(const char *members, const char *words) {
    tsr_arena arena = {0};
    tsr_error err;
    assert_null(try_scene(tsr_arena_format(&arena, "{%s}", members), NULL, &err));
    assert_contains(err.message, words);
    tsr_arena_free(&arena);
}

static inline void assert_vector(tsr_vec3 actual, double x, double y, double z) {
    assert_near(tsr_v3_length(tsr_v3_sub(actual, tsr_v3(x, y, z))), 0, 1e-6);
}

static inline const char *write_triangle_model(void) {
    return scratch_text("triangle.ply", "ply\nformat ascii 1.0\nelement vertex 3\n"
                                        "property float x\nproperty float y\nproperty float z\n"
                                        "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
                                        "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
}

#endif
