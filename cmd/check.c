#include "check.h"

#include "batch.h"
#include "tolerance.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef enum verdict {
    VERDICT_PASSED,
    VERDICT_FAILED,
    VERDICT_UPDATED,
    VERDICT_ERROR,
    VERDICT_COUNT
} verdict;

static const struct {
    const char *label, *status, *total;
} VERDICTS[VERDICT_COUNT] = {
    [VERDICT_PASSED] = {"ok", "passed", "passed"},
    [VERDICT_FAILED] = {"FAIL", "failed", "failed"},
    [VERDICT_UPDATED] = {"updated", "updated", "updated"},
    [VERDICT_ERROR] = {"ERROR", "error", "errors"},
};

typedef struct checking {
    batch work;
    char **words;
    tsr_golden_options options;
    tsr_tolerance tolerance; /* as the options set it */
    operand_list filters, names;
    const char *report_folder, *junit_path;
    bool prune, prints_json;

    tsr_goldens *goldens;
    bool is_quiet;
    FILE *log; /* for the lines that people read */
    cJSON *results, *tests;
    size_t counts[VERDICT_COUNT];
} checking;

static bool add_filter(void *settings, argument given) {
    operand_list *filters = &((checking *)settings)->filters;
    filters->items[filters->count++] = given.value;
    return true;
}

static bool add_name(void *settings, argument given) {
    operand_list *names = &((checking *)settings)->names;
    names->items[names->count++] = given.value;
    return true;
}

static const option options[] = {
    {"--golden", "DIR", "Where the goldens are; default: golden/", set_text,
     .field = offsetof(checking, options.folder)},
    {"--update", NULL, "Accept: change the goldens so that every test passes", set_flag,
     .field = offsetof(checking, options.update)},
    {"--prune", NULL, "Remove the goldens that no scene uses", set_flag, .field = offsetof(checking, prune)},
    {"--filter", "PATTERN", "Only tests whose name contains or matches this", add_filter},
    {"--only", "NAME", "Only the test of exactly this name", add_name},
    {"--report", "DIR", "Write a web page that shows what changed", set_text,
     .field = offsetof(checking, report_folder)},
    {"--junit", "FILE", "Write the results as JUnit XML", set_file, .field = offsetof(checking, junit_path)},
    {"--json", NULL, "Print the results as JSON", set_flag, .field = offsetof(checking, prints_json)},
    {0},
};

static const option_group groups[] = {
    {"Goldens and results", options},
    BATCH_GROUPS(checking),
    {"Tolerances, each in place of the scene's own", tolerance_options, offsetof(checking, tolerance)},
    {0},
};

static bool passes_filter(const char *name, const char *filter) {
    return strstr(name, filter) || fnmatch(filter, name, 0) == 0;
}

static bool has_name(const char *name, const char *wanted) {
    return strcmp(name, wanted) == 0;
}

typedef bool name_test(const char *name, const char *choice);

static bool is_chosen_by(const operand_list *choices, name_test *chooses, const char *name) {
    for (size_t i = 0; i < choices->count; i++)
        if (chooses(name, choices->items[i])) return true;
    return false;
}

/* A path that could not be searched may have held a chosen test. */
static bool wants(void *settings, const tsr_input *input) {
    const checking *self = settings;
    return input->problem || self->filters.count + self->names.count == 0 ||
           is_chosen_by(&self->filters, passes_filter, input->name) ||
           is_chosen_by(&self->names, has_name, input->name);
}

/* A misspelt choice would otherwise pass, by testing nothing. */
static bool each_chooses_some(const char *option_name, const operand_list *choices, name_test *chooses,
                              const tsr_inputs *inputs, tsr_error *err) {
    for (size_t i = 0; i < choices->count; i++) {
        bool found = false;
        for (size_t j = 0; !found && j < inputs->count; j++)
            found = inputs->items[j].problem || chooses(inputs->items[j].name, choices->items[i]);
        if (found) continue;
        snprintf(err->message, sizeof err->message, "%s %s: no test has such a name; the first is \"%s\"",
                 option_name, choices->items[i], inputs->items[0].name);
        return false;
    }
    return true;
}

static bool start(void *settings, batch *work, tsr_error *err) {
    checking *self = settings;
    const tsr_inputs *inputs = &work->inputs;
    self->is_quiet = work->is_quiet;
    if (!each_chooses_some("--filter", &self->filters, passes_filter, inputs, err) ||
        !each_chooses_some("--only", &self->names, has_name, inputs, err) ||
        (self->junit_path && !tsr_junit_start(self->junit_path, err)))
        return false;
    if (self->report_folder) self->options.report = tsr_report_open(self->report_folder, err);
    if (self->report_folder && !self->options.report) return false;
    self->log = self->prints_json ? stderr : stdout;
    self->goldens = tsr_goldens_open(&self->options, inputs, err);
    return self->goldens;
}

/* `detail` may be NULL. */
static void log_line(const checking *self, const char *label, const char *subject, const char *detail) {
    print_line(self->log, "%-8s%s%s%s", label, subject, detail ? ": " : "", detail ? detail : "");
}

static bool check_job(void *settings, const tsr_job *job, cJSON *test, tsr_error *err) {
    const checking *self = settings;
    const tsr_tolerance tolerance = tsr_tolerance_override(tsr_scene_tolerance(job->scene), &self->tolerance);
    finding found = {job, &tolerance};
    if (!tsr_goldens_check(self->goldens, job, &tolerance, &found.result, err)) return false;
    verdict outcome = VERDICT_PASSED;
    if (found.result.bad_count || found.result.stale_count)
        outcome = self->options.update ? VERDICT_UPDATED : VERDICT_FAILED;

    add_text(test, "status", VERDICTS[outcome].status);
    if (outcome != VERDICT_PASSED) add_summary(test, &found);
    if (outcome == VERDICT_FAILED) add_text(test, "accept", accept_command(self->words, job->input->name));
    if (self->prints_json || self->report_folder) add_frames(test, &found);
    tsr_check_result_free(&found.result);
    return true;
}

static bool tell(void *settings, cJSON *test) {
    checking *self = settings;
    verdict outcome = VERDICT_PASSED;
    while (outcome < VERDICT_ERROR && strcmp(text_of(test, "status"), VERDICTS[outcome].status) != 0)
        outcome++;
    self->counts[outcome]++;
    if (outcome != VERDICT_PASSED || !self->is_quiet)
        log_line(self, VERDICTS[outcome].label, text_of(test, "name"),
                 outcome == VERDICT_ERROR ? NULL : text_of(test, "message"));
    const cJSON *note;
    cJSON_ArrayForEach(note, member(test, "notes")) log_line(self, "", note->valuestring, NULL);
    if (self->prints_json || self->report_folder || self->junit_path)
        cJSON_AddItemToArray(self->tests, test);
    else
        cJSON_Delete(test);
    return true;
}

/* This and the functions below are false after printing why. */
static bool record_unused(checking *self) {
    tsr_unused_goldens unused;
    tsr_error err;
    const bool ok = tsr_goldens_find_unused(self->goldens, self->prune, &unused, &err);
    cJSON *list = add_list(self->results, "unused_goldens");
    for (size_t i = 0; i < unused.count; i++) {
        const tsr_unused_golden *golden = &unused.items[i];
        const char *status = !self->prune ? "unused" : golden->kept_because ? "kept" : "removed";
        cJSON *record = add_object(list, NULL);
        add_text(record, "path", golden->path);
        add_text(record, "status", status);
        if (golden->kept_because) add_text(record, "reason", golden->kept_because);
        log_line(self, status, golden->path, golden->kept_because);
    }
    if (!ok) print_error("%s", err.message);
    if (!self->prune || tsr_goldens_all_checked(self->goldens)) return ok;
    print_error(
        "--prune removed nothing: it needs folders as inputs, and all their tests and frames run without an error");
    return false;
}

static bool write_junit(const checking *self) {
    char *xml = junit_text(self->results);
    tsr_error err;
    const bool ok = tsr_junit_finish(self->junit_path, xml, &err);
    free(xml);
    if (!ok) print_error("%s", err.message);
    return ok;
}

static bool write_report(const checking *self) {
    char *json = json_text(self->results);
    tsr_error err;
    const bool ok = tsr_report_finish(self->options.report, json, &err);
    cJSON_free(json);
    if (!ok) print_error("%s", err.message);
    if (ok && !self->is_quiet) print_line(stderr, "Report: %s", tsr_report_path(self->options.report));
    return ok;
}

static void sum_up(checking *self) {
    const size_t *counts = self->counts;
    for (verdict outcome = 0; outcome < VERDICT_COUNT; outcome++)
        add_number(self->results, VERDICTS[outcome].total, (double)counts[outcome]);
    if (!self->is_quiet || counts[VERDICT_FAILED] || counts[VERDICT_ERROR])
        print_line(self->log, "%zu passed, %zu failed%s", counts[VERDICT_PASSED],
                   counts[VERDICT_FAILED] + counts[VERDICT_ERROR],
                   self->options.update ? lasting_text(", %zu updated", counts[VERDICT_UPDATED]) : "");
    if (!self->prune && member(self->results, "unused_goldens")->child)
        print_line(stderr, "To remove the unused goldens, add --prune.");
    if (!counts[VERDICT_FAILED]) return;
    const char *accept = accept_command(self->words, NULL);
    add_text(self->results, "accept", accept);
    print_line(stderr, "To accept the new pictures: %s", accept);
}

static exit_status finish(void *settings) {
    checking *self = settings;
    bool ok = record_unused(self);
    sum_up(self);
    if (self->junit_path) ok &= write_junit(self);
    if (self->report_folder) ok &= write_report(self);
    if (self->prints_json) print_json(self->results);
    if (!ok) return STATUS_TROUBLE;
    return self->counts[VERDICT_FAILED] ? STATUS_DIFFERENT : STATUS_OK;
}

static exit_status run(int count, char **words) {
    checking self = {
        .words = words,
        .options.folder = "golden/",
        .tolerance = tsr_tolerance_defaults(),
        .filters = {lasting_memory((size_t)count, sizeof(char *))},
        .names = {lasting_memory((size_t)count, sizeof(char *))},
        .results = json_object(),
    };
    add_number(self.results, "render_revision", TSR_RENDER_REVISION);
    self.tests = add_list(self.results, "tests");
    const batch_actions actions = {
        .settings = &self,
        .start = start,
        .wants = wants,
        .run = check_job,
        .tell = tell,
        .finish = finish,
    };
    const exit_status status = run_batch(&check_command, &actions, &self.work, count, words);
    tsr_goldens_free(self.goldens);
    tsr_report_free(self.options.report);
    cJSON_Delete(self.results);
    return status;
}

const command check_command = {
    .name = "check",
    .operands = "INPUT...",
    .summary = "Render, and compare with accepted pictures (goldens)",
    .examples = "  tessera check scenes/\n"
                "  tessera check scenes/ --report report/ --junit results.xml\n"
                "  tessera check scenes/ --filter wheel --update\n"
                "  tessera check models/ --size 256x256 --golden tests/pictures/\n",
    .description = "INPUT is as for render, and each is one test. The goldens are laid out as render\n"
                   "lays out a folder. Without a tolerance, a test passes only if every pixel of every\n"
                   "frame is the same.\n",
    .groups = groups,
    .run = run,
};
