/* Filling in a tsr_error. */
#ifndef TSR_BASE_ERROR_H
#define TSR_BASE_ERROR_H

#include <tessera/error.h>

#define TSR_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Control characters in the message become '?', so that a name from a file cannot drive a terminal. */
void tsr_error_set(tsr_error *err, tsr_status status, const char *format, ...) TSR_PRINTF(3);

/* Puts "PLACE: " before the message, as an error passes a caller that knows where it happened. */
void tsr_error_prefix(tsr_error *err, const char *format, ...) TSR_PRINTF(2);

/* Each is false, for `return tsr_fail(...)`. Macros, so that static analysis sees that too. */
#define tsr_fail(...) (tsr_error_set(__VA_ARGS__), tsr_failed())
#define tsr_fail_in(...) (tsr_error_prefix(__VA_ARGS__), tsr_failed())
#define tsr_fail_memory(err) tsr_fail(err, TSR_ERR_MEMORY, "out of memory")

static inline bool tsr_failed(void) {
    return false;
}

#endif
