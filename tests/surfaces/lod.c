#include "animation/poses.h"

#include <tessera/summary.h>

/* A picture 100 high at 90 degrees shows a unit at a distance d as 50 / d pixels. */
#define VIEW                                                                                                 \
    "'output': {'width': 50, 'height': 100}, 'cameras': {'main': {'position': [0, 0, 0], 'target': [0, 0, -1], 'fov': 90}},"
#define MESHES                                                                                               \
    "'meshes': {" SHAPES                                                                                     \
    ", 'm': {'lod': [{'mesh': 'box', 'min_pixels': 10}, {'mesh': 'plane', 'min_pixels': 2}]}}"

static uint32_t triangles_at(double frame_number, size_t draw) {
    return pose_at(frame_number)->draws.items[draw].geometry->primitive_count;
}

static void each_instance_is_chosen_by_its_size_on_screen(void **state) {
    (void)state;
    open_posed(
        VIEW MESHES
        ", 'nodes': [{'mesh': 'm', 'translation': [0, 0, -4.99]}, {'mesh': 'm', 'translation': [0, 0, -5.01]},"
        "{'mesh': 'm', 'translation': [0, 0, -25.1]}, {'mesh': 'm', 'translation': [0, 0, -24.9]},"
        "{'scale': [1, -3, 1], 'children': [{'mesh': 'm', 'translation': [0, 0, -14.9]}]}]");
    assert_int_equal(pose_at(0)->draws.count, 4);
    static const uint32_t EXPECTED[] = {12, 2, 2, 12};
    for (size_t i = 0; i < TSR_COUNT_OF(EXPECTED); i++)
        assert_int_equal(triangles_at(0, i), EXPECTED[i]);
    tsr_summary summary;
    tsr_error err;
    assert_true(tsr_scene_summarize(scene, 0, &summary, &err));
    assert_int_equal(summary.counts.triangles, 28);
    tsr_summary_free(&summary);
}

static void an_orthographic_view_goes_by_its_height(void **state) {
    (void)state;
    open_posed("'output': {'height': 100}, 'animation': {'frames': 2}," MESHES ", 'nodes': [{'mesh': 'm'}],"
               "'cameras': {'main': {'type': 'orthographic', 'position': [0, 0, 500],"
               "'keyframes': [{'frame': 0, 'height': 9.9}, {'frame': 1, 'height': 10.1}]}}");
    assert_int_equal(triangles_at(0, 0), 12);
    assert_int_equal(triangles_at(1, 0), 2);
    const uint64_t revision = pose.revision;
    assert_int_equal(pose_at(1)->revision, revision);
}

static void levels_may_be_models_with_clips_and_materials(void **state) {
    (void)state;
    write_ribbon("fine.gltf", 20);
    write_ribbon("coarse.gltf", 4);
    open_posed(
        VIEW
        "'materials': {'own': {}, 'far': {}}, 'meshes': {'a': {'file': 'fine.gltf'}, 'b': {'file': 'coarse.gltf'},"
        "'m': {'lod': [{'mesh': 'a', 'min_pixels': 10}, {'mesh': 'b', 'material': 'far'}]}},"
        "'nodes': [{'mesh': 'm', 'material': 'own', 'clip': 'all', 'time': 0.1,"
        "'keyframes': [{'frame': 0, 'translation': [0, -1, -9.5]}, {'frame': 1, 'translation': [0, -1, -10.5]}]}]");
    for (int number = 0; number < 2; number++) {
        assert_int_equal(triangles_at(number, 0), number ? 8 : 40);
        assert_int_equal(pose.draws.count, 1);
        assert_string_equal(pose.draws.items[0].material->name, number ? "far" : "own");
        assert_true(pose.box.max.z - pose.box.min.z > 0.3);
    }
}

/* Only the camera moves, so nothing but the choice can tell the shadow and occlusion maps to change. */
static void a_frame_is_as_if_its_level_were_the_mesh(void **state) {
    (void)state;
    static const char FORM[] =
        "'output': {'width': 64, 'height': 48, 'ambient_occlusion': %s}, 'animation': {'frames': 2},"
        "'cameras': {'main': {'position': [0, 2, 3], 'keyframes': [{'frame': 0, 'fov': 30}, {'frame': 1, 'fov': 60}]}},"
        "'lights': {'sky': {'type': 'ambient', 'intensity': 0.2}, 'sun': {'direction': [1, -1, 0], 'shadow': {'size': 128}}},"
        "'meshes': {" SHAPES ", 'm': {'lod': [{'mesh': 'box', 'min_pixels': 18}, {'mesh': 'ball'}]}},"
        "'nodes': [{'mesh': 'plane', 'scale': 6, 'translation': [0, -0.5, 0]}, {'mesh': '%s'}]";
    const tsr_render_options options = {1, TSR_ISA_GENERIC};
    for (int occludes = 0; occludes < 2; occludes++) {
        const char *flag = occludes ? "true" : "false";
        tsr_renderer *kept = open_scene(text(FORM, flag, "m"), &options);
        for (int step = 0; step < 3; step++) {
            tsr_renderer *fresh = open_scene(text(FORM, flag,
                                                  occludes   ? "m"
                                                  : step % 2 ? "ball"
                                                             : "box"),
                                             &options);
            assert_int_equal(code_difference(render_frame(kept, step % 2), render_frame(fresh, step % 2)), 0);
            close_scene(fresh);
        }
        close_scene(kept);
    }
}

static void an_earlier_choice_does_not_move_a_circling_camera(void **state) {
    (void)state;
    open_posed("'output': {'height': 100}, 'animation': {'frames': 4, 'turntable': {}}," MESHES ","
               "'cameras': {'main': {'position': [0, 0, 6], 'rotation': [0, 0, 0], 'fov': 90}},"
               "'nodes': [{'mesh': 'box', 'scale': 0.1}, {'mesh': 'm', 'translation': [0, 1, 3]}]");
    const tsr_affine first = pose_at(1)->eye;
    assert_int_equal(triangles_at(2, 1), 2);
    assert_memory_equal(&pose_at(1)->eye, &first, sizeof first);
    assert_int_equal(triangles_at(0, 1), 12);
    assert_memory_equal(&pose_at(1)->eye, &first, sizeof first);
}

static uint64_t sum_of_squares(const char *mesh, const char *blurs) {
    tsr_renderer *renderer = open_scene(
        text(VIEW MESHES
             ", 'motion_blur': %s, 'nodes': [{'mesh': '%s', 'keyframes': ["
             "{'frame': 0, 'translation': [0, 0, -4.999]}, {'frame': 1, 'translation': [3, 0, -6]}]}]",
             blurs, mesh),
        &(tsr_render_options){1, TSR_ISA_GENERIC});
    tsr_image image = {0};
    tsr_error err;
    assert_true(tsr_render_frame(renderer, 0, &image, &err));
    uint64_t sum = 0;
    for (int i = 0; i < 4 * image.width * image.height; i++)
        sum += (uint64_t)image.pixels[i] * image.pixels[i];
    tsr_image_free(&image);
    close_scene(renderer);
    return sum;
}

static void a_mesh_is_blurred_in_the_moment_that_it_changes_level(void **state) {
    (void)state;
    assert_int_equal(sum_of_squares("m", "true"), sum_of_squares("box", "true"));
    assert_int_not_equal(sum_of_squares("m", "true"), sum_of_squares("m", "false"));
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_mistake("'meshes': {'m': {'lod': []}}", "lod: expected from 1 to 16 levels, not 0");
    assert_mistake("'meshes': {'m': {'lod': [{'mesh': 'm'}]}}", "lod[0].mesh: \"m\" has levels of its own");
    assert_mistake("'meshes': {" SHAPES ", 'm': {'lod': [{'mesh': 'bal'}]}}", "no mesh is named \"bal\"");
    assert_mistake("'meshes': {" SHAPES
                   ", 'm': {'lod': [{'mesh': 'box', 'min_pixels': 5}, {'mesh': 'ball', 'min_pixels': 50}]}}",
                   "lod[1].min_pixels: this level would never be shown");
    assert_mistake(MESHES ", 'nodes': [{'mesh': 'm', 'clip': 0}]",
                   "applies only where \"mesh\" is a model file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instance_is_chosen_by_its_size_on_screen),
        cmocka_unit_test(an_orthographic_view_goes_by_its_height),
        cmocka_unit_test(levels_may_be_models_with_clips_and_materials),
        cmocka_unit_test(a_frame_is_as_if_its_level_were_the_mesh),
        cmocka_unit_test(an_earlier_choice_does_not_move_a_circling_camera),
        cmocka_unit_test(a_mesh_is_blurred_in_the_moment_that_it_changes_level),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, close_posed);
}
