/* A cage becomes two nets with the same faces. The form's is cut at creases, and has positions and rigs. The
 * paint's is cut at seams too, and has UVs and colours. Each vertex of the paint lies on one of the form. */
#include "geometry/subdivide.h"

#include "base/limit.h"
#include "geometry/catmull_clark.h"
#include "geometry/smooth.h"

enum { FEW_VERTICES = 1 << 13 };

/* The edges that leave a point. Each count stops at MANY. */
typedef struct point_tally {
    uint8_t edges, open, sharp, seams;
} point_tally;

enum { MANY = 3 };

static void count_up(uint8_t *count, bool counts) {
    if (counts && *count < MANY) ++*count;
}

/* A vertex moves if it is inside a surface, or on a border or crease that runs on through it. */
static bool is_pinned(point_tally tally) {
    const bool is_inside = !tally.open && !tally.sharp,
               is_on_border = tally.open == 1 && !tally.sharp && tally.edges > 1,
               is_on_crease = !tally.open && tally.sharp == 2;
    return tally.seams || !(is_inside || is_on_border || is_on_crease);
}

static bool start_net(const tsr_cage *cage, size_t width, tsr_net *net) {
    const size_t count = cage->corners.count;
    *net = (tsr_net){cage, count, cage->faces.count, .width = width};
    net->vertices = tsr_alloc(count, sizeof *net->vertices);
    net->twins = tsr_alloc(count, sizeof *net->twins);
    net->fan_starts = tsr_alloc(count, sizeof *net->fan_starts);
    net->is_pinned = tsr_alloc(count, sizeof *net->is_pinned);
    return net->vertices && net->twins && net->fan_starts && net->is_pinned;
}

static void add_fan(tsr_net *net, uint32_t start, const point_tally *tallies) {
    const size_t vertex = net->vertex_count++;
    net->fan_starts[vertex] = start;
    net->is_pinned[vertex] =
        net->twins[start] == TSR_NO_TWIN && is_pinned(tallies[net->cage->corners.items[start].point]);
    for (uint32_t corner = start; corner != TSR_NO_TWIN; corner = tsr_net_turn(net, corner, start))
        net->vertices[corner] = (uint32_t)vertex;
}

/* Makes a vertex for each fan, once the twins are set, with the values from `offset` in its record. */
static bool find_vertices(tsr_net *net, const tsr_joined *mesh, size_t offset, const point_tally *tallies) {
    const uint32_t unseen = UINT32_MAX;
    memset(net->vertices, 0xff, net->corner_count * sizeof *net->vertices);
    for (uint32_t corner = 0; corner < net->corner_count; corner++)
        if (net->twins[corner] == TSR_NO_TWIN) add_fan(net, corner, tallies);
    for (uint32_t corner = 0; corner < net->corner_count; corner++)
        if (net->vertices[corner] == unseen) add_fan(net, corner, tallies);
    net->pinnable_count = net->vertex_count;
    net->values = tsr_alloc(net->vertex_count, net->width * sizeof *net->values);
    for (size_t i = 0; net->values && i < net->vertex_count; i++)
        memcpy(net->values + i * net->width,
               tsr_record_of(mesh, net->cage->corners.items[net->fan_starts[i]].vertex) + offset,
               net->width * sizeof *net->values);
    return net->values != NULL;
}

static bool cut_creases(const tsr_joined *mesh, double crease, point_tally *tallies, tsr_net *form) {
    const tsr_cage *cage = form->cage;
    tsr_vec3 *normals = tsr_alloc(cage->faces.count, sizeof *normals);
    if (!normals) return false;
    for (uint32_t face = 0; face < cage->faces.count; face++)
        normals[face] = tsr_cage_face_normal(cage, mesh, face);
    const double least_cosine = tsr_cos_degrees(crease) - TSR_COSINE_SLACK;
    for (size_t i = 0; i < cage->corners.count; i++) {
        const tsr_cage_corner corner = cage->corners.items[i];
        const bool is_open = corner.twin == TSR_NO_TWIN;
        const bool is_sharp =
            !is_open &&
            tsr_v3_dot(normals[corner.face], normals[cage->corners.items[corner.twin].face]) < least_cosine;
        form->twins[i] = is_sharp ? TSR_NO_TWIN : corner.twin;
        count_up(&tallies[corner.point].edges, true);
        count_up(&tallies[corner.point].open, is_open);
        count_up(&tallies[corner.point].sharp, is_sharp);
    }
    tsr_free(normals);
    return true;
}

static void cut_seams(const tsr_joined *mesh, const tsr_net *form, point_tally *tallies, tsr_net *paint) {
    const tsr_cage *cage = form->cage;
    for (uint32_t i = 0; i < cage->corners.count; i++) {
        const bool is_seam = cage->corners.items[i].twin != TSR_NO_TWIN && tsr_cage_is_seam(cage, mesh, i);
        paint->twins[i] = is_seam ? TSR_NO_TWIN : form->twins[i];
        count_up(&tallies[cage->corners.items[i].point].seams, is_seam);
    }
}

/* The paint stays empty for a mesh with no UVs or colours. */
static bool make_nets(const tsr_joined *mesh, const tsr_cage *cage, double crease, tsr_net *form,
                      tsr_net *paint) {
    const size_t form_width = mesh->layout.rig_end, paint_width = mesh->layout.width - form_width;
    point_tally *tallies = tsr_alloc_zeroed(cage->point_count, sizeof *tallies);
    bool ok = tallies && start_net(cage, form_width, form) && cut_creases(mesh, crease, tallies, form) &&
              find_vertices(form, mesh, 0, tallies) && (!paint_width || start_net(cage, paint_width, paint));
    if (ok && paint_width) {
        cut_seams(mesh, form, tallies, paint);
        ok = find_vertices(paint, mesh, form_width, tallies);
    }
    tsr_free(tallies);
    return ok;
}

static void set_normal(const tsr_net *form, size_t vertex) {
    float *record = form->values + vertex * form->width;
    const tsr_vec3 position = tsr_v3_from_floats(record);
    const uint32_t start = form->fan_starts[vertex];
    tsr_vec3 sum = {0};
    for (uint32_t corner = start; corner != TSR_NO_TWIN; corner = tsr_net_turn(form, corner, start)) {
        const tsr_vec3 next = tsr_v3_from_floats(tsr_net_values_at(form, tsr_net_next(form, corner))),
                       previous = tsr_v3_from_floats(tsr_net_values_at(form, tsr_net_previous(form, corner)));
        sum = tsr_v3_add(sum, tsr_v3_cross(tsr_v3_sub(next, position), tsr_v3_sub(previous, position)));
    }
    const tsr_vec3 normal = tsr_v3_length(sum) > 0 ? tsr_v3_unit(sum) : tsr_v3(0, 1, 0);
    for (int axis = 0; axis < 3; axis++)
        record[TSR_RECORD_NORMAL + axis] = (float)normal.at[axis];
}

static bool take_nets(tsr_joined *mesh, const tsr_net *form, const tsr_net *paint, int threads) {
    static const uint8_t HALVES[6] = {0, 1, 2, 0, 2, 3};
    const tsr_net *finest = paint->width ? paint : form;
    tsr_joined_replace(mesh, tsr_alloc(finest->vertex_count, mesh->layout.width * sizeof(float)),
                       finest->vertex_count, tsr_alloc(form->face_count, sizeof(uint32_t[6])),
                       2 * form->face_count);
    if (!mesh->records || !mesh->indices) return false;
#pragma omp parallel num_threads(threads) if (form->vertex_count > FEW_VERTICES)
    {
#pragma omp for
        for (size_t vertex = 0; vertex < form->vertex_count; vertex++)
            set_normal(form, vertex);
#pragma omp for nowait
        for (size_t vertex = 0; vertex < finest->vertex_count; vertex++) {
            float *rest =
                mempcpy(tsr_record_of(mesh, vertex), tsr_net_values_at(form, finest->fan_starts[vertex]),
                        form->width * sizeof(float));
            for (size_t k = 0; k < paint->width; k++)
                rest[k] = paint->values[vertex * paint->width + k];
        }
#pragma omp for nowait
        for (size_t quad = 0; quad < form->face_count; quad++)
            for (size_t i = 0; i < 6; i++)
                mesh->indices[6 * quad + i] = finest->vertices[4 * quad + HALVES[i]];
    }
    return true;
}

static size_t triangles_per_corner(int levels) {
    return (size_t)2 << 2 * (levels - 1);
}

static bool subdivide_one(tsr_joined *mesh, const tsr_cage *cage, tsr_subdivision how, int threads) {
    tsr_net form = {0}, paint = {0};
    bool ok = make_nets(mesh, cage, how.crease, &form, &paint);
    for (int level = 0; ok && level < how.levels; level++)
        ok = tsr_net_subdivide(&form, threads) && (!paint.width || tsr_net_subdivide(&paint, threads));
    ok = ok && take_nets(mesh, &form, &paint, threads);
    for (size_t part = 0, face = 0, corners = 0; part < mesh->part_count; part++) {
        for (; face < cage->faces.count && cage->faces.items[face].part == part; face++)
            corners += cage->faces.items[face].count;
        mesh->part_ends[part] = corners * triangles_per_corner(how.levels);
    }
    tsr_net_free(&form);
    tsr_net_free(&paint);
    return ok;
}

static bool check_size(const tsr_joined *meshes, const tsr_cage *cages, size_t count, int levels,
                       tsr_error *err) {
    double triangles = 0, burden = 0;
    for (size_t i = 0; i < count; i++) {
        const double own = (double)cages[i].corners.count * (double)triangles_per_corner(levels);
        triangles += own;
        burden += tsr_joined_burden(&meshes[i], own);
    }
    return burden <= TSR_MAX_MADE_TRIANGLES ||
           tsr_fail(err, TSR_ERR_LIMIT, "level %d would make %.0f triangles, but the limit is %.0f", levels,
                    triangles, TSR_MAX_MADE_TRIANGLES * (triangles / burden));
}

bool tsr_subdivide(tsr_joined *meshes, size_t count, tsr_subdivision how, int threads, tsr_error *err) {
    tsr_cage *cages = tsr_alloc_zeroed(count, sizeof *cages);
    if (!cages) return tsr_fail_memory(err);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = tsr_cage_build(&meshes[i], threads, &cages[i], err);
    ok = ok && check_size(meshes, cages, count, how.levels, err);
    for (size_t i = 0; i < count; i++) {
        ok = ok && (subdivide_one(&meshes[i], &cages[i], how, threads) || tsr_fail_memory(err));
        tsr_cage_free(&cages[i]);
    }
    tsr_free(cages);
    return ok;
}
