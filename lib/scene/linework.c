#include "scene/linework.h"

#include "base/maths.h"
#include "geometry/edges.h"
#include "scene/additions.h"

#include <stdio.h>

/* The lines that one pen draws on one geometry, for all its instances. */
typedef struct tracing {
    const tsr_edges *edges;
    tsr_made lines;
    uint64_t round; /* in which they were traced */
} tracing;

typedef struct tsr_silhouette {
    tsr_draw draw; /* the mesh's, with the pen's material */
    const tsr_edges *edges;
    double crease_cosine;
} tsr_silhouette;

/* The item with this name, zeroed if it is new. NULL when memory runs out. */
static void *item_for(tsr_linework *linework, tsr_names *names, const void *geometry, double setting,
                      size_t size) {
    char text[64];
    snprintf(text, sizeof text, "%p %a", geometry, setting);
    const tsr_name *known = tsr_names_find(names, text);
    if (known) return known->item;
    const char *kept = tsr_arena_text(&linework->arena, text);
    void *item = tsr_arena_alloc(&linework->arena, 1, size);
    tsr_name *name = kept && item ? tsr_names_enter(names, kept) : NULL;
    if (name) name->item = item;
    return name ? item : NULL;
}

/* Which vertices are one must not depend on the frame that happens to come first. */
static const tsr_geometry *at_rest(const tsr_draw *draw, const tsr_scene *scene) {
    const tsr_mesh *mesh = scene->graph.nodes.items[draw->node].mesh;
    for (size_t i = 0; draw->geometry->rig && i < mesh->part_count; i++)
        if (mesh->parts[i].geometry->clusters &&
            mesh->parts[i].geometry->clusters->bvh.items == draw->geometry->clusters->bvh.items)
            return mesh->parts[i].geometry;
    return draw->geometry;
}

static const tsr_edges *edges_of(tsr_linework *linework, const tsr_geometry *rest) {
    tsr_edges *edges = item_for(linework, &linework->edges, rest, 0, sizeof *edges);
    return edges && (edges->count || tsr_find_edges(rest, edges)) ? edges : NULL;
}

/* A little under the angle's own, so that an edge at just that angle is smooth in spite of rounding. */
static double crease_cosine(const tsr_pen *pen) {
    return tsr_cos_degrees(pen->crease) - 1e-6;
}

static const tracing *trace(tsr_linework *linework, const tsr_draw *draw, const tsr_scene *scene,
                            const tsr_edge_choice *choice) {
    tracing *traced = item_for(linework, &linework->tracings, draw->geometry,
                               choice->kind == TSR_ALL_EDGES ? NAN : choice->crease_cosine, sizeof *traced);
    if (!traced || traced->round == linework->round || (traced->round && !draw->geometry->rig)) return traced;
    if (!traced->edges) traced->edges = edges_of(linework, at_rest(draw, scene));
    if (!traced->edges || !tsr_trace_edges(draw->geometry, traced->edges, choice, &traced->lines))
        return NULL;
    /* It tells sections that these lines bend too. */
    traced->lines.geometry.rig = draw->geometry->rig;
    traced->round = linework->round;
    return traced;
}

static bool add_lines(tsr_pose *pose, tsr_draw draw, const tsr_made *lines) {
    draw.geometry = &lines->geometry;
    return !lines->geometry.primitive_count || TSR_LIST_PUSH(&pose->draws, draw);
}

static bool draw_with_pen(tsr_linework *linework, tsr_draw draw, const tsr_pen *pen, tsr_pen_kind kind,
                          tsr_pose *pose, const tsr_scene *scene) {
    const tsr_edge_choice choice = {kind == TSR_WIREFRAME ? TSR_ALL_EDGES : TSR_CREASES, crease_cosine(pen)};
    const tracing *traced = trace(linework, &draw, scene, &choice);
    draw.material = tsr_posed_material(pose, pen->material);
    if (!traced || !add_lines(pose, draw, &traced->lines)) return false;
    if (!pen->draws_silhouette || traced->lines.geometry.primitive_count == traced->edges->count) return true;
    linework->items += traced->edges->count;
    return TSR_LIST_PUSH(&linework->silhouettes, (tsr_silhouette){draw, traced->edges, choice.crease_cosine});
}

/* A scale of 0 is how animations hide things, so it must leave no dot. */
static bool is_shrunk_away(const tsr_draw *draw) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (draw->to_world.m[row][column] != 0) return false;
    return true;
}

/* Where an outline and a wireframe tie in depth the earlier draw wins, so the outline goes first. */
static bool draw_mesh(tsr_linework *linework, const tsr_draw *mesh, tsr_pose *pose, const tsr_scene *scene) {
    if (mesh->geometry->type != TSR_TRIANGLES || is_shrunk_away(mesh))
        return TSR_LIST_PUSH(&pose->draws, *mesh);
    const tsr_treatment treatment = tsr_treatment_of(&scene->graph.nodes.items[mesh->node]);
    tsr_surface_mode mode = TSR_SURFACE_SHADED;
    for (int kind = TSR_PEN_KINDS - 1; kind >= 0; kind--) {
        const tsr_pen *pen = treatment.pens[kind];
        if (!pen) continue;
        if (!draw_with_pen(linework, *mesh, pen, (tsr_pen_kind)kind, pose, scene)) return false;
        mode = TSR_MAX(pen->surface, mode);
    }
    tsr_draw surface = *mesh;
    if (mode == TSR_SURFACE_FLAT) surface.material = scene->additions->flat;
    return mode == TSR_SURFACE_NONE || TSR_LIST_PUSH(&pose->draws, surface);
}

bool tsr_draw_with_lines(tsr_linework *linework, const tsr_draw_list *meshes, const tsr_moving_list *moving,
                         tsr_pose *pose, const tsr_scene *scene, tsr_error *err) {
    linework->round++;
    linework->items = linework->silhouettes.count = pose->draws.count = pose->moving.count = 0;
    for (size_t i = 0, next = 0; i < meshes->count; i++) {
        size_t added = pose->draws.count;
        if (!draw_mesh(linework, &meshes->items[i], pose, scene)) return tsr_fail_memory(err);
        if (linework->items > TSR_MAX_DERIVED_ITEMS)
            return tsr_fail(
                err, TSR_ERR_LIMIT,
                "the meshes with silhouettes have more than %d edges; \"silhouette\": false draws none",
                TSR_MAX_DERIVED_ITEMS);
        if (next == moving->count || moving->items[next].index != i) continue;
        for (; added < pose->draws.count; added++)
            if (!TSR_LIST_PUSH(&pose->moving, (tsr_moving_draw){added, moving->items[next].space}))
                return tsr_fail_memory(err);
        next++;
    }
    return true;
}

bool tsr_draw_cap_borders(tsr_linework *linework, size_t first_cap, tsr_pose *pose, const tsr_scene *scene,
                          tsr_error *err) {
    static const tsr_edge_choice BORDERS = {TSR_CREASES, .crease_cosine = -2};
    tsr_made_list_clear(&linework->cap_lines);
    tsr_edges edges = {0};
    bool ok = true;
    for (size_t i = first_cap, end = pose->draws.count; ok && i < end; i++) {
        tsr_draw draw = pose->draws.items[i];
        const tsr_treatment treatment = tsr_treatment_of(&scene->graph.nodes.items[draw.node]);
        const tsr_pen *pen = treatment.pens[treatment.pens[TSR_OUTLINE] ? TSR_OUTLINE : TSR_WIREFRAME];
        if (!pen) continue;
        draw.material = tsr_posed_material(pose, pen->material);
        tsr_made *lines = tsr_made_list_add(&linework->cap_lines);
        edges.count = 0;
        ok = lines && tsr_find_edges(draw.geometry, &edges) &&
             tsr_trace_edges(draw.geometry, &edges, &BORDERS, lines) && add_lines(pose, draw, lines);
    }
    tsr_free(edges.items);
    return ok || tsr_fail_memory(err);
}

/* Brings the eye among the draw's positions by Cramer's rule, with no division to fail on a flat scale. */
static tsr_edge_choice choose_silhouette(const tsr_silhouette *silhouette, const tsr_pose *pose) {
    const tsr_affine *to_world = &silhouette->draw.to_world;
    const bool is_point = pose->camera.projection == TSR_PERSPECTIVE;
    const tsr_vec3 eye = is_point
                             ? tsr_v3_sub(tsr_affine_column(&pose->eye, 3), tsr_affine_column(to_world, 3))
                             : tsr_affine_column(&pose->eye, 2);
    tsr_edge_choice choice = {TSR_SILHOUETTE, silhouette->crease_cosine,
                              .eye_weight = is_point ? tsr_affine_determinant(to_world) : 0};
    for (int axis = 0; axis < 3; axis++)
        choice.eye.at[axis] = tsr_v3_dot(eye, tsr_v3_cross(tsr_affine_column(to_world, (axis + 1) % 3),
                                                           tsr_affine_column(to_world, (axis + 2) % 3)));
    return choice;
}

bool tsr_draw_silhouettes(tsr_linework *linework, tsr_pose *pose, tsr_error *err) {
    tsr_made_list_clear(&linework->silhouette_lines);
    for (size_t i = 0; i < linework->silhouettes.count; i++) {
        const tsr_silhouette *silhouette = &linework->silhouettes.items[i];
        const tsr_edge_choice choice = choose_silhouette(silhouette, pose);
        tsr_made *lines = tsr_made_list_add(&linework->silhouette_lines);
        if (!lines || !tsr_trace_edges(silhouette->draw.geometry, silhouette->edges, &choice, lines) ||
            !add_lines(pose, silhouette->draw, lines))
            return tsr_fail_memory(err);
    }
    return true;
}

void tsr_linework_free(tsr_linework *linework) {
    for (size_t i = 0; i < linework->edges.entries.count; i++)
        tsr_free(((tsr_edges *)linework->edges.entries.items[i]->item)->items);
    for (size_t i = 0; i < linework->tracings.entries.count; i++)
        tsr_made_clear(&((tracing *)linework->tracings.entries.items[i]->item)->lines);
    tsr_names_free(&linework->edges);
    tsr_names_free(&linework->tracings);
    tsr_arena_free(&linework->arena);
    tsr_free(linework->silhouettes.items);
    tsr_made_list_free(&linework->cap_lines);
    tsr_made_list_free(&linework->silhouette_lines);
}
