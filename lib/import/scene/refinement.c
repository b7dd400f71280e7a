#include "import/scene/refinement.h"

#include "geometry/normals.h"
#include "geometry/subdivide.h"
#include "import/scene/height_maps.h"

#include <stdlib.h>

/* The parts of a group are one surface. */
typedef struct member {
    tsr_geometry *geometry;
    size_t order, group;
} member;

typedef TSR_LIST(member) member_list;

static bool add_members(member_list *members, const tsr_mesh *mesh, size_t group) {
    for (size_t i = 0; mesh && i < mesh->part_count; i++) {
        tsr_geometry *geometry = mesh->parts[i].geometry;
        if (geometry->type == TSR_TRIANGLES && geometry->primitive_count &&
            !TSR_LIST_PUSH(members, (member){geometry, members->count, group}))
            return false;
    }
    return true;
}

static int by_order(const void *left, const void *right) {
    return ((const member *)left)->order < ((const member *)right)->order ? -1 : 1;
}

static int by_geometry(const void *left, const void *right) {
    const uintptr_t a = (uintptr_t)((const member *)left)->geometry,
                    b = (uintptr_t)((const member *)right)->geometry;
    return a == b ? by_order(left, right) : a < b ? -1 : 1;
}

/* Keeps the first use of each geometry. */
static void drop_repeats(member_list *members) {
    if (!members->count) return;
    qsort(members->items, members->count, sizeof(member), by_geometry);
    size_t kept = 1;
    for (size_t i = 1; i < members->count; i++)
        if (members->items[i].geometry != members->items[kept - 1].geometry)
            members->items[kept++] = members->items[i];
    members->count = kept;
    qsort(members->items, members->count, sizeof(member), by_order);
}

static bool list_members(const tsr_asset *asset, member_list *members) {
    if (!add_members(members, asset->mesh, 0)) return false;
    for (size_t i = 0; asset->model && i < asset->model->graph.nodes.count; i++)
        if (!add_members(members, asset->model->graph.nodes.items[i].mesh,
                         asset->model->is_one_space ? 0 : i))
            return false;
    drop_repeats(members);
    return true;
}

/* Sets *count also after a failure. */
static bool join_groups(tsr_reader *reader, const member_list *members, const tsr_refinement *how,
                        tsr_joined *meshes, size_t *count) {
    tsr_geometry **parts = tsr_arena_alloc(&reader->scratch, members->count, sizeof *parts);
    if (!parts) return tsr_fail_memory(reader->err);
    for (size_t i = 0, first = 0; i < members->count; i++) {
        parts[i] = members->items[i].geometry;
        if (!how->levels && !parts[i]->normals &&
            !tsr_geometry_add_normals(parts[i], how->crease, reader->threads, &reader->scratch, reader->err))
            return false;
        if (i + 1 < members->count && members->items[i + 1].group == members->items[i].group) continue;
        if (!tsr_join(parts + first, i + 1 - first, &meshes[(*count)++], reader->err)) return false;
        first = i + 1;
    }
    return true;
}

static bool refine(tsr_reader *reader, const cJSON *entry, const tsr_refinement *how,
                   const member_list *members) {
    const cJSON *levels = tsr_member(entry, "subdivision"), *key = how->levels ? levels : how->displacement;
    if (!members->count) return tsr_fail_at(reader->document, key, "the mesh has no triangles or polygons");
    tsr_joined *meshes = tsr_arena_alloc(&reader->scratch, members->count, sizeof *meshes);
    if (!meshes) return tsr_fail_memory(reader->err);
    const tsr_subdivision subdivision = {how->levels, tsr_member(entry, "crease") ? how->crease : 180};
    size_t count = 0;
    bool ok = (join_groups(reader, members, how, meshes, &count) &&
               (!how->levels || tsr_subdivide(meshes, count, subdivision, reader->threads, reader->err))) ||
              tsr_fail_within(reader->document, key);
    ok = ok && (!how->displacement || tsr_read_displacement(reader, how->displacement, meshes, count));
    for (size_t i = 0; i < count; i++) {
        ok = ok && tsr_joined_split(&meshes[i], reader->threads, &reader->scene->arena, reader->err);
        tsr_joined_free(&meshes[i]);
    }
    return ok;
}

bool tsr_refine_asset(tsr_reader *reader, const cJSON *entry, const tsr_refinement *how,
                      const tsr_asset *asset) {
    member_list members = {0};
    const bool ok =
        list_members(asset, &members) ? refine(reader, entry, how, &members) : tsr_fail_memory(reader->err);
    tsr_free(members.items);
    return ok;
}
