/* What is done to a whole frame once it is drawn. Plain data, in the scene's arena. */
#ifndef TSR_SCENE_EFFECTS_H
#define TSR_SCENE_EFFECTS_H

#include "image/lut.h"
#include "scene/track.h"

typedef struct tsr_depth_of_field {
    double focus_distance; /* along the view, in scene units; NAN for that of the camera's target */
    double aperture;       /* the lens's diameter in scene units; NAN to suit the focus distance */
    const tsr_track *tracks;
} tsr_depth_of_field;

typedef struct tsr_motion_blur {
    double shutter; /* degrees: 360 is the time from one frame to the next */
    const tsr_track *tracks;
} tsr_motion_blur;

typedef struct tsr_bloom {
    float threshold, intensity;
    double radius; /* as a share of the picture's height */
    const tsr_track *tracks;
} tsr_bloom;

typedef struct tsr_grade {
    float vignette, saturation, contrast;
    float matrix[9]; /* row by row */
    float lut_strength;
    const tsr_lut *lut; /* NULL for none */
    const tsr_track *tracks;
} tsr_grade;

/* In the order in which they act. Each is NULL if it is off. */
typedef struct tsr_effects {
    const tsr_depth_of_field *depth_of_field;
    const tsr_motion_blur *motion_blur;
    const tsr_bloom *bloom;
    const tsr_grade *grade;
} tsr_effects;

#endif
