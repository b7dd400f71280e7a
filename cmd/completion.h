/* Scripts with which shells complete a command line, from the same tables as the help. */
#ifndef CMD_COMPLETION_H
#define CMD_COMPLETION_H

#include "arguments.h"

typedef enum offer_kind { OFFER_NOTHING, OFFER_FILES, OFFER_FOLDERS, OFFER_WORDS } offer_kind;

/* What a shell should offer for a value. */
typedef struct offer {
    offer_kind kind;
    const char *words; /* with spaces between; none needs quoting */
} offer;

offer offer_for_option(const option *o);
offer offer_for_operands(const command *self);
offer offer_of_commands(void);

void print_bash_completion(void);
void print_zsh_completion(void);

#endif
