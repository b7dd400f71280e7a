#include "base/budget.h"
#include "base/limit.h"
#include "image/decode_formats.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf failed;
    tsr_error *err;
} decoder;

static void on_error(j_common_ptr jpeg) {
    decoder *self = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    tsr_error_set(self->err, jpeg->err->msg_code == JERR_OUT_OF_MEMORY ? TSR_ERR_MEMORY : TSR_ERR_INVALID,
                  "bad JPEG image: %s",
                  jpeg->err->msg_code == JWRN_JPEG_EOF ? "the file is cut short" : message);
    longjmp(self->failed, 1);
}

/* After most warnings libjpeg makes pixels up. These few are slips of real encoders that lose nothing. */
static void on_message(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                          code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !harmless) on_error(jpeg);
}

/* A scan of a few bytes costs a pass over the whole image. */
static void limit_scans(j_common_ptr jpeg) {
    decoder *self = jpeg->client_data;
    if (self->jpeg.input_scan_number <= TSR_MAX_JPEG_SCANS) return;
    tsr_error_set(self->err, TSR_ERR_LIMIT, "the JPEG image has more than %d scans", TSR_MAX_JPEG_SCANS);
    longjmp(self->failed, 1);
}

/* Inks are stored as Adobe stores them: 255 is none. */
static void inks_to_rgba(tsr_image *image) {
    const uint8_t *end = image->pixels + (size_t)image->width * (size_t)image->height * 4;
    for (uint8_t *pixel = image->pixels; pixel < end; pixel += 4) {
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static bool read_pixels(decoder *self, tsr_bytes file, tsr_image *image) {
    struct jpeg_decompress_struct *jpeg = &self->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &self->progress;
    jpeg_mem_src(jpeg, file.data, file.size);
    jpeg_read_header(jpeg, TRUE);
    /* Huffman coding spends a bit or more on each block, which is at most 32 pixels a side. */
    const size_t most_pixels = jpeg->arith_code ? SIZE_MAX : file.size * 8 * 32 * 32;
    if (!tsr_decode_reserve(image, jpeg->image_width, jpeg->image_height, most_pixels, "JPEG", self->err))
        return false;
    /* libjpeg then keeps every coefficient. */
    const size_t samples = (size_t)image->width * (size_t)image->height * (size_t)jpeg->num_components;
    if (jpeg_has_multiple_scans(jpeg) && !tsr_budget_has_room(samples * sizeof(JCOEF)))
        return tsr_fail_memory(self->err);

    const bool has_inks = jpeg->out_color_space == JCS_CMYK;
    if (!has_inks) jpeg->out_color_space = JCS_EXT_RGBA;
    /* The SIMD versions of these match the plain C bit for bit; those of the faster choices do not.
     * Block smoothing has changed between releases. */
    jpeg->dct_method = JDCT_ISLOW;
    jpeg->do_fancy_upsampling = TRUE;
    jpeg->do_block_smoothing = FALSE;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = image->pixels + (size_t)jpeg->output_scanline * (size_t)image->width * 4;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_decompress(jpeg);
    if (has_inks) inks_to_rgba(image);
    return true;
}

static bool try_read_pixels(decoder *self, tsr_bytes file, tsr_image *image) {
    if (setjmp(self->failed)) return false;
    return read_pixels(self, file, image);
}

bool tsr_decode_jpeg(tsr_bytes file, tsr_image *image, tsr_error *err) {
    decoder self = {.progress.progress_monitor = limit_scans, .err = err};
    self.jpeg.client_data = &self;
    self.jpeg.err = jpeg_std_error(&self.errors);
    self.errors.error_exit = on_error;
    self.errors.emit_message = on_message;
    const bool ok = try_read_pixels(&self, file, image);
    jpeg_destroy_decompress(&self.jpeg);
    return ok;
}
