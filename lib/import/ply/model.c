/* From the elements that were read to a mesh. */
#include "import/ply/reader.h"

#include "base/limit.h"
#include "geometry/corner_values.h"
#include "geometry/normals.h"
#include "import/materials.h"

/* For each corner, its own value or an equal one that its vertex had last, so that most corners can go on
 * sharing vertices. Each value serves `repeats` corners. NULL when memory runs out. */
static uint32_t *pick_values(const tsr_geometry *geometry, const float *values, size_t width,
                             uint32_t repeats, tsr_arena *arena) {
    const uint32_t count = 3 * geometry->primitive_count;
    uint32_t *picks = tsr_arena_adopt(arena, tsr_alloc(count, sizeof *picks));
    uint32_t *latest = tsr_arena_alloc(arena, geometry->vertex_count, sizeof *latest);
    if (!picks || !latest) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *pick = &latest[geometry->indices[i]];
        for (size_t k = 0; k < width; k++)
            if (values[*pick * width + k] != values[i / repeats * width + k]) *pick = i / repeats;
        picks[i] = *pick;
    }
    return picks;
}

static bool apply_face_attributes(ply_reader *reader) {
    const ply_faces *faces = &reader->faces;
    if (!faces->colors.count && !faces->uvs.count) return true;
    if (reader->geometry.primitive_count > TSR_MAX_VERTICES / 3)
        return tsr_fail(reader->err, TSR_ERR_LIMIT, "more than %d corners with a colour or UV",
                        TSR_MAX_VERTICES);
    tsr_arena picks = {0};
    tsr_corner_values uvs = {faces->uvs.items}, colors = {faces->colors.items};
    const bool ok =
        (!uvs.values || (uvs.picks = pick_values(&reader->geometry, uvs.values, 2, 1, &picks))) &&
                (!colors.values ||
                 (colors.picks = pick_values(&reader->geometry, colors.values, 4, 3, &picks)))
            ? tsr_geometry_set_corner_values(&reader->geometry, uvs, colors, reader->arena, reader->err)
            : tsr_fail_memory(reader->err);
    tsr_arena_free(&picks);
    return ok;
}

static bool uses_zero_normal(const tsr_geometry *geometry) {
    for (size_t i = 0; i < 3 * (size_t)geometry->primitive_count; i++) {
        const float *normal = geometry->normals + 3 * (size_t)geometry->indices[i];
        if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0) return true;
    }
    return false;
}

static bool finish_triangles(ply_reader *reader) {
    const tsr_model_options *options = reader->source->options;
    if (reader->geometry.primitive_count > TSR_MAX_PRIMITIVES)
        return tsr_fail(reader->err, TSR_ERR_LIMIT, "more than %d triangles", TSR_MAX_PRIMITIVES);
    if (reader->geometry.normals && uses_zero_normal(&reader->geometry)) reader->geometry.normals = NULL;
    tsr_geometry_orient_normals(&reader->geometry);
    return (reader->geometry.normals ||
            tsr_geometry_add_normals(&reader->geometry, options->crease, options->threads, reader->arena,
                                     reader->err)) &&
           apply_face_attributes(reader);
}

/* One for each of the header's texture files. */
static bool read_materials(const ply_reader *reader, tsr_material *materials) {
    const tsr_source *source = reader->source;
    tsr_texture_set textures = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < reader->texture_files.count; i++) {
        const char *name = tsr_text_keep(reader->arena, reader->texture_files.items[i]);
        const tsr_texture_request request = {.name = name, .named_in = source->path, .slot = TSR_MAP_COLOR};
        materials[i] = tsr_material_defaults();
        materials[i].name = name;
        ok = name ? tsr_texture_set_get(&textures, source, &request, source->path,
                                        &materials[i].maps[TSR_MAP_COLOR].texture, reader->err)
                  : tsr_fail(reader->err, TSR_ERR_MEMORY, "%s: out of memory", source->path);
    }
    tsr_texture_set_free(&textures);
    return ok;
}

/* Makes a part for each texture, and a last one for faces with none. They share the vertices. */
static bool add_textured_parts(ply_reader *reader, const tsr_material *materials) {
    const tsr_geometry *whole = &reader->geometry;
    const uint32_t *numbers = reader->faces.textures.items;
    const size_t none = reader->texture_files.count;
    tsr_geometry *geometries = tsr_arena_alloc(reader->arena, none + 1, sizeof *geometries);
    tsr_part *parts = tsr_arena_alloc(reader->arena, none + 1, sizeof *parts);
    uint32_t *sorted = tsr_arena_alloc(reader->arena, whole->primitive_count, sizeof(uint32_t[3]));
    uint32_t *points = whole->face_points
                           ? tsr_arena_alloc(reader->arena, whole->primitive_count, sizeof(uint32_t[3]))
                           : NULL;
    if (!geometries || !parts || !sorted || (whole->face_points && !points))
        return tsr_fail_memory(reader->err);
    for (size_t i = 0; i < whole->primitive_count; i++)
        geometries[numbers[i] < none ? numbers[i] : none].primitive_count++;
    size_t part_count = 0;
    for (size_t i = 0; i <= none; i++) {
        const size_t count = geometries[i].primitive_count;
        geometries[i] = *whole;
        geometries[i].primitive_count = 0;
        geometries[i].indices = sorted;
        geometries[i].face_points = points;
        sorted += 3 * count;
        if (points) points += 3 * count;
        if (count) parts[part_count++] = (tsr_part){&geometries[i], i < none ? &materials[i] : NULL};
    }
    for (size_t i = 0; i < whole->primitive_count; i++) {
        tsr_geometry *to = &geometries[numbers[i] < none ? numbers[i] : none];
        const size_t at = 3 * (size_t)to->primitive_count++;
        memcpy(to->indices + at, whole->indices + 3 * i, sizeof(uint32_t[3]));
        if (points) memcpy(to->face_points + at, whole->face_points + 3 * i, sizeof(uint32_t[3]));
    }
    return tsr_source_add_node(reader->source, "", parts, part_count, reader->err);
}

static bool add_mesh(ply_reader *reader, const tsr_material *materials) {
    tsr_geometry *geometry = &reader->geometry;
    if (!geometry->vertex_count) return tsr_fail(reader->err, TSR_ERR_INVALID, "the model has no vertices");
    if (reader->faces.indices.count) {
        geometry->primitive_count = (uint32_t)(reader->faces.indices.count / tsr_corner_count(geometry));
        geometry->indices = TSR_LIST_GIVE(&reader->faces.indices, reader->arena);
        /* Strips tell of no polygons. */
        const bool has_polygons = reader->faces.points.count == reader->faces.indices.count;
        if (has_polygons) geometry->face_points = TSR_LIST_GIVE(&reader->faces.points, reader->arena);
        if (!geometry->indices || (has_polygons && !geometry->face_points))
            return tsr_fail_memory(reader->err);
    } else if (!tsr_source_make_points(geometry, reader->arena, reader->err)) {
        return false;
    }
    /* The file is no longer needed, and making normals is when most memory is in use. */
    tsr_arena_free(reader->source->scratch);
    if (geometry->type == TSR_TRIANGLES && !finish_triangles(reader)) return false;
    if (materials && tsr_material_shows_texture(materials)) geometry->colors = NULL;
    if (materials && reader->texture_files.count > 1 && reader->faces.textures.count)
        return add_textured_parts(reader, materials);
    return tsr_source_add_geometry(reader->source, geometry, materials, reader->err);
}

bool tsr_ply_add_model(ply_reader *reader) {
    tsr_material *materials = NULL;
    if (reader->texture_files.count && (reader->geometry.uvs[0] || reader->faces.uvs.count)) {
        materials = tsr_arena_alloc(reader->arena, reader->texture_files.count, sizeof *materials);
        if (!materials) return tsr_fail_memory(reader->err);
        if (!read_materials(reader, materials)) return false;
    }
    return add_mesh(reader, materials) || tsr_fail_in(reader->err, "%s", reader->source->path);
}
