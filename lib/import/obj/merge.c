#include "import/obj/reader.h"

#include "base/limit.h"
#include "geometry/normals.h"

#include <stdlib.h>

/* Statements that change nothing in a picture of polygons. */
static const char *const HARMLESS[] = {
    "bevel",      "bmat", "c_interp", "con",  "cstype",    "ctech", "curv2",  "d_interp",
    "deg",        "end",  "hole",     "lod",  "maplib",    "mg",    "parm",   "scrv",
    "shadow_obj", "sp",   "stech",    "step", "trace_obj", "trim",  "usemap", "vp",
};

static bool number_name(tsr_names *names, const char *name, int *number) {
    tsr_name *entry = tsr_names_enter(names, name);
    if (entry && entry->uses == 1) entry->index = (int)names->entries.count - 1;
    if (entry) *number = entry->index;
    return entry != NULL;
}

/* Gives the state in force to the piece's primitives from `done` up to `counts`. */
static bool add_runs(obj_reader *reader, size_t done[OBJ_PRIMITIVE_TYPES],
                     const size_t counts[OBJ_PRIMITIVE_TYPES]) {
    const char *node = reader->group ? reader->group : reader->object ? reader->object : "";
    for (int type = 0; type < OBJ_PRIMITIVE_TYPES; type++) {
        if (counts[type] == done[type]) continue;
        obj_run run = {.material = TSR_NONE,
                       .type = (tsr_primitive_type)type,
                       .smoothing_group = reader->smoothing_group,
                       .first =
                           reader->data.indices[obj_list_of((tsr_primitive_type)type)].count + done[type],
                       .count = counts[type] - done[type]};
        done[type] = counts[type];
        if (!number_name(&reader->nodes, node, &run.node) ||
            (reader->material && !number_name(&reader->materials, reader->material, &run.material)) ||
            !TSR_LIST_PUSH(&reader->runs, run))
            return false;
    }
    return true;
}

/* `none` is what exporters write for no name. */
static bool set_name(const obj_reader *reader, tsr_bytes text, const char *none, const char **name,
                     tsr_error *err) {
    text = tsr_text_as_name(text);
    *name = NULL;
    if (!text.size || tsr_word_is(text, none)) return true;
    *name = tsr_text_keep(reader->source->scratch, text);
    return *name || tsr_fail_memory(err);
}

static uint32_t to_smoothing_group(tsr_bytes text) {
    double number = 1;
    const tsr_bytes word = tsr_text_take_word(&text);
    if (tsr_word_is(word, "off") || (tsr_word_to_number(word, &number) && number == 0)) return TSR_FLAT_GROUP;
    return number >= 1 && number < TSR_FLAT_GROUP ? (uint32_t)number : 1;
}

static bool pass_over(const obj_reader *reader, tsr_bytes keyword, tsr_error *err) {
    for (size_t i = 0; i < TSR_COUNT_OF(HARMLESS); i++)
        if (tsr_word_is(keyword, HARMLESS[i])) return true;
    if (tsr_word_is(keyword, "surf"))
        return tsr_fail(err, TSR_ERR_UNSUPPORTED,
                        "free-form surfaces cannot be drawn; export the model as polygons");
    /* These are the remains of a vertex or face, without which the picture would be wrong. */
    if (!tsr_text_check_spaces(keyword, err)) return false;
    const bool has_letter = (keyword.data[0] | ' ') == 'v' || (keyword.data[0] | ' ') == 'f';
    if (keyword.size > has_letter && strchr("0123456789+-.,[", keyword.data[has_letter]))
        return tsr_fail(err, TSR_ERR_INVALID,
                        "expected a keyword such as v or f, and a space; found \"%.*s\"",
                        TSR_QUOTED_WORD(keyword));
    return tsr_source_warn(reader->source, err, "%s: lines that start with \"%.*s\" are ignored",
                           reader->source->path, TSR_QUOTED_WORD(keyword));
}

/* Eight hexadecimal digits for each vertex: a mask, red, green and blue. */
static bool add_paint(obj_floats *paint, tsr_bytes line) {
    enum { DIGITS = 8 };
    for (tsr_bytes word = tsr_text_take_word(&line); word.size >= DIGITS;
         word = tsr_bytes_after(word, DIGITS)) {
        char digits[DIGITS + 1] = {0}, *end;
        const unsigned long value = strtoul(memcpy(digits, word.data, DIGITS), &end, 16);
        if (*end) break;
        for (int shift = 16; shift >= 0; shift -= 8)
            if (!TSR_LIST_PUSH(paint, (float)(value >> shift & 255) / 255)) return false;
        if (!TSR_LIST_PUSH(paint, 1)) return false;
    }
    return true;
}

static bool obey(obj_reader *reader, const obj_statement *statement, tsr_piece *piece) {
    const tsr_bytes keyword = statement->keyword, rest = statement->rest;
    tsr_error *err = &piece->err;
    piece->at = keyword.data;
    if (tsr_word_is(keyword, "usemtl")) return set_name(reader, rest, "(null)", &reader->material, err);
    if (tsr_word_is(keyword, OBJ_PAINT)) return add_paint(&reader->paint, rest) || tsr_fail_memory(err);
    if (tsr_word_is(keyword, "g")) return set_name(reader, rest, "default", &reader->group, err);
    if (tsr_word_is(keyword, "o")) {
        reader->group = NULL;
        return set_name(reader, rest, "", &reader->object, err);
    }
    if (tsr_word_is(keyword, "s")) {
        reader->smoothing_group = to_smoothing_group(rest);
        return true;
    }
    if (!tsr_word_is(keyword, "mtllib")) return pass_over(reader, keyword, err);
    obj_library library = {.place = tsr_piece_place(piece)};
    return set_name(reader, rest, "", &library.names, err) &&
           (!library.names || TSR_LIST_PUSH(&reader->libraries, library) || tsr_fail_memory(err));
}

static bool obey_statements(obj_reader *reader, tsr_piece *piece) {
    const obj_piece *state = piece->state;
    size_t done[OBJ_PRIMITIVE_TYPES] = {0}, all[OBJ_PRIMITIVE_TYPES];
    for (size_t i = 0; i < state->statements.count; i++) {
        const obj_statement *statement = &state->statements.items[i];
        if (!add_runs(reader, done, statement->index_counts)) return tsr_fail_memory(&piece->err);
        if (!obey(reader, statement, piece)) return false;
    }
    for (int type = 0; type < OBJ_PRIMITIVE_TYPES; type++)
        all[type] = state->data.indices[obj_list_of((tsr_primitive_type)type)].count;
    return add_runs(reader, done, all) || tsr_fail_memory(&piece->err);
}

/* A UV or normal from before the first is absent. */
static bool resolve_relative(const obj_data *before, tsr_piece *piece) {
    obj_piece *state = piece->state;
    const obj_extreme lowest = state->lowest[OBJ_POSITION];
    if (lowest.index + (int64_t)obj_count(before, OBJ_POSITION) < 0) {
        piece->at = piece->bytes.data + (lowest.place - piece->offset);
        return tsr_fail(&piece->err, TSR_ERR_INVALID, "a negative index reaches back past the first vertex");
    }
    for (int i = 0; i < OBJ_INDEX_LISTS; i++) {
        const int64_t first =
            (int64_t)obj_count(before, i < OBJ_ATTRIBUTES ? (obj_attribute)i : OBJ_POSITION);
        const obj_indices *list = &state->data.indices[i];
        for (size_t k = 0; k < list->count; k++) {
            if (list->items[k] <= TSR_MAX_VERTICES || list->items[k] == OBJ_ABSENT) continue;
            const int64_t index = first + list->items[k] - OBJ_RELATIVE;
            list->items[k] = index < 0 ? OBJ_ABSENT : (uint32_t)index;
        }
    }
    return true;
}

static bool append(obj_data *whole, obj_data *part) {
    const size_t corner_count = whole->indices[OBJ_POSITION].count;
    for (size_t i = 0; i < part->polygons.count; i++)
        part->polygons.items[i].first_triangle += (uint32_t)(corner_count / 3);
    for (int i = 0; i < OBJ_ATTRIBUTES; i++) {
        if (part->highest[i].index > whole->highest[i].index) whole->highest[i] = part->highest[i];
        if (part->indices[i].count && !tsr_obj_pad_indices(&whole->indices[i], corner_count)) return false;
    }
    for (int i = 0; i < OBJ_INDEX_LISTS; i++)
        if (!TSR_LIST_APPEND(&whole->indices[i], &part->indices[i])) return false;
    return (!part->colors.count || tsr_obj_pad_colors(&whole->colors, 4 * obj_count(whole, OBJ_POSITION))) &&
           TSR_LIST_APPEND(&whole->colors, &part->colors) &&
           TSR_LIST_APPEND(&whole->positions, &part->positions) && TSR_LIST_APPEND(&whole->uvs, &part->uvs) &&
           TSR_LIST_APPEND(&whole->normals, &part->normals) &&
           TSR_LIST_APPEND(&whole->polygons, &part->polygons);
}

static bool check_limits(const obj_data *data, tsr_error *err) {
    for (int i = 0; i < OBJ_ATTRIBUTES; i++)
        if (obj_count(data, (obj_attribute)i) > TSR_MAX_VERTICES)
            return tsr_fail(err, TSR_ERR_LIMIT, "more than %d vertices", TSR_MAX_VERTICES);
    for (int type = 0; type < OBJ_PRIMITIVE_TYPES; type++)
        if (data->indices[obj_list_of((tsr_primitive_type)type)].count / (3 - type) > TSR_MAX_PRIMITIVES)
            return tsr_fail(err, TSR_ERR_LIMIT, "more than %d triangles, lines or points",
                            TSR_MAX_PRIMITIVES);
    return true;
}

bool tsr_obj_merge(void *whole, tsr_piece *piece) {
    obj_reader *reader = whole;
    obj_piece *state = piece->state;
    return (!state->has_relative || resolve_relative(&reader->data, piece)) &&
           obey_statements(reader, piece) &&
           (!state->has_short_face ||
            tsr_source_warn(reader->source, &piece->err, "%s: faces with fewer than 3 corners are ignored",
                            reader->source->path)) &&
           (append(&reader->data, &state->data) || tsr_fail_memory(&piece->err)) &&
           check_limits(&reader->data, &piece->err);
}
