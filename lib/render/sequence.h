/* Rendering the frames of a job, and handing each to whatever writes or compares it. */
#ifndef TSR_RENDER_SEQUENCE_H
#define TSR_RENDER_SEQUENCE_H

#include <tessera/job.h>

typedef struct tsr_finished_frame {
    int number;
    const tsr_image *image;
    int threads;            /* how many the sink may use on this frame */
    tsr_renderer *renderer; /* which drew it, and which the sink may use */
    void *scratch;          /* the sink's own: zeroed at first, and passed on to the worker's next frame */
} tsr_finished_frame;

/* Each frame goes through `process` and then `deliver`. */
typedef struct tsr_frame_sink {
    void *context;
    size_t scratch_size;
    /* The slow work. It may run for several frames at once, each with its own scratch. */
    bool (*process)(const void *context, const tsr_finished_frame *frame, tsr_error *err);
    /* Runs for one frame at a time, in order, and for none after one that failed. */
    bool (*deliver)(void *context, const tsr_finished_frame *frame, tsr_error *err);
    /* Releases what a scratch holds. */
    void (*release)(void *scratch);
    bool uses_one_thread; /* in `process`, which then runs for as many frames at once as it can */
    bool skips_picture;   /* the sink draws what it needs, and its frames' images are empty */
} tsr_frame_sink;

/* Reports the earliest frame that fails. Memory does not grow with the number of frames. */
bool tsr_sequence_run(const tsr_job *job, const tsr_frame_sink *sink, tsr_error *err);

#endif
