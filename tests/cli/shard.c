#include "support/shell.h"

#define SCENES "mkdir scenes; mv spin.json scenes/; tee scenes/{a,b,c,d,e}.json < still.json > /dev/null;"

static void shards_are_even_and_add_up_to_the_whole(void **state) {
    (void)state;
    run(0, SCENES "tessera render scenes -o whole/");
    assert_string_equal(
        run(0, "for n in 1 3 20; do for ((i = 0; i < n; i++)); do"
               "  tessera render scenes --shard $i/$n -o $n/ --json | jq -j '[.inputs[].frames] | add // 0';"
               "done; echo; diff -r whole $n; done")
            .out,
        "17\n665\n22121110101101011010\n");
}

static void many_short_sequences_are_not_split(void **state) {
    (void)state;
    run(0, "mkdir in; tee in/{0..7}a.json < spin.json; tee in/{0..7}b.json < still.json");
    assert_string_equal(
        run(0, "for i in 0 1; do tessera render in --shard $i/2 --json |"
               "jq -r '[.inputs[] | select(.frames == 12).name] | add'; done; find out -type f | wc -l")
            .out,
        "0a1a2a3a\n4a5a6a7a\n104\n");
}

static void streams_of_the_shards_join_up(void **state) {
    (void)state;
    run(0, "part() { tessera render spin.json --frames 1::2 --format raw -o - \"$@\"; };"
           "for i in 0 1 2 3; do part --shard $i/4; done | cmp <(part)");
}

static void animation_in_one_file_is_not_split(void **state) {
    (void)state;
    run(0, "cp spin.json turn.json; tessera render spin.json turn.json --format apng --shard 1/2;"
           "tessera render turn.json -o whole.apng; cmp whole.apng out/turn.apng");
    assert_files("out", "turn.apng ");
}

static void one_shard_reports_each_failure(void **state) {
    (void)state;
    run(0, SCENES
        "for i in 0 1 2; do tessera check scenes --update --shard $i/3; done; tessera check scenes;"
        "cd golden; cp a.png spin/0012.png; cp spin/0000.png spin/0011.png; rm b.png; echo '{' > ../scenes/c.json");
    assert_string_equal(
        run(0,
            "for i in 0 1 2; do tessera check scenes --shard $i/3 --json > $i || echo -n $?; done;"
            "jq -c '[.tests[] | select(.status != \"passed\") | [.name, .first_bad_frame, .stale_goldens]]' 0 1 2")
            .out,
        "12[]\n[[\"b\",0,[]],[\"spin\",11,[]]]\n[[\"c\",null,null],[\"spin\",null,[\"golden/spin/0012.png\"]]]\n");
    assert_string_equal(run(0, "jq -r '.tests[0].accept' 1").out, "tessera check --update --only=b scenes\n");
    assert_contains(run(2, "rm scenes/c.json; tessera check scenes --shard 0/2 --prune").err,
                    "--prune removed nothing");
}

static void bad_shard_is_refused(void **state) {
    (void)state;
    assert_contains(run(2, "tessera render . --shard 4/4").err, "I counts from 0, so the last shard is 3/4");
    assert_contains(run(2, "tessera render . --shard 0/0").err, "expected I/N");
}

static void manuals_recipe_for_gnu_parallel_works(void **state) {
    (void)state;
    run(0, SCENES "tessera render scenes -o whole/; export PARALLEL_HOME=$PWD;"
                  "grep '^parallel tessera' '" SOURCE_FOLDER
                  "/docs/batches.md' > recipe; . ./recipe; diff -r whole frames");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(shards_are_even_and_add_up_to_the_whole), shell_test(many_short_sequences_are_not_split),
        shell_test(streams_of_the_shards_join_up),           shell_test(animation_in_one_file_is_not_split),
        shell_test(one_shard_reports_each_failure),          shell_test(bad_shard_is_refused),
        shell_test(manuals_recipe_for_gnu_parallel_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
