/* Turning an input into one for each of several viewpoints. */
#ifndef TSR_RENDER_VIEWPOINTS_H
#define TSR_RENDER_VIEWPOINTS_H

#include "base/arena.h"

#include <tessera/inputs.h>

typedef TSR_LIST(tsr_input) tsr_input_list;

/* Adds a copy of the outlined input for each viewpoint or, if it has none, the input itself. The new
 * text goes in `arena`. False when memory runs out. */
bool tsr_add_viewpoints(tsr_input_list *list, const tsr_input *input, const tsr_viewpoints *viewpoints,
                        const tsr_load_options *load, tsr_arena *arena);

#endif
