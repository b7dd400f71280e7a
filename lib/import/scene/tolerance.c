#include "base/limit.h"
#include "import/scene/reader.h"

typedef struct draft {
    tsr_tolerance tolerance;
    const cJSON *rects, *mask;
} draft;

#define AT(member) TSR_FIELD(draft, member)

static const tsr_key RECT = {
    .type = TSR_KEY_VECTOR, .field = {.size = sizeof(double[4])}, .range = {0, TSR_MAX_IMAGE_SIDE}};

static const tsr_key KEYS[] = {
    {"max_difference", TSR_KEY_INTEGER, AT(tolerance.max_difference),
     "A pixel differs only if a channel has changed by more than this.", .range = {0, 255},
     .if_absent = "any change"},
    {"max_pixels", TSR_KEY_INTEGER, AT(tolerance.max_pixels), "How many pixels of a frame may differ.",
     TSR_NOT_NEGATIVE, .if_absent = "not set"},
    {"max_percent", TSR_KEY_NUMBER, AT(tolerance.max_percent), "The share of them that may differ.",
     .range = {0, 100}, .if_absent = "not set"},
    {"min_psnr", TSR_KEY_NUMBER, AT(tolerance.min_psnr), "The least PSNR that passes, in decibels.",
     TSR_NOT_NEGATIVE, .if_absent = "not set"},
    {"min_ssim", TSR_KEY_NUMBER, AT(tolerance.min_ssim), "The least SSIM that passes.", TSR_FRACTION,
     .if_absent = "not set"},
    {"max_flip", TSR_KEY_NUMBER, AT(tolerance.max_flip), "The largest mean FLIP that passes.", TSR_FRACTION,
     .if_absent = "not set"},
    {"ignore_antialiasing", TSR_KEY_FLAG, AT(tolerance.ignore_antialiasing),
     "Ignores pixels on smoothed edges."},
    {"ignore_rects", TSR_KEY_LIST, AT(rects), "Each is `[x, y, width, height]`, in pixels from the top left.",
     .item = &RECT},
    {"ignore_mask", TSR_KEY_TEXT, AT(mask), "An image of the output's size, white where pixels are ignored."},
};

static void set_defaults(void *target) {
    ((draft *)target)->tolerance = tsr_tolerance_defaults();
}

const tsr_section tsr_tolerance_section = {TSR_SECTION("tolerance", KEYS, draft), set_defaults};

static bool read_rect(const tsr_document *document, const cJSON *item, tsr_region *rect) {
    double n[4];
    if (!tsr_read_value(document, item, &RECT, n)) return false;
    *rect = (tsr_region){(int)n[0], (int)n[1], (int)n[2], (int)n[3]};
    const bool is_whole = rect->x == n[0] && rect->y == n[1] && rect->width == n[2] && rect->height == n[3];
    return (is_whole && rect->width && rect->height) ||
           tsr_fail_at(document, item, "expected [x, y, width, height] in whole pixels, at least 1 x 1");
}

static bool read_rects(tsr_reader *reader, const cJSON *list, tsr_tolerance *tolerance) {
    tsr_region *rects =
        tsr_arena_alloc(&reader->scene->arena, (size_t)cJSON_GetArraySize(list), sizeof *rects);
    if (!rects) return tsr_fail_memory(reader->err);
    tolerance->ignored = rects;
    for (const cJSON *item = list->child; item; item = item->next)
        if (!read_rect(reader->document, item, &rects[tolerance->ignored_count++])) return false;
    return true;
}

static bool read_mask(tsr_reader *reader, const cJSON *name, tsr_tolerance *tolerance) {
    tsr_scene *scene = reader->scene;
    const char *path = tsr_find_file(reader, name);
    if (!path) return false;
    const char *kept = tsr_arena_text(&scene->arena, path);
    if (!kept || !TSR_LIST_PUSH(&scene->files, kept)) return tsr_fail_memory(reader->err);
    tolerance->mask = &scene->mask;
    return tsr_image_read(path, &scene->mask, reader->err) || tsr_fail_within(reader->document, name);
}

bool tsr_read_tolerance(tsr_reader *reader, const cJSON *object) {
    draft read;
    if (!tsr_read_object(reader->document, object, &tsr_tolerance_section, &read)) return false;
    tsr_tolerance *tolerance = &reader->scene->tolerance;
    *tolerance = read.tolerance;
    return (!read.rects || read_rects(reader, read.rects, tolerance)) &&
           (!read.mask || read_mask(reader, read.mask, tolerance));
}
