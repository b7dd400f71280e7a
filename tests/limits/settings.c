/* What the process around the library has chosen changes no output. */
#include "support/shell.h"

#include <locale.h>
#include <stdlib.h>
#include <tessera/tessera.h>

/* OpenMP may give a team fewer threads than were asked for. */
static void openmp_variables_change_nothing(void **state) {
    (void)state;
    run(0,
        "draw() { tessera render " SOURCE_FOLDER
        "/scenes/techniques/{depth-of-field,motion-blur,subdivision}.json"
        " --size 160x90 --frames 0 --format raw -o - \"$@\"; tessera render spin.json --format apng -o - \"$@\"; };"
        "draw --threads 1 >one; OMP_THREAD_LIMIT=2 draw --threads 3 | cmp - one;"
        "OMP_DYNAMIC=true OMP_MAX_ACTIVE_LEVELS=2 OMP_NUM_THREADS=7,7 draw --threads 5 | cmp - one");
}

static void decimal_comma_changes_nothing(void **state) {
    (void)state;
    run(0,
        "printf 'v 0 0 0.5\\nv 1.5 0 0\\nv 0 0.25000000000000000000001 0\\nf 1 2 3\\n' >m.obj;"
        "echo '{\"meshes\": {\"m\": {\"file\": \"m.obj\"}}, \"nodes\": [{\"mesh\": \"m\", \"scale\": 1.5}],"
        " \"output\": {\"width\": 32, \"height\": 16}}' >a.json; tessera render a.json --format depth -o plain.png;"
        "printf 'LC_NUMERIC\\ndecimal_point \",\"\\nthousands_sep \"\"\\ngrouping -1\\nEND LC_NUMERIC\\n' >comma.txt;"
        "localedef -c -i ./comma.txt ./comma || test -f comma/LC_NUMERIC");
    setenv("LOCPATH", ".", true);
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");

    tsr_error err;
    tsr_inputs inputs = {0};
    const tsr_load_options load = tsr_load_defaults();
    assert_true(tsr_inputs_find((const char *[]){"a.json"}, 1, &inputs, &err) &&
                tsr_inputs_plan(&inputs, &load, &(tsr_viewpoints){0}, &err));
    tsr_scene *scene = tsr_input_load(inputs.items, &load, &err);
    tsr_destination *destination = tsr_destination_create("comma.png", TSR_FORMAT_DEPTH, &inputs, &err);
    const tsr_job job = {inputs.items, scene, 0, 1, 1, tsr_render_defaults()};
    assert_true(scene && destination && tsr_destination_write(destination, &job, &err));
    tsr_destination_free(destination);
    tsr_scene_free(scene);
    tsr_inputs_free(&inputs);
    setlocale(LC_NUMERIC, "C");
    unsetenv("LOCPATH");
    run(0, "cmp plain.png comma.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(openmp_variables_change_nothing),
        shell_test(decimal_comma_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
