#include "import/stl/stl.h"

#include "base/limit.h"
#include "base/maths.h"
#include "geometry/corner_values.h"
#include "geometry/normals.h"
#include "geometry/weld.h"
#include "import/stl/piece.h"
#include "import/text.h"
#include "import/vertex_colors.h"

enum { TITLE_SIZE = 80, HEADER_SIZE = TITLE_SIZE + 4, HAS_NO_COLOR = 0x8000 };

typedef struct stl_reader {
    const tsr_source *source;
    tsr_error *err;
    bool is_text;
    const uint8_t *color; /* the header's RGB, or NULL if the attributes are no colours */
    stl_ending ending;
    TSR_LIST(double) precise;  /* the positions of a text file */
    TSR_LIST(float) positions; /* of a binary one */
    TSR_LIST(uint32_t) indices;
    TSR_LIST(uint16_t) attributes;
} stl_reader;

static bool merge(void *whole, tsr_piece *piece) {
    stl_reader *reader = whole;
    stl_piece *state = piece->state;
    const size_t before = (reader->precise.count + reader->positions.count) / 3,
                 count = state->positions.count;
    if (before + count / 3 > TSR_MAX_VERTICES ||
        (reader->indices.count + state->indices.count) / 3 > TSR_MAX_PRIMITIVES)
        return tsr_fail(&piece->err, TSR_ERR_LIMIT, "more than %d vertices or triangles", TSR_MAX_VERTICES);
    if (state->ending != STL_NO_WORD) reader->ending = state->ending;
    for (size_t i = 0; i < state->indices.count; i++)
        state->indices.items[i] += (uint32_t)before;
    if (!TSR_LIST_APPEND(&reader->indices, &state->indices) ||
        (reader->color && !TSR_LIST_APPEND(&reader->attributes, &state->attributes)) ||
        !(reader->is_text ? TSR_LIST_APPEND(&reader->precise, &state->positions)
                          : TSR_LIST_RESERVE(&reader->positions, reader->positions.count + count)))
        return tsr_fail_memory(&piece->err);
    if (reader->is_text) return true;
    float *out = reader->positions.items + reader->positions.count;
    for (size_t i = 0; i < count; i++)
        out[i] = (float)state->positions.items[i];
    reader->positions.count += count;
    return true;
}

static bool read_text(stl_reader *reader) {
    const tsr_source *source = reader->source;
    const tsr_piece_reader pieces = {tsr_stl_find_text_cut, tsr_stl_parse_text, merge,
                                     tsr_stl_release_piece, sizeof(stl_piece),  reader};
    if (!tsr_read_text_pieces(source->file, &pieces, source->options->threads, reader->err)) return false;
    if (reader->indices.count && reader->ending == STL_WITHIN_FACET)
        return tsr_fail(reader->err, TSR_ERR_INVALID,
                        "%s: the file is cut short: it does not end with endsolid", source->path);
    return reader->ending != STL_AFTER_FACET ||
           tsr_source_warn(source, reader->err, "%s: there is no endsolid, so the file may be cut short",
                           source->path);
}

/* A writer that could not go back to its header leaves the count too low, or all ones. */
static bool settle_count(const stl_reader *reader, size_t *count) {
    const tsr_source *source = reader->source;
    const size_t promised = *count, room = source->file->size - HEADER_SIZE, held = room / STL_FACET_SIZE;
    if (held == promised) return true;
    if (room % STL_FACET_SIZE == 0 && (promised < held || promised == UINT32_MAX)) *count = held;
    if (held < *count)
        return tsr_fail(
            reader->err, TSR_ERR_INVALID,
            "%s: the file is cut short: the header promises %zu triangles, but there are only %zu",
            source->path, promised, held);
    return tsr_source_warn(source, reader->err,
                           "%s: the header promises %zu triangles, and there is room for %zu; reading %zu",
                           source->path, promised, held, *count);
}

static bool read_binary(stl_reader *reader, const uint8_t *header, size_t count) {
    const tsr_source *source = reader->source;
    if (!settle_count(reader, &count)) return false;
    if (count > TSR_MAX_PRIMITIVES)
        return tsr_fail(reader->err, TSR_ERR_LIMIT, "%s: more than %d triangles", source->path,
                        TSR_MAX_PRIMITIVES);
    const uint8_t *mark = memmem(header, TITLE_SIZE - 4, "COLOR=", strlen("COLOR="));
    reader->color = mark ? mark + strlen("COLOR=") : NULL;
    if (!TSR_LIST_RESERVE(&reader->indices, 3 * count) || !TSR_LIST_RESERVE(&reader->positions, 2 * count))
        return tsr_fail_memory(reader->err);
    const tsr_piece_reader pieces = {tsr_stl_find_binary_cut, tsr_stl_parse_binary, merge,
                                     tsr_stl_release_piece,   sizeof(stl_piece),    reader};
    size_t place;
    return tsr_read_pieces(source->file, HEADER_SIZE, HEADER_SIZE + count * STL_FACET_SIZE, &pieces,
                           source->options->threads, &place, reader->err) ||
           tsr_fail_in(reader->err, "%s: triangle %zu", source->path, (place - HEADER_SIZE) / STL_FACET_SIZE);
}

/* Some programs pad a solid's name with zeros. */
static bool looks_like_text(tsr_bytes start) {
    if (!memchr(start.data, 0, start.size)) return true;
    const tsr_bytes body = tsr_bytes_after(start, TSR_MIN(start.size, TITLE_SIZE));
    return memmem(body.data, body.size, "facet", strlen("facet")) ||
           memmem(body.data, body.size, "vertex", strlen("vertex"));
}

/* Binary files may start with "solid" too, so the size and the bytes decide. */
static bool read_triangles(stl_reader *reader, tsr_bytes start) {
    size_t count = 0;
    for (size_t i = HEADER_SIZE; start.size >= HEADER_SIZE && i-- > TITLE_SIZE;)
        count = count << 8 | start.data[i];
    if (reader->source->file->size == HEADER_SIZE + count * STL_FACET_SIZE)
        return read_binary(reader, start.data, count);
    reader->is_text = looks_like_text(start);
    if (reader->is_text) return read_text(reader);
    return start.size >= HEADER_SIZE
               ? read_binary(reader, start.data, count)
               : tsr_fail(reader->err, TSR_ERR_INVALID, "%s: the file is cut short", reader->source->path);
}

/* Materialise's convention: five bits each of red, green and blue, or else the header's colour. */
static bool add_colors(const stl_reader *reader, tsr_geometry *geometry, tsr_arena *arena) {
    enum { COLORS = HAS_NO_COLOR + 1 };
    const size_t count = geometry->primitive_count;
    float *palette = tsr_arena_alloc(reader->source->scratch, COLORS, sizeof(float[4]));
    uint32_t *picks = tsr_arena_alloc(reader->source->scratch, count, sizeof(uint32_t[3]));
    if (!palette || !picks) return tsr_fail_memory(reader->err);
    bool all_zero = true;
    for (size_t i = 0; i < count; i++)
        all_zero &= !reader->attributes.items[i];
    for (size_t i = 0; i < 3 * count; i++)
        picks[i] = all_zero ? HAS_NO_COLOR : TSR_MIN(reader->attributes.items[i / 3], HAS_NO_COLOR);
    for (size_t i = 0; i < COLORS; i++) {
        for (size_t channel = 0; channel < 3; channel++) {
            const size_t byte =
                i == HAS_NO_COLOR ? reader->color[channel] : ((i >> 5 * channel & 31) * 255 + 15) / 31;
            palette[4 * i + channel] = (float)byte;
        }
        palette[4 * i + 3] = 1;
    }
    tsr_colors_to_linear(palette, COLORS, 255);
    return tsr_geometry_set_corner_values(geometry, (tsr_corner_values){0},
                                          (tsr_corner_values){palette, picks}, arena, reader->err);
}

static bool make_geometry(stl_reader *reader, tsr_geometry *geometry, tsr_arena *arena) {
    const tsr_model_options *options = reader->source->options;
    if (!reader->indices.count) return tsr_fail(reader->err, TSR_ERR_INVALID, "the model has no triangles");
    geometry->vertex_count = (uint32_t)((reader->precise.count + reader->positions.count) / 3);
    geometry->primitive_count = (uint32_t)(reader->indices.count / 3);
    geometry->indices = TSR_LIST_GIVE(&reader->indices, arena);
    tsr_arena repeated = {0};
    bool ok =
        !reader->is_text || tsr_source_set_positions(geometry, reader->precise.items, &repeated, reader->err);
    tsr_free(reader->precise.items);
    reader->precise.items = NULL;
    if (!reader->is_text) geometry->positions = TSR_LIST_GIVE(&reader->positions, &repeated);
    /* Where neighbours are far apart in the file, the pieces found few of the repeats. */
    ok = ok && ((geometry->indices && geometry->positions &&
                 (geometry->vertex_count > geometry->primitive_count * 0.75
                      ? tsr_weld_positions(geometry, options->threads, arena)
                      : tsr_arena_take_over(arena, &repeated))) ||
                tsr_fail_memory(reader->err));
    tsr_arena_free(&repeated);
    return ok && tsr_geometry_add_normals(geometry, options->crease, options->threads, arena, reader->err) &&
           (!reader->color || add_colors(reader, geometry, arena));
}

bool tsr_stl_read(const tsr_source *source, tsr_model *model, tsr_error *err) {
    if (source->options->only_lists_files) return true;
    stl_reader reader = {.source = source, .err = err};
    uint8_t start[HEADER_SIZE + STL_FACET_SIZE];
    const size_t size = TSR_MIN(sizeof start, source->file->size);
    tsr_geometry geometry = {0};
    const bool ok =
        (tsr_file_read_at(source->file, 0, start, size, err) || tsr_fail_in(err, "%s", source->path)) &&
        read_triangles(&reader, (tsr_bytes){start, size}) &&
        (make_geometry(&reader, &geometry, &model->arena) || tsr_fail_in(err, "%s", source->path)) &&
        tsr_source_add_geometry(source, &geometry, NULL, err);
    tsr_free(reader.precise.items);
    tsr_free(reader.positions.items);
    tsr_free(reader.indices.items);
    tsr_free(reader.attributes.items);
    return ok;
}
