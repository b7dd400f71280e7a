#include "compare/diff_animation.h"

#include "base/maths.h"
#include "compare/pair.h"
#include "image/apng_reader.h"

typedef struct playing {
    const char *const *paths;
    const tsr_compare_options *options;
    tsr_image *drawing;
    tsr_apng_reader readers[2];
    tsr_pixel_map map;
    tsr_comparison worst;
    int bad_frames, first_bad_frame;
} playing;

static bool compare_frame(playing *self, int frame, tsr_error *err) {
    for (int side = 0; frame && side < 2; side++)
        if (!tsr_apng_read_next(&self->readers[side], err))
            return tsr_fail_in(err, "%s: frame %d", self->paths[side], frame);
    const tsr_image *expected = &self->readers[1].canvas;
    tsr_comparison found;
    if (!tsr_compare(&self->readers[0].canvas, expected, self->options, &found, &self->map, err))
        return tsr_fail_in(err, "%s", self->paths[0]);
    if (found.failures && !self->bad_frames++) self->first_bad_frame = frame;
    if (frame && !tsr_is_worse(&found, &self->worst)) return true;
    self->worst = found;
    self->worst.worst_frame = frame;
    return !self->drawing || tsr_draw_differences(&self->map, expected, self->drawing, err);
}

bool tsr_diff_animations(const tsr_bytes files[2], const char *const paths[2],
                         const tsr_compare_options *options, tsr_comparison *result, tsr_image *drawing,
                         tsr_error *err) {
    playing self = {paths, options, drawing};
    bool ok = true;
    for (int side = 0; ok && side < 2; side++)
        ok = tsr_apng_open(&self.readers[side], files[side], err) || tsr_fail_in(err, "%s", paths[side]);
    const int frames = self.readers[0].frame_count, expected_frames = self.readers[1].frame_count;
    for (int frame = 0; ok && frame < TSR_MIN(frames, expected_frames); frame++)
        ok = compare_frame(&self, frame, err);
    *result = self.worst;
    result->frames = frames;
    result->expected_frames = expected_frames;
    result->bad_frames = self.bad_frames;
    result->first_bad_frame = self.first_bad_frame;
    if (frames != expected_frames) result->failures |= TSR_FAILS_LENGTH;
    for (int side = 0; side < 2; side++)
        tsr_apng_close(&self.readers[side]);
    tsr_pixel_map_free(&self.map);
    return ok;
}
