#include "batch.h"

typedef enum verdict {
    VERDICT_PASSED,
    VERDICT_FAILED,
    VERDICT_UPDATED,
    VERDICT_ERROR,
    VERDICT_COUNT
} verdict;

typedef struct checking {
    tsr_golden_options options;
    tsr_goldens *goldens;
    size_t counts[VERDICT_COUNT];
} checking;

static bool set_folder(void *settings, argument given) {
    ((checking *)settings)->options.folder = given.value;
    return true;
}

static bool set_update(void *settings, argument given) {
    (void)given;
    ((checking *)settings)->options.update = true;
    return true;
}

static const option options[] = {
    {"--golden", "DIR", "Where the goldens are; default: golden/", set_folder},
    {"--update", NULL, "Accept: write the goldens that differ or are missing", set_update},
    {0},
};

static const char *describe_difference(const tsr_difference *d) {
    if (d->width != d->expected_width || d->height != d->expected_height)
        return lasting_text("the picture is %dx%d, the golden %dx%d", d->width, d->height, d->expected_width,
                            d->expected_height);
    return lasting_text("%zu pixel%s, by up to %d/255", d->differing_pixels,
                        d->differing_pixels == 1 ? " differs" : "s differ", d->max_difference);
}

static const char *describe_still(const tsr_check_result *result) {
    return result->missing_frames ? "no golden" : describe_difference(&result->first_difference);
}

static const char *describe_sequence(const tsr_check_result *result, int frame_count) {
    const char *differing = "", *missing = "";
    if (result->differing_frames)
        differing =
            lasting_text("%d of %d frames changed, first frame %d: %s", result->differing_frames, frame_count,
                         result->first_differing_frame, describe_difference(&result->first_difference));
    if (result->missing_frames)
        missing = lasting_text("no golden for %d of %d frames, first frame %d", result->missing_frames,
                               frame_count, result->first_missing_frame);
    return lasting_text("%s%s%s", differing, differing[0] && missing[0] ? "; " : "", missing);
}

/* `detail` may be NULL. */
static void report(checking *self, verdict outcome, const tsr_input *input, const char *detail) {
    static const char *const labels[VERDICT_COUNT] = {"ok", "FAIL", "updated", "ERROR"};
    self->counts[outcome]++;
    print_line(stdout, "%-8s%s%s%s", labels[outcome], input->name, detail ? ": " : "", detail ? detail : "");
}

static bool start(void *settings, const tsr_inputs *inputs, tsr_error *err) {
    checking *self = settings;
    self->goldens = tsr_goldens_open(&self->options, inputs, err);
    return self->goldens;
}

static bool check_job(void *settings, const tsr_job *job, tsr_error *err) {
    checking *self = settings;
    tsr_check_result result;
    if (!tsr_goldens_check(self->goldens, job, &result, err)) return false;
    if (!result.differing_frames && !result.missing_frames)
        report(self, VERDICT_PASSED, job->input, NULL);
    else
        report(self, self->options.update ? VERDICT_UPDATED : VERDICT_FAILED, job->input,
               tsr_scene_frame_count(job->scene) == 1 ? describe_still(&result)
                                                      : describe_sequence(&result, job->frame_count));
    return true;
}

static bool report_error(void *settings, const tsr_input *input) {
    report(settings, VERDICT_ERROR, input, NULL);
    return true;
}

static exit_status finish(void *settings) {
    const checking *self = settings;
    const size_t *counts = self->counts;
    tsr_goldens_free(self->goldens);
    print_line(stdout, "%zu passed, %zu failed%s", counts[VERDICT_PASSED],
               counts[VERDICT_FAILED] + counts[VERDICT_ERROR],
               self->options.update ? lasting_text(", %zu updated", counts[VERDICT_UPDATED]) : "");
    if (!counts[VERDICT_FAILED]) return STATUS_OK;
    print_line(stderr, "To accept the new pictures into %s, run again with --update.", self->options.folder);
    return STATUS_DIFFERENT;
}

static exit_status run(int count, char **words) {
    checking self = {.options.folder = "golden/"};
    const batch_actions actions = {{"Goldens", options, &self}, start, check_job, report_error, finish};
    return run_batch(&check_command, &actions, count, words);
}

const command check_command = {
    .name = "check",
    .operands = "INPUT...",
    .summary = "Render, and compare with accepted pictures (goldens)",
    .examples = "  tessera check scenes/\n"
                "  tessera check scenes/ --update\n"
                "  tessera check models/ --size 256x256 --golden tests/pictures/\n",
    .description = "INPUT is as for render, and each is one test. The goldens are laid out as render\n"
                   "lays out a folder. A test passes if every pixel of every frame is the same.\n",
    .run = run,
};
