#include "record/attached_node.h"

#include <errno.h>
#include <inttypes.h>

#include "base/path.h"
#include "record/profiler.h"
#include "record/snapshot.h"

static const char *trace_name(const struct tt_attached_node *node)
{
    return tt_recorder_format(node->recorder, "node-%" PRId64 ".trace.json", node->pid);
}

static const char *trace_path(const struct tt_attached_node *node)
{
    return tt_recorder_format(node->recorder, "%s/%s", node->recorder->directory, trace_name(node));
}

static void write_trace_event(struct tt_attached_node *node, const json_t *event)
{
    struct tt_str name = tt_str_of(tt_message_text(event, "name"));
    const char *before = node->trace ? ",\n" : "{\"traceEvents\":[\n";
    if (!tt_str_matches(name, "MinorGC,MajorGC,http.*,thread_name"))
        return;
    if (!node->trace && !(node->trace = fopen(trace_path(node), "we"))) {
        tt_fail_errno(node->recorder->err, TT_ERROR_OUTPUT, trace_path(node), errno);
        return;
    }
    node->has_events |= !tt_str_is(name, "thread_name");
    fputs(before, node->trace);
    json_dumpf(event, node->trace, JSON_COMPACT);
}

static void finish_trace(struct tt_attached_node *node)
{
    if (!node->trace)
        return;
    bool is_written = fputs("\n]}\n", node->trace) >= 0 && !ferror(node->trace);
    if (fclose(node->trace) != 0 || !is_written)
        tt_fail_errno(node->recorder->err, TT_ERROR_OUTPUT, trace_path(node), errno);
    else if (!node->has_events)
        remove(trace_path(node));
    else
        tt_manifest_add_file(
            &node->recorder->manifest,
            (struct tt_recorded_file){trace_name(node), "trace", node->pid, .name = node->name});
}

static void add_worker(struct tt_attached_node *node, const json_t *params)
{
    struct tt_recorder *recorder = node->recorder;
    const json_t *info = json_object_get(params, "workerInfo");
    const char *script = tt_base_name(tt_message_text(info, "url"));
    struct tt_attached_thread worker = {
        tt_recorder_format(recorder, "%s", tt_message_text(params, "sessionId")),
        tt_recorder_format(recorder, "%.100s", *script ? script : "worker"),
        strtoll(tt_message_text(info, "workerId"), NULL, 10)};
    if (!TT_PUSH(&node->workers, worker))
        tt_fail_memory(recorder->err);
}

static struct tt_attached_thread *find_worker(const struct tt_attached_node *node,
                                              const char *session)
{
    for (size_t i = node->workers.count; i--;)
        if (strcmp(node->workers.items[i].session, session) == 0)
            return &node->workers.items[i];
    return NULL;
}

static void handle_event(void *context, const char *method, json_t *message)
{
    struct tt_attached_node *node = context;
    const json_t *params = json_object_get(message, "params");
    struct tt_attached_thread *worker;
    if (strcmp(method, "NodeTracing.dataCollected") == 0) {
        const json_t *events = json_object_get(params, "value");
        for (size_t i = 0; i < json_array_size(events); i++)
            write_trace_event(node, json_array_get(events, i));
    } else if (strcmp(method, "NodeWorker.attachedToWorker") == 0) {
        add_worker(node, params);
    } else if (strcmp(method, "NodeWorker.detachedFromWorker") == 0) {
        if ((worker = find_worker(node, tt_message_text(params, "sessionId")))) {
            node->missed_workers += worker->state == TT_THREAD_NEW;
            worker->state = TT_THREAD_GONE;
        }
    } else if (strcmp(method, "NodeRuntime.waitingForDisconnect") == 0) {
        if ((worker = find_worker(node, tt_message_text(message, "worker"))))
            worker->state = TT_THREAD_ENDING;
        else
            node->is_exiting = true;
    }
}

/* Makes a thread that ends wait for us, so that its profile can still be had. */
static bool hold_at_exit(struct tt_target target, struct tt_error *err)
{
    return tt_target_command(target, "NodeRuntime.notifyWhenWaitingForDisconnect",
                             json_pack("{sb}", "enabled", true), err);
}

static struct tt_target worker_target(const struct tt_attached_node *node, size_t index)
{
    return (struct tt_target){node->inspector, .worker = node->workers.items[index].session};
}

/* A main thread that is blocked still gets the message, so there is no need to wait for it. */
static void tell(struct tt_attached_node *node, const char *method, json_t *params)
{
    enum { PATIENCE_NS = 200000000 };
    tt_inspector_command(node->inspector,
                         (struct tt_inspector_call){method, params, .timeout_ns = PATIENCE_NS},
                         &(struct tt_error){0});
}

static void let_worker_go(struct tt_attached_node *node, size_t index)
{
    node->workers.items[index].state = TT_THREAD_GONE;
    tell(node, "NodeWorker.detach",
         json_pack("{ss}", "sessionId", node->workers.items[index].session));
}

/* Events that come during a call may add workers, so those are held by their index. */
static void start_worker(struct tt_attached_node *node, size_t index)
{
    struct tt_error err = {0};
    struct tt_target target = worker_target(node, index);
    bool is_old = index < node->old_workers;
    node->workers.items[index].state = TT_THREAD_PROFILED;
    if (hold_at_exit(target, &err) &&
        (is_old ? tt_profiler_start_late : tt_profiler_start)(node->recorder, target, &err))
        return;
    node->missed_workers++;
    let_worker_go(node, index);
}

static bool save_thread(struct tt_attached_node *node, struct tt_target target, int64_t tid,
                        const char *name, struct tt_error *err)
{
    const char *path =
        tt_recorder_format(node->recorder, "node-%" PRId64 "-%" PRId64, node->pid, tid);
    return tt_profiler_save(node->recorder, target,
                            (struct tt_recorded_file){path, NULL, node->pid, tid, name}, err);
}

static void save_worker(struct tt_attached_node *node, size_t index)
{
    struct tt_error err = {0};
    struct tt_attached_thread worker = node->workers.items[index];
    if (!save_thread(node, worker_target(node, index), worker.tid, worker.name, &err))
        tt_recorder_warn(node->recorder, "Worker thread %" PRId64 " (%s) was not saved: %s.",
                         worker.tid, worker.name, err.message);
    let_worker_go(node, index);
}

static bool identify(struct tt_attached_node *node)
{
    struct tt_recorder *recorder = node->recorder;
    json_t *process = tt_inspector_evaluate(
        node->inspector,
        "({pid: process.pid, script: process.argv[1], node: process.versions.node})",
        recorder->err);
    const char *script = tt_base_name(tt_message_text(process, "script"));
    node->pid = json_integer_value(json_object_get(process, "pid"));
    node->name = tt_recorder_format(recorder, "%s", *script ? script : "node");
    if (node->pid)
        tt_manifest_add_version(&recorder->manifest, "node", tt_message_text(process, "node"));
    json_decref(process);
    return process;
}

bool tt_attached_node_start(struct tt_attached_node *node, struct tt_recorder *recorder,
                            struct tt_inspector *inspector)
{
    struct tt_target main = {inspector};
    struct tt_error *err = recorder->err;
    *node = (struct tt_attached_node){recorder, inspector};
    tt_inspector_on_event(inspector, handle_event, node);
    if (recorder->options->snapshots)
        return identify(node) && hold_at_exit(main, err);
    /* A new worker is not made to wait for us: one that began just as we left would wait forever.
     */
    bool ok =
        identify(node) && hold_at_exit(main, err) &&
        tt_target_command(
            main, "NodeTracing.start",
            json_pack("{s{s[ss]}}", "traceConfig", "includedCategories", "v8", "node.http"), err) &&
        tt_profiler_start_late(recorder, main, err) &&
        tt_target_command(main, "NodeWorker.enable",
                          json_pack("{sb}", "waitForDebuggerOnStart", false), err);
    node->old_workers = node->workers.count;
    return ok;
}

bool tt_attached_node_poll(struct tt_attached_node *node)
{
    if (!tt_inspector_poll(node->inspector, 0))
        return tt_fail(node->recorder->err, TT_ERROR_INPUT,
                       "process %" PRId64
                       " was killed or closed its inspector, so its profile is lost",
                       node->pid);
    for (size_t i = 0, count = node->workers.count; i < count; i++) {
        if (node->workers.items[i].state == TT_THREAD_NEW)
            start_worker(node, i);
        if (node->workers.items[i].state == TT_THREAD_ENDING)
            save_worker(node, i);
    }
    if (node->is_exiting)
        node->recorder->ending = TT_ENDED_BY_PROGRAM;
    return node->recorder->err->code == TT_OK;
}

bool tt_attached_node_take_snapshot(struct tt_attached_node *node)
{
    const char *path = tt_recorder_format(node->recorder, "node-%" PRId64, node->pid);
    return tt_take_snapshot(node->recorder, (struct tt_target){node->inspector},
                            (struct tt_recorded_file){path, NULL, node->pid, 0, node->name});
}

/* The last events come after NodeTracing.tracingComplete, but before the answer to a later call. */
static bool stop_tracing(struct tt_target main, struct tt_error *err)
{
    return tt_target_command(main, "NodeTracing.stop", NULL, err) &&
           tt_target_command(main, "NodeWorker.disable", NULL, err);
}

bool tt_attached_node_stop(struct tt_attached_node *node)
{
    struct tt_target main = {node->inspector};
    bool ok = save_thread(node, main, 0, node->name, node->recorder->err);
    for (size_t i = 0; ok && i < node->workers.count; i++)
        if (node->workers.items[i].state == TT_THREAD_PROFILED ||
            node->workers.items[i].state == TT_THREAD_ENDING)
            save_worker(node, i);
    if (node->missed_workers)
        tt_recorder_warn(
            node->recorder,
            "Not all worker threads have a profile: %zu ended too soon, or did not answer.",
            node->missed_workers);
    return ok && stop_tracing(main, node->recorder->err);
}

/* Node does not end the sessions of worker threads when a connection closes. They would go on being
 * profiled, and at their end wait for us forever. */
void tt_attached_node_release(struct tt_attached_node *node)
{
    if (node->workers.count)
        tell(node, "NodeWorker.disable", NULL);
    for (size_t i = 0; i < node->workers.count; i++)
        if (node->workers.items[i].state != TT_THREAD_GONE)
            let_worker_go(node, i);
    finish_trace(node);
    free(node->workers.items);
}
