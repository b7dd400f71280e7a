#include "batch.h"

#include "assets.h"
#include "machine.h"

static bool run_input(const batch *work, const batch_actions *actions, const tsr_input *input,
                      tsr_error *err) {
    tsr_load_options load = tsr_load_defaults();
    load.edits = work->edits;
    load.edit_count = work->edit_count;
    load.threads = work->render.threads;
    load.assets = work->assets;
    tsr_scene *scene = tsr_input_load(input, &load, err);
    print_warnings(scene);
    tsr_job job = {.input = input, .scene = scene, .render = work->render};
    const bool ok = scene && tsr_job_choose_frames(&job, work->frames, err) &&
                    actions->run(actions->options.settings, &job, err);
    tsr_scene_free(scene);
    return ok;
}

static exit_status run_inputs(const batch *work, const batch_actions *actions) {
    bool any_failed = false;
    for (size_t i = 0; i < work->inputs.count; i++) {
        const tsr_input *input = &work->inputs.items[i];
        if (actions->wants && !actions->wants(actions->options.settings, input)) continue;
        tsr_error err;
        if (run_input(work, actions, input, &err)) continue;
        print_error("%s", err.message);
        any_failed = true;
        if (!actions->fail(actions->options.settings, input, &err)) break;
    }
    const exit_status status = actions->finish(actions->options.settings);
    return any_failed ? STATUS_TROUBLE : status;
}

exit_status run_batch(const command *self, const batch_actions *actions, int count, char **words) {
    batch work = {
        .edits = lasting_memory((size_t)count, MAX_EDITS_PER_OPTION * sizeof *work.edits),
        .frames = {0, TSR_LAST_FRAME, 1},
        .render = tsr_render_defaults(),
    };
    const option_group groups[] = {actions->options,
                                   {"Changes to the scene", scene_options, &work},
                                   {"Automatic framing", view_options, &work},
                                   {"Files that models name", asset_options, &work.assets},
                                   {"Running", work_options, &work},
                                   {"Machine", machine_options, &work.render},
                                   actions->more_options,
                                   {0}};
    operand_list paths;
    exit_status status;
    if (!read_arguments(self, groups, count, words, &paths, &status)) return status;

    tsr_error err;
    const bool started = tsr_inputs_find(paths.items, paths.count, &work.inputs, &err) &&
                         actions->start(actions->options.settings, &work.inputs, &err);
    if (!started) print_error("%s", err.message);
    status = started ? run_inputs(&work, actions) : STATUS_TROUBLE;
    tsr_inputs_free(&work.inputs);
    return status;
}
