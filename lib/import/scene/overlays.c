#include "base/limit.h"
#include "import/font/font.h"
#include "import/scene/effects.h"
#include "import/scene/keyframes.h"

typedef struct draft {
    tsr_overlay overlay;
    const cJSON *text, *font, *image, *keyframes;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const double USUAL_TEXT_SIZE = 0.05;

static const tsr_key KEYS[] = {
    {"text", TSR_KEY_TEXT, AT(text), "It may have `{name}`, `{frame}`, `{time}` and line breaks.",
     .if_absent = "none", .excludes = {"image"}},
    {"font", TSR_KEY_TEXT, AT(font), "A TrueType or OpenType file.", .if_absent = "the built-in font",
     .needs = "text"},
    {"image", TSR_KEY_TEXT, AT(image), "An image file, with its alpha.", .if_absent = "none"},
    {"anchor", TSR_KEY_CHOICE, AT(overlay.anchor),
     "The point of the overlay that lies at `position`. It aligns lines of text too.",
     TSR_CHOICES([TSR_ANCHOR_TOP_LEFT] = "top_left", [TSR_ANCHOR_TOP] = "top",
                 [TSR_ANCHOR_TOP_RIGHT] = "top_right", [TSR_ANCHOR_LEFT] = "left",
                 [TSR_ANCHOR_CENTER] = "center", [TSR_ANCHOR_RIGHT] = "right",
                 [TSR_ANCHOR_BOTTOM_LEFT] = "bottom_left", [TSR_ANCHOR_BOTTOM] = "bottom",
                 [TSR_ANCHOR_BOTTOM_RIGHT] = "bottom_right")},
    {"position", TSR_KEY_VECTOR, AT(overlay.position),
     "From `[0, 0]` at the picture's top left to `[1, 1]` at its bottom right.", .range = {-4, 5},
     .if_absent = "the anchor's own place in the picture, a little inside"},
    {"size", TSR_KEY_NUMBER, AT(overlay.size),
     "The height of an em or of the image, as a share of the picture's.", .range = {0, 4},
     .if_absent = "`0.05` for text; an image keeps its pixels"},
    {"color", TSR_KEY_COLOR, AT(overlay.color), "Of the text. It multiplies an image.", TSR_FRACTION,
     .if_absent = "white, or black for text on a light background"},
    {"opacity", TSR_KEY_NUMBER, AT(overlay.opacity), "Of the whole overlay.", TSR_FRACTION},
    {"background", TSR_KEY_BACKDROP, AT(overlay.background), "Of a box behind the text.", TSR_FRACTION,
     .needs = "text"},
    {"background_opacity", TSR_KEY_NUMBER, AT(overlay.background_opacity), "Of that box.", TSR_FRACTION,
     .needs = "background"},
    TSR_KEYFRAMES_KEY(AT(keyframes)),
};

static void set_defaults(void *target) {
    ((draft *)target)->overlay = (tsr_overlay){
        .position = {NAN, NAN}, .size = NAN, .color = {1, 1, 1}, .opacity = 1, .background_opacity = 1};
}

const tsr_section tsr_overlay_section = {TSR_SECTION("overlay", KEYS, draft), set_defaults};

static bool read_image(tsr_reader *reader, const cJSON *name, tsr_image *image) {
    const char *path = tsr_use_file(reader, name);
    if (!path) return false;
    if (tsr_image_read(path, image, reader->err))
        return tsr_arena_adopt(&reader->scene->arena, image->pixels) || tsr_fail_memory(reader->err);
    tsr_image_free(image);
    return tsr_fail_within(reader->document, name);
}

/* It has no folders, so that a picture does not depend on how its input was found. NULL when memory runs out.
 */
static const char *name_of_scene(tsr_reader *reader) {
    if (reader->name) return tsr_arena_text(&reader->scene->arena, tsr_path_name(reader->name));
    const char *file = tsr_path_name(reader->document->name);
    return tsr_arena_format(&reader->scene->arena, "%.*s",
                            (int)(strlen(file) - strlen(tsr_path_extension(file))), file);
}

static bool compose(tsr_reader *reader, tsr_font *font, draft *read, tsr_overlays *overlays) {
    const char *path = read->font ? tsr_use_file(reader, read->font) : NULL, *name = name_of_scene(reader);
    if (read->font && !path) return false;
    if (path && !tsr_font_open(font, path, reader->err)) return tsr_fail_within(reader->document, read->font);
    tsr_text *text = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *text);
    if (!text || !name) return tsr_fail_memory(reader->err);
    bool uses_name = false;
    if (!tsr_font_compose(font, read->text->valuestring, name, text, &uses_name, reader->err))
        return tsr_fail_within(reader->document, read->text);
    if (uses_name) overlays->name = name;
    read->overlay.text = text;
    return true;
}

static bool read_text(tsr_reader *reader, const cJSON *object, draft *read, tsr_overlays *overlays) {
    if (strlen(read->text->valuestring) > TSR_MAX_OVERLAY_TEXT)
        return tsr_refuse_at(reader->document, read->text, TSR_ERR_LIMIT,
                             "the text is longer than the limit of %d bytes", TSR_MAX_OVERLAY_TEXT);
    tsr_overlay *overlay = &read->overlay;
    if (isnan(overlay->size)) overlay->size = USUAL_TEXT_SIZE;
    const float *behind = overlay->background[3] > 0 ? overlay->background : reader->scene->output.background;
    if (!tsr_member(object, "color") &&
        0.2126f * behind[0] + 0.7152f * behind[1] + 0.0722f * behind[2] > 0.3f)
        memset(overlay->color, 0, sizeof overlay->color);
    tsr_font font = {&reader->scene->arena};
    const bool ok = compose(reader, &font, read, overlays);
    tsr_font_close(&font);
    return ok;
}

static bool read_overlay(tsr_reader *reader, const cJSON *object, tsr_overlays *overlays,
                         tsr_overlay *overlay) {
    static const tsr_keyframed KEYFRAMED = {&tsr_overlay_section, sizeof(tsr_overlay)};
    draft read;
    if (!tsr_read_object(reader->document, object, &tsr_overlay_section, &read)) return false;
    if (!read.text && !read.image)
        return tsr_fail_at(reader->document, object, "expected \"text\" or \"image\" in it");
    if (!(read.text ? read_text(reader, object, &read, overlays)
                    : read_image(reader, read.image, &read.overlay.image)) ||
        !tsr_read_keyframes(reader, object, &KEYFRAMED, &read, &read.overlay.tracks))
        return false;
    *overlay = read.overlay;
    return true;
}

bool tsr_read_overlays(tsr_reader *reader, const cJSON *list) {
    const int count = cJSON_GetArraySize(list);
    if (!count) return true;
    if (count > TSR_MAX_OVERLAYS)
        return tsr_refuse_at(reader->document, list, TSR_ERR_LIMIT, "%d overlays are past the limit of %d",
                             count, TSR_MAX_OVERLAYS);
    tsr_overlays *overlays = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *overlays);
    tsr_overlay *items = tsr_arena_alloc(&reader->scene->arena, (size_t)count, sizeof *items);
    if (!overlays || !items) return tsr_fail_memory(reader->err);
    overlays->items = items;
    reader->scene->overlays = overlays;
    for (const cJSON *object = list->child; object; object = object->next)
        if (!read_overlay(reader, object, overlays, &items[overlays->count++])) return false;
    return true;
}
