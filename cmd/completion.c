#include "completion.h"

#include <string.h>
#include <tessera/schema.h>

static const char *with_word(const char *words, const char *word) {
    return words[0] ? lasting_text("%s %s", words, word) : lasting_text("%s", word);
}

offer offer_for_option(const option *o) {
    const char *words = o->scene_path ? with_word("", tsr_schema_choices(o->scene_path).words) : "";
    for (int i = 0; i < o->choice_count; i++)
        words = with_word(words, o->choice_name(i));
    if (words[0]) return (offer){OFFER_WORDS, words};
    const char *name = o->value_name;
    if (!strcmp(name, "DIR")) return (offer){OFFER_FOLDERS};
    const bool is_file = !strcmp(name, "FILE") || !strcmp(name, "IMAGE") || !strcmp(name, "OUT");
    return (offer){is_file ? OFFER_FILES : OFFER_NOTHING};
}

offer offer_for_operands(const command *self) {
    if (self->operand_words) return (offer){OFFER_WORDS, self->operand_words};
    return (offer){self->operands[0] ? OFFER_FILES : OFFER_NOTHING};
}

offer offer_of_commands(void) {
    const char *words = "";
    for (const command *const *c = commands; *c; c++)
        words = with_word(words, (*c)->name);
    return (offer){OFFER_WORDS, words};
}

static exit_status run(int count, char **words) {
    operand_list shells;
    exit_status status;
    if (!read_arguments(&completion_command, NULL, count, words, &shells, &status)) return status;
    const char *shell = shells.count == 1 ? shells.items[0] : "";
    if (!strcmp(shell, "bash")) {
        print_bash_completion();
    } else if (!strcmp(shell, "zsh")) {
        print_zsh_completion();
    } else {
        print_error("completion needs one shell: bash or zsh");
        return STATUS_TROUBLE;
    }
    return STATUS_OK;
}

const command completion_command = {
    .name = "completion",
    .operands = "SHELL",
    .operand_words = "bash zsh",
    .summary = "Print a script with which a shell completes commands",
    .examples = "  source <(tessera completion bash)\n"
                "  source <(tessera completion zsh)\n",
    .description = "SHELL is bash or zsh. In zsh, compinit must have run first.\n",
    .run = run,
};
