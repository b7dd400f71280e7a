#include "import/environment_file.h"

#include "base/maths.h"
#include "image/decode.h"
#include "image/decode_hdr.h"
#include "image/panorama.h"

static tsr_hdr_levels *make_linear(const tsr_image *image, tsr_error *err) {
    tsr_hdr_levels *panorama = tsr_panorama_create(image->width, image->height);
    if (!panorama) tsr_fail_memory(err);
    float linear[256];
    for (int code = 0; code < 256; code++)
        linear[code] = (float)tsr_srgb_to_linear(code / 255.0);
    const uint8_t *pixel = image->pixels;
    for (int y = 0; panorama && y < image->height; y++) {
        quad *row = panorama->texels + tsr_hdr_row(panorama, 0, y);
        for (int x = 0; x < image->width; x++, pixel += 4)
            row[x] = (quad){linear[pixel[0]], linear[pixel[1]], linear[pixel[2]], 0};
    }
    return panorama;
}

static tsr_hdr_levels *decode(tsr_bytes file, tsr_error *err) {
    if (file.size >= 2 && memcmp(file.data, "#?", 2) == 0) return tsr_decode_hdr(file, err);
    tsr_image image = {0};
    tsr_hdr_levels *panorama = tsr_image_decode(file, &image, err) ? make_linear(&image, err) : NULL;
    tsr_image_free(&image);
    if (!panorama && err->status == TSR_ERR_UNSUPPORTED) {
        const tsr_error cause = *err;
        tsr_fail(err, cause.status, "%.900s, nor a Radiance .hdr image", cause.message);
    }
    return panorama;
}

tsr_hdr_levels *tsr_read_linear_picture(const char *path, tsr_error *err) {
    tsr_arena scratch = {0};
    tsr_bytes file;
    tsr_hdr_levels *panorama = NULL;
    if (tsr_file_read(path, &scratch, &file, err)) {
        panorama = decode(file, err);
        if (!panorama) tsr_fail_in(err, "%s", path);
    }
    tsr_arena_free(&scratch);
    return panorama;
}

bool tsr_blur_environment(tsr_hdr_levels *panorama, int threads, tsr_error *err) {
    bool ok = false;
#pragma omp parallel num_threads(threads)
#pragma omp single
    ok = tsr_panorama_blur(panorama);
    return ok || tsr_fail_memory(err);
}

tsr_hdr_levels *tsr_environment_load(const char *path, int threads, tsr_error *err) {
    tsr_hdr_levels *panorama = tsr_read_linear_picture(path, err);
    if (panorama && tsr_blur_environment(panorama, threads, err)) return panorama;
    tsr_free(panorama);
    return NULL;
}
