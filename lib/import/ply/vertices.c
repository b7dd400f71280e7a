#include "import/ply/reader.h"

#include "base/limit.h"
#include "base/maths.h"
#include "import/vertex_colors.h"

#include <float.h>
#include <string.h>

/* Wide integers often hold mere bytes, and in text, bytes may be written as fractions. */
static float full_intensity(ply_type type, const float *colors, size_t count) {
    bool has_fractions = type >= PLY_FLOAT32;
    for (size_t i = 0; !has_fractions && i < 4 * count; i++) {
        if (i % 4 == 3) continue;
        if (colors[i] > 255 && type != PLY_UINT8) return 65535;
        has_fractions = colors[i] > 0 && colors[i] < 1;
    }
    return has_fractions ? tsr_colors_guess_full(colors, count) : 255;
}

static void evaluate_harmonics(float *colors, size_t count) {
    const float first_harmonic = 0.28209479f; /* 1 / sqrt(4 pi) */
    for (size_t i = 0; i < 4 * count; i++)
        if (i % 4 != 3) colors[i] = TSR_CLAMP(0.5f + first_harmonic * colors[i], 0, 1);
}

void tsr_ply_convert_colors(const ply_element *element, float *colors, size_t count) {
    const ply_property *red = tsr_ply_find(element, PLY_RED), *alpha = tsr_ply_find(element, PLY_ALPHA);
    if (red->is_harmonic) evaluate_harmonics(colors, count);
    const float full = full_intensity(red->type, colors, count);
    const float opaque = alpha && alpha->type != red->type ? full_intensity(alpha->type, NULL, 0) : full;
    tsr_colors_to_linear(colors, count, full);
    for (float *color = colors; color < colors + 4 * count; color += 4)
        color[3] = alpha ? TSR_CLAMP(color[3] / opaque, 0, 1) : 1;
}

/* Where each role's values go. */
typedef struct column {
    ply_role role;
    float *values;
    size_t stride;
} column;

typedef struct columns {
    column items[PLY_UNUSED];
    size_t count;
    double *precise_positions; /* NULL if the positions are among the items */
} columns;

/* Gives an attribute its array, if the element has its properties. */
static bool add_columns(ply_reader *reader, const ply_element *element, ply_role first, ply_role last,
                        float **values, columns *out) {
    if (!tsr_ply_has_all(element, first, last == PLY_ALPHA ? PLY_BLUE : last)) return true;
    const size_t width = last - first + 1;
    *values = tsr_arena_adopt(reader->arena, tsr_alloc(element->count, width * sizeof **values));
    if (!*values) return tsr_fail_memory(reader->err);
    for (ply_role role = first; role <= last; role++)
        if (tsr_ply_find(element, role))
            out->items[out->count++] = (column){role, *values + (role - first), width};
    return true;
}

static bool has_type(const ply_element *element, const columns *wanted, ply_type type) {
    for (size_t i = 0; i < wanted->count; i++)
        if (tsr_ply_find(element, wanted->items[i].role)->type != type) return false;
    return true;
}

/* The fast path, for records of one size whose wanted values are all floats as this machine has them. */
static void copy_floats(ply_reader *reader, const ply_element *element, const columns *wanted) {
    enum { BLOCK = 256 }; /* records that stay in the cache from one column to the next */
    const size_t size = element->least_size;
    size_t offsets[PLY_UNUSED];
    for (size_t i = 0; i < wanted->count; i++)
        offsets[i] = tsr_ply_find(element, wanted->items[i].role)->offset;
    for (size_t first = 0; first < element->count; first += BLOCK) {
        const size_t end = TSR_MIN(first + BLOCK, element->count);
        for (size_t i = 0; i < wanted->count; i++) {
            const column to = wanted->items[i];
            const uint8_t *from = reader->at.unread.data + offsets[i];
            for (size_t vertex = first; vertex < end; vertex++)
                memcpy(to.values + vertex * to.stride, from + vertex * size, sizeof(float));
        }
    }
    reader->at.unread = tsr_bytes_after(reader->at.unread, element->count * size);
}

static bool fail_position(const ply_reader *reader) {
    return tsr_fail(reader->err, TSR_ERR_INVALID, "the position is not finite");
}

static bool read_range(ply_reader *reader, const ply_element *element, size_t end, const void *context) {
    const columns *wanted = context;
    for (; reader->record < end; reader->record++) {
        if (!tsr_ply_read_record(reader, element)) return false;
        for (const column *to = wanted->items; to != TSR_LIST_END(wanted); to++)
            to->values[reader->record * to->stride] = (float)reader->scalars[to->role];
        const double *position = &reader->scalars[PLY_X];
        if (!reader->is_cloud && !isfinite(position[0] + position[1] + position[2]))
            return fail_position(reader);
        if (wanted->precise_positions)
            memcpy(wanted->precise_positions + 3 * reader->record, position, sizeof(double[3]));
    }
    return true;
}

static bool read_records(ply_reader *reader, const ply_element *element, const columns *wanted) {
    if (!tsr_ply_read_in_pieces(reader, element, read_range, wanted)) return false;
    reader->record = SIZE_MAX;
    return true;
}

/* Depth cameras write NaN where they saw nothing. */
static void drop_holes(tsr_geometry *geometry, const columns *wanted) {
    double *positions = wanted->precise_positions;
    size_t kept = 0;
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        if (!isfinite(positions[3 * i] + positions[3 * i + 1] + positions[3 * i + 2])) continue;
        for (const column *c = wanted->items; kept < i && c != TSR_LIST_END(wanted); c++)
            c->values[kept * c->stride] = c->values[i * c->stride];
        memmove(positions + 3 * kept++, positions + 3 * i, sizeof(double[3]));
    }
    geometry->vertex_count = (uint32_t)kept;
}

/* Text and doubles may hold more digits than a float, so the origin has to be chosen first. */
static bool read_precise_records(ply_reader *reader, const ply_element *element, columns *wanted) {
    double *positions = wanted->precise_positions = tsr_alloc(element->count, 3 * sizeof *positions);
    if (!positions) return tsr_fail_memory(reader->err);
    bool ok = read_records(reader, element, wanted);
    if (ok && reader->is_cloud) drop_holes(&reader->geometry, wanted);
    ok = ok && tsr_source_set_positions(&reader->geometry, positions, reader->arena, reader->err);
    tsr_free(positions);
    return ok;
}

static size_t count_leading_finite(const float *values, size_t count) {
    size_t i = 0;
    while (i < count && fabsf(values[i]) <= FLT_MAX)
        i++;
    return i;
}

/* Exporters write zeros or NaN for normals that they never worked out. */
static bool are_real_normals(const float *normals, size_t count) {
    size_t zeros = 0;
    while (zeros < count && normals[zeros] == 0)
        zeros++;
    return zeros < count && count_leading_finite(normals, count) == count;
}

static bool finish_attributes(ply_reader *reader, const ply_element *element) {
    tsr_geometry *geometry = &reader->geometry;
    const size_t count = geometry->vertex_count,
                 finite = count_leading_finite(geometry->positions, 3 * count);
    if (finite < 3 * count) {
        reader->record = finite / 3;
        return fail_position(reader);
    }
    if (geometry->normals && !are_real_normals(geometry->normals, 3 * count)) geometry->normals = NULL;
    for (size_t i = 0; geometry->uvs[0] && i < count; i++)
        ply_convert_uv(geometry->uvs[0] + 2 * i);
    if (geometry->colors) tsr_ply_convert_colors(element, geometry->colors, count);
    return true;
}

bool tsr_ply_read_vertices(ply_reader *reader, const ply_element *element) {
    tsr_geometry *geometry = &reader->geometry;
    if (!tsr_ply_has_all(element, PLY_X, PLY_Z))
        return tsr_fail(reader->err, TSR_ERR_INVALID, "vertices need the properties x, y and z");
    if (element->count > TSR_MAX_VERTICES)
        return tsr_fail(reader->err, TSR_ERR_LIMIT, "more than %d vertices", TSR_MAX_VERTICES);
    geometry->vertex_count = (uint32_t)element->count;

    const columns axes = {{{PLY_X}, {PLY_Y}, {PLY_Z}}, 3};
    const bool is_precise =
        reader->encoding == PLY_TEXT || reader->is_cloud || !has_type(element, &axes, PLY_FLOAT32);
    columns wanted = {0};
    if ((!is_precise && !add_columns(reader, element, PLY_X, PLY_Z, &geometry->positions, &wanted)) ||
        !add_columns(reader, element, PLY_NX, PLY_NZ, &geometry->normals, &wanted) ||
        !add_columns(reader, element, PLY_U, PLY_V, &geometry->uvs[0], &wanted) ||
        !add_columns(reader, element, PLY_RED, PLY_ALPHA, &geometry->colors, &wanted))
        return false;

    bool ok = true;
    if (is_precise)
        ok = read_precise_records(reader, element, &wanted);
    else if (reader->encoding == PLY_NATIVE_ORDER && !element->list_count &&
             has_type(element, &wanted, PLY_FLOAT32))
        copy_floats(reader, element, &wanted);
    else
        ok = read_records(reader, element, &wanted);
    return ok && finish_attributes(reader, element);
}
