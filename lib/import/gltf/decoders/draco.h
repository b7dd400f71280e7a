/* What the module tessera-draco.so exports: Draco's decoder behind a C interface. It leaves values
 * quantized, because Draco's own arithmetic rounds differently from machine to machine. */
#ifndef TSR_IMPORT_GLTF_DECODERS_DRACO_H
#define TSR_IMPORT_GLTF_DECODERS_DRACO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum tsr_draco_coding {
    TSR_DRACO_PLAIN,
    TSR_DRACO_QUANTIZED,  /* steps of range / (2^bits - 1), from `least` */
    TSR_DRACO_OCTAHEDRAL, /* a unit vector, as two numbers from 0 to 2^bits - 2 and an unused third */
} tsr_draco_coding;

typedef struct tsr_draco_attribute {
    uint32_t id;
    size_t width;  /* 1 to 4 */
    float *values; /* `width` for each point */
    tsr_draco_coding coding;
    float largest;      /* of the type of plain integers; else 0 */
    bool is_normalized; /* plain integers stand for fractions of `largest` */
    int bits;
    float least[4], range;
} tsr_draco_attribute;

typedef struct tsr_draco_mesh {
    size_t point_count, index_count, attribute_count;
    uint32_t *indices; /* 3 for each triangle; NULL for a point cloud */
    tsr_draco_attribute *attributes;
    char failure[128];
    bool lacks_memory; /* is why it failed */
} tsr_draco_mesh;

/* Gives zeroed room, or NULL. */
typedef void *tsr_draco_allocator(void *owner, size_t count, size_t item_size);

/* Whether Draco may allocate so many bytes for itself. */
typedef bool tsr_draco_budget(size_t size);

/* Fills a zeroed mesh with arrays from `allocate`, or else its `failure`. Safe to call from any thread. */
typedef bool tsr_draco_decoder(const uint8_t *data, size_t size, tsr_draco_allocator *allocate, void *owner,
                               tsr_draco_budget *has_room, tsr_draco_mesh *mesh);

#endif
