#include "geometry/bend.h"

#include "base/maths.h"
#include "geometry/rig.h"

#include <string.h>

/* Few enough to stay in the first cache from one stage to the next. */
enum { RUN = 256 };

/* Its square is finite, and a pose refuses a mesh that reaches so far. */
static const float LARGEST = 4e18f;

typedef struct vertex_run {
    size_t count;
    const uint32_t *rows;
    quad values[TSR_MORPHED_COUNT][RUN];
} vertex_run;

TSR_INLINE quad load(const float *xyz) {
    return (quad){xyz[0], xyz[1], xyz[2], 0};
}

static void morph(const tsr_rig *rig, const double *weights, tsr_morphed attribute, vertex_run *run) {
    for (size_t target = 0; target < rig->target_count; target++) {
        const float *offsets = rig->targets[target].offsets[attribute], weight = (float)weights[target];
        for (size_t i = 0; offsets && weight != 0 && i < run->count; i++)
            run->values[attribute][i] += load(offsets + 3 * (size_t)run->rows[i]) * weight;
    }
}

TSR_INLINE quad blend_column(const tsr_influence_set *set, const tsr_joint_matrix *joints, int column) {
    return (joints[set->joints[0]].columns[column] * set->weights[0] +
            joints[set->joints[1]].columns[column] * set->weights[1]) +
           (joints[set->joints[2]].columns[column] * set->weights[2] +
            joints[set->joints[3]].columns[column] * set->weights[3]);
}

TSR_INLINE quad combine(quad x, quad y, quad z, quad v) {
    return x * v[0] + y * v[1] + z * v[2];
}

/* Normals go by the cofactors, so they stay square to a surface that its joints stretch. */
static void skin(const tsr_geometry *rest, const tsr_joint_matrix *joints, const tsr_geometry *bent,
                 vertex_run *run) {
    const size_t set_count = rest->rig->set_count;
    const tsr_influence_set *influences = rest->rig->influences;
    const quad origin = {(float)rest->origin.x, (float)rest->origin.y, (float)rest->origin.z};
    const bool has_normals = bent->normals, has_tangents = bent->tangents;
    quad *positions = run->values[TSR_MORPHED_POSITION], *normals = run->values[TSR_MORPHED_NORMAL];
    quad *tangents = run->values[TSR_MORPHED_TANGENT];
    for (size_t i = 0; i < run->count; i++) {
        const tsr_influence_set *sets = influences + run->rows[i] * set_count;
        quad x = {0}, y = {0}, z = {0}, shift = {0};
        for (const tsr_influence_set *set = sets; set < sets + set_count; set++) {
            x += blend_column(set, joints, 0);
            y += blend_column(set, joints, 1);
            z += blend_column(set, joints, 2);
            shift += blend_column(set, joints, 3);
        }
        positions[i] = combine(x, y, z, positions[i] + origin) + shift;
        if (has_normals)
            normals[i] = combine(quad_cross(y, z), quad_cross(z, x), quad_cross(x, y), normals[i]);
        if (has_tangents) tangents[i] = combine(x, y, z, tangents[i]);
    }
}

/* NaN becomes the limit too. */
static void store(const quad *values, size_t count, size_t width, float *out) {
    const quad limit = {LARGEST, LARGEST, LARGEST, LARGEST};
    for (size_t i = 0; i < count; i++) {
        const quad finite = -quad_min(-quad_min(values[i], limit), limit);
        memcpy(out + i * width, &finite, sizeof(float[3]));
    }
}

void tsr_bend_vertices(const tsr_geometry *rest, const tsr_bend *bend, size_t first, size_t end,
                       const tsr_geometry *bent) {
    static const size_t WIDTHS[TSR_MORPHED_COUNT] = {3, 3, 4};
    const float *const from[TSR_MORPHED_COUNT] = {rest->positions, rest->normals, rest->tangents};
    float *const to[TSR_MORPHED_COUNT] = {bent->positions, bent->normals, bent->tangents};
    vertex_run run;
    for (size_t at = first; at < end; at += RUN) {
        run.count = TSR_MIN(end - at, RUN);
        run.rows = rest->rig_rows + at;
        for (int a = 0; a < TSR_MORPHED_COUNT; a++) {
            if (!to[a]) continue;
            for (size_t i = 0; i < run.count; i++)
                run.values[a][i] = load(from[a] + (at + i) * WIDTHS[a]);
            if (bend->weights) morph(rest->rig, bend->weights, (tsr_morphed)a, &run);
        }
        if (bend->joints) skin(rest, bend->joints, bent, &run);
        for (int a = 0; a < TSR_MORPHED_COUNT; a++)
            if (to[a]) store(run.values[a], run.count, WIDTHS[a], to[a] + at * WIDTHS[a]);
    }
    for (size_t vertex = first; bent->tangents && vertex < end; vertex++)
        bent->tangents[4 * vertex + 3] = rest->tangents[4 * vertex + 3];
}
