/* What the module tessera-meshopt.so exports: meshoptimizer's three decoders, which work only on integers.
 * Safe to call from any thread. */
#ifndef TSR_IMPORT_GLTF_DECODERS_MESHOPT_H
#define TSR_IMPORT_GLTF_DECODERS_MESHOPT_H

#include <stddef.h>

typedef enum tsr_meshopt_mode {
    TSR_MESHOPT_ATTRIBUTES,
    TSR_MESHOPT_TRIANGLES,
    TSR_MESHOPT_INDICES,
    TSR_MESHOPT_MODE_COUNT,
} tsr_meshopt_mode;

/* Gives 0 for success. The library asserts that `count` and `stride` suit the mode. */
typedef int (*tsr_meshopt_decoder)(void *out, size_t count, size_t stride, const unsigned char *data,
                                   size_t size);

extern const tsr_meshopt_decoder tsr_meshopt_decoders[TSR_MESHOPT_MODE_COUNT];

#endif
