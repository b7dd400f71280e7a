#include "import/obj/reader.h"

#include "geometry/indexer.h"
#include "geometry/normals.h"
#include "geometry/polygon.h"
#include "import/vertex_colors.h"

#include <stdlib.h>

enum { POLYGONS_PER_CHUNK = 1 << 12 };

typedef struct builder {
    obj_reader *reader;
    obj_data *data;
    tsr_error *err;
    tsr_arena *arena; /* the model's */
    tsr_arena shared; /* holds `whole` */
    /* All vertices and triangles, with generated normals, so that those are smooth across materials. */
    tsr_geometry whole;
    tsr_indexer indexer;
} builder;

/* Replaces the polygon's fan with triangles that follow its outline. */
static bool cut_polygon(const builder *b, obj_polygon polygon, tsr_polygon_cutter *cutter, obj_indices *ring,
                        tsr_error *err) {
    const uint32_t count = polygon.corner_count;
    if (!TSR_LIST_RESERVE(ring, count) || !ring->items) return tsr_fail_memory(err);
    for (int attribute = 0; attribute < OBJ_ATTRIBUTES; attribute++) {
        if (!b->data->indices[attribute].count) continue;
        uint32_t *fan = b->data->indices[attribute].items + 3 * (size_t)polygon.first_triangle;
        for (size_t i = 0; i < count; i++)
            ring->items[i] = fan[i < 2 ? i : 3 * i - 4];
        if (attribute == OBJ_POSITION &&
            !tsr_polygon_cut(cutter, b->whole.positions, ring->items, count, err))
            return false;
        for (size_t i = 0; i < cutter->triangles.count; i++)
            fan[i] = ring->items[cutter->triangles.items[i]];
    }
    return true;
}

static bool cut_polygons(const builder *b) {
    const size_t count = b->data->polygons.count;
    size_t first_failure = SIZE_MAX;
#pragma omp parallel num_threads(b->reader->source->options->threads) if (count > POLYGONS_PER_CHUNK)
    {
        tsr_polygon_cutter cutter = {.makes_fans = b->reader->source->options->keeps_polygons};
        obj_indices ring = {0};
        tsr_error failure;
#pragma omp for schedule(dynamic, POLYGONS_PER_CHUNK)
        for (size_t i = 0; i < count; i++) {
            if (cut_polygon(b, b->data->polygons.items[i], &cutter, &ring, &failure)) continue;
#pragma omp critical(tsr_obj_polygon_failure)
            if (i < first_failure) {
                first_failure = i;
                *b->err = failure;
            }
        }
        tsr_polygon_cutter_free(&cutter);
        tsr_free(ring.items);
    }
    return first_failure == SIZE_MAX;
}

/* Making normals renumbers the vertices. */
static bool keep_polygons(builder *b) {
    if (!b->reader->source->options->keeps_polygons || !b->whole.primitive_count) return true;
    b->whole.face_points = tsr_arena_alloc(&b->shared, b->whole.primitive_count, sizeof(uint32_t[3]));
    if (!b->whole.face_points) return tsr_fail_memory(b->err);
    memcpy(b->whole.face_points, b->whole.indices, b->whole.primitive_count * sizeof(uint32_t[3]));
    for (size_t i = 0; i < b->data->polygons.count; i++) {
        const obj_polygon polygon = b->data->polygons.items[i];
        tsr_mark_polygon(b->whole.face_points + 3 * (size_t)polygon.first_triangle, polygon.corner_count);
    }
    return true;
}

static bool is_usable_normal(const obj_data *data, uint32_t index) {
    if (index >= obj_count(data, OBJ_NORMAL)) return false;
    const float *normal = data->normals.items + 3 * (size_t)index;
    return normal[0] != 0 || normal[1] != 0 || normal[2] != 0;
}

static bool has_all_normals(const obj_data *data) {
    const obj_indices *list = &data->indices[OBJ_NORMAL];
    for (size_t i = 0; i < list->count; i++)
        if (!is_usable_normal(data, list->items[i])) return false;
    return list->count == data->indices[OBJ_POSITION].count;
}

static bool is_only_group(const obj_reader *reader, uint32_t group) {
    for (size_t i = 0; i < reader->runs.count; i++)
        if (reader->runs.items[i].type == TSR_TRIANGLES && reader->runs.items[i].smoothing_group != group)
            return false;
    return true;
}

static bool generate_normals(builder *b) {
    const obj_reader *reader = b->reader;
    const tsr_model_options *options = reader->source->options;
    uint32_t *groups = NULL;
    if (!is_only_group(reader, TSR_DEFAULT_GROUP)) {
        groups = tsr_alloc(b->whole.primitive_count, sizeof *groups);
        if (!groups) return tsr_fail_memory(b->err);
        for (const obj_run *run = reader->runs.items; run != TSR_LIST_END(&reader->runs); run++)
            for (size_t i = 0; run->type == TSR_TRIANGLES && i < run->count / 3; i++)
                groups[run->first / 3 + i] = run->smoothing_group;
    }
    const bool ok = tsr_geometry_add_grouped_normals(&b->whole, groups, options->crease, options->threads,
                                                     &b->shared, b->err);
    tsr_free(groups);
    return ok;
}

/* Afterwards, either all corners have one of the file's normals or none has. */
static bool complete_normals(builder *b) {
    obj_data *data = b->data;
    obj_indices *list = &data->indices[OBJ_NORMAL];
    /* A geometry with no normals is drawn flat. */
    if (has_all_normals(data) || (!list->count && is_only_group(b->reader, TSR_FLAT_GROUP))) return true;
    if (!generate_normals(b)) return false;
    if (!list->count) return true;
    const uint32_t stored_count = (uint32_t)obj_count(data, OBJ_NORMAL);
    for (size_t i = 0; i < list->count; i++)
        if (!is_usable_normal(data, list->items[i])) list->items[i] = stored_count + b->whole.indices[i];
    const obj_floats generated = {b->whole.normals, 3 * (size_t)b->whole.vertex_count};
    return TSR_LIST_APPEND(&data->normals, &generated) || tsr_fail_memory(b->err);
}

static bool set_colors(builder *b) {
    obj_floats *colors = &b->data->colors;
    const size_t count = b->whole.vertex_count;
    if (!tsr_obj_pad_colors(colors, 4 * count)) return tsr_fail_memory(b->err);
    tsr_colors_to_linear(colors->items, count, tsr_colors_guess_full(colors->items, count));
    for (float *color = colors->items; color < colors->items + 4 * count; color += 4)
        if (color[3] == 0) color[0] = color[1] = color[2] = color[3] = 1;
    b->whole.colors = TSR_LIST_GIVE(colors, &b->shared);
    return b->whole.colors || tsr_fail_memory(b->err);
}

static bool make_whole(builder *b) {
    obj_data *data = b->data;
    const size_t corner_count = data->indices[OBJ_POSITION].count;
    b->whole = (tsr_geometry){.vertex_count = (uint32_t)obj_count(data, OBJ_POSITION),
                              .primitive_count = (uint32_t)(corner_count / 3),
                              .indices = data->indices[OBJ_POSITION].items};
    if (!tsr_source_set_positions(&b->whole, data->positions.items, &b->shared, b->err)) return false;
    tsr_free(data->positions.items);
    data->positions.items = NULL;
    for (int i = OBJ_UV; i <= OBJ_NORMAL; i++)
        if (data->indices[i].count && !tsr_obj_pad_indices(&data->indices[i], corner_count))
            return tsr_fail_memory(b->err);
    return (!data->colors.count || set_colors(b)) && cut_polygons(b) && keep_polygons(b) &&
           complete_normals(b);
}

/* Makes one geometry of runs that have the same node, material and type. */
static bool index_runs(builder *b, const obj_run *runs, size_t run_count, tsr_geometry *geometry) {
    const obj_indices *lists = b->data->indices, *positions = &lists[obj_list_of(runs->type)];
    const bool has_faces = runs->type == TSR_TRIANGLES;
    size_t count = 0;
    for (size_t i = 0; i < run_count; i++)
        count += runs[i].count;
    *geometry = (tsr_geometry){.type = runs->type, .origin = b->whole.origin};
    geometry->primitive_count = (uint32_t)(count / tsr_corner_count(geometry));
    uint32_t *out = geometry->indices = tsr_arena_adopt(b->arena, tsr_alloc(count, sizeof *out));
    const bool keeps_points = has_faces && b->whole.face_points;
    if (keeps_points) geometry->face_points = tsr_arena_alloc(b->arena, count, sizeof *out);
    if (!out || (keeps_points && !geometry->face_points)) return tsr_fail_memory(b->err);
    tsr_indexer_clear(&b->indexer);
    for (const obj_run *run = runs; run < runs + run_count; out += run->count, run++) {
        const uint32_t *others[2] = {0};
        for (int i = 0; has_faces && i < 2; i++)
            if (lists[OBJ_UV + i].count) others[i] = lists[OBJ_UV + i].items + run->first;
        if (keeps_points)
            memcpy(geometry->face_points + (out - geometry->indices), b->whole.face_points + run->first,
                   run->count * sizeof *out);
        memcpy(out, positions->items + run->first, run->count * sizeof *out);
        if (!tsr_indexer_add(&b->indexer, out, others, run->count, b->err)) return false;
    }
    geometry->vertex_count = (uint32_t)b->indexer.vertices.count;
    return true;
}

static bool gather(const builder *b, obj_attribute by, const float *values, size_t width, float **out) {
    if (values) *out = tsr_indexer_gather(&b->indexer, (int)by, values, width, b->arena);
    return !values || *out || tsr_fail_memory(b->err);
}

static bool gather_vertices(const builder *b, tsr_geometry *geometry) {
    const obj_data *data = b->data;
    if (!gather(b, OBJ_POSITION, b->whole.positions, 3, &geometry->positions) ||
        !gather(b, OBJ_POSITION, b->whole.colors, 4, &geometry->colors))
        return false;
    if (geometry->type != TSR_TRIANGLES) return true;
    return gather(b, OBJ_UV, data->indices[OBJ_UV].count ? data->uvs.items : NULL, 2, &geometry->uvs[0]) &&
           (data->indices[OBJ_NORMAL].count
                ? gather(b, OBJ_NORMAL, data->normals.items, 3, &geometry->normals)
                : gather(b, OBJ_POSITION, b->whole.normals, 3, &geometry->normals));
}

static int compare_parts(const obj_run *a, const obj_run *b) {
    if (a->node != b->node) return a->node - b->node;
    return a->material != b->material ? a->material - b->material : (int)a->type - (int)b->type;
}

static int compare_runs(const void *left, const void *right) {
    const obj_run *a = left, *b = right;
    const int order = compare_parts(a, b);
    return order ? order : a->first < b->first ? -1 : 1;
}

/* Most huge files are one part whose vertices are already what we need. */
static bool take_whole(builder *b, tsr_geometry *geometry) {
    *geometry = b->whole;
    return (TSR_LIST_GIVE(&b->data->indices[OBJ_POSITION], b->arena) &&
            tsr_arena_take_over(b->arena, &b->shared)) ||
           tsr_fail_memory(b->err);
}

static bool make_geometry(builder *b, const obj_run *runs, size_t run_count, tsr_geometry *geometry) {
    const obj_indices *lists = b->data->indices;
    if (run_count == b->reader->runs.count && runs->type == TSR_TRIANGLES && !lists[OBJ_UV].count &&
        !lists[OBJ_NORMAL].count)
        return take_whole(b, geometry);
    if ((!b->indexer.first_at && !tsr_indexer_start(&b->indexer, b->whole.vertex_count, b->err)) ||
        !index_runs(b, runs, run_count, geometry))
        return false;
    /* Gathering is when most memory is in use, and the last part has no more need of these. */
    for (int i = 0; runs + run_count == b->reader->runs.items + b->reader->runs.count && i < OBJ_INDEX_LISTS;
         i++) {
        tsr_free(b->data->indices[i].items);
        b->data->indices[i].items = NULL;
    }
    if (!gather_vertices(b, geometry)) return false;
    tsr_geometry_orient_normals(geometry);
    return true;
}

static bool add_nodes(builder *b, const tsr_material *const *materials) {
    obj_reader *reader = b->reader;
    const obj_run *runs = reader->runs.items, *end = runs + reader->runs.count;
    qsort(reader->runs.items, reader->runs.count, sizeof *runs, compare_runs);
    size_t part_count = 0;
    for (const obj_run *run = runs; run < end; run++)
        part_count += run == runs || compare_parts(run - 1, run);
    tsr_part *part = tsr_arena_alloc(b->arena, part_count, sizeof *part), *first_part = part;
    tsr_geometry *geometry = tsr_arena_alloc(b->arena, part_count, sizeof *geometry);
    if (!part || !geometry) return tsr_fail_memory(b->err);

    for (const obj_run *run = runs, *next = runs; run < end; run = next) {
        while (next < end && !compare_parts(run, next))
            next++;
        if (!make_geometry(b, run, (size_t)(next - run), geometry)) return false;
        const tsr_material *material =
            run->material == TSR_NONE ? reader->implied_material : materials[run->material];
        if (geometry->uvs[0] && tsr_material_shows_texture(material)) geometry->colors = NULL;
        *part++ = (tsr_part){geometry++, material};
        if (next < end && next->node == run->node) continue;
        if (!tsr_source_add_node(reader->source, reader->nodes.entries.items[run->node]->text, first_part,
                                 (size_t)(part - first_part), b->err))
            return false;
        first_part = part;
    }
    return true;
}

/* A file of vertices alone is a scan. Its normals go with them in order. */
static bool add_point_cloud(builder *b) {
    obj_floats *normals = &b->data->normals;
    const bool has_normals =
        normals->count == 3 * (size_t)b->whole.vertex_count && is_usable_normal(b->data, 0);
    if (has_normals) b->whole.normals = TSR_LIST_GIVE(normals, b->arena);
    if ((has_normals && !b->whole.normals) || !tsr_arena_take_over(b->arena, &b->shared))
        return tsr_fail_memory(b->err);
    return tsr_source_make_points(&b->whole, b->arena, b->err) &&
           tsr_source_add_geometry(b->reader->source, &b->whole, NULL, b->err);
}

bool tsr_obj_add_meshes(obj_reader *reader, const tsr_material *const *materials) {
    builder b = {reader, &reader->data, reader->err, &reader->source->model->arena};
    const bool ok = make_whole(&b) && (reader->runs.count ? add_nodes(&b, materials) : add_point_cloud(&b));
    tsr_indexer_free(&b.indexer);
    tsr_arena_free(&b.shared);
    return ok;
}
