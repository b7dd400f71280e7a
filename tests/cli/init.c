#include "support/shell.h"

static void the_starter_shows_its_three_things(void **state) {
    (void)state;
    assert_contains(run(0, "tessera init").err, "tessera render scene.json");
    assert_string_equal(run(0, "tessera render scene.json --size 160x90 -q").err, "");
    const tsr_image *picture = read_picture("out/scene.png");
    assert_int_equal(pixel_at(picture, 0, 0), 0xe9e6e1ff);
    const uint32_t box = pixel_at(picture, 45, 45), ball = pixel_at(picture, 78, 55);
    assert_true(box >> 24 > (box >> 8 & 0xff) + 50);
    assert_true((ball >> 8 & 0xff) > (ball >> 24) + 50);
    run(0, "tessera init - | cmp - scene.json; jq -e '.nodes | length == 3' scene.json");
}

static void folders_are_made_and_used(void **state) {
    (void)state;
    run(0, "mkdir -p new/old; cd new; tessera init a/b.json; tessera init c/; tessera init old");
    assert_files("new", "a/b.json c/scene.json old/scene.json ");
    assert_contains(run(0, "tessera init -- '-a b.json'").err, "tessera render './-a b.json'");
}

static void nothing_is_replaced(void **state) {
    (void)state;
    run(0, "cp still.json scene.json; ln -s nowhere.json link.json");
    assert_contains(run(2, "tessera init").err, "scene.json: it exists already");
    assert_contains(run(2, "tessera init .").err, "exists already");
    assert_contains(run(2, "tessera init link.json").err, "exists already");
    assert_contains(run(2, "tessera init chair.glb").err, "expected a name that ends in .json");
    assert_contains(run(2, "tessera init ''").err, "expected a name that ends in .json");
    assert_contains(run(2, "tessera init a.json b.json").err, "one file");
    run(2, "ulimit -f 0; tessera init full.json");
    run(0, "cmp still.json scene.json");
    assert_files(".", "link.json scene.json spin.json still.json ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(the_starter_shows_its_three_things),
        shell_test(folders_are_made_and_used),
        shell_test(nothing_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
