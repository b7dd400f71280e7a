/* Keeps a scene from asking for much work, which is allowed but slow. */
#ifndef TESTS_FUZZ_THRIFT_H
#define TESTS_FUZZ_THRIFT_H

#include <cJSON.h>

/* Lowers sizes and counts, and states those whose defaults are large. Mistakes stay as they are. */
void make_thrifty(cJSON *scene);

/* Turns off what takes long however small the picture is. */
void drop_slow_passes(cJSON *scene);

#endif
