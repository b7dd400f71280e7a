/* The colours are cut into boxes, always where the variance is greatest, as in Wan, Prusinkiewicz and
 * Wong, "Variance-based color image quantization for frame buffer display", 1990, but at the mean. */
#include "image/palette.h"

#include "base/maths.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    SLOT_BITS = 16,
    SLOTS = 1 << SLOT_BITS,
    MAX_BINS = SLOTS / 2,
    LARGE_AREA_SHARE = 64 /* a colour with more than 1/64 of the pixels is kept */
};

#define OPAQUE 0xff000000u

/* Colours that agree in the bits of the histogram's mask. A majority among them stands for them all. */
typedef struct bin {
    uint32_t color, pixels;
    uint32_t lead; /* of `color` over the rest, as in Boyer and Moore's vote */
} bin;

struct tsr_histogram {
    uint32_t dropped_bits; /* of each channel */
    size_t count;
    bin bins[MAX_BINS + 1];
    uint16_t slots[SLOTS]; /* 0, or one more than the index of a bin */
};

typedef struct box {
    bin *first, *end;
    uint32_t mean;
    int axis, cut; /* the bins up to `cut` on this axis would make one half */
    double error;  /* along that axis; 0 if there is only one bin */
} box;

tsr_histogram *tsr_histogram_create(void) {
    return tsr_alloc_zeroed(1, sizeof(tsr_histogram));
}

static void empty(tsr_histogram *histogram) {
    histogram->count = 0;
    memset(histogram->slots, 0, sizeof histogram->slots);
}

static void merge(bin *into, bin other) {
    into->pixels += other.pixels;
    if (into->color == other.color)
        into->lead += other.lead;
    else if (into->lead >= other.lead)
        into->lead -= other.lead;
    else
        *into = (bin){other.color, into->pixels, other.lead - into->lead};
}

static void enter(tsr_histogram *histogram, bin entry) {
    const uint32_t mask = ~histogram->dropped_bits, key = entry.color & mask;
    uint32_t slot = key * 0x9e3779b1u >> (32 - SLOT_BITS);
    for (; histogram->slots[slot]; slot = (slot + 1) % SLOTS) {
        bin *known = &histogram->bins[histogram->slots[slot] - 1];
        if ((known->color & mask) != key) continue;
        merge(known, entry);
        return;
    }
    histogram->bins[histogram->count++] = entry;
    histogram->slots[slot] = (uint16_t)histogram->count;
}

static void coarsen(tsr_histogram *histogram) {
    const size_t count = histogram->count;
    histogram->dropped_bits = histogram->dropped_bits << 1 | 0x010101;
    empty(histogram);
    for (size_t i = 0; i < count; i++)
        enter(histogram, histogram->bins[i]);
}

void tsr_histogram_add(tsr_histogram *histogram, const uint32_t *pixels, size_t count) {
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && pixels[end] == pixels[start])
            end++;
        const uint32_t run = (uint32_t)(end - start);
        if (tsr_has_color(pixels[start])) enter(histogram, (bin){pixels[start] | OPAQUE, run, run});
        while (histogram->count > MAX_BINS)
            coarsen(histogram);
    }
}

static box measure(bin *first, bin *end) {
    uint64_t total = 0, sums[3] = {0}, squares[3] = {0};
    for (const bin *b = first; b < end; b++) {
        /* By the plain count, small things would get no colours of their own. */
        const uint64_t weight = (uint64_t)(4 * sqrtf((float)b->pixels * sqrtf((float)b->pixels)));
        total += weight;
        for (int c = 0; c < 3; c++) {
            const uint64_t value = (uint64_t)tsr_channel_of(b->color, c);
            sums[c] += weight * value;
            squares[c] += weight * value * value;
        }
    }
    box result = {first, end, OPAQUE};
    for (int c = 0; c < 3; c++) {
        const double mean = (double)sums[c] / (double)total;
        const double error = ((double)squares[c] - mean * (double)sums[c]) * tsr_channel_weight(c);
        result.mean |= (uint32_t)(mean + 0.5) << 8 * c;
        if (error > result.error) result.axis = c, result.cut = (int)mean, result.error = error;
    }
    return result;
}

static void swap(bin *a, bin *b) {
    const bin kept = *a;
    *a = *b;
    *b = kept;
}

static void split(box *whole, box *upper) {
    bin *middle = whole->first;
    for (bin *b = whole->first; b < whole->end; b++)
        if (tsr_channel_of(b->color, whole->axis) <= whole->cut) swap(b, middle++);
    *upper = measure(middle, whole->end);
    *whole = measure(whole->first, middle);
}

/* Gives each colour of a large area a box to itself, and the rest one box. */
static int make_first_boxes(tsr_histogram *histogram, box *boxes) {
    bin *rest = histogram->bins, *end = rest + histogram->count;
    uint64_t total = 0;
    for (const bin *b = rest; b < end; b++)
        total += b->pixels;
    int count = 0;
    for (bin *b = rest; b < end; b++) {
        if (b->lead <= total / LARGE_AREA_SHARE) continue;
        swap(b, rest++);
        boxes[count++] = measure(rest - 1, rest);
    }
    if (rest < end) boxes[count++] = measure(rest, end);
    return count;
}

static int reach_of(const box *whole) {
    int reach = 0;
    for (const bin *b = whole->first; b < whole->end; b++) {
        int distance = 0;
        for (int c = 0; c < 3; c++) {
            const int step = tsr_channel_of(b->color, c) - tsr_channel_of(whole->mean, c);
            distance += tsr_channel_weight(c) * step * step;
        }
        reach = TSR_MAX(reach, distance);
    }
    return reach;
}

tsr_palette tsr_palette_choose(tsr_histogram *histogram) {
    box boxes[TSR_PALETTE_COLORS];
    tsr_palette palette = {make_first_boxes(histogram, boxes)};
    while (palette.count && palette.count < TSR_PALETTE_COLORS) {
        box *worst = boxes;
        for (int i = 1; i < palette.count; i++)
            if (boxes[i].error > worst->error) worst = &boxes[i];
        if (worst->error == 0) break;
        split(worst, &boxes[palette.count++]);
    }
    for (int i = 0; i < palette.count; i++) {
        const int reach = reach_of(&boxes[i]);
        palette.colors[i] = boxes[i].mean;
        palette.reach = TSR_MAX(palette.reach, reach);
    }
    histogram->dropped_bits = 0;
    empty(histogram);
    return palette;
}
