/* Environments for tests. */
#ifndef TESTS_SUPPORT_SKIES_H
#define TESTS_SUPPORT_SKIES_H

#include "base/linear.h"

/* Writes a Radiance file of this width in the scratch folder, from the light in each unit direction. */
void write_sky(const char *name, int width, tsr_vec3 (*light)(tsr_vec3 direction));

#endif
