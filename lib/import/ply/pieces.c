/* Reading the records of one element on several threads. */
#include "import/ply/reader.h"

#include "base/maths.h"

enum { RECORDS_PER_PIECE = 1 << 14 };

typedef struct piece {
    _Alignas(TSR_ALIGNMENT) ply_reader reader;
    tsr_error err;
    bool ok;
} piece;

/* A file that ends too soon is left for a piece to complain of. */
static void skip_records(ply_reader *reader, const ply_element *element, size_t count) {
    tsr_bytes line;
    if (reader->encoding != PLY_TEXT)
        reader->at.unread = tsr_bytes_after(reader->at.unread, count * element->least_size);
    else
        while (count-- && tsr_ply_take_filled_line(&reader->at, &line)) {
        }
}

static bool merge(ply_reader *reader, const piece *p) {
    const ply_faces *from = &p->reader.faces;
    if (!p->ok) {
        reader->record = p->reader.record;
        reader->at = p->reader.at;
        *reader->err = p->err;
        return false;
    }
    return (TSR_LIST_APPEND(&reader->faces.indices, &from->indices) &&
            TSR_LIST_APPEND(&reader->faces.colors, &from->colors) &&
            TSR_LIST_APPEND(&reader->faces.uvs, &from->uvs) &&
            TSR_LIST_APPEND(&reader->faces.points, &from->points) &&
            TSR_LIST_APPEND(&reader->faces.textures, &from->textures)) ||
           tsr_fail_memory(reader->err);
}

bool tsr_ply_read_in_pieces(ply_reader *reader, const ply_element *element, ply_range_reader *read,
                            const void *context) {
    const size_t count = (element->count + RECORDS_PER_PIECE - 1) / RECORDS_PER_PIECE;
    const int threads = reader->source->options->threads;
    reader->record = 0;
    /* Where a record that has no line or fixed size starts is known only once those before it are read. */
    if (count == 1 || threads == 1 || reader->ignores_lines ||
        (reader->encoding != PLY_TEXT && element->list_count))
        return read(reader, element, element->count, context);

    piece *pieces = tsr_alloc(count, sizeof *pieces);
    if (!pieces) return tsr_fail_memory(reader->err);
#pragma omp parallel num_threads(threads)
#pragma omp single
    for (size_t i = 0; i < count; i++) {
        piece *p = &pieces[i];
        const size_t first = i * RECORDS_PER_PIECE, end = TSR_MIN(first + RECORDS_PER_PIECE, element->count);
        p->reader = (ply_reader){.source = reader->source,
                                 .err = &p->err,
                                 .at = reader->at,
                                 .encoding = reader->encoding,
                                 .record = first,
                                 .geometry = reader->geometry,
                                 .is_cloud = reader->is_cloud};
#pragma omp task firstprivate(p, end)
        p->ok = read(&p->reader, element, end, context);
        skip_records(reader, element, end - first);
    }
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        ok = ok && merge(reader, &pieces[i]);
        tsr_ply_free_reader(&pieces[i].reader);
    }
    tsr_free(pieces);
    return ok;
}
