/* Reading a large file piece by piece. Pieces are parsed in parallel and merged in order, and only a few
 * are in memory at once. Where they are cut does not depend on the thread count. */
#ifndef TSR_IMPORT_PIECES_H
#define TSR_IMPORT_PIECES_H

#include "base/file.h"

typedef struct tsr_piece {
    tsr_bytes bytes;
    size_t offset;     /* in the file */
    void *state;       /* zeroed at first, and then used again for later pieces */
    const uint8_t *at; /* in `bytes`: the place that a failure blames */
    tsr_error err;
} tsr_piece;

static inline size_t tsr_piece_place(const tsr_piece *piece) {
    return piece->offset + (size_t)(piece->at - piece->bytes.data);
}

typedef struct tsr_piece_reader {
    /* The length of the longest start of `bytes` that can be parsed alone, or 0 to be shown more. */
    size_t (*find_cut)(tsr_bytes bytes);
    bool (*parse)(tsr_piece *piece); /* called from several threads */
    bool (*merge)(void *whole, tsr_piece *piece);
    void (*release)(void *state);
    size_t state_size;
    void *whole;
} tsr_piece_reader;

/* Reads the bytes from `start` up to `end`. On failure *place is the offset of the first fault, and
 * the message has no place yet. */
bool tsr_read_pieces(const tsr_file *file, size_t start, size_t end, const tsr_piece_reader *reader,
                     int threads, size_t *place, tsr_error *err);

/* The same for a whole text file. The message names the file and the line. */
bool tsr_read_text_pieces(const tsr_file *file, const tsr_piece_reader *reader, int threads, tsr_error *err);

/* Puts "PATH:LINE: " before the message for this offset of a text file, and is false. */
bool tsr_fail_in_line(const tsr_file *file, size_t place, tsr_error *err);

#endif
