/* Takes the steps out of a picture of occlusion, by fitting a smoothing spline to each stretch of a line
 * that stays on one surface. A blur would flatten a slope where a silhouette cuts it, which is a halo. A
 * spline carries the slope right up to the edge, and costs the same however stiff it is.
 *
 * It is found as a Kalman filter of a value and its slope, and a pass back (de Jong 1989, "Smoothing and
 * Interpolation with the State-Space Model"). Unlike a banded solve, that is well conditioned in floats. */
#include "shade/occlusion_samples.h"

#include "base/maths.h"

/* Lengths are in texels of the maps. A fit's reach is about the radius of the blur that it resembles. These
 * are shares of the widest. */
static const float DETAIL_REACH = 0.4f, LIGHT_REACH = 0.33f;
/* Where edges are sparse, the steps between them are wide. So the reach spans edges of this total weight. */
static const float EDGES_IN_REACH = 0.18f;
/* More edges than this at one sample are a crease, which says nothing of its neighbourhood. */
static const float MOST_EDGES = 0.2f;
/* Within a texel of a wall, some rays start behind it. A reading with this many edges counts half, so the
 * wall's foot follows from the floor before it. */
static const float DOUBTFUL_EDGES = 0.3f;
/* A turn of this many radians counts as a whole reach, and an offset as this many times its length. */
static const float TURN_IN_REACH = 0.17f, OFFSET_GAIN = 4;
/* A stretch ends at a gap of this many reaches, or a turn of this many radians. It also ends at an offset of
 * this many samples, or this share of the gap: less may be only a coarse mesh with smooth normals. */
static const float BREAK_LENGTH = 3, BREAK_TURN = 0.28f, BREAK_OFFSET = 0.9f, BREAK_SLANT = 0.36f;

/* Variances are in units of that of a trusted sample. */
typedef struct estimate {
    vf value, slope;
    vf value_variance, covariance, slope_variance;
} estimate;

typedef struct step {
    vf input, noise;
    vf length; /* from the sample before, or 0 at the start of a stretch */
    vi before; /* how many of its stretch come first */
    vf surprise, gains[2];
    vf edges; /* these two are only carried along */
    vi breadth;
} step;

_Static_assert(sizeof(step) <= TSR_STRIP_STEP_SIZE, "the caller's memory holds the steps");

TSR_INLINE bool smooths_detail(tsr_sweep sweep) {
    return sweep.what == TSR_SWEEP_EDGES || sweep.what == TSR_SWEEP_DETAIL;
}

TSR_INLINE vf inverse_reach(const tsr_occlusion_picture *picture, tsr_sweep sweep, vf detail) {
    const float least = 1 / picture->widest_reach;
    if (smooths_detail(sweep)) return vf_splat(least / DETAIL_REACH);
    return vf_clamp(detail * (1 / EDGES_IN_REACH) + least, least, 1) *
           (sweep.what == TSR_SWEEP_SEEN ? 1 : 1 / LIGHT_REACH);
}

TSR_INLINE step measure(tsr_sweep sweep, const tsr_sample *sample) {
    const tsr_reading reading = sample->reading;
    const vf doubt = reading.edges * reading.edges * (1 / (DOUBTFUL_EDGES * DOUBTFUL_EDGES));
    return (step){.input = sweep.what == TSR_SWEEP_EDGES    ? vf_min(reading.edges, vf_splat(MOST_EDGES))
                           : sweep.what == TSR_SWEEP_DETAIL ? sample->detail
                                                            : reading.seen,
                  .noise = 1 + doubt * doubt,
                  .edges = reading.edges,
                  .breadth = sample->breadth};
}

/* Gives 0 between stretches. `spacing` is that of samples on a surface that faces the eye. */
TSR_INLINE vf length_of(tsr_gap gap, float texel, vf spacing, vf per_reach) {
    const float per_area = 1 / (texel * texel), unseen = 0.1f * texel; /* by the maps */
    const vf turn_per_texel = per_reach * TURN_IN_REACH,
             length = vf_sqrt((gap.distance + OFFSET_GAIN * OFFSET_GAIN * gap.offset) * per_area +
                              gap.turn / (turn_per_texel * turn_per_texel));
    return vf_where((length * per_reach < BREAK_LENGTH) & (gap.turn < BREAK_TURN * BREAK_TURN) &
                        (gap.offset < BREAK_SLANT * BREAK_SLANT * gap.distance + unseen * unseen) &
                        (gap.offset * per_area < BREAK_OFFSET * BREAK_OFFSET * spacing * spacing),
                    length);
}

/* With no slope, the fit never overshoots. A new stretch starts from next to no knowledge. */
TSR_INLINE estimate predict_level(estimate e, vf per_reach, const step *to) {
    const vi on = to->length > 0;
    const vf reaches = to->length * per_reach;
    return (estimate){.value = vf_select(on, e.value, to->input),
                      .value_variance = vf_select(on, e.value_variance + reaches * reaches, 100 * to->noise)};
}

TSR_INLINE estimate predict_slope(estimate e, vf per_reach, vf spacing, const step *to) {
    const vi on = to->length > 0;
    const vf t = to->length, give = per_reach * per_reach, bend = give * give * t * t,
             spread = t * (2 * e.covariance + t * (e.slope_variance + bend * (1.0f / 3)));
    return (estimate){vf_select(on, e.value + t * e.slope, to->input), vf_where(on, e.slope),
                      vf_select(on, e.value_variance + spread, 100 * to->noise),
                      vf_where(on, e.covariance + t * (e.slope_variance + bend * 0.5f)),
                      vf_select(on, e.slope_variance + bend, 30 * give * per_reach * spacing)};
}

TSR_INLINE estimate correct(estimate e, step *at) {
    const vf inverse = 1 / (e.value_variance + at->noise), error = at->input - e.value;
    at->surprise = error * inverse;
    at->gains[0] = e.value_variance * inverse;
    at->gains[1] = e.covariance * inverse;
    return (estimate){e.value + at->gains[0] * error, e.slope + at->gains[1] * error,
                      at->gains[0] * at->noise, at->gains[1] * at->noise,
                      e.slope_variance - at->gains[1] * e.covariance};
}

/* Steps from `first` up to `end` hold all the samples that exist. */
typedef struct span {
    int first, end;
} span;

static span go_forward(const tsr_occlusion_picture *picture, tsr_sweep sweep, vi lines, step *steps) {
    const float per_sample = 1 / (picture->texel * picture->zoom[1]);
    span used = {0, 0};
    estimate e = {0};
    vi before = {0};
    tsr_sample last = {0};
    for (int i = 0; i < (sweep.is_down ? picture->height : picture->width); i++) {
        const tsr_sample sample =
            load_sample(picture, sweep.is_down ? lines : vi_splat(i), sweep.is_down ? vi_splat(i) : lines);
        if (vi_any(sample.exists)) used = (span){used.end ? used.first : i, i + 1};
        if (!used.end) continue;
        /* An empty sample's detail depends on which were skipped with it. */
        const vf detail = vf_max(vf_where(last.exists, last.detail), sample.detail),
                 per_reach = inverse_reach(picture, sweep, detail),
                 spacing = vf_clamp(magnification(picture, sample.spot.position.z) * per_sample, 1e-3f, 1e3f);
        step at = measure(sweep, &sample);
        at.length = vf_where(last.exists & sample.exists, length_of(gap_between(last.spot, sample.spot),
                                                                    picture->texel, spacing, per_reach));
        at.before = before = (at.length > 0) & (before + 1);
        e = correct(smooths_detail(sweep) ? predict_level(e, per_reach, &at)
                                          : predict_slope(e, per_reach, spacing, &at),
                    &at);
        steps[i] = at;
        last = sample;
    }
    return used;
}

static void go_back(const tsr_occlusion_picture *picture, tsr_sweep sweep, vi lines, const step *steps,
                    span used) {
    float *outputs = *picture->samples + (smooths_detail(sweep) ? SAMPLE_DETAIL : SAMPLE_READING);
    vf pull = {0}, twist = {0}; /* of the later samples, on the value and the slope */
    vi after = {0};
    for (int i = used.end - 1; i >= used.first; i--) {
        const step *at = &steps[i];
        const vf residual = at->surprise - (at->gains[0] * pull + at->gains[1] * twist),
                 smooth = at->input - at->noise * residual;
        const vi breadth =
                     sweep.what == TSR_SWEEP_SEEN ? vi_min(at->breadth, at->before + after) : at->breadth,
                 on = at->length > 0;
        pull = vf_where(on, pull + residual);
        twist = vf_where(on, twist + at->length * pull);
        after = on & (after + 1);
        _Alignas(vi) int32_t index[LANES];
        vi_store(index, 4 * (sweep.is_down ? lines + i * picture->width : lines * picture->width + i));
        vf_scatter(outputs, index,
                   smooths_detail(sweep) ? smooth : pack_reading((tsr_reading){smooth, at->edges}, breadth));
    }
}

void tsr_smooth_occlusion_strip(const tsr_occlusion_picture *picture, tsr_sweep sweep, int strip,
                                void *memory) {
    const int end = TSR_MIN((strip + 1) * TSR_STRIP_LINES, sweep.is_down ? picture->width : picture->height);
    for (int first = strip * TSR_STRIP_LINES; first < end; first += LANES) {
        const vi lines = vi_min(vi_lane_numbers() + first, vi_splat(end - 1));
        go_back(picture, sweep, lines, memory, go_forward(picture, sweep, lines, memory));
    }
}
