#include "batch.h"

static bool plan(batch *work, operand_list paths, tsr_error *err) {
    settle_viewpoints(work);
    tsr_load_options load = tsr_load_defaults();
    load.edits = work->edits;
    load.edit_count = work->edit_count;
    load.threads = work->render.threads;
    load.assets = work->assets;
    return tsr_inputs_find(paths.items, paths.count, &work->inputs, err) &&
           tsr_inputs_plan(&work->inputs, &load, &work->viewpoints, err);
}

static exit_status run_planned(const batch *work, const batch_actions *actions) {
    const bool ok = run_inputs(work, actions);
    const exit_status status = actions->finish(actions->settings);
    return ok ? status : STATUS_TROUBLE;
}

exit_status run_batch(const command *self, const batch_actions *actions, batch *work, int count,
                      char **words) {
    *work = (batch){
        .edits = lasting_memory((size_t)count, MAX_EDITS_PER_OPTION * sizeof *work->edits),
        .frames = {0, TSR_LAST_FRAME, 1},
        .render = tsr_render_defaults(),
        .shard = {0, 1},
    };
    operand_list paths;
    exit_status status;
    if (!read_arguments(self, actions->settings, count, words, &paths, &status)) return status;

    tsr_error err;
    const bool started = plan(work, paths, &err) && actions->start(actions->settings, work, &err);
    if (!started) print_error("%s", err.message);
    status = started ? run_planned(work, actions) : STATUS_TROUBLE;
    tsr_inputs_free(&work->inputs);
    return status;
}
