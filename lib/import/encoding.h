/* Turning text in other encodings into UTF-8. Safe to call from any thread. */
#ifndef TSR_IMPORT_ENCODING_H
#define TSR_IMPORT_ENCODING_H

#include "base/file.h"

/* The bytes that tell an encoding: enough to pass the title of a binary STL file. */
enum { TSR_SNIFFED_SIZE = 128 };

tsr_bytes tsr_text_without_byte_order_mark(tsr_bytes text);

/* Whether a file that starts so is text in UTF-16, with or without a byte-order mark. */
bool tsr_text_is_utf16(tsr_bytes start);

/* Leaves UTF-8 with no byte-order mark: UTF-16 is converted into `arena`. The message names no file. */
bool tsr_text_decode(tsr_bytes *text, tsr_arena *arena, tsr_error *err);

/* A name read as Windows-1252, in UTF-8. NULL if it cannot be, or when memory runs out. */
const char *tsr_text_from_windows(const char *name, tsr_arena *arena);

/* Turns %20 and the like into bytes, in place, and returns the new length. A stray % stays. */
size_t tsr_text_decode_percents(char *text);

#endif
