#include "geometry/shapes.h"

#include "base/maths.h"
#include "geometry/guides.h"

/* A shape is traced twice: first with no arrays, to count, and then to fill them. */
static void add_vertex(tsr_geometry *geometry, tsr_vec3 position, tsr_vec3 normal, double u, double v) {
    const size_t vertex = geometry->vertex_count++;
    if (!geometry->positions) return;
    for (int axis = 0; axis < 3; axis++) {
        geometry->positions[3 * vertex + axis] = (float)position.at[axis];
        geometry->normals[3 * vertex + axis] = (float)normal.at[axis];
    }
    geometry->uvs[0][2 * vertex] = (float)u;
    geometry->uvs[0][2 * vertex + 1] = (float)v;
}

static void add_triangle(tsr_geometry *geometry, uint32_t a, uint32_t b, uint32_t c) {
    const size_t triangle = geometry->primitive_count++;
    if (!geometry->indices) return;
    uint32_t *corners = geometry->indices + 3 * triangle;
    corners[0] = a, corners[1] = b, corners[2] = c;
}

/* A unit square at `distance` along its normal, with u running to the `right`. */
static void add_square(tsr_geometry *geometry, tsr_vec3 normal, tsr_vec3 right, double distance) {
    const tsr_vec3 down = tsr_v3_cross(right, normal), center = tsr_v3_scale(normal, distance);
    const uint32_t first = geometry->vertex_count;
    for (int v = 0; v < 2; v++) {
        for (int u = 0; u < 2; u++) {
            const tsr_vec3 offset = tsr_v3_add(tsr_v3_scale(right, u - 0.5), tsr_v3_scale(down, v - 0.5));
            add_vertex(geometry, tsr_v3_add(center, offset), normal, u, v);
        }
    }
    add_triangle(geometry, first, first + 2, first + 1);
    add_triangle(geometry, first + 1, first + 2, first + 3);
}

static void add_box(tsr_geometry *geometry) {
    add_square(geometry, tsr_v3(0, 1, 0), tsr_v3(1, 0, 0), 0.5);
    add_square(geometry, tsr_v3(0, -1, 0), tsr_v3(1, 0, 0), 0.5);
    add_square(geometry, tsr_v3(0, 0, 1), tsr_v3(1, 0, 0), 0.5);
    add_square(geometry, tsr_v3(1, 0, 0), tsr_v3(0, 0, -1), 0.5);
    add_square(geometry, tsr_v3(0, 0, -1), tsr_v3(-1, 0, 0), 0.5);
    add_square(geometry, tsr_v3(-1, 0, 0), tsr_v3(0, 0, 1), 0.5);
}

/* A point of an outline that is turned about the Y axis, with its normal. */
typedef struct ring {
    double radius, y, outward, upward;
} ring;

/* The outline at v, which runs from 0 to 1, downward as seen from outside. */
typedef ring outline(const tsr_shape *shape, double v);

static ring sphere_outline(const tsr_shape *shape, double v) {
    const double outward = tsr_sin_degrees(180 * v), upward = tsr_cos_degrees(180 * v);
    return (ring){shape->radius * outward, shape->radius * upward, outward, upward};
}

static ring cylinder_outline(const tsr_shape *shape, double v) {
    return (ring){shape->radius, shape->height * (0.5 - v), 1, 0};
}

static ring cone_outline(const tsr_shape *shape, double v) {
    const tsr_vec3 normal = tsr_v3_unit(tsr_v3(shape->height, shape->radius, 0));
    return (ring){shape->radius * v, shape->height * (0.5 - v), normal.x, normal.y};
}

static ring torus_outline(const tsr_shape *shape, double v) {
    const double outward = -tsr_cos_degrees(360 * v), upward = tsr_sin_degrees(360 * v);
    return (ring){shape->radius + shape->tube_radius * outward, shape->tube_radius * upward, outward, upward};
}

/* The direction at u, which starts at -Z so that the seam is at the back. Both ends are exact. */
static tsr_vec3 spoke_at(double u) {
    return tsr_v3(-tsr_sin_degrees(360 * u), 0, -tsr_cos_degrees(360 * u));
}

static tsr_vec3 turn(tsr_vec3 spoke, double outward, double y) {
    return tsr_v3(spoke.x * outward, y, spoke.z * outward);
}

static void add_side(tsr_geometry *geometry, const tsr_shape *shape, outline *ring_at, int bands) {
    const uint32_t segments = (uint32_t)shape->segments, stride = segments + 1;
    ring above = {0};
    for (int row = 0; row <= bands; row++) {
        const double v = (double)row / bands;
        const ring here = ring_at(shape, v);
        const uint32_t first = geometry->vertex_count;
        /* On the axis each triangle has a corner of its own, which takes the middle of its segment. */
        const bool on_axis = here.radius == 0;
        const double shift = !on_axis ? 0 : row == 0 ? 0.5 : -0.5;
        for (uint32_t column = 0; column <= segments; column++) {
            const double u = (column + shift) / segments;
            const tsr_vec3 spoke = spoke_at(u);
            add_vertex(geometry, turn(spoke, here.radius, here.y), turn(spoke, here.outward, here.upward), u,
                       v);
        }
        for (uint32_t left = first; row > 0 && left < first + segments; left++) {
            if (!on_axis) add_triangle(geometry, left - stride, left, left + 1);
            if (above.radius != 0) add_triangle(geometry, left - stride, left + 1, left - stride + 1);
        }
        above = here;
    }
}

/* `side` is 1 for the top and -1 for the bottom. The disc is mapped as that face of the box is. */
static void add_cap(tsr_geometry *geometry, const tsr_shape *shape, int side) {
    const uint32_t segments = (uint32_t)shape->segments, center = geometry->vertex_count;
    const tsr_vec3 normal = tsr_v3(0, side, 0);
    const double y = shape->height * 0.5 * side;
    add_vertex(geometry, tsr_v3(0, y, 0), normal, 0.5, 0.5);
    for (uint32_t column = 0; column < segments; column++) {
        const tsr_vec3 spoke = spoke_at((double)column / segments);
        add_vertex(geometry, turn(spoke, shape->radius, y), normal, (1 + spoke.x) / 2,
                   (1 + side * spoke.z) / 2);
        const uint32_t here = center + 1 + column, next = center + 1 + (column + 1) % segments;
        add_triangle(geometry, center, side > 0 ? here : next, side > 0 ? next : here);
    }
}

static void trace(tsr_geometry *geometry, const tsr_shape *shape) {
    const int bands = (shape->segments + 1) / 2;
    switch (shape->type) {
    case TSR_SHAPE_BOX: add_box(geometry); break;
    case TSR_SHAPE_PLANE: add_square(geometry, tsr_v3(0, 1, 0), tsr_v3(1, 0, 0), 0); break;
    case TSR_SHAPE_SPHERE: add_side(geometry, shape, sphere_outline, bands); break;
    case TSR_SHAPE_TORUS: add_side(geometry, shape, torus_outline, TSR_MAX(bands, 3)); break;
    case TSR_SHAPE_CYLINDER:
        add_side(geometry, shape, cylinder_outline, 1);
        add_cap(geometry, shape, 1);
        add_cap(geometry, shape, -1);
        break;
    case TSR_SHAPE_CONE:
        /* With a single band, normals would jump at every edge that runs to the tip. */
        add_side(geometry, shape, cone_outline, bands);
        add_cap(geometry, shape, -1);
        break;
    default: break;
    }
}

bool tsr_shape_reserve(size_t vertex_count, size_t triangle_count, tsr_arena *arena, tsr_geometry *geometry,
                       tsr_error *err) {
    *geometry = (tsr_geometry){
        .vertex_count = (uint32_t)vertex_count,
        .primitive_count = (uint32_t)triangle_count,
        .positions = tsr_arena_adopt(arena, tsr_alloc(vertex_count, sizeof(float[3]))),
        .normals = tsr_arena_adopt(arena, tsr_alloc(vertex_count, sizeof(float[3]))),
        .uvs = {tsr_arena_adopt(arena, tsr_alloc(vertex_count, sizeof(float[2])))},
        .indices = tsr_arena_adopt(arena, tsr_alloc(triangle_count, sizeof(uint32_t[3]))),
    };
    return (geometry->positions && geometry->normals && geometry->uvs[0] && geometry->indices) ||
           tsr_fail_memory(err);
}

bool tsr_shape_build(const tsr_shape *shape, tsr_arena *arena, tsr_geometry *geometry, tsr_error *err) {
    if (shape->type == TSR_SHAPE_GRID) return tsr_grid_build(shape->divisions, arena, geometry, err);
    if (shape->type == TSR_SHAPE_AXES) return tsr_axes_build(arena, geometry, err);
    tsr_geometry counted = {0};
    trace(&counted, shape);
    if (!tsr_shape_reserve(counted.vertex_count, counted.primitive_count, arena, geometry, err)) return false;
    geometry->vertex_count = geometry->primitive_count = 0;
    trace(geometry, shape);
    return true;
}
