/* Which file each frame of each input goes to, and which files must not be replaced. */
#ifndef TSR_RENDER_LAYOUT_H
#define TSR_RENDER_LAYOUT_H

#include "base/names.h"
#include "render/sources.h"

#include <limits.h>
#include <tessera/job.h>

/* Zeroed, a layout is ready for one of the first two functions. Once its inputs are admitted,
 * several threads may use it at once. */
typedef struct tsr_layout {
    tsr_arena arena;
    const char *still, *sequence;       /* patterns, for scenes of one frame and of several */
    bool has_name, has_view, has_frame; /* whether `sequence` has each placeholder */
    const char *usual_view;
    tsr_names names;      /* of the admitted inputs, with their indices */
    tsr_sources *sources; /* the files that jobs are made from */
} tsr_layout;

/* NAME.EXTENSION in `folder`, and for a sequence NAME/0000.EXTENSION onward if `file_per_frame`. */
bool tsr_layout_folder(tsr_layout *layout, const char *folder, const char *extension, bool file_per_frame,
                       tsr_error *err);

/* The same for a folder that exists or ends in '/'. Anything else is the pattern of a file's path,
 * in which "{{" stands for a brace. */
bool tsr_layout_parse(tsr_layout *layout, const char *where, const char *extension, bool file_per_frame,
                      tsr_error *err);

/* Fails if two inputs would share a file. `inputs` must outlive the layout. */
bool tsr_layout_admit_inputs(tsr_layout *layout, const tsr_inputs *inputs, tsr_error *err);

/* Adds the job's sources, and fails if one of its files is a source of any input. */
bool tsr_layout_admit_job(const tsr_layout *layout, const tsr_job *job, tsr_error *err);

bool tsr_layout_path(const tsr_layout *layout, const tsr_job *job, int frame, char path[PATH_MAX],
                     tsr_error *err);

/* The frame whose number {frame} would turn into the first `length` characters of `text`, or else -1. */
int tsr_frame_of_digits(const char *text, size_t length);

/* Releases what the layout holds, not the struct. */
void tsr_layout_free(tsr_layout *layout);

#endif
