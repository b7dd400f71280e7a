#include "import/source.h"

#include <float.h>

/* A model nearer to zero than this many times its size keeps its own coordinates. */
enum { NEAR_ZERO = 16 };

bool tsr_source_read(const tsr_source *source, const char *path, tsr_arena *arena, tsr_bytes *contents,
                     tsr_error *err) {
    const char *kept = tsr_arena_text(&source->model->arena, path);
    if (!kept || !TSR_LIST_PUSH(&source->model->files, kept)) return tsr_fail_memory(err);
    return tsr_file_read(path, arena, contents, err);
}

bool tsr_source_read_asset(const tsr_source *source, const char *name, tsr_arena *arena, const char **path,
                           tsr_bytes *contents, tsr_error *err) {
    const char *folder = tsr_path_folder(source->scratch, source->path);
    *path = folder ? tsr_path_join(arena, folder, name) : NULL;
    return *path ? tsr_source_read(source, *path, arena, contents, err) : tsr_fail_memory(err);
}

static tsr_vec3 choose_origin(const double *positions, size_t vertex_count) {
    tsr_box box = tsr_box_empty();
    for (const double *p = positions; p < positions + 3 * vertex_count; p += 3)
        tsr_box_add_point(&box, tsr_v3(p[0], p[1], p[2]));
    const tsr_vec3 center = tsr_box_center(&box);
    const bool is_far = tsr_v3_length(center) > NEAR_ZERO * tsr_v3_length(tsr_v3_sub(box.max, box.min));
    return is_far ? center : tsr_v3(0, 0, 0);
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

bool tsr_source_add_geometry(const tsr_source *source, const tsr_geometry *geometry, tsr_model *model,
                             tsr_error *err) {
    struct {
        tsr_mesh mesh;
        tsr_part part;
        tsr_geometry geometry;
    } *kept = tsr_arena_alloc(&model->arena, 1, sizeof *kept);
    const char *file = tsr_path_name(source->path);
    tsr_node node = tsr_node_defaults();
    node.name = tsr_arena_format(&model->arena, "%.*s", (int)(tsr_path_extension(file) - file), file);
    if (!kept || !node.name) return tsr_fail_memory(err);
    kept->geometry = *geometry;
    kept->part.geometry = &kept->geometry;
    kept->mesh = (tsr_mesh){.name = node.name, .parts = &kept->part, .part_count = 1};
    node.mesh = &kept->mesh;
    return TSR_LIST_PUSH(&model->graph.nodes, node) || tsr_fail_memory(err);
}
