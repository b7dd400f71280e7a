#include "compare/diff_files.h"

#include "base/cores.h"
#include "base/pipe.h"
#include "base/writer.h"
#include "compare/diff_animation.h"
#include "compare/pair.h"
#include "image/decode.h"
#include "image/png_chunks.h"
#include "render/extension.h"

#include <string.h>

typedef struct side {
    tsr_bytes file;
    tsr_png_outline outline;
    uint16_t *deep;
    bool is_decoded;
    tsr_error problem;
} side;

/* What one pair needs until it is done. */
typedef struct loaded_pair {
    tsr_file_pair files;
    tsr_arena arena;
    side sides[2];
    bool is_same_file, is_deep;
} loaded_pair;

static bool read_files(loaded_pair *self, tsr_error *err) {
    side *sides = self->sides;
    for (int i = 0; i < 2; i++)
        if (!tsr_read_file_or_pipe(self->files.paths[i], &self->arena, &sides[i].file, err)) return false;
    self->is_same_file = sides[0].file.size == sides[1].file.size &&
                         memcmp(sides[0].file.data, sides[1].file.data, sides[0].file.size) == 0;
    sides[0].outline = tsr_png_outline_of(sides[0].file);
    sides[1].outline = self->is_same_file ? sides[0].outline : tsr_png_outline_of(sides[1].file);
    self->is_deep = sides[0].outline.bits == 16 && sides[1].outline.bits == 16;
    return true;
}

static bool decode_files(loaded_pair *self, tsr_image images[2], int threads, tsr_pair *pair,
                         tsr_error *err) {
    const int count = self->is_same_file ? 1 : 2;
    /* The sides share nothing. */
#pragma omp parallel for num_threads(threads > 1 ? count : 1)
    for (int i = 0; i < count; i++) {
        side *s = &self->sides[i];
        s->is_decoded = self->is_deep ? tsr_image_decode_deep(s->file, &images[i], &s->deep, &s->problem)
                                      : tsr_image_decode(s->file, &images[i], &s->problem);
    }
    for (int i = 0; i < count; i++)
        if (!self->sides[i].is_decoded) {
            *err = self->sides[i].problem;
            return tsr_fail_in(err, "%s", self->files.paths[i]);
        }
    *pair = (tsr_pair){{&images[0], &images[count - 1]}, {self->sides[0].deep, self->sides[count - 1].deep}};
    return true;
}

static bool wants_drawing(tsr_file_pair files, const tsr_comparison *result) {
    return files.drawing_path && (!files.is_in_folder || result->failures);
}

static bool diff_stills(tsr_file_differ *differ, loaded_pair *self, const tsr_compare_options *options,
                        tsr_comparison *result, tsr_error *err) {
    const tsr_png_outline *outline = &self->sides[0].outline;
    if (self->files.is_in_folder && self->is_same_file && outline->is_intact &&
        !tsr_ignores_areas(&options->tolerance)) {
        *result = tsr_unchanged(outline->width, outline->height, self->is_deep, options);
        return true;
    }
    tsr_pair pair;
    if (!decode_files(self, differ->images, options->work.threads, &pair, err)) return false;
    if (!tsr_compare_pair(&pair, options, result, &differ->map, err))
        return tsr_fail_in(err, "%s", self->files.paths[0]);
    return !wants_drawing(self->files, result) ||
           tsr_draw_differences(&differ->map, pair.images[1], &differ->drawing, err);
}

static bool diff_animations(tsr_file_differ *differ, const loaded_pair *self,
                            const tsr_compare_options *options, tsr_comparison *result, tsr_error *err) {
    const tsr_bytes files[2] = {self->sides[0].file, self->sides[1].file};
    const char *const *paths = self->files.paths;
    return tsr_diff_animations(files, paths, options, result,
                               self->files.drawing_path ? &differ->drawing : NULL, err) &&
           (result->failures || !self->is_deep || self->is_same_file ||
            tsr_fail(err, TSR_ERR_UNSUPPORTED,
                     "%s and %s agree at 8 bits, but animations cannot be compared at 16", paths[0],
                     paths[1]));
}

static bool diff_loaded(tsr_file_differ *differ, loaded_pair *self, const tsr_compare_options *options,
                        tsr_comparison *result, tsr_error *err) {
    const bool is_animated = self->sides[0].outline.is_animated || self->sides[1].outline.is_animated;
    if (!(is_animated ? diff_animations(differ, self, options, result, err)
                      : diff_stills(differ, self, options, result, err)))
        return false;
    tsr_bytes file;
    return !wants_drawing(self->files, result) ||
           (tsr_png_encode(&differ->encoder, &differ->drawing, options->work.threads, &file, err) &&
            tsr_file_write(self->files.drawing_path, file, err));
}

bool tsr_diff_pair(tsr_file_differ *differ, tsr_file_pair pair, const tsr_compare_options *options,
                   tsr_comparison *result, tsr_error *err) {
    loaded_pair loaded = {pair};
    const bool ok = read_files(&loaded, err) && diff_loaded(differ, &loaded, options, result, err);
    for (int i = 0; i < 2; i++)
        tsr_free(loaded.sides[i].deep);
    tsr_arena_free(&loaded.arena);
    return ok;
}

void tsr_file_differ_free(tsr_file_differ *differ) {
    for (int i = 0; i < 2; i++)
        tsr_image_free(&differ->images[i]);
    tsr_image_free(&differ->drawing);
    tsr_pixel_map_free(&differ->map);
    tsr_png_encoder_free(&differ->encoder);
}

bool tsr_check_drawing_path(const char *path, const tsr_file_set *inputs, tsr_error *err) {
    return !tsr_file_set_has(inputs, path) ||
           tsr_fail(err, TSR_ERR_INVALID, "will not overwrite %s, which is an input", path);
}

static bool check_lone_drawing_path(const char *path, const char *const paths[2], const char *mask_path,
                                    tsr_error *err) {
    tsr_file_set inputs = {0};
    bool ok = !mask_path || tsr_file_set_add(&inputs, mask_path, err);
    for (int i = 0; ok && i < 2; i++)
        ok = tsr_file_set_add(&inputs, strcmp(paths[i], "-") ? paths[i] : "/dev/stdin", err);
    ok = ok && tsr_check_drawing_path(path, &inputs, err) && tsr_check_extension(path, "png", err);
    tsr_file_set_free(&inputs);
    return ok;
}

bool tsr_diff_files(const char *const paths[2], const char *drawing_path, const tsr_compare_options *options,
                    tsr_comparison *result, tsr_error *err) {
    if (!tsr_check_threads(options->work.threads, err)) return false;
    if (drawing_path && !check_lone_drawing_path(drawing_path, paths, options->tolerance.mask_path, err))
        return false;
    tsr_file_differ differ = {0};
    const bool ok = tsr_diff_pair(&differ, (tsr_file_pair){paths, drawing_path}, options, result, err);
    tsr_file_differ_free(&differ);
    return ok;
}
