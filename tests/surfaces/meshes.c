#include "meshes.h"

#include <png.h>

static const char *scene_of(const char *mesh_keys, const char *node_keys) {
    return text("{'meshes': {'m': {%s}}, 'nodes': [{%s}]}", mesh_keys, append(node_keys, "'mesh': 'm'"));
}

static mesh_corner corner_of(const tsr_draw *draw, size_t vertex) {
    const tsr_geometry *geometry = draw->geometry;
    const float *uv = geometry->uvs[0] ? geometry->uvs[0] + 2 * vertex : (const float[2]){0};
    return (mesh_corner){
        tsr_affine_point(&draw->to_world, tsr_v3_from_floats(geometry->positions + 3 * vertex)),
        geometry->normals ? tsr_v3_from_floats(geometry->normals + 3 * vertex) : tsr_v3(0, 0, 0), uv[0],
        uv[1]};
}

soup soup_of_node(const char *mesh_keys, const char *node_keys) {
    static TSR_LIST(mesh_corner) corners;
    tsr_scene *scene = good_scene(scene_of(mesh_keys, node_keys));
    tsr_pose pose = {0};
    tsr_error err;
    assert_true(tsr_pose_draws(&pose, scene, 0, &err));
    corners.count = 0;
    for (size_t d = 0; d < pose.draws.count; d++) {
        const tsr_draw *draw = &pose.draws.items[d];
        for (size_t i = 0; i < 3 * (size_t)draw->geometry->primitive_count; i++)
            assert_true(TSR_LIST_PUSH(&corners, corner_of(draw, draw->geometry->indices[i])));
    }
    tsr_pose_free(&pose);
    tsr_scene_free(scene);
    assert_true(corners.count > 0);
    return (soup){corners.count / 3, corners.items};
}

soup soup_of(const char *mesh_keys) {
    return soup_of_node(mesh_keys, "");
}

typedef struct edge {
    tsr_vec3 ends[2];
} edge;

static int by_ends(const void *left, const void *right) {
    for (int i = 0; i < 6; i++) {
        const double a = ((const edge *)left)->ends[i / 3].at[i % 3],
                     b = ((const edge *)right)->ends[i / 3].at[i % 3];
        if (a != b) return a < b ? -1 : 1;
    }
    return 0;
}

size_t open_edges(soup mesh) {
    const size_t count = 3 * mesh.triangle_count;
    edge *edges = tsr_alloc(count, sizeof *edges);
    for (size_t i = 0; i < count; i++)
        edges[i] = (edge){{mesh.corners[i].position, mesh.corners[i - i % 3 + (i + 1) % 3].position}};
    qsort(edges, count, sizeof *edges, by_ends);
    size_t open = 0;
    for (size_t i = 0; i < count; i++)
        open += !bsearch(&(edge){{edges[i].ends[1], edges[i].ends[0]}}, edges, count, sizeof *edges, by_ends);
    tsr_free(edges);
    return open;
}

bool has_vertex(soup mesh, double x, double y, double z) {
    FOR_EACH_CORNER (c, mesh)
        if (tsr_v3_length(tsr_v3_sub(c->position, tsr_v3(x, y, z))) < 1e-6) return true;
    return false;
}

tsr_box box_of(soup mesh) {
    tsr_box box = tsr_box_empty();
    FOR_EACH_CORNER (c, mesh)
        tsr_box_add_point(&box, c->position);
    return box;
}

double volume_of(soup mesh) {
    double sum = 0;
    for (const mesh_corner *c = mesh.corners; c < mesh.corners + 3 * mesh.triangle_count; c += 3)
        sum += tsr_v3_dot(c[0].position, tsr_v3_cross(c[1].position, c[2].position));
    return sum / 6;
}

void assert_refused(const char *mesh_keys, const char *message) {
    tsr_error err;
    if (try_scene(scene_of(mesh_keys, ""), NULL, &err)) fail_msg("%s was accepted", mesh_keys);
    assert_contains(err.message, message);
}

void write_heights(const char *name, int width, int height, const uint16_t *values) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_LINEAR_Y};
    assert_true(png_image_write_to_file(&image, scratch_path(name), 0, values, 0, NULL));
}
