/* Takes any bytes through a reader and on to a tiny picture. For one thread only. */
#ifndef TESTS_FUZZ_TRIAL_H
#define TESTS_FUZZ_TRIAL_H

#include "base/file.h"

typedef enum trial_syntax { TRIAL_SCENE, TRIAL_JSON, TRIAL_GLB, TRIAL_LOOSE, TRIAL_PNG } trial_syntax;

typedef struct trial_format {
    const char *name, *file_name;
    bool (*run)(const char *path, tsr_bytes contents, tsr_error *err);
    trial_syntax syntax;
    bool is_cut_noticed; /* no shortened sample is a whole file */
} trial_format;

/* The last has no name. */
extern const trial_format TRIAL_FORMATS[];

/* NULL if there is none. */
const trial_format *trial_format_named(const char *name);

typedef enum trial_outcome {
    TRIAL_DRAWN,
    TRIAL_REFUSED,
    TRIAL_BADLY_REFUSED, /* with a message that does not name the file */
} trial_outcome;

/* Writes only in a temporary folder, which goes when the program ends. It has the assets of samples.py. */
trial_outcome trial_run(const trial_format *format, tsr_bytes contents, tsr_error *err);

#endif
