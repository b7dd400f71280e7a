#include "base/limit.h"
#include "base/maths.h"
#include "render/kernels.h"

#include <omp.h>
#include <stdatomic.h>

struct tsr_workers {
    const tsr_kernels *kernels;
    int threads;
    void *workspaces[]; /* each made by its thread when first needed */
};

tsr_workers *tsr_workers_create(const tsr_render_options *options, tsr_error *err) {
    const tsr_kernels *kernels = tsr_kernels_for(options->isa);
    if (!kernels) {
        tsr_error_set(err, TSR_ERR_UNSUPPORTED, "this CPU or build has no %s", tsr_isa_name(options->isa));
        return NULL;
    }
    const int threads = TSR_CLAMP(options->threads, 1, TSR_MAX_THREADS);
    tsr_workers *workers = tsr_alloc_zeroed(sizeof *workers + (size_t)threads * sizeof(void *), 1);
    if (workers)
        *workers = (tsr_workers){kernels, threads};
    else
        tsr_error_set(err, TSR_ERR_MEMORY, "out of memory");
    return workers;
}

void tsr_workers_free(tsr_workers *workers) {
    for (int i = 0; workers && i < workers->threads; i++)
        if (workers->workspaces[i]) workers->kernels->free_workspace(workers->workspaces[i]);
    tsr_free(workers);
}

void tsr_fill_shadow_bounds(tsr_shadow_map *map, const tsr_workers *workers) {
    tsr_shadow_map_find_nearest(map);
    /* Each row is written by one thread, from bounds that no longer change. */
#pragma omp parallel for num_threads(workers->threads) schedule(dynamic, 32)
    for (int row = 0; row < map->blocks_across; row++)
        workers->kernels->fill_look_up_bounds(map, row);
}

void tsr_fill_shadow_levels(tsr_shadow_map *map, const tsr_workers *workers) {
    const tsr_shadow_levels *levels = &map->levels;
    /* Each row is written by one thread, from cells that no longer change. */
#pragma omp parallel num_threads(workers->threads)
    for (int level = 1; level <= levels->last; level++) {
#pragma omp for schedule(dynamic, 16)
        for (int row = 0; row < levels->sides[level]; row++)
            workers->kernels->fill_shadow_cells(map, level, row);
        if (level < TSR_FIRST_RANGED_LEVEL) continue;
#pragma omp for schedule(dynamic, 16) nowait
        for (int row = -1; row <= levels->sides[level]; row++)
            workers->kernels->fill_shadow_ranges(map, level, row);
    }
}

tsr_raster_job tsr_raster_job_for(const tsr_view *view, int samples) {
    return (tsr_raster_job){
        .view = *view, .clip = tsr_clip_space_of(view), .samples = samples, .pixel_size = 1};
}

/* A tile holds whole output pixels. */
static int tile_side(const tsr_pass *pass) {
    return TSR_TILE_SIZE - TSR_TILE_SIZE % (pass->output ? pass->output->supersample : 1);
}

int tsr_pass_tile_count(const tsr_pass *pass) {
    const int side = tile_side(pass);
    return (pass->raster.view.width + side - 1) / side * ((pass->raster.view.height + side - 1) / side);
}

tsr_rect tsr_pass_tile(const tsr_pass *pass, int tile) {
    const int width = pass->raster.view.width, height = pass->raster.view.height, side = tile_side(pass);
    const int across = (width + side - 1) / side, x = tile % across * side, y = tile / across * side;
    return (tsr_rect){x, y, TSR_MIN(width - x, side), TSR_MIN(height - y, side)};
}

static bool run_tile(const tsr_pass *pass, tsr_workers *workers, int tile) {
    void **workspace = &workers->workspaces[omp_get_thread_num()];
    if (!*workspace) *workspace = workers->kernels->create_workspace();
    const tsr_rect rect = tsr_pass_tile(pass, tile);
    if (!*workspace) return false;
    if (!pass->glass_layers) return workers->kernels->run_tile(*workspace, pass, rect);
    tsr_pass own = *pass;
    own.glass_layers += tile;
    return (pass->raster.glass_layer && pass->raster.glass_layer >= *own.glass_layers) ||
           workers->kernels->run_tile(*workspace, &own, rect);
}

/* Neighbouring tiles read the same texels and clusters, so a thread takes a run of them. Runs get shorter, so
 * that the threads end together. Returns its end. */
static int take_run(atomic_int *next, int count, int threads, int *first) {
    enum { LONGEST_RUN = 32 };
    int end;
    *first = atomic_load(next);
    do
        end = TSR_MIN(*first + TSR_CLAMP((count - *first) / (8 * threads), 1, LONGEST_RUN), count);
    while (!atomic_compare_exchange_weak(next, first, end));
    return end;
}

bool tsr_pass_run(const tsr_pass *pass, tsr_workers *workers, tsr_error *err) {
    const int count = tsr_pass_tile_count(pass);
    atomic_int next = 0;
    bool ok = true;
    /* Tiles only read the pass and write their own pixels, so any schedule gives the same picture. */
#pragma omp parallel num_threads(workers->threads) reduction(&& : ok)
    for (int tile = 0, end = 0;
         ok && (tile < end || (end = take_run(&next, count, workers->threads, &tile)) > tile); tile++)
        ok = run_tile(pass, workers, tile);
    return ok || tsr_fail_memory(err);
}

int tsr_workers_threads(const tsr_workers *workers) {
    return workers->threads;
}

const tsr_kernels *tsr_workers_kernels(const tsr_workers *workers) {
    return workers->kernels;
}

bool tsr_pass_run_alone(const tsr_pass *pass, tsr_workers *workers) {
    for (int tile = 0, count = tsr_pass_tile_count(pass); tile < count; tile++)
        if (!run_tile(pass, workers, tile)) return false;
    return true;
}
