/* Ending a program early without leaving unfinished files. */
#ifndef TESSERA_ABANDON_H
#define TESSERA_ABANDON_H

/* Removes the hidden names of the files being written, and blocks for good any thread that would make
 * another. Call it once, from a thread and not a signal handler, and then end the program. */
void tsr_abandon_files(void);

#endif
