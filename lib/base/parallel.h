/* Independent pieces of work, shared among threads. */
#ifndef TT_BASE_PARALLEL_H
#define TT_BASE_PARALLEL_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* How many processors this process may run on. */
size_t tt_processors(void);

/* False if the system has no thread to give. The thread takes no signal from outside, so a handler
 * runs on the main thread, and never twice at once. */
bool tt_thread_start(pthread_t *thread, void *(*run)(void *context), void *context);

/* Calls `work` for each index below `count`, on at most `jobs` threads, the caller's among them.
 * Calls start in order, and no more start once one has returned false. */
void tt_parallel_for(size_t jobs, size_t count, bool (*work)(void *context, size_t index),
                     void *context);

#endif
