/* Lit planes, against the formulas of the scene format and of glTF 2.0's appendix B, in doubles. */
#include "base/maths.h"
#include "support/frames.h"

static const eye FROM = {{{0.5, 3, 2}}, {{0, 0, 0}}, 45};
static const tsr_vec3 UP = {{0, 1, 0}};

typedef struct lamp {
    const char *type;
    tsr_vec3 color, position, direction;
    double intensity, range, inner_angle, outer_angle;
} lamp;

static const lamp LAMPS[] = {
    {"directional", {{1, 0.8, 0.6}}, {{0}}, {{0.3, -2, 1.2}}, 0.9, 1e9, 0, 45},
    {"directional", {{1, 1, 1}}, {{0}}, {{0, -0.1, 1}}, 2, 1e9, 0, 45},
    {"directional", {{1, 1, 1}}, {{0}}, {{0.2, 1, 0.4}}, 1, 1e9, 0, 45},
    {"point", {{0.5, 1, 0.7}}, {{-0.3, 1.5, -0.6}}, {{0, -1, 0}}, 3, 1e9, 0, 45},
    {"point", {{1, 1, 1}}, {{0.2, 0.6, -0.3}}, {{0, -1, 0}}, 1, 1.4, 0, 45},
    {"spot", {{1, 0.9, 1}}, {{-0.5, 2, -1}}, {{0.5, -2, 1}}, 5, 1e9, 12, 30},
    {"spot", {{1, 1, 1}}, {{0, 1, 0}}, {{0.3, -1, 0}}, 1, 2, 0, 80},
};

typedef struct surface {
    bool is_phong;
    tsr_vec3 base, specular;
    double shininess, metallic, roughness;
    tsr_vec3 normal;
} surface;

static double cos_degrees(double degrees) {
    return cos(degrees * TSR_PI / 180);
}

static double strength_at(const lamp *light, tsr_vec3 point, tsr_vec3 *L) {
    *L = tsr_v3_scale(tsr_v3_unit(light->direction), -1);
    if (!strcmp(light->type, "directional")) return light->intensity;
    const tsr_vec3 axis = *L, to_light = tsr_v3_sub(light->position, point);
    const double d = tsr_v3_length(to_light);
    *L = tsr_v3_unit(to_light);
    const double strength = light->intensity * fmax(1 - pow(d / light->range, 4), 0) / (d * d);
    if (!strcmp(light->type, "point")) return strength;
    const double outer = cos_degrees(light->outer_angle);
    const double ramp = (tsr_v3_dot(*L, axis) - outer) / (cos_degrees(light->inner_angle) - outer);
    return strength * pow(TSR_CLAMP(ramp, 0, 1), 2);
}

/* Where a bent normal faces away from H, the appendix cuts D to 0. The renderer clamps N.H instead. */
static double gltf_brdf(const surface *s, double base, tsr_vec3 L, tsr_vec3 V) {
    const tsr_vec3 N = s->normal, H = tsr_v3_unit(tsr_v3_add(L, V));
    const double a2 = pow(s->roughness, 4), NoH = fmax(tsr_v3_dot(N, H), 0);
    const double NoL = fabs(tsr_v3_dot(N, L)), NoV = fabs(tsr_v3_dot(N, V));
    const double D = a2 / (TSR_PI * pow(NoH * NoH * (a2 - 1) + 1, 2));
    const double visibility =
        1 / ((NoL + sqrt(a2 + (1 - a2) * NoL * NoL)) * (NoV + sqrt(a2 + (1 - a2) * NoV * NoV)));
    const double schlick = pow(1 - fabs(tsr_v3_dot(V, H)), 5), fresnel = 0.04 + 0.96 * schlick;
    const double dielectric = (1 - fresnel) * base / TSR_PI + fresnel * D * visibility;
    const double metal = (base + (1 - base) * schlick) * D * visibility;
    return (1 - s->metallic) * dielectric + s->metallic * metal;
}

static tsr_vec3 reflected(const surface *s, const lamp *light, tsr_vec3 point) {
    tsr_vec3 L, sum = {{0}};
    const tsr_vec3 V = tsr_v3_unit(tsr_v3_sub(FROM.position, point));
    const double strength = strength_at(light, point, &L), NoL = tsr_v3_dot(s->normal, L);
    const double RoV = tsr_v3_dot(tsr_v3_sub(tsr_v3_scale(s->normal, 2 * NoL), L), V);
    for (int c = 0; c < 3 && NoL > 0; c++)
        sum.at[c] = light->color.at[c] * strength *
                    (s->is_phong ? s->base.at[c] * NoL + s->specular.at[c] * pow(fmax(RoV, 0), s->shininess)
                                 : NoL * TSR_PI * gltf_brdf(s, s->base.at[c], L, V));
    return sum;
}

static const char *lamp_text(const lamp *light) {
    return text("{'type': '%s', 'color': %s, 'position': %s, 'direction': %s, 'intensity': %g, 'range': %g,"
                " 'inner_angle': %g, 'outer_angle': %g}",
                light->type, vector(light->color), vector(light->position), vector(light->direction),
                light->intensity, light->range, light->inner_angle, light->outer_angle);
}

static const char *surface_text(const surface *s) {
    return text("'type': '%s', 'color': %s, 'specular': %s, 'shininess': %g, 'metallic': %g, 'roughness': %g",
                s->is_phong ? "phong" : "pbr", vector(s->base), vector(s->specular), s->shininess,
                s->metallic, s->roughness);
}

#define FLOOR "'mesh': 'plane', 'scale': 20"

/* "leaning" is the plane with normals that are not its own. */
static frame render_floor(const char *lights, const char *material, const char *node) {
    return render("'output': {'width': 40, 'height': 30, 'msaa': 1}, %s, 'lights': {%s},"
                  "'materials': {'it': {%s}}, 'nodes': [{'material': 'it', %s}],"
                  "'meshes': {'plane': {'shape': 'plane'}, 'leaning': {'topology': 'strip',"
                  "  'positions': [[-9, 0, -9], [-9, 0, 9], [9, 0, -9], [9, 0, 9]],"
                  "  'normals': [[1, 2, 1], [1, 2, 1], [1, 2, 1], [1, 2, 1]]}}",
                  camera_at(FROM), lights, material, node);
}

/* Asserts that under each lamp, `material` on `node` looks as `expected` does. */
static void assert_lit_as(const surface *expected, const char *material, const char *node) {
    for (const lamp *light = LAMPS; light < LAMPS + TSR_COUNT_OF(LAMPS); light++) {
        const frame picture = render_floor(text("'it': %s", lamp_text(light)), material, node);
        FOR_EACH_PIXEL (x, y, picture)
            assert_color(AT(picture, hdr, x, y),
                         reflected(expected, light, ground_point(FROM, picture, x, y)), 2e-3);
    }
}

static void assert_uniform(frame picture, tsr_vec3 color) {
    FOR_EACH_PIXEL (x, y, picture)
        assert_color(AT(picture, hdr, x, y), color, 1e-3);
}

static const surface SATIN = {true, {{0.7, 0.4, 0.2}}, {{0.3, 0.4, 0.5}}, 20, .normal = {{0, 1, 0}}};

static void a_matte_white_surface_facing_a_unit_light_is_white(void **state) {
    (void)state;
    const frame picture = render_floor("'sun': {'direction': [0, -1, 0]}", "'type': 'phong'", FLOOR);
    assert_uniform(picture, tsr_v3(1, 1, 1));
    assert_pixel(picture.pixels[0], 255, 255, 255, 255);
}

static void phong_follows_its_formula(void **state) {
    (void)state;
    static const double SHININESS[] = {0.5, 1, 8, 200};
    surface s = SATIN;
    for (size_t i = 0; i < TSR_COUNT_OF(SHININESS); i++) {
        s.shininess = SHININESS[i];
        assert_lit_as(&s, surface_text(&s), FLOOR);
    }
    s.specular = tsr_v3(0, 0, 0);
    assert_lit_as(&s, surface_text(&s), FLOOR);
}

static void pbr_follows_gltfs_brdf(void **state) {
    (void)state;
    for (int metallic = 0; metallic <= 2; metallic++) {
        for (int roughness = 1; roughness <= 4; roughness++) {
            const surface s = {
                .base = SATIN.base, .metallic = metallic / 2.0, .roughness = roughness / 4.0, UP};
            assert_lit_as(&s, surface_text(&s), FLOOR);
        }
    }
}

static void lights_ambient_and_emission_add_up(void **state) {
    (void)state;
    const char *lights = "'sky': {'type': 'ambient', 'color': [1, 0.5, 0], 'intensity': 0.2},"
                         "'glow': {'type': 'ambient', 'intensity': 0.1}";
    for (size_t i = 0; i < TSR_COUNT_OF(LAMPS); i++)
        lights = append(lights, text("'%zu': %s", i, lamp_text(&LAMPS[i])));
    const frame picture = render_floor(lights, append(surface_text(&SATIN), "'emissive': [0, 1, 3]"), FLOOR);
    FOR_EACH_PIXEL (x, y, picture) {
        tsr_vec3 sum = tsr_v3(0.7 * 0.3, 0.4 * 0.2 + 1, 0.2 * 0.1 + 3);
        for (size_t i = 0; i < TSR_COUNT_OF(LAMPS); i++)
            sum = tsr_v3_add(sum, reflected(&SATIN, &LAMPS[i], ground_point(FROM, picture, x, y)));
        assert_color(AT(picture, hdr, x, y), sum, 1e-3);
    }
}

static void an_unlit_material_is_its_base_colour(void **state) {
    (void)state;
    assert_uniform(render_floor("'sun': {'intensity': 5}, 'sky': {'type': 'ambient'}",
                                "'type': 'unlit', 'color': [0.1, 0.2, 0.3]", FLOOR),
                   tsr_v3(0.1, 0.2, 0.3));
}

static void back_faces_and_mirrored_nodes_are_lit_on_the_side_that_shows(void **state) {
    (void)state;
    const char *material = surface_text(&SATIN);
    assert_lit_as(&SATIN, material, FLOOR ", 'rotation': [180, 0, 0]");
    assert_lit_as(&SATIN, material, "'mesh': 'plane', 'scale': [-20, 1, 20]");
    assert_lit_as(&SATIN, material, "'mesh': 'plane', 'scale': [20, -1, 20]");
    assert_lit_as(&SATIN, material, "'mesh': 'plane', 'scale': [20, 0, 20]");
}

static void normals_go_by_the_inverse_transpose(void **state) {
    (void)state;
    surface s = SATIN;
    s.normal = tsr_v3_unit(tsr_v3(1 / -2.0, 2 / 3.0, 1 / 5.0));
    assert_lit_as(&s, surface_text(&s), "'mesh': 'leaning', 'scale': [-2, 3, 5]");
}

/* On the plane, u runs along +X and the top of the image lies toward -Z. */
static void normal_maps_follow_the_image(void **state) {
    (void)state;
    write_texture("normal.png", 1, 1, (uint8_t[]){179, 204, 230, 255});
    const double right = 179 / 127.5 - 1, top = 204 / 127.5 - 1, out = 230 / 127.5 - 1;
    const struct {
        const char *node;
        double scale;
        tsr_vec3 normal;
    } cases[] = {
        {FLOOR, 1, {{right, out, -top}}},
        {FLOOR, 0.5, {{right / 2, out, -top / 2}}},
        {FLOOR ", 'rotation': [0, 90, 0]", 1, {{-top, out, -right}}},
        {"'mesh': 'plane', 'scale': [-20, 1, 20]", 1, {{-right, out, -top}}},
        /* From behind, the whole bent normal is reversed. */
        {FLOOR ", 'rotation': [180, 0, 0]", 1, {{-right, out, -top}}},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(cases); i++) {
        const surface s = {.base = SATIN.base, .roughness = 0.7, tsr_v3_unit(cases[i].normal)};
        assert_lit_as(
            &s,
            text("%s, 'normal_texture': 'normal.png', 'normal_scale': %g", surface_text(&s), cases[i].scale),
            cases[i].node);
    }
}

static void maps_multiply_their_factors(void **state) {
    (void)state;
    write_texture("map.png", 1, 1, (uint8_t[]){51, 153, 204, 255});
    const tsr_vec3 decoded = tsr_v3(linear_from_code(51), linear_from_code(153), linear_from_code(204));
    const surface s = {.base = tsr_v3_scale(decoded, 0.5), .metallic = 0.5 * 0.8, .roughness = 0.9 * 0.6, UP};
    assert_lit_as(&s,
                  "'color': [0.5, 0.5, 0.5], 'texture': 'map.png',"
                  "'metallic': 0.5, 'roughness': 0.9, 'metallic_roughness_texture': 'map.png'",
                  FLOOR);
    assert_uniform(render_floor("", "'emissive': [2, 2, 2], 'emissive_texture': 'map.png'", FLOOR),
                   tsr_v3_scale(decoded, 2));
    /* With no shininess, a highlight is as bright from any side. */
    assert_uniform(
        render_floor("'sun': {}",
                     "'type': 'phong', 'color': [0, 0, 0], 'shininess': 0, 'specular_texture': 'map.png'",
                     FLOOR),
        decoded);
    assert_uniform(render_floor("", "'type': 'unlit', 'opacity': 0.5, 'opacity_texture': 'map.png'", FLOOR),
                   tsr_v3(0.1, 0.1, 0.1));
    /* Occlusion dims the ambient light alone: 1 + 0.5 * (0.2 - 1) of it is left. */
    assert_uniform(render_floor("'sky': {'type': 'ambient', 'color': [1, 0, 1]}, 'sun': {'color': [0, 1, 1]}",
                                "'type': 'phong', 'occlusion_texture': 'map.png', 'occlusion_strength': 0.5",
                                FLOOR),
                   tsr_v3(0.6, 1, 1.6));
}

static void vertex_colours_are_interpolated_in_perspective(void **state) {
    (void)state;
    const frame picture = render(
        "'output': {'width': 70, 'height': 30}, %s, 'lights': {'sky': {'type': 'ambient'}},"
        "'materials': {'it': {'color': [1, 0.5, 1]}}, 'nodes': [{'mesh': 'quad', 'material': 'it'}],"
        "'meshes': {'quad': {'positions': [[-8, 0, -8], [-8, 0, 8], [8, 0, -8], [8, 0, 8]],"
        "                    'topology': 'strip', 'colors': [[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]]}}",
        camera_at(FROM));
    FOR_EACH_PIXEL (x, y, picture) {
        const tsr_vec3 point = ground_point(FROM, picture, x, y);
        assert_color(AT(picture, hdr, x, y), tsr_v3((point.x + 8) / 16, (point.z + 8) / 32, 1), 1e-4);
    }
}

static void a_vast_floor_is_lit_as_a_small_one(void **state) {
    (void)state;
    assert_lit_as(&SATIN, surface_text(&SATIN), "'mesh': 'plane', 'scale': 1000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_matte_white_surface_facing_a_unit_light_is_white),
        cmocka_unit_test(phong_follows_its_formula),
        cmocka_unit_test(pbr_follows_gltfs_brdf),
        cmocka_unit_test(lights_ambient_and_emission_add_up),
        cmocka_unit_test(an_unlit_material_is_its_base_colour),
        cmocka_unit_test(back_faces_and_mirrored_nodes_are_lit_on_the_side_that_shows),
        cmocka_unit_test(normals_go_by_the_inverse_transpose),
        cmocka_unit_test(normal_maps_follow_the_image),
        cmocka_unit_test(maps_multiply_their_factors),
        cmocka_unit_test(vertex_colours_are_interpolated_in_perspective),
        cmocka_unit_test(a_vast_floor_is_lit_as_a_small_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
