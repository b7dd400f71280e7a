/* Seeded choices for the mutators. */
#ifndef TESTS_FUZZ_DICE_H
#define TESTS_FUZZ_DICE_H

#include "base/memory.h"
#include "support/support.h"

/* From 0 to below `count`. */
static inline size_t roll(uint64_t *seed, size_t count) {
    return (size_t)random_between(seed, 0, (double)count);
}

static inline bool one_in(uint64_t *seed, size_t count) {
    return roll(seed, count) == 0;
}

#define PICK(seed, array) ((array)[roll(seed, TSR_COUNT_OF(array))])

/* Where floats, doubles and integers run out, and where their squares do. */
static inline double extreme_number(uint64_t *seed) {
    static const double SIZES[] = {
        0,          1,          5e-324, 1e-300, 1e-160, 1e-45, 1e-38, 1e-30,    1e-20,  1e-9,
        0.99999999, 90,         180,    255,    256,    65535, 65536, 16777217, 1e9,    2147483647,
        2147483648, 4294967295, 1e15,   1e19,   2e19,   1e25,  1e30,  1e30,     3.4e38, 1e300};
    const double size = PICK(seed, SIZES);
    return one_in(seed, 3) ? -size : size;
}

#endif
