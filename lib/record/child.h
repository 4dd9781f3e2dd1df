/* Child processes, and those that they start. Finding the latter takes Linux's /proc. */
#ifndef TT_RECORD_CHILD_H
#define TT_RECORD_CHILD_H

#include <sys/types.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/vector.h"

struct tt_child_options {
    const char *const *argv;        /* ends with NULL; the program is looked for on the PATH */
    const char *const *environment; /* NAME=VALUE, on top of our own; ends with NULL, or is NULL */
    int extra[2];                   /* descriptors that it gets as 3 and 4, or 0 */
    bool is_apart; /* in a process group of its own, which Ctrl-C does not reach, and with no input
                    */
    bool is_quiet; /* its output is dropped */
    const char *log; /* a file that gets its output instead, or NULL */
};

/* Zero has not been started. */
struct tt_child {
    pid_t pid;
    bool has_ended;
    bool was_signalled; /* by us, so that how it ended is no failure of its own */
    int status;         /* as waitpid() gives it */
    int64_t cpu_ns, peak_bytes;
};

/* The child gets the signal dispositions of a fresh process. */
bool tt_child_start(struct tt_child *child, const struct tt_child_options *options,
                    struct tt_error *err);

/* Whether it has ended, or does within `timeout_ns`. */
bool tt_child_wait(struct tt_child *child, int64_t timeout_ns);

/* Sends a signal to the child and to all its descendants. */
void tt_child_signal(struct tt_child *child, int signal);

typedef TT_VECTOR(pid_t) tt_pids;

bool tt_pids_contain(const tt_pids *pids, pid_t pid);

/* As tt_child_signal(), but not to the descendants in `except` and theirs. */
void tt_child_signal_except(struct tt_child *child, const tt_pids *except, int signal);

/* Appends the live descendants of a process, parents first. False when memory runs out. */
bool tt_list_descendants(pid_t ancestor, tt_pids *pids);

/* Makes a process whose parent has ended our child, so that it still counts as a descendant. Lists
 * those that we have already: a shell that replaces itself with us passes on its own, such as the
 * tee of `> >(tee log)`. False when memory runs out. */
bool tt_adopt_orphans(tt_pids *inherited);

/* Appends our live descendants, but for the inherited ones and theirs. */
bool tt_list_started(const tt_pids *inherited, tt_pids *pids);

/* Ends those processes: with SIGTERM, and after `timeout_ns` with SIGKILL. The CPU time of the
 * orphans among them is added to `program`. */
void tt_end_started(const tt_pids *inherited, struct tt_child *program, int64_t timeout_ns);

#endif
