/* What check writes for others to read: JSON, JUnit XML, suggested commands and the report. */
#include "support/shell.h"

#define DARKEN "--set 'materials.red.color=#fc0000' "

/* Markup, shell syntax, a line break, a control character, a byte that is not UTF-8, and a letter that is. */
#define AWKWARD_NAME "$'-<img src=x>&\"\\'$(touch hit)`*\\n\\033\\377\\303\\251'"
#define AWKWARD_SCENE                                                                                        \
    "sed 's|\"name\": \"box\"|\"name\": \"</script><!--<b>]]>\"|' still.json > ./" AWKWARD_NAME ".json; "

/* Adds the steps of report_page.js to the report, and gives what they found in a browser. */
static const char *browse(void) {
    if (!run(0, "command -v chromium || true").out[0]) skip();
    return run(0,
               "cp '" SOURCE_FOLDER "/tests/cli/report_page.js' report/;"
               "echo '<script src=report_page.js></script>' >> report/index.html;"
               "chromium --headless --disable-gpu --no-first-run --disable-background-networking"
               " --disable-component-update --disable-sync --disable-quic --user-data-dir=\"$PWD/profile\""
               " $( ((EUID)) || echo --no-sandbox) --window-size=1400,900 --virtual-time-budget=60000"
               " --dump-dom \"file://$PWD/report/index.html\" | sed -n 's/.*<body data-found=\"\\([^\"]*\\)\".*/\\1/p'")
        .out;
}

static void json_holds_the_findings(void **state) {
    (void)state;
    run(0, "tessera check . --update; cp golden/spin/0000.png golden/spin/0009.png; rm golden/spin/0003.png;"
           "cp golden/still.png golden/spin/0012.png; cp golden/still.png golden/old.png");
    run(1, "tessera check . --json > results");
    assert_string_equal(
        run(0,
            "jq -c '[.passed, .failed, .errors, .unused_goldens], (.tests[0] | [.status, .frames, .changed_frames,"
            " .missing_frames, .first_bad_frame, .worst_frame, .stale_goldens, [.bad_frames[].status]])' results")
            .out,
        "[1,1,0,[{\"path\":\"golden/old.png\",\"status\":\"unused\"}]]\n"
        "[\"failed\",12,1,1,3,9,[\"golden/spin/0012.png\"],[\"missing\",\"changed\"]]\n");
    run(1, "tessera check still.json --json " DARKEN "> results");
    assert_string_equal(
        run(0, "jq -c '.tests[0].bad_frames[0] | [.differing_pixels, .peak, .changes]' results").out,
        "[64,[12,4],[{\"pixels\":64,\"node\":\"box\",\"mesh\":null,\"material\":\"red\"}]]\n");
}

static void junit_has_a_case_for_each_input(void **state) {
    (void)state;
    run(2, "tessera check spin.json --update; echo '{' > typo.json; tessera check . --junit out/results.xml");
    assert_string_equal(
        run(0,
            "xmllint --xpath 'concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors, \" \","
            " //testcase[not(*)]/@name, \" \", //testcase[error]/@file, \" \", //failure)' out/results.xml")
            .out,
        "311 spin ./typo.json no golden\nTo accept: tessera check --update --only=still .\n\n");
}

static void results_replace_no_other_file(void **state) {
    (void)state;
    run(0, "cp still.json before; mkdir site; echo mine > site/index.html");
    assert_contains(run(2, "tessera check --junit still.json spin.json").err,
                    "will not overwrite still.json, which is not a JUnit file");
    assert_contains(run(2, "tessera check . --report site").err,
                    "will not overwrite site/index.html, which is not a Tessera report");
    run(0, "cmp before still.json; grep -x mine site/index.html");
}

static void awkward_names_stay_text(void **state) {
    (void)state;
    run(0, AWKWARD_SCENE "tessera check . --update");
    const outcome result = run(1, "tessera check . --json --junit results.xml " DARKEN "> results");
    assert_contains(result.err, "FAIL    -<img src=x>&\"'$(touch hit)`*???\303\251: 64 pixels");
    assert_string_equal(run(0, "jq -r '.tests[0] | .name, .bad_frames[0].changes[0].node' results").out,
                        "-<img src=x>&\"'$(touch hit)`*\n\033?\303\251\n</script><!--<b>]]>\n");
    assert_string_equal(run(0, "xmllint --xpath 'string(//testcase/@name)' results.xml").out,
                        "-<img src=x>&\"'$(touch hit)`*???\303\251\n");
}

static void suggested_commands_accept_what_they_say(void **state) {
    (void)state;
    run(1, AWKWARD_SCENE "mkdir sub; cp still.json \"sub/it's.json\"; cp still.json \"sub/it's too.json\";"
                         "tessera check --report r --golden 'my goldens' --filter=i --json " DARKEN
                         "-- . > results");
    assert_contains(run(0, "eval \"$(jq -r '.tests[0].accept' results)\"; test ! -e hit").out,
                    "\303\251: no golden\n0 passed, 0 failed, 1 updated\n");
    assert_string_equal(run(0, "sh -c \"$(jq -r '.tests[-1].accept' results)\"").out,
                        "updated sub/it's: no golden\n0 passed, 0 failed, 1 updated\n");
    assert_contains(run(0, "eval \"$(jq -r .accept results)\"").out, "2 passed, 0 failed, 3 updated\n");
    run(0, "tessera check . --golden 'my goldens' " DARKEN);
}

static void rerun_replaces_only_the_reports_own_files(void **state) {
    (void)state;
    run(1, "tessera check . --update; tessera check . --report report " DARKEN);
    assert_int_equal(pixel_at(read_picture("report/tessera-pictures/1-0000-golden.png"), 16, 8), 0xff0000ff);
    assert_int_equal(pixel_at(read_picture("report/tessera-pictures/1-0000-actual.png"), 16, 8), 0xfc0000ff);
    run(0, "touch report/mine.png report/tessera-pictures/my-diff.png; tessera check . --report report");
    assert_files("report", "index.html mine.png tessera-pictures/my-diff.png ");
}

static void long_sequence_shows_its_first_frames_and_its_worst(void **state) {
    (void)state;
    run(0,
        "sed -i 's/: 12,/: 70,/' spin.json; tessera check spin.json --update --set animation.turntable.degrees=0;"
        "tessera render still.json --background '#ffffff' -o golden/spin/0066.png");
    run(1, "tessera check spin.json --report report --json " DARKEN "> results");
    assert_string_equal(run(0, "jq -c '[.tests[0].bad_frames[] | select(.pictures).frame][58:]' results;"
                               "ls report/tessera-pictures | wc -l")
                            .out,
                        "[58,59,66]\n244\n");
}

static void page_works_with_a_thousand_tests(void **state) {
    (void)state;
    run(0,
        AWKWARD_SCENE "mkdir many; tee many/{0..995}.json < still.json; tessera check . --update " DARKEN ";"
                      "tessera check . --update --filter 'many/*[1-9]'; echo '{' > broken.json");
    run(2, "tessera check . --report report");
    assert_string_equal(browse(),
                        "totals: 103 failed, 1 error, 896 passed; "
                        "order: failed error passed; "
                        "names are text: true; "
                        "pixel: x 12, y 4, golden 252 0 0 255, actual 255 0 0 255, change +3 0 0 0; "
                        "zoom: 2400% 768px; "
                        "modes: golden actual diff, actual, golden, golden actual, diff; "
                        "slider: inset(0px 0px 0px 25%); "
                        "search: spin; "
                        "accept: tessera check --update --only=spin .; "
                        "scrubber: 998-0005-actual.png, 998-0006-actual.png\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(json_holds_the_findings),
        shell_test(junit_has_a_case_for_each_input),
        shell_test(results_replace_no_other_file),
        shell_test(awkward_names_stay_text),
        shell_test(suggested_commands_accept_what_they_say),
        shell_test(rerun_replaces_only_the_reports_own_files),
        shell_test(long_sequence_shows_its_first_frames_and_its_worst),
        shell_test(page_works_with_a_thousand_tests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
