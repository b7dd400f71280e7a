/* The script may be loaded from $fpath, or sourced. */
#include "completion.h"

#include <string.h>

/* Text within single quotes, for _arguments. */
static void print_escaped(const char *text) {
    for (const char *c = text; *c; c++) {
        if (strchr("[]:\\", *c)) putchar('\\');
        if (*c == '\'') fputs("'\\'", stdout);
        putchar(*c);
    }
}

static void print_value(const char *name, offer what) {
    putchar(':');
    print_escaped(name);
    switch (what.kind) {
    case OFFER_NOTHING: fputs(": ", stdout); break;
    case OFFER_FILES: fputs(":_files", stdout); break;
    case OFFER_FOLDERS: fputs(":_files -/", stdout); break;
    case OFFER_WORDS: printf(":(%s)", what.words); break;
    }
}

/* `joint` says how a value may be joined to the name. */
static void print_name(const option *o, const char *name, const char *joint) {
    printf(" \\\n            '*%s%s[", name, o->value_name ? joint : "");
    print_escaped(o->help);
    putchar(']');
    if (o->value_name) print_value(o->value_name, offer_for_option(o));
    putchar('\'');
}

static void print_option(const option *o) {
    print_name(o, o->name, "=");
    if (o->short_name) print_name(o, o->short_name, "+");
}

static void print_case(const command *self) {
    printf("    %s)\n        _arguments -S", self->name);
    FOR_EACH_GROUP (group, self)
        FOR_EACH_OPTION (o, group)
            print_option(o);
    print_option(&help_option);
    if (self->operands[0]) {
        fputs(" \\\n            '*", stdout);
        print_value(self->operands, offer_for_operands(self));
        putchar('\'');
    }
    puts(" ;;");
}

void print_zsh_completion(void) {
    puts("#compdef tessera\n"
         "_tessera() {\n"
         "    local -a subcommands=(");
    for (const command *const *c = commands; *c; c++)
        printf("        %s\n", shell_word(lasting_text("%s:%s", (*c)->name, (*c)->summary)));
    puts("    )\n"
         "    if ((CURRENT == 2)); then\n"
         "        [[ $PREFIX == -* ]] && compadd -- --help --version || _describe command subcommands\n"
         "        return\n"
         "    fi\n"
         "    shift words\n"
         "    ((CURRENT--))\n"
         "    case $words[1] in\n"
         "    help) _describe command subcommands ;;");
    for (const command *const *c = commands; *c; c++)
        print_case(*c);
    puts("    esac\n"
         "}\n"
         "if [[ $funcstack[1] == _tessera ]]; then _tessera \"$@\"; else compdef _tessera tessera; fi");
}
