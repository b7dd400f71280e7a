#include "shade/area_lights.h"

#include "base/maths.h"
#include "shade/finish.h"
#include "shade/microfacets.h"
#include "shade/surroundings.h"

static const float PI = (float)TSR_PI;

/* Lambert's formula for one edge, without its factor of 1 / 2. */
TSR_INLINE vf3 edge_integral(vf3 start, vf3 edge) {
    const vf3 normal = vf3_cross(start, edge);
    const vf sine = vf_sqrt(vf3_dot(normal, normal));
    return vf3_scale(normal,
                     vf_half_turns(sine, vf3_dot(start, vf3_add(start, edge))) / vf_at_least(sine, 1e-18f));
}

TSR_INLINE vf3 vf3_where(vi mask, vf3 v) {
    return (vf3){vf_where(mask, v.x), vf_where(mask, v.y), vf_where(mask, v.z)};
}

/* Each side is repeated opposite itself, so two make a parallelogram and four an octagon. */
typedef struct polygon {
    vf3 middle, half_sides[4];
    int count;
} polygon;

/* Of the part of a polygon that is over the horizon of `up`: the mean direction to it, as long as makes the
 * dot product with `up` its form factor. */
static vf3 vector_form_factor(const polygon *shape, const vf3 *up) {
    const vf3 *middle = &shape->middle, *half_sides = shape->half_sides;
    const int count = shape->count;
    vf3 corner = *middle;
    vf squares = vf3_dot(corner, corner);
    for (int i = 0; i < count; i++) {
        corner = vf3_sub(corner, half_sides[i]);
        squares += vf3_dot(half_sides[i], half_sides[i]);
    }
    /* In units of about its distance, no square overflows. */
    const vf unit = vf_inverse_root(squares);
    corner = vf3_scale(corner, unit);
    vf3 sum = {0}, sets = sum, rises = sum;
    const vf first_height = vf3_dot(corner, *up);
    vf height = first_height;
    for (int i = 0; i < 2 * count; i++) {
        const vf3 edge = i < count ? vf3_scale(half_sides[i], 2 * unit)
                                   : vf3_scale(half_sides[i - count], -2 * unit),
                  next = vf3_add(corner, edge);
        const vf next_height = i < 2 * count - 1 ? vf3_dot(next, *up) : first_height;
        const vi starts_up = height > 0, ends_up = next_height > 0;
        const vf crossing = vf_clamp(height / (height - next_height), 0, 1);
        const vf from = vf_where(~starts_up, crossing), to = vf_select(ends_up, vf_splat(1), crossing);
        const vf3 on_horizon = vf3_add(corner, vf3_scale(edge, crossing));
        sum = vf3_add(sum, edge_integral(vf3_add(corner, vf3_scale(edge, from)), vf3_scale(edge, to - from)));
        sets = vf3_add(sets, vf3_where(starts_up & ~ends_up, on_horizon));
        rises = vf3_add(rises, vf3_where(~starts_up & ends_up, on_horizon));
        corner = next;
        height = next_height;
    }
    sum = vf3_add(sum, edge_integral(sets, vf3_sub(rises, sets)));
    const vf winding =
        vf3_dot(*middle, vf3_cross(vf3_scale(half_sides[0], unit), vf3_scale(half_sides[1], unit)));
    return vf3_scale(sum, vf_select(winding < 0, vf_splat(-0.5f), vf_splat(0.5f)));
}

/* What a white mirror shows of the light. */
TSR_INLINE float radiance_of(const tsr_view_light *light) {
    return light->per_area * PI;
}

TSR_INLINE vf3 way_to(const tsr_view_light *light, const tsr_fragments *f) {
    return light->type == TSR_LIGHT_DIRECTIONAL ? vf3_splat(light->toward)
                                                : vf3_sub(vf3_splat(light->position), f->position);
}

TSR_INLINE polygon rectangle_of(const tsr_view_light *light, vf3 to_light) {
    return (polygon){to_light, {vf3_splat(light->half_sides[0]), vf3_splat(light->half_sides[1])}, 2};
}

/* The irradiance from a sphere over that from its middle, were that straight above (Snyder 1996, "Area Light
 * Sources for Real-Time Graphics"). `sine` is that of its angular radius. */
static vf sphere_cosine(vf cosine, vf sine) {
    const vi is_cut = vf_abs(cosine) < sine;
    if (!vi_any(is_cut)) return vf_at_least(cosine, 0);
    const vf squared = sine * sine, cotangent = vf_sqrt(1 - squared) / sine;
    const vf chord = vf_sqrt(vf_at_least(squared - cosine * cosine, 0)) / sine;
    const vf exact = cosine * vf_half_turns(chord, -cotangent * cosine) - cotangent * chord * (1 / PI) +
                     vf_half_turns(chord, cotangent) / squared;
    /* For a small sphere those terms cancel to less than their errors. */
    const vf parabola = (sine + cosine) * (sine + cosine) / (4 * sine);
    return vf_at_least(vf_select(is_cut, vf_select(sine < 0.06f, parabola, exact), cosine), 0);
}

typedef struct disc {
    vf3 middle;
    vf sine; /* of its angular radius */
} disc;

/* From inside, a sphere looks as it does from its surface. */
TSR_INLINE disc disc_of(const tsr_view_light *light, vf3 to_light) {
    const vf per_distance = vf_inverse_root(vf3_dot(to_light, to_light));
    return (disc){vf3_scale(to_light, per_distance),
                  vf_clamp(light->radius * per_distance, 1e-12f, 0.99999f)};
}

void tsr_diffuse_beam(const tsr_view_light *light, const tsr_fragments *f, tsr_beam *beam) {
    const vf3 to_light = way_to(light, f);
    if (light->type == TSR_LIGHT_DIRECTIONAL) {
        *beam = (tsr_beam){to_light, vf_where(vf3_dot(to_light, f->normal) > 0, vf_splat(1))};
        return;
    }
    vf3 direction;
    vf irradiance;
    if (light->type == TSR_LIGHT_RECTANGLE) {
        const polygon rectangle = rectangle_of(light, to_light);
        const vf3 factor = vector_form_factor(&rectangle, &f->normal);
        const vi is_in_front = vf3_dot(to_light, vf3_splat(light->toward)) > 0;
        direction = vf3_unit(factor);
        irradiance = vf_where(is_in_front, vf3_dot(factor, f->normal) * radiance_of(light));
    } else {
        const disc seen = disc_of(light, to_light);
        direction = seen.middle;
        irradiance = sphere_cosine(vf3_dot(direction, f->normal), seen.sine) *
                     (seen.sine * seen.sine * radiance_of(light));
    }
    const float lowest = 0.02f;
    beam->L = vf3_unit(
        vf3_add(direction, vf3_scale(f->normal, vf_at_least(lowest - vf3_dot(direction, f->normal), 0))));
    beam->strength = irradiance / vf_at_least(vf3_dot(beam->L, f->normal), lowest / 2);
}

/* A highlight is taken as a cosine lobe that has been squeezed and sheared along the surface (Heitz et al.
 * 2016, "Real-Time Polygonal-Light Shading with Linearly Transformed Cosines"), which keeps its horizon.
 * These are slopes from the normal: of its middle, and from there to where it is down to a quarter. */
typedef struct lobe_shape {
    vf lean, length, width;
} lobe_shape;

/* Exact for a narrow lobe. The constants are a least-squares fit to the integral over random rectangles. */
TSR_INLINE lobe_shape ggx_shape(vf alpha, vf NoV) {
    const vf cosine = vf_clamp(NoV, 0, 1), cosine_squared = cosine * cosine, squared = alpha * alpha;
    const vf width = 2 * alpha * vf_inverse_root(1 + 2.25f * squared);
    return (lobe_shape){
        vf_sqrt((1 - cosine_squared) / (cosine_squared + 4.4f * squared)) / (1 + squared),
        width * (1 + (1 - cosine_squared) / (cosine_squared + 2.56f * squared + 0.19f * alpha)), width};
}

/* The space in which the lobe is a plain cosine lobe about +Z. */
typedef struct lobe_space {
    vf3 along, across, normal;
    vf lean, per_length, per_width;
} lobe_space;

TSR_INLINE lobe_space space_of(vf3 normal, vf3 to_eye, const lobe_shape *shape) {
    /* Seen head on, the lobe is round, and any direction will do. */
    const vf3 across = vf3_unit(vf3_cross(normal, (vf3){to_eye.x + 1e-5f, to_eye.y + 2e-5f, to_eye.z}));
    return (lobe_space){vf3_cross(normal, across), across,          normal, shape->lean,
                        1 / shape->length,         1 / shape->width};
}

TSR_INLINE vf3 into_space(const lobe_space *space, vf3 v) {
    const vf height = vf3_dot(v, space->normal);
    return (vf3){(vf3_dot(v, space->along) - space->lean * height) * space->per_length,
                 vf3_dot(v, space->across) * space->per_width, height};
}

/* An octagon of the disc's area. It always turns a side to the lobe, so its reflection is round. */
static void octagon_for(disc seen, const lobe_space *space, polygon *octagon) {
    const vf3 axis = vf3_add(vf3_add(space->normal, vf3_scale(space->along, space->lean)),
                             vf3_scale(space->across, vf_splat(1e-5f)));
    const vf3 sideways = vf3_unit(vf3_cross(seen.middle, axis));
    const vf half_side = 0.40328f * seen.sine * vf_inverse_root(1 - seen.sine * seen.sine);
    const vf3 a = vf3_scale(sideways, half_side), b = vf3_cross(seen.middle, a);
    const vf root_half = vf_splat(0.70710678f);
    *octagon = (polygon){
        seen.middle, {a, vf3_scale(vf3_add(a, b), root_half), b, vf3_scale(vf3_sub(b, a), root_half)}, 4};
}

/* 0 where the lobe changes so little across the light that a point will do, and 1 where it will not. */
TSR_INLINE vf need_for_size(const tsr_view_light *light, vf3 to_light, const lobe_space *space) {
    const vf3 first = vf3_splat(light->half_sides[0]), second = vf3_splat(light->half_sides[1]);
    const vf radius_squared = light->radius * light->radius + vf3_dot(first, first) + vf3_dot(second, second);
    const vf3 middle = vf3_scale(into_space(space, to_light), 1 / space->per_width);
    return vf_clamp((radius_squared / vf_at_least(vf3_dot(middle, middle), 1e-30f) - 0.01f) * (1 / 0.03f), 0,
                    1);
}

/* The beam comes from the part of the light that the lobe sees best, which corrects for the lobe's true
 * shape. The more of the lobe the light covers, the less one direction can stand for it, and the more is
 * even. */
static void overlap_lobe(const tsr_view_light *light, const tsr_fragments *f, const vf3 *normal,
                         const lobe_shape *shape, const tsr_beam *diffuse, tsr_overlap *overlap) {
    const vf3 to_light = way_to(light, f);
    const lobe_space space = space_of(*normal, f->to_eye, shape);
    const vf need = vf_where(diffuse->strength > 0, need_for_size(light, to_light, &space));
    *overlap = (tsr_overlap){{{diffuse->L, diffuse->strength * (1 - need)}}, 1};
    if (!vi_any(need > 0)) return;
    polygon seen;
    if (light->type == TSR_LIGHT_RECTANGLE)
        seen = rectangle_of(light, to_light);
    else
        octagon_for(disc_of(light, to_light), &space, &seen);
    seen.middle = into_space(&space, seen.middle);
    for (int i = 0; i < seen.count; i++)
        seen.half_sides[i] = into_space(&space, seen.half_sides[i]);
    const vf3 factor = vector_form_factor(&seen, &(vf3){.z = vf_splat(1)}), mean = vf3_unit(factor);
    const vf3 L = vf3_add(vf3_add(vf3_scale(space.along, mean.x * shape->length + mean.z * shape->lean),
                                  vf3_scale(space.across, mean.y * shape->width)),
                          vf3_scale(*normal, mean.z));
    const vf per_length = vf_inverse_root(vf_at_least(vf3_dot(L, L), 1e-12f)),
             covered = vf_clamp(vf3_dot(factor, mean), 0, 1);
    const vf strength = covered * (1 - covered) * (shape->length * per_length) * (shape->width * per_length) *
                        per_length * radiance_of(light);
    overlap->beams[overlap->beam_count++] = (tsr_beam){vf3_scale(L, per_length), need * strength};
    overlap->even = vf_where(need > 0, need * covered * vf_clamp(factor.z, 0, 1) * radiance_of(light));
}

void tsr_overlap_phong(const tsr_view_light *light, const tsr_fragments *f, float shininess,
                       const tsr_beam *diffuse, tsr_overlap *overlap) {
    const vf cosine = vf_clamp(f->NoV, 0, 1), angle_squared = vf_splat(2 / (shininess + 2));
    const vf secant = vf_inverse_root(cosine * cosine + angle_squared * (1 - cosine * cosine)),
             width = vf_sqrt(angle_squared) * secant;
    const lobe_shape shape = {vf_sqrt(1 - cosine * cosine) * secant, width * secant, width};
    overlap_lobe(light, f, &f->normal, &shape, diffuse, overlap);
    /* The albedo of cos^n, of which the horizon hides up to a half. */
    overlap->even *= (1 + cosine * secant) * (1 / (shininess + 1));
}

typedef vf lobe_function(const tsr_batch *batch, size_t vector, const vf3 *L);

TSR_INLINE tsr_gathered gather_ggx(const tsr_view_light *light, const tsr_batch *batch, size_t vector,
                                   const tsr_beam *diffuse, lobe_function *lobe, const vf3 *normal,
                                   vf alpha) {
    const tsr_fragments *f = &batch->fragments[vector];
    const vf NoV = vf3_dot(*normal, f->to_eye);
    const lobe_shape shape = ggx_shape(alpha, NoV);
    tsr_overlap overlap;
    overlap_lobe(light, f, normal, &shape, diffuse, &overlap);
    vf albedo[2];
    look_up_albedo(tsr_direct_albedo, NoV, vf_sqrt(alpha), albedo);
    vf all = overlap.even * albedo[0], edge = overlap.even * albedo[1];
    for (const tsr_beam *beam = overlap.beams; beam < overlap.beams + overlap.beam_count; beam++) {
        const vf gathered = vf_where(beam->strength > 0, lobe(batch, vector, &beam->L) * beam->strength);
        all += gathered;
        edge += gathered * edge_share(0.5f * vf_sqrt(sum_length_squared(vf3_dot(beam->L, f->to_eye))));
    }
    return (tsr_gathered){vf_min(all, albedo[0] * radiance_of(light)), edge / vf_at_least(all, 1e-30f)};
}

/* The strongest channel of what a non-metal mirrors. */
TSR_INLINE vf dielectric_share(const tsr_batch *batch, const tsr_finish *x, vf edge) {
    if (batch->model != FINISH) return 0.04f + 0.96f * edge;
    const vf bare = vf_mix(vf3_greatest(x->f0), x->f90, edge);
    return batch->features & TSR_HAS_IRIDESCENCE ? vf_mix(bare, vf3_greatest(x->film_on_dielectric), x->film)
                                                 : bare;
}

void tsr_gather_specular(const tsr_view_light *light, const tsr_batch *batch, size_t vector,
                         tsr_beam *diffuse, tsr_gathered *specular) {
    const tsr_fragments *f = &batch->fragments[vector];
    const tsr_finish *x = &batch->finishes[vector];
    vf alpha = f->roughness * f->roughness;
    if (batch->features & TSR_HAS_ANISOTROPY)
        alpha = vf_sqrt(alpha * vf_mix(alpha, vf_splat(1), x->stretch * x->stretch));
    *specular = gather_ggx(light, batch, vector, diffuse, tsr_specular_lobe, &f->normal, alpha);
    const vf left = radiance_of(light) - specular->light * dielectric_share(batch, x, specular->edge);
    const vf matte = vf3_dot(diffuse->L, f->normal) * (1 - dielectric_share(batch, x, vf_splat(0)));
    diffuse->strength = vf_min(diffuse->strength, vf_at_least(left, 0) / vf_at_least(matte, 1e-6f));
}

vf tsr_gather_coat(const tsr_view_light *light, const tsr_batch *batch, size_t vector,
                   const tsr_beam *diffuse) {
    const tsr_finish *x = &batch->finishes[vector];
    return gather_ggx(light, batch, vector, diffuse, tsr_coat_lobe, &x->coat_normal,
                      x->coat_roughness * x->coat_roughness)
        .light;
}
