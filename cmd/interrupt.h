/* Ending on Ctrl-C, SIGTERM or SIGHUP without leaving unfinished files. */
#ifndef CMD_INTERRUPT_H
#define CMD_INTERRUPT_H

/* Call it before any other thread starts. The program still dies of the signal, as its parent expects. */
void tidy_up_on_interrupt(void);

#endif
