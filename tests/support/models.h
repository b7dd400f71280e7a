/* What the tests of model readers share. */
#ifndef TESTS_SUPPORT_MODELS_H
#define TESTS_SUPPORT_MODELS_H

#include "support/support.h"

#include "import/model.h"

#include <string.h>

#define assert_floats(actual, ...)                                                                           \
    do {                                                                                                     \
        const double expected_[] = {__VA_ARGS__};                                                            \
        for (size_t i_ = 0; i_ < TSR_COUNT_OF(expected_); i_++)                                              \
            assert_near((actual)[i_], expected_[i_], 1e-5);                                                  \
    } while (0)

#define assert_indices(geometry, ...)                                                                        \
    do {                                                                                                     \
        const uint32_t expected_[] = {__VA_ARGS__};                                                          \
        assert_int_equal(tsr_corner_count(geometry) * (geometry)->primitive_count, TSR_COUNT_OF(expected_)); \
        assert_memory_equal((geometry)->indices, expected_, sizeof expected_);                               \
    } while (0)

/* The outcome of the last load. Each load releases the one before. */
extern tsr_model loaded;
extern tsr_error load_error;

/* A model that loads is checked for all that tsr_geometry promises; a failure must name the file. */
bool try_load(const char *path);

/* Fails the test unless the model loads. Returns its first geometry, or NULL. */
const tsr_geometry *load(const char *path);

void assert_refused(const char *path, tsr_status status, const char *message_part);

/* Of the last load. NULL for none. */
const char *first_warning(void);
const tsr_part *part_of(size_t node, size_t part);

/* The area of the triangles, seen from +Z: those that face away count against it. */
double facing_area(const tsr_geometry *geometry);

/* Loads the file on 1, 2 and 7 threads, which must give the same bytes. */
void load_on_any_threads(const char *path);

/* With instances counted. */
size_t count_triangles(void);

/* Loads the file cut at each byte, which must fail below `whole_from`, and with each byte changed. */
void load_damaged_copies(const char *name, const void *data, size_t size, size_t whole_from);

/* A cmocka tear-down. */
int free_model(void **state);

#endif
