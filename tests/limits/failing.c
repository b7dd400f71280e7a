/* The linker sends the library's calls to the __wrap_ functions. Arenas are wrapped too, since few of
 * their calls reach the system's allocator. */
#include "limits/failing.h"

#include "base/arena.h"
#include "base/budget.h"
#include "support/support.h"

#include <cJSON.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEEPEST_CHAIN = 12, CHAIN_SLOTS = 1 << 20, TRIES = 2, PROBED_FILES = 64, SECONDS = 60 };
enum { PASSED, FAULTY, NEVER_FAILED };

static enum { OFF, FORKING, COUNTING } mode;
static pid_t tested; /* Assimp's child is left alone */
static atomic_int countdown, json_blocks;
static bool has_failed;
static int allocations, faults;
static void *chain[DEEPEST_CHAIN];
static int chain_length;

static bool is_chain_new(void) {
    static uint8_t tries[CHAIN_SLOTS];
    uint64_t hash = 0;
    for (int i = 0; i < chain_length; i++)
        hash = (hash + (uintptr_t)chain[i]) * 0x9e3779b97f4a7c15u;
    uint8_t *count = &tries[(hash >> 32) % CHAIN_SLOTS];
    return getenv("TESSERA_EVERY_ALLOCATION") || (*count < TRIES && ++*count);
}

/* addr2line names the addresses. */
static void print_chain(void) {
    backtrace_symbols_fd(chain, chain_length, STDERR_FILENO);
}

static void on_crash(int number) {
    print_chain();
    raise(number);
}

/* 0 in the child. The parent waits for it, and gets 1 more than its verdict. */
static int branch(void) {
    const pid_t child = fork();
    if (child == 0) {
        /* cmocka's own handlers would go on to the next test. */
        static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM};
        for (size_t i = 0; i < TSR_COUNT_OF(SIGNALS); i++)
            sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_RESETHAND},
                      NULL);
        alarm(SECONDS);
        tested = getpid();
        return 0;
    }
    int status = -1;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status)) fprintf(stderr, "ended by signal %d\n\n", WTERMSIG(status));
    const int verdict = WIFEXITED(status) ? WEXITSTATUS(status) : FAULTY;
    faults += verdict != PASSED && verdict != NEVER_FAILED;
    return 1 + verdict;
}

static bool should_fail(void) {
    allocations++;
    if (mode == OFF || getpid() != tested || (mode == COUNTING && --countdown != 0)) return false;
    chain_length = backtrace(chain, DEEPEST_CHAIN);
    if (mode == FORKING && (!is_chain_new() || branch())) return false;
    mode = OFF;
    has_failed = true;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define WRAP(type, name, ...)                                                                                \
    type __real_##name(__VA_ARGS__);                                                                         \
    type __wrap_##name(__VA_ARGS__);                                                                         \
    type __wrap_##name(__VA_ARGS__)

WRAP(int, posix_memalign, void **block, size_t alignment, size_t size) {
    return should_fail() ? ENOMEM : __real_posix_memalign(block, alignment, size);
}

WRAP(void *, tsearch, const void *key, void **root, int (*compare)(const void *, const void *)) {
    return should_fail() ? NULL : __real_tsearch(key, root, compare);
}

WRAP(void *, tsr_arena_adopt, tsr_arena *arena, void *block) {
    if (!should_fail()) return __real_tsr_arena_adopt(arena, block);
    tsr_free(block);
    return NULL;
}

WRAP(void *, tsr_arena_alloc, tsr_arena *arena, size_t count, size_t item_size) {
    return should_fail() ? NULL : __real_tsr_arena_alloc(arena, count, item_size);
}

WRAP(char *, tsr_arena_text, tsr_arena *arena, const char *text) {
    return should_fail() ? NULL : __real_tsr_arena_text(arena, text);
}

char *__wrap_tsr_arena_format(tsr_arena *arena, const char *format, ...) TSR_PRINTF(2);
char *__wrap_tsr_arena_format(tsr_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0) abort();
    va_end(arguments);
    char *kept = tsr_arena_text(arena, text);
    free(text);
    return kept;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void *allocate_json(size_t size) {
    if (should_fail()) return NULL;
    json_blocks++;
    return malloc(size);
}

static void free_json(void *block) {
    json_blocks -= block != NULL;
    free(block);
}

typedef struct baseline {
    uint64_t result;
    int64_t held;
    int json_blocks, files;
} baseline;

static baseline measure(uint64_t result) {
    baseline now = {result, tsr_budget_held(), json_blocks};
    for (int file = 0; file < PROBED_FILES; file++)
        now.files += fcntl(file, F_GETFD) >= 0;
    return now;
}

static baseline run_unharmed(fallible_work *work, const char *subject) {
    cJSON_InitHooks(&(cJSON_Hooks){allocate_json, free_json});
    tested = getpid();
    allocations = faults = 0;
    uint64_t result = 0;
    tsr_error err;
    if (!work(subject, &result, &err)) fail_msg("%s", err.message);
    assert_true(allocations > 0);
    return measure(result);
}

static _Noreturn void leave(int verdict) {
#ifdef WITH_COVERAGE
    extern void __gcov_dump(void);
    __gcov_dump();
#endif
    _exit(verdict);
}

/* Returns only in a process where nothing failed. */
static void run_and_judge(fallible_work *work, const char *subject, baseline usual) {
    uint64_t result = 0;
    tsr_error err = {0};
    const bool ok = work(subject, &result, &err);
    mode = OFF;
    if (!has_failed) return;
    const baseline now = measure(result);
    const char *fault = now.held != usual.held || now.json_blocks != usual.json_blocks ? "memory leaks"
                        : now.files != usual.files                                     ? "a file stays open"
                        : ok && result != usual.result ? "it succeeds with another result"
                        : !ok && (err.status != TSR_ERR_MEMORY || !strstr(err.message, "memory"))
                            ? "the error is not about memory"
                            : NULL;
    if (fault) {
        fprintf(stderr, "%s: %s (%s) after a failure in:\n", subject, fault, err.message);
        print_chain();
    }
    leave(fault ? FAULTY : PASSED);
}

void fail_each_allocation(fallible_work *work, const char *subject) {
    const baseline usual = run_unharmed(work, subject);
    mode = FORKING;
    run_and_judge(work, subject, usual);
    assert_int_equal(faults, 0);
}

void fail_each_allocation_afresh(fallible_work *work, const char *subject) {
    const baseline usual = run_unharmed(work, subject);
    const int count = allocations;
    for (int i = 1; i <= count; i++) {
        if (branch()) continue;
        mode = COUNTING;
        countdown = i;
        run_and_judge(work, subject, usual);
        leave(NEVER_FAILED);
    }
    assert_int_equal(faults, 0);
}
