/* Playing a model's own animations on one use of it. */
#ifndef TSR_IMPORT_SCENE_CLIP_H
#define TSR_IMPORT_SCENE_CLIP_H

#include "import/scene/reader.h"

/* A node's keys for it. */
typedef struct tsr_clip_draft {
    const cJSON *clip;
    double time, start, speed;
    bool loop;
} tsr_clip_draft;

/* `model` has just been added to the scene for the node `object`, or is NULL if the node shows none. */
bool tsr_play_clips(tsr_reader *reader, const cJSON *object, const tsr_clip_draft *read,
                    const tsr_model *model);

#endif
