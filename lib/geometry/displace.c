#include "geometry/displace.h"

#include "base/limit.h"
#include "base/maths.h"
#include "geometry/bisect.h"

enum { USUAL_TRIANGLES = 1 << 17, FEWEST_USUAL_TRIANGLES = 1 << 11 };
enum { MOST_TAPS = 8, MOST_SIDES = 16, FEW_VERTICES = 1 << 12 };
static const double USUAL_HEIGHT = 0.05, SAME_SIDE_COSINE = 0.9999, LONGEST_MITRE = 2, UV_SLACK = 1e-3;
static const uint32_t NO_SIDE = UINT32_MAX;

typedef struct survey {
    tsr_box box, uv_box;
    double area, uv_area, triangles, burden_of_area;
    double half_perimeters; /* of all triangles */
} survey;

typedef struct sampling {
    const tsr_heights *map;
    tsr_displacement how;
    bool repeats[2];
    int taps;      /* along each side of the square that a vertex stands for */
    double spread; /* that side, in texels */
} sampling;

static tsr_vec3 uv_of(const tsr_joined *mesh, size_t vertex, const double scale[2]) {
    const float *uv = tsr_record_of(mesh, vertex) + mesh->layout.uvs[0];
    return mesh->layout.uvs[0] ? tsr_v3(uv[0] * scale[0], uv[1] * scale[1], 0) : tsr_v3(0, 0, 0);
}

/* Along its normal, and twice its area long. */
static tsr_vec3 span_of(const tsr_vec3 corners[3]) {
    return tsr_v3_cross(tsr_v3_sub(corners[1], corners[0]), tsr_v3_sub(corners[2], corners[0]));
}

static void find_corners(const tsr_joined *mesh, size_t triangle, tsr_vec3 corners[3]) {
    for (size_t k = 0; k < 3; k++)
        corners[k] = tsr_v3_from_floats(tsr_record_of(mesh, mesh->indices[3 * triangle + k]));
}

static void add_to_survey(const tsr_joined *mesh, const double uv_scale[2], survey *all) {
    double area = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        tsr_vec3 corners[3], uvs[3];
        find_corners(mesh, i, corners);
        for (size_t k = 0; k < 3; k++)
            uvs[k] = uv_of(mesh, mesh->indices[3 * i + k], uv_scale);
        area += tsr_v3_length(span_of(corners)) / 2;
        for (size_t k = 0; k < 3; k++)
            all->half_perimeters += tsr_v3_length(tsr_v3_sub(corners[k], corners[(k + 1) % 3])) / 2;
        all->uv_area += fabs(span_of(uvs).z) / 2;
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        tsr_box_add_point(&all->box, tsr_v3_add(mesh->origin, tsr_v3_from_floats(tsr_record_of(mesh, i))));
        tsr_box_add_point(&all->uv_box, uv_of(mesh, i, uv_scale));
    }
    all->area += area;
    all->burden_of_area += tsr_joined_burden(mesh, area);
}

/* Bisection ends in triangles of an eighth to a quarter of the square of the length, but thin ones make as
 * many as their own lengths ask for. */
static double usual_edge_length(const survey *all, double texels) {
    const double triangles = TSR_CLAMP(8 * texels, FEWEST_USUAL_TRIANGLES, USUAL_TRIANGLES);
    return TSR_MAX(sqrt(4.04 * all->area / triangles), all->half_perimeters / USUAL_TRIANGLES);
}

static sampling plan_sampling(const survey *all, const tsr_heights *map, tsr_displacement how) {
    const tsr_vec3 size = tsr_v3_sub(all->box.max, all->box.min);
    if (isnan(how.height)) how.height = USUAL_HEIGHT * TSR_MAX(TSR_MAX(size.x, size.y), size.z);
    if (isnan(how.edge_length))
        how.edge_length = usual_edge_length(all, all->uv_area * map->width * map->height);
    sampling plan = {map, how};
    for (int axis = 0; axis < 2; axis++)
        plan.repeats[axis] = all->uv_box.min.at[axis] < -UV_SLACK || all->uv_box.max.at[axis] > 1 + UV_SLACK;
    return plan;
}

/* Vertices that are farther apart than texels take a mean, or else fine detail would come out as noise. */
static void plan_taps(sampling *plan, const survey *all) {
    plan->spread = sqrt(2 * all->uv_area * plan->map->width * plan->map->height / TSR_MAX(all->triangles, 1));
    plan->taps = (int)TSR_CLAMP(plan->spread + 0.5, 1, MOST_TAPS);
}

static float height_at(const sampling *plan, tsr_vec3 uv) {
    const double gap = plan->spread / plan->taps, first = -0.5 - gap * (plan->taps - 1) / 2;
    double sum = 0;
    for (int y = 0; y < plan->taps; y++)
        for (int x = 0; x < plan->taps; x++)
            sum += tsr_heights_at(plan->map, uv.x * plan->map->width + first + x * gap,
                                  uv.y * plan->map->height + first + y * gap, plan->repeats);
    return (float)((sum / (plan->taps * plan->taps) - plan->how.middle) * plan->how.height);
}

/* The vertices at one position are a site, and those of a site with the same normal a side. Each is named by
 * its lowest vertex, which holds what is known of it. */
typedef struct vertex_state {
    uint32_t side, next_side;
    uint32_t members;  /* of the site */
    float height;      /* its own, and then the sum over the site */
    float spans[2][3]; /* summed over the side's triangles, before and after the move */
} vertex_state;

static tsr_vec3 normal_of(const tsr_joined *mesh, size_t vertex) {
    return tsr_v3_unit(tsr_v3_from_floats(tsr_record_of(mesh, vertex) + TSR_RECORD_NORMAL));
}

static void join_site(const tsr_joined *mesh, uint32_t vertex, uint32_t site, vertex_state *states) {
    states[site].height += states[vertex].height;
    states[site].members++;
    const tsr_vec3 normal = normal_of(mesh, vertex);
    for (uint32_t side = site, seen = 0; side != NO_SIDE && seen < MOST_SIDES;
         side = states[side].next_side) {
        seen++;
        if (tsr_v3_dot(normal, normal_of(mesh, side)) < SAME_SIDE_COSINE) continue;
        states[vertex].side = side;
        return;
    }
    states[vertex].next_side = states[site].next_side;
    states[site].next_side = vertex;
}

/* At a hard edge it goes farther, so that each side rises by the whole height. */
static void move_site(const tsr_joined *mesh, uint32_t site, const vertex_state *states) {
    tsr_vec3 sum = {0};
    double sides = 0;
    for (uint32_t side = site; side != NO_SIDE; side = states[side].next_side) {
        sum = tsr_v3_add(sum, normal_of(mesh, side));
        sides++;
    }
    const double length = tsr_v3_length(sum), height = (double)states[site].height / states[site].members;
    if (length < 1e-3 * sides) return;
    const tsr_vec3 offset = tsr_v3_scale(sum, TSR_MIN(sides / length, LONGEST_MITRE) * height / length);
    float *position = tsr_record_of(mesh, site);
    for (int axis = 0; axis < 3; axis++)
        position[axis] = (float)(position[axis] + offset.at[axis]);
}

/* `unit` is about a triangle's area, so that the sums fit a float at any scale. */
static void add_spans(const tsr_joined *mesh, double unit, int stage, vertex_state *states) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        tsr_vec3 corners[3];
        find_corners(mesh, i, corners);
        const tsr_vec3 span = tsr_v3_scale(span_of(corners), 1 / unit);
        for (size_t k = 0; k < 3; k++) {
            float *sum = states[states[mesh->indices[3 * i + k]].side].spans[stage];
            for (int axis = 0; axis < 3; axis++)
                sum[axis] += (float)TSR_CLAMP(span.at[axis], -1e25, 1e25);
        }
    }
}

/* The triangles' own normals would show the facets of the coarse mesh, so only their change is taken. */
static void turn_normal(const tsr_joined *mesh, size_t vertex, const vertex_state *side) {
    const tsr_vec3 old = normal_of(mesh, vertex), before = tsr_v3_unit(tsr_v3_from_floats(side->spans[0])),
                   after = tsr_v3_unit(tsr_v3_from_floats(side->spans[1]));
    const double winding = tsr_v3_dot(old, before) < 0 ? -1 : 1;
    const tsr_vec3 turned = tsr_v3_add(old, tsr_v3_scale(tsr_v3_sub(after, before), winding));
    const tsr_vec3 normal = tsr_v3_length(turned) > 1e-6 ? tsr_v3_unit(turned) : old;
    for (int axis = 0; axis < 3; axis++)
        tsr_record_of(mesh, vertex)[TSR_RECORD_NORMAL + axis] = (float)normal.at[axis];
}

/* In each loop a vertex writes only its own record or state. */
static void move_vertices(const tsr_joined *mesh, const sampling *plan, double unit, const uint32_t *sites,
                          vertex_state *states, int threads) {
    const uint32_t count = (uint32_t)mesh->vertex_count;
#pragma omp parallel for num_threads(threads)
    for (uint32_t i = 0; i < count; i++)
        states[i] = (vertex_state){i, NO_SIDE, 1, height_at(plan, uv_of(mesh, i, plan->how.uv_scale))};
    for (uint32_t i = 0; i < count; i++)
        if (sites[i] != i) join_site(mesh, i, sites[i], states);
    add_spans(mesh, unit, 0, states);
#pragma omp parallel for num_threads(threads)
    for (uint32_t i = 0; i < count; i++)
        if (sites[i] == i) move_site(mesh, i, states);
    for (uint32_t i = 0; i < count; i++)
        if (sites[i] != i) memcpy(tsr_record_of(mesh, i), tsr_record_of(mesh, sites[i]), sizeof(float[3]));
    add_spans(mesh, unit, 1, states);
#pragma omp parallel for num_threads(threads)
    for (uint32_t i = 0; i < count; i++)
        turn_normal(mesh, i, &states[states[i].side]);
}

static bool displace_one(const tsr_joined *mesh, const sampling *plan, double unit, int threads) {
    uint32_t *sites = tsr_joined_sites(mesh, threads);
    vertex_state *states = tsr_alloc(mesh->vertex_count, sizeof *states);
    const bool ok = sites && states;
    if (ok) move_vertices(mesh, plan, unit, sites, states, mesh->vertex_count > FEW_VERTICES ? threads : 1);
    tsr_free(sites);
    tsr_free(states);
    return ok;
}

bool tsr_displace(tsr_joined *meshes, size_t count, const tsr_heights *map, tsr_displacement how, int threads,
                  tsr_error *err) {
    survey all = {tsr_box_empty(), tsr_box_empty()};
    for (size_t i = 0; i < count; i++)
        add_to_survey(&meshes[i], how.uv_scale, &all);
    sampling plan = plan_sampling(&all, map, how);
    const double length = plan.how.edge_length, largest_triangle = sqrt(3) / 4 * length * length;
    double allowance =
        all.burden_of_area > TSR_MAX_MADE_TRIANGLES * largest_triangle ? 0 : TSR_MAX_MADE_TRIANGLES;
    for (size_t i = 0; i < count; i++) {
        if (!tsr_bisect(&meshes[i], length, &allowance, threads, err))
            return tsr_fail_in(err, "with an \"edge_length\" of %g", length);
        all.triangles += (double)meshes[i].triangle_count;
    }
    plan_taps(&plan, &all);
    for (size_t i = 0; i < count; i++)
        if (!displace_one(&meshes[i], &plan, all.area > 0 ? all.area / all.triangles : 1, threads))
            return tsr_fail_memory(err);
    return true;
}
