/* Keyframes of nodes, cameras, lights and materials. A keyframe may hold any key of its owner's table
 * that is stored as numbers or as a flag in the owner's plain struct. */
#ifndef TSR_IMPORT_SCENE_KEYFRAMES_H
#define TSR_IMPORT_SCENE_KEYFRAMES_H

#include "import/scene/reader.h"

extern const tsr_section tsr_keyframe_section;

/* The row for an owner's table. */
#define TSR_KEYFRAMES_KEY(field)                                                                             \
    { "keyframes", TSR_KEY_LIST, field, "Values that change with time.", .section = &tsr_keyframe_section }

/* Whether a keyframe can hold this kind of value. */
bool tsr_suits_keyframes(const tsr_key *key);

typedef struct tsr_keyframed {
    const tsr_section *section;
    size_t size; /* of the plain struct, with which the section's draft begins */
    /* If not NULL, judges the struct as it is at each keyframe. */
    bool (*check)(const tsr_document *document, const cJSON *keyframe, const void *plain);
} tsr_keyframed;

/* Makes the tracks of `object`, which has been read into `draft`, and leaves that as at frame 0. */
bool tsr_read_keyframes(tsr_reader *reader, const cJSON *object, const tsr_keyframed *kind, void *draft,
                        const tsr_track **tracks);

#endif
