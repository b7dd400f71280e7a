#include "base/maths.h"

#include <math.h>

static const double LN_2 = 0.69314718055994530942;

/* The Taylor series of cos(x) when `first` is 1, and of sin(x) / x when it is 2, for |x| <= pi / 4. */
static double alternating_series(double x, int first) {
    double sum = 1;
    for (int n = first + 16; n >= first; n -= 2)
        sum = 1 - sum * x * x / (n * (n + 1));
    return sum;
}

static double sine_with_quarter_turns(double degrees, int quarter_turns) {
    if (!isfinite(degrees)) return 0;
    const double within_turn = fmod(degrees, 360), nearest = floor(within_turn / 90 + 0.5);
    const double x = (within_turn - 90 * nearest) * (TSR_PI / 180);
    const int quadrant = ((int)nearest + quarter_turns + 4) % 4;
    const double value = quadrant % 2 ? alternating_series(x, 1) : x * alternating_series(x, 2);
    return quadrant < 2 ? value : 0 - value;
}

double tsr_sin_degrees(double degrees) {
    return sine_with_quarter_turns(degrees, 0);
}

double tsr_cos_degrees(double degrees) {
    return sine_with_quarter_turns(degrees, 1);
}

double tsr_tan_degrees(double degrees) {
    return tsr_sin_degrees(degrees) / tsr_cos_degrees(degrees);
}

/* x (1 + q / 3 + q^2 / 5 + ...): atan(x) for q = -x^2 and atanh(x) for q = x^2, with |x| <= 0.2. */
static double odd_series(double x, double q) {
    double sum = 0;
    for (int n = 23; n >= 1; n -= 2)
        sum = 1.0 / n + q * sum;
    return x * sum;
}

double tsr_atan2_degrees(double y, double x) {
    const double across = fabs(x), up = fabs(y);
    if (across == 0 && up == 0) return 0;
    double tangent = TSR_MIN(across, up) / TSR_MAX(across, up);
    for (int halving = 0; halving < 2; halving++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    double angle = 4 * odd_series(tangent, -tangent * tangent) * (180 / TSR_PI);
    if (up > across) angle = 90 - angle;
    if (x < 0) angle = 180 - angle;
    return y < 0 ? -angle : angle;
}

double tsr_exp2(double x) {
    x = TSR_CLAMP(x, -1100, 1100);
    const double whole = floor(x + 0.5), rest = (x - whole) * LN_2;
    double sum = 1;
    for (int n = 14; n >= 1; n--)
        sum = 1 + sum * rest / n;
    return ldexp(sum, (int)whole);
}

double tsr_log2(double x) {
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.7071) {
        mantissa *= 2;
        exponent--;
    }
    const double ratio = (mantissa - 1) / (mantissa + 1);
    return exponent + 2 * odd_series(ratio, ratio * ratio) / LN_2;
}

double tsr_pow(double base, double exponent) {
    return base > 0 ? tsr_exp2(exponent * tsr_log2(base)) : 0;
}

double tsr_srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : tsr_pow((encoded + 0.055) / 1.055, 2.4);
}

double tsr_linear_to_srgb(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * tsr_pow(linear, 1 / 2.4) - 0.055;
}
