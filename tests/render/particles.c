/* Billboards and particles. */
#include "scene/particles.h"
#include "base/maths.h"
#include "support/frames.h"

#define UNVARIED "'spread': 0, 'life_variation': 0, 'speed_variation': 0, 'size_variation': 0"

/* The caller frees the items. */
static tsr_particles particles_at(int number, const char *emitter, const char *node) {
    tsr_renderer *renderer =
        open_scene(text("'animation': {'frames': 1000000, 'fps': 10}, 'nodes': [{'particles': {%s}, %s}]",
                        emitter, node),
                   NULL);
    tsr_particles particles = {0};
    tsr_error err;
    assert_true(tsr_renderer_pose(renderer, number, &err));
    assert_true(tsr_find_particles(renderer->scene->additions->sprites, renderer->scene,
                                   &renderer->pose.places, number, &particles, &err));
    close_scene(renderer);
    return particles;
}

static size_t count_at(int number, const char *emitter) {
    const tsr_particles particles = particles_at(number, emitter, "'scale': 1");
    tsr_free(particles.items);
    return particles.count;
}

static void as_many_are_alive_as_the_rate_and_the_life_give(void **state) {
    (void)state;
    assert_int_equal(count_at(0, "'rate': 500, 'life': 3, " UNVARIED), 1500);
    assert_int_equal(count_at(999990, "'rate': 500, 'life': 3, " UNVARIED), 1500);
    assert_near(count_at(7, "'rate': 5000, 'life': 2, 'life_variation': 0.9"), 10000, 150);
    static const size_t COUNTS[] = {0, 7, 107, 207, 100, 0};
    for (int second = 0; second < 6; second++)
        assert_int_equal(
            count_at(10 * second,
                     "'burst': 7, 'rate': 100, 'start': 1, 'stop': 3, 'life': 2.00001, " UNVARIED),
            COUNTS[second]);
}

static void a_particle_flies_grows_and_fades_by_the_formulas(void **state) {
    (void)state;
    const char *emitter =
                   "'burst': 1, 'life': 4, 'velocity': [0, 3, 0], 'gravity': [0, -2, 0], 'size': 0.5,"
                   "'size_over_life': [1, 5], 'color_over_life': [[1, 0, 0], [0, 1, 0], [0, 0, 1]]," UNVARIED,
               *node = "'translation': [1, 2, 3], 'rotation': [0, 0, -90], 'scale': 2";
    const tsr_particles thrown = particles_at(30, emitter, node),
                        slowed = particles_at(30, text("%s, 'drag': 0.5", emitter), node);
    assert_vector(thrown.items[0].position, 1 + 18, 2 - 9, 3);
    assert_near(thrown.items[0].size, 4, 1e-6);
    assert_color(thrown.items[0].color, tsr_v3(0, 0.5, 0.5), 1e-6);
    assert_near(thrown.items[0].color[3], 0.5, 1e-6);
    const double coasting = 2 * (1 - exp(-1.5));
    assert_vector(slowed.items[0].position, 1 + 6 * coasting, 2 - 4 * (3 - coasting), 3);
    tsr_free(thrown.items);
    tsr_free(slowed.items);
}

static void directions_fill_the_cone_evenly_and_follow_the_seed(void **state) {
    (void)state;
    const char *emitter = "'burst': 4000, 'velocity': [0, 0, -1], 'spread': 60, 'speed_variation': 0";
    const tsr_particles cone = particles_at(10, emitter, "'scale': 1"),
                        other = particles_at(10, text("%s, 'seed': 5", emitter), "'scale': 1");
    tsr_vec3 mean = {0};
    for (size_t i = 0; i < cone.count; i++) {
        assert_near(tsr_v3_length(cone.items[i].position), 1, 1e-9);
        assert_true(cone.items[i].position.z <= -0.5 &&
                    cone.items[i].position.x != other.items[i].position.x);
        mean = tsr_v3_add(mean, tsr_v3_scale(cone.items[i].position, 1.0 / 4000));
    }
    assert_near(hypot(mean.x, mean.y), 0, 0.025);
    assert_near(mean.z, -0.75, 0.008);
    tsr_free(cone.items);
    tsr_free(other.items);
}

static void a_moving_emitter_leaves_a_trail_unless_they_are_attached(void **state) {
    (void)state;
    const char *node =
        "'keyframes': [{'time': 0, 'translation': [0, 0, 0]}, {'time': 10, 'translation': [10, 0, 0]}]";
    for (int is_attached = 0; is_attached < 2; is_attached++) {
        const tsr_particles trail =
            particles_at(50, text("'attached': %s, " UNVARIED, is_attached ? "true" : "false"), node);
        assert_int_equal(trail.count, 200);
        /* Each has risen by its age. */
        for (size_t i = 0; i < trail.count; i++)
            assert_near(trail.items[i].position.x, is_attached ? 5 : 5 - trail.items[i].position.y, 1e-9);
        tsr_free(trail.items);
    }
}

static void a_billboard_is_a_soft_disc_from_every_side(void **state) {
    (void)state;
    tsr_renderer *renderer =
        open_scene("'output': {'width': 64, 'height': 64}, 'animation': {'frames': 3, 'turntable': {}},"
                   "'cameras': {'main': {'type': 'orthographic', 'height': 4, 'position': [1, 5, 2]}},"
                   "'nodes': [{'billboard': {'size': 1.5}, 'scale': 2, 'rotation': [10, 20, 30]}]",
                   NULL);
    for (int number = 0; number < 3; number++) {
        const frame picture = render_frame(renderer, number);
        FOR_EACH_PIXEL (x, y, picture)
            assert_near(AT(picture, hdr, x, y)[3],
                        pow(fmax(1 - pow(hypot(x - 31.5, y - 31.5) / 24, 2), 0), 2), 0.01);
    }
    close_scene(renderer);
}

static void an_upright_billboard_shows_its_texture_the_right_way_up(void **state) {
    (void)state;
    write_texture("corner.png", 2, 2, (uint8_t[16]){255, 0, 0, 255});
    const frame picture =
        render("'output': {'width': 40, 'height': 40, 'msaa': 1},"
               "'cameras': {'main': {'type': 'orthographic', 'height': 4, 'position': [3, 3, 0]}},"
               "'nodes': [{'billboard': {'size': [2, 2.8284], 'upright': true,"
               "'texture': {'file': 'corner.png', 'filter': 'nearest'}}}]");
    FOR_EACH_PIXEL (x, y, picture)
        assert_int_equal(AT(picture, pixels, x, y)[0], x / 10 == 1 && y / 10 == 1 ? 255 : 0);
}

static void automatic_framing_holds_the_whole_flight(void **state) {
    (void)state;
    const frame picture =
        render("'output': {'width': 80, 'height': 80}, 'nodes': [{'translation': [500, 0, 0],"
               "'particles': {'rate': 1500, 'velocity': [3, 5, 0], 'gravity': [0, -5, 0], 'size': 0.3}}]");
    int first = 80, last = 0;
    FOR_EACH_PIXEL (x, y, picture) {
        if (AT(picture, hdr, x, y)[3] == 0) continue;
        assert_true(x > 0 && y > 0 && x < 79 && y < 79);
        first = TSR_MIN(x, first), last = TSR_MAX(x, last);
    }
    assert_true(last - first > 40);
}

static void shadow_maps_are_kept_unless_the_particles_cast_shadows(void **state) {
    (void)state;
    for (int casts = 0; casts < 2; casts++) {
        const char *scene = text(
            "'output': {'width': 64, 'height': 48}, 'lights': {'sun': {'direction': [0, -1, -1], 'shadow': {'size': 128}}},"
            "'meshes': {" SHAPES
            "}, 'animation': {'frames': 9, 'fps': 2}, 'nodes': [{'mesh': 'plane', 'scale': 5},"
            "{'mesh': 'ball', 'particles': {'burst': 30, 'start': 0.2, 'spread': 150, 'size': 0.5, 'alpha_mode': '%s'}}]",
            casts ? "mask" : "add");
        tsr_renderer *renderer = open_scene(scene, NULL);
        for (int number = 0; number < 9; number += 2) {
            const uint64_t revision = renderer->pose.revision;
            tsr_renderer *alone = open_scene(scene, NULL);
            assert_int_equal(code_difference(render_frame(renderer, number), render_frame(alone, number)), 0);
            assert_int_equal(renderer->pose.revision != revision, casts || !number);
            close_scene(alone);
        }
        close_scene(renderer);
    }
}

static void added_light_keeps_its_alpha_through_frame_effects(void **state) {
    (void)state;
    tsr_renderer *renderer = open_scene(
        "'output': {'width': 33, 'height': 33, 'background': 'transparent'}, 'grade': {'saturation': 0.5},"
        "'nodes': [{'billboard': {'alpha_mode': 'add', 'color': [0.4, 0, 0]}}]",
        NULL);
    tsr_image image = {0};
    tsr_error err;
    assert_true(tsr_render_frame(renderer, 0, &image, &err));
    assert_near(image.pixels[4 * (16 * 33 + 16) + 3], 102, 2);
    tsr_image_free(&image);
    close_scene(renderer);
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"'rate': 1e9", "the limit is 2097152"},
        {"'start': 2, 'stop': 1", "particles.stop: expected at least"},
        {"'size_over_life': []", "from 1 to 64 items"},
        {"'opacity_over_life': [0, 2]", "opacity_over_life[1]"},
        {"'material': 'm', 'color': '#ffffff'", "not both"},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(CASES); i++) {
        tsr_error err;
        assert_null(try_scene(text("{'nodes': [{'particles': {%s}}]}", CASES[i][0]), NULL, &err));
        assert_contains(err.message, CASES[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(as_many_are_alive_as_the_rate_and_the_life_give),
        cmocka_unit_test(a_particle_flies_grows_and_fades_by_the_formulas),
        cmocka_unit_test(directions_fill_the_cone_evenly_and_follow_the_seed),
        cmocka_unit_test(a_moving_emitter_leaves_a_trail_unless_they_are_attached),
        cmocka_unit_test(a_billboard_is_a_soft_disc_from_every_side),
        cmocka_unit_test(an_upright_billboard_shows_its_texture_the_right_way_up),
        cmocka_unit_test(automatic_framing_holds_the_whole_flight),
        cmocka_unit_test(shadow_maps_are_kept_unless_the_particles_cast_shadows),
        cmocka_unit_test(added_light_keeps_its_alpha_through_frame_effects),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
