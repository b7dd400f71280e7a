#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void tsr_error_set(tsr_error *err, tsr_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    err->status = status;
    for (char *c = err->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f) *c = '?';
}

void tsr_error_prefix(tsr_error *err, const char *format, ...) {
    char place[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    const tsr_error cause = *err;
    tsr_error_set(err, cause.status, "%s: %s", place, cause.message);
}
