/* The seams between a pass's stages, and views other than the camera's. */
#include "support/frames.h"

static const eye FROM = {{{1, 3, 4}}, {{0, 0, 0}}, 40};

#define FLOOR "{'mesh': 'plane', 'scale': 30}"
#define BALL "{'mesh': 'ball', 'material': 'front', 'translation': [0.5, 0.6, 0]}"
#define GLASS "{'mesh': 'box', 'material': 'glass', 'translation': [-0.3, 0.6, 0.5]}"

static const char *scene_with(const char *output, const char *nodes) {
    return text(
        "'output': {'width': 75, 'height': 67, %s}, %s, 'nodes': [%s], 'meshes': {" SHAPES "},"
        "'materials': {'front': {'double_sided': false}, 'glass': {'color': '#80c0ff', 'opacity': 0.4}},"
        "'lights': {'sun': {'direction': [0, -2, -1], 'intensity': 2}}",
        output, camera_at(FROM), nodes);
}

static void distances_run_along_the_view_in_world_units(void **state) {
    (void)state;
    const frame picture = render("%s", scene_with("'msaa': 1", "{'mesh': 'plane', 'scale': 3}"));
    const tsr_vec3 forward = tsr_v3_unit(tsr_v3_sub(FROM.target, FROM.position));
    FOR_EACH_PIXEL (x, y, picture) {
        const tsr_vec3 point = ground_point(FROM, picture, x, y);
        const double outside = fmax(fabs(point.x), fabs(point.z)) - 1.5;
        if (outside > 1e-3) assert_true(isinf(AT(picture, distances, x, y)));
        if (outside < -1e-3)
            assert_near(AT(picture, distances, x, y), tsr_v3_dot(tsr_v3_sub(point, FROM.position), forward),
                        1e-3);
    }
}

static void a_pixel_reports_its_nearest_sample(void **state) {
    (void)state;
    const frame picture =
        render("%s, 'meshes': {" SHAPES
               "}, 'materials': {'solid': {}, 'glass': {'opacity': 0.5}}, 'nodes': [%s, %s, %s]",
               pixel_view(4, 1, "'msaa': 4"), card("solid", 0, 0, 3, 1, 10), card("solid", 1, 0, 0.25, 1, 20),
               card("glass", 2, 0, 1, 1, 30));
    assert_memory_equal(picture.nodes, ((int[]){0, 1, 2, TSR_NONE}), 4 * sizeof(int));
    assert_memory_equal(picture.distances, ((float[]){90, 80, 70, INFINITY}), 4 * sizeof(float));
}

static void resolving_a_stored_frame_equals_the_fused_pass(void **state) {
    (void)state;
    static const char *const OUTPUTS[] = {"'msaa': 1, 'background': '#304050', 'exposure': 1.5",
                                          "'msaa': 1, 'background': 'transparent', 'supersample': 3"};
    for (size_t i = 0; i < TSR_COUNT_OF(OUTPUTS); i++) {
        tsr_renderer *renderer = open_scene(scene_with(OUTPUTS[i], BALL "," GLASS), NULL);
        tsr_pass pass = begin_frame(renderer, 0);
        const frame fused = run_pass(renderer, pass);
        pass.hdr_source = (const float(*)[4])fused.hdr;
        pass.solid = pass.blended = NULL;
        assert_int_equal(code_difference(run_pass(renderer, pass), fused), 0);
        close_scene(renderer);
    }
}

static void a_pass_can_stop_before_blending(void **state) {
    (void)state;
    tsr_renderer *renderer = open_scene(scene_with("'msaa': 4", FLOOR "," BALL "," GLASS), NULL);
    const frame without_glass = render("%s", scene_with("'msaa': 4", FLOOR "," BALL));
    tsr_pass pass = begin_frame(renderer, 0);
    assert_true(code_difference(run_pass(renderer, pass), without_glass) > 20);
    pass.blended = NULL;
    assert_int_equal(code_difference(run_pass(renderer, pass), without_glass), 0);
    close_scene(renderer);
}

static void clip_planes_keep_their_positive_sides(void **state) {
    (void)state;
    tsr_renderer *renderer = open_scene(scene_with("'msaa': 1", FLOOR), NULL);
    tsr_pass pass = begin_frame(renderer, 0);
    tsr_view view = pass.raster.view;
    /* A hexagon around (0.2, 0, 0). */
    tsr_vec3 normals[TSR_MAX_CLIP_PLANES];
    for (int i = 0; i < TSR_MAX_CLIP_PLANES; i++) {
        normals[i] = tsr_v3(cos(i), 0.3, sin(i));
        tsr_view_add_clip_plane(&view, normals[i], 0.2 * normals[i].x - 1);
    }
    pass.raster = tsr_raster_job_for(&view, 1);
    const frame picture = run_pass(renderer, pass);
    FOR_EACH_PIXEL (x, y, picture) {
        const tsr_vec3 point = tsr_v3_sub(ground_point(FROM, picture, x, y), tsr_v3(0.2, 0, 0));
        double inside = INFINITY;
        for (int i = 0; i < TSR_MAX_CLIP_PLANES; i++)
            inside = fmin(inside, tsr_v3_dot(normals[i], point) + 1);
        if (fabs(inside) > 1e-3) assert_int_equal(AT(picture, nodes, x, y), inside > 0 ? 0 : TSR_NONE);
    }
    close_scene(renderer);
}

static void a_mirrored_view_shows_the_mirrored_scene(void **state) {
    (void)state;
    tsr_renderer *renderer = open_scene(scene_with("'msaa': 1", FLOOR "," BALL "," GLASS), NULL);
    tsr_pass pass = begin_frame(renderer, 0);
    tsr_view view = pass.raster.view;
    for (int row = 0; row < 3; row++)
        view.from_world.m[row][0] *= -1;
    pass.raster = tsr_raster_job_for(&view, 1);
    assert_true(tsr_view_lights_update(&renderer->lights, &renderer->pose, &view, renderer->shadows.maps));
    const frame expected = render(
        "%s", scene_with("'msaa': 1", "{'scale': [-1, 1, 1], 'children': [" FLOOR "," BALL "," GLASS "]}"));
    assert_in_range(code_difference(run_pass(renderer, pass), expected), 0, 1);
    close_scene(renderer);
}

static void a_missing_instruction_set_is_refused(void **state) {
    (void)state;
    const tsr_isa missing = tsr_isa_available(TSR_ISA_NEON) ? TSR_ISA_AVX2 : TSR_ISA_NEON;
    tsr_error err;
    assert_null(tsr_workers_create(&(tsr_render_options){1, missing}, &err));
    assert_string_equal(err.message, text("this CPU or build has no %s", tsr_isa_name(missing)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_run_along_the_view_in_world_units),
        cmocka_unit_test(a_pixel_reports_its_nearest_sample),
        cmocka_unit_test(resolving_a_stored_frame_equals_the_fused_pass),
        cmocka_unit_test(a_pass_can_stop_before_blending),
        cmocka_unit_test(clip_planes_keep_their_positive_sides),
        cmocka_unit_test(a_mirrored_view_shows_the_mirrored_scene),
        cmocka_unit_test(a_missing_instruction_set_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
