/* Shadows, against rays cast at boxes. A shadow's strength is the ratio of a picture with it to one without.
 */
#include "base/limit.h"
#include "base/maths.h"
#include "support/frames.h"

#define MATERIALS                                                                                            \
    "'materials': {'matte': {'type': 'phong'}, 'glass': {'type': 'phong', 'opacity': 0.6},"                  \
    "  'smoked': {'type': 'phong', 'opacity': 0.6, 'blended_shadow': true},"                                 \
    "  'comb': {'type': 'phong', 'alpha_mode': 'mask', 'texture': {'file': 'comb.png', 'filter': 'nearest'}}}"

typedef struct setting {
    eye from;
    bool is_spot;
    tsr_vec3 light; /* a spot's position, aimed at the camera's target; or the direction toward the sun */
    int map_size;
} setting;

/* Leaves in the red of each pixel how much of the light reaches it, or NAN where it hardly faces the light.
 */
static frame render_shadow_term(const setting *s, const char *nodes) {
    static const uint32_t COMB[2] = {0xffffffff, 0};
    write_texture("comb.png", 2, 1, COMB);
    const tsr_vec3 direction = s->is_spot ? tsr_v3_sub(s->from.target, s->light) : tsr_v3_scale(s->light, -1);
    const char *light =
        text("'type': '%s', 'position': %s, 'direction': %s, 'inner_angle': 59, 'outer_angle': 60,"
             "'intensity': %g",
             s->is_spot ? "spot" : "directional", vector(s->light), vector(direction),
             s->is_spot ? tsr_v3_dot(direction, direction) : 1);
    /* The red light casts shadows, and its green twin does not. */
    const frame picture = render(
        "'output': {'width': 80, 'height': 60, 'msaa': 1}, %s, 'nodes': [%s]," MATERIALS ","
        "'meshes': {'plane': {'shape': 'plane'}, 'box': {'shape': 'box'},"
        "           'ball': {'shape': 'sphere', 'segments': 32}, 'gem': {'shape': 'sphere', 'segments': 16}},"
        "'lights': {'red': {%s, 'color': [1, 0, 0], 'shadow': {'size': %d}},"
        "           'green': {%s, 'color': [0, 1, 0]}}",
        camera_at(s->from), nodes, light, s->map_size, light);
    for (size_t i = 0; i < picture.point_count; i++)
        picture.hdr[i][0] = picture.hdr[i][1] > 0.01f ? picture.hdr[i][0] / picture.hdr[i][1] : NAN;
    return picture;
}

/* Flat boxes are planes. */
static const char *box_node(const tsr_box *box, const char *material) {
    const tsr_vec3 size = tsr_v3_sub(box->max, box->min);
    return text("{'mesh': '%s', 'material': '%s', 'translation': %s, 'scale': %s}", size.y ? "box" : "plane",
                material, vector(tsr_box_center(box)), vector(tsr_v3(size.x, size.y ? size.y : 1, size.z)));
}

/* Whether the way from `point` to the light passes through the box, grown by `margin`. */
static bool blocks(const setting *s, tsr_vec3 point, const tsr_box *box, double margin) {
    const tsr_vec3 ray = s->is_spot ? tsr_v3_sub(s->light, point) : s->light;
    double enter = 0, leave = s->is_spot ? 1 : INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const double growth = fmax(margin, (box->min.at[axis] - box->max.at[axis]) / 2);
        const double a = (box->min.at[axis] - growth - point.at[axis]) / ray.at[axis];
        const double b = (box->max.at[axis] + growth - point.at[axis]) / ray.at[axis];
        enter = fmax(enter, fmin(a, b));
        leave = fmin(leave, fmax(a, b));
    }
    return enter <= leave + 1e-9;
}

/* Node i is casters[i], and later nodes cast nothing. Pixels within `margin` of a shadow's edge are not
 * judged. */
static void assert_shadows(const setting *s, const char *nodes, const tsr_box *casters, int count,
                           double margin) {
    const frame picture = render_shadow_term(s, nodes);
    int lit = 0, dark = 0;
    FOR_EACH_PIXEL (x, y, picture) {
        const double term = AT(picture, hdr, x, y)[0];
        if (isnan(term)) continue;
        const tsr_vec3 point = tsr_v3_add(s->from.position, tsr_v3_scale(ray_through(s->from, picture, x, y),
                                                                         AT(picture, distances, x, y)));
        bool may_be_dark = false, must_be_dark = false;
        for (int i = 0; i < count; i++) {
            may_be_dark |= i != AT(picture, nodes, x, y) && blocks(s, point, &casters[i], margin);
            must_be_dark |= i != AT(picture, nodes, x, y) && blocks(s, point, &casters[i], -margin);
        }
        lit += !may_be_dark;
        dark += must_be_dark;
        if (must_be_dark ? term != 0 : !may_be_dark && fabs(term - 1) > 1e-5)
            fail_msg("pixel (%d, %d) gets %g of the light at %s", x, y, term, vector(s->light));
    }
    assert_true(lit > 100 && dark > 20);
}

static void assert_box_shadows(const setting *s, const tsr_box *boxes, int count, double margin) {
    const char *nodes = "";
    for (int i = 0; i < count; i++)
        nodes = append(nodes, box_node(&boxes[i], "matte"));
    assert_shadows(s, nodes, boxes, count, margin);
}

static const eye OVERLOOK = {{{1, 5, 6}}, {{0, 0, 0}}, 45};
static const tsr_box FLOOR = {{{-8, 0, -8}}, {{8, 0, 8}}};

static void a_shadow_starts_at_its_caster_and_ends_where_geometry_says(void **state) {
    (void)state;
    const tsr_box boxes[] = {FLOOR, {{{-0.5, 0, -0.5}}, {{0.5, 1, 0.5}}}};
    /* From close by, a pixel is smaller than the margin: the foot of the box, then the tip of its shadow. */
    const eye views[] = {
        OVERLOOK, {{{0.8, 0.3, 0.8}}, {{0.5, 0, 0.5}}, 30}, {{{1.7, 0.4, 0.9}}, {{1.55, 0, 0.15}}, 40}};
    for (int i = 0; i < 6; i++) {
        /* A spot is aimed at the target, but its shadows depend on its position alone. */
        const setting s = {views[i / 2], i % 2, i % 2 ? tsr_v3(-5, 6, 2) : tsr_v3(-1.1, 1, 0.35), 1024};
        assert_box_shadows(&s, boxes, 2, 0.006);
    }
}

static void boxes_shadow_each_other(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int round = 0; round < 16; round++) {
        /* The floor is a plane or a slab, and may have a shelf over it that is the largest thing of all. */
        tsr_box boxes[8] = {{{{-4, round % 4 < 2 ? 0 : -1, -4}}, {{4, 0, 4}}}};
        for (int i = 1; i < 8; i++) {
            for (int axis = 0; axis < 3; axis++) {
                boxes[i].min.at[axis] = random_between(&seed, axis == 1 ? 0 : -2.5, 1.5);
                boxes[i].max.at[axis] = boxes[i].min.at[axis] + random_between(&seed, 0.4, 1.2);
            }
        }
        if (round >= 12) boxes[1] = (tsr_box){{{-12, 1, -7}}, {{-1, 1, 7}}};
        const double x = random_between(&seed, -6, 6), z = random_between(&seed, -6, 6);
        assert_box_shadows(&(setting){OVERLOOK, round % 2, tsr_v3(x, 6, z), 512}, boxes, 8, 0.1);
    }
}

static void a_small_caster_on_a_vast_floor_has_a_sharp_shadow(void **state) {
    (void)state;
    /* The floor is a plane or a slab, and the box stands on it or is sunk into it. */
    for (int i = 0; i < 8; i++) {
        const tsr_box boxes[] = {{{{-500, -(i & 1), -500}}, {{500, 0, 500}}},
                                 {{{-1, i & 2 ? -0.2 : 0, -1}}, {{1, 1, 1}}}};
        assert_box_shadows(&(setting){OVERLOOK, i / 4, tsr_v3(-4, 5, -3), 256}, boxes, 2, 0.05);
    }
}

static void shadows_are_the_same_at_any_scale_and_place(void **state) {
    (void)state;
    static const double PLACES[][2] = {{1e-6, 0}, {1e-3, 0}, {1e3, 0}, {1e6, 0}, {1, 1e7}, {1e-3, 1e5}};
    for (size_t i = 0; i < 2 * TSR_COUNT_OF(PLACES); i++) {
        const double scale = PLACES[i / 2][0], offset = PLACES[i / 2][1];
        tsr_vec3 p[] = {OVERLOOK.position, OVERLOOK.target, {{-4, 5, -3}}, FLOOR.min,
                        FLOOR.max,         {{-1, 0, -1}},   {{1, 1, 1}}};
        for (size_t n = 0; n < TSR_COUNT_OF(p); n++)
            p[n] = tsr_v3_add(tsr_v3_scale(p[n], scale), tsr_v3(offset, offset, -offset));
        const setting s = {{p[0], p[1], OVERLOOK.fov}, i % 2, i % 2 ? p[2] : tsr_v3(-4, 5, -3), 256};
        assert_box_shadows(&s, (tsr_box[]){{p[3], p[4]}, {p[5], p[6]}}, 2, 0.05 * scale);
    }
}

/* Asserts that all of node 0 which faces the light gets all of it. */
static void assert_no_acne(const setting *s, const char *nodes) {
    const frame picture = render_shadow_term(s, nodes);
    int lit = 0;
    FOR_EACH_PIXEL (x, y, picture) {
        const double term = AT(picture, hdr, x, y)[0];
        if (AT(picture, nodes, x, y) != 0 || isnan(term)) continue;
        if (fabs(term - 1) > 1e-5)
            fail_msg("pixel (%d, %d) gets %g of the light at %s, with %s", x, y, term, vector(s->light),
                     nodes);
        lit++;
    }
    assert_true(lit > 50);
}

static void lit_planes_and_spheres_have_no_acne(void **state) {
    (void)state;
    static const double ELEVATIONS[] = {90, 70, 45, 20, 8, 2}, SCALES[] = {1, 1e-6, 1e6};
    static const char *const SUBJECTS[] = {"plane", "ball", "gem"};
    uint64_t seed = 9;
    for (int i = 0; i < 108; i++) {
        const double elevation = ELEVATIONS[i % 6] * TSR_PI / 180, scale = SCALES[i / 6 % 3];
        const double azimuth = random_between(&seed, -1.5, 1.5), offset = i % 5 ? 0 : 1e6 * scale;
        const tsr_vec3 middle = tsr_v3(offset, -offset, offset);
        const tsr_vec3 toward =
            tsr_v3(cos(elevation) * sin(azimuth), sin(elevation), cos(elevation) * cos(azimuth));
        const bool is_spot = i / 18 % 2;
        const setting s = {{tsr_v3_add(middle, tsr_v3_scale(OVERLOOK.position, scale / 5)), middle, 45},
                           is_spot,
                           is_spot ? tsr_v3_add(middle, tsr_v3_scale(toward, 2 * scale)) : toward,
                           i % 7 ? 200 : 1024};
        /* The largest plane may be left out of the map, so the subject is not that one. */
        assert_no_acne(&s, text("{'mesh': '%s', 'material': 'matte', 'translation': %s, 'scale': %g},"
                                "{'mesh': 'plane', 'material': 'matte', 'translation': %s, 'scale': %g}",
                                SUBJECTS[i / 36], vector(middle), scale,
                                vector(tsr_v3_add(middle, tsr_v3(0, -scale, 0))), 3 * scale));
    }
}

static void shadow_edges_are_filtered_over_three_texels(void **state) {
    (void)state;
    /* Under a sun straight above, the map spans the roof: about 4 / 64 of a unit to a texel. */
    const tsr_box roof = {{{-4, 9, -2}}, {{0, 9, 2}}};
    const setting s = {{{{0, 0.6, 1e-3}}, {{0, 0, 0}}, 40}, false, {{0, 1, 0}}, 64};
    const frame picture = render_shadow_term(&s, append(box_node(&FLOOR, "matte"), box_node(&roof, "matte")));
    double width = 0;
    for (int x = 1; x < picture.width; x++) {
        const float term = AT(picture, hdr, x, 30)[0];
        assert_true(term >= AT(picture, hdr, x - 1, 30)[0]);
        if (term > 0 && term < 1)
            width += ground_point(s.from, picture, x, 30).x - ground_point(s.from, picture, x - 1, 30).x;
    }
    assert_true(width >= 3 * 4 / 64.0 && width < 5 * 4 / 64.0);
}

static void masks_and_blended_surfaces_cast_what_their_materials_say(void **state) {
    (void)state;
    /* All three are above the camera. Only the left half of the comb is solid. */
    const tsr_box comb = {{{-3, 6, -2}}, {{1, 6, -1}}}, glass = {{{-3, 6, -0.5}}, {{3, 6, 0.5}}};
    const tsr_box casters[] = {FLOOR, {comb.min, {{-1, 6, -1}}}, {{{0, 6, 1}}, {{2, 6, 2}}}};
    const char *nodes = text("%s, %s, %s, %s", box_node(&FLOOR, "matte"), box_node(&comb, "comb"),
                             box_node(&casters[2], "smoked"), box_node(&glass, "glass"));
    for (int is_spot = 0; is_spot < 2; is_spot++)
        assert_shadows(&(setting){OVERLOOK, is_spot, tsr_v3(0.3, 30, 0.2), 256}, nodes, casters, 3, 0.1);
}

static void a_node_and_its_descendants_can_cast_no_shadow(void **state) {
    (void)state;
    const tsr_box casters[] = {FLOOR, {{{0, 6, 1}}, {{2, 6, 2}}}}, ghost = {{{-3, 6, -2}}, {{1, 7, -1}}};
    const char *nodes =
        text("%s, %s, {'cast_shadow': false, 'children': [{'children': [%s]}]}", box_node(&FLOOR, "matte"),
             box_node(&casters[1], "matte"), box_node(&ghost, "matte"));
    assert_shadows(&(setting){OVERLOOK, false, tsr_v3(0.3, 30, 0.2), 256}, nodes, casters, 2, 0.1);
}

static void a_node_and_its_descendants_can_receive_no_shadow(void **state) {
    (void)state;
    const tsr_box left = {{{-8, 0, -8}}, {{0, 0, 8}}}, right = {{{0, 0, -8}}, {{8, 0, 8}}},
                  roof = {{{-9, 6, -9}}, {{9, 6, 9}}};
    const frame picture = render_shadow_term(&(setting){OVERLOOK, false, tsr_v3(0, 1, 0), 256},
                                             text("%s, {'receive_shadow': false, 'children': [%s]}, %s",
                                                  box_node(&left, "matte"), box_node(&right, "matte"),
                                                  box_node(&roof, "matte")));
    for (int x = 0; x < picture.width; x++)
        assert_near(AT(picture, hdr, x, 30)[0], AT(picture, nodes, x, 30) != 0, 1e-5);
}

static void a_blended_surface_receives_shadows(void **state) {
    (void)state;
    const tsr_box boxes[] = {FLOOR, {{{-1, 1, -1}}, {{1, 1, 1}}}};
    assert_shadows(&(setting){OVERLOOK, false, tsr_v3(-4, 5, -3), 256},
                   append(box_node(&boxes[0], "glass"), box_node(&boxes[1], "matte")), boxes, 2, 0.1);
}

static void no_light_from_outside_reaches_into_a_closed_room(void **state) {
    (void)state;
    const tsr_box room = {{{-8, 0, -8}}, {{8, 6, 8}}}, table = {{{-1, 0, -1}}, {{1, 1, 1}}};
    for (int i = 0; i < 4; i++) {
        const char *nodes = box_node(&room, "matte");
        if (i / 2) nodes = append(nodes, box_node(&table, "matte"));
        const frame picture = render_shadow_term(&(setting){OVERLOOK, i % 2, tsr_v3(3, 20, 4), 256}, nodes);
        int dark = 0;
        for (size_t point = 0; point < picture.point_count; point++) {
            assert_false(picture.hdr[point][0] > 0);
            dark += picture.hdr[point][0] == 0;
        }
        assert_true(dark > 1000);
    }
}

static void a_spot_inside_a_room_lights_it(void **state) {
    (void)state;
    const tsr_box boxes[] = {{{{-8, 0, -8}}, {{8, 6, 8}}}, {{{-1, 0, -1}}, {{1, 1, 1}}}};
    const setting s = {OVERLOOK, true, tsr_v3(-4, 4, -3), 512};
    /* The walls are listed so that the corners, where the filter reaches the next wall, are not judged. */
    const tsr_box casters[] = {FLOOR,
                               boxes[1],
                               {{{-8, 0, -9}}, {{8, 6, -8}}},
                               {{{-9, 0, -8}}, {{-8, 6, 8}}},
                               {{{8, 0, -8}}, {{9, 6, 8}}}};
    assert_shadows(&s, append(box_node(&boxes[0], "matte"), box_node(&boxes[1], "matte")), casters, 5, 0.3);
}

static void an_open_convex_shell_shadows_its_own_inside(void **state) {
    (void)state;
    /* A trough seen from inside. Its right side faces the low sun, but the left side hides most of it. */
    const frame picture =
        render("%s, 'lights': {'sun': {'direction': [1, 0, -0.2], 'shadow': {'size': 128}}},"
               "'nodes': [{'mesh': 'trough'}], 'meshes': {'trough': {'topology': 'strip', 'positions':"
               "  [[0, -9, 0], [0, 1, 0], [10, -9, -10], [10, 1, -10], [20, -9, 0], [20, 1, 0]]}}",
               pixel_view(20, 8, "'msaa': 1"));
    assert_true(AT(picture, hdr, 12, 4)[0] == 0 && AT(picture, hdr, 19, 4)[0] > 0.3f);
}

static void a_camera_that_circles_into_a_room_finds_it_dark(void **state) {
    (void)state;
    tsr_renderer *renderer = open_scene(
        "'output': {'width': 9, 'height': 9}, 'cameras': {'main': {'position': [0, 2, 4]}},"
        "'lights': {'sun': {'direction': [0, -1, -1], 'shadow': {'size': 128}}}, 'meshes': {" SHAPES "},"
        "'nodes': [{'mesh': 'box', 'scale': 6, 'translation': [0, 3, -2]}],"
        "'animation': {'frames': 2, 'turntable': {}}",
        NULL);
    for (int i = 0; i < 3; i++) {
        const frame picture = render_frame(renderer, i % 2);
        assert_int_equal(AT(picture, hdr, 4, 4)[0] > 0, i % 2 == 0);
    }
    close_scene(renderer);
}

static void the_smallest_maps_darken_nothing_far_from_a_caster(void **state) {
    (void)state;
    const tsr_box slab = {{{-8, -1, -8}}, {{8, 0, 8}}}, speck = {{{-0.01, 0, -0.01}}, {{0.01, 0.02, 0.01}}};
    for (int i = 0; i < 12; i++) {
        const frame picture =
            render_shadow_term(&(setting){OVERLOOK, i % 2, tsr_v3(-1, 9, -2), TSR_MIN_SHADOW_SIDE + i / 4},
                               append(box_node(i & 2 ? &slab : &FLOOR, "matte"), box_node(&speck, "matte")));
        for (int x = 0; x < picture.width; x++)
            assert_near(AT(picture, hdr, x, 59)[0], 1, 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shadow_starts_at_its_caster_and_ends_where_geometry_says),
        cmocka_unit_test(boxes_shadow_each_other),
        cmocka_unit_test(a_small_caster_on_a_vast_floor_has_a_sharp_shadow),
        cmocka_unit_test(shadows_are_the_same_at_any_scale_and_place),
        cmocka_unit_test(lit_planes_and_spheres_have_no_acne),
        cmocka_unit_test(shadow_edges_are_filtered_over_three_texels),
        cmocka_unit_test(masks_and_blended_surfaces_cast_what_their_materials_say),
        cmocka_unit_test(a_node_and_its_descendants_can_cast_no_shadow),
        cmocka_unit_test(a_node_and_its_descendants_can_receive_no_shadow),
        cmocka_unit_test(a_blended_surface_receives_shadows),
        cmocka_unit_test(no_light_from_outside_reaches_into_a_closed_room),
        cmocka_unit_test(a_spot_inside_a_room_lights_it),
        cmocka_unit_test(an_open_convex_shell_shadows_its_own_inside),
        cmocka_unit_test(a_camera_that_circles_into_a_room_finds_it_dark),
        cmocka_unit_test(the_smallest_maps_darken_nothing_far_from_a_caster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
