/* Reading what is done to a whole frame. */
#ifndef TSR_IMPORT_SCENE_EFFECTS_H
#define TSR_IMPORT_SCENE_EFFECTS_H

#include "import/scene/reader.h"

extern const tsr_section tsr_depth_of_field_section, tsr_motion_blur_section, tsr_bloom_section,
    tsr_grade_section, tsr_overlay_section;

/* The values of the scene's keys. Each is NULL if it is absent. */
typedef struct tsr_effect_values {
    const cJSON *depth_of_field, *motion_blur, *bloom, *grade, *overlays;
} tsr_effect_values;

/* Both come between the beginning and the finishing of the animation. */
bool tsr_read_effects(tsr_reader *reader, const tsr_effect_values *values);
bool tsr_read_overlays(tsr_reader *reader, const cJSON *list);

#endif
