#include "base/limit.h"
#include "post/blocks.h"
#include "post/kernels.h"

#include <omp.h>

/* Within a layer nothing hides anything, so none spans much more than a doubling of the radius. */
const tsr_defocus_layer tsr_defocus_layers[TSR_DEFOCUS_LAYERS] = {{-TSR_MAX_DEFOCUS_RADIUS, -80, 4},
                                                                  {-80, -40, 3},
                                                                  {-40, -20, 2},
                                                                  {-20, -10, 1},
                                                                  {-10, -4, 1},
                                                                  {-4, -1.5f, 0},
                                                                  {-1.5f, -0.5f, 0},
                                                                  {0.5f, 1.5f, 0},
                                                                  {1.5f, 4, 0},
                                                                  {4, 10, 1},
                                                                  {10, 20, 1},
                                                                  {20, 40, 2},
                                                                  {40, 80, 3},
                                                                  {80, TSR_MAX_DEFOCUS_RADIUS, 4}};

enum { CELL_SIDE = 16 };

typedef struct defocusing {
    const tsr_film *film;
    tsr_lens lens;
    const tsr_effect_kernels *kernels;
    tsr_blocks cells;
    unsigned *layers_of_cells;
    bool *is_written; /* for each block of the layer in hand */
} defocusing;

static void fill_taps(tsr_defocus_workspace *work) {
    for (int y = 0; y <= TSR_DEFOCUS_REACH; y++) {
        for (int x = -TSR_DEFOCUS_REACH; x <= TSR_DEFOCUS_REACH; x++) {
            const float square = (float)(x * x + y * y);
            work->distances[y][x + TSR_DEFOCUS_REACH] = sqrtf(square);
            work->closeness[y][x + TSR_DEFOCUS_REACH] = 1 / ((square + 1) * sqrtf(square + 1));
        }
    }
}

static bool may_reach(const defocusing *self, int index, tsr_rect block) {
    const tsr_defocus_layer *layer = &tsr_defocus_layers[index];
    const int reach = (tsr_defocus_reach(layer) + 2) << layer->shift;
    const int right = TSR_MIN(block.x + block.width + reach, self->cells.picture.width) - 1,
              bottom = TSR_MIN(block.y + block.height + reach, self->cells.picture.height) - 1;
    for (int y = TSR_MAX(block.y - reach, 0) / CELL_SIDE; y <= bottom / CELL_SIDE; y++)
        for (int x = TSR_MAX(block.x - reach, 0) / CELL_SIDE; x <= right / CELL_SIDE; x++)
            if (self->layers_of_cells[y * self->cells.across + x] >> index & 1) return true;
    return false;
}

/* For each thread of a team. No block changes the light until all have read it. */
static void blur_layer(const defocusing *self, int index, tsr_defocus_workspace *work) {
    const tsr_defocus_layer *layer = &tsr_defocus_layers[index];
    const int across = TSR_DEFOCUS_ACROSS - (layer->shift ? 2 * TSR_DEFOCUS_RIM : 0);
    const tsr_blocks blocks =
        tsr_blocks_of(&self->film->light, across << layer->shift, TSR_DEFOCUS_DOWN << layer->shift);
#pragma omp for schedule(dynamic)
    for (int i = 0; i < blocks.count; i++) {
        const tsr_rect block = tsr_block_at(&blocks, i);
        self->is_written[i] = may_reach(self, index, block) &&
                              self->kernels->defocus_block(self->film, &self->lens, layer, block, work);
    }
#pragma omp for schedule(dynamic)
    for (int i = 0; i < blocks.count; i++)
        if (self->is_written[i]) self->kernels->keep_blurred(self->film, tsr_block_at(&blocks, i));
}

bool tsr_defocus(const tsr_film *film, tsr_lens lens, const tsr_crew *crew) {
    const tsr_blocks cells = tsr_blocks_of(&film->light, CELL_SIDE, CELL_SIDE);
    const defocusing self = {film,
                             lens,
                             crew->kernels,
                             cells,
                             tsr_alloc((size_t)cells.count, sizeof(unsigned)),
                             tsr_alloc((size_t)cells.count, sizeof(bool))};
    tsr_defocus_workspace *works = tsr_alloc((size_t)crew->threads, sizeof *works);
    const bool ok = self.layers_of_cells && self.is_written && works;
    if (ok) {
#pragma omp parallel num_threads(crew->threads)
        {
            tsr_defocus_workspace *work = &works[omp_get_thread_num()];
            memset(work, 0, sizeof *work);
            fill_taps(work);
#pragma omp for schedule(dynamic, cells.across)
            for (int i = 0; i < cells.count; i++)
                self.layers_of_cells[i] =
                    crew->kernels->find_defocus_layers(film, &lens, tsr_block_at(&cells, i));
            for (int layer = 0; layer < TSR_DEFOCUS_LAYERS; layer++)
                blur_layer(&self, layer, work);
        }
    }
    tsr_free(self.layers_of_cells);
    tsr_free(self.is_written);
    tsr_free(works);
    return ok;
}
