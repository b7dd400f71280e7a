#include "geometry/fans.h"

/* Where more triangles than this share an edge, each is compared with only so many. */
enum { MOST_COMPARED = 8, SLOTS_PER_CORNER = 2 };

bool tsr_fans_reserve(tsr_fans *fans, uint32_t count) {
    if (count <= fans->capacity) return true;
    tsr_fans_free(fans);
    fans->corners = tsr_alloc(count, sizeof *fans->corners);
    fans->leader = tsr_alloc(count, (3 + SLOTS_PER_CORNER) * sizeof *fans->leader);
    if (!fans->corners || !fans->leader) return false;
    fans->follower = fans->leader + count;
    fans->same_edge = fans->follower + count;
    fans->edges = fans->same_edge + count;
    fans->capacity = count;
    return true;
}

void tsr_fans_free(tsr_fans *fans) {
    tsr_free(fans->corners);
    tsr_free(fans->leader);
    *fans = (tsr_fans){0};
}

/* The slot of `edges` that heads the list of the corners whose previous vertex is at `site`. */
static uint32_t *edge_from(const tsr_fans *fans, uint32_t count, const uint32_t *site_of, uint32_t site) {
    const uint64_t size = (uint64_t)count * SLOTS_PER_CORNER;
    const uint32_t hash = site * 0x9e3779b1u;
    uint64_t slot = hash * size >> 32;
    while (fans->edges[slot] != TSR_NO_CORNER && site_of[fans->corners[fans->edges[slot]].previous] != site)
        slot = slot + 1 == size ? 0 : slot + 1;
    return &fans->edges[slot];
}

static void list_edges(tsr_fans *fans, uint32_t count, const uint32_t *site_of) {
    for (size_t slot = 0; slot < (size_t)count * SLOTS_PER_CORNER; slot++)
        fans->edges[slot] = TSR_NO_CORNER;
    for (uint32_t i = 0; i < count; i++) {
        if (fans->corners[i].weight == 0) continue;
        uint32_t *head = edge_from(fans, count, site_of, site_of[fans->corners[i].previous]);
        fans->same_edge[i] = *head;
        *head = i;
    }
}

/* Union-find with path halving. A corner's leader never comes after it. */
static uint32_t find_leader(uint32_t *leader, uint32_t corner) {
    while (leader[corner] != corner)
        corner = leader[corner] = leader[leader[corner]];
    return corner;
}

static void join(uint32_t *leader, uint32_t first, uint32_t second) {
    const uint32_t a = find_leader(leader, first), b = find_leader(leader, second);
    leader[TSR_MAX(a, b)] = TSR_MIN(a, b);
}

static bool may_join(const tsr_corner *a, const tsr_corner *b, double least_cosine) {
    /* Whatever the limit, the two sides of a sheet must not cancel out. */
    least_cosine =
        a->group == TSR_FLAT_GROUP ? 1 - TSR_COSINE_SLACK : TSR_MAX(least_cosine, TSR_COSINE_SLACK - 1);
    return a->group == b->group && tsr_v3_dot(a->facing, b->facing) >= least_cosine;
}

void tsr_fans_find(tsr_fans *fans, uint32_t count, const uint32_t *site_of, double least_cosine) {
    list_edges(fans, count, site_of);
    for (uint32_t i = 0; i < count; i++) {
        fans->leader[i] = i;
        fans->follower[i] = TSR_NO_CORNER;
    }
    for (uint32_t i = 0; i < count; i++) {
        const tsr_corner *corner = &fans->corners[i];
        if (corner->weight == 0) continue;
        uint32_t other = *edge_from(fans, count, site_of, site_of[corner->next]);
        for (int n = 0; n < MOST_COMPARED && other != TSR_NO_CORNER; n++, other = fans->same_edge[other])
            if (may_join(corner, &fans->corners[other], least_cosine)) join(fans->leader, i, other);
    }
    for (uint32_t i = count; i-- > 0;) {
        const uint32_t leader = fans->leader[i] = find_leader(fans->leader, i);
        if (leader == i) continue;
        fans->follower[i] = fans->follower[leader];
        fans->follower[leader] = i;
    }
}
