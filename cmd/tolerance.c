#include "tolerance.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool read_count(argument given, int most, const char *advice, int *count) {
    const char *rest = given.value;
    return (take_number(&rest, count) && !*rest && *count <= most) || reject(given, advice);
}

/* The number may be followed by `unit`. */
static bool read_real(argument given, double most, const char *unit, const char *advice, double *number) {
    char *rest;
    *number = strtod(given.value, &rest);
    return (rest != given.value && (!*rest || strcmp(rest, unit) == 0) && *number >= 0 && *number <= most) ||
           reject(given, advice);
}

static bool set_max_difference(void *tolerance, argument given) {
    return read_count(given, 255, "expected a whole number from 0 to 255",
                      &((tsr_tolerance *)tolerance)->max_difference);
}

static bool set_max_pixels(void *tolerance, argument given) {
    return read_count(given, INT32_MAX, "expected a whole number of pixels; for a share, use --max-percent",
                      &((tsr_tolerance *)tolerance)->max_pixels);
}

static bool set_max_percent(void *tolerance, argument given) {
    return read_real(given, 100, "%", "expected a number from 0 to 100, such as 0.5",
                     &((tsr_tolerance *)tolerance)->max_percent);
}

static bool set_min_psnr(void *tolerance, argument given) {
    return read_real(given, INFINITY, "dB", "expected decibels, such as 40",
                     &((tsr_tolerance *)tolerance)->min_psnr);
}

static bool set_min_ssim(void *tolerance, argument given) {
    return read_real(given, 1, "", "expected a number from 0 to 1, such as 0.99",
                     &((tsr_tolerance *)tolerance)->min_ssim);
}

static bool set_max_flip(void *tolerance, argument given) {
    return read_real(given, 1, "", "expected a number from 0 to 1, such as 0.01",
                     &((tsr_tolerance *)tolerance)->max_flip);
}

static bool take_field(const char **text, char end, int *number) {
    *text += strspn(*text, " ");
    return take_number(text, number) && *(*text)++ == end;
}

static bool ignore_region(void *settings, argument given) {
    tsr_tolerance *tolerance = settings;
    const char *rest = given.value;
    tsr_region region;
    if (!take_field(&rest, ',', &region.x) || !take_field(&rest, ',', &region.y) ||
        !take_field(&rest, ',', &region.width) || !take_field(&rest, 0, &region.height) || !region.width ||
        !region.height)
        return reject(given, "expected X,Y,WIDTH,HEIGHT in pixels from the top left, such as 10,20,200,50");
    const size_t count = tolerance->ignored_count++;
    tsr_region *regions = (tsr_region *)tolerance->ignored;
    /* The list doubles whenever its length is a power of two. */
    if ((count & (count - 1)) == 0) {
        regions = lasting_memory(2 * count + 1, sizeof region);
        if (count) memcpy(regions, tolerance->ignored, count * sizeof region);
    }
    regions[count] = region;
    tolerance->ignored = regions;
    return true;
}

static bool set_mask(void *settings, argument given) {
    tsr_tolerance *tolerance = settings;
    if (tolerance->mask) return reject(given, "there can be only one mask");
    tsr_image read = {0}, *mask = lasting_memory(1, sizeof *mask);
    tsr_error err;
    const bool ok = tsr_image_read(given.value, &read, &err);
    if (ok) {
        const size_t size = (size_t)read.width * (size_t)read.height * 4;
        *mask = (tsr_image){read.width, read.height, memcpy(lasting_memory(size, 1), read.pixels, size)};
        tolerance->mask = mask;
        tolerance->mask_path = given.value;
    } else {
        print_error("%s %s", given.option->name, err.message);
    }
    tsr_image_free(&read);
    return ok;
}

const option tolerance_options[] = {
    {"--max-difference", "LEVELS", "Allow each channel to change by this, of 255", set_max_difference},
    {"--max-pixels", "COUNT", "Allow this many pixels to differ", set_max_pixels},
    {"--max-percent", "PERCENT", "Allow this share of the pixels to differ", set_max_percent},
    {"--min-psnr", "DECIBELS", "The least PSNR that passes", set_min_psnr},
    {"--min-ssim", "INDEX", "The least SSIM that passes, from 0 to 1", set_min_ssim},
    {"--max-flip", "MEAN", "The largest mean FLIP that passes, from 0 to 1", set_max_flip},
    {"--ignore-antialiasing", NULL, "Ignore pixels on smoothed edges", set_flag,
     .field = offsetof(tsr_tolerance, ignore_antialiasing)},
    {"--ignore-rect", "X,Y,W,H", "Ignore a rectangle; may be repeated", ignore_region},
    {"--ignore-mask", "IMAGE", "Ignore the pixels where this image is white", set_mask},
    {0},
};

const char *describe_pixels(const tsr_comparison *result) {
    const size_t count = result->differing_pixels ? result->differing_pixels : result->tolerated_pixels;
    if (!count) return "no pixel differs";
    const char *verb = result->differing_pixels ? (count == 1 ? " differs" : "s differ")
                                                : (count == 1 ? " changed" : "s changed");
    return lasting_text("%zu pixel%s, by up to %d/255", count, verb, result->max_difference);
}

const char *describe_limits(const tsr_comparison *result, const tsr_tolerance *tolerance) {
    const char *text = "";
    if (result->failures & TSR_FAILS_PIXELS && tolerance->max_percent >= 0)
        text = lasting_text("%s; that is %.4g%%", text,
                            100.0 * (double)result->differing_pixels / (double)result->compared_pixels);
    if (result->failures & TSR_FAILS_PSNR)
        text = lasting_text("%s; PSNR %g dB is below %g", text, result->psnr, tolerance->min_psnr);
    if (result->failures & TSR_FAILS_SSIM)
        text = lasting_text("%s; SSIM %.8g is below %.8g", text, result->ssim, tolerance->min_ssim);
    if (result->failures & TSR_FAILS_FLIP)
        text = lasting_text("%s; mean FLIP %g is above %g", text, result->flip_mean, tolerance->max_flip);
    return text;
}

const char *describe_comparison(const tsr_comparison *result, const tsr_tolerance *tolerance) {
    return lasting_text("%s%s", describe_pixels(result), describe_limits(result, tolerance));
}

void add_comparison(cJSON *object, const tsr_comparison *result) {
    add_number(object, "bits", result->bits);
    add_number(object, "compared_pixels", (double)result->compared_pixels);
    add_number(object, "differing_pixels", (double)result->differing_pixels);
    add_number(object, "tolerated_pixels", (double)result->tolerated_pixels);
    add_number(object, "antialiased_pixels", (double)result->antialiased_pixels);
    add_number(object, "ignored_pixels", (double)result->ignored_pixels);
    add_number(object, "max_difference", result->max_difference);
    add_number(object, "psnr", result->psnr);
    if (!isnan(result->ssim)) add_number(object, "ssim", result->ssim);
    if (!isnan(result->flip_mean)) add_number(object, "flip_mean", result->flip_mean);
}
