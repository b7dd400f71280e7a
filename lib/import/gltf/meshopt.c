/* The filters are ours, because meshoptimizer's estimate reciprocal roots. */
#include "import/gltf/meshopt.h"

#include "base/maths.h"
#include "base/module.h"
#include "import/gltf/buffer.h"
#include "import/gltf/decoders/meshopt.h"
#include "import/gltf/octahedral.h"

#include <string.h>

enum { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL };
enum { LARGEST_STRIDE = 256 };
/* No stream unpacks to more than this many times its size: 16 equal bytes still take two bits. */
enum { LARGEST_RATIO = 64 };

static const char *const MODES[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static const char *const FILTERS[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};

static int load_signed(const uint8_t *bytes, size_t size) {
    const int half = 1 << (8 * size - 1);
    return (int)(gltf_load_unsigned(bytes, size) ^ (uint32_t)half) - half;
}

static void store_fraction(uint8_t *bytes, size_t size, double fraction) {
    const double scaled = TSR_CLAMP(fraction, -1, 1) * (size == 1 ? INT8_MAX : INT16_MAX);
    const unsigned bits = (unsigned)(int)(scaled + copysign(0.5, scaled));
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(bits >> 8 * i);
}

/* The third component says what stands for 1, and the fourth stays. */
static void unfold_vector(uint8_t *element, size_t size) {
    const double one = load_signed(element + 2 * size, size);
    const tsr_vec3 vector =
        gltf_unfold_octahedron(load_signed(element, size) / one, load_signed(element + size, size) / one);
    for (size_t i = 0; i < 3; i++)
        store_fraction(element + i * size, size, vector.at[i]);
}

/* The largest component is left out. The last number says which it is, and what stands for 1. */
static void complete_quaternion(uint8_t *element) {
    const int last = load_signed(element + 6, 2);
    const double unit = sqrt(0.5) / (last | 3);
    double parts[4], rest = 1;
    for (size_t i = 1; i < 4; i++) {
        parts[i] = load_signed(element + 2 * (i - 1), 2) * unit;
        rest -= parts[i] * parts[i];
    }
    parts[0] = sqrt(TSR_MAX(rest, 0));
    for (size_t i = 0; i < 4; i++)
        store_fraction(element + 2 * (((size_t)last + i) % 4), 2, parts[i]);
}

/* 24 bits of mantissa and 8 of exponent, both signed. */
static void expand_number(uint8_t *word) {
    const int mantissa = load_signed(word + 1, 2) * 256 + word[0], exponent = load_signed(word + 3, 1);
    const float number = ldexpf((float)mantissa, exponent);
    memcpy(word, &number, sizeof number);
}

static void apply_filter(size_t filter, uint8_t *bytes, size_t size, size_t stride) {
    for (size_t at = 0; filter != NO_FILTER && at < size; at += filter == EXPONENTIAL ? 4 : stride) {
        if (filter == OCTAHEDRAL) unfold_vector(bytes + at, stride / 4);
        if (filter == QUATERNION) complete_quaternion(bytes + at);
        if (filter == EXPONENTIAL) expand_number(bytes + at);
    }
}

static bool suits(size_t mode, size_t filter, size_t count, size_t stride) {
    if (mode != TSR_MESHOPT_ATTRIBUTES)
        return filter == NO_FILTER && (stride == 2 || stride == 4) &&
               (mode == TSR_MESHOPT_INDICES || count % 3 == 0);
    if (filter == OCTAHEDRAL) return stride == 4 || stride == 8;
    if (filter == QUATERNION) return stride == 8;
    return stride && stride % 4 == 0 && stride <= LARGEST_STRIDE;
}

bool tsr_gltf_decode_meshopt(const gltf_document *document, const cJSON *extension, tsr_bytes packed,
                             tsr_bytes *bytes) {
    size_t mode = 0, filter = NO_FILTER, count = 0, stride = 0;
    if (!tsr_gltf_keyword(document, extension, "mode", MODES, &mode) ||
        !tsr_gltf_keyword(document, extension, "filter", FILTERS, &filter) ||
        !tsr_gltf_size(document, extension, "count", &count) ||
        !tsr_gltf_size(document, extension, "byteStride", &stride) ||
        !tsr_gltf_require(document, extension, "mode") || !tsr_gltf_require(document, extension, "count"))
        return false;
    if (!suits(mode, filter, count, stride))
        return gltf_invalid(document, extension,
                            "%zu elements of %zu bytes do not suit the mode %s and the filter %s", count,
                            stride, MODES[mode], FILTERS[filter]);
    const size_t size = count * stride;
    if (size / LARGEST_RATIO > packed.size)
        return gltf_invalid(document, extension, "%zu bytes cannot hold %zu elements", packed.size, count);
    const tsr_meshopt_decoder *decoders =
        tsr_module_find("tessera-meshopt.so", "tsr_meshopt_decoders", document->err);
    if (!decoders) return gltf_fail_in(document, extension);
    uint8_t *out = tsr_arena_adopt(document->source->scratch, tsr_alloc(size, 1));
    if (!out) return gltf_fail_memory(document);
    if (decoders[mode](out, count, stride, packed.data, packed.size))
        return gltf_invalid(document, extension, "the compressed data is damaged");
    apply_filter(filter, out, size, stride);
    *bytes = (tsr_bytes){out, size};
    return true;
}
