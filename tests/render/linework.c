/* Wireframes, outlines, the grid and the axes. */
#include "support/frames.h"
#include "support/rigs.h"

static size_t count_lines(const tsr_pose *pose, size_t first) {
    size_t count = 0;
    for (size_t i = first; i < pose->draws.count; i++)
        if (pose->draws.items[i].geometry->type == TSR_LINES)
            count += pose->draws.items[i].geometry->primitive_count;
    return count;
}

static size_t lasting_lines(const char *members) {
    tsr_renderer *renderer =
        open_scene(text("'meshes': {" SHAPES ", 'can': {'shape': 'cylinder', 'segments': 12},"
                        "'grid': {'shape': 'grid', 'divisions': 4}}, %s",
                        members),
                   NULL);
    begin_frame(renderer, 0);
    const tsr_pose *pose = &renderer->pose;
    const size_t count = count_lines(pose, 0) - count_lines(pose, tsr_lasting_draw_count(pose));
    close_scene(renderer);
    return count;
}

static void each_edge_is_drawn_once_across_seams(void **state) {
    (void)state;
    assert_int_equal(lasting_lines("'nodes': [{'mesh': 'box', 'wireframe': true}]"), 18);
    assert_int_equal(lasting_lines("'nodes': [{'mesh': 'box', 'outline': true}]"), 12);
    assert_int_equal(lasting_lines("'nodes': [{'mesh': 'box', 'outline': {'crease': 90}}]"), 0);
    assert_int_equal(lasting_lines("'nodes': [{'mesh': 'card', 'outline': true}]"), 4);
    assert_int_equal(lasting_lines("'nodes': [{'mesh': 'can', 'outline': true}]"), 24);
    assert_int_equal(lasting_lines("'nodes': [{'mesh': 'can', 'outline': {'crease': 29}}]"), 36);
    assert_int_equal(lasting_lines("'nodes': [{'mesh': 'grid', 'wireframe': true}]"), 10);
}

static void nodes_inherit_lines_until_one_says_otherwise(void **state) {
    (void)state;
    assert_int_equal(
        lasting_lines(
            "'outline': true, 'nodes': [{'mesh': 'box', 'children': [{'mesh': 'card'},"
            "{'mesh': 'box', 'outline': false, 'wireframe': true, 'children': [{'mesh': 'card'}]}]}]"),
        12 + 4 + 18 + 5);
}

static void the_surface_is_shaded_flat_or_gone(void **state) {
    (void)state;
    static const char *const MODES[] = {"shaded", "flat", "none"};
    for (int mode = 0; mode < 3; mode++) {
        const frame picture =
            render("%s, 'meshes': {" SHAPES "}, 'materials': {'red': {'type': 'unlit', 'color': '#ff0000'}},"
                   "'wireframe': {'surface': '%s', 'width': 2}, 'nodes': [%s, %s]",
                   pixel_view(64, 64, "'background': '#102030', 'exposure': 2"), MODES[mode],
                   card("red", 4, 4, 56, 56, 20), card("red", 10, 10, 10, 10, 0));
        const uint8_t line = mode ? 255 : 0;
        assert_pixel(AT(picture, pixels, 30, 4), line, line, line, 255);
        assert_int_equal(AT(picture, pixels, 50, 50)[0], mode ? 0x10 : 255);
        assert_int_equal(AT(picture, pixels, 15, 10)[1], mode == 2 ? 255 : mode ? 0x20 : 0);
    }
}

static void a_spheres_silhouette_is_the_circle_of_its_tangent_cone(void **state) {
    (void)state;
    tsr_renderer *renderer = open_scene(
        "'output': {'width': 100, 'height': 100}, 'cameras': {'main': {'position': [0.6, 0, 0.8], 'fov': 90}},"
        "'lights': {'sun': {'shadow': {'size': 32}}}, 'meshes': {" SHAPES "}, 'outline': {'surface': 'none'},"
        "'nodes': [{'mesh': 'ball', 'rotation': [30, 0, 10], 'scale': -1}], 'animation': {'frames': 7, 'turntable': {}}",
        NULL);
    const double radius = 50 / sqrt(3);
    uint64_t revision = 0;
    for (int number = 0; number < 7; number += 2) {
        const frame picture = render_frame(renderer, number);
        FOR_EACH_PIXEL (x, y, picture) {
            const double off = fabs(hypot(x - 49.5, y - 49.5) - radius);
            if (off > 2 || off < 0.3) assert_int_equal(AT(picture, pixels, x, y)[0] > 128, off < 1);
        }
        assert_true(!number || renderer->pose.revision == revision);
        revision = renderer->pose.revision;
    }
    close_scene(renderer);
}

static void faces_that_are_seen_edge_on_still_have_a_silhouette(void **state) {
    (void)state;
    const frame picture =
        render("%s, 'meshes': {'can': {'shape': 'cylinder', 'segments': 12}}, 'outline': {'surface': 'none'},"
               "'nodes': [{'mesh': 'can', 'translation': [32, -32, 0], 'scale': 40, 'rotation': [0, 15, 0]}]",
               pixel_view(64, 64, "'msaa': 1"));
    for (int x = 0; x < 64; x++)
        assert_int_equal(AT(picture, pixels, x, 32)[0], fabs(fabs(x - 31.5) - 19.32) < 1 ? 255 : 0);
}

static void lines_stay_on_a_bent_mesh(void **state) {
    (void)state;
    write_ribbon("ribbon.gltf", 6);
    const char *scene = "'output': {'width': 96, 'height': 96, 'msaa': 1, 'background': 'transparent'},"
                        "'meshes': {'m': {'file': 'ribbon.gltf'}}, 'animation': {'frames': 4, 'fps': 4},"
                        "'nodes': [{'mesh': 'm', 'clip': 'all'}]";
    tsr_renderer *plain = open_scene(scene, NULL),
                 *lined = open_scene(text("%s, 'outline': {'surface': 'none', 'width': 3}", scene), NULL);
    assert_true(code_difference(render_frame(plain, 0), render_frame(plain, 3)) > 0);
    for (int number = 0; number < 4; number++) {
        const frame surface = render_frame(plain, number), lines = render_frame(lined, number);
        int rim = 0;
        FOR_EACH_PIXEL (x, y, surface) {
            if (!x || AT(surface, pixels, x, y)[3] == AT(surface, pixels, x - 1, y)[3]) continue;
            assert_int_equal(AT(lines, pixels, x, y)[3], 255);
            rim++;
        }
        assert_true(rim > 20);
    }
    close_scene(plain);
    close_scene(lined);
}

static int count_blurred(const char *more) {
    tsr_renderer *renderer = open_scene(
        text("%s, 'meshes': {" SHAPES "}, 'materials': {'white': {'type': 'unlit'}}, 'motion_blur': true,"
             "'nodes': [{'mesh': 'box', 'material': 'white', 'scale': 20, 'keyframes': ["
             "{'frame': 0, 'translation': [0, -32, 0]}, {'frame': 2, 'translation': [64, -32, 0]}]}]%s",
             pixel_view(64, 64, "'msaa': 1"), more),
        NULL);
    tsr_image image = {0};
    tsr_error err;
    assert_true(tsr_render_frame(renderer, 1, &image, &err));
    int count = 0;
    for (size_t x = 0; x < 64; x++)
        count += image.pixels[4 * (32 * 64 + x)] % 255 != 0;
    tsr_image_free(&image);
    close_scene(renderer);
    return count;
}

static void lined_and_cut_meshes_blur_with_their_motion(void **state) {
    (void)state;
    const int plain = count_blurred("");
    assert_true(plain > 20);
    assert_near(count_blurred(", 'outline': {'color': '#ffffff', 'width': 0.5}"), plain, 2);
    assert_near(count_blurred(", 'sections': {'a': {}}"), plain, 2);
}

static void the_axes_are_red_green_and_blue(void **state) {
    (void)state;
    const frame picture = render(
        "%s, 'meshes': {'m': {'shape': 'axes'}},"
        "'nodes': [{'mesh': 'm', 'translation': [30.5, -40.5, 0], 'scale': 20, 'rotation': [0, -45, 0]}]",
        pixel_view(64, 64, "'msaa': 1"));
    const uint8_t *along[] = {AT(picture, pixels, 40, 40), AT(picture, pixels, 30, 25),
                              AT(picture, pixels, 20, 40)};
    for (int axis = 0; axis < 3; axis++)
        for (int c = 0; c < 3; c++)
            assert_int_equal(along[axis][c] > 160, c == axis);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_edge_is_drawn_once_across_seams),
        cmocka_unit_test(nodes_inherit_lines_until_one_says_otherwise),
        cmocka_unit_test(the_surface_is_shaded_flat_or_gone),
        cmocka_unit_test(a_spheres_silhouette_is_the_circle_of_its_tangent_cone),
        cmocka_unit_test(faces_that_are_seen_edge_on_still_have_a_silhouette),
        cmocka_unit_test(lines_stay_on_a_bent_mesh),
        cmocka_unit_test(lined_and_cut_meshes_blur_with_their_motion),
        cmocka_unit_test(the_axes_are_red_green_and_blue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
