#define _GNU_SOURCE /* NOLINT(*-reserved-identifier,cert-dcl*): for sched_getaffinity() */

#include "base/parallel.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MOST_THREADS = 64 };

size_t tt_processors(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

/* A new thread inherits the mask. Its own faults stay open, so that a sanitizer can report them. */
static void block_outside_signals(sigset_t *before)
{
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_BLOCK, &blocked, before);
}

/* The default stack is too small with musl, and wastes address space with glibc. */
bool tt_thread_start(pthread_t *thread, void *(*run)(void *context), void *context)
{
    enum { STACK_BYTES = 2 << 20 };
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t before;
    block_outside_signals(&before);
    bool started = pthread_create(thread, &attributes, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

struct queue {
    bool (*work)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
};

static void *work_through(void *context)
{
    struct queue *queue = context;
    for (size_t index; (index = atomic_fetch_add(&queue->next, 1)) < queue->count;)
        if (!queue->work(queue->context, index))
            atomic_store(&queue->next, queue->count);
    return NULL;
}

void tt_parallel_for(size_t jobs, size_t count, bool (*work)(void *context, size_t index),
                     void *context)
{
    struct queue queue = {work, context, count, 0};
    pthread_t threads[MOST_THREADS];
    size_t started = 0;
    while (started + 1 < jobs && started + 1 < count && started < MOST_THREADS &&
           tt_thread_start(&threads[started], work_through, &queue))
        started++;
    work_through(&queue);
    while (started)
        pthread_join(threads[--started], NULL);
}
