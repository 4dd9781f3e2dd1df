#include "record/workerd/server.h"

#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/profiler.h"
#include "record/snapshot.h"
#include "record/workerd/worker_scripts.h"

#define USER_PREFIX "core:user:"

/* workerd writes its trace every 5 s, so after this long it has written all that came before. */
#define FLUSH_WAIT (TT_SECONDS(11) / 2)

enum { WAIT_STEP_NS = 2000000, STUCK_SECONDS = 10 };

/* workerd tells only the port. Without /proc, both loopback addresses are tried. */
struct tt_address tt_server_address(const struct tt_server *server, uint16_t port)
{
    struct tt_address address = {"localhost", port};
    tt_addresses all = {0};
    tt_list_listeners(server->process.pid, &all);
    for (size_t i = all.count; i-- > 0;)
        if (all.items[i].port == port)
            address = all.items[i];
    free(all.items);
    return address;
}

static bool is_alive(struct tt_server *server)
{
    return server->process.pid && !tt_child_wait(&server->process, 0) &&
           kill(server->process.pid, 0) == 0;
}

static bool ends_after(struct tt_server *server, int signal)
{
    if (is_alive(server))
        kill(server->process.pid, signal);
    for (int64_t deadline = tt_now() + FLUSH_WAIT; is_alive(server) && tt_now() < deadline;)
        tt_sleep(WAIT_STEP_NS);
    return !is_alive(server);
}

static bool is_users(const struct tt_server *server, const char *name)
{
    struct tt_str text = tt_str_of(name);
    return !server->is_miniflare ||
           (tt_str_starts_with(text, USER_PREFIX) &&
            !tt_str_matches(text, USER_PREFIX "miniflare-*," USER_PREFIX "__*__"));
}

static const char *short_name(const struct tt_profiled_worker *worker)
{
    bool has_prefix = tt_str_starts_with(tt_str_of(worker->name), USER_PREFIX);
    return worker->name + (has_prefix ? strlen(USER_PREFIX) : 0);
}

static bool is_known(const struct tt_server *server, const char *name)
{
    for (size_t i = 0; i < server->workers.count; i++)
        if (strcmp(server->workers.items[i].name, name) == 0)
            return true;
    return false;
}

/* workerd may crash, and lose the end of its trace, if SIGTERM comes while it closes a session. */
static void disconnect(struct tt_profiled_worker *worker)
{
    if (worker->inspector)
        tt_inspector_end_session(worker->inspector, TT_SECONDS(2));
    tt_inspector_free(worker->inspector);
    worker->inspector = NULL;
}

static void start_profile(struct tt_recorder *recorder, const struct tt_server *server,
                          struct tt_profiled_worker *worker, const char *path)
{
    struct tt_worker_scripts scripts = {server->script_versions, worker->renamed, server->config,
                                        server->listens};
    struct tt_error err = {0};
    worker->inspector = tt_inspector_connect(server->inspector, path, &err);
    if (worker->inspector && recorder->options->snapshots)
        return;
    if (worker->inspector &&
        tt_prepare_worker_scripts(recorder, worker->inspector, scripts, &err) &&
        tt_profiler_start(recorder, (struct tt_target){worker->inspector}, &err))
        return;
    tt_recorder_warn(recorder, "The Worker '%s' is not being profiled: %s.", short_name(worker),
                     err.message);
    disconnect(worker);
}

void tt_server_find_workers(struct tt_recorder *recorder, struct tt_server *server)
{
    json_t *targets = server->inspector.port && is_alive(server)
                          ? tt_inspector_targets(server->inspector, &(struct tt_error){0})
                          : NULL;
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *target = json_array_get(targets, i);
        const char *name = tt_message_text(target, "id"), *path = tt_inspector_target_path(target);
        if (!path || !is_users(server, name) || is_known(server, name))
            continue;
        struct tt_profiled_worker worker = {tt_recorder_format(recorder, "%s", name),
                                            .renamed = json_object()};
        if (!worker.renamed || !TT_PUSH(&server->workers, worker)) {
            json_decref(worker.renamed);
            tt_fail_memory(recorder->err);
            break;
        }
        start_profile(recorder, server, &TT_LAST(&server->workers), path);
    }
    json_decref(targets);
}

void tt_server_poll(struct tt_recorder *recorder, struct tt_server *server)
{
    for (size_t i = 0; i < server->workers.count; i++) {
        struct tt_profiled_worker *worker = &server->workers.items[i];
        if (!worker->inspector || tt_inspector_poll(worker->inspector, 0))
            continue;
        tt_recorder_warn(
            recorder,
            "The profile of the Worker '%s' was lost, because workerd ended or another "
            "client connected to its inspector.",
            short_name(worker));
        disconnect(worker);
    }
}

/* Such as "workerd.shop". A number keeps apart the names that had to be changed. */
static const char *file_name(struct tt_recorder *recorder, const struct tt_server *server,
                             size_t index)
{
    const char *name = short_name(&server->workers.items[index]);
    char safe[64] = "";
    for (size_t i = 0; name[i] && i + 1 < sizeof safe; i++)
        safe[i] = (char)(isalnum((unsigned char)name[i]) || name[i] == '-' ? name[i] : '_');
    return *safe && strcmp(safe, name) == 0
               ? tt_recorder_format(recorder, "%s.%s", server->name, safe)
               : tt_recorder_format(recorder, "%s.%s.%zu", server->name, safe, index + 1);
}

/* All Workers share a thread, and the inspector answers only between their turns. */
static bool is_stuck(const struct tt_server *server)
{
    struct tt_inspector_call call = {"Runtime.getIsolateId",
                                     .timeout_ns = TT_SECONDS(STUCK_SECONDS)};
    for (size_t i = 0; i < server->workers.count; i++) {
        struct tt_inspector *inspector = server->workers.items[i].inspector;
        if (inspector)
            return !tt_inspector_command(inspector, call, &(struct tt_error){0}) &&
                   tt_inspector_poll(inspector, 0);
    }
    return false;
}

void tt_server_save_profiles(struct tt_recorder *recorder, struct tt_server *server)
{
    if (is_stuck(server)) {
        tt_recorder_warn(recorder,
                         "A Worker ran for %d s without yielding, so workerd was killed and "
                         "its profiles were lost. The trace has the unfinished request.",
                         STUCK_SECONDS);
        ends_after(server, SIGKILL);
        for (size_t i = 0; i < server->workers.count; i++)
            disconnect(&server->workers.items[i]);
    }
    tt_server_poll(recorder, server);
    for (size_t i = 0; i < server->workers.count; i++) {
        struct tt_profiled_worker *worker = &server->workers.items[i];
        struct tt_recorded_file file = {file_name(recorder, server, i), .pid = server->process.pid,
                                        .worker = worker->name};
        struct tt_error err = {0};
        if (worker->inspector && !recorder->options->snapshots &&
            !tt_profiler_save_renamed(recorder, (struct tt_target){worker->inspector}, file,
                                      worker->renamed, &err))
            tt_recorder_warn(recorder, "The profile of the Worker '%s' was lost: %s.",
                             short_name(worker), err.message);
        disconnect(worker);
    }
}

bool tt_server_take_snapshots(struct tt_recorder *recorder, struct tt_server *server)
{
    bool ok = true;
    for (size_t i = 0; ok && i < server->workers.count; i++) {
        const struct tt_profiled_worker *worker = &server->workers.items[i];
        struct tt_recorded_file file = {file_name(recorder, server, i), .pid = server->process.pid,
                                        .name = short_name(worker), .worker = worker->name};
        ok = !worker->inspector ||
             tt_take_snapshot(recorder, (struct tt_target){worker->inspector}, file);
    }
    return ok;
}

/* A workerd that never listened was refused its configuration or was replaced at once. */
static void enter_trace(struct tt_recorder *recorder, const struct tt_server *server)
{
    const char *name = tt_recorder_format(recorder, "%s.perfetto", server->name);
    const char *path = tt_recorder_format(recorder, "%s/%s", recorder->directory, name);
    struct stat status;
    if (server->listens && stat(path, &status) == 0 && status.st_size)
        tt_manifest_add_file(&recorder->manifest,
                             (struct tt_recorded_file){name, "trace", server->process.pid});
    else
        remove(path);
}

void tt_server_finish(struct tt_recorder *recorder, struct tt_server *server)
{
    tt_server_save_profiles(recorder, server);
    bool needs_flush = server->has_trace && server->listens;
    if (needs_flush && !ends_after(server, SIGTERM))
        tt_recorder_warn(
            recorder,
            "workerd did not end within 5 s of SIGTERM and was killed, so its "
            "trace has no end. An open WebSocket or a request that never ends can cause this.");
    ends_after(server, SIGKILL);
    if (server->name)
        enter_trace(recorder, server);
    recorder->program.cpu_ns += server->process.cpu_ns;
    recorder->program.peak_bytes = TT_MAX(recorder->program.peak_bytes, server->process.peak_bytes);
    for (size_t i = 0; i < server->workers.count; i++)
        json_decref(server->workers.items[i].renamed);
    free(server->workers.items);
    close(server->link);
}
