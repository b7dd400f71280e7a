#include "geometry/corner_values.h"

#include "geometry/indexer.h"

/* Replaces *attribute with the corners' values if there are any, or else spreads its own. */
static bool gather(const tsr_indexer *indexer, int part, const float *values, size_t width, float **attribute,
                   tsr_arena *arena) {
    if (!values && !*attribute) return true;
    *attribute = tsr_indexer_gather(indexer, values ? part : 0, values ? values : *attribute, width, arena);
    return *attribute != NULL;
}

bool tsr_geometry_set_corner_values(tsr_geometry *geometry, tsr_corner_values uvs, tsr_corner_values colors,
                                    tsr_arena *arena, tsr_error *err) {
    tsr_indexer indexer;
    const uint32_t *const picks[] = {uvs.picks, colors.picks};
    const bool ok = tsr_indexer_start(&indexer, geometry->vertex_count, err) &&
                    tsr_indexer_add(&indexer, geometry->indices, picks,
                                    tsr_corner_count(geometry) * geometry->primitive_count, err) &&
                    ((gather(&indexer, 0, NULL, 3, &geometry->positions, arena) &&
                      gather(&indexer, 0, NULL, 3, &geometry->normals, arena) &&
                      gather(&indexer, 1, uvs.values, 2, &geometry->uvs[0], arena) &&
                      gather(&indexer, 2, colors.values, 4, &geometry->colors, arena)) ||
                     tsr_fail_memory(err));
    geometry->vertex_count = (uint32_t)indexer.vertices.count;
    tsr_indexer_free(&indexer);
    return ok;
}
