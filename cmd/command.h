/* The subcommands, each in the file of its name. */
#ifndef CMD_COMMAND_H
#define CMD_COMMAND_H

/* As with diff(1). When several apply, the highest counts. */
typedef enum exit_status { STATUS_OK, STATUS_DIFFERENT, STATUS_TROUBLE } exit_status;

typedef struct command {
    const char *name;
    const char *operands;                        /* as the usage line shows them */
    const char *summary;                         /* one line */
    const char *examples, *description;          /* whole lines */
    exit_status (*run)(int count, char **words); /* given the words after the command's name */
} command;

extern const command render_command, check_command, diff_command, info_command;

#endif
