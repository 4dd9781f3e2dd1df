/* Records a command that starts Node, by way of a preload in NODE_OPTIONS. */
#include "record/node.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "record/network.h"
#include "record/node_snapshots.h"

/* How long the command may run without starting Node, before the user hears of it. */
enum { PATIENCE_SECONDS = 3 };

/* The build lists each file's bytes, since C promises only 4,095 characters in a literal. */
static const unsigned char children_js[] = {
#include "children.js.inc"
};
static const unsigned char endings_js[] = {
#include "endings.js.inc"
};
static const unsigned char pauses_js[] = {
#include "pauses.js.inc"
};
static const unsigned char preload_js[] = {
#include "preload.js.inc"
};
static const unsigned char profiles_js[] = {
#include "profiles.js.inc"
};
static const unsigned char requests_js[] = {
#include "requests.js.inc"
};
static const unsigned char session_js[] = {
#include "session.js.inc"
};
static const unsigned char sources_js[] = {
#include "sources.js.inc"
};
static const unsigned char thread_js[] = {
#include "thread.js.inc"
};
static const unsigned char turns_js[] = {
#include "turns.js.inc"
};

#define SCRIPT(name) #name ".js", name##_js, sizeof name##_js

static const struct {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} scripts[] = {{SCRIPT(children)}, {SCRIPT(endings)},  {SCRIPT(pauses)},  {SCRIPT(preload)},
               {SCRIPT(profiles)}, {SCRIPT(requests)}, {SCRIPT(session)}, {SCRIPT(sources)},
               {SCRIPT(thread)},   {SCRIPT(turns)}};

struct node {
    int64_t started_at;
    bool has_started;
    tt_node_connections connections; /* for --snapshots */
};

/* They are in a package.json, which also keeps one further up from making the scripts ES modules.
 */
static bool write_settings(struct tt_recorder *recorder, const char *option)
{
    const struct tt_record_options *options = recorder->options;
    json_t *package =
        json_pack("{s{ss ss sI sb sb sb sb}}", "settings", "option", option, "directory",
                  recorder->directory, "interval", (json_int_t)tt_recorder_interval_us(recorder),
                  "allocations", options->allocations, "perRequest", options->per_request,
                  "sources", !options->no_sources, "snapshots", options->snapshots > 0);
    if (!package)
        return tt_fail(recorder->err, TT_ERROR_USAGE,
                       "Node cannot write to %s or %s, since a path is not UTF-8",
                       recorder->directory, recorder->scratch);
    const char *path = tt_recorder_format(recorder, "%s/package.json", recorder->scratch);
    bool ok = json_dump_file(package, path, 0) == 0 ||
              tt_fail_errno(recorder->err, TT_ERROR_OUTPUT, path, errno);
    json_decref(package);
    return ok;
}

/* Within double quotes, NODE_OPTIONS takes a backslash to mean the character after it. */
const char *tt_node_require_option(struct tt_recorder *recorder, const char *name)
{
    const char *option = "--require \"";
    for (const char *rest = recorder->scratch; *rest;) {
        int length = 1 + (int)strcspn(rest + 1, "\"\\");
        option = tt_recorder_format(recorder, "%s%s%.*s", option, strchr("\"\\", *rest) ? "\\" : "",
                                    length, rest);
        rest += length;
    }
    return tt_recorder_format(recorder, "%s/%s\"", option, name);
}

static bool install_preload(struct tt_recorder *recorder, const char *option)
{
    const char *threads = tt_recorder_format(recorder, "%s/threads", recorder->scratch);
    bool ok = mkdir(threads, S_IRWXU) == 0 ||
              tt_fail_errno(recorder->err, TT_ERROR_OUTPUT, threads, errno);
    for (size_t i = 0; ok && i < TT_COUNT(scripts); i++)
        ok = tt_recorder_save_scratch(
            recorder, scripts[i].name,
            (struct tt_str){(const char *)scripts[i].bytes, scripts[i].size});
    return ok && write_settings(recorder, option);
}

static bool start(struct tt_recorder *recorder)
{
    struct node *node = recorder->state;
    const tt_texts *command = &recorder->options->command;
    /* Ours comes first, so that the user's own preloads are in the profile. */
    const char *option = tt_node_require_option(recorder, "preload.js"),
               *own = getenv("NODE_OPTIONS");
    const char *environment[] = {
        tt_recorder_format(recorder, "NODE_OPTIONS=%s%s%s", option, own ? " " : "", own ? own : ""),
        NULL};
    tt_texts argv = {0};
    bool ok = ((TT_APPEND(&argv, command->items, command->count) && TT_PUSH(&argv, NULL)) ||
               tt_fail_memory(recorder->err)) &&
              install_preload(recorder, option) &&
              tt_child_start(&recorder->program,
                             &(struct tt_child_options){argv.items, environment}, recorder->err);
    free(argv.items);
    node->started_at = tt_now();
    return ok;
}

static void find_server(struct tt_recorder *recorder)
{
    char text[PATH_MAX];
    snprintf(text, sizeof text, "%s/servers", recorder->scratch);
    FILE *file = fopen(text, "re");
    if (file && fgets(text, sizeof text, file) && strchr(text, '\n'))
        recorder->url = tt_recorder_format(recorder, "%.*s", (int)strcspn(text, "\n"), text);
    if (file)
        fclose(file);
}

static bool fail_without_node(struct tt_recorder *recorder, const char *what)
{
    return tt_fail(recorder->err, TT_ERROR_INPUT,
                   "'%s' %s, so there is nothing to record; record takes a command that runs Node, "
                   "workerd or wrangler, and that passes NODE_OPTIONS on",
                   recorder->options->command.items[0], what);
}

static bool program_listens(const struct tt_recorder *recorder)
{
    tt_pids pids = {0};
    tt_addresses addresses = {0};
    tt_list_started(&recorder->inherited, &pids);
    for (size_t i = 0; i < pids.count; i++)
        tt_list_listeners(pids.items[i], &addresses);
    free(pids.items);
    free(addresses.items);
    return addresses.count && !tt_node_has_started(recorder);
}

static bool poll(struct tt_recorder *recorder)
{
    struct node *node = recorder->state;
    tt_node_poll_connections(&node->connections);
    node->has_started = node->has_started || tt_node_has_started(recorder);
    if (node->has_started && !recorder->url && recorder->options->load)
        find_server(recorder);
    if (node->has_started || recorder->is_recording ||
        tt_now() < node->started_at + TT_SECONDS(PATIENCE_SECONDS)) {
        recorder->is_recording |= node->has_started;
        return true;
    }
    /* A command may well do other things first, so it is an error only if it waits for the load. */
    if (recorder->options->load && program_listens(recorder))
        return fail_without_node(recorder, "listens, but has started no JavaScript runtime");
    tt_recorder_say(recorder, "'%s' has not started Node yet, so nothing is being recorded.",
                    recorder->options->command.items[0]);
    recorder->is_recording = true;
    return true;
}

static bool take_snapshots(struct tt_recorder *recorder)
{
    struct node *node = recorder->state;
    return tt_node_take_snapshots(recorder, &node->connections);
}

static bool stop(struct tt_recorder *recorder)
{
    struct node *node = recorder->state;
    tt_node_disconnect(&node->connections);
    tt_node_end_processes(recorder);
    return tt_node_has_started(recorder)
               ? tt_node_collect_threads(recorder)
               : fail_without_node(recorder, "started no JavaScript runtime");
}

const struct tt_runtime tt_node_runtime = {
    "node", sizeof(struct node), start, poll, stop, .take_snapshots = take_snapshots};
