#include "info.h"

#include "batch.h"

typedef struct describing {
    batch work;
    bool as_json;
    size_t printed;
} describing;

static const option options[] = {
    {"--json", NULL, "Print everything, as one line of JSON for each input", set_flag,
     .field = offsetof(describing, as_json)},
    {0},
};

static const option_group groups[] = {
    {"Output", options},
    BATCH_GROUPS(describing),
    {0},
};

static bool start(void *settings, batch *work, tsr_error *err) {
    (void)settings, (void)err;
    work->is_quiet = work->runs_in_turn = work->keeps_inputs_whole = true;
    return true;
}

static bool describe(void *settings, const tsr_job *job, cJSON *record, tsr_error *err) {
    describing *self = settings;
    tsr_summary summary;
    const bool ok = tsr_scene_summarize(job->scene, job->first_frame, &summary, err);
    if (ok && !self->as_json && self->printed++) putchar('\n');
    if (ok) (self->as_json ? print_summary_json : print_summary_text)(job->input->path, &summary);
    if (ok) add_text(record, "status", "described");
    tsr_summary_free(&summary);
    return ok;
}

static bool go_on(void *settings, cJSON *record) {
    (void)settings;
    cJSON_Delete(record);
    return true;
}

static exit_status finish(void *settings) {
    (void)settings;
    return STATUS_OK;
}

static exit_status run(int count, char **words) {
    describing self = {0};
    const batch_actions actions = {&self, .start = start, .run = describe, .tell = go_on, .finish = finish};
    return run_batch(&info_command, &actions, &self.work, count, words);
}

const command info_command = {
    .name = "info",
    .operands = "INPUT...",
    .summary = "Validate scenes and models, and describe them",
    .examples = "  tessera info part.stl\n"
                "  tessera info part.stl --view top --size 512x512\n"
                "  tessera info models/ --json\n",
    .description = "Loads each input as render does, and prints its counts, its bounds, what it holds\n"
                   "and the camera in use, with the options that pin an automatic one.\n",
    .groups = groups,
    .run = run,
};
