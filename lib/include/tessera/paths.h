/* Telling what a path stands for, as the library does. Safe to call from any thread. */
#ifndef TESSERA_PATHS_H
#define TESSERA_PATHS_H

#include <stdbool.h>

/* Follows links. */
bool tsr_is_folder(const char *path);

/* As a place to write. */
bool tsr_is_standard_output(const char *path);

#endif
