#include "base/memory.h"
#include "support/shell.h"

static void help_leads_with_examples(void **state) {
    (void)state;
    assert_memory_equal(run(0, "tessera --help").out, "Examples:\n  tessera ", 20);
    run(0,
        "names=$(tessera --help | sed -n '/^Commands/,/^$/s/^  \\([a-z]*\\).*/\\1/p'); [[ $names == *init* ]];"
        "for name in $names; do [[ $(tessera $name --help) == Examples:?'  '*\"tessera $name\"* ]]; done");
    assert_contains(run(0, "tessera render -h").out, "-o, --output OUT");
    assert_contains(run(0, "tessera help check").out, "--golden DIR");
    assert_string_equal(run(0, "tessera --version").out, "tessera " TSR_VERSION "\n");
    assert_contains(run(2, "tessera").err, "Usage:");
}

static void manual_has_every_option(void **state) {
    (void)state;
    run(0, "{ tessera render --help; tessera check --help; } | grep -o -e '--[a-z-]*' |"
           "while read -r name; do grep -q -e \"\\`$name\" '" SOURCE_FOLDER "/docs/command-line.md'; done");
}

static void mistakes_are_named_and_write_nothing(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"tessera rendr still.json", "unknown command \"rendr\"; did you mean \"render\"?"},
        {"tessera schema a.json", "unexpected \"a.json\""},
        {"tessera completion fish", "bash or zsh"},
        {"tessera render", "render needs INPUT..."},
        {"tessera render still.json --treads=2", "unknown option \"--treads\"; did you mean \"--threads\"?"},
        {"tessera render still.json -size 8x8", "did you mean \"--size\"?"},
        {"tessera render still.json -z", "unknown option \"-z\"; see tessera render --help"},
        {"tessera render still.json -o", "--output needs a value"},
        {"tessera render still.json -o ''", "--output needs a value"},
        {"tessera check still.json --golden --update", "--golden needs a value"},
        {"tessera check still.json --update=no", "--update no: this option takes no value"},
        {"tessera render still.json --size 8", "--size 8: expected a width and a height"},
        {"tessera render still.json --size 99999999999x1", "expected a width and a height"},
        {"tessera render still.json --size 0x8", "--size 0x8: "},
        {"tessera render still.json --msaa 3", "--msaa 3: "},
        {"tessera render still.json --camera mian", "did you mean \"main\"?"},
        {"tessera render still.json --set output.width", "expected PATH=VALUE"},
        {"tessera render still.json --threads 0", "--threads 0: expected a whole number, at least 1"},
        {"tessera render still.json --isa avx51", "--isa avx51: did you mean \"avx512\"?"},
        {"tessera render still.json --format video", "expected one of \"png\", \"raw\""},
        {"tessera render spin.json --frames 1-3", "--frames 1-3: expected FIRST:LAST"},
        {"tessera render spin.json --frames 3:1", "LAST is before FIRST"},
        {"tessera render spin.json --frames 1:3:0", "STEP must be at least 1"},
        {"tessera render spin.json --frames 0:12",
         "spin.json: there is no frame 12; the scene's last frame is 11"},
        {"tessera render spin.json -o a.mp4", "for a video, pipe render --format y4m -o - into ffmpeg"},
        {"tessera render still.json --format depth -o a.pfm", "cannot end in .pfm"},
        {"tessera render <(cat still.json)", "cannot read a pipe: send a scene to standard input"},
        {"tessera render spin.json -o one.png", "12 frames would share the file one.png"},
        {"tessera render still.json spin.json -o one.png",
         "still.json and spin.json would share the file one.png"},
        {"tessera render still.json ./still.json", "would share the file out/still.png"},
        {"tessera render still.json -o '{nmae}.png'", "unknown placeholder \"{nmae}\""},
        {"tessera render still.json -o a.jpg",
         "a.jpg: the output format is png, so the name cannot end in .jpg"},
        {"tessera render -o spin.json still.json", "the name cannot end in .json"},
        {"tessera render $'no\\nsuch.json'", "no?such.json: cannot read: No such file"},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(cases); i++) {
        const outcome result = run(2, cases[i][0]);
        assert_contains(result.err, cases[i][1]);
        assert_string_equal(result.out, "");
    }
    assert_files(".", "spin.json still.json ");
}

static void values_may_be_joined_and_options_ended(void **state) {
    (void)state;
    run(0, "mv still.json ./-x.json; tessera render -oa.png --size=8x4 -- -x.json");
    assert_int_equal(read_picture("a.png")->width, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(help_leads_with_examples),
        shell_test(manual_has_every_option),
        shell_test(mistakes_are_named_and_write_nothing),
        shell_test(values_may_be_joined_and_options_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
