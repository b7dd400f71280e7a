/* Reading lines, sections and sprites. */
#ifndef TSR_IMPORT_SCENE_ADDITIONS_H
#define TSR_IMPORT_SCENE_ADDITIONS_H

#include "import/scene/reader.h"
#include "scene/additions.h"

extern const tsr_section tsr_wireframe_section, tsr_outline_section, tsr_section_plane_section,
    tsr_billboard_section, tsr_emitter_section;

/* The rows for a table whose draft has `const cJSON *pens[TSR_PEN_KINDS]`. */
#define TSR_PEN_KEYS(draft, where, absent)                                                                   \
    {"wireframe",                                                                                            \
     TSR_KEY_OBJECT_OR_FLAG,                                                                                 \
     TSR_FIELD(draft, pens[TSR_WIREFRAME]),                                                                  \
     "Draws every edge of " where ".",                                                                       \
     .section = &tsr_wireframe_section,                                                                      \
     .if_absent = (absent)},                                                                                 \
    {                                                                                                        \
        "outline", TSR_KEY_OBJECT_OR_FLAG, TSR_FIELD(draft, pens[TSR_OUTLINE]),                              \
            "Draws the creases, borders and silhouettes of " where ".", .section = &tsr_outline_section,     \
                                                                        .if_absent = (absent)                \
    }

/* The scene's, made when first needed; or else NULL and an error. */
tsr_additions *tsr_additions_of(tsr_reader *reader);

/* Has the material's textures prepared, though no mesh may use it. */
bool tsr_use_material(tsr_reader *reader, const tsr_material *material);

/* Changes an inherited treatment by what is stated. Each value may be NULL. */
bool tsr_read_treatment(tsr_reader *reader, const cJSON *const pens[TSR_PEN_KINDS], const cJSON *cut,
                        const tsr_treatment **treatment);

/* Comes after the nodes. */
tsr_entry_reader tsr_read_section_plane;

/* Each value may be NULL. */
bool tsr_read_billboard(tsr_reader *reader, const cJSON *value, int node);
bool tsr_read_emitter(tsr_reader *reader, const cJSON *value, int node);

#endif
