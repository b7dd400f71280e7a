/* Turning an input into one for each of several viewpoints. */
#ifndef TSR_RENDER_VIEWPOINTS_H
#define TSR_RENDER_VIEWPOINTS_H

#include "base/names.h"

#include <tessera/job.h>

typedef TSR_LIST(tsr_input) tsr_input_list;

/* Adds a copy of the outlined input for each viewpoint or, if it has none, the input itself. The new
 * text goes in `arena`. False when memory runs out. */
bool tsr_add_viewpoints(tsr_input_list *list, const tsr_input *input, const tsr_viewpoints *viewpoints,
                        const tsr_load_options *load, tsr_arena *arena);

/* A name from a file must not lead to another folder. NULL when memory runs out. */
const char *tsr_view_as_file_name(tsr_arena *arena, const char *name);

/* How much of the input's name comes before the "-" and its view, if it has one. */
int tsr_name_length_without_view(const tsr_input *input);

/* Enters the names that the job's input has with no view, and from each camera of its scene. Their text
 * goes in the table's arena. False when memory runs out. */
bool tsr_enter_camera_views(tsr_names *names, const tsr_job *job);

/* Whether the text can be that of --view. */
bool tsr_is_side(const char *text);

#endif
