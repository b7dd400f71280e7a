/* Iridescence: Belcour and Barla 2017, "A Practical Extension to Microfacet Theory for the Modeling of
 * Varying Iridescence". As KHR_materials_iridescence does, it sums two bounces inside the film, and takes
 * the angle to the eye for all light. */
#include "shade/finish.h"
#include "shade/microfacets.h"

enum { BOUNCES = 2 };

/* The CIE 1931 observer as Gaussians in the frequency of light, from the paper: the axis of XYZ, the
 * area, the centre in cycles per nanometre of path, and the variance in the same units. */
static const struct sensitivity {
    int axis;
    float area, frequency, variance;
} OBSERVER[] = {
    {0, 0.84659f, 1.6810e-3f, 4.3278e-9f},
    {0, 0.15387f, 2.2399e-3f, 4.5282e-9f},
    {1, 1.00022f, 1.7953e-3f, 9.3046e-9f},
    {2, 1.00112f, 2.2084e-3f, 6.6121e-9f},
};

static const float RGB_FROM_XYZ[3][3] = {{3.2404542f, -1.5371385f, -0.4985314f},
                                         {-0.9692660f, 1.8760108f, 0.0415560f},
                                         {0.0556434f, -0.2040259f, 1.0572252f}};

/* The colour of the interference of two rays whose paths differ by this many nanometres. */
static void interfere(vf path, vf rgb[3]) {
    const float to_exponent = -56.9553f; /* -(2 pi)^2 / ln 2 */
    vf xyz[3] = {0};
    for (size_t i = 0; i < TSR_COUNT_OF(OBSERVER); i++)
        xyz[OBSERVER[i].axis] +=
            OBSERVER[i].area * vf_cos_turns(path * OBSERVER[i].frequency) *
            vf_exp2(vf_at_least(path * path * (OBSERVER[i].variance * to_exponent), -60));
    for (int c = 0; c < 3; c++)
        rgb[c] = vf3_dot(vf3_splat(RGB_FROM_XYZ[c]), (vf3){xyz[0], xyz[1], xyz[2]});
}

typedef struct film {
    vf ior, top, inner_edge; /* `top` is the reflectance of its outer face */
    vf colors[BOUNCES][3];
} film;

TSR_INLINE vf facing_reflectance(vf ior, vf other_ior) {
    const vf ratio = (ior - other_ior) / (ior + other_ior);
    return ratio * ratio;
}

static vf reflectance_over(const film *layer, vf f0, int channel) {
    const vf root = vf_sqrt(vf_clamp(f0, 0, 0.9999f)), base_ior = (1 + root) / (1 - root);
    const vf bottom = vf_mix(facing_reflectance(base_ior, layer->ior), vf_splat(1), layer->inner_edge);
    const vf round_trip = vf_clamp(layer->top * bottom, 1e-5f, 0.9999f), passes = 1 - layer->top;
    const vf scattered = passes * passes * bottom / (1 - round_trip);
    /* Each bounce turns the phase by half, unless the base is the thinner medium and turns it back. */
    const vf size = vf_sqrt(round_trip), step = vf_select(base_ior < layer->ior, size, -size);
    vf total = layer->top + scattered, amplitude = 2 * (scattered - passes);
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        amplitude *= step;
        total += amplitude * layer->colors[bounce][channel];
    }
    return vf_clamp(total, 0, 1);
}

static vf3 color_over(const film *layer, vf3 f0) {
    return (vf3){reflectance_over(layer, f0.x, 0), reflectance_over(layer, f0.y, 1),
                 reflectance_over(layer, f0.z, 2)};
}

void tsr_shade_film(tsr_batch *batch) {
    film layer = {.ior = vf_splat(batch->material->iridescence_ior)};
    for (size_t i = 0; i < batch->vector_count; i++) {
        tsr_finish *x = &batch->finishes[i];
        const vf cosine = vf_clamp(vf_abs(batch->fragments[i].NoV), 0, 1);
        const vf inner_cosine = vf_sqrt(vf_at_least(1 - (1 - cosine * cosine) / (layer.ior * layer.ior), 0));
        layer.top = vf_mix(facing_reflectance(layer.ior, vf_splat(1)), vf_splat(1), edge_share(cosine));
        layer.inner_edge = edge_share(inner_cosine);
        for (int bounce = 0; bounce < BOUNCES; bounce++)
            interfere((float)(2 * (bounce + 1)) * layer.ior * x->film_thickness * inner_cosine,
                      layer.colors[bounce]);
        x->film_on_dielectric = color_over(&layer, x->f0);
        x->film_on_metal = color_over(&layer, batch->fragments[i].base);
    }
}
