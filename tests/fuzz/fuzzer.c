/* The libFuzzer targets, as one program: --format=NAME chooses. */
#include "fuzz/dice.h"
#include "fuzz/mutate.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static const trial_format *format;

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    static const char OPTION[] = "--format=";
    if (*argc > 1 && !strncmp((*argv)[1], OPTION, strlen(OPTION)))
        format = trial_format_named((*argv)[1] + strlen(OPTION));
    if (format) return 0;
    fprintf(stderr, "expected %sNAME first, with one of:", OPTION);
    for (format = TRIAL_FORMATS; format->name; format++)
        fprintf(stderr, " %s", format->name);
    fputc('\n', stderr);
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tsr_error err;
    if (trial_run(format, (tsr_bytes){data, size}, &err) != TRIAL_BADLY_REFUSED) return 0;
    fprintf(stderr, "SUMMARY: the message does not name the file: %s\n", err.message);
    abort();
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    uint64_t state = seed;
    mutant file = {data, size, capacity};
    const bool is_json = format->syntax != TRIAL_LOOSE && format->syntax != TRIAL_PNG;
    if (is_json ? !one_in(&state, 10) : one_in(&state, 3)) {
        mutate(format->syntax, &file, &state);
        return file.size;
    }
    file.size = LLVMFuzzerMutate(data, size, capacity);
    if (format->syntax == TRIAL_PNG && !one_in(&state, 10)) mend_png(&file);
    return file.size;
}
