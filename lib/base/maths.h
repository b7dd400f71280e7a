/* Elementary functions that give the same bits on every machine. libm's differ with the CPU and
 * its version, so of libm only the exactly rounded functions (sqrt, floor, fmod, ...) may reach a
 * pixel. These are good to about 1e-15, and are pure. */
#ifndef TSR_BASE_MATHS_H
#define TSR_BASE_MATHS_H

#define TSR_PI 3.14159265358979323846

/* Exact at multiples of 90. */
double tsr_sin_degrees(double degrees);
double tsr_cos_degrees(double degrees);
double tsr_tan_degrees(double degrees);

/* The angle of the point (x, y), from -180 to 180. */
double tsr_atan2_degrees(double y, double x);

double tsr_exp2(double x);
/* x must be positive. */
double tsr_log2(double x);
/* 0 when base is not positive. */
double tsr_pow(double base, double exponent);

/* The transfer function of IEC 61966-2-1, on values from 0 to 1. */
double tsr_srgb_to_linear(double encoded);
double tsr_linear_to_srgb(double linear);

/* Each gives b when either is NaN, as no instruction set's own minimum and maximum all do. */
#define TSR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TSR_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TSR_CLAMP(x, low, high) TSR_MIN(TSR_MAX(x, low), high)

#endif
