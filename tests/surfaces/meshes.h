/* Looking at the triangles that a mesh of a scene file becomes. */
#ifndef TESTS_SURFACES_MESHES_H
#define TESTS_SURFACES_MESHES_H

#include "support/rigs.h"

typedef struct mesh_corner {
    tsr_vec3 position, normal;
    double u, v;
} mesh_corner;

/* Three corners for each triangle of all parts, as placed in the world. It lasts until the next one. */
typedef struct soup {
    size_t triangle_count;
    const mesh_corner *corners;
} soup;

#define FOR_EACH_CORNER(c, mesh)                                                                             \
    for (const mesh_corner *(c) = (mesh).corners; (c) < (mesh).corners + 3 * (mesh).triangle_count; (c)++)

/* From the keys of a mesh, and of the node that shows it. */
soup soup_of_node(const char *mesh_keys, const char *node_keys);
soup soup_of(const char *mesh_keys);

/* Edges that no triangle runs the other way between exactly the same positions. */
size_t open_edges(soup mesh);

bool has_vertex(soup mesh, double x, double y, double z);
tsr_box box_of(soup mesh);
double volume_of(soup mesh);

void assert_refused(const char *mesh_keys, const char *message);

/* A 16-bit grey PNG, in the folder where scenes find their files. */
void write_heights(const char *name, int width, int height, const uint16_t *values);

#endif
