#include "geometry/smooth.h"

#include "base/limit.h"
#include "geometry/fans.h"

#include <string.h>

enum { SITES_PER_CHUNK = 1 << 13, SORT_BATCH = 256, MEASURE_BATCH = 192, WIDEST_RESULT = 4 };

/* A new vertex: a copy of `source` with another average. */
typedef struct vertex_copy {
    uint32_t source;
    float average[WIDEST_RESULT];
} vertex_copy;

/* An entry of the index array that is to name one of its chunk's copies. */
typedef struct index_change {
    uint32_t at, copy;
} index_change;

/* The changes that a fixed run of sites asks for. They wait until no thread reads the geometry. */
typedef struct chunk {
    TSR_LIST(vertex_copy) copies;
    TSR_LIST(index_change) changes;
} chunk;

typedef struct smoother {
    const tsr_smoothing *smoothing;
    tsr_geometry *geometry;
    double least_half_cosine; /* of half the angle of least_cosine */
    uint32_t *site_of;        /* for each vertex; a site is named by its lowest vertex */
    uint32_t *site_start;     /* for each site, and after the last: where corners start in `corners` */
    uint32_t *corners;        /* places in the index array, sorted by site */
    uint32_t *claim;          /* for each vertex: see assign_fan() */
    float *averages;
    chunk *chunks;
    uint32_t chunk_count;
} smoother;

static uint32_t look_up_sites(const smoother *s, uint32_t first, uint32_t sites[SORT_BATCH]) {
    const uint32_t count = TSR_MIN(3 * s->geometry->primitive_count - first, SORT_BATCH);
    for (uint32_t i = 0; i < count; i++)
        sites[i] = s->site_of[s->geometry->indices[first + i]];
    return count;
}

/* A counting sort. It goes in batches, because a store to an address that is still being looked up
 * stalls the loads after it. */
static void sort_corners_by_site(const smoother *s) {
    const uint32_t total = 3 * s->geometry->primitive_count;
    uint32_t batch[SORT_BATCH], *start = s->site_start;
    for (uint32_t first = 0; first < total; first += SORT_BATCH)
        for (uint32_t i = 0, count = look_up_sites(s, first, batch); i < count; i++)
            start[batch[i] + 2]++;
    for (uint32_t site = 0; site < s->geometry->vertex_count; site++)
        start[site + 2] += start[site + 1];
    for (uint32_t first = 0; first < total; first += SORT_BATCH) {
        const uint32_t count = look_up_sites(s, first, batch);
        for (uint32_t i = 0; i < count; i++)
            batch[i] = start[batch[i] + 1]++;
        for (uint32_t i = 0; i < count; i++)
            s->corners[batch[i]] = first + i;
    }
}

static tsr_vec3 add_corner(tsr_vec3 sum, const tsr_corner *corner) {
    return tsr_v3_add(sum, tsr_v3_scale(corner->direction, corner->weight));
}

/* Where the directions cancel out, that of `first` stands in. */
static void finish_average(tsr_vec3 sum, const tsr_corner *first, float average[WIDEST_RESULT]) {
    const double length = tsr_v3_length(sum);
    const tsr_vec3 direction = length > 0 ? tsr_v3_scale(sum, 1 / length) : first->direction;
    average[0] = (float)direction.x, average[1] = (float)direction.y, average[2] = (float)direction.z;
    average[3] = first->sign;
}

static void set_average(const smoother *s, size_t vertex, const float average[WIDEST_RESULT]) {
    float *out = s->averages + vertex * (size_t)s->smoothing->width;
    out[0] = average[0], out[1] = average[1], out[2] = average[2];
    if (s->smoothing->width == WIDEST_RESULT) out[3] = average[3];
}

/* Gives all the site's vertices the average of all its corners, which is final if no edge can be
 * sharp: if every facing is within half the limit of that average. Nearly every site ends here. */
static bool average_whole_site(const smoother *s, const tsr_corner *corners, uint32_t count) {
    tsr_vec3 sum = {0};
    for (uint32_t i = 0; i < count; i++)
        sum = add_corner(sum, &corners[i]);
    float average[WIDEST_RESULT];
    finish_average(sum, &corners[0], average);
    bool is_smooth = s->smoothing->joins_without_edge && corners[0].group != TSR_FLAT_GROUP;
    for (uint32_t i = 0; i < count; i++) {
        if (!i || corners[i].vertex != corners[i - 1].vertex) set_average(s, corners[i].vertex, average);
        is_smooth &= corners[i].group == corners[0].group;
        is_smooth &= tsr_v3_dot(corners[i].facing, tsr_v3_from_floats(average)) >= s->least_half_cosine;
    }
    return is_smooth;
}

/* A vertex's claim is UNCLAIMED until a fan takes the vertex itself. Each later fan needs a copy, and
 * the claim is the number of the latest. */
static const uint32_t UNCLAIMED = UINT32_MAX, CLAIMED = UINT32_MAX - 1, CLAIMED_BY_THIS_FAN = UINT32_MAX - 2;

static bool assign_fan(const smoother *s, const tsr_fans *fans, uint32_t leader, const uint32_t *places,
                       chunk *out) {
    tsr_vec3 sum = {0};
    for (uint32_t i = leader; i != TSR_NO_CORNER; i = fans->follower[i])
        sum = add_corner(sum, &fans->corners[i]);
    vertex_copy copy;
    finish_average(sum, &fans->corners[leader], copy.average);

    for (uint32_t i = leader; i != TSR_NO_CORNER; i = fans->follower[i]) {
        copy.source = fans->corners[i].vertex;
        uint32_t *claim = &s->claim[copy.source];
        if (*claim == UNCLAIMED) {
            *claim = CLAIMED_BY_THIS_FAN;
            set_average(s, copy.source, copy.average);
        } else if (*claim == CLAIMED) {
            *claim = (uint32_t)out->copies.count;
            if (!TSR_LIST_PUSH(&out->copies, copy)) return false;
        }
        if (*claim != CLAIMED_BY_THIS_FAN && !TSR_LIST_PUSH(&out->changes, (index_change){places[i], *claim}))
            return false;
    }
    for (uint32_t i = leader; i != TSR_NO_CORNER; i = fans->follower[i])
        s->claim[fans->corners[i].vertex] = CLAIMED;
    return true;
}

static bool split_site(const smoother *s, uint32_t site, const tsr_corner *corners, tsr_fans *fans,
                       chunk *out) {
    const uint32_t *places = s->corners + s->site_start[site];
    const uint32_t count = s->site_start[site + 1] - s->site_start[site];
    if (!tsr_fans_reserve(fans, count)) return false;
    memcpy(fans->corners, corners, count * sizeof *corners);

    /* A degenerate corner keeps its vertex, with whichever average that gets. */
    tsr_fans_find(fans, count, s->site_of, s->smoothing->least_cosine);
    for (uint32_t i = 0; i < count; i++)
        s->claim[fans->corners[i].vertex] = UNCLAIMED;
    for (uint32_t i = 0; i < count; i++)
        if (fans->leader[i] == i && fans->corners[i].weight > 0 && !assign_fan(s, fans, i, places, out))
            return false;
    return true;
}

static void measure(const smoother *s, const uint32_t *places, uint32_t count, tsr_corner *corners) {
    static const uint8_t NEXT[] = {1, 2, 0}, PREVIOUS[] = {2, 0, 1};
    const uint32_t *indices = s->geometry->indices, *groups = s->smoothing->groups;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t triangle = places[i] / 3, k = places[i] % 3,
                       *vertices = indices + 3 * (size_t)triangle;
        corners[i].vertex = vertices[k];
        corners[i].next = vertices[NEXT[k]];
        corners[i].previous = vertices[PREVIOUS[k]];
        corners[i].group = groups ? groups[triangle] : TSR_DEFAULT_GROUP;
    }
    s->smoothing->measure(s->smoothing, corners, count);
}

/* Many sites are measured at once, so that their slow divisions and square roots overlap. */
static bool smooth_chunk(const smoother *s, uint32_t number) {
    const uint32_t *start = s->site_start;
    const uint32_t end = TSR_MIN((number + 1) * SITES_PER_CHUNK, s->geometry->vertex_count);
    TSR_LIST(tsr_corner) batch = {0};
    tsr_fans fans = {0};
    bool ok = true;
    for (uint32_t site = number * SITES_PER_CHUNK; ok && site < end;) {
        const uint32_t first = start[site];
        uint32_t last = site + 1;
        while (last < end && start[last + 1] - first <= MEASURE_BATCH)
            last++;
        ok = TSR_LIST_RESERVE(&batch, (size_t)(start[last] - first) + 1) && batch.items;
        if (ok) measure(s, s->corners + first, start[last] - first, batch.items);
        for (; ok && site < last; site++) {
            const tsr_corner *corners = batch.items + (start[site] - first);
            const uint32_t count = start[site + 1] - start[site];
            ok = !count || average_whole_site(s, corners, count) ||
                 split_site(s, site, corners, &fans, &s->chunks[number]);
        }
    }
    tsr_free(batch.items);
    tsr_fans_free(&fans);
    return ok;
}

static bool smooth_all_sites(smoother *s, int threads) {
    const size_t vertex_count = s->geometry->vertex_count;
    s->site_of = tsr_weld(&s->smoothing->key, s->geometry->vertex_count, threads);
    s->site_start = tsr_alloc_zeroed(vertex_count + 2, sizeof *s->site_start);
    s->corners = tsr_alloc(s->geometry->primitive_count, 3 * sizeof *s->corners);
    s->claim = tsr_alloc(vertex_count, sizeof *s->claim);
    s->averages = tsr_alloc_zeroed(vertex_count, (size_t)s->smoothing->width * sizeof *s->averages);
    bool ok = s->site_of && s->site_start && s->corners && s->claim && s->averages;
    if (ok) {
        sort_corners_by_site(s);
        /* A site writes only to its own vertices and its own chunk. */
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (s->chunk_count > 1) reduction(&& : ok)
        for (uint32_t number = 0; number < s->chunk_count; number++)
            ok = ok && smooth_chunk(s, number);
    }
    tsr_free(s->site_of);
    tsr_free(s->site_start);
    tsr_free(s->corners);
    tsr_free(s->claim);
    return ok;
}

/* Replaces *values, unless it is NULL, with an array of `total` vertices that has the copies too. */
static bool extend(const smoother *s, float **values, size_t width, size_t total, tsr_arena *arena) {
    if (!*values) return true;
    float *longer = tsr_arena_adopt(arena, tsr_alloc(total, width * sizeof *longer));
    if (!longer) return false;
    float *out = mempcpy(longer, *values, s->geometry->vertex_count * width * sizeof *longer);
    for (const chunk *c = s->chunks; c < s->chunks + s->chunk_count; c++) {
        for (size_t i = 0; i < c->copies.count; i++) {
            const vertex_copy *copy = &c->copies.items[i];
            const float *source = *values == s->averages ? copy->average : *values + copy->source * width;
            out = mempcpy(out, source, width * sizeof *out);
        }
    }
    *values = longer;
    return true;
}

static bool split_vertices(const smoother *s, size_t total, tsr_arena *arena, float **averages) {
    tsr_geometry split = *s->geometry;
    float *all_averages = s->averages;
    bool ok = extend(s, &all_averages, (size_t)s->smoothing->width, total, arena) &&
              extend(s, &split.positions, 3, total, arena) && extend(s, &split.normals, 3, total, arena) &&
              extend(s, &split.tangents, 4, total, arena) && extend(s, &split.colors, 4, total, arena);
    for (int set = 0; set < TSR_UV_SETS; set++)
        ok = ok && extend(s, &split.uvs[set], 2, total, arena);
    float *rig_rows = (float *)split.rig_rows; /* only ever copied as bytes */
    if (!ok || !extend(s, &rig_rows, 1, total, arena)) return false;
    split.rig_rows = (uint32_t *)rig_rows;
    for (const chunk *c = s->chunks; c < s->chunks + s->chunk_count; c++) {
        for (size_t i = 0; i < c->changes.count; i++)
            split.indices[c->changes.items[i].at] = split.vertex_count + c->changes.items[i].copy;
        split.vertex_count += (uint32_t)c->copies.count;
    }
    *s->geometry = split;
    *averages = all_averages;
    return true;
}

static bool apply_changes(smoother *s, tsr_arena *arena, float **averages, tsr_error *err) {
    size_t total = s->geometry->vertex_count;
    for (uint32_t i = 0; i < s->chunk_count; i++)
        total += s->chunks[i].copies.count;
    if (total > TSR_MAX_VERTICES)
        return tsr_fail(err, TSR_ERR_LIMIT, "split at its sharp edges, the mesh has more than %d vertices",
                        TSR_MAX_VERTICES);
    if (total > s->geometry->vertex_count)
        return split_vertices(s, total, arena, averages) || tsr_fail_memory(err);
    float *adopted = tsr_arena_adopt(arena, s->averages);
    s->averages = NULL;
    if (!adopted) return tsr_fail_memory(err);
    *averages = adopted;
    return true;
}

bool tsr_geometry_smooth(tsr_geometry *geometry, const tsr_smoothing *smoothing, int threads,
                         tsr_arena *arena, float **averages, tsr_error *err) {
    smoother s = {.smoothing = smoothing,
                  .geometry = geometry,
                  .least_half_cosine = sqrt(TSR_MAX((1 + smoothing->least_cosine) / 2, 0)),
                  .chunk_count = (geometry->vertex_count + SITES_PER_CHUNK - 1) / SITES_PER_CHUNK};
    s.chunks = tsr_alloc_zeroed(s.chunk_count, sizeof *s.chunks);
    if (!s.chunks) return tsr_fail_memory(err);
    const bool ok =
        smooth_all_sites(&s, threads) ? apply_changes(&s, arena, averages, err) : tsr_fail_memory(err);
    for (uint32_t i = 0; i < s.chunk_count; i++) {
        tsr_free(s.chunks[i].copies.items);
        tsr_free(s.chunks[i].changes.items);
    }
    tsr_free(s.chunks);
    tsr_free(s.averages);
    return ok;
}
