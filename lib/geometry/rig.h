/* What bends a geometry: the joints that each vertex follows, and morph targets. Plain data, in its
 * maker's arena. A vertex's values are in the row that the geometry's `rig_rows` gives. */
#ifndef TSR_GEOMETRY_RIG_H
#define TSR_GEOMETRY_RIG_H

#include <stddef.h>
#include <stdint.h>

enum { TSR_JOINTS_PER_SET = 4 };

typedef struct tsr_influence_set {
    float weights[TSR_JOINTS_PER_SET]; /* a row's add up to 1 */
    uint16_t joints[TSR_JOINTS_PER_SET];
} tsr_influence_set;

typedef enum tsr_morphed {
    TSR_MORPHED_POSITION,
    TSR_MORPHED_NORMAL,
    TSR_MORPHED_TANGENT,
    TSR_MORPHED_COUNT,
} tsr_morphed;

typedef struct tsr_morph_target {
    const float *offsets[TSR_MORPHED_COUNT]; /* 3 finite floats per row; NULL where all are 0 */
} tsr_morph_target;

typedef struct tsr_rig {
    const tsr_influence_set *influences; /* `set_count` per row */
    size_t set_count;                    /* 0 for a geometry that follows no joints */
    size_t joint_count;                  /* above every joint in `influences` */
    const tsr_morph_target *targets;
    size_t target_count;
} tsr_rig;

#endif
