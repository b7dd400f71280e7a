#include "import/ply/reader.h"

#include "base/limit.h"
#include "geometry/polygon.h"

#include <string.h>

typedef struct face_reader {
    ply_reader *reader;
    bool has_colors, has_uvs, has_textures;
    TSR_LIST(uint32_t) vertices; /* of one face */
    tsr_polygon_cutter cutter;
} face_reader;

static const ply_list *corners_of(const ply_reader *reader) {
    return &reader->lists[PLY_CORNERS - PLY_UNUSED];
}

static bool check_element(const ply_reader *reader, const ply_element *element) {
    if (element->count > TSR_MAX_PRIMITIVES)
        return tsr_fail(reader->err, TSR_ERR_LIMIT, "more than %d faces", TSR_MAX_PRIMITIVES);
    return tsr_ply_find(element, PLY_CORNERS) ||
           tsr_fail(reader->err, TSR_ERR_INVALID, "faces need a list property named vertex_indices");
}

static bool to_vertex(const ply_reader *reader, double index, uint32_t *vertex) {
    if (!(index >= 0 && index < reader->geometry.vertex_count) || index != (uint32_t)index)
        return tsr_fail(reader->err, TSR_ERR_INVALID, "uses vertex %.15g, but there are %u, counted from 0",
                        index, reader->geometry.vertex_count);
    *vertex = (uint32_t)index;
    return true;
}

static bool add_triangle(ply_reader *reader, uint32_t a, uint32_t b, uint32_t c) {
    if (reader->faces.indices.count >= 3 * (size_t)TSR_MAX_PRIMITIVES)
        return tsr_fail(reader->err, TSR_ERR_LIMIT, "more than %d triangles", TSR_MAX_PRIMITIVES);
    if (!TSR_LIST_RESERVE(&reader->faces.indices, reader->faces.indices.count + 3))
        return tsr_fail_memory(reader->err);
    uint32_t *out = reader->faces.indices.items + reader->faces.indices.count;
    out[0] = a, out[1] = b, out[2] = c;
    reader->faces.indices.count += 3;
    return true;
}

/* The fast path: takes triangles of 32-bit indices for as long as they come, and leaves any
 * other record, right or wrong, to the general code. Room for the element's faces is reserved. */
static void copy_triangles(ply_reader *reader, const ply_element *element, size_t list_offset) {
    const size_t size = element->least_size + 3 * sizeof(uint32_t);
    const uint32_t vertex_count = reader->geometry.vertex_count;
    size_t most = element->count - reader->record;
    if (most > reader->at.unread.size / size) most = reader->at.unread.size / size;
    uint32_t *out = reader->faces.indices.items + reader->faces.indices.count;
    const bool is_swapped = reader->encoding == PLY_SWAPPED_ORDER;
    size_t done = 0;
    for (; done < most; done++, out += 3) {
        const uint8_t *list = reader->at.unread.data + done * size + list_offset;
        memcpy(out, list + 1, 3 * sizeof *out);
        for (int i = 0; is_swapped && i < 3; i++)
            out[i] = __builtin_bswap32(out[i]);
        if (list[0] != 3 || out[0] >= vertex_count || out[1] >= vertex_count || out[2] >= vertex_count) break;
    }
    reader->record += done;
    reader->faces.indices.count += 3 * done;
    reader->at.unread = tsr_bytes_after(reader->at.unread, done * size);
}

static bool add_face_attributes(const face_reader *faces, const uint32_t corners[3]) {
    ply_reader *reader = faces->reader;
    bool ok = true;
    for (ply_role role = PLY_RED; faces->has_colors && role <= PLY_ALPHA; role++)
        ok = ok && TSR_LIST_PUSH(&reader->faces.colors, (float)reader->scalars[role]);
    const double texture = reader->scalars[PLY_TEXTURE];
    if (faces->has_textures)
        ok = ok && TSR_LIST_PUSH(&reader->faces.textures,
                                 texture >= 0 && texture < UINT32_MAX ? (uint32_t)texture : UINT32_MAX);
    const ply_list *uvs = &reader->lists[PLY_CORNER_UVS - PLY_UNUSED];
    for (int i = 0; faces->has_uvs && i < 3; i++) {
        const size_t at = 2 * (size_t)corners[i];
        float uv[2] = {NAN, NAN};
        if (at + 1 < uvs->count) uv[0] = (float)uvs->items[at], uv[1] = (float)uvs->items[at + 1];
        ply_convert_uv(uv);
        ok = ok && TSR_LIST_PUSH(&reader->faces.uvs, uv[0]) && TSR_LIST_PUSH(&reader->faces.uvs, uv[1]);
    }
    return ok || tsr_fail_memory(reader->err);
}

/* For the face that was added last. */
static bool keep_polygon(ply_reader *reader, size_t corner_count) {
    ply_faces *faces = &reader->faces;
    const size_t count = 3 * (corner_count - 2);
    if (!TSR_LIST_RESERVE(&faces->points, faces->points.count + count)) return tsr_fail_memory(reader->err);
    uint32_t *fan = faces->points.items + faces->points.count;
    memcpy(fan, faces->indices.items + faces->indices.count - count, count * sizeof *fan);
    tsr_mark_polygon(fan, corner_count);
    faces->points.count += count;
    return true;
}

static bool add_face(face_reader *faces) {
    ply_reader *reader = faces->reader;
    const size_t count = corners_of(reader)->count;
    /* Read across lines, a stray 0 or 1 would pass for such a face and hide a wrong count. */
    if (count < 3) return !reader->ignores_lines || tsr_fail(reader->err, TSR_ERR_INVALID, "too few corners");
    if (count > TSR_MAX_PRIMITIVES)
        return tsr_fail(reader->err, TSR_ERR_LIMIT, "more than %d corners", TSR_MAX_PRIMITIVES);
    if (!TSR_LIST_RESERVE(&faces->vertices, count)) return tsr_fail_memory(reader->err);
    uint32_t *vertices = faces->vertices.items;
    for (size_t i = 0; i < count; i++)
        if (!to_vertex(reader, corners_of(reader)->items[i], &vertices[i])) return false;

    static const uint32_t WHOLE[] = {0, 1, 2};
    if (count > 3 &&
        !tsr_polygon_cut(&faces->cutter, reader->geometry.positions, vertices, (uint32_t)count, reader->err))
        return false;
    const uint32_t *corners = count > 3 ? faces->cutter.triangles.items : WHOLE;
    for (size_t left = count - 2; left > 0; left--, corners += 3)
        if (!add_triangle(reader, vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]) ||
            !add_face_attributes(faces, corners))
            return false;
    return !faces->cutter.makes_fans || keep_polygon(reader, count);
}

static bool read_faces(face_reader *faces, const ply_element *element, size_t end) {
    ply_reader *reader = faces->reader;
    const ply_property *list = tsr_ply_find(element, PLY_CORNERS);
    const bool can_copy = reader->encoding != PLY_TEXT && element->list_count == 1 && !faces->has_colors &&
                          !faces->has_textures && !faces->cutter.makes_fans &&
                          ply_size_of(list->count_type) == 1 &&
                          (list->type == PLY_INT32 || list->type == PLY_UINT32);
    for (; reader->record < end; reader->record++) {
        if (!TSR_LIST_RESERVE(&reader->faces.indices,
                              reader->faces.indices.count + 3 * (end - reader->record)))
            return tsr_fail_memory(reader->err);
        if (can_copy) copy_triangles(reader, element, list->offset);
        if (reader->record == end) break;
        if (!tsr_ply_read_record(reader, element) || !add_face(faces)) return false;
    }
    return true;
}

static bool read_range(ply_reader *reader, const ply_element *element, size_t end, const void *blank) {
    face_reader faces = *(const face_reader *)blank;
    faces.reader = reader;
    const bool ok = read_faces(&faces, element, end);
    tsr_free(faces.vertices.items);
    tsr_polygon_cutter_free(&faces.cutter);
    return ok;
}

bool tsr_ply_read_faces(ply_reader *reader, const ply_element *element) {
    const face_reader blank = {
        .has_colors = !reader->geometry.colors && tsr_ply_has_all(element, PLY_RED, PLY_BLUE),
        .has_uvs = tsr_ply_find(element, PLY_CORNER_UVS) != NULL,
        .has_textures = reader->texture_files.count > 1 && tsr_ply_find(element, PLY_TEXTURE),
        .cutter.makes_fans = reader->source->options->keeps_polygons};
    if (!check_element(reader, element)) return false;
    if (!TSR_LIST_RESERVE(&reader->faces.indices, 3 * element->count)) return tsr_fail_memory(reader->err);
    if (!tsr_ply_read_in_pieces(reader, element, read_range, &blank)) return false;
    if (reader->faces.colors.count)
        tsr_ply_convert_colors(element, reader->faces.colors.items, reader->faces.colors.count / 4);
    return true;
}

/* An index of -1 starts a new strip. */
static bool add_strips(ply_reader *reader) {
    const ply_list *list = corners_of(reader);
    uint32_t a = 0, b = 0, c = 0;
    for (size_t i = 0, length = 0; i < list->count; i++) {
        if (list->items[i] == -1) {
            length = 0;
            continue;
        }
        a = b, b = c;
        if (!to_vertex(reader, list->items[i], &c)) return false;
        if (++length < 3 || a == b || b == c || a == c) continue;
        if (!(length % 2 ? add_triangle(reader, a, b, c) : add_triangle(reader, b, a, c))) return false;
    }
    return true;
}

bool tsr_ply_read_strips(ply_reader *reader, const ply_element *element) {
    if (!check_element(reader, element)) return false;
    for (reader->record = 0; reader->record < element->count; reader->record++)
        if (!tsr_ply_read_record(reader, element) || !add_strips(reader)) return false;
    return true;
}

bool tsr_ply_read_edges(ply_reader *reader, const ply_element *element) {
    if (element->count > TSR_MAX_PRIMITIVES)
        return tsr_fail(reader->err, TSR_ERR_LIMIT, "more than %d edges", TSR_MAX_PRIMITIVES);
    if (!TSR_LIST_RESERVE(&reader->faces.indices, 2 * element->count)) return tsr_fail_memory(reader->err);
    reader->geometry.type = TSR_LINES;
    reader->geometry.normals = NULL;
    for (reader->record = 0; reader->record < element->count; reader->record++) {
        uint32_t *ends = reader->faces.indices.items + 2 * reader->record;
        if (!tsr_ply_read_record(reader, element) ||
            !to_vertex(reader, reader->scalars[PLY_EDGE_START], &ends[0]) ||
            !to_vertex(reader, reader->scalars[PLY_EDGE_END], &ends[1]))
            return false;
    }
    reader->faces.indices.count = 2 * element->count;
    return true;
}
