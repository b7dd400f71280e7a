/* Makes the key tables of docs/scene-format.md from the parser's own, and checks that the page has
 * them. With --update it writes them there. */
#include "import/scene/schema.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PAGE SOURCE_FOLDER "/docs/scene-format.md"
#define MARK "<!-- keys of "
#define END_MARK "<!-- end of keys -->"

typedef struct section_list {
    const tsr_section *items[64];
    size_t count;
} section_list;

static void collect_sections(const tsr_section *section, section_list *list) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == section) return;
    assert_true(list->count < TSR_COUNT_OF(list->items));
    list->items[list->count++] = section;
    for (size_t i = 0; i < section->key_count; i++)
        if (section->keys[i].section) collect_sections(section->keys[i].section, list);
}

static void print_numbers(FILE *out, const tsr_key *key, const void *field, size_t length) {
    fputs(length > 1 ? "`[" : "`", out);
    for (size_t i = 0; i < length; i++)
        fprintf(out, "%s%g", i ? ", " : "",
                key->field.is_float ? ((const float *)field)[i] : ((const double *)field)[i]);
    fputs(length > 1 ? "]`" : "`", out);
}

static void print_default(FILE *out, const tsr_key *key, const void *field) {
    switch (key->type) {
    case TSR_KEY_FLAG: fputs(*(const bool *)field ? "`true`" : "`false`", out); break;
    case TSR_KEY_INTEGER:
    case TSR_KEY_POWER_OF_TWO: fprintf(out, "`%d`", *(const int *)field); break;
    case TSR_KEY_NUMBER:
    case TSR_KEY_SCALE: print_numbers(out, key, field, 1); break;
    case TSR_KEY_VECTOR:
    case TSR_KEY_COLOR: print_numbers(out, key, field, tsr_field_length(&key->field)); break;
    case TSR_KEY_BACKDROP:
        if (((const float *)field)[3] == 0)
            fputs("`\"transparent\"`", out);
        else
            print_numbers(out, key, field, 3);
        break;
    case TSR_KEY_CHOICE:
    case TSR_KEY_CHOICE_PAIR: fprintf(out, "`\"%s\"`", key->choices[*(const int *)field]); break;
    default: break;
    }
}

static void print_row(FILE *out, const tsr_section *section, const tsr_key *key, const char *defaults) {
    fprintf(out, "| `%s` | %s", key->name, tsr_key_describe(key).text);
    if (key->section) fprintf(out, " ([%s](#%s))", key->section->noun, key->section->noun);
    fprintf(out, " | %s", key->if_absent ? key->if_absent : "");
    if (!key->if_absent) print_default(out, key, defaults + key->field.offset);
    fprintf(out, " | %s", key->help);
    if (key->only_for) fprintf(out, " For %s.", tsr_key_list_choices(&section->keys[0], key->only_for).text);
    if (key->needs) fprintf(out, " Needs `%s`.", key->needs);
    for (size_t i = 0; i < TSR_COUNT_OF(key->excludes) && key->excludes[i]; i++)
        fprintf(out, "%s`%s`", i ? ", " : " Not with ", key->excludes[i]);
    fputs(key->excludes[0] ? ". |\n" : " |\n", out);
}

static void print_table(FILE *out, const tsr_section *section) {
    char *defaults = tsr_alloc(1, section->size);
    assert_true(tsr_read_object(NULL, NULL, section, defaults));
    fputs("| Key | Takes | Default | Meaning |\n|---|---|---|---|\n", out);
    for (size_t i = 0; i < section->key_count; i++)
        print_row(out, section, &section->keys[i], defaults);
    tsr_free(defaults);
}

/* The page with what lies between the section's marks made anew. */
static const char *with_table(const char *page, const tsr_section *section, tsr_arena *arena) {
    const char *mark = tsr_arena_format(arena, MARK "%s -->\n", section->noun);
    assert_contains(page, mark);
    const char *start = strstr(page, mark) + strlen(mark);
    assert_contains(start, END_MARK);
    char *table;
    size_t size;
    FILE *out = open_memstream(&table, &size);
    assert_non_null(out);
    print_table(out, section);
    assert_int_equal(fclose(out), 0);
    page = tsr_arena_format(arena, "%.*s\n%s\n%s", (int)(start - page), page, table, strstr(start, END_MARK));
    free(table);
    return page;
}

static void the_page_lists_every_key(void **state) {
    const bool update = *(bool *)*state;
    tsr_arena arena = {0};
    tsr_bytes saved;
    tsr_error err;
    assert_true(tsr_file_read(PAGE, &arena, &saved, &err));
    section_list sections = {0};
    collect_sections(&tsr_scene_section, &sections);
    const char *page = (const char *)saved.data;
    for (size_t i = 0; i < sections.count; i++)
        page = with_table(page, sections.items[i], &arena);
    if (update) {
        FILE *file = fopen(PAGE, "w");
        assert_non_null(file);
        fputs(page, file);
        assert_int_equal(fclose(file), 0);
    } else if (strcmp(page, (const char *)saved.data) != 0) {
        fail_msg("%s is out of date: run build/tests/test_scene_reference --update", PAGE);
    }
    tsr_arena_free(&arena);
}

static void the_examples_on_the_page_load(void **state) {
    (void)state;
    tsr_arena arena = {0};
    tsr_bytes page;
    tsr_error err;
    assert_true(tsr_file_read(PAGE, &arena, &page, &err));
    const tsr_load_options options = tsr_load_defaults();
    int count = 0;
    for (const char *text = (const char *)page.data; (text = strstr(text, "```json\n")); count++) {
        text += strlen("```json\n");
        tsr_scene *scene = tsr_scene_parse(text, strcspn(text, "`"), "example", "", &options, &err);
        if (!scene) fail_msg("%s", err.message);
        tsr_scene_free(scene);
    }
    assert_true(count > 0);
    tsr_arena_free(&arena);
}

int main(int argc, char **argv) {
    bool update = argc == 2 && !strcmp(argv[1], "--update");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_page_lists_every_key, &update),
        cmocka_unit_test(the_examples_on_the_page_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
