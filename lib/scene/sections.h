/* Cutting a pose's draws with the scene's section planes. */
#ifndef TSR_SCENE_SECTIONS_H
#define TSR_SCENE_SECTIONS_H

#include "scene/caps.h"

/* Zeroed, it is empty. It serves one pose. */
typedef struct tsr_sections {
    bool has_center;
    tsr_vec3 center;
    tsr_placed_sections placed;
    TSR_LIST(struct tsr_kept_cut *) cuts; /* kept from frame to frame */
    tsr_made_list fleeting_cuts;
    tsr_caps caps;
} tsr_sections;

/* Comes first in every frame. */
bool tsr_place_sections(tsr_sections *sections, const tsr_pose *pose, const tsr_scene *scene, double frame,
                        bool *have_moved, tsr_error *err);

/* Cuts all the draws, and adds their caps at the end. */
bool tsr_cut_and_cap(tsr_sections *sections, tsr_pose *pose, const tsr_scene *scene, size_t *first_cap,
                     tsr_error *err);

/* Cuts the draws from `first` on. */
bool tsr_cut_fleeting(tsr_sections *sections, size_t first, tsr_pose *pose, const tsr_scene *scene,
                      tsr_error *err);

void tsr_sections_free(tsr_sections *sections);

#endif
