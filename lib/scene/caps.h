/* The faces that close what section planes cut open. */
#ifndef TSR_SCENE_CAPS_H
#define TSR_SCENE_CAPS_H

#include "geometry/cut.h"
#include "scene/additions.h"
#include "scene/pose.h"

typedef struct tsr_cap_plan {
    const char *name;
    const tsr_material *material; /* NULL for each part's own */
    tsr_vec3 uv_origin;
} tsr_cap_plan;

/* The planes that cut at one moment, in world space with unit normals. It has no padding. */
typedef struct tsr_placed_sections {
    tsr_knives knives;
    tsr_cap_plan caps[TSR_MAX_SECTIONS];
    bool has_cap[TSR_MAX_SECTIONS];
} tsr_placed_sections;

/* Zeroed, it is empty. */
typedef struct tsr_caps {
    tsr_draw_list draws;
    tsr_made_list geometries;
    tsr_arena arena; /* of the materials */
    struct tsr_cut_material *materials;
} tsr_caps;

static inline bool tsr_may_be_cut(const tsr_draw *draw, const tsr_scene *scene) {
    return !tsr_treatment_of(&scene->graph.nodes.items[draw->node]).is_never_cut;
}

/* Replaces the caps with those of the draws, which are not cut yet. A draw that will stay open gets a
 * material that shows its inside. */
bool tsr_make_caps(tsr_caps *caps, const tsr_placed_sections *placed, tsr_draw_list *draws,
                   const tsr_scene *scene, tsr_error *err);

/* Lets the materials that were made follow the keyframes of those that they were made from. */
void tsr_update_cap_materials(tsr_caps *caps);

void tsr_caps_free(tsr_caps *caps);

#endif
