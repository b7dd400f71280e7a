#include "diff_results.h"
#include "machine.h"
#include "tolerance.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <tessera/paths.h>

typedef struct diffing {
    tsr_compare_options compare;
    const char *output;
    bool as_json;
} diffing;

typedef enum metric { METRIC_PSNR, METRIC_SSIM, METRIC_FLIP, METRIC_COUNT } metric;

static const char *metric_name(int which) {
    static const char *const names[METRIC_COUNT] = {"psnr", "ssim", "flip"};
    return names[which];
}

static bool add_metric(void *settings, argument given) {
    tsr_compare_options *compare = &((diffing *)settings)->compare;
    int which;
    if (!choose(given, &which)) return false;
    compare->wants_ssim |= which == METRIC_SSIM;
    compare->wants_flip |= which == METRIC_FLIP;
    return true;
}

static const option options[] = {
    {"--output", "OUT", "The diff image; for folders, a folder of them", set_text, "-o",
     .field = offsetof(diffing, output)},
    {"--metric", "NAME", "Also measure ssim or flip; may be repeated", add_metric, .choice_name = metric_name,
     .choice_count = METRIC_COUNT},
    {"--json", NULL, "Print the result as JSON", set_flag, .field = offsetof(diffing, as_json)},
    {0},
};

static const option_group groups[] = {
    {"Results", options},
    {"Tolerances", tolerance_options, offsetof(diffing, compare.tolerance)},
    {"Machine", machine_options, offsetof(diffing, compare.work)},
    {0},
};

static exit_status give_up(const char *message) {
    print_error("%s", message);
    return STATUS_TROUBLE;
}

static exit_status diff_files(const diffing *self, const char *const paths[2]) {
    if (self->output && (tsr_is_folder(self->output) || self->output[strlen(self->output) - 1] == '/'))
        return give_up(lasting_text("-o %s: two images give one diff image; name a file, such as diff.png",
                                    self->output));
    const bool is_piped = self->output && tsr_is_standard_output(self->output);
    if (is_piped && self->as_json) return give_up("--json and the diff image cannot share standard output");
    tsr_comparison result;
    tsr_error err;
    if (!tsr_diff_files(paths, self->output, &self->compare, &result, &err)) return give_up(err.message);
    if (self->as_json)
        print_pair_as_json(&result);
    else
        print_pair(is_piped ? stderr : stdout, &result, &self->compare.tolerance);
    return result.failures ? STATUS_DIFFERENT : STATUS_OK;
}

static bool names_one_image(const char *path) {
    const char *dot = strrchr(path, '.');
    return tsr_is_standard_output(path) || (dot && strcmp(dot, ".png") == 0 && !tsr_is_folder(path));
}

static exit_status diff_folders(const diffing *self, const char *const folders[2]) {
    if (self->output && names_one_image(self->output))
        return give_up(lasting_text("-o %s: two folders give many diff images; name a folder, such as diffs/",
                                    self->output));
    tsr_folder_diff diff;
    tsr_error err;
    const exit_status status = tsr_diff_folders(folders, self->output, &self->compare, &diff, &err)
                                   ? print_folders(&diff, folders, &self->compare.tolerance, self->as_json)
                                   : give_up(err.message);
    tsr_folder_diff_free(&diff);
    return status;
}

static exit_status diff_paths(const diffing *self, const char *const paths[2]) {
    if (!strcmp(paths[0], "-") && !strcmp(paths[1], "-"))
        return give_up("only one image can come from standard input");
    bool are_folders[2] = {0};
    for (int side = 0; side < 2; side++) {
        if (strcmp(paths[side], "-") == 0) continue;
        struct stat status;
        if (stat(paths[side], &status))
            return give_up(lasting_text("%s: cannot read: %s", paths[side], strerror(errno)));
        are_folders[side] = S_ISDIR(status.st_mode);
    }
    if (are_folders[0] != are_folders[1])
        return give_up(lasting_text("%s is a folder, but %s is not; expected two images or two folders",
                                    paths[are_folders[1]], paths[are_folders[0]]));
    return are_folders[0] ? diff_folders(self, paths) : diff_files(self, paths);
}

static exit_status run(int count, char **words) {
    diffing self = {tsr_compare_defaults()};
    operand_list paths;
    exit_status status;
    if (!read_arguments(&diff_command, &self, count, words, &paths, &status)) return status;
    if (paths.count != 2)
        return give_up(lasting_text(
            "diff needs two images or two folders, not %zu; a diff image is named with -o", paths.count));
    return diff_paths(&self, paths.items);
}

const command diff_command = {
    .name = "diff",
    .operands = "A B",
    .summary = "Compare two images, or two folders of them",
    .examples = "  tessera diff before.png after.png -o diff.png\n"
                "  tessera diff before.png after.png --metric flip --json\n"
                "  tessera diff golden/ out/ --max-difference 2 --max-pixels 100 -o diffs/\n",
    .description = "Reads PNG, APNG, JPEG, WebP, BMP and TGA, also from a pipe or -. With no tolerance,\n"
                   "every pixel must be the same, alpha included. Every tolerance given must hold.\n",
    .groups = groups,
    .run = run,
};
