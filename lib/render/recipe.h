/* Summing up all that decides the bytes of a job's files, for their stamps. */
#ifndef TSR_RENDER_RECIPE_H
#define TSR_RENDER_RECIPE_H

#include "base/names.h"
#include "base/stamp.h"

#include <tessera/job.h>
#include <time.h>

/* What the recipes of a batch have in common. Several threads may use it at once. */
typedef struct tsr_recipes {
    uint64_t settings;
    struct timespec start;
    tsr_names checksums; /* of the large files read so far, by path */
} tsr_recipes;

/* Call it before any scene is loaded. `output` describes the format and its options. */
void tsr_recipes_start(tsr_recipes *recipes, const tsr_load_options *load, const char *output);

void tsr_recipes_free(tsr_recipes *recipes);

/* The stamp is not wanted if a source has changed since the start, or if memory runs out. */
tsr_stamp tsr_job_recipe(tsr_recipes *recipes, const tsr_job *job);

/* The stamp for a file that holds `count` frames of a job, from the frame numbered `first`. */
tsr_stamp tsr_stamp_for_frames(const tsr_job *job, int first, int count);

#endif
