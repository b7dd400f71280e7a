/* Picking one of the things in a model file, such as a scene or a clip. Pure. */
#ifndef TSR_IMPORT_CHOICE_H
#define TSR_IMPORT_CHOICE_H

#include "import/model.h"

/* Finds a choice that has been made among `count` things, whose names may be NULL or empty. `noun` is for
 * the message, which lists what there is. */
bool tsr_choose(const tsr_model_choice *choice, const char *const *names, size_t count, const char *noun,
                size_t *index, tsr_error *err);

#endif
