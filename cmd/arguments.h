/* Reading a command's words by the same tables of options that give its help. */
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
};

/* These apply an option that only fills a field: a bool, a text, or the text of a path other than "-". */
bool set_flag(void *settings, argument given);
bool set_text(void *settings, argument given);
bool set_file(void *settings, argument given);

typedef struct option_group {
    const char *title; /* NULL ends a list */
    const option *options;
    void *settings;
} option_group;

typedef struct operand_list {
    const char **items;
    size_t count;
} operand_list;

bool is_help_option(const char *word);

/* Applies the options in order and collects the other words, of which there must be some. Returns
 * false if the command should end with *status, because help or a mistake has been printed. */
bool read_arguments(const command *self, const option_group *groups, int count, char **words,
                    operand_list *operands, exit_status *status);

/* Prints what is wrong with the value, and is false. */
bool reject(argument given, const char *advice);

/* Reads decimal digits and moves past them. False if there are none, or too many for an int. */
bool take_number(const char **text, int *number);

/* Finds the value among name_of(0) to name_of(count - 1), or rejects it. */
bool choose(argument given, const char *(*name_of)(int), int count, int *choice);

#endif
