/* The sky, the fog, and the mirrors and water, in the space and units of one view. Read from every thread. */
#ifndef TSR_SHADE_WORLD_H
#define TSR_SHADE_WORLD_H

#include "image/hdr_levels.h"
#include "raster/job.h"

/* Planes are rows for (x, y, z, 1), with a normal of unit length. */

typedef struct tsr_view_sky {
    tsr_sky_type type;
    float zenith[3], horizon[3], nadir[3], sharpness;
    const tsr_hdr_levels *picture;
    float level, intensity;
    float from_view[3][3]; /* to the sky's axes; if it is flat, to u and v and what both are divided by */
} tsr_view_sky;

typedef struct tsr_view_fog {
    bool is_on;
    float color[3];
    float density, even_density; /* in halvings of the light */
    float start, end;            /* `end` is 0 unless the fog is linear */
    bool has_falloff;
    float altitude[4]; /* in halvings of the density */
    float haze;        /* halvings of the sky's light, 30 degrees up */
    bool is_reflected;
    float entry[4]; /* then rays meet no fog before this plane */
} tsr_view_fog;

/* For a view of what lies under water. Its picture's alpha is the share that the water does not hide. It
 * takes in a little of the shore too, so as to leave no gap there, and marks that with an alpha far above 1.
 */
typedef struct tsr_view_depths {
    bool is_on;
    float surface[4];  /* with the depths on its positive side */
    float halvings[4]; /* of each channel and of alpha, for a unit of depth */
} tsr_view_depths;

enum { TSR_WAVES = 12, TSR_SWELLS = 3 };

/* Along a plane's two axes. */
typedef struct tsr_wave {
    float turns[2], phase; /* for a unit of length, and under the eye */
    float number;          /* the length of `turns` */
    float slope[2];
} tsr_wave;

typedef struct tsr_view_plane {
    float surface[4]; /* facing the eye */
    /* Of this part of the view. Either may be NULL. */
    const tsr_hdr_levels *reflection, *refraction;
    tsr_rect rect;

    /* The rest is for water. */
    bool is_overhead;
    float axes[2][3];
    tsr_wave waves[TSR_WAVES];   /* from the longest */
    tsr_wave swells[TSR_SWELLS]; /* which only bend the waves' crests */
    float wave_variance;         /* of each one's slope */
} tsr_view_plane;

/* Zeroed, there is none of it. */
typedef struct tsr_view_world {
    tsr_view_sky sky;
    tsr_view_fog fog;
    tsr_view_depths depths;
    float up[3];

    const struct tsr_planes *planes;
    const tsr_view_plane *planes_in_view; /* beside those */
    float background[4];                  /* what a mirror shows where its picture is open */
    float horizon[4];                     /* and where it has no picture */
    bool has_cover;                       /* solid surfaces may have an alpha below 1 */
} tsr_view_world;

/* The sky and the fog, for the pose's camera or a reflection of it. `mirror` is NULL, or the plane that the
 * view looks out of. */
tsr_view_world tsr_atmosphere_in_view(const tsr_scene *scene, const tsr_pose *pose, const tsr_view *view,
                                      const double *mirror);

/* Sets the plane's axes and waves as they are at this second. */
void tsr_aim_waves(tsr_view_plane *plane, const tsr_water *water, tsr_vec3 normal, const tsr_view *view,
                   double seconds);

#endif
