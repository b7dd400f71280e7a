#include "import/json.h"
#include "support/support.h"

#include <string.h>

static cJSON *parse(const char *text, size_t size, tsr_json_dialect dialect, tsr_error *err) {
    return tsr_json_parse((tsr_bytes){(const uint8_t *)text, size}, "a.json", dialect, err);
}

static void reads_text_as_editors_save_it(void **state) {
    (void)state;
    const char text[] =
        "\xef\xbb\xbf// it's [first\r\n{/* \" */ \"é\": \"a//b \\\" /*\",\r\n\"n\": 2} // end";
    tsr_error err;
    cJSON *root = parse(text, strlen(text), TSR_JSON_WITH_COMMENTS, &err);
    assert_non_null(root);
    assert_string_equal(cJSON_GetObjectItemCaseSensitive(root, "é")->valuestring, "a//b \" /*");
    assert_int_equal(cJSON_GetObjectItemCaseSensitive(root, "n")->valueint, 2);
    cJSON_Delete(root);
    assert_null(parse(text, strlen(text), TSR_JSON_PLAIN, &err));
    assert_string_equal(err.message, "a.json:1:1: comments are not allowed here");
}

static void names_the_place_and_cause_of_a_mistake(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {" \n", "a.json:1:1: the text is empty"},
        {"{\"a\": 1,\r\n \"b\": 2, // last\r\n}", "a.json:2:8: trailing comma before '}'"},
        {"[1, 2, ]", "a.json:1:6: trailing comma before ']'"},
        {"{} it's", "a.json:1:4: trailing junk"},
        {"{}\n}", "a.json:2:1: trailing junk"},
        {"/* é */ {\"é\": 1 \"b\": 2}", "a.json:1:17: expected a comma"},
        {"{\"a\" 1}", "a.json:1:6: expected a comma, a colon"},
        {"{a: 1}", "a.json:1:2: expected a key in double quotes"},
        {"{'a': 1}", "a.json:1:2: strings take straight double quotes"},
        {"{“a”: 1}", "a.json:1:2: strings take straight double quotes"},
        {"{\"a\":\u00a01}", "a.json:1:6: a no-break space"},
        {"{\"a\": .5}", "a.json:1:7: expected a value"},
        {"{\"a\": NaN}", "a.json:1:7: expected a value"},
        {"{\"a\": \"C:\\models\"}", "a.json:1:10: not an escape of JSON"},
        {"{\"a\": \"b\\u0000\"}", "a.json:1:9: a string cannot hold \\u0000"},
        {"{\"a\": \"b,\n\"c\": 1}", "a.json:1:7: this string is not closed"},
        {"{\"a\": [1}", "a.json:1:9: expected ']', not '}'"},
        {"{\n\"a\": [1", "a.json:2:6: the text ends before this '[' is closed"},
        {"[0.10000000000000000555111512312578270211815834045410156250000000]",
         "a.json:1:2: a number may have at most 63 characters"},
        {"{} /* a", "a.json:1:4: this comment is never closed"},
    };
    for (size_t i = 0; i < TSR_COUNT_OF(cases); i++) {
        tsr_error err;
        assert_null(parse(cases[i][0], strlen(cases[i][0]), TSR_JSON_WITH_COMMENTS, &err));
        assert_contains(err.message, cases[i][1]);
    }
}

static void refuses_binary_and_deep_nesting(void **state) {
    (void)state;
    tsr_error err;
    assert_null(parse("{\0\0}", 4, TSR_JSON_PLAIN, &err));
    assert_contains(err.message, "a zero byte");
    char deep[2000];
    memset(deep, '[', sizeof deep);
    assert_null(parse(deep, sizeof deep, TSR_JSON_PLAIN, &err));
    assert_string_equal(err.message, "a.json:1:1001: nested more than 1000 levels deep");
    assert_int_equal(err.status, TSR_ERR_LIMIT);
}

static void refuses_every_cut_of_a_text(void **state) {
    (void)state;
    const char text[] = "{\"a\\n\": [1.5e3, /* b */ true, \"\\u00e9\"] // c\n}";
    for (size_t size = 0; size < strlen(text); size++) {
        tsr_error err;
        assert_null(parse(text, size, TSR_JSON_WITH_COMMENTS, &err));
        assert_contains(err.message, "a.json:");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_text_as_editors_save_it),
        cmocka_unit_test(names_the_place_and_cause_of_a_mistake),
        cmocka_unit_test(refuses_binary_and_deep_nesting),
        cmocka_unit_test(refuses_every_cut_of_a_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
