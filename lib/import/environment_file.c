#include "import/environment_file.h"

#include "image/decode_hdr.h"
#include "image/panorama.h"

static tsr_hdr_levels *read_panorama(const char *path, tsr_error *err) {
    tsr_arena scratch = {0};
    tsr_bytes file;
    tsr_hdr_levels *panorama = NULL;
    if (tsr_file_read(path, &scratch, &file, err)) {
        panorama = tsr_decode_hdr(file, err);
        if (!panorama) tsr_fail_in(err, "%s", path);
    }
    tsr_arena_free(&scratch);
    return panorama;
}

tsr_hdr_levels *tsr_environment_load(const char *path, int threads, tsr_error *err) {
    tsr_hdr_levels *panorama = read_panorama(path, err);
    if (!panorama) return NULL;
    bool ok = false;
#pragma omp parallel num_threads(threads)
#pragma omp single
    ok = tsr_panorama_blur(panorama);
    if (ok) return panorama;
    tsr_free(panorama);
    tsr_fail_memory(err);
    return NULL;
}
