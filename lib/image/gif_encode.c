/* giflib makes a small file of each part, of which only that part is kept. No frame needs the one
 * before it: each is taken away after its turn, which leaves the first frame or nothing. */
#include "image/gif_encode.h"

#include "base/maths.h"

#include <gif_lib.h>
#include <string.h>
#include <tessera/tolerance.h>

enum { TABLE_SIZE = 256, TABLE_BITS = 8, PIXELS_PER_MISFIT = 100 };

typedef struct frame {
    const tsr_image *image;
    const tsr_image *under; /* what it is drawn over, or NULL */
    tsr_region window;      /* around all that it draws */
    GraphicsControlBlock control;
    const tsr_palette *own_palette; /* or NULL */
} frame;

typedef struct color_table {
    ColorMapObject map;
    GifColorType colors[TABLE_SIZE];
} color_table;

static const uint32_t *row_of(const tsr_image *image, int y) {
    return (const uint32_t *)image->pixels + (size_t)y * (size_t)image->width;
}

/* The pixels from x on, with those that need no drawing made clear. */
static const uint32_t *drawn_pixels(tsr_gif_encoder *encoder, const frame *self, int x, int y, int count) {
    const uint32_t *pixels = row_of(self->image, y) + x;
    if (!self->under) return pixels;
    const uint32_t *under = row_of(self->under, y) + x;
    uint32_t *restrict drawn = encoder->row.items;
    for (int i = 0; i < count; i++)
        drawn[i] = pixels[i] == under[i] ? 0 : pixels[i];
    return drawn;
}

static bool any_has_color(const uint32_t *pixels, int count) {
    uint32_t all = 0;
    for (int i = 0; i < count; i++)
        all |= pixels[i];
    return tsr_has_color(all);
}

/* A frame that draws nothing is one clear pixel. */
static tsr_region find_window(tsr_gif_encoder *encoder, const frame *self) {
    const int width = self->image->width;
    int left = width, right = 0, top = self->image->height, bottom = 0;
    for (int y = 0; y < self->image->height; y++) {
        if (self->under && memcmp(row_of(self->image, y), row_of(self->under, y), (size_t)width * 4) == 0)
            continue;
        const uint32_t *pixels = drawn_pixels(encoder, self, 0, y, width);
        if (!any_has_color(pixels, width)) continue;
        top = TSR_MIN(top, y);
        bottom = y + 1;
        if (any_has_color(pixels, left))
            for (left = 0; !tsr_has_color(pixels[left]);)
                left++;
        if (any_has_color(pixels + right, width - right))
            for (right = width; !tsr_has_color(pixels[right - 1]);)
                right--;
    }
    return bottom ? (tsr_region){left, top, right - left, bottom - top} : (tsr_region){0, 0, 1, 1};
}

static const uint32_t *window_row(tsr_gif_encoder *encoder, const frame *self, int row) {
    return drawn_pixels(encoder, self, self->window.x, self->window.y + row, self->window.width);
}

static size_t dither(tsr_gif_encoder *encoder, tsr_ditherer *ditherer, const frame *self) {
    const size_t width = (size_t)self->window.width;
    size_t misfit = 0;
    for (int row = 0; row < self->window.height; row++)
        misfit += tsr_dither_row(ditherer, window_row(encoder, self, row), self->window.x,
                                 self->window.y + row, width, encoder->indices.items + (size_t)row * width);
    return misfit;
}

static bool dither_to_own_palette(tsr_gif_encoder *encoder, const frame *self, tsr_palette *palette) {
    tsr_histogram *histogram = tsr_histogram_create();
    if (!histogram) return false;
    for (int row = 0; row < self->window.height; row++)
        tsr_histogram_add(histogram, window_row(encoder, self, row), (size_t)self->window.width);
    *palette = tsr_palette_choose(histogram);
    tsr_free(histogram);
    tsr_ditherer *ditherer = tsr_ditherer_create(palette);
    if (!ditherer) return false;
    dither(encoder, ditherer, self);
    tsr_free(ditherer);
    return true;
}

static const ColorMapObject *fill_table(color_table *table, const tsr_palette *palette) {
    *table = (color_table){{TABLE_SIZE, TABLE_BITS, false, table->colors}};
    for (int i = 0; i < palette->count; i++) {
        const uint32_t color = palette->colors[i];
        table->colors[i] = (GifColorType){(uint8_t)color, (uint8_t)(color >> 8), (uint8_t)(color >> 16)};
    }
    return &table->map;
}

static int keep_bytes(GifFileType *file, const GifByteType *bytes, int count) {
    tsr_gif_encoder *encoder = file->UserData;
    if (!TSR_LIST_RESERVE(&encoder->file, encoder->file.count + (size_t)count)) return 0;
    memcpy(encoder->file.items + encoder->file.count, bytes, (size_t)count);
    encoder->file.count += (size_t)count;
    return count;
}

static bool put_loop(GifFileType *file) {
    static const char APPLICATION[] = "NETSCAPE2.0", FOR_EVER[3] = {1, 0, 0};
    return EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(file, sizeof APPLICATION - 1, APPLICATION) &&
           EGifPutExtensionBlock(file, sizeof FOR_EVER, FOR_EVER) && EGifPutExtensionTrailer(file);
}

static bool put_frame(GifFileType *file, tsr_gif_encoder *encoder, const frame *self) {
    GifByteType control[4];
    color_table table;
    const tsr_region window = self->window;
    encoder->file.count = 0;
    return EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, (int)EGifGCBToExtension(&self->control, control),
                            control) &&
           EGifPutImageDesc(file, window.x, window.y, window.width, window.height, false,
                            self->own_palette ? fill_table(&table, self->own_palette) : NULL) &&
           EGifPutLine(file, encoder->indices.items, window.width * window.height);
}

/* The head if `self` is NULL. giflib can fail here only for want of memory. */
static bool encode_part(tsr_gif_encoder *encoder, const tsr_gif *gif, const frame *self, tsr_bytes *bytes,
                        tsr_error *err) {
    int cause;
    GifFileType *file = EGifOpen(encoder, keep_bytes, &cause);
    if (!file) return tsr_fail_memory(err);
    color_table table;
    encoder->file.count = 0;
    EGifSetGifVersion(file, true);
    const bool ok =
        EGifPutScreenDesc(file, gif->width, gif->height, TABLE_BITS,
                          gif->is_transparent ? TSR_CLEAR_INDEX : 0, fill_table(&table, &gif->palette)) &&
        (self ? put_frame(file, encoder, self) : !gif->loops || put_loop(file));
    const size_t size_before_tail = encoder->file.count;
    EGifCloseFile(file, &cause);
    *bytes = (tsr_bytes){encoder->file.items, size_before_tail};
    return ok || tsr_fail_memory(err);
}

bool tsr_gif_encode_head(tsr_gif_encoder *encoder, const tsr_gif *gif, tsr_bytes *bytes, tsr_error *err) {
    return encode_part(encoder, gif, NULL, bytes, err);
}

bool tsr_gif_encode_frame(tsr_gif_encoder *encoder, const tsr_gif *gif, const tsr_image *image, bool is_first,
                          int delay, tsr_bytes *bytes, tsr_error *err) {
    const size_t area = (size_t)image->width * (size_t)image->height;
    if (!encoder->ditherer) encoder->ditherer = tsr_ditherer_create(&gif->palette);
    if (!encoder->ditherer || !TSR_LIST_RESERVE(&encoder->row, (size_t)image->width) ||
        !TSR_LIST_RESERVE(&encoder->indices, area))
        return tsr_fail_memory(err);

    frame self = {image, .window = {0, 0, image->width, image->height},
                  .control = {DISPOSE_DO_NOT, false, delay, NO_TRANSPARENT_COLOR}};
    if (!is_first && gif->first_frame.pixels) self.under = &gif->first_frame;
    if (self.under || gif->is_transparent) {
        self.control.DisposalMode = self.under ? DISPOSE_PREVIOUS : DISPOSE_BACKGROUND;
        self.control.TransparentColor = TSR_CLEAR_INDEX;
        if (!is_first) self.window = find_window(encoder, &self);
    }
    tsr_palette own_palette;
    if (dither(encoder, encoder->ditherer, &self) > area / PIXELS_PER_MISFIT) {
        if (!dither_to_own_palette(encoder, &self, &own_palette)) return tsr_fail_memory(err);
        self.own_palette = &own_palette;
    }
    return encode_part(encoder, gif, &self, bytes, err);
}

void tsr_gif_encoder_free(tsr_gif_encoder *encoder) {
    tsr_free(encoder->file.items);
    tsr_free(encoder->indices.items);
    tsr_free(encoder->row.items);
    tsr_free(encoder->ditherer);
    *encoder = (tsr_gif_encoder){0};
}
