/* A track ties a curve to one field of a node, camera, light or material. Plain data. */
#ifndef TSR_SCENE_TRACK_H
#define TSR_SCENE_TRACK_H

#include "scene/curve.h"

/* The most numbers in a field of floats. */
enum { TSR_WIDEST_FLOAT_FIELD = 16 };

typedef enum tsr_storage { TSR_AS_DOUBLES, TSR_AS_FLOATS, TSR_AS_INTEGER, TSR_AS_FLAG } tsr_storage;

/* Where a model's clip is when the scene is at some second: start + speed * seconds. */
typedef struct tsr_playback {
    double start, speed;
    double period; /* after which it begins again; 0 for never */
} tsr_playback;

typedef struct tsr_track {
    const tsr_curve *curve;
    size_t offset; /* of the field, in bytes */
    tsr_storage storage;
    const tsr_playback *playback; /* NULL for the scene's own time */
    const struct tsr_track *next; /* of the same object */
} tsr_track;

/* Sets the fields of `object`, a copy of the tracks' owner, to their values at this time. */
void tsr_tracks_apply(const tsr_track *first, double seconds, void *object);

typedef enum tsr_channel_path {
    TSR_PATH_TRANSLATION,
    TSR_PATH_ROTATION,
    TSR_PATH_SCALE,
    TSR_PATH_WEIGHTS,
    TSR_PATH_COUNT,
} tsr_channel_path;

typedef struct tsr_channel {
    int node; /* of the model's graph */
    tsr_channel_path path;
    tsr_curve curve;
} tsr_channel;

/* One of a model's own animations. */
typedef struct tsr_clip {
    const char *name; /* "" for none */
    double duration;  /* in seconds */
    const tsr_channel *channels;
    size_t channel_count;
    const char *fault; /* why it cannot be played, or NULL */
} tsr_clip;

#endif
