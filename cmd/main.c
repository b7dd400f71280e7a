#include "arguments.h"
#include "interrupt.h"
#include "resources.h"
#include "standard_files.h"

#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <tessera/guess.h>

const command *const commands[] = {&render_command,     &check_command,  &diff_command,
                                   &info_command,       &init_command,   &schema_command,
                                   &completion_command, &manual_command, NULL};

const char general_examples[] = "  tessera init\n"
                                "  tessera render scene.json -o picture.png\n"
                                "  tessera render models/ -o thumbs/\n"
                                "  tessera check scenes/ --golden golden/\n"
                                "  tessera diff before.png after.png -o diff.png\n"
                                "  tessera info part.stl\n";

const char exit_status_help[] = "0 if all is well; 1 if pictures differ or a golden is missing;\n"
                                "2 for bad usage, bad input or a failed write.\n";

static void print_help(FILE *stream) {
    fprintf(stream, "Examples:\n%s\nUsage: tessera COMMAND ARGUMENTS...\n\nCommands:\n", general_examples);
    for (const command *const *c = commands; *c; c++)
        fprintf(stream, "  %-12s%s\n", (*c)->name, (*c)->summary);
    fprintf(stream,
            "\n"
            "Options:\n"
            "  -h, --help  Show this help, or after a command, its own\n"
            "  --version   Show the version\n"
            "\n"
            "Exit status: %s",
            exit_status_help);
}

static exit_status run_command(const char *name, int count, char **words) {
    tsr_guess guess = {.wrong = name};
    for (const command *const *c = commands; *c; c++) {
        if (strcmp(name, (*c)->name) == 0) return (*c)->run(count, words);
        tsr_guess_consider(&guess, (*c)->name);
    }
    tsr_guess_consider(&guess, "--help");
    tsr_guess_consider(&guess, "--version");
    print_error("unknown command \"%s\"; %s", name, tsr_guess_advice(&guess));
    return STATUS_TROUBLE;
}

static exit_status run(int count, char **words) {
    if (count < 1) {
        print_help(stderr);
        return STATUS_TROUBLE;
    }
    const bool is_help = strcmp(words[0], "help") == 0;
    if (is_help && count > 1) return run_command(words[1], 1, (char *[]){"--help", NULL});
    if (is_help || is_help_option(words[0]))
        print_help(stdout);
    else if (strcmp(words[0], "--version") == 0)
        puts("tessera " TSR_VERSION);
    else
        return run_command(words[0], count - 1, words + 1);
    return STATUS_OK;
}

/* By default a thread that waits in libgomp spins for milliseconds. On a busy machine that keeps the
 * thread that it waits for off the core, and a thumbnail takes several times as long. libgomp reads this
 * as it starts, so it is linked statically, which lets this run first. */
__attribute__((constructor(101))) static void wait_without_spinning(void) {
    if (!getenv("OMP_WAIT_POLICY")) setenv("GOMP_SPINCOUNT", "3000", false);
}

int main(int argc, char **argv) {
    reserve_standard_files();
    /* Names are read as UTF-8, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    /* A closed pipe and a limit on file size are failed writes like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    guard_resources();
    tidy_up_on_interrupt();
    const exit_status status = run(argc - 1, argv + 1);
    release_guard(status);
    if (fflush(stdout) == 0 && !ferror(stdout)) return (int)status;
    print_error("standard output: cannot write");
    return STATUS_TROUBLE;
}
