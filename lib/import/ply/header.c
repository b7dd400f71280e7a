#include "import/ply/reader.h"

#include "import/encoding.h"

#include <string.h>

enum { MOST_NAMES = 4 };

static const char *const TYPE_NAMES[][MOST_NAMES] = {
    [PLY_INT8] = {"char", "int8"},
    [PLY_UINT8] = {"uchar", "uint8", "byte"},
    [PLY_INT16] = {"short", "int16"},
    [PLY_UINT16] = {"ushort", "uint16"},
    [PLY_INT32] = {"int", "int32", "long"},
    [PLY_UINT32] = {"uint", "uint32", "ulong"},
    [PLY_INT64] = {"int64"},
    [PLY_UINT64] = {"uint64"},
    [PLY_FLOAT32] = {"float", "float32"},
    [PLY_FLOAT64] = {"double", "float64"},
};

static const char *const ROLE_NAMES[PLY_ROLE_COUNT][MOST_NAMES] = {
    [PLY_X] = {"x"},
    [PLY_Y] = {"y"},
    [PLY_Z] = {"z"},
    [PLY_NX] = {"nx", "normal_x"},
    [PLY_NY] = {"ny", "normal_y"},
    [PLY_NZ] = {"nz", "normal_z"},
    [PLY_U] = {"s", "u", "texture_u", "texture_s"},
    [PLY_V] = {"t", "v", "texture_v", "texture_t"},
    [PLY_RED] = {"red", "r", "diffuse_red", "f_dc_0"},
    [PLY_GREEN] = {"green", "g", "diffuse_green", "f_dc_1"},
    [PLY_BLUE] = {"blue", "b", "diffuse_blue", "f_dc_2"},
    [PLY_ALPHA] = {"alpha", "a", "diffuse_alpha"},
    [PLY_TEXTURE] = {"texnumber"},
    [PLY_EDGE_START] = {"vertex1"},
    [PLY_EDGE_END] = {"vertex2"},
    [PLY_CORNERS] = {"vertex_indices", "vertex_index", "vertex_ids", "indices"},
    [PLY_CORNER_UVS] = {"texcoord"},
};

static const char *const KIND_NAMES[PLY_OTHER][MOST_NAMES] = {
    [PLY_VERTICES] = {"vertex", "vertices"},
    [PLY_FACES] = {"face", "faces", "polygon", "triangle"},
    [PLY_STRIPS] = {"tristrips"},
    [PLY_EDGES] = {"edge", "edges"},
};

/* The row that holds the word, or TSR_NONE. */
static int look_up(tsr_bytes word, const char *const names[][MOST_NAMES], int row_count) {
    for (int row = 0; row < row_count; row++)
        for (int i = 0; i < MOST_NAMES && names[row][i]; i++)
            if (tsr_word_is(word, names[row][i])) return row;
    return TSR_NONE;
}

const ply_property *tsr_ply_find(const ply_element *element, ply_role role) {
    for (size_t i = element->properties.count; i-- > 0;)
        if (element->properties.items[i].role == role) return &element->properties.items[i];
    return NULL;
}

bool tsr_ply_has_all(const ply_element *element, ply_role first, ply_role last) {
    for (ply_role role = first; role <= last; role++)
        if (!tsr_ply_find(element, role)) return false;
    return true;
}

static bool fail_word(const ply_reader *reader, const char *expected, tsr_bytes word) {
    return tsr_fail(reader->err, TSR_ERR_INVALID, "expected %s, found \"%.*s\"", expected,
                    TSR_QUOTED_WORD(word));
}

static bool read_format(ply_reader *reader, tsr_bytes line) {
    const tsr_bytes word = tsr_text_take_word(&line);
    const bool is_little = tsr_word_is(word, "binary_little_endian");
    if (is_little || tsr_word_is(word, "binary_big_endian"))
        reader->encoding =
            is_little == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) ? PLY_NATIVE_ORDER : PLY_SWAPPED_ORDER;
    else if (!tsr_word_is(word, "ascii"))
        return fail_word(reader, "ascii, binary_little_endian or binary_big_endian", word);
    return true;
}

static bool read_element(ply_reader *reader, tsr_bytes line) {
    const tsr_bytes name = tsr_text_take_word(&line), word = tsr_text_take_word(&line);
    double count;
    if (!tsr_word_to_number(word, &count) || !(count >= 0 && count < 0x1p53) || count != floor(count))
        return fail_word(reader, "the element's count", word);
    const int kind = look_up(name, KIND_NAMES, PLY_OTHER);
    const ply_element element = {name, kind == TSR_NONE ? PLY_OTHER : (ply_kind)kind, (size_t)count};
    return TSR_LIST_PUSH(&reader->elements, element) || tsr_fail_memory(reader->err);
}

static bool read_type(const ply_reader *reader, tsr_bytes word, ply_type *type) {
    const int found = look_up(word, TYPE_NAMES, TSR_COUNT_OF(TYPE_NAMES));
    if (found == TSR_NONE) return fail_word(reader, "a type such as uchar, int or float", word);
    *type = (ply_type)found;
    return true;
}

static bool read_property(ply_reader *reader, tsr_bytes line) {
    if (!reader->elements.count)
        return tsr_fail(reader->err, TSR_ERR_INVALID, "a property comes before any element");
    ply_element *element = &reader->elements.items[reader->elements.count - 1];
    tsr_bytes word = tsr_text_take_word(&line);
    ply_property property = {.is_list = tsr_word_is(word, "list"), .offset = element->least_size};
    if (property.is_list) {
        if (!read_type(reader, tsr_text_take_word(&line), &property.count_type)) return false;
        word = tsr_text_take_word(&line);
    }
    if (!read_type(reader, word, &property.type)) return false;
    const tsr_bytes name = tsr_text_take_word(&line);
    const int role = look_up(name, ROLE_NAMES, PLY_ROLE_COUNT);
    property.is_harmonic = tsr_word_is(name, "f_dc_0");
    /* Neither a colour nor a length is ever negative. */
    if (role >= PLY_RED && role <= PLY_ALPHA && property.type == PLY_INT8) property.type = PLY_UINT8;
    if (property.count_type == PLY_INT8) property.count_type = PLY_UINT8;
    property.role = role == TSR_NONE || (role > PLY_UNUSED) != property.is_list ? PLY_UNUSED : (ply_role)role;
    element->least_size += ply_size_of(property.is_list ? property.count_type : property.type);
    element->list_count += property.is_list;
    return TSR_LIST_PUSH(&element->properties, property) || tsr_fail_memory(reader->err);
}

static bool read_comment(ply_reader *reader, tsr_bytes line) {
    if (!tsr_word_is(tsr_text_take_word(&line), "texturefile") || !tsr_text_as_name(line).size) return true;
    return TSR_LIST_PUSH(&reader->texture_files, tsr_text_as_name(line)) || tsr_fail_memory(reader->err);
}

bool tsr_ply_read_header(ply_reader *reader) {
    tsr_bytes *unread = &reader->at.unread;
    *unread = tsr_text_without_byte_order_mark(reader->source->contents);
    tsr_bytes line = {0};
    tsr_ply_take_filled_line(&reader->at, &line);
    if (!tsr_word_is(tsr_text_take_word(&line), "ply"))
        return tsr_fail(reader->err, TSR_ERR_INVALID, "not a PLY file: it does not start with \"ply\"");
    const bool lines_end_in_cr = unread->data[-1] == '\r' && unread->size && unread->data[0] != '\r';

    for (bool ok = true; unread->size;) {
        reader->at.line++;
        line = tsr_text_take_line(unread);
        /* Any other line is a comment, with or without the keyword. */
        const tsr_bytes keyword = tsr_text_take_word(&line);
        const bool is_property = tsr_word_is(keyword, "property");
        if (!tsr_text_check_spaces(is_property || tsr_word_is(keyword, "element") ? line : keyword,
                                   reader->err))
            return false;
        if (keyword.size && keyword.data[0] == '[')
            return fail_word(reader, "element, property or comment", keyword);
        if (tsr_word_is(keyword, "format")) ok = read_format(reader, line);
        if (tsr_word_is(keyword, "element")) ok = read_element(reader, line);
        if (is_property) ok = read_property(reader, line);
        if (tsr_word_is(keyword, "comment")) ok = read_comment(reader, line);
        if (!ok) return false;
        if (!tsr_word_is(keyword, "end_header")) continue;
        /* After a lone CR, a byte that looks like LF is already data. */
        if (lines_end_in_cr && !memcmp(unread->data - 2, "\r\n", 2))
            *unread = (tsr_bytes){unread->data - 1, unread->size + 1};
        return true;
    }
    return tsr_fail(reader->err, TSR_ERR_INVALID, "the file is cut short: there is no end_header");
}
