/* A ball on a floor, made degenerate in each way, with each effect in turn. */
#include "support/frames.h"

#include <glob.h>

typedef struct effect {
    const char *members, *output, *light, *material, *node, *mesh; /* each is empty or ends in a comma */
} effect;

static const effect EFFECTS[] = {
    {0},
    {.output = "'ambient_occlusion': true,"},
    {.output = "'supersample': 2, 'msaa': 16, 'specular_antialiasing': true,"},
    {.members = "'ground': true,"},
    {.members = "'depth_of_field': true, 'bloom': true, 'grade': {'vignette': 0.5},"},
    {.members = "'motion_blur': true, 'animation': {'frames': 12, 'turntable': {'node': 'ball'}},"},
    {.members = "'sky': {'illuminates': true}, 'fog': true, 'overlays': [{'text': 'x'}],"},
    {.members = "'wireframe': true, 'outline': true,"},
    {.members = "'sections': {'half': {'node': 'ball'}},"},
    {.members = "'decals': [{'texture': 't.png', 'node': 'ball', 'scale': 2}],"},
    {.light = "'angular_size': 10, 'cookie': 't.png',"},
    {.light = "'type': 'point', 'node': 'root', 'position': [1, 3, 1], 'radius': 0.3,"},
    {.light = "'type': 'rectangle', 'node': 'root', 'position': [1, 3, 1],"},
    {.material = "'mirror': 1,"},
    {.material = "'water': true,"},
    {.material = "'transmission': 1, 'thickness': 0.5,"},
    {.material = "'opacity': 0.5,"},
    {.material = "'type': 'toon',"},
    {.material = "'type': 'phong', 'shading': 'gouraud',"},
    {.material = "'subsurface': 1, 'clearcoat': 1, 'anisotropy': 0.5,"},
    {.material =
         "'texture': 't.png', 'normal_texture': 't.png', 'height_texture': 't.png', 'parallax': true,"},
    {.mesh = "'subdivision': 1, 'displacement': {'file': 't.png', 'edge_length': 0.2},"},
    {.node = "{'particles': {'rate': 20, 'size': 0.3}}, {'billboard': true, 'translation': [1, 1, 0]},"},
};

typedef struct variant {
    int width, height;
    double offset, unit;      /* of the whole scene */
    const char *eye, *target; /* within it */
    const char *node;         /* one more */
} variant;

static const variant USUAL = {40, 30, 0, 1, "[1, 2, 4]", "[0, 0.5, 0]", ""};

static const char *part(const char *members) {
    return members ? members : "";
}

static const char *scene_with(const effect *e, variant v) {
    return text(
        "%s 'output': {%s 'width': %d, 'height': %d, 'background': '#204060'},"
        "'cameras': {'main': {'node': 'root', 'position': %s, 'target': %s}},"
        "'lights': {'fill': {'type': 'ambient', 'intensity': 0.2}, 'key': {%s 'shadow': {'size': 256}}},"
        "'materials': {'m': {%s 'color': '#c08040'}},"
        "'meshes': {'ball': {'shape': 'sphere', 'segments': 12}, 'floor': {%s 'shape': 'plane'},"
        " 'flat': {%s 'positions': [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0.125, 0, 0], [0.25, 0, 0]],"
        "          'uvs': [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]}},"
        "'nodes': [{'name': 'root', 'translation': [%.17g, 0, %.17g], 'scale': %g, 'children': [%s"
        " {'name': 'ball', 'mesh': 'ball', 'translation': [0, 0.5, 0]},"
        " {'mesh': 'floor', 'material': 'm', 'scale': 3} %s]}]",
        part(e->members), part(e->output), v.width, v.height, v.eye, v.target, part(e->light),
        part(e->material), part(e->mesh), part(e->mesh), v.offset, -v.offset, v.unit, part(e->node), v.node);
}

/* Fails if any light is not a finite number, which 8 bits would hide. */
static frame draw(const effect *e, variant v) {
    const tsr_render_options options = {1, tsr_render_defaults().isa};
    const char *members = scene_with(e, v);
    tsr_renderer *renderer = open_scene(members, &options);
    const frame picture = render_frame(renderer, 0);
    for (size_t i = 0; i < 4 * picture.point_count; i++)
        if (!isfinite(picture.hdr[i / 4][i % 4])) fail_msg("light is not finite in %s", members);
    tsr_image image = {0};
    tsr_error err;
    if (!tsr_render_frame(renderer, 0, &image, &err)) fail_msg("%s", err.message);
    memcpy(picture.pixels, image.pixels, 4 * picture.pixel_count);
    tsr_image_free(&image);
    close_scene(renderer);
    return picture;
}

/* The mean over all channels, in codes. */
static double mean_difference(frame a, frame b) {
    double sum = 0;
    for (size_t i = 0; i < 4 * a.pixel_count; i++)
        sum += abs(a.pixels[i / 4][i % 4] - b.pixels[i / 4][i % 4]);
    return sum / (double)(4 * a.pixel_count);
}

static void assert_alike(const effect *e, variant a, variant b, double tolerance) {
    const double difference = mean_difference(draw(e, a), draw(e, b));
    if (difference > tolerance) fail_msg("effect %td: %g codes apart", e - EFFECTS, difference);
}

#define FOR_EACH_EFFECT(e) for (const effect *(e) = EFFECTS; (e) < EFFECTS + TSR_COUNT_OF(EFFECTS); (e)++)

static void what_has_no_area_changes_nothing(void **state) {
    (void)state;
    variant v = USUAL;
    v.node = ", {'material': 'm', 'mesh': 'flat', 'translation': [-0.125, 0.5, -0.125]},"
             "{'material': 'm', 'mesh': 'floor', 'translation': [1, 0.5, 1], 'scale': 0},"
             "{'translation': [0, 0.5, -0.125], 'scale': [0, 0.1, 0], 'children': [{'mesh': 'ball'}]}";
    FOR_EACH_EFFECT(e) assert_alike(e, USUAL, v, 0.05);
}

static void ball_with_one_zero_scale_is_a_disc(void **state) {
    (void)state;
    variant thin = USUAL, flat = USUAL;
    thin.node = ", {'mesh': 'ball', 'translation': [1, 1, 1], 'scale': [1, 1, 1e-4]}";
    flat.node = ", {'mesh': 'ball', 'translation': [1, 1, 1], 'scale': [1, 1, 0]}";
    FOR_EACH_EFFECT(e) assert_alike(e, thin, flat, 1);
}

static void scene_far_from_the_origin_looks_the_same(void **state) {
    (void)state;
    variant v = USUAL;
    v.offset = 1e10;
    /* Waves and a sun's cookie are fixed in the world, so they differ. */
    FOR_EACH_EFFECT(e)
    assert_alike(e, USUAL, v,
                 strstr(part(e->material), "water") || strstr(part(e->light), "cookie") ? 10 : 0.3);
}

static void any_unit_draws_the_ball(void **state) {
    (void)state;
    static const double UNITS[] = {1e-12, 1e15};
    for (size_t i = 0; i < TSR_COUNT_OF(UNITS); i++) {
        variant v = USUAL;
        v.unit = UNITS[i];
        assert_alike(EFFECTS, USUAL, v, 0.3);
        FOR_EACH_EFFECT(e) {
            const frame picture = draw(e, v);
            const int scale = picture.point_count > picture.pixel_count ? 2 : 1;
            if (picture.nodes[(picture.point_count + (size_t)(scale * picture.width)) / 2] == TSR_NONE)
                fail_msg("effect %td: nothing is drawn at a unit of %g", e - EFFECTS, v.unit);
        }
    }
}

static void geometry_through_the_eye_is_like_that_beside_it(void **state) {
    (void)state;
    variant on = USUAL, above = USUAL;
    on.eye = "[1, 0, 1]", above.eye = "[1, 1e-9, 1]";
    variant vertex = USUAL, inside = USUAL;
    vertex.eye = "[0, 1, 0]", vertex.target = "[0, 0, 0]";
    inside.eye = "[0, 0.5, 0]", inside.target = "[1, 0, 0]";
    FOR_EACH_EFFECT(e) {
        assert_alike(e, above, on, 1);
        draw(e, vertex);
        const frame picture = draw(e, inside);
        if (e == EFFECTS)
            FOR_EACH_PIXEL (x, y, picture)
                assert_int_equal(AT(picture, nodes, x, y), 1);
    }
}

static void nothing_left_to_draw_gives_the_background(void **state) {
    (void)state;
    static const char *const SCENES[] = {"'nodes': [{'mesh': 'box', 'scale': 0}]",
                                         "'nodes': [{'mesh': 'dot'}]",
                                         "'nodes': [{'mesh': 'box'}], 'sections': {'all': {'offset': -2}}"};
    for (size_t i = 0; i < TSR_COUNT_OF(SCENES); i++) {
        const frame picture = render(
            "'output': {'width': 9, 'height': 7, 'background': '#204060', 'ambient_occlusion': true, 'studio_shadow': true},"
            "'ground': true, 'outline': true, 'animation': {'frames': 3, 'turntable': {}},"
            "'meshes': {'box': {'shape': 'box'}, 'dot': {'positions': [[1, 1, 1], [1, 1, 1], [1, 1, 1]]}}, %s",
            SCENES[i]);
        FOR_EACH_PIXEL (x, y, picture)
            assert_pixel(AT(picture, pixels, x, y), 0x20, 0x40, 0x60, 255);
    }
}

static void eye_at_its_target_is_an_error(void **state) {
    (void)state;
    variant v = USUAL;
    v.eye = v.target;
    FOR_EACH_EFFECT(e) assert_scene_refused(scene_with(e, v), "target");
}

static void techniques_draw_at_tiny_and_odd_sizes(void **state) {
    (void)state;
    static const char *const SIZES[][2] = {{"1", "1"}, {"1", "67"}, {"131", "3"}};
    glob_t found;
    assert_int_equal(glob(SOURCE_FOLDER "/scenes/techniques/*.json", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc * TSR_COUNT_OF(SIZES); i++) {
        const char *const *size = SIZES[i % TSR_COUNT_OF(SIZES)];
        const tsr_edit edits[] = {{"output.width", size[0], "width"}, {"output.height", size[1], "height"}};
        const tsr_load_options load = {.edits = edits, .edit_count = 2, .threads = 1};
        tsr_error err;
        tsr_scene *scene = tsr_scene_load(found.gl_pathv[i / TSR_COUNT_OF(SIZES)], &load, &err);
        if (!scene) fail_msg("%s", err.message);
        tsr_image images[2] = {0};
        for (int k = 0; k < 2; k++) {
            const tsr_render_options options = {1 + 2 * k, k ? tsr_render_defaults().isa : TSR_ISA_GENERIC};
            tsr_renderer *renderer = tsr_renderer_create(scene, &options, &err);
            if (!renderer || !tsr_render_frame(renderer, 0, &images[k], &err)) fail_msg("%s", err.message);
            tsr_renderer_free(renderer);
        }
        assert_memory_equal(images[0].pixels, images[1].pixels,
                            4 * (size_t)images->width * (size_t)images->height);
        tsr_image_free(&images[0]);
        tsr_image_free(&images[1]);
        tsr_scene_free(scene);
    }
    globfree(&found);
}

static int write_texture_file(void **state) {
    (void)state;
    static const uint8_t TEXELS[4][4] = {
        {128, 128, 255, 255}, {90, 160, 240, 255}, {160, 90, 240, 255}, {200, 200, 200, 255}};
    write_texture("t.png", 2, 2, TEXELS);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_has_no_area_changes_nothing),
        cmocka_unit_test(ball_with_one_zero_scale_is_a_disc),
        cmocka_unit_test(scene_far_from_the_origin_looks_the_same),
        cmocka_unit_test(any_unit_draws_the_ball),
        cmocka_unit_test(geometry_through_the_eye_is_like_that_beside_it),
        cmocka_unit_test(nothing_left_to_draw_gives_the_background),
        cmocka_unit_test(eye_at_its_target_is_an_error),
        cmocka_unit_test(techniques_draw_at_tiny_and_odd_sizes),
    };
    return cmocka_run_group_tests(tests, write_texture_file, NULL);
}
