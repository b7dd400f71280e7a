#include "import/stl/piece.h"

#include "base/maths.h"
#include "import/encoding.h"
#include "import/text.h"

#include <endian.h>
#include <float.h>
#include <math.h>

enum { NORMAL_SIZE = 12, LONGEST_SPELLING = 96 };

/* Too short to hide a facet. */
enum { LONGEST_NORMAL = 76 };

/* The table is cleared too, or what the thread parsed before would decide which repeats are found. */
static stl_piece *start_piece(const tsr_piece *piece) {
    stl_piece *state = piece->state;
    state->positions.count = state->indices.count = state->attributes.count = state->loop.count = 0;
    state->ending = STL_NO_WORD;
    memset(state->recent, 0, sizeof state->recent);
    return state;
}

static inline uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* There must be room for the position. A clash in the table only stores a vertex twice. */
static inline uint32_t number_vertex(stl_piece *state, const double position[3]) {
    const uint64_t x = bits_of(position[0]), y = bits_of(position[1]), z = bits_of(position[2]);
    const uint64_t mixed = x ^ (y << 21 | y >> 43) ^ (z << 42 | z >> 22);
    uint32_t *recent = &state->recent[(mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15u >> (64 - STL_RECENT_BITS)];
    const double *known = state->positions.items + 3 * (size_t)*recent;
    if (state->positions.count && bits_of(known[0]) == x && bits_of(known[1]) == y && bits_of(known[2]) == z)
        return *recent;
    double *end = state->positions.items + state->positions.count;
    end[0] = position[0], end[1] = position[1], end[2] = position[2];
    *recent = (uint32_t)(state->positions.count / 3);
    state->positions.count += 3;
    return *recent;
}

size_t tsr_stl_find_binary_cut(tsr_bytes bytes) {
    return bytes.size - bytes.size % STL_FACET_SIZE;
}

static double load_float(const uint8_t *bytes) {
    uint32_t bits;
    float value;
    memcpy(&bits, bytes, sizeof bits);
    bits = le32toh(bits);
    memcpy(&value, &bits, sizeof value);
    return value;
}

bool tsr_stl_parse_binary(tsr_piece *piece) {
    static const uint8_t PADDING[STL_FACET_SIZE];
    stl_piece *state = start_piece(piece);
    const size_t count = piece->bytes.size / STL_FACET_SIZE;
    if (!TSR_LIST_RESERVE(&state->positions, 9 * count) || !TSR_LIST_RESERVE(&state->indices, 3 * count) ||
        !TSR_LIST_RESERVE(&state->attributes, count))
        return tsr_fail_memory(&piece->err);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *facet = piece->at = piece->bytes.data + i * STL_FACET_SIZE;
        /* Zeros that pad a file would put a vertex at the origin, and so widen the framing. */
        if (!memcmp(facet, PADDING, sizeof PADDING)) continue;
        uint32_t *corners = state->indices.items + state->indices.count;
        for (size_t corner = 0; corner < 3; corner++) {
            const uint8_t *at = facet + NORMAL_SIZE + 12 * corner;
            const double position[3] = {load_float(at), load_float(at + 4), load_float(at + 8)};
            if (!isfinite(position[0] + position[1] + position[2]))
                return tsr_fail(&piece->err, TSR_ERR_INVALID, "the position is not finite");
            corners[corner] = number_vertex(state, position);
        }
        state->indices.count += 3;
        state->attributes.items[state->attributes.count++] = (uint16_t)(facet[48] | facet[49] << 8);
    }
    return true;
}

size_t tsr_stl_find_text_cut(tsr_bytes text) {
    const size_t length = strlen("endloop");
    for (size_t end = text.size - 1; end > length; end--)
        if (text.data[end] <= ' ' && tsr_word_is((tsr_bytes){text.data + end - length, length}, "endloop"))
            return end;
    return 0;
}

static bool parse_vertex(stl_piece *state, tsr_bytes *text, tsr_error *err) {
    double position[3];
    for (int axis = 0; axis < 3; axis++) {
        const tsr_bytes before = *text;
        if (!tsr_text_take_number(text, &position[axis]) || !(fabs(position[axis]) <= FLT_MAX / 2))
            return tsr_text_fail_number(before, err);
    }
    return (TSR_LIST_RESERVE(&state->positions, state->positions.count + 3) &&
            TSR_LIST_PUSH(&state->loop, number_vertex(state, position))) ||
           tsr_fail_memory(err);
}

static stl_spelling *find_spelling(stl_piece *state, tsr_bytes numbers) {
    uint64_t hash = 0;
    for (size_t i = 0; i + sizeof hash <= numbers.size; i += sizeof hash) {
        uint64_t word;
        memcpy(&word, numbers.data + i, sizeof word);
        hash = (hash << 23 | hash >> 41) + word;
    }
    return &state->spellings[(hash ^ hash >> 32) * 0x9e3779b97f4a7c15u >> (64 - STL_SPELLING_BITS)];
}

/* Five lines in six repeat a recent one, and comparing is much faster than parsing. */
static bool add_vertex(stl_piece *state, tsr_bytes *text, tsr_error *err) {
    const uint8_t *line_end = memchr(text->data, '\n', TSR_MIN(text->size, LONGEST_SPELLING));
    if (!line_end) return parse_vertex(state, text, err);
    const tsr_bytes numbers = {text->data, (size_t)(line_end - text->data)};
    stl_spelling *known = find_spelling(state, numbers);
    if (numbers.size && known->size == numbers.size && !memcmp(known->text, numbers.data, numbers.size)) {
        *text = tsr_bytes_after(*text, numbers.size);
        return TSR_LIST_PUSH(&state->loop, known->vertex) || tsr_fail_memory(err);
    }
    if (!parse_vertex(state, text, err)) return false;
    if (text->data <= line_end && tsr_text_skip_spaces(*text).data >= line_end)
        *known =
            (stl_spelling){numbers.data, (uint32_t)numbers.size, state->loop.items[state->loop.count - 1]};
    return true;
}

/* The format has only triangles, but some programs write whole faces. */
static bool add_polygon(stl_piece *state, tsr_error *err) {
    const uint32_t *loop = state->loop.items;
    const size_t count = state->loop.count, start = state->indices.count;
    if (!TSR_LIST_RESERVE(&state->loop_positions, 3 * count) ||
        !TSR_LIST_RESERVE(&state->indices, start + 3 * count))
        return tsr_fail_memory(err);
    uint32_t *out = state->indices.items + start;
    const double *positions = state->positions.items;
    for (size_t i = 0; i < count; i++) {
        out[i] = (uint32_t)i;
        for (size_t axis = 0; axis < 3; axis++)
            state->loop_positions.items[3 * i + axis] =
                (float)(positions[3 * (size_t)loop[i] + axis] - positions[3 * (size_t)loop[0] + axis]);
    }
    if (!tsr_polygon_cut(&state->cutter, state->loop_positions.items, out, (uint32_t)count, err))
        return false;
    for (size_t i = 0; i < state->cutter.triangles.count; i++)
        out[i] = loop[state->cutter.triangles.items[i]];
    state->indices.count += state->cutter.triangles.count;
    return true;
}

static inline bool add_loop(stl_piece *state, tsr_error *err) {
    if (state->loop.count > 3) {
        if (!add_polygon(state, err)) return false;
    } else {
        if (!TSR_LIST_RESERVE(&state->indices, state->indices.count + 3)) return tsr_fail_memory(err);
        for (size_t i = 0; i < 3; i++)
            state->indices.items[state->indices.count++] = state->loop.items[i];
    }
    state->loop.count = 0;
    return true;
}

static bool close_loop(stl_piece *state, tsr_bytes word, tsr_error *err) {
    if (!tsr_word_is(word, "endloop") && !tsr_word_is(word, "endfacet") && !tsr_word_is(word, "end"))
        return tsr_fail(err, TSR_ERR_INVALID, "expected vertex or endloop, found \"%.*s\"",
                        TSR_QUOTED_WORD(word));
    if (state->loop.count < 3)
        return tsr_fail(err, TSR_ERR_INVALID, "a facet has %zu vertices; expected 3", state->loop.count);
    return add_loop(state, err);
}

/* A name may hold any word. It ends with its line, unless the whole file is one line. */
static void skip_name(tsr_bytes *text) {
    for (tsr_bytes rest = *text;; *text = rest) {
        const tsr_bytes word = tsr_text_take_word(&rest);
        const size_t gap = (size_t)(word.data - text->data);
        tsr_bytes after = rest;
        if (!word.size || memchr(text->data, '\n', gap) || memchr(text->data, '\r', gap) ||
            (tsr_word_is(word, "facet") && tsr_word_is(tsr_text_take_word(&after), "normal")))
            return;
    }
}

/* Between loops only the words that end things matter: normals are made anew, and are often junk. */
static void pass_word(stl_piece *state, tsr_bytes word, tsr_bytes *text) {
    const bool is_split = tsr_word_is(word, "end");
    if (is_split) word = tsr_text_take_word(text);
    state->ending = tsr_word_is(word, is_split ? "facet" : "endfacet")   ? STL_AFTER_FACET
                    : tsr_word_is(word, is_split ? "solid" : "endsolid") ? STL_AFTER_SOLID
                                                                         : STL_WITHIN_FACET;
    if (state->ending == STL_AFTER_SOLID || tsr_word_is(word, "solid")) skip_name(text);
}

/* Takes these very bytes and the spaces before them, if a space follows. */
static inline bool take_exactly(tsr_bytes *text, const char *words) {
    const tsr_bytes rest = tsr_text_skip_spaces(*text);
    const size_t length = strlen(words);
    if (rest.size <= length || memcmp(rest.data, words, length) != 0 || rest.data[length] > ' ') return false;
    *text = tsr_bytes_after(rest, length);
    return true;
}

/* Only for speed: takes all between two loops, if it is spelled as nearly every program does. */
static bool take_usual_gap(tsr_bytes *text) {
    tsr_bytes rest = *text;
    if (!take_exactly(&rest, "endloop") || !take_exactly(&rest, "endfacet") ||
        !take_exactly(&rest, "facet normal"))
        return false;
    const uint8_t *end = memchr(rest.data, '\n', TSR_MIN(rest.size, LONGEST_NORMAL));
    if (!end) return false;
    rest = tsr_bytes_after(rest, (size_t)(end - rest.data));
    if (!take_exactly(&rest, "outer loop")) return false;
    *text = rest;
    return true;
}

/* Goes on after a vertex for as long as the text is usual. */
static bool add_vertices(stl_piece *state, tsr_piece *piece, tsr_bytes *text) {
    do {
        piece->at = text->data;
        if (!add_vertex(state, text, &piece->err)) return false;
        if (state->loop.count == 3 && take_usual_gap(text) && !add_loop(state, &piece->err)) return false;
    } while (take_exactly(text, "vertex"));
    return true;
}

bool tsr_stl_parse_text(tsr_piece *piece) {
    stl_piece *state = start_piece(piece);
    memset(state->spellings, 0, sizeof state->spellings);
    tsr_bytes text = tsr_text_without_byte_order_mark(piece->bytes);
    for (tsr_bytes word; (word = tsr_text_take_word(&text)).size;) {
        piece->at = word.data;
        if (tsr_word_is(word, "vertex")) {
            state->ending = STL_WITHIN_FACET;
            if (!add_vertices(state, piece, &text)) return false;
        } else if (word.data[0] == '#' || word.data[0] == ';') {
            tsr_text_take_line(&text);
        } else {
            if (state->loop.count && !close_loop(state, word, &piece->err)) return false;
            pass_word(state, word, &text);
        }
    }
    return true;
}

void tsr_stl_release_piece(void *state) {
    stl_piece *piece = state;
    tsr_free(piece->positions.items);
    tsr_free(piece->indices.items);
    tsr_free(piece->attributes.items);
    tsr_free(piece->loop.items);
    tsr_free(piece->loop_positions.items);
    tsr_polygon_cutter_free(&piece->cutter);
}
