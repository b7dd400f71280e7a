#include "batch.h"

#include <string.h>
#include <unistd.h>

typedef struct rendering {
    const char *output;
    int format; /* a tsr_format, or -1 to go by the output's name */
    tsr_destination *destination;
    size_t input_count, failures;
} rendering;

static bool set_output(void *settings, argument given) {
    if (strcmp(given.value, "-") == 0 && isatty(STDOUT_FILENO))
        return reject(given, "standard output is a terminal; send it to a file or a program");
    ((rendering *)settings)->output = given.value;
    return true;
}

static const char *format_name(int format) {
    return tsr_format_name((tsr_format)format);
}

static bool set_format(void *settings, argument given) {
    return choose(given, format_name, TSR_FORMAT_COUNT, &((rendering *)settings)->format);
}

static const option options[] = {
    {"--output", "OUT", "A file, folder/, pattern or -; default: out/", set_output, .short_name = "-o"},
    {"--format", "NAME", "png, apng, gif, sheet, y4m or raw", set_format},
    {0},
};

static bool start(void *settings, const tsr_inputs *inputs, tsr_error *err) {
    rendering *self = settings;
    const tsr_format format = self->format < 0 ? tsr_format_for_path(self->output) : (tsr_format)self->format;
    self->input_count = inputs->count;
    self->destination = tsr_destination_create(self->output, format, inputs, err);
    return self->destination;
}

static bool render_job(void *settings, const tsr_job *job, tsr_error *err) {
    const rendering *self = settings;
    if (!tsr_destination_write(self->destination, job, err)) return false;
    const char *path = tsr_destination_first_path(self->destination);
    if (job->frame_count == 1)
        print_line(stderr, "%s -> %s", job->input->path, path);
    else
        print_line(stderr, "%s -> %s ... (%d frames)", job->input->path, path, job->frame_count);
    return true;
}

static bool count_failure(void *settings, const tsr_input *input, const tsr_error *err) {
    (void)input;
    (void)err;
    rendering *self = settings;
    self->failures++;
    return !tsr_destination_is_broken(self->destination);
}

static exit_status finish(void *settings) {
    const rendering *self = settings;
    if (self->failures && self->input_count > 1 && !tsr_destination_is_broken(self->destination))
        print_error("%zu of %zu inputs failed", self->failures, self->input_count);
    tsr_destination_free(self->destination);
    return STATUS_OK;
}

static exit_status run(int count, char **words) {
    rendering self = {.output = "out/", .format = -1};
    const batch_actions actions = {
        .options = {"Output", options, &self},
        .start = start,
        .run = render_job,
        .fail = count_failure,
        .finish = finish,
    };
    return run_batch(&render_command, &actions, count, words);
}

const command render_command = {
    .name = "render",
    .operands = "INPUT...",
    .summary = "Render scenes and models to pictures",
    .examples = "  tessera render scene.json -o picture.png\n"
                "  tessera render models/ --size 512x512 --background transparent -o thumbs/\n"
                "  tessera render turntable.json --frames 0:29 -o 'shots/{name}-{frame}.png'\n"
                "  tessera render turntable.json -o loop.gif\n"
                "  tessera render turntable.json --format y4m -o - | ffmpeg -i - video.mp4\n",
    .description = "INPUT is a scene file, a model, a folder of them, or - for a scene on standard\n"
                   "input. In a folder, a still is NAME.png and a sequence is NAME/0000.png onward.\n"
                   "A pattern may use {name} and {frame}.\n",
    .run = run,
};
