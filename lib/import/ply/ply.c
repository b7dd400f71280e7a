#include "import/ply/ply.h"

#include "import/ply/reader.h"

typedef bool element_reader(ply_reader *reader, const ply_element *element);

static bool skip_element(ply_reader *reader, const ply_element *element) {
    for (reader->record = 0; reader->record < element->count; reader->record++)
        if (!tsr_ply_read_record(reader, element)) return false;
    return true;
}

static bool has_element(const ply_reader *reader, const char *name) {
    for (size_t i = 0; i < reader->elements.count; i++)
        if (reader->elements.items[i].count && tsr_word_is(reader->elements.items[i].name, name)) return true;
    return false;
}

/* Beside faces, edges only repeat their sides. */
static element_reader *reader_of(const ply_element *element, bool has_faces) {
    if (tsr_word_is(element->name, "edge") && !has_faces &&
        tsr_ply_has_all(element, PLY_EDGE_START, PLY_EDGE_END))
        return tsr_ply_read_edges;
    if (tsr_word_is(element->name, "vertex")) return tsr_ply_read_vertices;
    if (tsr_word_is(element->name, "face")) return tsr_ply_read_faces;
    if (tsr_word_is(element->name, "tristrips")) return tsr_ply_read_strips;
    return skip_element;
}

static bool fail_in_file(const ply_reader *reader) {
    return tsr_fail_in(reader->err, "%s", reader->source->path);
}

static bool fail_in_line(const ply_reader *reader) {
    return tsr_fail_in(reader->err, "%s:%zu", reader->source->path, reader->at.line);
}

static bool read_element(ply_reader *reader, const ply_element *element, element_reader *read) {
    reader->record = SIZE_MAX;
    if (tsr_ply_check_room(reader, element) && read(reader, element)) return true;
    if (reader->record == SIZE_MAX) return fail_in_file(reader);
    tsr_error_prefix(reader->err, "%.*s %zu", TSR_QUOTED_WORD(element->name), reader->record);
    return reader->encoding == PLY_TEXT ? fail_in_line(reader) : fail_in_file(reader);
}

/* Whole records after the last one mean that a count is too low, and that some would go undrawn. */
static bool check_end(ply_reader *reader, const ply_element *last) {
    tsr_bytes rest = reader->at.unread;
    const bool is_text = reader->encoding == PLY_TEXT;
    double number;
    if (is_text ? !tsr_text_take_number(&rest, &number)
                : reader->at.unread.size < last->least_size + last->list_count * 3 * sizeof(uint32_t))
        return true;
    return tsr_fail(reader->err, TSR_ERR_INVALID,
                    "%s: the file goes on after the %zu of \"%.*s\" that the header promises",
                    reader->source->path, last->count, TSR_QUOTED_WORD(last->name));
}

/* Faces are read last, wherever they stand, because cutting them needs the vertices. */
static bool read_body(ply_reader *reader) {
    const ply_element *faces = NULL, *last = NULL;
    ply_cursor faces_start = {0};
    bool faces_wait = false;
    const bool has_faces = has_element(reader, "face") || has_element(reader, "tristrips");
    reader->is_cloud = !has_faces && !has_element(reader, "edge");
    for (size_t i = 0; i < reader->elements.count; i++) {
        const ply_element *element = &reader->elements.items[i];
        if (!element->count || !element->properties.count) continue;
        element_reader *read = reader_of(element, has_faces);
        const bool is_vertices = read == tsr_ply_read_vertices, has_vertices = reader->geometry.positions;
        if (read != skip_element && (is_vertices ? has_vertices : faces != NULL))
            return tsr_fail(reader->err, TSR_ERR_UNSUPPORTED, "%s: more than one element holds %s",
                            reader->source->path, is_vertices ? "vertices" : "faces");
        if (read != skip_element && !is_vertices) {
            faces = element;
            faces_start = reader->at;
            faces_wait = !has_vertices;
            if (faces_wait) read = skip_element;
        }
        if (!read_element(reader, element, read)) return false;
        last = element;
    }
    if (last && !check_end(reader, last)) return false;
    reader->at = faces_start;
    return !faces_wait || read_element(reader, faces, reader_of(faces, has_faces));
}

void tsr_ply_free_reader(ply_reader *reader) {
    for (size_t i = 0; i < reader->elements.count; i++)
        tsr_free(reader->elements.items[i].properties.items);
    for (size_t i = 0; i < TSR_COUNT_OF(reader->lists); i++)
        tsr_free(reader->lists[i].items);
    tsr_free(reader->elements.items);
    tsr_free(reader->texture_files.items);
    tsr_free(reader->faces.indices.items);
    tsr_free(reader->faces.colors.items);
    tsr_free(reader->faces.uvs.items);
    tsr_free(reader->faces.textures.items);
}

bool tsr_ply_read(const tsr_source *source, tsr_model *model, tsr_error *err) {
    ply_reader reader = {.source = source, .arena = &model->arena, .err = err};
    bool ok = tsr_ply_read_header(&reader) || fail_in_line(&reader);
    if (!source->options->only_lists_files || reader.texture_files.count)
        ok = ok && read_body(&reader) && tsr_ply_add_model(&reader);
    tsr_ply_free_reader(&reader);
    return ok;
}
