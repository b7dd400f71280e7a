#include "base/warnings.h"

#include "base/limit.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool tsr_warn(tsr_warnings *warnings, tsr_error *err, const char *format, ...) {
    if (warnings->messages.count > TSR_MAX_WARNINGS) return true;
    tsr_error printable;
    char text[sizeof printable.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tsr_error_set(&printable, TSR_OK, "%s", text);

    for (size_t i = 0; i < warnings->messages.count; i++)
        if (!strcmp(warnings->messages.items[i], printable.message)) return true;
    const char *kept = warnings->messages.count < TSR_MAX_WARNINGS
                           ? tsr_arena_text(&warnings->arena, printable.message)
                           : "further warnings are left out";
    return (kept && TSR_LIST_PUSH(&warnings->messages, kept)) || tsr_fail_memory(err);
}

void tsr_warnings_free(tsr_warnings *warnings) {
    tsr_free(warnings->messages.items);
    tsr_arena_free(&warnings->arena);
    *warnings = (tsr_warnings){0};
}
