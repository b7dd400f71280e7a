/* A GIF's palette comes before its frames, which cannot all be kept. So it is chosen from previews:
 * some of the frames, rendered small. The first frame at its full size adds the colours of fine detail. */
#include "base/maths.h"
#include "image/gif_encode.h"
#include "render/format/format.h"
#include "render/format/timing.h"

#include <math.h>

enum {
    PREVIEW_PIXELS = 1 << 15,
    MIN_PREVIEWS = 8,
    MAX_PREVIEWS = 64,
    FRAMES_PER_PREVIEW = 6,
    MIN_FRAMES_FOR_FIRST = 4, /* with fewer, rendering the first frame twice would cost too much */
    TICKS_A_SECOND = 100,
    MIN_DELAY = 2, /* browsers take less to mean 10 */
};

typedef struct animation {
    const tsr_job *job;
    double delay; /* in ticks */
    tsr_gif gif;
    tsr_gif_encoder head;
} animation;

static bool do_nothing(const void *context, const tsr_finished_frame *frame, tsr_error *err) {
    (void)context, (void)frame, (void)err;
    return true;
}

static bool count_colors(void *histogram, const tsr_finished_frame *frame, tsr_error *err) {
    (void)err;
    const tsr_image *image = frame->image;
    tsr_histogram_add(histogram, (const uint32_t *)image->pixels,
                      (size_t)image->width * (size_t)image->height);
    return true;
}

static void release_nothing(void *scratch) {
    (void)scratch;
}

/* A copy that shares all that the scene owns. */
static tsr_scene preview_of(const tsr_scene *scene) {
    tsr_scene preview = *scene;
    tsr_output *output = &preview.output;
    const double area = (double)output->width * output->height,
                 scale = sqrt(TSR_MIN(PREVIEW_PIXELS / area, 1));
    output->width = (int)ceil(output->width * scale);
    output->height = (int)ceil(output->height * scale);
    if (scale < 1) output->supersample = 1;
    return preview;
}

/* Takes about as many pixels as four previews have. */
static void count_some_rows(tsr_histogram *histogram, const tsr_image *image) {
    const size_t width = (size_t)image->width,
                 step = width * (size_t)image->height / (4 * PREVIEW_PIXELS) + 1;
    for (size_t y = step / 2; y < (size_t)image->height; y += step)
        tsr_histogram_add(histogram, (const uint32_t *)image->pixels + y * width, width);
}

static bool choose_palette(const tsr_job *job, const tsr_image *first_frame, tsr_palette *palette,
                           tsr_error *err) {
    const tsr_scene scene = preview_of(job->scene);
    const int wanted = TSR_CLAMP(job->frame_count / FRAMES_PER_PREVIEW, MIN_PREVIEWS, MAX_PREVIEWS);
    const int stride = (job->frame_count - 1) / wanted + 1;
    const tsr_job previews = {.input = job->input,
                              .scene = &scene,
                              .first_frame = tsr_job_frame(job, (job->frame_count - 1) % stride / 2),
                              .frame_step = job->frame_step * stride,
                              .frame_count = (job->frame_count - 1) / stride + 1,
                              .render = job->render};
    tsr_histogram *histogram = tsr_histogram_create();
    if (!histogram) return tsr_fail_memory(err);
    count_some_rows(histogram, first_frame);
    const bool ok = tsr_sequence_run(
        &previews, &(tsr_frame_sink){histogram, 0, do_nothing, count_colors, release_nothing}, err);
    if (ok) *palette = tsr_palette_choose(histogram);
    tsr_free(histogram);
    return ok;
}

static bool render_first_frame(const tsr_job *job, tsr_image *image, tsr_error *err) {
    tsr_renderer *renderer = tsr_renderer_create(job->scene, &job->render, err);
    const bool ok = renderer && tsr_render_frame(renderer, job->first_frame, image, err);
    tsr_renderer_free(renderer);
    return ok || tsr_fail_in(err, "%s", job->input->path);
}

static bool begin(void *state, const tsr_job *job, tsr_bytes *head, tsr_error *err) {
    animation *self = state;
    const tsr_fraction rate = tsr_job_frame_rate(job);
    self->job = job;
    self->delay =
        TSR_CLAMP((double)TICKS_A_SECOND * rate.denominator / rate.numerator, MIN_DELAY, UINT16_MAX);
    self->gif = (tsr_gif){job->scene->output.width, job->scene->output.height, .loops = job->frame_count > 1,
                          .is_transparent = tsr_job_has_alpha(job)};
    tsr_image *first_frame = &self->gif.first_frame;
    if (job->frame_count >= MIN_FRAMES_FOR_FIRST && !render_first_frame(job, first_frame, err)) return false;
    if (!choose_palette(job, first_frame, &self->gif.palette, err)) return false;
    if (self->gif.is_transparent) tsr_image_free(first_frame);
    return tsr_gif_encode_head(&self->head, &self->gif, head, err);
}

/* Each frame starts on the tick nearest its time, so that the errors do not add up. */
static bool encode(const void *state, const tsr_finished_frame *frame, tsr_bytes *bytes, tsr_error *err) {
    const animation *self = state;
    const int index = tsr_job_index_of(self->job, frame->number);
    const int delay = (int)(floor((index + 1) * self->delay + 0.5) - floor(index * self->delay + 0.5));
    return tsr_gif_encode_frame(frame->scratch, &self->gif, frame->image, index == 0, delay, bytes, err);
}

static void release_state(void *state) {
    animation *self = state;
    tsr_image_free(&self->gif.first_frame);
    tsr_gif_encoder_free(&self->head);
}

static void release_scratch(void *encoder) {
    tsr_gif_encoder_free(encoder);
}

const tsr_format_info tsr_gif_format = {
    .name = "gif",
    .extension = "gif",
    .uses_one_thread = true,
    .state_size = sizeof(animation),
    .scratch_size = sizeof(tsr_gif_encoder),
    .tail = TSR_LITERAL_BYTES(TSR_GIF_TAIL),
    .begin = begin,
    .encode = encode,
    .release_state = release_state,
    .release_scratch = release_scratch,
};
