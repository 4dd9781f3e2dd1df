/* Records a command that starts workerd, by putting a stand-in in that program's place. */
#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/node.h"
#include "record/workerd/binary.h"
#include "record/workerd/command_line.h"
#include "record/workerd/link.h"
#include "record/workerd/server.h"
#include "record/workerd/stand_in.h"

#define DEFAULT_CATEGORIES "workerd,workerd.async,v8"
#define HOW_TO_START                                                                               \
    "a script must run it as `workerd` from the PATH, or through wrangler or Miniflare, and pass " \
    "the environment on"

enum { PATIENCE_SECONDS = 20, SEARCH_STEP_NS = 200000000 };

static const unsigned char workerd_js[] = {
#include "workerd.js.inc"
};

struct workerd {
    int listener;
    TT_VECTOR(struct tt_server) servers; /* those that are running */
    json_t *script_versions;
    int64_t started_at, next_search;
    int recorded;    /* how many have been started, but for wrangler's proxy */
    const char *url; /* where requests should go, once that is known */
    bool has_proxy, has_listened, has_complained;
};

static const char *in_scratch(struct tt_recorder *recorder, const char *name)
{
    return tt_recorder_format(recorder, "%s/%s", recorder->scratch, name);
}

static bool install_stand_in(struct tt_recorder *recorder)
{
    struct tt_program_path program = tt_own_program();
    struct tt_str preload = {(const char *)workerd_js, sizeof workerd_js};
    return tt_recorder_save_scratch(recorder, "workerd.cjs", preload) &&
           ((mkdir(in_scratch(recorder, "bin"), S_IRWXU) == 0 &&
             symlink(program.text, in_scratch(recorder, "bin/workerd")) == 0 &&
             symlink(program.text, in_scratch(recorder, TT_STAND_IN_NAME)) == 0) ||
            tt_fail_errno(recorder->err, TT_ERROR_OUTPUT, recorder->scratch, errno));
}

static bool start_program(struct tt_recorder *recorder)
{
    const char *path = getenv("PATH"), *node_options = getenv("NODE_OPTIONS");
    const char *environment[] = {
        tt_recorder_format(recorder, TT_RECORDER_VARIABLE "=%s", recorder->scratch),
        tt_recorder_format(recorder, "PATH=%s/bin:%s", recorder->scratch,
                           path ? path : "/usr/bin:/bin"),
        tt_recorder_format(recorder, "NODE_OPTIONS=%s %s",
                           tt_node_require_option(recorder, "workerd.cjs"),
                           node_options ? node_options : ""),
        NULL};
    tt_texts argv = {0};
    bool ok = (tt_insert_stand_in(recorder, &argv) || tt_fail_memory(recorder->err)) &&
              tt_child_start(&recorder->program,
                             &(struct tt_child_options){argv.items, environment}, recorder->err);
    free(argv.items);
    return ok;
}

static bool start(struct tt_recorder *recorder)
{
    struct workerd *own = recorder->state;
    const char *socket_path = in_scratch(recorder, TT_SOCKET_NAME);
    own->started_at = tt_now();
    own->listener = tt_link_listen(socket_path);
    if (own->listener < 0)
        return tt_fail_errno(recorder->err, TT_ERROR_OUTPUT, socket_path, errno);
    own->script_versions = json_object();
    return (own->script_versions || tt_fail_memory(recorder->err)) && install_stand_in(recorder) &&
           start_program(recorder);
}

static const char *categories_of(const struct tt_recorder *recorder)
{
    if (recorder->options->snapshots)
        return TT_NO_CATEGORIES;
    return recorder->options->categories ? recorder->options->categories : DEFAULT_CATEGORIES;
}

static json_t *give_orders(struct tt_recorder *recorder, struct tt_server *server)
{
    struct workerd *own = recorder->state;
    server->name = ++own->recorded == 1 ? "workerd"
                                        : tt_recorder_format(recorder, "workerd-%d", own->recorded);
    return json_pack(
        "{ss ss}", "trace",
        tt_recorder_format(recorder, "%s/%s.perfetto", recorder->directory, server->name),
        "categories", categories_of(recorder));
}

static void note_start(struct tt_recorder *recorder, struct tt_server *server,
                       const json_t *message)
{
    struct workerd *own = recorder->state;
    const char *role = tt_message_text(message, "role");
    const char *version = tt_message_text(message, "version");
    server->process.pid = (pid_t)json_integer_value(json_object_get(message, "pid"));
    server->stand_in = (pid_t)json_integer_value(json_object_get(message, "stand_in"));
    server->config = tt_recorder_format(recorder, "%s", tt_message_text(message, "config"));
    server->is_proxy = strcmp(role, "proxy") == 0;
    server->is_miniflare = strcmp(role, "miniflare") == 0;
    server->has_trace = json_is_true(json_object_get(message, "has_trace"));
    server->has_tls = json_is_true(json_object_get(message, "has_tls"));
    if (server->is_proxy && !own->has_proxy) {
        own->has_proxy = true;
        own->url = NULL;
    }
    if (*version)
        tt_manifest_add_version(&recorder->manifest, "workerd", version);
    if (!server->is_proxy && !server->has_trace && own->recorded == 1 &&
        strcmp(categories_of(recorder), TT_NO_CATEGORIES) != 0)
        tt_recorder_warn(recorder, "This workerd was built without Perfetto, so the recording has "
                                   "CPU profiles alone, and no requests.");
}

static struct tt_address address_in(const struct tt_server *server, const json_t *message)
{
    return tt_server_address(server,
                             (uint16_t)json_integer_value(json_object_get(message, "port")));
}

/* A Unix socket has the port 0, and workerd does not tell its path. */
static const char *url_of(struct tt_recorder *recorder, const struct tt_server *server,
                          const json_t *message)
{
    struct tt_address address = address_in(server, message);
    bool has_tls = server->has_tls || strstr(tt_message_text(message, "socket"), "https");
    return tt_recorder_format(recorder, "%s://%s", has_tls ? "https" : "http",
                              address.port ? tt_address_text(address).text : address.host);
}

/* workerd has made its Workers by the time that it listens. */
static void note_socket(struct tt_recorder *recorder, struct tt_server *server,
                        const json_t *message)
{
    struct workerd *own = recorder->state;
    const char *name = tt_message_text(message, "socket");
    bool is_public = server->is_proxy || server->is_miniflare
                         ? strcmp(name, "entry") == 0 && server->is_proxy == own->has_proxy
                         : strcmp(name, "debug-port") != 0;
    if (is_public && !own->url)
        own->url = url_of(recorder, server, message);
    if (server->is_proxy || server->listens)
        return;
    tt_server_find_workers(recorder, server);
    server->listens = true;
    if (!server->inspector.port)
        tt_recorder_warn(recorder, "workerd's inspector is not listening on a TCP port, so there "
                                   "are no CPU profiles.");
    own->has_listened = true;
}

/* The program is ended now, or it would fail too and take the blame. */
static void note_error(struct tt_recorder *recorder, const json_t *message)
{
    const char *file = tt_message_text(message, "file");
    tt_child_signal(&recorder->program, SIGTERM);
    tt_fail(recorder->err, (enum tt_error_code)json_integer_value(json_object_get(message, "code")),
            "%s%s%s", file, *file ? ": " : "", tt_message_text(message, "message"));
}

/* stand_in.h lists the events. */
static json_t *answer(struct tt_recorder *recorder, struct tt_server *server, const json_t *message)
{
    struct tt_str event = tt_str_of(tt_message_text(message, "event"));
    if (tt_str_is(event, "starting"))
        return give_orders(recorder, server);
    if (tt_str_is(event, "started"))
        note_start(recorder, server, message);
    else if (tt_str_is(event, "listen-inspector"))
        server->inspector = address_in(server, message);
    else if (tt_str_is(event, "listen"))
        note_socket(recorder, server, message);
    else if (tt_str_is(event, "notice"))
        tt_recorder_say(recorder, "%s", tt_message_text(message, "message"));
    else if (tt_str_is(event, "error"))
        note_error(recorder, message);
    return json_object();
}

/* False once its stand-in has gone. */
static bool answer_all(struct tt_recorder *recorder, struct tt_server *server)
{
    while (tt_link_is_readable(server->link)) {
        json_t *message = tt_link_receive(server->link);
        if (!message)
            return false;
        tt_link_send(server->link, answer(recorder, server, message));
        json_decref(message);
    }
    return true;
}

/* Older servers come first, so on a reload the old workerd has given up its ports and its databases
 * before the new one is allowed to start. */
static void serve_stand_ins(struct tt_recorder *recorder)
{
    struct workerd *own = recorder->state;
    for (int link; (link = tt_link_accept(own->listener)) >= 0;) {
        if (!TT_PUSH(&own->servers,
                     (struct tt_server){link, .script_versions = own->script_versions})) {
            close(link);
            tt_fail_memory(recorder->err);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < own->servers.count; i++) {
        struct tt_server *server = &own->servers.items[i];
        if (answer_all(recorder, server))
            own->servers.items[kept++] = *server;
        else
            tt_server_finish(recorder, server);
    }
    own->servers.count = kept;
}

static void watch_workers(struct tt_recorder *recorder)
{
    struct workerd *own = recorder->state;
    bool searches = tt_now() >= own->next_search;
    for (size_t i = 0; i < own->servers.count; i++) {
        tt_server_poll(recorder, &own->servers.items[i]);
        if (searches && own->servers.items[i].listens)
            tt_server_find_workers(recorder, &own->servers.items[i]);
    }
    if (searches)
        own->next_search = tt_now() + SEARCH_STEP_NS;
}

static bool poll(struct tt_recorder *recorder)
{
    struct workerd *own = recorder->state;
    serve_stand_ins(recorder);
    watch_workers(recorder);
    if (own->has_listened && own->url && !recorder->url) {
        recorder->url = own->url;
        recorder->is_recording = true;
        if (!recorder->options->load && !recorder->options->duration &&
            !recorder->options->snapshots)
            tt_recorder_say(recorder, "Recording the Workers at %s. Ctrl-C ends the recording.",
                            own->url);
    }
    if (!own->recorded && !own->has_complained &&
        tt_now() > own->started_at + TT_SECONDS(PATIENCE_SECONDS)) {
        tt_recorder_say(recorder, "No workerd is being recorded yet; " HOW_TO_START ".");
        own->has_complained = recorder->is_recording = true;
    }
    return recorder->err->code == TT_OK;
}

static bool take_snapshots(struct tt_recorder *recorder)
{
    struct workerd *own = recorder->state;
    bool ok = true;
    for (size_t i = 0; ok && i < own->servers.count; i++)
        ok = tt_server_take_snapshots(recorder, &own->servers.items[i]);
    return ok;
}

static bool has_other_processes(const tt_pids *spared)
{
    tt_pids others = {0};
    tt_list_started(spared, &others);
    free(others.items);
    return others.count;
}

/* The program gets a moment to end workerd itself. If workerd went first, wrangler would report a
 * crash and start another. */
static void end_program(struct tt_recorder *recorder)
{
    enum { GRACE_SECONDS = 3, STEP_NS = 10000000 };
    struct workerd *own = recorder->state;
    tt_pids spared = {0};
    bool ok = TT_APPEND(&spared, recorder->inherited.items, recorder->inherited.count);
    for (size_t i = 0; ok && i < own->servers.count; i++)
        ok = TT_PUSH(&spared, own->servers.items[i].stand_in) &&
             TT_PUSH(&spared, own->servers.items[i].process.pid);
    if (!ok)
        tt_fail_memory(recorder->err);
    if (!recorder->is_interrupted_by_terminal)
        tt_child_signal_except(&recorder->program, &spared, SIGTERM);
    for (int64_t deadline = tt_now() + TT_SECONDS(GRACE_SECONDS);
         own->servers.count && tt_now() < deadline && has_other_processes(&spared);
         tt_sleep(STEP_NS))
        serve_stand_ins(recorder);
    free(spared.items);
}

static bool stop(struct tt_recorder *recorder)
{
    struct workerd *own = recorder->state;
    serve_stand_ins(recorder);
    for (size_t i = 0; i < own->servers.count; i++)
        tt_server_save_profiles(recorder, &own->servers.items[i]);
    end_program(recorder);
    for (size_t i = 0; i < own->servers.count; i++)
        tt_server_finish(recorder, &own->servers.items[i]);
    own->servers.count = 0;
    tt_child_wait(&recorder->program, TT_STOP_DEADLINE);
    if (own->has_listened)
        return recorder->err->code == TT_OK;
    if (recorder->ending == TT_ENDED_BY_SIGNAL && !own->has_complained)
        return tt_fail(recorder->err, TT_ERROR_INPUT,
                       "interrupted before workerd listened, so nothing was recorded");
    return tt_fail(recorder->err, TT_ERROR_INPUT, "%s",
                   own->recorded ? "workerd ended before it listened, so nothing was recorded"
                                 : "no workerd was recorded; " HOW_TO_START);
}

static void release(struct tt_recorder *recorder)
{
    struct workerd *own = recorder->state;
    if (own->listener >= 0)
        close(own->listener);
    json_decref(own->script_versions);
    free(own->servers.items);
}

const struct tt_runtime tt_workerd_runtime = {"workerd", sizeof(struct workerd), start, poll, stop,
                                              release,   take_snapshots};
