/* Ending with a message and the right status when memory or threads run out. */
#ifndef CMD_RESOURCES_H
#define CMD_RESOURCES_H

/* Call it before any thread starts. */
void guard_resources(void);

/* Call it once the command is done. If the budget is why it failed, says how to raise that. */
void release_guard(int status);

#endif
