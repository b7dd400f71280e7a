#include "shade/area_lights.h"

#include "base/maths.h"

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

/* Of the part of a parallelogram that is over the horizon of `up`: the mean direction to it, as long as makes
 * the dot product with `up` its form factor. */
static vf3 vector_form_factor(const vf3 *middle, const vf3 half_sides[2], const vf3 *up) {
    /* In units of about its distance, no square overflows. */
    const vf unit = vf_inverse_root(vf3_dot(*middle, *middle) + vf3_dot(half_sides[0], half_sides[0]) +
                                    vf3_dot(half_sides[1], half_sides[1]));
    vf3 corner = vf3_scale(vf3_sub(*middle, vf3_add(half_sides[0], half_sides[1])), unit);
    vf3 sum = {0}, sets = sum, rises = sum;
    const vf first_height = vf3_dot(corner, *up);
    vf height = first_height;
    for (int i = 0; i < 4; i++) {
        const vf3 edge = vf3_scale(half_sides[i % 2], (i < 2 ? 2.0f : -2.0f) * unit),
                  next = vf3_add(corner, edge);
        const vf next_height = i < 3 ? vf3_dot(next, *up) : first_height;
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

/* A rectangle shines from one side only. */
TSR_INLINE vf rectangle_gain(const tsr_view_light *light, vf3 to_light) {
    return vf_where(vf3_dot(to_light, vf3_splat(light->toward)) > 0, vf_splat(light->per_area * PI));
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
    const vf3 to_light = vf3_sub(vf3_splat(light->position), f->position);
    vf3 direction;
    vf irradiance;
    if (light->type == TSR_LIGHT_RECTANGLE) {
        const vf3 factor = vector_form_factor(
            &to_light, (vf3[]){vf3_splat(light->half_sides[0]), vf3_splat(light->half_sides[1])}, &f->normal);
        direction = vf3_unit(factor);
        irradiance = vf3_dot(factor, f->normal) * rectangle_gain(light, to_light);
    } else {
        const disc seen = disc_of(light, to_light);
        direction = seen.middle;
        irradiance = sphere_cosine(vf3_dot(direction, f->normal), seen.sine) *
                     (seen.sine * seen.sine * (PI * light->per_area));
    }
    const float lowest = 0.02f;
    beam->L = vf3_unit(
        vf3_add(direction, vf3_scale(f->normal, vf_at_least(lowest - vf3_dot(direction, f->normal), 0))));
    beam->strength = irradiance / vf_at_least(vf3_dot(beam->L, f->normal), lowest / 2);
}

/* The lobe is taken as a cosine lobe that has been squeezed about its axis (Heitz et al. 2016, "Real-Time
 * Polygonal-Light Shading with Linearly Transformed Cosines"), whose profile is that of GGX. */
static tsr_beam rectangle_beam(const tsr_view_light *light, vf3 to_light, vf3 normal, vf3 axis,
                               const tsr_lobe_shape *shape) {
    /* Seen head on, the lobe is round, and any direction will do. */
    const vf3 tilted = {normal.x + 1e-4f, normal.y + 2e-4f, normal.z};
    const vf3 across = vf3_unit(vf3_cross(axis, tilted)), along = vf3_cross(across, axis);
    const vf3 given[3] = {to_light, vf3_splat(light->half_sides[0]), vf3_splat(light->half_sides[1])};
    const vf per_along = 1 / shape->along, per_across = 1 / shape->across;
    vf3 stretched[3];
    TSR_UNROLL
    for (int i = 0; i < 3; i++)
        stretched[i] = (vf3){vf3_dot(given[i], along) * per_along, vf3_dot(given[i], across) * per_across,
                             vf3_dot(given[i], axis)};
    const vf3 factor = vector_form_factor(stretched, stretched + 1, &(vf3){.z = vf_splat(1)}),
              mean = vf3_unit(factor);
    const vf3 L =
        vf3_add(vf3_add(vf3_scale(along, mean.x * shape->along), vf3_scale(across, mean.y * shape->across)),
                vf3_scale(axis, mean.z));
    const vf per_length = vf_inverse_root(vf_at_least(vf3_dot(L, L), 1e-12f));
    const vf solid_angle =
        vf3_dot(factor, mean) * (shape->along * per_length) * (shape->across * per_length) * per_length;
    return (tsr_beam){vf3_scale(L, per_length), solid_angle * rectangle_gain(light, to_light)};
}

/* The overlap is the form factor of a disc, with chords for its radius and its distance from the axis. */
static tsr_beam sphere_beam(const tsr_view_light *light, vf3 to_light, vf3 axis,
                            const tsr_lobe_shape *shape) {
    const disc seen = disc_of(light, to_light);
    const vf3 offset = vf3_sub(axis, seen.middle);
    const vf cosine = vf_sqrt(1 - seen.sine * seen.sine),
             radius_squared = 2 * seen.sine * seen.sine / (1 + cosine);
    const vf distance_squared = vf3_dot(offset, offset), width_squared = shape->along * shape->across;
    const vf excess = width_squared + distance_squared - radius_squared,
             product = 4 * width_squared * radius_squared;
    const vf root = vf_sqrt(excess * excess + product);
    const vf overlap = 0.5f * vf_select(excess > 0, product / (root + vf_abs(excess)), root - excess) / root;
    const vf gap = vf_at_least(vf_sqrt(distance_squared) - vf_sqrt(radius_squared), 0),
             falloff = 1 + gap * gap / width_squared;
    const vf3 outward = vf3_unit(vf3_sub(offset, vf3_scale(seen.middle, vf3_dot(offset, seen.middle))));
    const vf3 rim = vf3_add(vf3_scale(seen.middle, cosine), vf3_scale(outward, seen.sine));
    return (tsr_beam){vf3_add(vf3_where(gap > 0, rim), vf3_where(gap <= 0, axis)),
                      overlap * width_squared * falloff * falloff * (PI * light->per_area)};
}

void tsr_specular_beam(const tsr_view_light *light, const tsr_fragments *f, const vf3 *normal,
                       const tsr_lobe_shape *shape, const tsr_beam *diffuse, tsr_beam *beam) {
    const vf3 to_light = vf3_sub(vf3_splat(light->position), f->position);
    const vf3 mirrored = vf3_sub(vf3_scale(*normal, 2 * vf3_dot(*normal, f->to_eye)), f->to_eye);
    const vf3 axis = vf3_unit(vf3_mix(mirrored, *normal, shape->lean));
    const tsr_beam near = light->type == TSR_LIGHT_RECTANGLE
                              ? rectangle_beam(light, to_light, *normal, axis, shape)
                              : sphere_beam(light, to_light, axis, shape);
    /* Far from its axis a lobe is nearly even. */
    const vf to_even = vf_clamp(1.25f - 2.5f * vf3_dot(near.L, axis), 0, 1);
    beam->L = vf3_unit(vf3_mix(near.L, diffuse->L, to_even));
    beam->strength =
        vf_where(diffuse->strength > 0, near.strength * (1 - to_even) + diffuse->strength * to_even);
}
