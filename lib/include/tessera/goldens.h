/* Checking jobs against a folder of accepted pictures, laid out as a destination folder is. */
#ifndef TESSERA_GOLDENS_H
#define TESSERA_GOLDENS_H

#include <tessera/compare.h>
#include <tessera/job.h>
#include <tessera/report.h>
#include <tessera/revision.h>

enum { TSR_MAX_CHANGES = 8 };

/* The differing pixels that now show one material of one node, or the background. */
typedef struct tsr_change_site {
    const char *node;     /* a path such as "car/wheel"; NULL for the background */
    const char *mesh;     /* NULL unless it has a name and the node has none */
    const char *material; /* NULL for the background */
    size_t pixels;
} tsr_change_site;

/* A frame that fails. Without a golden, only the first four members are set. */
typedef struct tsr_bad_frame {
    int number;
    const char *golden; /* its path */
    bool has_golden;
    const char *pictures; /* how its files' paths within the report start, or NULL */

    int golden_revision; /* or TSR_NO_REVISION */
    tsr_comparison comparison;
    /* The rest is set only where the sizes are the same. */
    int peak_x, peak_y; /* the first pixel with the largest change */
    int site_count;
    tsr_change_site sites[TSR_MAX_CHANGES]; /* those with the most pixels, most first */
} tsr_bad_frame;

/* A job against its goldens, as those were before any update. It passes if nothing is bad or stale. */
typedef struct tsr_check_result {
    const tsr_bad_frame *bad; /* in order */
    size_t bad_count, missing_count;
    const tsr_bad_frame *worst; /* has a golden, and the most differing pixels; or NULL */
    /* The paths of goldens for frames that the scene no longer has. They are looked for only if the
     * job leads. */
    const char *const *stale;
    size_t stale_count;
    struct tsr_findings *storage;
} tsr_check_result;

typedef struct tsr_golden_options {
    const char *folder;
    bool update;        /* writes the goldens of bad frames and damaged ones, and removes the stale */
    tsr_report *report; /* takes the pictures of bad frames; may be NULL */
} tsr_golden_options;

/* Different jobs may be checked at once. For the other calls, all checks must have returned. */
typedef struct tsr_goldens tsr_goldens;

/* Fails if two inputs would share a golden. `inputs`, the folder's name and the report must outlive
 * the result. */
tsr_goldens *tsr_goldens_open(const tsr_golden_options *options, const tsr_inputs *inputs, tsr_error *err);

/* Accepts NULL. */
void tsr_goldens_free(tsr_goldens *goldens);

/* Renders the job and compares it. A difference is a result, to release with tsr_check_result_free(); a
 * failure is a frame that cannot be rendered, or a file that cannot be read, written or removed. */
bool tsr_goldens_check(tsr_goldens *goldens, const tsr_job *job, const tsr_tolerance *tolerance,
                       tsr_check_result *result, tsr_error *err);

void tsr_check_result_free(tsr_check_result *result);

/* Whether every input came from a folder, and all its frames were checked without a failure. Only
 * then is it known which goldens are in use. */
bool tsr_goldens_all_checked(const tsr_goldens *goldens);

/* A PNG file in the folder that is neither an input's golden, from any viewpoint, nor part of a scene. */
typedef struct tsr_unused_golden {
    const char *path;
    const char *kept_because; /* why pruning left it, or NULL */
} tsr_unused_golden;

typedef struct tsr_unused_goldens {
    const tsr_unused_golden *items; /* in order of name; they last as long as the goldens */
    size_t count;
} tsr_unused_goldens;

/* Finds none unless tsr_goldens_all_checked(). With `prune` it removes each, unless Tessera did not
 * write it or a scene near the inputs has its name. After a failure, `unused` has those dealt with. */
bool tsr_goldens_find_unused(tsr_goldens *goldens, bool prune, tsr_unused_goldens *unused, tsr_error *err);

#endif
