#include "batch.h"

#include <unistd.h>

typedef struct rendering {
    batch work;
    const char *output, *dependency_path;
    int format; /* a tsr_format, or -1 to go by the output's name */
    bool resumes, prints_json, is_quiet;

    tsr_destination *destination;
    tsr_dependencies *dependencies;
    cJSON *results, *records; /* without --json, only the failures are kept */
    size_t successes, failures;
} rendering;

static bool set_output(void *settings, argument given) {
    if (tsr_is_standard_output(given.value) && isatty(STDOUT_FILENO))
        return reject(given, "standard output is a terminal; send it to a file or a program");
    ((rendering *)settings)->output = given.value;
    return true;
}

static const char *format_name(int format) {
    return tsr_format_name((tsr_format)format);
}

static bool set_format(void *settings, argument given) {
    return choose(given, &((rendering *)settings)->format);
}

static const option options[] = {
    {"--output", "OUT", "A file, folder/, pattern or -; default: out/", set_output, .short_name = "-o"},
    {"--format", "NAME", "png, apng, gif, sheet, y4m, raw, hdr; depth, pfm, normals, ids", set_format,
     .choice_name = format_name, .choice_count = TSR_FORMAT_COUNT},
    {"--resume", NULL, "Skip files already made from the same inputs", set_flag,
     .field = offsetof(rendering, resumes)},
    {"--depfile", "FILE", "Write each picture's sources as rules for Make", set_file,
     .field = offsetof(rendering, dependency_path)},
    {"--json", NULL, "Print the results as JSON", set_flag, .field = offsetof(rendering, prints_json)},
    {0},
};

static const option_group groups[] = {
    {"Output", options},
    BATCH_GROUPS(rendering),
    {0},
};

static bool check_stream(const rendering *self, tsr_error *err) {
    const bool shares_output = self->prints_json && tsr_is_standard_output(self->output);
    const char *misfit = self->resumes           ? "--resume"
                         : self->dependency_path ? "--depfile"
                         : shares_output         ? "--json"
                                                 : NULL;
    if (misfit)
        snprintf(err->message, sizeof err->message, "%s needs the pictures to go to files, not to -o %s",
                 misfit, self->output);
    return !misfit;
}

static bool start(void *settings, batch *work, tsr_error *err) {
    rendering *self = settings;
    const tsr_format format = self->format < 0 ? tsr_format_for_path(self->output) : (tsr_format)self->format;
    self->is_quiet = work->is_quiet;
    self->destination = tsr_destination_create(self->output, format, &work->inputs, err);
    if (!self->destination) return false;
    work->runs_in_turn = tsr_destination_is_stream(self->destination);
    work->keeps_inputs_whole = !tsr_destination_takes_parts(self->destination);
    if (work->runs_in_turn) return check_stream(self, err);
    if (self->resumes) tsr_destination_resume(self->destination);
    if (self->dependency_path)
        self->dependencies = tsr_dependencies_open(self->dependency_path, self->destination, err);
    return !self->dependency_path || self->dependencies;
}

static bool render_job(void *settings, const tsr_job *job, cJSON *record, tsr_error *err) {
    const rendering *self = settings;
    if (!tsr_destination_write(self->destination, job, err)) return false;
    if (self->dependencies) tsr_dependencies_add(self->dependencies, job);
    char path[PATH_MAX];
    if (tsr_destination_find_leftover(self->destination, job, path))
        add_formatted(cJSON_GetObjectItem(record, "warnings"), NULL,
                      "%s: the sequence ends before %s, which is left from an earlier run", job->input->path,
                      path);
    add_text(record, "status", job->tally->rendered ? "rendered" : "skipped");
    add_number(record, "frames", job->frame_count);
    add_number(record, "skipped_frames", job->tally->skipped);
    add_number(record, "blank_frames", job->tally->blank);
    cJSON *outputs = add_list(record, "outputs");
    const int listed = self->prints_json ? tsr_destination_file_count(self->destination, job) : 1;
    for (int i = 0; i < listed; i++) {
        tsr_destination_path(self->destination, job, i, path);
        add_text(outputs, NULL, path);
    }
    return true;
}

static void print_success(const cJSON *record) {
    const int frames = member(record, "frames")->valueint,
              skipped = member(record, "skipped_frames")->valueint;
    char counts[64] = "";
    if (skipped == frames)
        snprintf(counts, sizeof counts, " (up to date)");
    else if (skipped)
        snprintf(counts, sizeof counts, " (%d frames, %d up to date)", frames, skipped);
    else if (frames > 1)
        snprintf(counts, sizeof counts, " (%d frames)", frames);
    const char *path = member(record, "outputs")->child->valuestring;
    print_line(stderr, "%s -> %s%s", text_of(record, "input"), path, counts);
}

static bool tell(void *settings, cJSON *record) {
    rendering *self = settings;
    const bool failed = is_error(record);
    ++*(failed ? &self->failures : &self->successes);
    if (!failed && !self->is_quiet) print_success(record);
    if (failed || self->prints_json)
        cJSON_AddItemToArray(self->records, record);
    else
        cJSON_Delete(record);
    return !tsr_destination_is_broken(self->destination);
}

static void name_failures(const rendering *self) {
    const size_t total = self->failures + self->successes;
    if (!self->failures || total == 1 || tsr_destination_is_broken(self->destination)) return;
    print_error("%zu of %zu inputs failed:", self->failures, total);
    const cJSON *record;
    cJSON_ArrayForEach(record, self->records) {
        const char *view = text_of(record, "view");
        if (is_error(record))
            print_line(stderr, "  %s%s%s", text_of(record, "input"), view ? " from " : "", view ? view : "");
    }
}

/* Without its old rule, the old picture of an input that failed would look up to date. */
static bool finish_dependencies(const rendering *self) {
    if (self->failures) {
        tsr_dependencies_discard(self->dependencies);
        return true;
    }
    tsr_error err;
    const bool ok = tsr_dependencies_finish(self->dependencies, &err);
    if (!ok) print_error("%s", err.message);
    return ok;
}

static exit_status finish(void *settings) {
    rendering *self = settings;
    const bool ok = !self->dependencies || finish_dependencies(self);
    name_failures(self);
    add_number(self->results, "succeeded", (double)self->successes);
    add_number(self->results, "errors", (double)self->failures);
    if (self->prints_json) print_json(self->results);
    return ok ? STATUS_OK : STATUS_TROUBLE;
}

static exit_status run(int count, char **words) {
    rendering self = {.output = "out/", .format = -1, .results = json_object()};
    self.records = add_list(self.results, "inputs");
    const batch_actions actions = {
        .settings = &self,
        .start = start,
        .run = render_job,
        .tell = tell,
        .finish = finish,
    };
    const exit_status status = run_batch(&render_command, &actions, &self.work, count, words);
    tsr_destination_free(self.destination);
    cJSON_Delete(self.results);
    return status;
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
                   "A pattern may use {name}, {frame} and {view}.\n",
    .groups = groups,
    .run = run,
};
