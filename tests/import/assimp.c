#include "support/models.h"
#include "support/shell.h"

#include <stdio.h>
#include <unistd.h>

#define SAMPLES "/usr/share/assimp/models/"
#define SQUARE "OFF\n4 1 0\n0 0 0\n2 0 0\n2 1 0\n0 1 0\n"

static const char *sample(const char *path) {
    if (access(path, R_OK)) skip();
    return path;
}

static void an_off_file_gives_its_polygon_with_our_normals(void **state) {
    (void)state;
    const tsr_geometry *geometry = load(scratch_text("square.OFF", SQUARE "4 0 1 2 3\n"));
    assert_near(facing_area(geometry), 2, 0);
    assert_floats(geometry->normals, 0, 0, 1);
}

static void bad_files_are_refused_by_name(void **state) {
    (void)state;
    assert_refused(scratch_text("bad.fbx", "not a model at all\n"), TSR_ERR_INVALID, "Assimp");
    assert_refused(scratch_text("bad.off", SQUARE "4 0 1 2 9\n"), TSR_ERR_INVALID, "Assimp");
    assert_false(try_load(scratch_text("huge.off", "OFF\n1000000000 1 0\n0 0 0\n")));
}

static void common_formats_have_their_triangles(void **state) {
    (void)state;
    static const struct {
        const char *path;
        size_t triangles;
    } MODELS[] = {
        {SAMPLES "FBX/box.fbx", 12},          {SAMPLES "3MF/box.3mf", 12},
        {SAMPLES "3DS/RotatingCube.3DS", 12}, {SAMPLES "Collada/duck.dae", 4212},
        {SAMPLES "OFF/Wuson.off", 3732},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(MODELS); i++) {
        load(sample(MODELS[i].path));
        assert_int_equal(count_triangles(), MODELS[i].triangles);
    }
}

/* The box is 10 x 20 x 30, with +Z up. */
static void a_3mf_file_stands_upright(void **state) {
    (void)state;
    sample(SAMPLES "3MF/box.3mf");
    assert_string_equal(
        run(0, "tessera info --json " SAMPLES "3MF/box.3mf | jq -c '[.bounds.max[1], .bounds.min[2]]'").out,
        "[30,-20]\n");
}

static void textures_are_embedded_or_read_under_the_policy(void **state) {
    (void)state;
    sample(SAMPLES "Collada/duck.zae");
    run(0, "cp " SAMPLES "Collada/duck.{zae,dae} . && tessera render duck.zae --size 32x32 -o packed.png");
    const uint32_t yellow = pixel_at(read_picture("packed.png"), 14, 22);
    assert_true(yellow >> 24 > 128 && (yellow >> 8 & 0xff) < 64);
    assert_contains(run(2, "tessera info duck.dae").err,
                    "duckCM.tga: cannot read: No such file or directory; --allow-missing");
    assert_contains(run(2, "ln -s " SAMPLES "Collada/duckCM.tga . && tessera info duck.dae").err, "outside");
    run(0, "tessera render duck.dae --asset-root " SAMPLES
           " --size 32x32 -o loose.png && tessera diff packed.png loose.png");
}

static void assimp_itself_reads_only_under_the_policy(void **state) {
    (void)state;
    run(0,
        "mkdir in && echo 'version 1' > outside.txt && printf 'nff\\nversion 2.0\\nbox\\nmtable ../outside.txt\\n3\\n0 0 0\\n1 0 0\\n0 1 0\\n1\\n3 0 1 2\\n' > in/m.nff");
    assert_contains(run(2, "cd in && tessera info m.nff").err,
                    "outside.txt: not read, because it lies outside");
}

static void assimp_is_not_loaded_for_other_formats(void **state) {
    (void)state;
    run(0, "printf '" SQUARE
           "4 0 1 2 3\\n' > m.off && LD_DEBUG=files tessera info m.off 2>&1 | grep -c libassimp");
    run(1, "LD_DEBUG=files tessera info still.json 2>&1 | grep -c libassimp");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_off_file_gives_its_polygon_with_our_normals),
        cmocka_unit_test(bad_files_are_refused_by_name),
        cmocka_unit_test(common_formats_have_their_triangles),
        shell_test(a_3mf_file_stands_upright),
        shell_test(textures_are_embedded_or_read_under_the_policy),
        shell_test(assimp_itself_reads_only_under_the_policy),
        shell_test(assimp_is_not_loaded_for_other_formats),
    };
    return cmocka_run_group_tests(tests, NULL, free_model);
}
