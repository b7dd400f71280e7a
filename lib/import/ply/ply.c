#include "import/ply/ply.h"

#include "import/ply/reader.h"

typedef bool element_reader(ply_reader *reader, const ply_element *element);

static bool skip_element(ply_reader *reader, const ply_element *element) {
    for (reader->record = 0; reader->record < element->count; reader->record++)
        if (!tsr_ply_read_record(reader, element)) return false;
    return true;
}

static bool has_element(const ply_reader *reader, ply_kind kind) {
    for (size_t i = 0; i < reader->elements.count; i++)
        if (reader->elements.items[i].count && reader->elements.items[i].kind == kind) return true;
    return false;
}

/* Beside faces, edges only repeat their sides. */
static element_reader *reader_of(const ply_element *element, bool has_faces) {
    if (element->kind == PLY_EDGES && !has_faces && tsr_ply_has_all(element, PLY_EDGE_START, PLY_EDGE_END))
        return tsr_ply_read_edges;
    if (element->kind == PLY_VERTICES) return tsr_ply_read_vertices;
    if (element->kind == PLY_FACES) return tsr_ply_read_faces;
    if (element->kind == PLY_STRIPS) return tsr_ply_read_strips;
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
    const bool has_faces = has_element(reader, PLY_FACES) || has_element(reader, PLY_STRIPS);
    reader->is_cloud = !has_faces && !has_element(reader, PLY_EDGES);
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
    tsr_free(reader->faces.points.items);
}

/* Most text has a line for each record, which lets threads share it and survives a spare value. For the
 * rest every number must be accounted for, or else the first complaint stands. */
static bool read_body_across_lines(ply_reader *reader) {
    tsr_error unused, *err = reader->err;
    tsr_ply_free_reader(reader);
    *reader =
        (ply_reader){.source = reader->source, .arena = reader->arena, .err = &unused, .ignores_lines = true};
    const bool ok = tsr_ply_read_header(reader) && read_body(reader);
    reader->err = err;
    return ok;
}

static bool read_model(ply_reader *reader) {
    if (!tsr_ply_read_header(reader)) return fail_in_line(reader);
    if (reader->source->options->only_lists_files && !reader->texture_files.count) return true;
    return (read_body(reader) || (reader->encoding == PLY_TEXT && read_body_across_lines(reader))) &&
           tsr_ply_add_model(reader);
}

bool tsr_ply_read(const tsr_source *source, tsr_model *model, tsr_error *err) {
    ply_reader reader = {.source = source, .arena = &model->arena, .err = err};
    const bool ok = read_model(&reader);
    tsr_ply_free_reader(&reader);
    return ok;
}
