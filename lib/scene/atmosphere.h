/* What lies behind a scene, and between it and the eye. Plain data; colours are linear. */
#ifndef TSR_SCENE_ATMOSPHERE_H
#define TSR_SCENE_ATMOSPHERE_H

#include "scene/track.h"

typedef enum tsr_sky_type { TSR_SKY_NONE, TSR_SKY_GRADIENT, TSR_SKY_PANORAMA, TSR_SKY_FLAT } tsr_sky_type;

typedef struct tsr_sky {
    tsr_sky_type type;
    float zenith[3], horizon[3], nadir[3]; /* the last may be NAN, for the horizon's */
    float sharpness, intensity;
    double rotation; /* degrees about +Y */
    const tsr_track *tracks;

    /* The scene owns both. Cube maps become panoramas as they are read. */
    struct tsr_hdr_levels *picture; /* in its first level; a gradient has one only to light the scene */
    struct tsr_hdr_levels *halves;  /* of that */
} tsr_sky;

static inline const float *tsr_sky_nadir(const tsr_sky *sky) {
    return __builtin_isnan(sky->nadir[0]) ? sky->horizon : sky->nadir;
}

/* Lengths are in world units. */
typedef struct tsr_fog {
    bool is_on;
    float color[3];         /* may be NAN, for that of the sky or the background */
    double density;         /* may be NAN, to suit the camera */
    double start, end;      /* `end` is NAN unless the fog is linear */
    double height, falloff; /* `falloff` is INFINITY for even fog */
    double even_density;    /* added to height fog */
    double horizon;         /* degrees above the horizon at which half of the sky is hidden */
    const tsr_track *tracks;
} tsr_fog;

#endif
