/* A contact sheet: the frames in a grid, as one PNG. It is written a row of cells at a time. */
#include "base/limit.h"
#include "base/maths.h"
#include "image/png_encode.h"
#include "image/shrink.h"
#include "render/format/format.h"
#include "render/format/timing.h"

#include <string.h>

enum { MAX_COLUMNS = 10, MAX_WIDTH = 4096 };

typedef struct sheet {
    const tsr_job *job;
    int columns, factor, channels;
    uint8_t background[4];
    tsr_image band; /* the row of cells being filled */
    tsr_png_encoder png;
    tsr_srgb_tables srgb;
} sheet;

static bool begin(void *state, const tsr_job *job, tsr_bytes *head, tsr_error *err) {
    if (job->frame_count > TSR_MAX_SHEET_FRAMES)
        return tsr_fail(err, TSR_ERR_LIMIT,
                        "%s: a contact sheet holds at most %d frames, not %d; choose fewer", job->input->path,
                        TSR_MAX_SHEET_FRAMES, job->frame_count);
    sheet *self = state;
    const tsr_output *output = &job->scene->output;
    *self = (sheet){job, .columns = 1, .factor = 1, .channels = tsr_job_has_alpha(job) ? 4 : 3};
    while (self->columns < MAX_COLUMNS && self->columns * self->columns < job->frame_count)
        self->columns++;
    const int rows = (job->frame_count - 1) / self->columns + 1;
    while (self->columns * tsr_shrunk_side(output->width, self->factor) > MAX_WIDTH ||
           rows * tsr_shrunk_side(output->height, self->factor) > TSR_MAX_IMAGE_SIDE)
        self->factor++;
    for (int c = 0; c < 4; c++)
        self->background[c] =
            (uint8_t)(tsr_linear_to_srgb(TSR_CLAMP(output->background[c], 0, 1)) * 255 + 0.5);
    tsr_srgb_tables_fill(&self->srgb);

    if (!tsr_image_reserve(&self->band, self->columns * tsr_shrunk_side(output->width, self->factor),
                           tsr_shrunk_side(output->height, self->factor), err))
        return false;
    if (!tsr_png_add_head(&self->png, self->band.width, rows * self->band.height, self->channels))
        return tsr_fail_memory(err);
    *head = tsr_png_take_bytes(&self->png);
    return true;
}

static bool encode(const void *state, const tsr_finished_frame *frame, tsr_bytes *bytes, tsr_error *err) {
    const sheet *self = state;
    *bytes = (tsr_bytes){0};
    return self->factor == 1 ||
           tsr_image_shrink(frame->image, self->factor, &self->srgb, frame->threads, frame->scratch, err);
}

static void place_cell(sheet *self, const tsr_image *cell, int column, bool is_last) {
    const size_t cell_size = (size_t)cell->width * 4, band_size = (size_t)self->band.width * 4;
    for (size_t y = 0; y < (size_t)cell->height; y++) {
        uint8_t *row = self->band.pixels + y * band_size;
        memcpy(row + (size_t)column * cell_size, cell->pixels + y * cell_size, cell_size);
        for (size_t i = (size_t)(column + 1) * cell_size; is_last && i < band_size; i += 4)
            memcpy(row + i, self->background, 4);
    }
}

static bool gather(void *state, const tsr_finished_frame *frame, tsr_bytes *bytes, tsr_error *err) {
    sheet *self = state;
    const int index = tsr_job_index_of(self->job, frame->number), column = index % self->columns;
    const tsr_png_band band = {&self->band, self->channels, .is_first = index < self->columns,
                               .is_last = index == self->job->frame_count - 1};
    place_cell(self, self->factor == 1 ? frame->image : frame->scratch, column, band.is_last);
    if ((band.is_last || column == self->columns - 1) && !tsr_png_add_band(&self->png, band, frame->threads))
        return tsr_fail_memory(err);
    *bytes = tsr_png_take_bytes(&self->png);
    return true;
}

static void release_state(void *state) {
    sheet *self = state;
    tsr_image_free(&self->band);
    tsr_png_encoder_free(&self->png);
}

static void release_scratch(void *cell) {
    tsr_image_free(cell);
}

const tsr_format_info tsr_sheet_format = {
    .name = "sheet",
    .extension = "png",
    .state_size = sizeof(sheet),
    .scratch_size = sizeof(tsr_image),
    .tail = TSR_LITERAL_BYTES(TSR_PNG_TAIL),
    .begin = begin,
    .encode = encode,
    .gather = gather,
    .release_state = release_state,
    .release_scratch = release_scratch,
};
