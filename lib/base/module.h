/* Code that is loaded only when a file needs it. Safe to call from any thread. */
#ifndef TSR_BASE_MODULE_H
#define TSR_BASE_MODULE_H

#include "base/error.h"

/* The address of `symbol` in the shared object `file`, which stays loaded; or else NULL and an error that
 * starts "cannot load ". */
void *tsr_module_find(const char *file, const char *symbol, tsr_error *err);

#endif
