/* Values that change with time, given at keys. Plain data; everything here is pure. */
#ifndef TSR_SCENE_CURVE_H
#define TSR_SCENE_CURVE_H

#include "scene/arc.h"

typedef enum tsr_interpolation {
    TSR_STEP,
    TSR_LINEAR,
    TSR_EASE,
    TSR_EASE_IN,
    TSR_EASE_OUT,
    TSR_CUBIC,   /* smooth through the keys, with the slopes of tsr_curve_find_slopes() */
    TSR_HERMITE, /* with given slopes, and number by number whatever the kind, as glTF has it */
} tsr_interpolation;

/* All but plain numbers go from key to key along an arc. */
typedef enum tsr_curve_kind {
    TSR_CURVE_NUMBERS,
    TSR_CURVE_DIRECTION,  /* 3 numbers, of any length */
    TSR_CURVE_ANGLES,     /* 3 angles, as a node's */
    TSR_CURVE_QUATERNION, /* 4 numbers, of length 1 at each key */
} tsr_curve_kind;

typedef struct tsr_curve {
    tsr_curve_kind kind;
    size_t key_count, width; /* each at least 1 */
    double *times;           /* in seconds, never falling */
    double *values;          /* `width` for each key */
    double *slopes;          /* where cubic: for each key, `width` as it arrives and `width` as it leaves */
    tsr_interpolation interpolation;
    tsr_interpolation *interpolations; /* if not NULL, instead: the way on from each key */
} tsr_curve;

/* Gives `width` numbers. The first key's hold before it, and the last key's after it. */
void tsr_curve_sample(const tsr_curve *curve, double time, double *out);

/* Fills `slopes` so that the curve is smooth, and never overshoots a key. */
void tsr_curve_find_slopes(tsr_curve *curve);

#endif
