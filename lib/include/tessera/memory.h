/* The memory budget. A call that would take the process past it fails with TSR_ERR_MEMORY, where the system
 * might have killed the process. There is one for the whole process. Safe to call from any thread. */
#ifndef TESSERA_MEMORY_H
#define TESSERA_MEMORY_H

#include <stddef.h>

/* In bytes. The default, 0, follows what the machine and the process's container have to spare. */
void tsr_memory_set_budget(size_t bytes);

/* The budget as it stood when it last refused something, or 0 if it has not since it was set. */
size_t tsr_memory_exceeded_budget(void);

/* `wanted`, or fewer under a limit on address space such as `ulimit -v`, of which their stacks may take an
 * eighth. The OpenMP runtime ends the process if it cannot start a thread. */
int tsr_threads_that_fit(int wanted);

#endif
