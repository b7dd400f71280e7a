#include "import/gltf/buffer.h"

#include "import/encoding.h"
#include "import/gltf/meshopt.h"

#include <string.h>
#include <strings.h>

/* Around a URI, these are no part of it. */
static const char SPACES[] = " \t\r\n";

/* With or without padding and line breaks. `out` may be `text`, and needs room for 3/4 of it. */
static bool decode_base64(const uint8_t *text, uint8_t *out, size_t *size) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    enum { NO_DIGIT = 64 };
    uint8_t values[256];
    memset(values, NO_DIGIT, sizeof values);
    for (uint8_t value = 0; value < 64; value++)
        values[(uint8_t)DIGITS[value]] = value;
    const uint8_t *end = text + *size, *start = out;
    /* Whole groups, up to the first thing that is no digit. */
    for (; end - text >= 4; text += 4, out += 3) {
        const unsigned a = values[text[0]], b = values[text[1]], c = values[text[2]], d = values[text[3]];
        if ((a | b | c | d) & NO_DIGIT) break;
        out[0] = (uint8_t)(a << 2 | b >> 4);
        out[1] = (uint8_t)(b << 4 | c >> 2);
        out[2] = (uint8_t)(c << 6 | d);
    }
    for (uint32_t bits = 0, bit_count = 0; text < end; text++) {
        if (*text <= ' ' || *text == '=') continue;
        if (values[*text] == NO_DIGIT) return false;
        bits = bits << 6 | values[*text];
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        *out++ = (uint8_t)(bits >> bit_count);
    }
    *size = (size_t)(out - start);
    return true;
}

/* RFC 2397. */
static bool read_data_uri(const char *uri, tsr_arena *arena, tsr_bytes *bytes, tsr_error *err) {
    static const char BASE64[] = ";base64";
    const char *comma = strchr(uri, ',');
    if (!comma) return tsr_fail(err, TSR_ERR_INVALID, "expected a comma before the data");
    const bool is_base64 = (size_t)(comma - uri) >= strlen(BASE64) &&
                           !strncasecmp(comma - strlen(BASE64), BASE64, strlen(BASE64));
    const char *text = comma + 1;
    size_t size = strlen(text);
    char *data = tsr_arena_adopt(arena, tsr_alloc(size + 1, 1));
    if (!data) return tsr_fail_memory(err);
    if (!is_base64 || strchr(text, '%')) {
        text = memcpy(data, text, size + 1);
        size = tsr_text_decode_percents(data);
    }
    if (is_base64 && !decode_base64((const uint8_t *)text, (uint8_t *)data, &size))
        return tsr_fail(err, TSR_ERR_INVALID, "the data is not valid base64");
    *bytes = (tsr_bytes){(uint8_t *)data, size};
    return true;
}

static bool read_file_uri(const tsr_source *source, const char *uri, tsr_arena *arena, const char **path,
                          tsr_bytes *bytes, tsr_error *err) {
    static const char LOCAL[] = "file://";
    if (!strncasecmp(uri, LOCAL, strlen(LOCAL))) uri += strlen(LOCAL);
    if (strstr(uri, "://"))
        return tsr_fail(err, TSR_ERR_UNSUPPORTED,
                        "\"%.200s\" is not fetched; expected a file's path or a data URI", uri);
    size_t end = strlen(uri);
    while (end && strchr(SPACES, uri[end - 1]))
        end--;
    char *name = tsr_arena_format(source->scratch, "%.*s", (int)end, uri);
    if (!name) return tsr_fail_memory(err);
    const size_t length = tsr_text_decode_percents(name);
    if (length != strlen(name)) return tsr_fail(err, TSR_ERR_INVALID, "a file's name cannot hold %%00");
    if (tsr_source_read_asset(source, name, arena, path, bytes, err)) return true;
    /* Some exporters write a name as it is, even one with %20 in it. */
    tsr_error unused;
    return err->status == TSR_ERR_IO && strcmp(name, uri) != 0 &&
           tsr_source_read_asset(source, uri, arena, path, bytes, &unused);
}

bool tsr_gltf_read_uri(const gltf_document *document, const cJSON *object, tsr_arena *arena,
                       const char **path, tsr_bytes *bytes) {
    const char *uri = "";
    if (!tsr_gltf_text(document, object, "uri", &uri) || !tsr_gltf_require(document, object, "uri"))
        return false;
    uri += strspn(uri, SPACES);
    const bool ok = strncasecmp(uri, "data:", 5)
                        ? read_file_uri(document->source, uri, arena, path, bytes, document->err)
                        : read_data_uri(uri, arena, bytes, document->err);
    return ok || gltf_fail_in(document, tsr_gltf_at(object, "uri"));
}

static bool read_buffer(const gltf_document *document, gltf_object *object) {
    tsr_bytes *bytes = tsr_arena_alloc(document->source->scratch, 1, sizeof *bytes);
    if (!bytes) return gltf_fail_memory(document);
    const char *uri = NULL, *path = "the data";
    size_t length = 0;
    if (!tsr_gltf_text(document, object->json, "uri", &uri) ||
        !tsr_gltf_size(document, object->json, "byteLength", &length))
        return false;
    if (!uri && object->index == 0 && document->binary_chunk.data)
        *bytes = document->binary_chunk;
    else if (!tsr_gltf_read_uri(document, object->json, document->source->scratch, &path, bytes))
        return false;
    if (bytes->size < length)
        return gltf_invalid(document, object->json, "%s is cut short: it has %zu of %zu bytes", path,
                            bytes->size, length);
    object->made = bytes;
    return true;
}

/* Follows the members buffer, byteOffset and byteLength. */
static bool find_range(const gltf_document *document, const cJSON *json, tsr_bytes *bytes) {
    gltf_object *buffer = NULL;
    size_t offset = 0, length = 0;
    if (!tsr_gltf_link(document, json, "buffer", GLTF_BUFFERS, &buffer) ||
        !tsr_gltf_size(document, json, "byteOffset", &offset) ||
        !tsr_gltf_size(document, json, "byteLength", &length) ||
        !tsr_gltf_require(document, json, "byteLength"))
        return false;
    if (!buffer) return gltf_fail_missing(document, json, "buffer");
    if (!buffer->made && !read_buffer(document, buffer)) return false;
    const tsr_bytes *whole = buffer->made;
    if (offset + length > whole->size)
        return gltf_invalid(document, json, "it ends at byte %zu, but buffers[%zu] has only %zu",
                            offset + length, buffer->index, whole->size);
    *bytes = (tsr_bytes){whole->data + offset, length};
    return true;
}

static bool read_view(const gltf_document *document, gltf_object *object) {
    const cJSON *json = object->json, *meshopt = NULL;
    gltf_view *view = tsr_arena_alloc(document->source->scratch, 1, sizeof *view);
    if (!view) return gltf_fail_memory(document);
    if (!tsr_gltf_size(document, json, "byteStride", &view->stride) ||
        !tsr_gltf_extension(document, json, "EXT_meshopt_compression", &meshopt) ||
        !find_range(document, meshopt ? meshopt : json, &view->bytes) ||
        (meshopt && !tsr_gltf_decode_meshopt(document, meshopt, view->bytes, &view->bytes)))
        return false;
    object->made = view;
    return true;
}

bool tsr_gltf_view(const gltf_document *document, gltf_object *object, gltf_view *view) {
    if (!object->made && !read_view(document, object)) return false;
    *view = *(const gltf_view *)object->made;
    return true;
}
