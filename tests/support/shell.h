/* Running the program as a user would: from a shell, in a folder of the test's own. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "support/support.h"

#include <tessera/image.h>

typedef struct outcome {
    const char *out, *err; /* what the command printed; they last until the program ends */
} outcome;

/* Runs a bash command, with the built tessera on its path, and asserts its exit status. */
#define run(status, command) run_at(status, command, __FILE__, __LINE__)
outcome run_at(int status, const char *command, const char *file, int line);

/* Asserts which files there are under a folder, hidden ones too: sorted, with a space after each. */
#define assert_files(folder, names)                                                                          \
    assert_string_equal(run(0, "find " folder " ! -type d -printf '%P\\n' | sort | tr '\\n' ' '").out, names)

/* Starts a test in a new folder that holds two scenes, each 32 x 16 with a #204060 background:
 * still.json, a red square on the middle 8 x 8 pixels, and spin.json, 12 frames of a turning box. */
int enter_new_folder(void **state);
#define shell_test(function) cmocka_unit_test_setup(function, enter_new_folder)

/* A picture that lasts until the next call. */
const tsr_image *read_picture(const char *path);

/* As 0xRRGGBBAA. */
uint32_t pixel_at(const tsr_image *image, int x, int y);

#endif
