/* What every test program includes: cmocka, and a few helpers. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* The next of a seeded sequence, from `low` up to but not including `high`. */
double random_between(uint64_t *seed, double low, double high);

void write_file(const char *path, const void *data, size_t size);

/* The path of `name` in a folder of this program's own. Both last until the program ends. */
const char *scratch_path(const char *name);

/* Writes a file in that folder and returns its path. */
const char *scratch_file(const char *name, const void *data, size_t size);
const char *scratch_text(const char *name, const char *text);

/* The path of `name` in the public corpus. Skips the test unless TESSERA_CORPUS names its folder. */
const char *corpus_path(const char *name);

#endif
