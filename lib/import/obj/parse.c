#include "import/obj/reader.h"

#include "base/limit.h"
#include "import/encoding.h"

#include <float.h>

enum { MOST_NUMBERS = 7 };

bool tsr_obj_pad_indices(obj_indices *list, size_t count) {
    if (!TSR_LIST_RESERVE(list, count)) return false;
    while (list->count < count)
        list->items[list->count++] = OBJ_ABSENT;
    return true;
}

bool tsr_obj_pad_colors(obj_floats *colors, size_t count) {
    if (!TSR_LIST_RESERVE(colors, count)) return false;
    while (colors->count < count)
        colors->items[colors->count++] = 0;
    return true;
}

static bool is_over(tsr_bytes line) {
    line = tsr_text_skip_spaces(line);
    return !line.size || line.data[0] == '#';
}

/* Returns how many numbers the line has, up to MOST_NUMBERS, or -1. */
static int take_numbers(tsr_bytes line, int fewest, bool must_be_finite, double *numbers, tsr_error *err) {
    int count = 0;
    while (count < MOST_NUMBERS && line.size) {
        const tsr_bytes before = line;
        if (tsr_text_take_number(&line, &numbers[count])) {
            if (!(fabs(numbers[count]) <= FLT_MAX)) {
                if (must_be_finite && count < fewest) return tsr_text_fail_number(before, err), -1;
                numbers[count] = 0;
            }
            count++;
            continue;
        }
        if (is_over(line)) break;
        const tsr_bytes word = tsr_text_take_word(&line);
        const uint8_t *mark = memchr(word.data, '#', word.size);
        if (mark && mark[-1] != '.') /* a comment with no space before it */
            line = (tsr_bytes){word.data, (size_t)(mark - word.data)};
        else if (!must_be_finite && (mark || memmem(word.data, word.size, "nan(", 4))) /* NaN on Windows */
            numbers[count++] = 0;
        else
            return tsr_text_fail_number(before, err), -1;
    }
    return count >= fewest ? count : (tsr_text_fail_number((tsr_bytes){line.data, 0}, err), -1);
}

static bool push_floats(obj_floats *list, const double *numbers, size_t count) {
    if (!TSR_LIST_RESERVE(list, list->count + count)) return false;
    for (size_t i = 0; i < count; i++)
        list->items[list->count++] = (float)numbers[i];
    return true;
}

/* x y z, perhaps with a weight, or with a colour after them. Until colours are made linear, alpha
 * tells which vertices have one. */
static bool parse_position(obj_data *data, tsr_bytes line, tsr_error *err) {
    double numbers[MOST_NUMBERS];
    const int count = take_numbers(line, 3, true, numbers, err);
    if (count < 0) return false;
    numbers[6] = 1;
    if (count >= 6 && (!tsr_obj_pad_colors(&data->colors, 4 * obj_count(data, OBJ_POSITION)) ||
                       !push_floats(&data->colors, numbers + 3, 4)))
        return tsr_fail_memory(err);
    if (!TSR_LIST_RESERVE(&data->positions, data->positions.count + 3)) return tsr_fail_memory(err);
    double *end = data->positions.items + data->positions.count;
    end[0] = numbers[0], end[1] = numbers[1], end[2] = numbers[2];
    data->positions.count += 3;
    return true;
}

static bool parse_uv(obj_data *data, tsr_bytes line, tsr_error *err) {
    double numbers[MOST_NUMBERS] = {0};
    if (take_numbers(line, 1, false, numbers, err) < 0) return false;
    numbers[1] = 1 - numbers[1];
    return push_floats(&data->uvs, numbers, 2) || tsr_fail_memory(err);
}

static bool parse_normal(obj_data *data, tsr_bytes line, tsr_error *err) {
    double numbers[MOST_NUMBERS];
    return take_numbers(line, 3, false, numbers, err) >= 0 &&
           (push_floats(&data->normals, numbers, 3) || tsr_fail_memory(err));
}

/* Moves past an integer, and gives 0 where there is none. Huge ones stay huge, but do not overflow. */
static inline int64_t take_integer(const uint8_t **at, const uint8_t *end) {
    const uint8_t *c = *at;
    const bool is_negative = c < end && *c == '-';
    c += is_negative || (c < end && *c == '+');
    int64_t value = 0;
    for (unsigned digit; c < end && (digit = *c - (unsigned)'0') < 10 && value < INT64_MAX / 16; c++)
        value = value * 10 + digit;
    *at = c;
    return is_negative ? -value : value;
}

/* An index that is out of range gives nonsense here, and is refused through the extremes. */
static inline uint32_t to_index(tsr_piece *piece, obj_attribute attribute, int64_t index) {
    obj_piece *state = piece->state;
    if (index > state->data.highest[attribute].index)
        state->data.highest[attribute] = (obj_extreme){index, tsr_piece_place(piece)};
    if (index >= 0) return index > TSR_MAX_VERTICES ? TSR_MAX_VERTICES : (uint32_t)(index - 1);
    index += (int64_t)obj_count(&state->data, attribute);
    if (index < state->lowest[attribute].index)
        state->lowest[attribute] = (obj_extreme){index, tsr_piece_place(piece)};
    state->has_relative = true;
    return OBJ_RELATIVE + (uint32_t)(index < -TSR_MAX_VERTICES ? -TSR_MAX_VERTICES : index);
}

static bool fail_corner(tsr_bytes line, tsr_error *err) {
    const tsr_bytes word = tsr_text_take_word(&line);
    return tsr_fail(err, TSR_ERR_INVALID,
                    "expected a corner such as 1, 1/2, 1//3 or 1/2/3, counted from 1; found \"%.*s\"",
                    TSR_QUOTED_WORD(word));
}

/* `line` starts at the corner. */
static inline bool take_corner(tsr_piece *piece, tsr_bytes *line, uint32_t corner[OBJ_ATTRIBUTES]) {
    const uint8_t *at = line->data, *end = at + line->size;
    corner[OBJ_POSITION] = to_index(piece, OBJ_POSITION, take_integer(&at, end));
    corner[OBJ_UV] = corner[OBJ_NORMAL] = OBJ_ABSENT;
    for (obj_attribute attribute = OBJ_UV; attribute <= OBJ_NORMAL && at < end && *at == '/'; attribute++) {
        at++;
        corner[attribute] = to_index(piece, attribute, take_integer(&at, end));
    }
    if (corner[OBJ_POSITION] == OBJ_ABSENT || (at<end && * at> ' ' && *at != '#'))
        return fail_corner(*line, &piece->err);
    *line = tsr_text_skip_spaces((tsr_bytes){at, (size_t)(end - at)});
    return true;
}

static inline bool add_triangle(obj_data *data, uint32_t corners[3][OBJ_ATTRIBUTES]) {
    const size_t before = data->indices[OBJ_POSITION].count;
    for (int attribute = 0; attribute < OBJ_ATTRIBUTES; attribute++) {
        if ((corners[0][attribute] & corners[1][attribute] & corners[2][attribute]) == OBJ_ABSENT) continue;
        obj_indices *list = &data->indices[attribute];
        if ((list->count < before && !tsr_obj_pad_indices(list, before)) ||
            !TSR_LIST_RESERVE(list, before + 3))
            return false;
        for (int i = 0; i < 3; i++)
            list->items[before + i] = corners[i][attribute];
        list->count = before + 3;
    }
    return true;
}

static bool parse_face(tsr_piece *piece, tsr_bytes line) {
    obj_data *data = &((obj_piece *)piece->state)->data;
    obj_polygon polygon = {.first_triangle = (uint32_t)(data->indices[OBJ_POSITION].count / 3)};
    uint32_t corners[3][OBJ_ATTRIBUTES];
    for (line = tsr_text_skip_spaces(line); line.size && line.data[0] != '#'; polygon.corner_count++) {
        if (polygon.corner_count > 2) memcpy(corners[1], corners[2], sizeof corners[1]);
        if (!take_corner(piece, &line, corners[polygon.corner_count < 2 ? polygon.corner_count : 2]))
            return false;
        if (polygon.corner_count >= 2 && !add_triangle(data, corners)) return tsr_fail_memory(&piece->err);
    }
    /* Some exporters write faces that have collapsed; at the very end, one means a broken file. */
    if (polygon.corner_count < 3 && line.data == piece->bytes.data + piece->bytes.size)
        return tsr_fail(&piece->err, TSR_ERR_INVALID,
                        "the file is cut short: a face has fewer than 3 corners");
    if (polygon.corner_count < 3) ((obj_piece *)piece->state)->has_short_face = true;
    return polygon.corner_count <= 3 || TSR_LIST_PUSH(&data->polygons, polygon) ||
           tsr_fail_memory(&piece->err);
}

static bool parse_strokes(tsr_piece *piece, tsr_bytes line, tsr_primitive_type type) {
    obj_indices *list = &((obj_piece *)piece->state)->data.indices[obj_list_of(type)];
    uint32_t corner[OBJ_ATTRIBUTES], previous = OBJ_ABSENT;
    for (line = tsr_text_skip_spaces(line); !is_over(line); previous = corner[OBJ_POSITION]) {
        if (!take_corner(piece, &line, corner)) return false;
        if (type == TSR_LINES && previous == OBJ_ABSENT) continue;
        if ((type == TSR_LINES && !TSR_LIST_PUSH(list, previous)) ||
            !TSR_LIST_PUSH(list, corner[OBJ_POSITION]))
            return tsr_fail_memory(&piece->err);
    }
    return true;
}

static bool is_continued(tsr_bytes line) {
    line = tsr_text_trim(line);
    return line.size && line.data[line.size - 1] == '\\';
}

static bool join_lines(obj_piece *state, tsr_bytes *line, tsr_bytes *unread) {
    state->joined.count = 0;
    for (bool goes_on = true; goes_on;) {
        goes_on = is_continued(*line);
        const tsr_bytes part = tsr_text_trim(*line);
        if (!TSR_LIST_RESERVE(&state->joined, state->joined.count + part.size + 1)) return false;
        uint8_t *end = mempcpy(state->joined.items + state->joined.count, part.data, part.size - goes_on);
        *end++ = ' ';
        state->joined.count = (size_t)(end - state->joined.items);
        if (goes_on) *line = tsr_text_take_line(unread);
    }
    *line = (tsr_bytes){state->joined.items, state->joined.count};
    return true;
}

static bool add_statement(obj_piece *state, tsr_bytes keyword, tsr_bytes rest) {
    obj_statement statement = {keyword, rest};
    for (int type = 0; type < OBJ_PRIMITIVE_TYPES; type++)
        statement.index_counts[type] = state->data.indices[obj_list_of((tsr_primitive_type)type)].count;
    return TSR_LIST_PUSH(&state->statements, statement);
}

/* Each line that continues a statement repeats its keyword. */
static bool add_statements(obj_piece *state, tsr_bytes keyword, tsr_bytes line, tsr_bytes *unread) {
    for (; tsr_text_take_continuation(&line); line = tsr_text_take_line(unread))
        if (!add_statement(state, keyword, line)) return false;
    return add_statement(state, keyword, line);
}

typedef enum line_kind { OTHER, POSITION, FACE, UV, NORMAL, POLYLINE, POINTS } line_kind;

static line_kind kind_of(tsr_bytes keyword) {
    if (tsr_word_is(keyword, "f")) return FACE;
    if (tsr_word_is(keyword, "v")) return POSITION;
    if (tsr_word_is(keyword, "vt")) return UV;
    if (tsr_word_is(keyword, "vn")) return NORMAL;
    if (tsr_word_is(keyword, "fo")) return FACE;
    if (tsr_word_is(keyword, "l")) return POLYLINE;
    return tsr_word_is(keyword, "p") ? POINTS : OTHER;
}

static bool parse_line(tsr_piece *piece, tsr_bytes *unread) {
    obj_piece *state = piece->state;
    piece->at = unread->data;
    tsr_bytes line = tsr_text_take_line(unread);
    if (line.size && line.data[0] > 0x7f) line = tsr_text_without_byte_order_mark(line);
    const tsr_bytes keyword = tsr_text_take_word(&line);
    if (!keyword.size || (keyword.data[0] == '#' && !tsr_word_is(keyword, OBJ_PAINT))) return true;
    const line_kind kind = kind_of(keyword);
    /* A name or a comment may end in the backslash of a Windows folder. */
    if (kind != OTHER && is_continued(line) && !join_lines(state, &line, unread))
        return tsr_fail_memory(&piece->err);
    switch (kind) {
    case POSITION: return parse_position(&state->data, line, &piece->err);
    case FACE: return parse_face(piece, line);
    case UV: return parse_uv(&state->data, line, &piece->err);
    case NORMAL: return parse_normal(&state->data, line, &piece->err);
    case POLYLINE: return parse_strokes(piece, line, TSR_LINES);
    case POINTS: return parse_strokes(piece, line, TSR_POINTS);
    default: return add_statements(state, keyword, line, unread) || tsr_fail_memory(&piece->err);
    }
}

static void clear(obj_piece *state) {
    obj_data *data = &state->data;
    data->positions.count = data->colors.count = data->uvs.count = data->normals.count = 0;
    data->polygons.count = state->statements.count = 0;
    for (int i = 0; i < OBJ_INDEX_LISTS; i++)
        data->indices[i].count = 0;
    memset(data->highest, 0, sizeof data->highest);
    memset(state->lowest, 0, sizeof state->lowest);
    state->has_relative = false;
}

/* A download or copy that was stopped leaves whole blocks of zeros, and OBJ has no count to miss them by. */
static bool check_blocks(tsr_piece *piece) {
    static const uint8_t BLOCK[512];
    const tsr_bytes text = piece->bytes;
    piece->at = memchr(text.data, 0, text.size) ? memmem(text.data, text.size, BLOCK, sizeof BLOCK) : NULL;
    if (piece->at)
        return tsr_fail(&piece->err, TSR_ERR_INVALID, "the file is damaged: a block of zero bytes");
    piece->at = text.data;
    return true;
}

bool tsr_obj_parse(tsr_piece *piece) {
    clear(piece->state);
    if (!check_blocks(piece)) return false;
    for (tsr_bytes unread = piece->bytes; unread.size;)
        if (!parse_line(piece, &unread)) return false;
    return true;
}

size_t tsr_obj_find_cut(tsr_bytes text) {
    for (size_t end = text.size; end > 0; end--) {
        if (text.data[end - 1] != '\n' && text.data[end - 1] != '\r') continue;
        const tsr_bytes before = tsr_text_trim((tsr_bytes){text.data, end});
        if (!is_continued(before)) return end;
        end = (size_t)(before.data - text.data) + before.size;
    }
    return 0;
}

void tsr_obj_free_data(obj_data *data) {
    tsr_free(data->positions.items);
    tsr_free(data->colors.items);
    tsr_free(data->uvs.items);
    tsr_free(data->normals.items);
    for (int i = 0; i < OBJ_INDEX_LISTS; i++)
        tsr_free(data->indices[i].items);
    tsr_free(data->polygons.items);
}

void tsr_obj_release_piece(void *state) {
    obj_piece *piece = state;
    tsr_obj_free_data(&piece->data);
    tsr_free(piece->statements.items);
    tsr_free(piece->joined.items);
}
