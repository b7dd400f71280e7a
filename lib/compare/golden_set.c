#include "compare/golden_set.h"

#include "scene/scene.h"

tsr_goldens *tsr_goldens_open(const tsr_golden_options *options, const tsr_inputs *inputs, tsr_error *err) {
    tsr_goldens *goldens = tsr_alloc(1, sizeof *goldens);
    if (!goldens) {
        tsr_fail_memory(err);
        return NULL;
    }
    *goldens = (tsr_goldens){.options = *options, .inputs = inputs};
    if (tsr_layout_folder(&goldens->layout, options->folder, "png", true, err) &&
        tsr_layout_admit_inputs(&goldens->layout, inputs, err))
        return goldens;
    tsr_goldens_free(goldens);
    return NULL;
}

void tsr_goldens_free(tsr_goldens *goldens) {
    if (!goldens) return;
    tsr_layout_free(&goldens->layout);
    tsr_arena_free(&goldens->result_arena);
    tsr_arena_free(&goldens->unused_arena);
    tsr_free(goldens->bad.items);
    tsr_free(goldens->stale.items);
    tsr_free(goldens->unused.items);
    tsr_free(goldens);
}

bool tsr_goldens_check(tsr_goldens *goldens, const tsr_job *job, const tsr_tolerance *tolerance,
                       tsr_check_result *result, tsr_error *err) {
    tsr_arena_free(&goldens->result_arena);
    goldens->bad.count = goldens->stale.count = 0;
    const bool is_whole = job->frame_count == tsr_scene_frame_count(job->scene);
    const bool is_admitted = goldens->options.update
                                 ? tsr_layout_admit_job(&goldens->layout, job, err)
                                 : tsr_layout_add_sources(&goldens->layout, job->scene, err);
    int worst;
    if (!is_admitted || !tsr_goldens_check_frames(goldens, job, tolerance, &worst, err) ||
        (is_whole && !tsr_goldens_check_stale(goldens, job, err)))
        return false;
    goldens->whole_checks += is_whole && job->input->folder;

    *result = (tsr_check_result){
        .bad = goldens->bad.items,
        .bad_count = goldens->bad.count,
        .worst = worst == TSR_NONE ? NULL : &goldens->bad.items[worst],
        .stale = goldens->stale.items,
        .stale_count = goldens->stale.count,
    };
    for (size_t i = 0; i < result->bad_count; i++)
        result->missing_count += !result->bad[i].has_golden;
    return true;
}

bool tsr_goldens_all_checked(const tsr_goldens *goldens) {
    return goldens->whole_checks && goldens->whole_checks == goldens->inputs->count;
}
