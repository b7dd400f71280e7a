/* Four floats in one register, on every instruction set: a point, a colour or a row of a table. */
#ifndef TSR_BASE_QUAD_H
#define TSR_BASE_QUAD_H

#include <stdint.h>

#define TSR_INLINE static inline __attribute__((always_inline))

typedef float quad __attribute__((vector_size(16)));
typedef int32_t quad_int __attribute__((vector_size(16)));

/* Picks from the eight elements of a and b. */
#ifdef __clang__
#define QUAD_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define QUAD_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (quad_int){__VA_ARGS__})
#endif

TSR_INLINE void quad_transpose(quad rows[4]) {
    const quad low01 = QUAD_SHUFFLE(rows[0], rows[1], 0, 4, 1, 5),
               high01 = QUAD_SHUFFLE(rows[0], rows[1], 2, 6, 3, 7);
    const quad low23 = QUAD_SHUFFLE(rows[2], rows[3], 0, 4, 1, 5),
               high23 = QUAD_SHUFFLE(rows[2], rows[3], 2, 6, 3, 7);
    rows[0] = QUAD_SHUFFLE(low01, low23, 0, 1, 4, 5);
    rows[1] = QUAD_SHUFFLE(low01, low23, 2, 3, 6, 7);
    rows[2] = QUAD_SHUFFLE(high01, high23, 0, 1, 4, 5);
    rows[3] = QUAD_SHUFFLE(high01, high23, 2, 3, 6, 7);
}

/* Compilers do not find these single instructions by themselves. */
#ifdef __SSE__
TSR_INLINE quad quad_sqrt(quad x) {
    return __builtin_ia32_sqrtps(x);
}
TSR_INLINE quad quad_min(quad a, quad b) {
    return __builtin_ia32_minps(a, b);
}
#else
TSR_INLINE quad quad_sqrt(quad x) {
#ifdef __aarch64__
    __asm__("fsqrt %0.4s, %1.4s" : "=w"(x) : "w"(x)); /* arm_neon.h is too long for every file to read */
    return x;
#else
    return (quad){__builtin_sqrtf(x[0]), __builtin_sqrtf(x[1]), __builtin_sqrtf(x[2]), __builtin_sqrtf(x[3])};
#endif
}
TSR_INLINE quad quad_min(quad a, quad b) {
    const quad_int is_less = a < b;
    return (quad)((is_less & (quad_int)a) | (~is_less & (quad_int)b));
}
#endif

TSR_INLINE quad quad_cross(quad a, quad b) {
    const quad turned = a * QUAD_SHUFFLE(b, b, 1, 2, 0, 3) - QUAD_SHUFFLE(a, a, 1, 2, 0, 3) * b;
    return QUAD_SHUFFLE(turned, turned, 1, 2, 0, 3);
}

/* The dot products of the first three elements of a[i] and b[i]. */
TSR_INLINE quad quad_dots(const quad a[4], const quad b[4]) {
    quad products[4] = {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]};
    quad_transpose(products);
    return products[0] + products[1] + products[2];
}

/* A matrix's first three columns times a vector. */
TSR_INLINE quad quad_transform(const quad columns[3], const float *xyz) {
    return columns[0] * xyz[0] + columns[1] * xyz[1] + columns[2] * xyz[2];
}

#endif
