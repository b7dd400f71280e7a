#include "import/gltf/accessor.h"

#include "base/limit.h"
#include "base/maths.h"
#include "import/gltf/buffer.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF's numbers are copied as they are");

static const gltf_component COMPONENTS[] = {
    {5120, 1, GLTF_SIGNED},   {5121, 1, GLTF_UNSIGNED}, {5122, 2, GLTF_SIGNED},
    {5123, 2, GLTF_UNSIGNED}, {5125, 4, GLTF_UNSIGNED}, {5126, 4, GLTF_FLOAT},
};

static bool read_component(const gltf_document *document, const cJSON *json, gltf_component *component) {
    size_t code = 0;
    if (!tsr_gltf_size(document, json, "componentType", &code)) return false;
    for (size_t i = 0; i < TSR_COUNT_OF(COMPONENTS); i++) {
        *component = COMPONENTS[i];
        if (component->code == code) return true;
    }
    return gltf_invalid(document, tsr_gltf_at(json, "componentType"),
                        "expected a componentType of 5120, 5121, 5122, 5123, 5125 or 5126");
}

static bool read_width(const gltf_document *document, const cJSON *json, size_t *width) {
    static const char *const TYPES[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    const char *type = "";
    if (!tsr_gltf_text(document, json, "type", &type)) return false;
    for (*width = 1; *width <= TSR_COUNT_OF(TYPES); ++*width)
        if (!strcmp(type, TYPES[*width - 1])) return true;
    *width = 16;
    return !strcmp(type, "MAT4") || gltf_invalid(document, tsr_gltf_at(json, "type"),
                                                 "expected a type of SCALAR, VEC2, VEC3, VEC4 or MAT4");
}

/* Finds `count` elements from the members bufferView and byteOffset. With no `stride` they are packed. */
static bool find_elements(const gltf_document *document, const cJSON *json, size_t count, size_t element_size,
                          const uint8_t **data, size_t *stride) {
    gltf_object *object = NULL;
    gltf_view view;
    size_t offset = 0, span;
    if (!tsr_gltf_link(document, json, "bufferView", GLTF_BUFFER_VIEWS, &object) ||
        !tsr_gltf_size(document, json, "byteOffset", &offset))
        return false;
    if (!object) return gltf_fail_missing(document, json, "bufferView");
    if (!tsr_gltf_view(document, object, &view)) return false;
    const size_t step = stride && view.stride ? view.stride : element_size;
    if (step < element_size)
        return gltf_invalid(document, json,
                            "an element has %zu bytes, but bufferViews[%zu] has a stride of %zu",
                            element_size, object->index, step);
    if (count && (__builtin_mul_overflow(count - 1, step, &span) || span > view.bytes.size ||
                  offset + span + element_size > view.bytes.size))
        return gltf_invalid(document, json,
                            "%zu elements from byte %zu do not fit in the %zu bytes of bufferViews[%zu]",
                            count, offset, view.bytes.size, object->index);
    *data = view.bytes.data + (count ? offset : 0);
    if (stride) *stride = step;
    return true;
}

static bool read_sparse_indices(const gltf_document *document, const cJSON *json, gltf_accessor *accessor) {
    gltf_component component;
    const uint8_t *data;
    if (!read_component(document, json, &component) ||
        !find_elements(document, json, accessor->sparse_count, component.size, &data, NULL))
        return false;
    uint32_t *indices = tsr_arena_alloc(document->source->scratch, accessor->sparse_count, sizeof *indices);
    if (!indices) return gltf_fail_memory(document);
    for (size_t i = 0; i < accessor->sparse_count; i++) {
        indices[i] = gltf_load_unsigned(data + i * component.size, component.size);
        if (indices[i] >= accessor->count || (i && indices[i] <= indices[i - 1]))
            return gltf_invalid(document, json, "index %zu is %u; expected increasing indices below %u", i,
                                indices[i], accessor->count);
    }
    accessor->sparse_indices = indices;
    return true;
}

static bool read_sparse(const gltf_document *document, const cJSON *json, gltf_accessor *accessor) {
    const cJSON *indices = NULL, *values = NULL;
    size_t count = 0;
    if (!tsr_gltf_size(document, json, "count", &count) ||
        !tsr_gltf_object(document, json, "indices", &indices) ||
        !tsr_gltf_object(document, json, "values", &values) || !tsr_gltf_require(document, json, "count") ||
        !tsr_gltf_require(document, json, "indices") || !tsr_gltf_require(document, json, "values"))
        return false;
    if (count > accessor->count)
        return gltf_invalid(document, json, "it replaces %zu elements of only %u", count, accessor->count);
    accessor->sparse_count = (uint32_t)count;
    return read_sparse_indices(document, indices, accessor) &&
           find_elements(document, values, count, accessor->width * accessor->component.size,
                         &accessor->sparse_data, NULL);
}

static bool read_accessor(const gltf_document *document, const cJSON *json, gltf_accessor *accessor) {
    static const uint8_t ZEROS[64];
    *accessor = (gltf_accessor){.json = json, .data = ZEROS};
    const cJSON *sparse = NULL;
    gltf_object *view = NULL;
    size_t count = 0;
    if (!read_component(document, json, &accessor->component) ||
        !read_width(document, json, &accessor->width) ||
        !tsr_gltf_bool(document, json, "normalized", &accessor->normalized) ||
        !tsr_gltf_size(document, json, "count", &count) || !tsr_gltf_require(document, json, "count") ||
        !tsr_gltf_link(document, json, "bufferView", GLTF_BUFFER_VIEWS, &view) ||
        !tsr_gltf_object(document, json, "sparse", &sparse))
        return false;
    if (view && !find_elements(document, json, count, accessor->width * accessor->component.size,
                               &accessor->data, &accessor->stride))
        return false;
    /* With no view, nothing in the file bounds the count. */
    const size_t limit = view ? 3 * (size_t)TSR_MAX_PRIMITIVES : TSR_MAX_UNSTORED_ELEMENTS;
    if (count > limit)
        return gltf_fail(document, json, TSR_ERR_LIMIT, "it has %zu elements, but may have at most %zu",
                         count, limit);
    accessor->count = (uint32_t)count;
    return !sparse || read_sparse(document, sparse, accessor);
}

bool tsr_gltf_accessor(const gltf_document *document, const cJSON *object, const char *key,
                       gltf_accessor **accessor) {
    gltf_object *target = NULL;
    if (!tsr_gltf_link(document, object, key, GLTF_ACCESSORS, &target)) return false;
    if (!target) return true;
    if (!target->made) {
        target->made = tsr_arena_alloc(document->source->scratch, 1, sizeof **accessor);
        if (!target->made) return gltf_fail_memory(document);
        if (!read_accessor(document, target->json, target->made)) return false;
    }
    *accessor = target->made;
    return true;
}

gltf_accessor tsr_gltf_wrap_array(const cJSON *json, const void *array, uint32_t count, size_t width,
                                  gltf_number kind) {
    const gltf_component component = {kind == GLTF_FLOAT ? GLTF_FLOAT_CODE : GLTF_UINT32_CODE, 4, kind};
    return (gltf_accessor){.json = json,
                           .count = count,
                           .width = width,
                           .component = component,
                           .data = array,
                           .stride = width * component.size};
}

static inline const uint8_t *find_element(const gltf_accessor *accessor, uint32_t element) {
    for (size_t low = 0, high = accessor->sparse_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (accessor->sparse_indices[middle] == element)
            return accessor->sparse_data + middle * accessor->width * accessor->component.size;
        if (accessor->sparse_indices[middle] < element)
            low = middle + 1;
        else
            high = middle;
    }
    return accessor->data + element * accessor->stride;
}

static inline float load_float(const uint8_t *bytes) {
    const union {
        uint32_t bits;
        float number;
    } stored = {gltf_load_unsigned(bytes, 4)};
    return stored.number;
}

static float to_float(const gltf_accessor *accessor, const uint8_t *bytes) {
    if (accessor->component.kind == GLTF_FLOAT) return load_float(bytes);
    const size_t size = accessor->component.size;
    const uint32_t bits = gltf_load_unsigned(bytes, size);
    const bool is_signed = accessor->component.kind == GLTF_SIGNED;
    const float value = !is_signed ? (float)bits : size == 1 ? (float)(int8_t)bits : (float)(int16_t)bits;
    if (!accessor->normalized) return value;
    const float fraction = value / (float)(UINT32_MAX >> (32 - 8 * size + is_signed));
    return TSR_MAX(fraction, -1);
}

/* Inlined, so that `width` is a constant. */
static inline void pick_floats(const uint8_t *data, size_t stride, const uint32_t *picks, size_t count,
                               size_t width, float *out) {
    for (size_t i = 0; i < count; i++)
        memcpy(out + i * width, data + picks[i] * stride, width * sizeof *out);
}

void tsr_gltf_read_floats(const gltf_accessor *accessor, const uint32_t *picks, size_t count, size_t width,
                          float *out) {
    const bool is_as_stored =
        !accessor->sparse_count && accessor->component.kind == GLTF_FLOAT && accessor->width == width;
    switch (is_as_stored ? width : 0) {
    case 2: pick_floats(accessor->data, accessor->stride, picks, count, 2, out); return;
    case 3: pick_floats(accessor->data, accessor->stride, picks, count, 3, out); return;
    case 4: pick_floats(accessor->data, accessor->stride, picks, count, 4, out); return;
    default: break;
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t *element = find_element(accessor, picks[i]);
        for (size_t k = 0; k < width; k++)
            *out++ = k < accessor->width ? to_float(accessor, element + k * accessor->component.size) : 1;
    }
}

void tsr_gltf_read_indices(const gltf_accessor *accessor, uint32_t *out) {
    const size_t size = accessor->component.size, stride = accessor->stride, count = accessor->count;
    const uint8_t *data = accessor->data;
    for (size_t i = 0; i < count; i++)
        out[i] = gltf_load_unsigned(data + i * stride, size);
    for (size_t i = 0; i < accessor->sparse_count; i++)
        out[accessor->sparse_indices[i]] = gltf_load_unsigned(accessor->sparse_data + i * size, size);
}
