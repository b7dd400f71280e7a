/* Parsing a piece of an STL file. The file repeats a vertex for each triangle; a piece keeps it once. */
#ifndef TSR_IMPORT_STL_PIECE_H
#define TSR_IMPORT_STL_PIECE_H

#include "geometry/polygon.h"
#include "import/pieces.h"

enum { STL_FACET_SIZE = 50, STL_RECENT_BITS = 15, STL_SPELLING_BITS = 13 };

/* What a text piece's last word is. */
typedef enum stl_ending { STL_NO_WORD, STL_WITHIN_FACET, STL_AFTER_FACET, STL_AFTER_SOLID } stl_ending;

/* The numbers of a vertex as they were written. */
typedef struct stl_spelling {
    const uint8_t *text;
    uint32_t size, vertex;
} stl_spelling;

typedef struct stl_piece {
    TSR_LIST(double) positions;
    TSR_LIST(uint32_t) indices;
    TSR_LIST(uint16_t) attributes; /* of each binary facet */
    stl_ending ending;

    uint32_t recent[1 << STL_RECENT_BITS];          /* by a hash of the position: perhaps its vertex */
    stl_spelling spellings[1 << STL_SPELLING_BITS]; /* by a hash of the text */
    TSR_LIST(uint32_t) loop;
    TSR_LIST(float) loop_positions;
    tsr_polygon_cutter cutter;
} stl_piece;

size_t tsr_stl_find_binary_cut(tsr_bytes bytes);
bool tsr_stl_parse_binary(tsr_piece *piece);

size_t tsr_stl_find_text_cut(tsr_bytes text);
bool tsr_stl_parse_text(tsr_piece *piece);

void tsr_stl_release_piece(void *state);

#endif
