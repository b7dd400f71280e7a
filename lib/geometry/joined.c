#include "geometry/joined.h"

#include "base/limit.h"
#include "base/maths.h"
#include "geometry/rig_records.h"
#include "geometry/weld.h"

enum { FEW_VERTICES = 1 << 14, USUAL_WIDTH = 16 };

static size_t add_field(tsr_record_layout *layout, size_t width) {
    layout->width += width;
    return layout->width - width;
}

static tsr_record_layout lay_out(tsr_geometry *const *parts, size_t count) {
    tsr_record_layout layout = {0};
    for (size_t i = 0; i < count; i++)
        if (parts[i]->rig) tsr_rig_widen_layout(parts[i]->rig, &layout);
    layout.width = layout.rig_end = TSR_RECORD_RIG + tsr_rig_record_width(&layout);
    for (size_t i = 0; i < count; i++) {
        for (int set = 0; set < TSR_UV_SETS; set++)
            if (parts[i]->uvs[set] && !layout.uvs[set]) layout.uvs[set] = add_field(&layout, 2);
        if (parts[i]->colors && !layout.color) layout.color = add_field(&layout, 4);
    }
    return layout;
}

/* Numbers the vertices that triangles use, and lists them in `used`. `numbers` holds 1 more than each
 * vertex's number, and is all 0 before and after. Returns their count. */
static size_t renumber(const uint32_t *indices, size_t count, uint32_t *numbers, uint32_t *used,
                       uint32_t *out) {
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (!numbers[indices[i]]) {
            used[found] = indices[i];
            numbers[indices[i]] = ++found;
        }
        out[i] = numbers[indices[i]] - 1;
    }
    for (size_t i = 0; i < found; i++)
        numbers[used[i]] = 0;
    return found;
}

static void write_record(const tsr_joined *joined, const tsr_geometry *part, size_t vertex, float *record) {
    static const float WHITE[4] = {1, 1, 1, 1};
    const tsr_record_layout *layout = &joined->layout;
    memset(record, 0, layout->width * sizeof *record);
    for (size_t axis = 0; axis < 3; axis++)
        record[axis] =
            (float)(part->positions[3 * vertex + axis] + (part->origin.at[axis] - joined->origin.at[axis]));
    if (part->normals) memcpy(record + TSR_RECORD_NORMAL, part->normals + 3 * vertex, sizeof(float[3]));
    if (part->rig) tsr_rig_write_record(part->rig, part->rig_rows[vertex], layout, record);
    for (int set = 0; set < TSR_UV_SETS; set++)
        if (part->uvs[set]) memcpy(record + layout->uvs[set], part->uvs[set] + 2 * vertex, sizeof(float[2]));
    if (layout->color)
        memcpy(record + layout->color, part->colors ? part->colors + 4 * vertex : WHITE, sizeof WHITE);
}

static void add_part(tsr_joined *joined, const tsr_geometry *part, uint32_t *numbers, uint32_t *used) {
    const size_t first = 3 * joined->triangle_count, corners = 3 * (size_t)part->primitive_count;
    const size_t count = renumber(part->indices, corners, numbers, used, joined->indices + first);
    for (size_t i = first; i < first + corners; i++)
        joined->indices[i] += (uint32_t)joined->vertex_count;
    if (joined->face_points && part->face_points)
        memcpy(joined->face_points + first, part->face_points, corners * sizeof *part->face_points);
    for (size_t i = 0; i < count; i++)
        write_record(joined, part, used[i], tsr_record_of(joined, joined->vertex_count++));
    joined->triangle_count += part->primitive_count;
}

bool tsr_join(tsr_geometry *const *parts, size_t part_count, tsr_joined *joined, tsr_error *err) {
    *joined =
        (tsr_joined){parts, part_count, .layout = lay_out(parts, part_count), .origin = parts[0]->origin};
    size_t triangles = 0, vertices = 0, most_in_one = 0;
    bool has_faces = true;
    for (size_t i = 0; i < part_count; i++) {
        triangles += parts[i]->primitive_count;
        vertices += TSR_MIN(parts[i]->vertex_count, 3 * (size_t)parts[i]->primitive_count);
        most_in_one = TSR_MAX(parts[i]->vertex_count, most_in_one);
        has_faces &= parts[i]->face_points != NULL;
    }
    if (tsr_joined_burden(joined, (double)triangles) > TSR_MAX_MADE_TRIANGLES)
        return tsr_fail(err, TSR_ERR_LIMIT, "the mesh is too large to refine: it has %zu triangles",
                        triangles);
    joined->part_ends = tsr_alloc(part_count, sizeof *joined->part_ends);
    joined->records = tsr_alloc(vertices, joined->layout.width * sizeof(float));
    joined->indices = tsr_alloc(triangles, sizeof(uint32_t[3]));
    if (has_faces) joined->face_points = tsr_alloc(triangles, sizeof(uint32_t[3]));
    uint32_t *numbers = tsr_alloc_zeroed(most_in_one, 2 * sizeof *numbers);
    const bool ok = joined->part_ends && joined->records && joined->indices && numbers &&
                    (joined->face_points || !has_faces);
    for (size_t i = 0; ok && i < part_count; i++) {
        add_part(joined, parts[i], numbers, numbers + most_in_one);
        joined->part_ends[i] = joined->triangle_count;
    }
    tsr_free(numbers);
    return ok || tsr_fail_memory(err);
}

/* NULL `used` stands for all the vertices. NULL when memory runs out. */
static float *gather(const tsr_joined *joined, const uint32_t *used, size_t count, size_t offset,
                     size_t width, int threads) {
    float *values = tsr_alloc(count, width * sizeof *values);
    if (!values) return NULL;
#pragma omp parallel for num_threads(threads) if (count > FEW_VERTICES)
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < width; k++)
            values[i * width + k] = tsr_record_of(joined, used ? used[i] : i)[offset + k];
    return values;
}

static bool gather_part(const tsr_joined *joined, const uint32_t *used, int threads, tsr_arena *arena,
                        tsr_geometry *part) {
    const tsr_record_layout *layout = &joined->layout;
    const struct {
        float **values;
        size_t offset, width;
    } FIELDS[] = {{&part->positions, 0, 3},
                  {&part->normals, TSR_RECORD_NORMAL, 3},
                  {part->uvs[0] ? &part->uvs[0] : NULL, layout->uvs[0], 2},
                  {part->uvs[1] ? &part->uvs[1] : NULL, layout->uvs[1], 2},
                  {part->colors ? &part->colors : NULL, layout->color, 4}};
    for (size_t i = 0; i < TSR_COUNT_OF(FIELDS); i++) {
        if (!FIELDS[i].values) continue;
        *FIELDS[i].values = tsr_arena_adopt(
            arena, gather(joined, used, part->vertex_count, FIELDS[i].offset, FIELDS[i].width, threads));
        if (!*FIELDS[i].values) return false;
    }
    return !part->rig || tsr_rig_from_records(joined, used, arena, part);
}

bool tsr_joined_split(const tsr_joined *joined, int threads, tsr_arena *arena, tsr_error *err) {
    uint32_t *numbers = tsr_alloc_zeroed(joined->vertex_count, 2 * sizeof *numbers);
    if (!numbers) return tsr_fail_memory(err);
    uint32_t *used = numbers + joined->vertex_count;
    bool ok = true;
    for (size_t i = 0, first = 0; ok && i < joined->part_count; first = joined->part_ends[i++]) {
        tsr_geometry *part = joined->parts[i];
        const size_t count = joined->part_ends[i] - first;
        part->origin = joined->origin;
        part->tangents = NULL;
        part->face_points = NULL;
        part->primitive_count = (uint32_t)count;
        part->indices = tsr_arena_adopt(arena, tsr_alloc(count, sizeof(uint32_t[3])));
        if (part->indices)
            part->vertex_count =
                (uint32_t)renumber(joined->indices + 3 * first, 3 * count, numbers, used, part->indices);
        ok = part->indices && gather_part(joined, used, threads, arena, part);
    }
    tsr_free(numbers);
    return ok || tsr_fail_memory(err);
}

void tsr_joined_replace(tsr_joined *joined, float *records, size_t vertex_count, uint32_t *indices,
                        size_t triangle_count) {
    tsr_free(joined->records);
    tsr_free(joined->indices);
    tsr_free(joined->face_points);
    joined->records = records;
    joined->vertex_count = vertex_count;
    joined->indices = indices;
    joined->triangle_count = triangle_count;
    joined->face_points = NULL;
}

uint32_t *tsr_joined_sites(const tsr_joined *joined, int threads) {
    float *positions = gather(joined, NULL, joined->vertex_count, 0, 3, threads);
    uint32_t *sites =
        positions ? tsr_weld(&(tsr_weld_key){{{positions, 3}}}, (uint32_t)joined->vertex_count, threads)
                  : NULL;
    tsr_free(positions);
    return sites;
}

double tsr_joined_burden(const tsr_joined *joined, double triangles) {
    return triangles * (double)TSR_MAX(joined->layout.width, USUAL_WIDTH) / USUAL_WIDTH;
}

void tsr_joined_free(tsr_joined *joined) {
    tsr_joined_replace(joined, NULL, 0, NULL, 0);
    tsr_free(joined->part_ends);
    *joined = (tsr_joined){0};
}
