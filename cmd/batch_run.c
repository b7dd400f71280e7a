/* Small inputs run side by side, a thread each, and the others in turn with every thread. Either way
 * their results are told in the order of the inputs. */
#include "batch_shares.h"
#include "progress.h"

#include <malloc.h>
#include <math.h>
#include <omp.h>
#include <stdatomic.h>
#include <string.h>

/* What one thread may take on: little enough memory for every core to, and little enough time that
 * the last input keeps no one waiting. */
enum { SMALL_BYTES = 16 << 20, SMALL_FRAME_PIXELS = 1 << 22, SMALL_JOB_PIXELS = 1 << 23 };

typedef struct task {
    const share *share;
    struct runner *runner;
    int expected, rendered, skipped; /* frames, as the progress has them */
    bool is_done;
    cJSON *record; /* NULL if the shard has none of its frames */
} task;

typedef struct runner {
    const batch *work;
    const batch_actions *actions;
    task *tasks;
    size_t count;
    atomic_bool is_stopped;
    /* Under the lock `telling`, as printing is. */
    size_t told;
    bool any_failed;
    progress progress;
} runner;

static size_t index_of(const task *t) {
    return (size_t)(t->share->input - t->runner->work->inputs.items);
}

/* Gives the number of frames expected. */
static int64_t list_tasks(runner *run) {
    const share *shares = list_shares(run->work, run->actions, &run->count);
    run->tasks = lasting_memory(run->count, sizeof *run->tasks);
    int64_t frames = 0;
    for (size_t i = 0; i < run->count; i++) {
        run->tasks[i] = (task){&shares[i], run, shares[i].frames};
        frames += shares[i].frames;
    }
    return frames;
}

static void set_counts(task *t, int expected, int rendered, int skipped) {
    progress *shown = &t->runner->progress;
#pragma omp critical(telling)
    {
        shown->expected += expected - t->expected;
        shown->rendered += rendered - t->rendered;
        shown->skipped += skipped - t->skipped;
        progress_show(shown);
    }
    t->expected = expected;
    t->rendered = rendered;
    t->skipped = skipped;
}

static void count_frames(const tsr_tally *tally) {
    task *t = tally->context;
    set_counts(t, t->expected, tally->rendered, tally->skipped);
}

static void warn_of_blanks(cJSON *warnings, const tsr_job *job) {
    const tsr_tally *tally = job->tally;
    char frames[64] = "";
    if (tally->blank > 1)
        snprintf(frames, sizeof frames, " in %d frames, first frame %d", tally->blank, tally->first_blank);
    else if (tsr_scene_frame_count(job->scene) > 1)
        snprintf(frames, sizeof frames, " in frame %d", tally->first_blank);
    const char *view = job->input->view;
    add_formatted(warnings, NULL, "%s: nothing is visible%s%s%s: %s", job->input->path, view ? " from " : "",
                  view ? view : "", frames, tally->blank_reason);
}

static bool run_scene(task *t, const tsr_scene *scene, int threads, tsr_error *err) {
    const batch *work = t->runner->work;
    const batch_actions *actions = t->runner->actions;
    cJSON *warnings = add_list(t->record, "warnings");
    for (size_t i = 0; i < tsr_scene_warning_count(scene); i++)
        add_text(warnings, NULL, tsr_scene_warning(scene, i));

    tsr_tally tally = {.on_change = count_frames, .context = t};
    tsr_job job = {
        .input = t->share->input, .scene = scene, .render = {threads, work->render.isa}, .tally = &tally};
    if (!tsr_job_choose_frames(&job, work->frames, err)) return false;
    if (!t->share->is_whole) tsr_job_keep_shard(&job, work->shard, t->share->place);
    set_counts(t, job.frame_count, 0, 0);
    if (!job.frame_count) {
        cJSON_Delete(t->record);
        t->record = NULL;
        return true;
    }
    const bool ok = actions->run(actions->settings, &job, t->record, err);
    if (tally.blank) warn_of_blanks(warnings, &job);
    return ok;
}

static void tell(runner *run, task *t) {
    const cJSON *warning;
    cJSON_ArrayForEach(warning, member(t->record, "warnings"))
        print_error("warning: %s", warning->valuestring);
    if (is_error(t->record)) print_error("%s", text_of(t->record, "message"));
    run->any_failed |= is_error(t->record);
    if (!run->actions->tell(run->actions->settings, t->record)) run->is_stopped = true;
}

static void tell_finished(runner *run) {
    for (; run->told < run->count && run->tasks[run->told].is_done; run->told++) {
        progress_hide(&run->progress);
        task *t = &run->tasks[run->told];
        if (t->record) tell(run, t);
        tsr_inputs_release(&run->work->inputs, index_of(t) + 1);
    }
    progress_show(&run->progress);
}

static void run_task(task *t, int threads) {
    if (t->runner->is_stopped) return;
    const double start = omp_get_wtime();
    t->record = json_object();
    add_text(t->record, "name", t->share->input->name);
    add_text(t->record, "input", t->share->input->path);
    if (t->share->input->view) add_text(t->record, "view", t->share->input->view);

    tsr_load_options load = t->runner->work->inputs.load;
    load.threads = threads;
    load.loan.user = index_of(t);
    tsr_error err;
    tsr_scene *scene = tsr_input_load(t->share->input, &load, &err);
    if (!scene || !run_scene(t, scene, threads, &err)) {
        add_text(t->record, "status", "error");
        add_text(t->record, "message", err.message);
        set_counts(t, t->rendered + t->skipped, t->rendered, t->skipped);
    }
    tsr_scene_free(scene);
    if (t->record) add_number(t->record, "seconds", round((omp_get_wtime() - start) * 1000) / 1000);
#pragma omp critical(telling)
    {
        t->is_done = true;
        tell_finished(t->runner);
    }
}

static bool is_small(const task *t) {
    const tsr_outline *outline = &t->share->input->outline;
    return outline->frames && outline->bytes <= SMALL_BYTES && outline->pixels <= SMALL_FRAME_PIXELS &&
           outline->pixels * t->expected <= SMALL_JOB_PIXELS;
}

/* Memory handed back to the system after each input costs the next a fifth of its time in page faults. */
static void keep_freed_memory(void) {
    enum { KEPT_BYTES = 32 << 20 };
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
}

/* Runs the task at `first`, or all the small ones from there on, and gives how many that was. */
static size_t run_from(runner *run, size_t first) {
    const int threads = run->work->render.threads;
    size_t end = first;
    while (!run->work->runs_in_turn && end < run->count && is_small(&run->tasks[end]))
        end++;
    const size_t count = end - first;
    if (count < 2 || 2 * count < (size_t)threads) {
        run_task(&run->tasks[first], threads);
        return 1;
    }
    keep_freed_memory();
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t i = first; i < end; i++)
        run_task(&run->tasks[i], 1);
    return count;
}

bool run_inputs(const batch *work, const batch_actions *actions) {
    runner run = {work, actions};
    run.progress = progress_start(list_tasks(&run), work->is_quiet);
    for (size_t next = 0; next < run.count;)
        next += run_from(&run, next);
    progress_hide(&run.progress);
    return !run.any_failed;
}

bool is_error(const cJSON *record) {
    return strcmp(text_of(record, "status"), "error") == 0;
}
