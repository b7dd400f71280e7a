/* A scene option is an edit of the scene, so the library judges its value. */
#include "batch.h"

#include <string.h>

bool add_edit(batch *work, argument given, const char *path, const char *value) {
    const char *name = given.option->name;
    work->edits[work->edit_count++] =
        (tsr_edit){path, value, given.value ? lasting_text("%s %s", name, given.value) : name};
    return true;
}

bool edit_value(void *work, argument given) {
    return add_edit(work, given, given.option->scene_path, given.value);
}

const char *quoted_name(const char *name) {
    char *escaped = lasting_memory(strlen(name) + 1, 2), *end = escaped;
    for (const char *c = name; *c; c++) {
        if (*c == '"' || *c == '\\') *end++ = '\\';
        *end++ = *c;
    }
    return lasting_text("\"%s\"", escaped);
}

bool edit_name(void *work, argument given) {
    return add_edit(work, given, given.option->scene_path, quoted_name(given.value));
}

/* Moves past the next character if it is one of `marks`. */
static bool take_mark(const char **text, const char *marks) {
    const bool found = **text && strchr(marks, **text);
    *text += found;
    return found;
}

static bool edit_size(void *work, argument given) {
    const char *rest = given.value;
    int width, height;
    if (!take_number(&rest, &width) || !take_mark(&rest, "xX") || !take_number(&rest, &height) || *rest)
        return reject(given, "expected a width and a height, such as 1920x1080");
    return add_edit(work, given, "output.width", lasting_text("%d", width)) &&
           add_edit(work, given, "output.height", lasting_text("%d", height));
}

static bool edit_anything(void *work, argument given) {
    const char *equals = strchr(given.value, '=');
    if (!equals) return reject(given, "expected PATH=VALUE, such as lights.sun.intensity=2");
    return add_edit(work, given, lasting_text("%.*s", (int)(equals - given.value), given.value), equals + 1);
}

const option scene_options[] = {
    {"--size", "WxH", "Width and height in pixels", edit_size},
    {"--msaa", "N", "Samples per pixel: 1, 2, 4, 8 or 16", edit_value, .scene_path = "output.msaa"},
    {"--supersample", "N", "Shade N x N points in each pixel", edit_value,
     .scene_path = "output.supersample"},
    {"--background", "COLOR", "'#rrggbb', '[r, g, b]' or transparent", edit_value,
     .scene_path = "output.background"},
    {"--camera", "NAME", "The camera to look through; repeat for several", add_camera},
    {"--all-cameras", NULL, "A picture from each camera", set_flag,
     .field = offsetof(batch, viewpoints.has_all_cameras)},
    {"--scene", "NAME", "A glTF model's scene, by name or index", edit_name,
     .scene_path = "meshes.model.scene"},
    {"--variant", "NAME", "A glTF model's material variant, by name or index", edit_name,
     .scene_path = "meshes.model.variant"},
    {"--set", "PATH=VALUE", "Any value, such as lights.sun.intensity=2", edit_anything},
    {0},
};

static bool set_frames(void *work, argument given) {
    const char *rest = given.value;
    tsr_frame_range range = {.last = TSR_LAST_FRAME, .step = 1};
    bool ok = take_number(&rest, &range.first);
    if (!take_mark(&rest, ":"))
        range.last = range.first;
    else if (*rest && *rest != ':')
        ok = ok && take_number(&rest, &range.last);
    if (take_mark(&rest, ":")) ok = ok && take_number(&rest, &range.step);
    if (!ok || *rest) return reject(given, "expected FIRST:LAST or FIRST:LAST:STEP, such as 0:59");
    if (range.last != TSR_LAST_FRAME && range.last < range.first)
        return reject(given, "LAST is before FIRST");
    if (range.step == 0) return reject(given, "STEP must be at least 1");
    ((batch *)work)->frames = range;
    return true;
}

static bool set_shard(void *work, argument given) {
    const char *rest = given.value;
    tsr_shard *shard = &((batch *)work)->shard;
    if (!take_number(&rest, &shard->index) || !take_mark(&rest, "/") || !take_number(&rest, &shard->count) ||
        *rest || !shard->count)
        return reject(given, "expected I/N, such as 0/4 for the first of four shards");
    return shard->index < shard->count ||
           reject(given, lasting_text("I counts from 0, so the last shard is %d/%d", shard->count - 1,
                                      shard->count));
}

const option work_options[] = {
    {"--frames", "FIRST:LAST[:STEP]", "Only these frames, from 0; LAST is included", set_frames},
    {"--shard", "I/N", "Only part I of N of the work; I counts from 0", set_shard},
    {"--quiet", NULL, "No progress, and no word of what went well", set_flag, .short_name = "-q",
     .field = offsetof(batch, is_quiet)},
    {0},
};
