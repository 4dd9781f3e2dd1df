#include "base/parallel.h"

#include <signal.h>

#include "testing/testing.h"

static void *read_mask(void *mask)
{
    pthread_sigmask(SIG_BLOCK, NULL, mask);
    return NULL;
}

START_TEST(a_new_thread_leaves_signals_to_its_starter_but_takes_its_own_faults)
{
    sigset_t before, inside, after;
    sigemptyset(&before);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_t thread;
    ck_assert(tt_thread_start(&thread, read_mask, &inside));
    pthread_join(thread, NULL);
    read_mask(&after);
    ck_assert(sigismember(&inside, SIGINT) && sigismember(&inside, SIGXCPU));
    ck_assert(!sigismember(&inside, SIGSEGV));
    ck_assert(!sigismember(&after, SIGINT));
}
END_TEST

TT_RUN_TESTS(a_new_thread_leaves_signals_to_its_starter_but_takes_its_own_faults)
