/* --quality, --ground and Radiance output. */
#include "image/decode_hdr.h"
#include "support/shell.h"

#include <stdlib.h>
#include <string.h>

#define SAME                                                                                                 \
    "same() { cmp <(tessera render ring.json --format raw -o - $1) <(tessera render ring.json --format raw -o - $2); };"
#define RING                                                                                                 \
    "echo '{\"output\": {\"width\": 48, \"height\": 32}, \"meshes\": {\"m\": {\"shape\": \"torus\"}},"       \
    "\"nodes\": [{\"mesh\": \"m\"}]}' >ring.json;" SAME

static void quality_only_chooses_defaults(void **state) {
    (void)state;
    run(0, RING
        "same '' '--quality normal' && same '--msaa 1' '--quality draft' && same '' '--msaa 4 --quality draft'");
    run(1, SAME "same '--msaa 8' '--quality high'");
    run(0, SAME "same '' '--msaa 4 --set output.ambient_occlusion=false --set output.studio_shadow=false "
                "--set output.specular_antialiasing=false --quality high'");
    assert_non_null(strstr(run(2, "tessera render ring.json --quality best -o a.png").err, "\"high\""));
}

static void ground_keeps_what_is_set_and_changes_no_data(void **state) {
    (void)state;
    run(0, RING "same --ground '--set ground=true' && same --ground '--ground --background #ffffff' &&"
                "same '--set ground.opacity=0.3' '--set ground.opacity=0.3 --ground'");
    run(1, SAME "same --ground '--set ground.opacity=0.3'");
    run(0,
        "cmp <(tessera info ring.json --json | jq .bounds) <(tessera info ring.json --json --set ground=true | jq .bounds)");
    run(0,
        "for format in pfm normals ids; do cmp <(tessera render spin.json --frames 0 --format $format -o -) "
        "<(tessera render spin.json --frames 0 --format $format -o - --ground) || exit 1; done");
}

static void hdr_holds_exposed_linear_light(void **state) {
    (void)state;
    for (int supersample = 1; supersample <= 2; supersample++) {
        setenv("FACTOR", supersample == 1 ? "1" : "3", 1);
        run(0, "tessera render still.json --exposure 37 --tonemap aces --background '[0.25, 0.5, 0.999]' "
               "--set output.supersample=$FACTOR -o a.hdr");
        tsr_arena arena = {0};
        tsr_bytes file;
        tsr_error err;
        assert_true(tsr_file_read("a.hdr", &arena, &file, &err));
        tsr_hdr_levels *picture = tsr_decode_hdr(file, &err);
        assert_non_null(picture);
        for (int i = 0; i < 32 * 16; i++) {
            const int x = i % 32, y = i / 32;
            const quad texel = picture->texels[tsr_hdr_row(picture, 0, y) + (size_t)x],
                       expected =
                           x >= 12 && x < 20 && y >= 4 && y < 12 ? (quad){37, 0, 0} : (quad){0.25f, 0.5f, 1};
            for (int c = 0; c < 3; c++)
                assert_near(texel[c], expected[c], 0);
        }
        tsr_free(picture);
        tsr_arena_free(&arena);
    }
    run(0, "tessera render spin.json --frames 0:1 --format hdr -o out/");
    assert_files("out", "spin/0000.hdr spin/0001.hdr ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(quality_only_chooses_defaults),
        shell_test(ground_keeps_what_is_set_and_changes_no_data),
        shell_test(hdr_holds_exposed_linear_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
