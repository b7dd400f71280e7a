#include "import/source.h"

#include "base/maths.h"
#include "import/asset_path.h"
#include "scene/missing.h"

#include <float.h>
#include <stdlib.h>

/* A model nearer to zero than this many times its size keeps its own coordinates. */
enum { NEAR_ZERO = 16, CORE_NEAR_ZERO = 1024, CORE_SAMPLES = 64 };

bool tsr_source_list_file(const tsr_source *source, const char *path, tsr_error *err) {
    const char *kept = tsr_arena_text(&source->model->arena, path);
    return (kept && TSR_LIST_PUSH(&source->model->files, kept)) || tsr_fail_memory(err);
}

bool tsr_source_read_asset_of(const tsr_source *source, const char *named_in, const char *name,
                              tsr_arena *arena, const char **path, tsr_bytes *contents, tsr_error *err) {
    tsr_asset_path found;
    if (!tsr_find_asset(source, named_in, name, &found, err)) return false;
    *path = tsr_arena_text(arena, found.shown);
    if (!*path) return tsr_fail_memory(err);
    return tsr_source_list_file(source, *path, err) && tsr_file_read(found.real, arena, contents, err) &&
           (!found.has_moved ||
            tsr_source_warn(source, err, "%s: using %s for \"%.300s\"", named_in, *path, name));
}

bool tsr_source_read_asset(const tsr_source *source, const char *name, tsr_arena *arena, const char **path,
                           tsr_bytes *contents, tsr_error *err) {
    return tsr_source_read_asset_of(source, source->path, name, arena, path, contents, err);
}

bool tsr_source_excuse_missing(const tsr_source *source, tsr_error *err) {
    return tsr_excuse_missing(source->options->assets.allows_missing, &source->model->warnings, err);
}

static int by_value(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The box of the middle half of some vertices, along each axis. */
static tsr_box find_core(const double *positions, size_t vertex_count) {
    const size_t count = TSR_MIN(vertex_count, CORE_SAMPLES);
    tsr_box core;
    for (size_t axis = 0; axis < 3; axis++) {
        double values[CORE_SAMPLES];
        for (size_t i = 0; i < count; i++)
            values[i] = positions[3 * (i * vertex_count / count) + axis];
        qsort(values, count, sizeof *values, by_value);
        core.min.at[axis] = values[count / 4];
        core.max.at[axis] = values[count - 1 - count / 4];
    }
    return core;
}

static bool is_far(const tsr_box *box, double times_size) {
    return tsr_v3_length(tsr_box_center(box)) > times_size * tsr_v3_length(tsr_v3_sub(box->max, box->min));
}

static tsr_vec3 choose_origin(const double *positions, size_t vertex_count) {
    tsr_box box = tsr_box_empty();
    for (const double *p = positions; p < positions + 3 * vertex_count; p += 3)
        tsr_box_add_point(&box, tsr_v3(p[0], p[1], p[2]));
    if (!vertex_count) return tsr_v3(0, 0, 0);
    if (is_far(&box, NEAR_ZERO)) return tsr_box_center(&box);
    /* A stray vertex at zero must not cost a survey its precision. */
    const tsr_box core = find_core(positions, vertex_count);
    return is_far(&core, CORE_NEAR_ZERO) ? tsr_box_center(&core) : tsr_v3(0, 0, 0);
}

bool tsr_source_set_positions(tsr_geometry *geometry, const double *positions, tsr_arena *arena,
                              tsr_error *err) {
    geometry->origin = choose_origin(positions, geometry->vertex_count);
    geometry->positions = tsr_arena_adopt(arena, tsr_alloc(geometry->vertex_count, 3 * sizeof(float)));
    if (!geometry->positions) return tsr_fail_memory(err);
    for (size_t i = 0; i < 3 * (size_t)geometry->vertex_count; i++) {
        const double offset = positions[i] - geometry->origin.at[i % 3];
        if (!(fabs(offset) <= FLT_MAX))
            return tsr_fail(err, TSR_ERR_LIMIT, "the coordinate %g is too large", positions[i]);
        geometry->positions[i] = (float)offset;
    }
    return true;
}

bool tsr_source_make_points(tsr_geometry *geometry, tsr_arena *arena, tsr_error *err) {
    geometry->type = TSR_POINTS;
    geometry->primitive_count = geometry->vertex_count;
    geometry->indices = tsr_arena_adopt(arena, tsr_alloc(geometry->vertex_count, sizeof *geometry->indices));
    if (!geometry->indices) return tsr_fail_memory(err);
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        geometry->indices[i] = i;
    return true;
}

bool tsr_source_add_node(const tsr_source *source, const char *name, tsr_part *parts, size_t part_count,
                         tsr_error *err) {
    tsr_model *model = source->model;
    const char *file = tsr_path_name(source->path);
    tsr_mesh *mesh = tsr_arena_alloc(&model->arena, 1, sizeof *mesh);
    tsr_node node = tsr_node_defaults();
    node.name = name[0]
                    ? tsr_arena_text(&model->arena, name)
                    : tsr_arena_format(&model->arena, "%.*s", (int)(tsr_path_extension(file) - file), file);
    if (!mesh || !node.name) return tsr_fail_memory(err);
    *mesh = (tsr_mesh){.name = node.name, .parts = parts, .part_count = part_count};
    node.mesh = mesh;
    return TSR_LIST_PUSH(&model->graph.nodes, node) || tsr_fail_memory(err);
}

bool tsr_source_add_geometry(const tsr_source *source, const tsr_geometry *geometry,
                             const tsr_material *material, tsr_error *err) {
    tsr_geometry *kept = tsr_arena_alloc(&source->model->arena, 1, sizeof *kept);
    tsr_part *part = tsr_arena_alloc(&source->model->arena, 1, sizeof *part);
    if (!kept || !part) return tsr_fail_memory(err);
    *kept = *geometry;
    *part = (tsr_part){kept, material};
    return tsr_source_add_node(source, "", part, 1, err);
}
