/* The models, textures and environments that several inputs of a batch name, each loaded once and kept until
 * its last user is done. What is lent must not be changed. Once planned, any thread may use the store. */
#ifndef TSR_IMPORT_SHARED_H
#define TSR_IMPORT_SHARED_H

#include "import/model.h"

#include <tessera/inputs.h>

typedef struct tsr_shared tsr_shared;

/* Goes by the inputs' outlines, which must outlive the result. NULL when memory runs out. */
tsr_shared *tsr_shared_plan(const tsr_input *inputs, size_t count);

/* This and the next accept NULL. */
void tsr_shared_free(tsr_shared *shared);

/* Drops what only the first `count` inputs use. Their scenes must be gone. One thread at a time. */
void tsr_shared_release(tsr_shared *shared, size_t count);

/* A prepared model, or NULL if the caller must load its own, as when that would fail. `settings` is
 * the same text only for options that give the same model. */
tsr_model *tsr_shared_model(tsr_loan loan, const char *path, const tsr_model_options *options,
                            const char *settings);

/* Gives a texture that has its sampler its file, and a place for a mipmap that others use too. False if
 * the caller must read its own. */
bool tsr_shared_texture(tsr_loan loan, const char *path, tsr_texture *texture);

/* A blurred environment, or NULL if the caller must load its own. */
const struct tsr_hdr_levels *tsr_shared_panorama(tsr_loan loan, const char *path, int threads);

#endif
