#include "import/ply/reader.h"

#include <string.h>

static uint64_t load_bits(const uint8_t *bytes, size_t size, bool swapped) {
    uint16_t two;
    uint32_t four;
    uint64_t eight;
    switch (size) {
    case 1: return bytes[0];
    case 2: memcpy(&two, bytes, 2); return swapped ? __builtin_bswap16(two) : two;
    case 4: memcpy(&four, bytes, 4); return swapped ? __builtin_bswap32(four) : four;
    default: memcpy(&eight, bytes, 8); return swapped ? __builtin_bswap64(eight) : eight;
    }
}

static double to_number(uint64_t bits, ply_type type) {
    const union {
        uint32_t bits;
        float number;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double number;
    } wide = {bits};
    switch (type) {
    case PLY_INT8: return (int8_t)bits;
    case PLY_INT16: return (int16_t)bits;
    case PLY_INT32: return (int32_t)bits;
    case PLY_INT64: return (double)(int64_t)bits;
    case PLY_FLOAT32: return narrow.number;
    case PLY_FLOAT64: return wide.number;
    default: return (double)bits;
    }
}

static bool fail_cut_short(const ply_reader *reader) {
    return tsr_fail(reader->err, TSR_ERR_INVALID, "the file is cut short");
}

static inline bool take_value(const ply_reader *reader, tsr_bytes *from, ply_type type, double *value) {
    if (reader->encoding == PLY_TEXT)
        return tsr_text_take_number(from, value) || tsr_text_fail_number(*from, reader->err);
    const size_t size = ply_size_of(type);
    if (from->size < size) return fail_cut_short(reader);
    *value = to_number(load_bits(from->data, size, reader->encoding == PLY_SWAPPED_ORDER), type);
    *from = tsr_bytes_after(*from, size);
    return true;
}

static bool take_list(ply_reader *reader, tsr_bytes *from, const ply_property *property) {
    double length;
    if (!take_value(reader, from, property->count_type, &length)) return false;
    if (!(length >= 0 && length < 0x1p53) || length != (double)(int64_t)length)
        return tsr_fail(reader->err, TSR_ERR_INVALID, "%g is not the length of a list", length);
    ply_list *list = &reader->lists[property->role - PLY_UNUSED];
    list->count = 0;
    for (int64_t left = (int64_t)length; left > 0; left--) {
        double value;
        if (!take_value(reader, from, property->type, &value)) return false;
        if (!TSR_LIST_PUSH(list, value)) return tsr_fail_memory(reader->err);
    }
    return true;
}

bool tsr_ply_take_filled_line(ply_cursor *at, tsr_bytes *line) {
    while (at->unread.size) {
        at->line++;
        *line = tsr_text_skip_spaces(tsr_text_take_line(&at->unread));
        if (!line->size || line->data[0] == '#') continue;
        tsr_bytes words = *line;
        if (line->data[0] <= '9' || !tsr_word_is(tsr_text_take_word(&words), "comment")) return true;
    }
    return false;
}

/* After a face, three or four may be a colour that the header forgot. Others show that its count is wrong. */
static bool check_spare_values(const ply_reader *reader, tsr_bytes rest) {
    size_t count = 0;
    for (double unused; tsr_text_take_number(&rest, &unused);)
        count++;
    const size_t corner_count = reader->lists[PLY_CORNERS - PLY_UNUSED].count;
    return !count || ((count == 3 || count == 4) && corner_count >= 3) ||
           tsr_fail(reader->err, TSR_ERR_INVALID,
                    "the line promises %zu corners, and has %zu numbers too many", corner_count, count);
}

bool tsr_ply_read_record(ply_reader *reader, const ply_element *element) {
    tsr_bytes values = reader->at.unread;
    if (ply_has_lines(reader) && !tsr_ply_take_filled_line(&reader->at, &values))
        return fail_cut_short(reader);
    for (size_t i = 0; i < element->properties.count; i++) {
        const ply_property *property = &element->properties.items[i];
        if (ply_has_lines(reader) && property->is_list && property->role == PLY_UNUSED &&
            !tsr_text_skip_spaces(values).size)
            continue;
        if (property->is_list
                ? !take_list(reader, &values, property)
                : !take_value(reader, &values, property->type, &reader->scalars[property->role]))
            return false;
    }
    if (!ply_has_lines(reader)) reader->at.unread = values;
    return !ply_has_lines(reader) || !values.size || element->kind != PLY_FACES ||
           check_spare_values(reader, values);
}

bool tsr_ply_check_room(const ply_reader *reader, const ply_element *element) {
    const size_t least_size = reader->encoding == PLY_TEXT ? element->properties.count : element->least_size;
    if (element->count <= reader->at.unread.size / least_size) return true;
    return tsr_fail(reader->err, TSR_ERR_INVALID,
                    "the file is cut short: the header promises %zu of \"%.*s\", but only %zu bytes are left",
                    element->count, TSR_QUOTED_WORD(element->name), reader->at.unread.size);
}
