/* The command that accepts a change repeats the check's own words, since the inputs as they were
 * given decide a test's name, and the other options its pixels. */
#include "check.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    bool has_value, chooses_tests;
} LEFT_OUT[] = {
    {"--update"},           {"--prune"},       {"--json"},
    {"--report", true},     {"--junit", true}, {"--filter", true, true},
    {"--only", true, true}, {"--shard", true},
};

/* How many words to leave out, starting with this one. */
static int words_to_skip(const char *word, bool keeps_choice) {
    for (size_t i = 0; i < sizeof LEFT_OUT / sizeof *LEFT_OUT; i++) {
        const size_t length = strlen(LEFT_OUT[i].name);
        if (strncmp(word, LEFT_OUT[i].name, length) != 0 || (keeps_choice && LEFT_OUT[i].chooses_tests))
            continue;
        if (word[length] == '=') return 1;
        if (!word[length]) return LEFT_OUT[i].has_value ? 2 : 1;
    }
    return 0;
}

const char *accept_command(char *const *words, const char *name) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) run_out_of_memory();
    fprintf(out, "%s check --update", shell_word(program_invocation_name));
    if (name) fprintf(out, " --only=%s", shell_word(name));
    for (bool options_ended = false; *words;) {
        options_ended |= strcmp(*words, "--") == 0;
        const int skipped = options_ended ? 0 : words_to_skip(*words, !name);
        if (!skipped) fprintf(out, " %s", shell_word(*words));
        words += skipped ? skipped : 1;
    }
    if (fclose(out)) run_out_of_memory();
    const char *command = lasting_text("%s", text);
    free(text);
    return command;
}
