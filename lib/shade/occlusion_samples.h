/* Kernel. Readings of the occlusion maps, and the samples of a picture that keep them. */
#ifndef TSR_SHADE_OCCLUSION_SAMPLES_H
#define TSR_SHADE_OCCLUSION_SAMPLES_H

#include "base/lane_maths.h"
#include "shade/occlusion_maps.h"
#include "shade/occlusion_picture.h"

/* A place on a surface, in view space. */
typedef struct tsr_spot {
    vf3 position, normal;
} tsr_spot;

typedef struct tsr_reading {
    vf seen;  /* the share of the surroundings */
    vf edges; /* the share of directions that change from blocked to free within a texel */
} tsr_reading;

typedef struct tsr_sample {
    tsr_spot spot;
    vi exists;
    tsr_reading reading;
    vi breadth; /* how many others are on its surface, along its row or its column, whichever has fewer */
    vf detail;  /* the mean of `edges` nearby */
} tsr_sample;

#define tsr_read_occlusion_maps TSR_KERNEL(tsr_read_occlusion_maps)
#define tsr_smooth_occlusion_strip TSR_KERNEL(tsr_smooth_occlusion_strip)

/* For 1 to BATCH_VECTORS vectors. */
void tsr_read_occlusion_maps(const tsr_occlusion_maps *maps, size_t count, const tsr_spot *spots,
                             const vf3 *face_normals, tsr_reading *readings);

/* `memory` has TSR_STRIP_STEP_SIZE bytes for each sample of a line, aligned for any vector. */
void tsr_smooth_occlusion_strip(const tsr_occlusion_picture *picture, tsr_sweep sweep, int strip,
                                void *memory);

/* The floats of a sample. They are drawn as a pass's colours, so parts are packed as whole numbers. An empty
 * sample has 0 for its normal. */
enum { SAMPLE_Z, SAMPLE_NORMAL, SAMPLE_READING, SAMPLE_DETAIL };
enum { FULL_BREADTH = 7, EDGES_SHIFT = 3, ALL_EDGES = 255, SEEN_SHIFT = 11, ALL_SEEN = 4096 };

TSR_INLINE vf pack_reading(tsr_reading reading, vi breadth) {
    return vf_from_int(vi_round(vf_clamp(reading.seen, 0, 1) * (float)ALL_SEEN) << SEEN_SHIFT |
                       vi_round(vf_clamp(reading.edges, 0, 1) * (float)ALL_EDGES) << EDGES_SHIFT | breadth);
}

TSR_INLINE vi normal_byte(vf part) {
    return vi_round(vf_clamp(part, -1, 1) * 127) + 128;
}

TSR_INLINE vf pack_normal(vf3 normal) {
    return vf_from_int(normal_byte(normal.x) << 16 | normal_byte(normal.y) << 8 | normal_byte(normal.z));
}

TSR_INLINE vf normal_part(vi bytes) {
    return vf_from_int((bytes & 255) - 128) * (1.0f / 127);
}

/* What turns a distance in the picture's plane into one at this z. */
TSR_INLINE vf magnification(const tsr_occlusion_picture *picture, vf z) {
    return picture->orthographic ? vf_splat(1) : -z;
}

TSR_INLINE tsr_sample load_sample(const tsr_occlusion_picture *picture, vi column, vi row) {
    _Alignas(vi) int32_t index[LANES];
    vi_store(index, row * picture->width + column);
    vf words[4];
    vf_load_rows(picture->samples, index, sizeof *picture->samples, words);
    const vi normal = vi_truncate(words[SAMPLE_NORMAL]), reading = vi_truncate(words[SAMPLE_READING]);
    const vf z = words[SAMPLE_Z], gain = magnification(picture, z);
    return (tsr_sample){{{(vf_from_int(column) - picture->center[0]) * (1 / picture->zoom[0]) * gain,
                          (picture->center[1] - vf_from_int(row)) * (1 / picture->zoom[1]) * gain, z},
                         {normal_part(normal >> 16), normal_part(normal >> 8), normal_part(normal)}},
                        normal != 0,
                        {vf_from_int(reading >> SEEN_SHIFT) * (1.0f / ALL_SEEN),
                         vf_from_int(reading >> EDGES_SHIFT & ALL_EDGES) * (1.0f / ALL_EDGES)},
                        reading & FULL_BREADTH,
                        words[SAMPLE_DETAIL]};
}

/* Squares of how two spots differ. `offset` is what no arc between them explains. */
typedef struct tsr_gap {
    vf distance, offset, turn;
} tsr_gap;

TSR_INLINE tsr_gap gap_between(tsr_spot a, tsr_spot b) {
    const vf3 way = vf3_sub(b.position, a.position), turn = vf3_sub(b.normal, a.normal);
    const vf offset = 0.5f * vf3_dot(way, vf3_add(a.normal, b.normal));
    return (tsr_gap){vf3_dot(way, way), offset * offset, vf3_dot(turn, turn)};
}

#endif
