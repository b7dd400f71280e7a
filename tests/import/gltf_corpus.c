/* The public glTF models: each is drawn or refused for a known reason, and agrees with its other forms. */
#include "support/models.h"

#include "geometry/tangents.h"

#include <glob.h>
#include <stdlib.h>
#include <tessera/render.h>

enum { SIDE = 96, CHANNELS = 4 * SIDE * SIDE };

static const char *const REFUSED[][2] = {
    {"/glTF-KTX2-Basisu/", ".ktx2"},
    {"/Compatibility_05.gltf", "is not supported"},
};

/* Its cutoff is above 1. */
static const char INVISIBLE[] = "/Material_AlphaMask_03.gltf";

static const char *refusal_of(const char *path) {
    for (size_t i = 0; i < TSR_COUNT_OF(REFUSED); i++)
        if (strstr(path, REFUSED[i][0])) return REFUSED[i][1];
    return NULL;
}

/* False for a model that is refused, as it should be. */
static bool draw(const char *path, tsr_image *image) {
    static const tsr_edit EDITS[] = {
        {"output", "{\"width\": 96, \"height\": 96, \"background\": \"transparent\"}"}};
    tsr_load_options options = tsr_load_defaults();
    options.edits = EDITS;
    options.edit_count = TSR_COUNT_OF(EDITS);
    options.threads = 2;
    tsr_error err;
    tsr_scene *scene = tsr_scene_load(path, &options, &err);
    if (refusal_of(path)) {
        assert_null(scene);
        assert_contains(err.message, path);
        assert_contains(err.message, refusal_of(path));
        return false;
    }
    if (!scene) fail_msg("%s", err.message);
    const tsr_render_options how = tsr_render_defaults();
    tsr_renderer *renderer = tsr_renderer_create(scene, &how, &err);
    if (!renderer || !tsr_render_frame(renderer, 0, image, &err)) {
        fail_msg("%s", err.message);
        return false;
    }
    tsr_renderer_free(renderer);
    tsr_scene_free(scene);
    size_t covered = 0;
    for (size_t i = 3; i < CHANNELS; i += 4)
        covered += image->pixels[i] > 0;
    if ((covered > SIDE) == (strstr(path, INVISIBLE) != NULL))
        fail_msg("%s covers %zu pixels", path, covered);
    return true;
}

/* In codes, with colours weighted by their alpha. */
static double mean_difference(const tsr_image *a, const tsr_image *b) {
    double sum = 0;
    for (size_t i = 0; i < CHANNELS; i++)
        sum += abs(a->pixels[i] * a->pixels[i | 3] - b->pixels[i] * b->pixels[i | 3]);
    return sum / 255 / CHANNELS;
}

/* Paths are MODEL/FORM/FILE, and the forms are binary, embedded, quantized or compressed. */
static void every_form_of_a_sample_looks_the_same(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob(corpus_path("gltf/*/glTF*/*.gl*"), 0, NULL, &found), 0);
    tsr_image first = {0}, other = {0};
    const char *first_path = "";
    for (size_t n = 0; n < found.gl_pathc; n++) {
        const char *path = found.gl_pathv[n];
        if (!HAS_DRACO && strstr(path, "-Draco")) continue;
        const size_t model_length = (size_t)(strstr(path + strlen(corpus_path("gltf")), "/glTF") - path) + 1;
        if (!first.pixels || strncmp(path, first_path, model_length) != 0) {
            first_path = draw(path, &first) ? path : "";
        } else if (draw(path, &other) && mean_difference(&first, &other) > 0.5) {
            fail_msg("%s differs from %s by %g", path, first_path, mean_difference(&first, &other));
        }
    }
    tsr_image_free(&first);
    tsr_image_free(&other);
    globfree(&found);
}

static void every_generated_model_is_drawn(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob(corpus_path("gltf-generator/*.gltf"), 0, NULL, &found), 0);
    tsr_image image = {0};
    for (size_t n = 0; n < found.gl_pathc; n++)
        draw(found.gl_pathv[n], &image);
    tsr_image_free(&image);
    globfree(&found);
}

/* Makes tangents for a copy of the geometry, and counts the corners within a degree of the shipped ones. */
static size_t count_agreeing_corners(const tsr_geometry *shipped) {
    const size_t corners = 3 * (size_t)shipped->primitive_count;
    tsr_geometry ours = *shipped;
    ours.tangents = NULL;
    ours.indices = tsr_arena_alloc(&loaded.arena, corners, sizeof *ours.indices);
    assert_non_null(ours.indices);
    memcpy(ours.indices, shipped->indices, corners * sizeof *ours.indices);
    assert_true(tsr_geometry_add_tangents(&ours, 0, &loaded.arena, &load_error));
    size_t count = 0;
    for (size_t i = 0; i < corners; i++) {
        const float *a = ours.tangents + 4 * (size_t)ours.indices[i],
                    *b = shipped->tangents + 4 * (size_t)shipped->indices[i];
        count +=
            a[3] == b[3] && tsr_v3_dot(tsr_v3_from_floats(a), tsr_v3_unit(tsr_v3_from_floats(b))) > 0.99985;
    }
    return count;
}

/* From Blender, RapidCompact, Maya and Unity. */
static void our_tangents_are_those_that_exporters_ship(void **state) {
    (void)state;
    static const char *const MODELS[] = {
        "gltf/AnisotropyStrengthTest/glTF-Binary/AnisotropyStrengthTest.glb",
        "gltf/LightsPunctualLamp/glTF/LightsPunctualLamp.gltf",
        "gltf/SheenCloth/glTF/SheenCloth.gltf",
        "gltf/WaterBottle/glTF/WaterBottle.gltf",
    };
    for (size_t n = 0; n < TSR_COUNT_OF(MODELS); n++) {
        load(corpus_path(MODELS[n]));
        size_t corners = 0, agreeing = 0;
        for (size_t i = 0; i < loaded.graph.nodes.count; i++) {
            const tsr_mesh *mesh = loaded.graph.nodes.items[i].mesh;
            for (size_t part = 0; mesh && part < mesh->part_count; part++) {
                const tsr_geometry *geometry = mesh->parts[part].geometry;
                if (!geometry->tangents) continue;
                corners += 3 * (size_t)geometry->primitive_count;
                agreeing += count_agreeing_corners(geometry);
            }
        }
        if (100 * agreeing <= 99 * corners)
            fail_msg("%s: only %zu of %zu agree", MODELS[n], agreeing, corners);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_a_sample_looks_the_same),
        cmocka_unit_test(every_generated_model_is_drawn),
        cmocka_unit_test(our_tangents_are_those_that_exporters_ship),
    };
    return cmocka_run_group_tests(tests, NULL, free_model);
}
