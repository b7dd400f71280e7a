/* What surfaces reflect of lights with a size, against the integral of their BRDF over the light. */
#include "base/maths.h"
#include "support/frames.h"

/* The floor is seen from straight above at the bottom of the picture, and at 87 degrees at the top. */
static const eye FROM = {{{0, 1, 0}}, {{0, 0, -1}}, 87};

/* Each light has a radiance of 1, and says whether a ray from `p` meets it. */
typedef struct lamp {
    const char *keys;
    bool (*is_hit)(tsr_vec3 p, tsr_vec3 L);
} lamp;

static bool hits_ceiling(tsr_vec3 p, tsr_vec3 L) {
    return L.y > p.y;
}

static bool hits_window(tsr_vec3 p, tsr_vec3 L) {
    const tsr_vec3 at = tsr_v3_add(p, tsr_v3_scale(L, (-30 - p.z) / L.z));
    return L.z < 0 && fabs(at.x) < 10 && fabs(at.y - 20) < 15;
}

static bool hits_ball(tsr_vec3 p, tsr_vec3 L) {
    const tsr_vec3 to = tsr_v3_sub(tsr_v3(1, 4, -4), p);
    return tsr_v3_dot(to, L) > sqrt(tsr_v3_dot(to, to) - 4);
}

static bool hits_sun(tsr_vec3 p, tsr_vec3 L) {
    return tsr_v3_dot(tsr_v3(0, 0.6, -0.8), L) > p.y + cos(TSR_PI / 12);
}

static const lamp
    CEILING = {"'type': 'rectangle', 'position': [0, 2, 0], 'size': 1e4, 'intensity': 31830989",
               hits_ceiling},
    WINDOW =
        {"'type': 'rectangle', 'position': [0, 20, -30], 'direction': [0, 0, 1], 'size': [20, 30], 'intensity': 190.986",
         hits_window},
    BALL = {"'type': 'point', 'position': [1, 4, -4], 'radius': 2, 'intensity': 4", hits_ball},
    SUN = {"'direction': [0, -0.6, 0.8], 'angular_size': 30, 'intensity': 0.0669873", hits_sun};

static frame floor_under(const char *light, const char *material) {
    return render(
        "'output': {'width': 3, 'height': 21, 'msaa': 1}, %s, 'lights': {'a': {%s}}, 'materials': {'m': {%s}},"
        "'meshes': {" SHAPES "}, 'nodes': [{'mesh': 'plane', 'material': 'm', 'scale': 100}]",
        camera_at(FROM), light, material);
}

static double masking(double cosine, double alpha) {
    return 2 * cosine / (cosine + sqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine));
}

static double fresnel(double VoH) {
    const double grazing = 1 - VoH;
    return 0.04 + 0.96 * grazing * grazing * grazing * grazing * grazing;
}

typedef struct integrals {
    double metal, gloss, matte; /* of white metal, and of the two lobes of a white non-metal */
} integrals;

/* A spiral of directions, as dense as GGX's facets for the glossy lobes and as the cosine for the matte one.
 */
static integrals integrate(const lamp *light, tsr_vec3 p, double alpha) {
    enum { STEPS = 3000 };
    const tsr_vec3 V = tsr_v3_unit(tsr_v3_sub(FROM.position, p));
    integrals sum = {0};
    for (int i = 0; i < STEPS; i++) {
        const double u = (i + 0.5) / STEPS, x = cos(2.399963 * i), z = sin(2.399963 * i),
                     slope = alpha * sqrt(u / (1 - u));
        const tsr_vec3 H = tsr_v3_unit(tsr_v3(x * slope, 1, z * slope)),
                       around = tsr_v3(x * sqrt(u), sqrt(1 - u), z * sqrt(u));
        const double VoH = tsr_v3_dot(V, H);
        const tsr_vec3 L = tsr_v3_sub(tsr_v3_scale(H, 2 * VoH), V);
        if (L.y > 0 && light->is_hit(p, L)) {
            const double weight = masking(L.y, alpha) * masking(V.y, alpha) * VoH / (V.y * H.y * STEPS);
            sum.metal += weight;
            sum.gloss += weight * fresnel(VoH);
        }
        if (light->is_hit(p, around))
            sum.matte += (1 - fresnel(tsr_v3_length(tsr_v3_add(V, around)) / 2)) / STEPS;
    }
    return sum;
}

typedef struct errors {
    double greatest, total, expected;
} errors;

static void add_error(errors *all, double actual, double expected) {
    all->greatest = fmax(all->greatest, fabs(actual - expected));
    all->total += fabs(actual - expected);
    all->expected += expected;
}

/* The tolerances are a share of the light's radiance in any pixel, and of the answer in all together. At the
 * rim of a sharp reflection, a round light is up to 3% too small. */
static void assert_integral(const lamp *light, double at_worst, double in_the_mean) {
    static const double ROUGHNESSES[] = {0.1, 0.25, 0.45, 0.7, 1};
    errors kinds[3] = {0};
    for (size_t i = 0; i < TSR_COUNT_OF(ROUGHNESSES); i++) {
        /* Red shows a white surface, and green a black one. An ior of its own makes a material a finish. */
        const double roughness = ROUGHNESSES[i];
        const char *keys =
            text("'color': [1, 0, 0], 'roughness': %g, 'ior': %g", roughness, i % 2 ? 1.501 : 1.5);
        const frame plastic = floor_under(light->keys, keys),
                    metal = floor_under(light->keys, append(keys, "'metallic': 1"));
        FOR_EACH_PIXEL (x, y, metal) {
            const integrals exact = integrate(light, ground_point(FROM, metal, x, y), roughness * roughness);
            add_error(&kinds[0], AT(metal, hdr, x, y)[0], exact.metal);
            add_error(&kinds[1], AT(plastic, hdr, x, y)[1], exact.gloss);
            /* The BRDF itself gains energy at grazing angles, and the renderer must not. */
            add_error(&kinds[2], AT(plastic, hdr, x, y)[0], fmin(exact.gloss + exact.matte, 1));
        }
    }
    for (int i = 0; i < 3; i++) {
        assert_near(kinds[i].greatest, 0, at_worst);
        assert_near(kinds[i].total / kinds[i].expected, 0, in_the_mean);
    }
}

static void a_ceiling_of_light_gives_the_integral(void **state) {
    (void)state;
    assert_integral(&CEILING, 0.03, 0.01);
}

static void a_rectangle_gives_the_integral(void **state) {
    (void)state;
    assert_integral(&WINDOW, 0.06, 0.06);
}

static void a_sphere_gives_the_integral(void **state) {
    (void)state;
    assert_integral(&BALL, 0.25, 0.05);
}

static void a_sun_gives_the_integral(void **state) {
    (void)state;
    assert_integral(&SUN, 0.15, 0.06);
}

static void no_white_material_is_brighter_than_the_light(void **state) {
    (void)state;
    static const char *const MATERIALS[] = {"'metallic': 0",    "'metallic': 0.5",
                                            "'metallic': 1",    "'ior': 2.4",
                                            "'clearcoat': 1",   "'sheen': [1, 1, 1], 'sheen_roughness': 0.5",
                                            "'iridescence': 1", "'anisotropy': 0.8"};
    const lamp *lights[] = {&CEILING, &WINDOW, &BALL, &SUN};
    for (size_t i = 0; i < 16 * TSR_COUNT_OF(MATERIALS); i++) {
        const char *material =
            text("%s, 'color': [1, 1, 1], 'roughness': %g", MATERIALS[i / 16], 0.3 * (int)(i % 4));
        const frame picture = floor_under(lights[i / 4 % 4]->keys, material);
        FOR_EACH_PIXEL (x, y, picture)
            if (!(AT(picture, hdr, x, y)[0] < 1.005))
                fail_msg("%s under light %zu is %g in row %d", material, i / 4 % 4, AT(picture, hdr, x, y)[0],
                         y);
    }
}

static void a_phong_highlight_of_a_sun_has_its_size_and_energy(void **state) {
    (void)state;
    const frame picture =
        floor_under(SUN.keys, "'type': 'phong', 'color': [0, 0, 0], 'specular': [1, 1, 1], 'shininess': 999");
    for (int y = 0; y < picture.height; y++) {
        const tsr_vec3 ray = tsr_v3_unit(ray_through(FROM, picture, 1, y));
        const double degrees = fabs(asin(-ray.y) - asin(0.6)) * 180 / TSR_PI;
        /* The integral of cos^n over pi is 2 / (n + 1). */
        if (fabs(degrees - 15) > 6) assert_near(AT(picture, hdr, 1, y)[0] * 500, degrees < 15, 0.12);
    }
}

static void a_mirror_ball_has_one_highlight_and_no_specks(void **state) {
    (void)state;
    const frame picture = render(
        "'output': {'width': 200, 'height': 200, 'msaa': 1}, 'meshes': {" SHAPES "},"
        "'cameras': {'main': {'type': 'orthographic', 'height': 1, 'position': [0, 0, 9]}},"
        "'lights': {'a': {'type': 'rectangle', 'position': [-6, 0, 0], 'direction': [1, 0, 0], 'size': 1.2, 'intensity': 50}},"
        "'materials': {'m': {'metallic': 1, 'roughness': 0}}, 'nodes': [{'mesh': 'ball', 'material': 'm'}]");
    assert_near(AT(picture, hdr, 27, 100)[0], 50 * TSR_PI / 1.44, 1);
    FOR_EACH_PIXEL (x, y, picture)
        if (hypot(x - 27, y - 100) > 25) assert_near(AT(picture, hdr, x, y)[0], 0, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ceiling_of_light_gives_the_integral),
        cmocka_unit_test(a_rectangle_gives_the_integral),
        cmocka_unit_test(a_sphere_gives_the_integral),
        cmocka_unit_test(a_sun_gives_the_integral),
        cmocka_unit_test(no_white_material_is_brighter_than_the_light),
        cmocka_unit_test(a_phong_highlight_of_a_sun_has_its_size_and_energy),
        cmocka_unit_test(a_mirror_ball_has_one_highlight_and_no_specks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
