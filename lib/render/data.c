#include "render/data.h"

static bool aim_at(tsr_data *data, tsr_data_kind kind, tsr_target *target) {
    if (!(kind == TSR_DATA_DRAWS
              ? TSR_LIST_RESERVE(&data->draws, data->count)
              : TSR_LIST_RESERVE(&data->floats, data->count * (kind == TSR_DATA_NORMALS ? 4 : 1))))
        return false;
    if (kind == TSR_DATA_DISTANCES) target->distances = data->floats.items;
    if (kind == TSR_DATA_NORMALS) target->hdr = (float(*)[4])data->floats.items;
    if (kind == TSR_DATA_DRAWS) target->draws = data->draws.items;
    return true;
}

bool tsr_render_data(tsr_renderer *renderer, int frame, tsr_data_kind kind, tsr_data *data, tsr_error *err) {
    if (!tsr_renderer_pose(renderer, frame, err)) return false;
    data->width = renderer->scene->output.width;
    data->height = renderer->scene->output.height;
    data->count = (size_t)data->width * (size_t)data->height;
    const tsr_view view = tsr_view_from_camera(&renderer->pose, data->width, data->height);
    tsr_pass pass = {
        .raster = tsr_raster_job_for(&view, 1), .solid = &renderer->solid, .blended = &renderer->blended};
    return aim_at(data, kind, &pass.target) ? tsr_pass_run(&pass, renderer->workers, err)
                                            : tsr_fail_memory(err);
}

void tsr_data_free(tsr_data *data) {
    tsr_free(data->floats.items);
    tsr_free(data->draws.items);
    *data = (tsr_data){0};
}
