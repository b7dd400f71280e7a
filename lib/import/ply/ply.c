#include "import/ply/ply.h"

#include "base/limit.h"
#include "geometry/normals.h"
#include "import/ply/reader.h"

#include <string.h>

typedef bool element_reader(ply_reader *reader, const ply_element *element);

static bool skip_element(ply_reader *reader, const ply_element *element) {
    for (reader->record = 0; reader->record < element->count; reader->record++)
        if (!tsr_ply_read_record(reader, element)) return false;
    return true;
}

static element_reader *reader_of(const ply_element *element) {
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
    const tsr_bytes word = tsr_text_take_word(&rest);
    double number;
    if (is_text ? !tsr_word_to_number(word, &number)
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
    for (size_t i = 0; i < reader->elements.count; i++) {
        const ply_element *element = &reader->elements.items[i];
        if (!element->count || !element->properties.count) continue;
        element_reader *read = reader_of(element);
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
    return !faces_wait || read_element(reader, faces, reader_of(faces));
}

/* Replaces *values, unless it is NULL, with an array of `count` corners' values. Corner i takes
 * entry picks[i], or without `picks` entry i / repeats. */
static bool spread(const ply_reader *reader, float **values, size_t width, const uint32_t *picks,
                   size_t repeats) {
    if (!*values) return true;
    const size_t count = 3 * (size_t)reader->geometry.primitive_count;
    float *spread_values = tsr_arena_adopt(reader->arena, tsr_alloc(count, width * sizeof **values));
    if (!spread_values) return tsr_fail_memory(reader->err);
    for (size_t i = 0; i < count; i++)
        memcpy(spread_values + i * width, *values + (picks ? picks[i] : i / repeats) * width,
               width * sizeof **values);
    *values = spread_values;
    return true;
}

/* Colours and UVs that belong to faces need a vertex for each corner. */
static bool apply_face_attributes(ply_reader *reader) {
    tsr_geometry *geometry = &reader->geometry;
    const bool has_colors = reader->face_colors.count, has_uvs = reader->face_uvs.count;
    if (!has_colors && !has_uvs) return true;
    if (geometry->primitive_count > TSR_MAX_VERTICES / 3)
        return tsr_fail(reader->err, TSR_ERR_LIMIT, "more than %d vertices", TSR_MAX_VERTICES);
    if (has_colors) geometry->colors = reader->face_colors.items;
    if (has_uvs) geometry->uvs[0] = reader->face_uvs.items;
    if (!spread(reader, &geometry->positions, 3, geometry->indices, 1) ||
        !spread(reader, &geometry->normals, 3, geometry->indices, 1) ||
        !spread(reader, &geometry->colors, 4, has_colors ? NULL : geometry->indices, 3) ||
        !spread(reader, &geometry->uvs[0], 2, has_uvs ? NULL : geometry->indices, 1))
        return false;
    geometry->vertex_count = 3 * geometry->primitive_count;
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        geometry->indices[i] = i;
    return true;
}

static bool finish_model(ply_reader *reader, tsr_model *model) {
    tsr_geometry *geometry = &reader->geometry;
    if (!geometry->vertex_count) return tsr_fail(reader->err, TSR_ERR_INVALID, "the model has no vertices");
    if (!reader->indices.count)
        return tsr_fail(reader->err, TSR_ERR_UNSUPPORTED,
                        "the model has no faces, and points cannot be drawn");
    geometry->primitive_count = (uint32_t)(reader->indices.count / 3);
    geometry->indices = tsr_arena_adopt(reader->arena, reader->indices.items);
    reader->indices.items = NULL;
    if (!geometry->indices) return tsr_fail_memory(reader->err);

    /* The file is no longer needed, and making normals is when most memory is in use. */
    tsr_arena_free(reader->source->scratch);
    const tsr_model_options *options = reader->source->options;
    return (geometry->normals || tsr_geometry_add_normals(geometry, options->crease, options->threads,
                                                          reader->arena, reader->err)) &&
           apply_face_attributes(reader) &&
           tsr_source_add_geometry(reader->source, geometry, model, reader->err);
}

static void free_reader(ply_reader *reader) {
    for (size_t i = 0; i < reader->elements.count; i++)
        tsr_free(reader->elements.items[i].properties.items);
    for (size_t i = 0; i < TSR_COUNT_OF(reader->lists); i++)
        tsr_free(reader->lists[i].items);
    tsr_free(reader->elements.items);
    tsr_free(reader->indices.items);
    tsr_free(reader->face_colors.items);
    tsr_free(reader->face_uvs.items);
}

bool tsr_ply_read(const tsr_source *source, tsr_model *model, tsr_error *err) {
    ply_reader reader = {.source = source, .arena = &model->arena, .err = err};
    const bool ok = (tsr_ply_read_header(&reader) || fail_in_line(&reader)) && read_body(&reader) &&
                    (finish_model(&reader, model) || fail_in_file(&reader));
    free_reader(&reader);
    return ok;
}
