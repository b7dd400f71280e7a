/* The manual page, in roff, from the same tables as the help. */
#include "arguments.h"

#include <ctype.h>
#include <string.h>

/* So that an option or an example can be copied from the page, and no line passes for a request. */
static void print_escaped(const char *text) {
    static const char SPECIAL[] = "\\-'`\"^~";
    static const char *const ESCAPES[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(dq", "\\(ha", "\\(ti"};
    for (const char *c = text; *c; c++) {
        const char *special = strchr(SPECIAL, *c);
        if (*c == '.' && (c == text || c[-1] == '\n')) fputs("\\&", stdout);
        if (special)
            fputs(ESCAPES[special - SPECIAL], stdout);
        else
            putchar(*c);
    }
}

static void print_between(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    print_escaped(text);
    fputs(after, stdout);
}

static void print_examples(const char *lines) {
    print_between(".PP\n.EX\n", lines, ".EE\n.nh\n");
}

static void print_option(const option *o) {
    puts(".TP");
    if (o->short_name) print_between("\\fB", o->short_name, "\\fR, ");
    print_between("\\fB", o->name, "\\fR");
    if (o->value_name) print_between(" \\fI", o->value_name, "\\fR");
    print_between("\n", o->help, "\n");
}

static const command *first_to_take(const option *options) {
    for (const command *const *c = commands; *c; c++)
        FOR_EACH_GROUP (group, *c)
            if (group->options == options) return *c;
    return NULL;
}

static void print_shared_options(const command *self) {
    FOR_EACH_GROUP (group, self) {
        const command *first = first_to_take(group->options);
        if (first == self) continue;
        printf(".SS \"%s\"\nAs for \\fB%s\\fR:", group->title, first->name);
        FOR_EACH_OPTION (o, group)
            print_between(" ", o->name, o[1].name ? "," : ".\n");
    }
}

static void print_command(const command *self) {
    printf(".SH \"TESSERA ");
    for (const char *c = self->name; *c; c++)
        putchar(toupper(*c));
    print_between("\"\n", self->summary, ".\n");
    print_examples(self->examples);
    print_between(".PP\n", self->description, "");
    FOR_EACH_GROUP (group, self) {
        if (first_to_take(group->options) != self) continue;
        printf(".SS \"%s\"\n", group->title);
        FOR_EACH_OPTION (o, group)
            print_option(o);
    }
    print_shared_options(self);
}

static void print_manual(void) {
    puts(".TH TESSERA 1 \"\" \"Tessera " TSR_VERSION "\" \"User Commands\"\n"
         ".nr HY 0\n"
         ".nh\n"
         ".ad l\n"
         ".SH NAME\n"
         "tessera \\- render scenes and 3D models without a GPU, and check the pictures\n"
         ".SH SYNOPSIS\n"
         ".nf");
    for (const command *const *c = commands; *c; c++)
        print_between("\\fBtessera\\fR ", usage_of(*c), "\n");
    puts("\\fBtessera\\fR [COMMAND] \\-\\-help\n"
         "\\fBtessera\\fR \\-\\-version\n"
         ".fi\n"
         ".SH DESCRIPTION\n"
         "Tessera draws JSON scenes and models on the CPU, with the same pixels on any number of threads\n"
         "and with any instruction set. Results go to standard output, and messages to standard error.\n"
         "A value follows its option after a space or =, and \\-\\- ends the options.");
    print_examples(general_examples);
    for (const command *const *c = commands; *c; c++)
        print_command(*c);
    print_between(".SH \"EXIT STATUS\"\n", exit_status_help, "");
    puts(".SH \"SEE ALSO\"\n"
         "The full manual is in \\fIshare/doc/tessera/\\fR, under the prefix where Tessera is installed.\n"
         "There, \\fIscene\\-format.md\\fR lists every key of a scene.");
}

static exit_status run(int count, char **words) {
    operand_list none;
    exit_status status;
    if (!read_arguments(&manual_command, NULL, count, words, &none, &status)) return status;
    print_manual();
    return STATUS_OK;
}

const command manual_command = {
    .name = "manual",
    .operands = "",
    .summary = "Print the manual page, for man",
    .examples = "  tessera manual | man -l -\n",
    .description = "Once Tessera is installed, man tessera shows the same page.\n",
    .run = run,
};
