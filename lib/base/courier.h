/* Writes one file at a time on a thread of its own, so that its owner can go on. Replacing a file can wait on
 * the disk for as long as a frame takes to draw. */
#ifndef TSR_BASE_COURIER_H
#define TSR_BASE_COURIER_H

#include "base/writer.h"

#include <pthread.h>

/* Zeroed, it is idle. One thread owns it. */
typedef struct tsr_courier {
    pthread_t thread;
    bool is_out, has_failed;
    char path[PATH_MAX];
    TSR_LIST(uint8_t) contents;
    tsr_stamp stamp;
    tsr_error err;
} tsr_courier;

/* As tsr_file_write_stamped(), but a failure may come from the next call or from tsr_courier_finish(). No
 * file is written after one that failed. */
bool tsr_courier_send(tsr_courier *courier, const char *path, tsr_bytes contents, tsr_stamp stamp,
                      tsr_error *err);

/* Waits for the last file, and releases what the courier holds. */
bool tsr_courier_finish(tsr_courier *courier, tsr_error *err);

#endif
