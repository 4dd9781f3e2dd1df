/* Ends the processes of a Node command so that each saves its profile. */
#include <signal.h>
#include <unistd.h>

#include "record/node.h"
#include "record/open_inspector.h"

enum {
    STEP_NS = 5000000,
    /* Without the preload's listener the signal would have ended it at once, so the wait is short.
     */
    BUSY_SECONDS = 1,
    SAVE_SECONDS = 60,
};

struct process {
    pid_t pid;
    int signal; /* that it has been sent */
    int64_t asked_at;
    bool was_interrupted;
};

typedef TT_VECTOR(struct process) processes;

/* Ctrl-C has reached our own process group already, and a second signal might cut its shutdown
 * short. */
static int ask_to_end(struct tt_recorder *recorder, pid_t pid)
{
    recorder->program.was_signalled |= !recorder->program.has_ended;
    if (recorder->is_interrupted_by_terminal && getpgid(pid) == getpgrp())
        return SIGINT;
    kill(pid, SIGTERM);
    return SIGTERM;
}

/* The inspector answers even while JavaScript loops. Its port closes with the process. */
static void save_through_inspector(struct tt_recorder *recorder, struct process *process)
{
    struct tt_error err = {0};
    struct tt_opened_inspector opened;
    struct tt_inspector *inspector = tt_open_inspector(process->pid, &opened, &err);
    process->was_interrupted = true;
    /* The second call waits for the GC's events, which are delivered once the first has returned.
     */
    for (int call = 0; inspector && call < 2; call++)
        json_decref(
            tt_inspector_evaluate(inspector, "process[Symbol.for('trace-tool')](0), 0", &err));
    tt_inspector_free(inspector);
    if (!inspector && tt_node_stage_of(recorder, process->pid) == TT_NODE_RUNNING)
        tt_recorder_say(recorder, "Process %ld does not answer, as in a call that blocks.",
                        (long)process->pid);
}

/* Whether to go on waiting for a process that has been asked to end. */
static bool attend(struct tt_recorder *recorder, struct process *process)
{
    int64_t waited = tt_now() - process->asked_at;
    enum tt_node_stage stage = tt_node_stage_of(recorder, process->pid);
    if (stage == TT_NODE_SAVING)
        return waited < TT_SECONDS(SAVE_SECONDS);
    if (stage == TT_NODE_RUNNING && !process->was_interrupted) {
        bool is_overdue = waited >= TT_STOP_DEADLINE;
        if (!is_overdue && (waited < TT_SECONDS(BUSY_SECONDS) ||
                            tt_node_listens_for(recorder, process->pid, process->signal)))
            return true;
        if (is_overdue)
            tt_recorder_say(recorder, "Process %ld has not ended, so it is saved and killed.",
                            (long)process->pid);
        save_through_inspector(recorder, process);
        if (is_overdue || tt_node_stage_of(recorder, process->pid) == TT_NODE_SAVED)
            kill(process->pid, is_overdue ? SIGKILL : process->signal);
        return true;
    }
    return stage != TT_NODE_UNKNOWN && waited < TT_STOP_DEADLINE;
}

static void await_ends(struct tt_recorder *recorder, processes *asked)
{
    tt_pids live = {0};
    bool is_waiting = asked->count;
    for (; is_waiting; tt_sleep(is_waiting ? STEP_NS : 0)) {
        is_waiting = false;
        live.count = 0;
        tt_list_started(&recorder->inherited, &live);
        for (size_t i = 0; i < asked->count; i++)
            if (tt_pids_contain(&live, asked->items[i].pid))
                is_waiting |= attend(recorder, &asked->items[i]);
    }
    free(live.items);
}

static bool was_asked(const processes *asked, pid_t pid)
{
    for (size_t i = 0; i < asked->count; i++)
        if (asked->items[i].pid == pid)
            return true;
    return false;
}

static void end_descendants(struct tt_recorder *recorder, processes *asked, bool launchers_too)
{
    tt_pids pids = {0};
    bool ok = tt_list_started(&recorder->inherited, &pids);
    for (size_t i = 0; ok && i < pids.count; i++) {
        pid_t pid = pids.items[i];
        if (was_asked(asked, pid) || (!launchers_too && tt_node_is_launcher(recorder, pid)))
            continue;
        struct process process = {pid, ask_to_end(recorder, pid), tt_now()};
        ok = TT_PUSH(asked, process);
    }
    if (!ok)
        tt_fail_memory(recorder->err);
    free(pids.items);
    await_ends(recorder, asked);
}

/* A launcher passes a signal on, and the app would get it twice. So launchers come second, with
 * whatever has been started meanwhile. */
void tt_node_end_processes(struct tt_recorder *recorder)
{
    processes asked = {0};
    tt_child_wait(&recorder->program, 0);
    end_descendants(recorder, &asked, false);
    end_descendants(recorder, &asked, true);
    free(asked.items);
    /* Without /proc, the program is the one process that is known. */
    if (!tt_child_wait(&recorder->program, 0) && !recorder->program.was_signalled)
        tt_child_signal(&recorder->program, SIGTERM);
    tt_child_wait(&recorder->program, TT_STOP_DEADLINE);
}
