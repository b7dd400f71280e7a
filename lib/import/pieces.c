#include "import/pieces.h"

#include "base/maths.h"

/* Beyond a few threads, the one that reads and merges sets the pace. */
enum { PIECE_SIZE = 1 << 20, MOST_THREADS = 16, SLOTS_PER_THREAD = 2 };

typedef struct slot {
    tsr_piece piece;
    TSR_LIST(uint8_t) buffer;
    bool is_filled, is_sound;
} slot;

static bool fill(slot *s, const tsr_file *file, size_t start, size_t end, const tsr_piece_reader *reader) {
    tsr_piece *piece = &s->piece;
    piece->offset = start;
    piece->bytes = (tsr_bytes){0};
    piece->at = NULL;
    if (!piece->state) piece->state = tsr_alloc_zeroed(1, reader->state_size);
    for (size_t wanted = PIECE_SIZE; !piece->bytes.size; wanted *= 2) {
        const size_t size = TSR_MIN(wanted, end - start);
        if (!piece->state || !TSR_LIST_RESERVE(&s->buffer, size)) return tsr_fail_memory(&piece->err);
        if (!tsr_file_read_at(file, start, s->buffer.items, size, &piece->err)) return false;
        piece->at = piece->bytes.data = s->buffer.items;
        piece->bytes.size = start + size == end ? size : reader->find_cut((tsr_bytes){s->buffer.items, size});
    }
    return true;
}

/* Returns the piece that failed, if any. Tasks may still be running then. */
static const tsr_piece *feed(slot *slots, size_t slot_count, const tsr_file *file, size_t start, size_t end,
                             const tsr_piece_reader *reader) {
    for (size_t turn = 0, waiting = 0; start < end || waiting; turn++) {
        slot *s = &slots[turn % slot_count];
#pragma omp taskwait depend(inout : s[0])
        if (s->is_filled) {
            if (!s->is_sound || !reader->merge(reader->whole, &s->piece)) return &s->piece;
            s->is_filled = false;
            waiting--;
        }
        if (start == end) continue;
        s->is_filled = true;
        waiting++;
        s->is_sound = fill(s, file, start, end, reader);
        start = s->is_sound ? start + s->piece.bytes.size : end;
#pragma omp task depend(inout : s[0]) firstprivate(s)
        s->is_sound = s->is_sound && reader->parse(&s->piece);
    }
    return NULL;
}

bool tsr_read_pieces(const tsr_file *file, size_t start, size_t end, const tsr_piece_reader *reader,
                     int threads, size_t *place, tsr_error *err) {
    *place = start;
    threads = end - start > PIECE_SIZE ? TSR_MIN(threads, MOST_THREADS) : 1;
    const size_t slot_count = threads > 1 ? SLOTS_PER_THREAD * (size_t)threads : 1;
    slot *slots = tsr_alloc_zeroed(slot_count, sizeof *slots);
    if (!slots) return tsr_fail_memory(err);
    const tsr_piece *failed = NULL;
#pragma omp parallel num_threads(threads)
#pragma omp master /* libgomp leaks the dependences of any other thread */
    failed = feed(slots, slot_count, file, start, end, reader);
    if (failed) {
        *place = tsr_piece_place(failed);
        *err = failed->err;
    }
    for (size_t i = 0; i < slot_count; i++) {
        if (slots[i].piece.state) reader->release(slots[i].piece.state);
        tsr_free(slots[i].piece.state);
        tsr_free(slots[i].buffer.items);
    }
    tsr_free(slots);
    return !failed;
}

/* Lines are counted only now, so that a sound file does not pay for it. */
bool tsr_fail_in_line(const tsr_file *file, size_t place, tsr_error *err) {
    uint8_t block[1 << 14], before = 0;
    size_t line = 1;
    tsr_error ignored;
    for (size_t start = 0; start < place; start += sizeof block) {
        const size_t size = TSR_MIN(sizeof block, place - start);
        if (!tsr_file_read_at(file, start, block, size, &ignored)) return tsr_fail_in(err, "%s", file->path);
        for (size_t i = 0; i < size; before = block[i++])
            line += block[i] == '\r' || (block[i] == '\n' && before != '\r');
    }
    return tsr_fail_in(err, "%s:%zu", file->path, line);
}

bool tsr_read_text_pieces(const tsr_file *file, const tsr_piece_reader *reader, int threads, tsr_error *err) {
    size_t place;
    return tsr_read_pieces(file, 0, file->size, reader, threads, &place, err) ||
           tsr_fail_in_line(file, place, err);
}
