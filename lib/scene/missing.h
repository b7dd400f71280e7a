/* Doing without a texture or material library that cannot be read. */
#ifndef TSR_SCENE_MISSING_H
#define TSR_SCENE_MISSING_H

#include "base/warnings.h"
#include "scene/scene.h"

/* Takes the failure in `err` to read such a file. If missing files are allowed it becomes a warning, and
 * the result is true. Otherwise the message gains the option that allows them. */
bool tsr_excuse_missing(bool is_allowed, tsr_warnings *warnings, tsr_error *err);

/* Takes the textures that are marked as missing out of the materials that the graph shows. */
void tsr_drop_missing_textures(tsr_scene *scene);

#endif
