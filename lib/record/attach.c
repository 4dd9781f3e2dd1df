/* --attach: records a program that is running already, and leaves it running. */
#include "base/number.h"
#include "record/attached_node.h"
#include "record/open_inspector.h"
#include "record/profiler.h"
#include "record/snapshot.h"

/* workerd has one for each Worker. */
struct connection {
    struct tt_inspector *inspector;
    const char *worker;
};

struct attachment {
    TT_VECTOR(struct connection) connections;
    struct tt_opened_inspector opened; /* its pid is 0 unless the process is known to be local */
    struct tt_attached_node node;      /* zero unless it is Node */
};

static bool add_connection(struct tt_recorder *recorder, struct tt_inspector *inspector,
                           const char *worker)
{
    struct attachment *own = recorder->state;
    if (!inspector || TT_PUSH(&own->connections, (struct connection){inspector, worker}))
        return inspector;
    tt_inspector_free(inspector);
    return tt_fail_memory(recorder->err);
}

static bool connect_to(struct tt_recorder *recorder, const char *path)
{
    const struct attachment *own = recorder->state;
    return add_connection(recorder, tt_inspector_connect(own->opened.address, path, recorder->err),
                          tt_recorder_format(recorder, "%s", path + 1));
}

static bool connect_to_all(struct tt_recorder *recorder)
{
    const struct attachment *own = recorder->state;
    json_t *targets = tt_inspector_targets(own->opened.address, recorder->err);
    bool ok = targets;
    for (size_t i = 0; ok && i < json_array_size(targets); i++) {
        const json_t *target = json_array_get(targets, i);
        const char *path = tt_inspector_target_path(target);
        if (path && strcmp(tt_message_text(target, "type"), "node") == 0)
            ok = connect_to(recorder, path);
    }
    json_decref(targets);
    return own->connections.count
               ? ok
               : tt_fail(recorder->err, TT_ERROR_INPUT,
                         "the inspector on %s lists no Node process and no Worker",
                         tt_address_text(own->opened.address).text);
}

/* "workerd" or "wrangler" if the inspector says so, as in "wrangler/v4.1.0", and otherwise NULL. */
static const char *find_workers_runtime(struct tt_recorder *recorder, struct tt_address address)
{
    tt_chars body = {0};
    tt_http_get(address, "/json/version", TT_SECONDS(5), &body);
    json_t *about = tt_message_parse((struct tt_str){body.items, body.count});
    const char *product = tt_message_text(about, "Browser"), *version = strstr(product, "/v");
    const char *name = tt_str_starts_with(tt_str_of(product), "workerd")    ? "workerd"
                       : tt_str_starts_with(tt_str_of(product), "wrangler") ? "wrangler"
                                                                            : NULL;
    if (name && version)
        tt_manifest_add_version(&recorder->manifest, name, version + strlen("/v"));
    json_decref(about);
    free(body.items);
    return name;
}

/* Sets `url` to where the process listens, other than for its inspector. Returns whether it has the
 * inspector's port, and so is not just a process with the same pid as one on another machine. */
static bool find_url(struct tt_recorder *recorder, pid_t pid)
{
    const struct attachment *own = recorder->state;
    tt_addresses all = {0};
    const struct tt_address *served = NULL;
    bool has_inspector = false;
    tt_list_listeners(pid, &all);
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i].port == own->opened.address.port)
            has_inspector = true;
        else if (!served || all.items[i].port < served->port)
            served = &all.items[i];
    }
    if (has_inspector && served)
        recorder->url = tt_recorder_format(recorder, "http://%s", tt_address_text(*served).text);
    free(all.items);
    return has_inspector;
}

static bool lacks_url(const struct tt_recorder *recorder)
{
    return recorder->options->load && !recorder->options->ready && !recorder->url;
}

static bool fail_for_url(struct tt_recorder *recorder)
{
    return tt_fail(recorder->err, TT_ERROR_USAGE,
                   "the inspector does not tell where the program listens, so --load needs --ready "
                   "with its URL");
}

static bool start_node(struct tt_recorder *recorder)
{
    struct attachment *own = recorder->state;
    if (!tt_attached_node_start(&own->node, recorder, own->connections.items[0].inspector))
        return false;
    if (!own->opened.pid && tt_is_loopback(own->opened.address) &&
        find_url(recorder, (pid_t)own->node.pid))
        own->opened.pid = (pid_t)own->node.pid;
    return own->opened.pid || !lacks_url(recorder) || fail_for_url(recorder);
}

/* wrangler keeps the connection when it replaces the Worker. */
static void fail_on_reload(void *context, const char *method, json_t *message)
{
    (void)message;
    if (strcmp(method, "Runtime.executionContextsCleared") == 0)
        tt_fail(context, TT_ERROR_INPUT,
                "wrangler reloaded the Worker, so its profile is lost; "
                "`record -- wrangler dev` survives reloads");
}

static bool start_workers(struct tt_recorder *recorder, const char *runtime)
{
    struct attachment *own = recorder->state;
    bool ok = !lacks_url(recorder) || fail_for_url(recorder);
    tt_manifest_set_text(&recorder->manifest, "runtime", runtime);
    for (size_t i = 0; ok && !recorder->options->snapshots && i < own->connections.count; i++)
        ok = tt_profiler_start_late(
            recorder, (struct tt_target){own->connections.items[i].inspector}, recorder->err);
    if (strcmp(runtime, "wrangler") == 0) {
        own->connections.items[0].worker = NULL; /* its path is always /ws */
        tt_inspector_on_event(own->connections.items[0].inspector, fail_on_reload, recorder->err);
    }
    return ok;
}

static bool attach(struct tt_recorder *recorder, const char *target)
{
    struct attachment *own = recorder->state;
    const char *path;
    int64_t pid;
    if (tt_parse_integer(tt_str_of(target), &pid) && pid > 0 && pid <= INT32_MAX)
        return add_connection(recorder, tt_open_inspector((pid_t)pid, &own->opened, recorder->err),
                              NULL) &&
               start_node(recorder);
    if (!tt_parse_address(target, &own->opened.address, &path))
        return tt_fail(recorder->err, TT_ERROR_USAGE,
                       "--attach: '%s' is neither a pid, nor HOST:PORT or a ws:// URL on localhost "
                       "or a numeric address",
                       target);
    if (!(strcmp(path, "/") == 0 ? connect_to_all(recorder) : connect_to(recorder, path)))
        return false;
    const char *runtime = find_workers_runtime(recorder, own->opened.address);
    return runtime ? start_workers(recorder, runtime) : start_node(recorder);
}

static bool start(struct tt_recorder *recorder)
{
    const struct tt_record_options *options = recorder->options;
    if (options->per_request)
        return tt_fail(
            recorder->err, TT_ERROR_USAGE,
            "--per-request works only on a program that record starts, not with --attach");
    if (!attach(recorder, options->attach))
        return false;
    tt_recorder_say(recorder, "Attached to %s.%s", options->attach,
                    options->duration || options->load || options->snapshots
                        ? ""
                        : " Press Ctrl-C to end the recording.");
    return true;
}

static bool poll_program(struct tt_recorder *recorder)
{
    struct attachment *own = recorder->state;
    if (own->node.inspector && !tt_attached_node_poll(&own->node))
        return false;
    for (size_t i = 0; !own->node.inspector && i < own->connections.count; i++)
        if (!tt_inspector_poll(own->connections.items[i].inspector, 0))
            return tt_fail(
                recorder->err, TT_ERROR_INPUT,
                "the inspector closed the connection, so the profile is lost; the program "
                "has ended or reloaded, or another debugger has connected");
    if (lacks_url(recorder))
        find_url(recorder, own->opened.pid);
    recorder->is_recording = true;
    return recorder->err->code == TT_OK;
}

/* Saves a profile of each Worker, or with --snapshots its heap. */
static bool save_workers(struct tt_recorder *recorder)
{
    const struct attachment *own = recorder->state;
    bool ok = true;
    for (size_t i = 0; i < own->connections.count; i++) {
        struct connection connection = own->connections.items[i];
        struct tt_recorded_file file = {tt_recorder_format(recorder, "worker-%zu", i + 1),
                                        .name = connection.worker ? connection.worker : "Worker",
                                        .worker = connection.worker};
        struct tt_target target = {connection.inspector};
        ok &= recorder->options->snapshots
                  ? tt_take_snapshot(recorder, target, file)
                  : tt_profiler_save(recorder, target, file, recorder->err);
    }
    return ok;
}

static bool take_snapshots(struct tt_recorder *recorder)
{
    struct attachment *own = recorder->state;
    return own->node.inspector ? tt_attached_node_take_snapshot(&own->node)
                               : save_workers(recorder);
}

static bool stop(struct tt_recorder *recorder)
{
    struct attachment *own = recorder->state;
    if (recorder->options->snapshots)
        return true;
    return own->node.inspector ? tt_attached_node_stop(&own->node) : save_workers(recorder);
}

static void release(struct tt_recorder *recorder)
{
    struct attachment *own = recorder->state;
    tt_attached_node_release(&own->node);
    for (size_t i = 0; i < own->connections.count; i++)
        tt_inspector_free(own->connections.items[i].inspector);
    free(own->connections.items);
    if (!own->node.is_exiting && !tt_close_inspector(&own->opened))
        tt_recorder_warn(recorder,
                         "The inspector of process %ld is still open on %s, and whoever connects "
                         "to it can run code there.",
                         (long)own->opened.pid, tt_address_text(own->opened.address).text);
}

const struct tt_runtime tt_attach_runtime = {
    "node", sizeof(struct attachment), start, poll_program, stop, release, take_snapshots};
