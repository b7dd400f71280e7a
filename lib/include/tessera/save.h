/* Writing single files, and making their folders. Safe to call from any thread. */
#ifndef TESSERA_SAVE_H
#define TESSERA_SAVE_H

#include <stddef.h>
#include <tessera/image.h>

/* Writes the picture as `tessera render` does. Any file of that name is replaced, whole or not at all. */
bool tsr_save_png(const char *path, const tsr_image *image, tsr_error *err);

/* Fails if anything has that name, even a link that leads nowhere. A failure leaves no new file. */
bool tsr_save_new_file(const char *path, const void *bytes, size_t size, tsr_error *err);

#endif
