/* Writing glTF files with skins, morph targets and animations, where ' stands for ". */
#ifndef TESTS_SUPPORT_RIGS_H
#define TESTS_SUPPORT_RIGS_H

#include "support/frames.h"

/* Adds an accessor of floats to the next file, and gives its index. `width` is 1, 3, 4 or 16. */
int add_accessor(size_t width, const float *numbers, size_t number_count);
#define ACCESSOR_OF(width, ...)                                                                              \
    add_accessor(width, (float[]){__VA_ARGS__}, TSR_COUNT_OF(((float[]){__VA_ARGS__})))

/* Writes the accessors and these members in the folder where scenes find their files. */
const char *write_gltf(const char *name, const char *members);

/* An animation with one channel. */
const char *clip_of(const char *name, int node, const char *path, const char *interpolation, int times,
                    int values);

/* A ribbon from y = 0 to 2, 1 wide, facing +Z, with `rows` of two triangles. Over the 0.1 s of its clip, its
 * upper end bows toward +Z, and a morph target bulges it. */
void write_ribbon(const char *name, int rows);

#endif
