#include "base/writer.h"
#include "compare/exact.h"
#include "image/decode.h"
#include "image/png_encode.h"
#include "render/layout.h"
#include "render/sequence.h"

#include <errno.h>
#include <unistd.h>

struct tsr_goldens {
    tsr_layout layout;
    bool update;
};

typedef struct job_check {
    const tsr_goldens *goldens;
    const tsr_job *job;
    tsr_check_result *result;
} job_check;

/* A worker's buffers, and what it found for its current frame. */
typedef struct frame_check {
    tsr_image golden;
    tsr_png_encoder encoder;
    bool is_missing;
    tsr_difference difference; /* set unless missing */
} frame_check;

tsr_goldens *tsr_goldens_open(const tsr_golden_options *options, const tsr_inputs *inputs, tsr_error *err) {
    tsr_goldens *goldens = tsr_alloc_zeroed(1, sizeof *goldens);
    if (!goldens) {
        tsr_fail_memory(err);
        return NULL;
    }
    goldens->update = options->update;
    if (tsr_layout_folder(&goldens->layout, options->folder, "png", true, err) &&
        tsr_layout_admit_inputs(&goldens->layout, inputs, err))
        return goldens;
    tsr_goldens_free(goldens);
    return NULL;
}

void tsr_goldens_free(tsr_goldens *goldens) {
    if (goldens) tsr_layout_free(&goldens->layout);
    tsr_free(goldens);
}

/* To an update, a golden that is no picture is as good as missing. */
static bool read_golden(const char *path, bool update, frame_check *check, tsr_error *err) {
    check->is_missing = access(path, F_OK) && errno == ENOENT;
    if (check->is_missing) return true;
    tsr_arena arena = {0};
    tsr_bytes file;
    const bool was_read = tsr_file_read(path, &arena, &file, err);
    check->is_missing = was_read && !tsr_image_decode(file, &check->golden, err);
    tsr_arena_free(&arena);
    return check->is_missing && !update ? tsr_fail_in(err, "%s", path) : was_read;
}

static bool check_frame(const void *context, const tsr_finished_frame *frame, tsr_error *err) {
    const job_check *test = context;
    const bool update = test->goldens->update;
    frame_check *check = frame->scratch;
    char path[PATH_MAX];
    if (!tsr_layout_path(&test->goldens->layout, test->job, frame->number, path, err) ||
        !read_golden(path, update, check, err))
        return false;
    if (!check->is_missing) check->difference = tsr_compare_exact(frame->image, &check->golden);
    if (!update || (!check->is_missing && !check->difference.differing_pixels)) return true;
    tsr_bytes file;
    return tsr_png_encode(&check->encoder, frame->image, frame->threads, &file, err) &&
           tsr_file_write(path, file, err);
}

static bool count_frame(void *context, const tsr_finished_frame *frame, tsr_error *err) {
    (void)err;
    tsr_check_result *result = ((job_check *)context)->result;
    const frame_check *check = frame->scratch;
    if (check->is_missing) {
        if (result->missing_frames++ == 0) result->first_missing_frame = frame->number;
    } else if (check->difference.differing_pixels && result->differing_frames++ == 0) {
        result->first_differing_frame = frame->number;
        result->first_difference = check->difference;
    }
    return true;
}

static void release_check(void *scratch) {
    frame_check *check = scratch;
    tsr_image_free(&check->golden);
    tsr_png_encoder_free(&check->encoder);
}

bool tsr_goldens_check(tsr_goldens *goldens, const tsr_job *job, tsr_check_result *result, tsr_error *err) {
    *result = (tsr_check_result){0};
    if (goldens->update && !tsr_layout_admit_job(&goldens->layout, job, err)) return false;
    job_check test = {goldens, job, result};
    const tsr_frame_sink sink = {&test, sizeof(frame_check), check_frame, count_frame, release_check};
    return tsr_sequence_run(job, &sink, err);
}
