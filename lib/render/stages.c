/* Kernel. Takes one tile through the stages of a pass. */
#include "post/film_tile.h"
#include "post/hdr_tile.h"
#include "post/kernel_names.h"
#include "post/resolve.h"
#include "render/kernels.h"
#include "shade/occlusion_samples.h"
#include "shade/shader.h"
#include "shade/shadow_soft.h"
#include "shade/shadow_store.h"

typedef struct workspace {
    tsr_tile tile;
    tsr_shader shader;
    tsr_tile_colors colors;
    tsr_film_tile film;
} workspace;

static void *create_workspace(void) {
    workspace *work = tsr_alloc_sparse(sizeof *work);
    if (!work) return NULL;
    memset(&work->tile, 0, offsetof(tsr_tile, samples));
    memset(&work->shader, 0, offsetof(tsr_shader, batch));
    return work;
}

static void free_workspace(void *memory) {
    workspace *work = memory;
    tsr_tile_release(&work->tile);
    tsr_shader_release(&work->shader);
    tsr_free(work);
}

static bool overlap(tsr_rect a, tsr_rect b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static bool find_visibility(workspace *work, const tsr_pass *pass, tsr_rect rect) {
    tsr_tile *tile = &work->tile;
    tsr_tile_begin(tile, &pass->raster, rect);
    tsr_shader_begin(&work->shader, tile, pass->lights);
    const bool is_shadow = pass->target.shadow_map || pass->target.depths;
    const tsr_draw *omitted = overlap(rect, pass->ground_rect) ? NULL : pass->ground;
    tsr_tile_draw_tree(tile, pass->solid, is_shadow ? TSR_RASTER_SHADOW : TSR_RASTER_SOLID, omitted);
    if (pass->glass_layers) *pass->glass_layers = tsr_tile_peel_glass(tile, pass->solid);
    if (pass->blended)
        tsr_tile_draw_tree(tile, pass->blended, is_shadow ? TSR_RASTER_SHADOW : TSR_RASTER_LAYERS, omitted);
    return !tile->out_of_memory;
}

static bool draw(workspace *work, const tsr_pass *pass, tsr_rect rect) {
    const tsr_target *target = &pass->target;
    if (!find_visibility(work, pass, rect)) return false;
    if (target->shadow_map) tsr_store_shadow_tile(&work->tile, target->shadow_map);
    if (target->depths) tsr_tile_store_depths(&work->tile, target->depths, target->depth_stride);
    if (target->distances || target->draws) tsr_tile_read_back(&work->tile, target->distances, target->draws);
    if (!target->hdr && !target->pixels && !target->film) return true;
    const bool needs_depth = target->film && target->film->depth.memory;
    if (!tsr_shade_solids(&work->shader, &work->tile, &work->colors)) return false;
    if (needs_depth) tsr_note_solids(&work->film, &work->tile, &work->colors);
    if (!tsr_shade_layers(&work->shader, &work->tile, &work->colors)) return false;
    if (needs_depth) tsr_note_layers(&work->film, &work->tile, &work->colors);
    if (pass->lights && pass->lights->ground.shade.picture)
        tsr_shade_ground(&work->shader, &work->tile, &work->colors);
    if (pass->lights) tsr_shade_sky(&work->tile, pass->lights, &work->colors);
    return true;
}

static bool run_tile(void *memory, const tsr_pass *pass, tsr_rect rect) {
    workspace *work = memory;
    const tsr_target *target = &pass->target;
    const int width = pass->raster.view.width;
    if (pass->hdr_source)
        tsr_load_hdr_tile(&work->colors, rect, pass->hdr_source, width);
    else if (!draw(work, pass, rect))
        return false;
    if (target->hdr)
        tsr_store_hdr_tile(&work->colors, rect, pass->raster.samples, target->hdr,
                           target->hdr_stride ? target->hdr_stride : width);
    if (target->film)
        tsr_store_film_tile(&work->film, &work->tile, &work->colors, pass->lights, pass->output,
                            target->film);
    if (target->pixels) tsr_resolve_tile(&work->colors, rect, pass->output, target->pixels);
    return true;
}

const tsr_kernels TSR_KERNEL(tsr_kernels) = {&TSR_KERNEL(tsr_effect_kernels),
                                             create_workspace,
                                             free_workspace,
                                             run_tile,
                                             tsr_fill_look_up_bounds,
                                             tsr_fill_shadow_cells,
                                             tsr_fill_shadow_ranges,
                                             tsr_smooth_occlusion_strip};
