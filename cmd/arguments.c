#include "arguments.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <tessera/guess.h>

const option help_option = {"--help", NULL, "Show this help", .short_name = "-h"};

bool is_help_option(const char *word) {
    return strcmp(word, help_option.name) == 0 || strcmp(word, help_option.short_name) == 0;
}

static void print_option(const option *o) {
    const char *names = o->short_name ? lasting_text("%s, %s", o->short_name, o->name) : o->name;
    printf("  %-28s%s\n", lasting_text("%s %s", names, o->value_name ? o->value_name : ""), o->help);
}

const char *usage_of(const command *self) {
    return lasting_text("%s%s%s%s", self->name, self->operands[0] ? " " : "", self->operands,
                        self->groups ? " [OPTIONS]" : "");
}

static void print_help(const command *self) {
    printf("Examples:\n%s\nUsage: tessera %s\n\n%s", self->examples, usage_of(self), self->description);
    if (!self->groups) puts("\nOptions:");
    FOR_EACH_GROUP (group, self) {
        printf("\n%s:\n", group->title);
        FOR_EACH_OPTION (o, group)
            print_option(o);
    }
    print_option(&help_option);
}

/* Also finds a value that is part of the word, as in --output=a.png and -oa.png. */
static bool matches(const option *o, const char *word, const char **value) {
    const size_t length = strlen(o->name);
    if (strncmp(word, o->name, length) == 0 && (!word[length] || word[length] == '='))
        *value = word[length] ? word + length + 1 : NULL;
    else if (o->short_name && word[1] == o->short_name[1])
        *value = word[2] ? word + 2 : NULL;
    else
        return false;
    return true;
}

static bool reject_unknown(const command *self, const char *word) {
    tsr_guess guess = {.wrong = lasting_text("%.*s", (int)strcspn(word, "="), word)};
    tsr_guess_consider(&guess, help_option.name);
    FOR_EACH_GROUP (group, self)
        FOR_EACH_OPTION (o, group)
            tsr_guess_consider(&guess, o->name);
    print_error("unknown option \"%s\"; %s", guess.wrong,
                guess.nearest ? tsr_guess_advice(&guess) : lasting_text("see tessera %s --help", self->name));
    return false;
}

/* `*next` is the word after the option, and moves on if that is its value. */
static bool apply_option(argument given, void *settings, char ***next) {
    const option *o = given.option;
    if (!o->value_name && given.value) return reject(given, "this option takes no value");
    if (o->value_name && !given.value && **next && strncmp(**next, "--", 2) != 0) given.value = *(*next)++;
    if (!o->value_name || (given.value && given.value[0])) return o->apply(settings, given);
    print_error("%s needs a value: %s %s", o->name, o->name, o->value_name);
    return false;
}

static bool read_option(const command *self, void *settings, const char *word, char ***next) {
    const char *value;
    FOR_EACH_GROUP (group, self)
        FOR_EACH_OPTION (o, group)
            if (matches(o, word, &value))
                return apply_option((argument){o, value}, (char *)settings + group->offset, next);
    return reject_unknown(self, word);
}

static bool check_operands(const command *self, const operand_list *operands) {
    const bool takes_none = !self->operands[0], is_optional = self->operands[0] == '[';
    if (takes_none && operands->count)
        print_error("unexpected \"%s\"; see tessera %s --help", operands->items[0], self->name);
    else if (!takes_none && !is_optional && !operands->count)
        print_error("%s needs %s; see tessera %s --help", self->name, self->operands, self->name);
    else
        return true;
    return false;
}

bool read_arguments(const command *self, void *settings, int count, char **words, operand_list *operands,
                    exit_status *status) {
    *operands = (operand_list){lasting_memory((size_t)count, sizeof *operands->items)};
    *status = STATUS_TROUBLE;
    bool options_ended = false;
    while (*words) {
        const char *word = *words++;
        if (options_ended || word[0] != '-' || !word[1]) {
            operands->items[operands->count++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (is_help_option(word)) {
            print_help(self);
            *status = STATUS_OK;
            return false;
        } else if (!read_option(self, settings, word, &words)) {
            return false;
        }
    }
    return check_operands(self, operands);
}

bool reject(argument given, const char *advice) {
    print_error("%s %s: %s", given.option->name, given.value, advice);
    return false;
}

bool set_flag(void *settings, argument given) {
    *(bool *)((char *)settings + given.option->field) = true;
    return true;
}

bool set_text(void *settings, argument given) {
    memcpy((char *)settings + given.option->field, (const void *)&given.value, sizeof given.value);
    return true;
}

bool set_file(void *settings, argument given) {
    return strcmp(given.value, "-") == 0 ? reject(given, "expected a file") : set_text(settings, given);
}

bool take_number(const char **text, int *number) {
    if (!isdigit((unsigned char)**text)) return false;
    char *end;
    const long long value = strtoll(*text, &end, 10);
    if (value > INT_MAX) return false;
    *text = end;
    *number = (int)value;
    return true;
}

bool choose(argument given, int *choice) {
    const option *o = given.option;
    tsr_guess guess = {.wrong = given.value};
    for (*choice = 0; *choice < o->choice_count; ++*choice) {
        if (strcmp(given.value, o->choice_name(*choice)) == 0) return true;
        tsr_guess_consider(&guess, o->choice_name(*choice));
    }
    return reject(given, tsr_guess_advice(&guess));
}
