/* The subcommands, each in the file of its name. */
#ifndef CMD_COMMAND_H
#define CMD_COMMAND_H

/* As with diff(1). When several apply, the highest counts. */
typedef enum exit_status { STATUS_OK, STATUS_DIFFERENT, STATUS_TROUBLE } exit_status;

typedef struct command {
    const char *name;
    const char *operands;                        /* as the usage line shows them; optional in [ ] */
    const char *summary;                         /* one line */
    const char *examples, *description;          /* whole lines */
    const struct option_group *groups;           /* NULL if it has no options */
    const char *operand_words;                   /* the choices, with spaces between; NULL for files */
    exit_status (*run)(int count, char **words); /* given the words after the command's name */
} command;

extern const command render_command, check_command, diff_command, info_command, init_command, schema_command,
    completion_command, manual_command;

/* All of them, and then NULL. */
extern const command *const commands[];

/* Whole lines, for the help and the manual page. */
extern const char general_examples[], exit_status_help[];

#endif
