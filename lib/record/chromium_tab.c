#include "record/chromium_tab.h"

#include "io/base64.h"
#include "io/whole_file.h"
#include "record/profiler.h"
#include "symbols/url.h"

enum { TICK_NS = 50000000, QUIET_TICKS = 10, BUSY_PERCENT = 10 };
enum { LARGEST_ALLOWANCE = 6 }; /* for --throttle, which stretches the smallest tasks too */
enum { SETTLE_SECONDS = 5, LOAD_SECONDS = 30, ANSWER_SECONDS = 60 };

/* No object has this id. Unlike most calls, this one waits for the running script to end, and
 * unlike an evaluation it leaves nothing in the trace. */
#define PROBE "Runtime.getProperties", json_pack("{ss}", "objectId", "")

static const char *keep(struct tt_tab *tab, const json_t *object, const char *key)
{
    return tt_recorder_format(tab->recorder, "%s", tt_message_text(object, key));
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
    return strcmp(tt_message_text(object, key), text) == 0;
}

const char *tt_tab_describe_exception(struct tt_tab *tab, const json_t *details)
{
    const json_t *thrown = json_object_get(details, "exception");
    const char *text = tt_message_text(thrown, "description");
    if (!*text)
        text = *tt_message_text(thrown, "value") ? tt_message_text(thrown, "value")
                                                 : tt_message_text(details, "text");
    return tt_recorder_format(tab->recorder, "%.*s", (int)TT_MIN(strcspn(text, "\n"), 300), text);
}

static void note_answer(struct tt_tab *tab, json_t *message)
{
    int64_t id = json_integer_value(json_object_get(message, "id"));
    if (id == tab->awaited && !tab->answer)
        tab->answer = json_incref(message);
    for (size_t i = 0; i < tab->subtargets.count; i++)
        if (tab->subtargets.items[i].probe == id)
            tab->subtargets.items[i].probe = 0;
}

static void note_attached(struct tt_tab *tab, json_t *params)
{
    const json_t *info = json_object_get(params, "targetInfo");
    struct tt_subtarget subtarget = {keep(tab, params, "sessionId"), keep(tab, info, "url"),
                                     has_text(info, "type", "worker")};
    if (!has_text(info, "targetId", tab->frame) && !TT_PUSH(&tab->subtargets, subtarget))
        tt_fail_memory(tab->recorder->err);
}

static void note_detached(struct tt_tab *tab, json_t *params)
{
    tab->has_crashed |= has_text(params, "sessionId", tab->page.session);
    for (size_t i = 0; i < tab->subtargets.count; i++)
        if (has_text(params, "sessionId", tab->subtargets.items[i].session))
            tab->subtargets.items[i].has_ended = true;
}

static void note_request(struct tt_tab *tab, json_t *params)
{
    if (!has_text(params, "type", "EventSource") && !has_text(params, "type", "Media"))
        json_object_set_new(tab->requests, tt_message_text(params, "requestId"), json_true());
}

static void note_request_end(struct tt_tab *tab, json_t *params)
{
    json_object_del(tab->requests, tt_message_text(params, "requestId"));
}

static void note_response(struct tt_tab *tab, json_t *params)
{
    const json_t *response = json_object_get(params, "response");
    struct tt_str url = tt_url_path(tt_str_of(tt_message_text(response, "url")));
    if (!has_text(params, "type", "Document"))
        return;
    json_object_setn_new(tab->documents, url.ptr, url.len, json_true());
    if (has_text(params, "frameId", tab->frame)) {
        tab->status = (int)json_integer_value(json_object_get(response, "status"));
        tab->navigations++;
    }
}

static void note_load_start(struct tt_tab *tab, json_t *params)
{
    tab->is_loading |= has_text(params, "frameId", tab->frame);
}

static void note_load_end(struct tt_tab *tab, json_t *params)
{
    tab->is_loading &= !has_text(params, "frameId", tab->frame);
}

static void note_exception(struct tt_tab *tab, json_t *params)
{
    if (!tab->exceptions++)
        tab->first_exception =
            tt_tab_describe_exception(tab, json_object_get(params, "exceptionDetails"));
}

static void note_trace_end(struct tt_tab *tab, json_t *params)
{
    json_decref(tab->trace_end);
    tab->trace_end = json_incref(params);
}

static void note_event(void *context, const char *method, json_t *message)
{
    static const struct {
        const char *method;
        void (*note)(struct tt_tab *tab, json_t *params);
    } handlers[] = {
        {"Target.attachedToTarget", note_attached},    {"Target.detachedFromTarget", note_detached},
        {"Network.requestWillBeSent", note_request},   {"Network.responseReceived", note_response},
        {"Network.loadingFinished", note_request_end}, {"Network.loadingFailed", note_request_end},
        {"Page.frameStartedLoading", note_load_start}, {"Page.frameStoppedLoading", note_load_end},
        {"Runtime.exceptionThrown", note_exception},   {"Tracing.tracingComplete", note_trace_end},
    };
    struct tt_tab *tab = context;
    if (!*method)
        note_answer(tab, message);
    tab->has_dialog |= strcmp(method, "Page.javascriptDialogOpening") == 0;
    tab->has_crashed |= strcmp(method, "Inspector.targetCrashed") == 0 &&
                        has_text(message, "sessionId", tab->page.session);
    for (size_t i = 0; i < TT_COUNT(handlers); i++)
        if (strcmp(method, handlers[i].method) == 0)
            handlers[i].note(tab, json_object_get(message, "params"));
}

static int64_t send_to(struct tt_target target, const char *method, json_t *params)
{
    return tt_inspector_send(target.inspector, tt_call_to(target, method, params));
}

/* The browser need keep no response, and no stack for each error and console message. */
static void watch(struct tt_target target)
{
    send_to(target, "Network.enable",
            json_pack("{si si}", "maxTotalBufferSize", 0, "maxResourceBufferSize", 0));
    send_to(target, "Runtime.enable", NULL);
    send_to(target, "Runtime.setMaxCallStackSizeToCapture", json_pack("{si}", "size", 0));
    send_to(target, "Target.setAutoAttach",
            json_pack("{sb sb sb}", "autoAttach", true, "waitForDebuggerOnStart", true, "flatten",
                      true));
}

static const char *ask_browser(struct tt_tab *tab, const char *method, json_t *params,
                               const char *key)
{
    json_t *result = tt_inspector_call(
        tab->page.inspector, (struct tt_inspector_call){method, params}, tab->recorder->err);
    const char *text = result ? keep(tab, result, key) : NULL;
    json_decref(result);
    return text;
}

bool tt_tab_open(struct tt_tab *tab)
{
    struct tt_error *err = tab->recorder->err;
    if (!(tab->requests = json_object()) || !(tab->documents = json_object()))
        return tt_fail_memory(err);
    tab->frame = ask_browser(tab, "Target.createTarget", json_pack("{ss}", "url", "about:blank"),
                             "targetId");
    if (tab->frame)
        tab->page.session =
            ask_browser(tab, "Target.attachToTarget",
                        json_pack("{ss sb}", "targetId", tab->frame, "flatten", true), "sessionId");
    if (!tab->page.session)
        return false;
    tt_inspector_on_event(tab->page.inspector, note_event, tab);
    watch(tab->page);
    return tt_target_command(tab->page, "Page.setDownloadBehavior",
                             json_pack("{ss}", "behavior", "deny"), err) &&
           tt_target_command(tab->page, "Page.enable", NULL, err) &&
           tt_target_command(tab->page, "Performance.enable",
                             json_pack("{ss}", "timeDomain", "threadTicks"), err);
}

void tt_tab_release(struct tt_tab *tab)
{
    free(tab->subtargets.items);
    free(tab->marks.items);
    json_decref(tab->requests);
    json_decref(tab->documents);
    json_decref(tab->answer);
    json_decref(tab->trace_end);
}

/* A worker may end at any moment, so it is no error if one does not answer. */
static void run_subtarget(struct tt_tab *tab, size_t index)
{
    struct tt_subtarget *subtarget = &tab->subtargets.items[index];
    struct tt_target target = {tab->page.inspector, subtarget->session};
    subtarget->is_running = true;
    watch(target);
    if (subtarget->is_worker)
        tt_profiler_send_start(tab->recorder, target, tab->recorder->options->interval);
    send_to(target, "Runtime.runIfWaitingForDebugger", NULL);
}

bool tt_tab_poll(struct tt_tab *tab)
{
    enum { MOMENT_NS = 5000000 };
    struct tt_error *err = tab->recorder->err;
    if (!tt_inspector_poll(tab->page.inspector, MOMENT_NS))
        return tt_fail(err, TT_ERROR_INPUT, "the browser ended during the recording");
    if (tab->has_crashed)
        return tt_fail(err, TT_ERROR_INPUT, "the page crashed or was closed");
    if (tab->has_dialog)
        send_to(tab->page, "Page.handleJavaScriptDialog", json_pack("{sb}", "accept", true));
    tab->has_dialog = false;
    for (size_t i = 0; i < tab->subtargets.count; i++)
        if (!tab->subtargets.items[i].is_running)
            run_subtarget(tab, i);
    return err->code == TT_OK && !tt_interruption() && (!tab->ends_at || tt_now() < tab->ends_at);
}

const json_t *tt_tab_call(struct tt_tab *tab, const char *what, const char *method, json_t *params)
{
    json_decref(tab->answer);
    tab->answer = NULL;
    tab->awaited = send_to(tab->page, method, params);
    for (int64_t deadline = tt_now() + TT_SECONDS(ANSWER_SECONDS); !tab->answer;) {
        if (!tt_tab_poll(tab))
            return NULL;
        if (tt_now() > deadline)
            tt_fail(tab->recorder->err, TT_ERROR_INPUT, "%s: the page did not answer within %d s",
                    what, ANSWER_SECONDS);
    }
    return tab->answer;
}

/* Whether a worker has yet to answer since the last time. */
static bool probe_workers(struct tt_tab *tab)
{
    bool is_busy = false;
    for (size_t i = 0; i < tab->subtargets.count; i++) {
        struct tt_subtarget *subtarget = &tab->subtargets.items[i];
        if (!subtarget->is_worker || subtarget->has_ended)
            continue;
        is_busy |= subtarget->probe != 0;
        if (!subtarget->probe)
            subtarget->probe =
                send_to((struct tt_target){tab->page.inspector, subtarget->session}, PROBE);
    }
    return is_busy;
}

/* The CPU time of the main thread's tasks, once the present one has ended. On a busy machine, the
 * elapsed time of our own calls would be enough to make an idle page look busy. */
static bool measure_tasks(struct tt_tab *tab, const char *what, int64_t *ns)
{
    const json_t *answer = tt_tab_call(tab, what, PROBE)
                               ? tt_tab_call(tab, what, "Performance.getMetrics", NULL)
                               : NULL;
    const json_t *metrics = json_object_get(json_object_get(answer, "result"), "metrics");
    for (size_t i = 0; i < json_array_size(metrics); i++) {
        const json_t *metric = json_array_get(metrics, i);
        if (has_text(metric, "name", "TaskDuration"))
            *ns = (int64_t)(json_number_value(json_object_get(metric, "value")) * 1e9);
    }
    return answer;
}

static bool wait_for_load(struct tt_tab *tab, const char *what)
{
    for (int64_t deadline = tt_now() + TT_SECONDS(LOAD_SECONDS); tab->is_loading;) {
        if (tt_now() > deadline)
            return tt_fail(tab->recorder->err, TT_ERROR_INPUT,
                           "%s: the page did not finish loading within %d s", what, LOAD_SECONDS);
        if (!tt_tab_poll(tab))
            return false;
    }
    return true;
}

/* Watches the tab for one tick. `task_ns` is what measure_tasks() gave before. */
static bool look_for_work(struct tt_tab *tab, const char *what, int64_t *task_ns, bool *is_busy)
{
    int64_t before = *task_ns;
    for (int64_t end = tt_now() + TICK_NS; tt_now() < end;
         *is_busy |= json_object_size(tab->requests) > 0)
        if (!tt_tab_poll(tab))
            return false;
    *is_busy |= probe_workers(tab);
    if (!measure_tasks(tab, what, task_ns))
        return false;
    double slowdown = TT_MIN(TT_MAX(tab->recorder->options->throttle, 1), LARGEST_ALLOWANCE);
    *is_busy |= (double)(*task_ns - before) * 100 / TICK_NS > BUSY_PERCENT * slowdown;
    return true;
}

/* Ticks are counted, since one takes longer on a busy machine, and so does what the page waits for.
 */
bool tt_tab_settle(struct tt_tab *tab, const char *what)
{
    int64_t task_ns = 0;
    if (!wait_for_load(tab, what) || !measure_tasks(tab, what, &task_ns))
        return false;
    for (int64_t began = tt_now(), quiet_ticks = 0; quiet_ticks < QUIET_TICKS;) {
        bool is_busy = tab->is_loading;
        if (!wait_for_load(tab, what) || !look_for_work(tab, what, &task_ns, &is_busy))
            return false;
        if (is_busy && tt_now() > began + TT_SECONDS(SETTLE_SECONDS)) {
            tt_recorder_say(tab->recorder, "The page is still busy %d s after %s. Going on.",
                            SETTLE_SECONDS, what);
            break;
        }
        quiet_ticks = is_busy ? 0 : quiet_ticks + 1;
    }
    json_object_clear(tab->requests); /* one that never ends must not hold up every step */
    return true;
}

bool tt_tab_read_stream(struct tt_tab *tab, const char *handle, struct tt_output *out,
                        struct tt_error *err)
{
    enum { PIECE_BYTES = 4 << 20 };
    bool ok = true, has_ended = false;
    while (ok && !has_ended && !out->failure) {
        json_t *piece = tt_inspector_call(
            tab->page.inspector,
            tt_call_to(tab->page, "IO.read",
                       json_pack("{ss si}", "handle", handle, "size", PIECE_BYTES)),
            err);
        const json_t *data = json_object_get(piece, "data");
        struct tt_str text = {json_string_value(data), json_string_length(data)};
        if (json_is_true(json_object_get(piece, "base64Encoded")))
            tt_write_base64_decoded(out, text);
        else
            tt_write(out, text);
        has_ended = json_is_true(json_object_get(piece, "eof"));
        ok = piece && (out->buffer.count <= TT_LARGEST_WHOLE_FILE ||
                       tt_fail(err, TT_ERROR_INPUT, "the stream is too long"));
        json_decref(piece);
    }
    send_to(tab->page, "IO.close", json_pack("{ss}", "handle", handle));
    return ok;
}
