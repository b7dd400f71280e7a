#include "interrupt.h"

#include <pthread.h>
#include <signal.h>
#include <tessera/abandon.h>

static sigset_t awaited;

static void unblock(void) {
    pthread_sigmask(SIG_UNBLOCK, &awaited, NULL);
}

static void *await_signal(void *unused) {
    int number;
    if (sigwait(&awaited, &number)) return unused;
    tsr_abandon_files();
    unblock();
    raise(number);
    return unused;
}

void tidy_up_on_interrupt(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    sigemptyset(&awaited);
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
        /* One that is ignored, as under nohup, stays so. */
        struct sigaction action;
        if (sigaction(SIGNALS[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&awaited, SIGNALS[i]);
    }
    /* A child process has no such thread, and would outlive a Ctrl-C. */
    pthread_atfork(NULL, NULL, unblock);
    pthread_t thread;
    pthread_sigmask(SIG_BLOCK, &awaited, NULL);
    if (pthread_create(&thread, NULL, await_signal, NULL))
        unblock();
    else
        pthread_detach(thread);
}
