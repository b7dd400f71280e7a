/* Reading a command's words by the same tables of options that give its help, the manual page and
 * the completions. */
#ifndef CMD_ARGUMENTS_H
#define CMD_ARGUMENTS_H

#include "command.h"
#include "text.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct option option;

/* One use of an option. */
typedef struct argument {
    const option *option;
    const char *value; /* NULL for a switch */
} argument;

struct option {
    const char *name;       /* such as "--output"; NULL ends a table */
    const char *value_name; /* NULL for a switch */
    const char *help;
    bool (*apply)(void *settings, argument given); /* false after printing why the value is wrong */
    const char *short_name;                        /* such as "-o", or NULL */
    const char *scene_path;                        /* for an option that replaces one value of the scene */
    size_t field;                                  /* for the functions below: the offset in the settings */
    const char *(*choice_name)(int index); /* for choose(): the names of choices 0 to choice_count - 1 */
    int choice_count;
};

/* These apply an option that only fills a field: a bool, a text, or the text of a path other than "-". */
bool set_flag(void *settings, argument given);
bool set_text(void *settings, argument given);
bool set_file(void *settings, argument given);

typedef struct option_group {
    const char *title; /* NULL ends a list */
    const option *options;
    size_t offset; /* of what they apply to, within the command's settings */
} option_group;

#define FOR_EACH_GROUP(group, self)                                                                          \
    for (const option_group *(group) = (self)->groups; (group) && (group)->title; (group)++)
#define FOR_EACH_OPTION(o, group) for (const option *(o) = (group)->options; (o)->name; (o)++)

typedef struct operand_list {
    const char **items;
    size_t count;
} operand_list;

extern const option help_option;

/* Such as "diff A B [OPTIONS]". */
const char *usage_of(const command *self);

bool is_help_option(const char *word);

/* Applies the options in order and collects the other words, of which there must be some unless they
 * are optional. Returns false if the command should end with *status, because help or a mistake has been
 * printed. */
bool read_arguments(const command *self, void *settings, int count, char **words, operand_list *operands,
                    exit_status *status);

/* Prints what is wrong with the value, and is false. */
bool reject(argument given, const char *advice);

/* Reads decimal digits and moves past them. False if there are none, or too many for an int. */
bool take_number(const char **text, int *number);

/* Finds the value among the option's choices, or rejects it. */
bool choose(argument given, int *choice);

#endif
