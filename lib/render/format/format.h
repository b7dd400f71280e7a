/* What an output format must provide. Each has a file in this folder and a row in table.c. */
#ifndef TSR_RENDER_FORMAT_FORMAT_H
#define TSR_RENDER_FORMAT_FORMAT_H

#include "base/file.h"
#include "render/sequence.h"
#include "scene/scene.h"

#include <tessera/destination.h>

/* A file holds the bytes from `begin`, those of each frame, and the `tail`. Bytes need last only
 * until the next call with the same state or scratch. Only `encode` is required. */
typedef struct tsr_format_info {
    const char *name, *extension;
    bool file_per_frame;  /* as against one file that can hold a sequence */
    bool joins_jobs;      /* whether a stream can go on with a job that has the same head */
    bool uses_one_thread; /* for a frame, however many it is offered */
    bool skips_picture;   /* as in a tsr_frame_sink */
    size_t state_size;    /* of what the frames of a file share; it starts zeroed */
    size_t scratch_size;  /* of each worker's frame->scratch */
    tsr_bytes tail;
    bool (*begin)(void *state, const tsr_job *job, tsr_bytes *head, tsr_error *err);
    /* May run for several frames at once. */
    bool (*encode)(const void *state, const tsr_finished_frame *frame, tsr_bytes *bytes, tsr_error *err);
    /* Runs for one frame at a time, in order, and replaces the bytes that `encode` gave. */
    bool (*gather)(void *state, const tsr_finished_frame *frame, tsr_bytes *bytes, tsr_error *err);
    void (*release_state)(void *state);
    void (*release_scratch)(void *scratch);
} tsr_format_info;

extern const tsr_format_info tsr_png_format, tsr_raw_format, tsr_apng_format, tsr_gif_format, tsr_y4m_format,
    tsr_sheet_format, tsr_hdr_format, tsr_depth_format, tsr_pfm_format, tsr_normals_format, tsr_ids_format;

const tsr_format_info *tsr_format_info_of(tsr_format format);

#define TSR_LITERAL_BYTES(text)                                                                              \
    { (const uint8_t *)(text), sizeof(text) - 1 }

/* Whether any frame may have a pixel that is not opaque. */
static inline bool tsr_job_has_alpha(const tsr_job *job) {
    return job->scene->output.background[3] < 1;
}

#endif
