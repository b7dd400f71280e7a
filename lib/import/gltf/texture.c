#include "import/gltf/buffer.h"
#include "import/gltf/extensions.h"
#include "import/gltf/objects.h"

#include <string.h>

/* One way in which an image is used. An image's uses form a list that starts at its `made`. */
typedef struct image_use {
    tsr_texture texture;
    struct image_use *next;
} image_use;

/* OpenGL's names. */
enum {
    NEAREST = 9728,
    LINEAR,
    NEAREST_MIPMAP_NEAREST = 9984,
    LINEAR_MIPMAP_NEAREST,
    NEAREST_MIPMAP_LINEAR,
    LINEAR_MIPMAP_LINEAR,
    REPEAT = 10497,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648,
};

static bool read_wrap(const gltf_document *document, const cJSON *json, const char *key, tsr_wrap *wrap) {
    size_t code = REPEAT;
    if (!tsr_gltf_size(document, json, key, &code)) return false;
    *wrap = code == CLAMP_TO_EDGE     ? TSR_WRAP_CLAMP
            : code == MIRRORED_REPEAT ? TSR_WRAP_MIRROR
                                      : TSR_WRAP_REPEAT;
    return *wrap != TSR_WRAP_REPEAT || code == REPEAT ||
           gltf_invalid(document, tsr_gltf_at(json, key), "expected 10497, 33071 or 33648");
}

static bool read_filter(const gltf_document *document, const cJSON *json, const char *key, tsr_filter *filter,
                        tsr_mip_filter *mip) {
    size_t code = LINEAR_MIPMAP_LINEAR;
    if (!tsr_gltf_size(document, json, key, &code)) return false;
    if (code != NEAREST && code != LINEAR && (code < NEAREST_MIPMAP_NEAREST || code > LINEAR_MIPMAP_LINEAR))
        return gltf_invalid(document, tsr_gltf_at(json, key), "expected 9728, 9729 or 9984 to 9987");
    const bool is_nearest =
        code == NEAREST || code == NEAREST_MIPMAP_NEAREST || code == NEAREST_MIPMAP_LINEAR;
    *filter = is_nearest ? TSR_FILTER_NEAREST : TSR_FILTER_LINEAR;
    if (mip)
        *mip = code <= LINEAR                  ? TSR_MIP_NONE
               : code <= LINEAR_MIPMAP_NEAREST ? TSR_MIP_NEAREST
                                               : TSR_MIP_LINEAR;
    return true;
}

static bool read_sampler(const gltf_document *document, const cJSON *json, tsr_sampler *sampler) {
    if (!read_wrap(document, json, "wrapS", &sampler->wrap[0]) ||
        !read_wrap(document, json, "wrapT", &sampler->wrap[1]) ||
        !read_filter(document, json, "magFilter", &sampler->magnify, NULL) ||
        !read_filter(document, json, "minFilter", &sampler->minify, &sampler->mip))
        return false;
    /* Exporters write OpenGL's default pair unasked. Taken at its word, it is smooth up close and jagged
     * farther off. */
    if (sampler->magnify == TSR_FILTER_LINEAR && sampler->mip == TSR_MIP_LINEAR)
        sampler->minify = TSR_FILTER_LINEAR;
    return true;
}

static bool are_alike(const tsr_sampler *a, const tsr_sampler *b) {
    return a->wrap[0] == b->wrap[0] && a->wrap[1] == b->wrap[1] && a->magnify == b->magnify &&
           a->minify == b->minify && a->mip == b->mip;
}

bool tsr_gltf_keep_images(gltf_document *document) {
    const gltf_table *images = &document->tables[GLTF_IMAGES];
    const tsr_bytes file = document->source->contents;
    size_t total = 0;
    for (size_t i = 0; document->binary_chunk.data && i < images->count; i++) {
        gltf_object *view = NULL;
        size_t length = 0;
        /* A fault is met again if the image is used. */
        if (tsr_gltf_link(document, images->items[i].json, "bufferView", GLTF_BUFFER_VIEWS, &view) && view &&
            tsr_gltf_size(document, view->json, "byteLength", &length))
            total += length;
    }
    document->keeps_file = total > file.size / 2;
    return !document->keeps_file ||
           tsr_arena_take(&document->model->arena, document->source->scratch, file.data) ||
           gltf_fail_memory(document);
}

/* Unless the file is kept, copies an image out of its buffer, so that the rest can be released. */
static bool keep_view(const gltf_document *document, gltf_object *object, tsr_bytes *bytes) {
    gltf_view view;
    if (!tsr_gltf_view(document, object, &view)) return false;
    const tsr_bytes file = document->source->contents;
    *bytes = view.bytes;
    if (document->keeps_file && (uintptr_t)bytes->data - (uintptr_t)file.data < file.size) return true;
    uint8_t *copy = tsr_arena_adopt(&document->model->arena, tsr_alloc(view.bytes.size, 1));
    if (!copy) return gltf_fail_memory(document);
    *bytes = (tsr_bytes){memcpy(copy, view.bytes.data, view.bytes.size), view.bytes.size};
    return true;
}

static bool read_image(const gltf_document *document, const gltf_object *image, tsr_texture *texture) {
    tsr_arena *arena = &document->model->arena;
    gltf_object *view = NULL;
    texture->name = tsr_arena_format(arena, "%s: images[%zu]", document->source->path, image->index);
    if (!texture->name) return gltf_fail_memory(document);
    if (!tsr_gltf_link(document, image->json, "bufferView", GLTF_BUFFER_VIEWS, &view)) return false;
    if (view) return keep_view(document, view, &texture->file);
    texture->is_missing = !tsr_gltf_read_uri(document, image->json, arena, &texture->name, &texture->file);
    return !texture->is_missing || tsr_source_excuse_missing(document->source, document->err);
}

/* Exporters list an image again for each material that has it. Its first listing stands for all. */
static bool find_first_listing(gltf_document *document, gltf_object **image) {
    gltf_object *view = NULL;
    const char *place = NULL;
    if (!tsr_gltf_link(document, (*image)->json, "bufferView", GLTF_BUFFER_VIEWS, &view) ||
        !tsr_gltf_text(document, (*image)->json, "uri", &place))
        return false;
    if (!view && !place) return gltf_fail_missing(document, (*image)->json, "uri");
    if (view) place = tsr_arena_format(document->source->scratch, "view://%zu", view->index);
    tsr_name *known = place ? tsr_names_enter(&document->image_places, place) : NULL;
    if (!known) return gltf_fail_memory(document);
    if (!known->item) known->item = *image;
    *image = known->item;
    return true;
}

static bool use_image(gltf_document *document, gltf_object *image, const tsr_sampler *sampler, bool is_color,
                      tsr_texture **texture) {
    if (!image->made && !find_first_listing(document, &image)) return false;
    image_use *first = image->made, *use = first;
    while (use && !(use->texture.is_color == is_color && are_alike(&use->texture.sampler, sampler)))
        use = use->next;
    if (!use) {
        use = tsr_arena_alloc(&document->model->arena, 1, sizeof *use);
        if (!use) return gltf_fail_memory(document);
        if (first)
            use->texture = first->texture;
        else if (!read_image(document, image, &use->texture))
            return false;
        use->texture.sampler = *sampler;
        use->texture.is_color = is_color;
        use->next = first;
        image->made = use;
    }
    *texture = &use->texture;
    return true;
}

/* A texture with no image is allowed, unless an extension has one that we cannot read. */
static bool check_imageless(const gltf_document *document, const cJSON *json, tsr_texture **texture) {
    const cJSON *extensions = NULL, *extension;
    if (!tsr_gltf_object(document, json, "extensions", &extensions)) return false;
    cJSON_ArrayForEach(extension, extensions) {
        if (!cJSON_IsNumber(tsr_gltf_at(extension, "source"))) continue;
        *texture = tsr_arena_alloc(&document->model->arena, 1, sizeof **texture);
        if (!*texture) return gltf_fail_memory(document);
        **texture = (tsr_texture){.name = "", .is_missing = true};
        gltf_fail(document, json, TSR_ERR_UNSUPPORTED,
                  "its only image needs the extension %.100s%s, which is not supported", extension->string,
                  tsr_gltf_extension_advice(extension->string));
        return tsr_source_excuse_missing(document->source, document->err);
    }
    return true;
}

bool tsr_gltf_texture(gltf_document *document, const gltf_object *object, bool is_color,
                      tsr_texture **texture) {
    const cJSON *webp = NULL;
    gltf_object *image = NULL, *sampler_object = NULL;
    tsr_sampler sampler = {0};
    *texture = NULL;
    return tsr_gltf_link(document, object->json, "source", GLTF_IMAGES, &image) &&
           tsr_gltf_extension(document, object->json, "EXT_texture_webp", &webp) &&
           tsr_gltf_link(document, webp, "source", GLTF_IMAGES, &image) &&
           tsr_gltf_link(document, object->json, "sampler", GLTF_SAMPLERS, &sampler_object) &&
           (!sampler_object || read_sampler(document, sampler_object->json, &sampler)) &&
           (image ? use_image(document, image, &sampler, is_color, texture)
                  : check_imageless(document, object->json, texture));
}
