#include "base/courier.h"

#include <stdio.h>
#include <string.h>

/* A copy of more would cost more memory than the wait is worth. */
enum { LARGEST_PARCEL = 32 << 20 };

static void *deliver(void *context) {
    tsr_courier *courier = context;
    const tsr_bytes contents = {courier->contents.items, courier->contents.count};
    courier->has_failed = !tsr_file_write_stamped(courier->path, contents, courier->stamp, &courier->err);
    return NULL;
}

static bool await(tsr_courier *courier, tsr_error *err) {
    if (courier->is_out) pthread_join(courier->thread, NULL);
    courier->is_out = false;
    if (courier->has_failed) *err = courier->err;
    return !courier->has_failed;
}

bool tsr_courier_send(tsr_courier *courier, const char *path, tsr_bytes contents, tsr_stamp stamp,
                      tsr_error *err) {
    if (!await(courier, err)) return false;
    if (contents.size <= LARGEST_PARCEL && TSR_LIST_RESERVE(&courier->contents, contents.size + 1)) {
        memcpy(courier->contents.items, contents.data, contents.size);
        courier->contents.count = contents.size;
        snprintf(courier->path, sizeof courier->path, "%s", path);
        courier->stamp = stamp;
        courier->is_out = pthread_create(&courier->thread, NULL, deliver, courier) == 0;
    }
    return courier->is_out || tsr_file_write_stamped(path, contents, stamp, err);
}

bool tsr_courier_finish(tsr_courier *courier, tsr_error *err) {
    const bool ok = await(courier, err);
    tsr_free(courier->contents.items);
    *courier = (tsr_courier){0};
    return ok;
}
