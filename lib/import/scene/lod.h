/* Meshes that are lists of others, chosen by their size on screen. */
#ifndef TSR_IMPORT_SCENE_LOD_H
#define TSR_IMPORT_SCENE_LOD_H

#include "import/scene/clip.h"

extern const tsr_section tsr_lod_level_section;

/* For each entry of `meshes` again, once all have been read. */
tsr_entry_reader tsr_read_lod;

/* Hangs the levels below the graph's last node, which was read from `object`. */
bool tsr_add_lod_levels(tsr_reader *reader, const cJSON *object, const tsr_clip_draft *clip,
                        const struct tsr_lod_asset *asset);

#endif
