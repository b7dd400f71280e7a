#include "compare/golden_set.h"

#include "render/viewpoints.h"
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
    tsr_names_free(&goldens->camera_views);
    tsr_arena_free(&goldens->unused_arena);
    tsr_free(goldens->unused.items);
    tsr_free(goldens);
}

static bool count_if_whole(tsr_goldens *goldens, const tsr_job *job, tsr_error *err) {
    if (job->frame_count < tsr_scene_frame_count(job->scene) || !job->input->folder) return true;
    bool ok;
#pragma omp critical(tsr_camera_views)
    ok = tsr_enter_camera_views(&goldens->camera_views, job);
    goldens->whole_checks += ok;
    return ok || tsr_fail_memory(err);
}

bool tsr_goldens_check(tsr_goldens *goldens, const tsr_job *job, const tsr_tolerance *tolerance,
                       tsr_check_result *result, tsr_error *err) {
    tsr_findings *found = tsr_alloc(1, sizeof *found);
    *result = (tsr_check_result){.storage = found};
    if (!found) return tsr_fail_memory(err);
    *found = (tsr_findings){.worst = TSR_NONE};
    const bool is_admitted = goldens->options.update ? tsr_layout_admit_job(&goldens->layout, job, err)
                                                     : tsr_sources_add_job(goldens->layout.sources, job, err);
    if (!is_admitted || !tsr_goldens_check_frames(goldens, job, tolerance, found, err) ||
        (job->leads && !tsr_goldens_check_stale(goldens, job, found, err)) ||
        !count_if_whole(goldens, job, err)) {
        tsr_check_result_free(result);
        return false;
    }

    *result = (tsr_check_result){
        .bad = found->bad.items,
        .bad_count = found->bad.count,
        .worst = found->worst == TSR_NONE ? NULL : &found->bad.items[found->worst],
        .stale = found->stale.items,
        .stale_count = found->stale.count,
        .storage = found,
    };
    for (size_t i = 0; i < result->bad_count; i++)
        result->missing_count += !result->bad[i].has_golden;
    return true;
}

void tsr_check_result_free(tsr_check_result *result) {
    tsr_findings *found = result->storage;
    *result = (tsr_check_result){0};
    if (!found) return;
    tsr_arena_free(&found->arena);
    tsr_free(found->bad.items);
    tsr_free(found->stale.items);
    tsr_free(found);
}

bool tsr_goldens_all_checked(const tsr_goldens *goldens) {
    return goldens->whole_checks && goldens->whole_checks == goldens->inputs->count;
}
