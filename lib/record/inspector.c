#include "record/inspector.h"

#include <errno.h>

#include "base/clock.h"
#include "base/number.h"
#include "record/channel.h"

#define CONNECT_NS TT_SECONDS(5)
#define CALL_NS TT_SECONDS(30)

/* Added to the id of a call that is not waited for. Chromium's ids have 31 bits. */
enum { NOT_AWAITED = 1 << 30 };

struct tt_inspector {
    struct tt_channel channel;
    int64_t last_id;
    tt_inspector_event_fn *on_event;
    void *context;
    json_t *wrapper; /* of the last message of a worker thread, which an answer may point into */
};

/* The call that is waited for. */
struct pending {
    struct tt_inspector_call call;
    int64_t id;
    struct tt_str answer;
    bool has_lost_worker;
};

json_t *tt_inspector_targets(struct tt_address address, struct tt_error *err)
{
    tt_chars body = {0};
    int status = tt_http_get(address, "/json/list", CONNECT_NS, &body), failure = errno;
    json_t *targets =
        status == TT_HTTP_OK ? tt_message_parse((struct tt_str){body.items, body.count}) : NULL;
    free(body.items);
    if (json_is_array(targets) &&
        (!json_array_size(targets) || *tt_message_text(json_array_get(targets, 0), "id")))
        return targets;
    json_decref(targets);
    struct tt_address_text name = tt_address_text(address);
    if (status || failure == EPROTO || failure == EAGAIN || failure == ECONNRESET)
        tt_fail(err, TT_ERROR_INPUT, "what listens on %s is not an inspector: %s", name.text,
                status              ? "it has no list of targets at /json/list"
                : failure == EAGAIN ? "it did not answer"
                                    : "it does not speak HTTP");
    else
        tt_fail(err, TT_ERROR_INPUT, "cannot connect to %s: %s", name.text, strerror(failure));
    return NULL;
}

const char *tt_inspector_target_path(const json_t *target)
{
    const char *url = tt_message_text(target, "webSocketDebuggerUrl");
    return tt_str_starts_with(tt_str_of(url), "ws://") ? strchr(url + strlen("ws://"), '/') : NULL;
}

static struct tt_inspector *new_inspector(int input, int output, enum tt_framing framing,
                                          struct tt_error *err)
{
    struct tt_channel channel;
    tt_channel_init(&channel, input, output, framing);
    struct tt_inspector *inspector = tt_allocate(1, sizeof *inspector);
    if (inspector) {
        inspector->channel = channel;
    } else {
        tt_channel_release(&channel);
        tt_fail_memory(err);
    }
    return inspector;
}

struct tt_inspector *tt_inspector_over_pipe(int input, int output, struct tt_error *err)
{
    return new_inspector(input, output, TT_NUL_TERMINATED, err);
}

struct tt_inspector *tt_inspector_connect(struct tt_address address, const char *path,
                                          struct tt_error *err)
{
    enum { FIRST_FINAL_STATUS = 200 };
    struct tt_address_text name = tt_address_text(address);
    int socket = tt_connect(address, CONNECT_NS);
    if (socket < 0) {
        tt_fail(err, TT_ERROR_INPUT, "cannot connect to %s: %s", name.text, strerror(errno));
        return NULL;
    }
    struct tt_inspector *inspector = new_inspector(socket, socket, TT_WEBSOCKET, err);
    int status =
        inspector ? tt_channel_upgrade(&inspector->channel, name.text, path, tt_now() + CONNECT_NS)
                  : 0;
    if (!inspector || !inspector->channel.problem)
        return inspector;
    if (status >= FIRST_FINAL_STATUS)
        tt_fail(err, TT_ERROR_INPUT, "there is no inspector at ws://%s%s: the HTTP status is %d",
                name.text, path, status);
    else
        tt_fail(err, TT_ERROR_INPUT, "there is no inspector at ws://%s%s: the server %s", name.text,
                path, inspector->channel.problem);
    tt_inspector_free(inspector);
    return NULL;
}

void tt_inspector_end_session(struct tt_inspector *inspector, int64_t timeout_ns)
{
    tt_channel_close(&inspector->channel, tt_now() + timeout_ns);
}

void tt_inspector_free(struct tt_inspector *inspector)
{
    if (!inspector)
        return;
    tt_channel_release(&inspector->channel);
    json_decref(inspector->wrapper);
    free(inspector);
}

void tt_inspector_on_event(struct tt_inspector *inspector, tt_inspector_event_fn *handle,
                           void *context)
{
    inspector->on_event = handle;
    inspector->context = context;
}

static void handle_message(struct tt_inspector *inspector, struct tt_str text, const char *worker,
                           struct pending *pending);

static void handle_event(struct tt_inspector *inspector, json_t *event, const char *worker,
                         struct pending *pending)
{
    const char *method = tt_message_text(event, "method");
    const json_t *params = json_object_get(event, "params");
    const char *session = tt_message_text(params, "sessionId");
    if (!worker && strcmp(method, "NodeWorker.receivedMessageFromWorker") == 0) {
        json_decref(inspector->wrapper);
        inspector->wrapper = json_incref(event);
        handle_message(inspector, tt_str_of(tt_message_text(params, "message")), session, pending);
        return;
    }
    if (worker)
        json_object_set_new(event, "worker", json_string(worker));
    else if (pending->call.worker && strcmp(method, "NodeWorker.detachedFromWorker") == 0)
        pending->has_lost_worker |= strcmp(session, pending->call.worker) == 0;
    if (pending->call.on_event)
        pending->call.on_event(pending->call.context, method, event);
    if (inspector->on_event)
        inspector->on_event(inspector->context, method, event);
}

/* The answer to a call that has timed out is dropped. A call to a worker thread has two: the main
 * thread's, which matters only if it is a refusal, and the worker's own. */
static void handle_message(struct tt_inspector *inspector, struct tt_str text, const char *worker,
                           struct pending *pending)
{
    int64_t id;
    if (tt_parse_integer(tt_message_member(text, "id"), &id) && id < NOT_AWAITED) {
        if (id == pending->id &&
            (worker || !pending->call.worker || tt_message_member(text, "error").len))
            pending->answer = text;
        return;
    }
    json_t *event = tt_message_parse(text);
    if (json_is_object(event))
        handle_event(inspector, event, worker, pending);
    else if (!inspector->channel.problem)
        inspector->channel.problem = "sent a message that cannot be read";
    json_decref(event);
}

static bool handle_next(struct tt_inspector *inspector, struct pending *pending, int64_t deadline)
{
    struct tt_str text;
    if (!tt_channel_receive(&inspector->channel, &text, deadline))
        return false;
    handle_message(inspector, text, NULL, pending);
    return true;
}

bool tt_inspector_poll(struct tt_inspector *inspector, int64_t timeout_ns)
{
    enum { FLOOD_NS = 100000000 };
    struct pending none = {0};
    int64_t deadline = tt_now() + timeout_ns;
    for (bool more = handle_next(inspector, &none, deadline);
         more && tt_now() < deadline + FLOOD_NS;)
        more = handle_next(inspector, &none, 0);
    return !inspector->channel.problem;
}

/* The caller frees the text. NULL when memory runs out. */
static char *request_text(int64_t id, struct tt_inspector_call call)
{
    json_t *request = json_pack("{sI ss so* ss*}", "id", (json_int_t)id, "method", call.method,
                                "params", call.params, "sessionId", call.session);
    char *text = json_dumps(request, JSON_COMPACT);
    json_decref(request);
    if (!text || !call.worker)
        return text;
    json_t *params = json_pack("{ss ss}", "message", text, "sessionId", call.worker);
    free(text);
    return request_text(id, (struct tt_inspector_call){"NodeWorker.sendMessageToWorker", params});
}

int64_t tt_inspector_send(struct tt_inspector *inspector, struct tt_inspector_call call)
{
    int64_t id = NOT_AWAITED + ++inspector->last_id;
    char *request = request_text(id, call);
    if (request)
        tt_channel_send(&inspector->channel, tt_str_of(request), tt_now() + CALL_NS);
    else if (!inspector->channel.problem)
        inspector->channel.problem = "could not be called for lack of memory";
    free(request);
    return id;
}

static bool check_answer(const struct tt_inspector *inspector, const struct pending *pending,
                         struct tt_error *err)
{
    const char *method = pending->call.method;
    if (pending->has_lost_worker)
        return tt_fail(err, TT_ERROR_INPUT, "the worker thread ended before it answered %s",
                       method);
    if (!pending->answer.len && inspector->channel.problem)
        return tt_fail(err, TT_ERROR_INPUT, "the inspector %s before it answered %s",
                       inspector->channel.problem, method);
    if (!pending->answer.len)
        return tt_fail(err, TT_ERROR_INPUT, "the inspector did not answer %s within %g s", method,
                       (double)pending->call.timeout_ns / 1e9);
    struct tt_str refusal = tt_message_member(pending->answer, "error");
    if (!refusal.len)
        return true;
    json_t *error = tt_message_parse(refusal);
    tt_fail(err, TT_ERROR_INPUT, "the inspector refused %s: %s", method,
            tt_message_text(error, "message"));
    json_decref(error);
    return false;
}

bool tt_inspector_call_for_text(struct tt_inspector *inspector, struct tt_inspector_call call,
                                struct tt_str *result, struct tt_error *err)
{
    call.timeout_ns = call.timeout_ns ? call.timeout_ns : CALL_NS;
    struct pending pending = {call, ++inspector->last_id};
    int64_t deadline = tt_now() + call.timeout_ns;
    char *request = request_text(pending.id, call);
    if (!request)
        return tt_fail_memory(err);
    tt_channel_send(&inspector->channel, tt_str_of(request), deadline);
    free(request);
    while (handle_next(inspector, &pending, deadline) && !pending.answer.len &&
           !pending.has_lost_worker && tt_now() < deadline)
        continue;
    *result = tt_message_member(pending.answer, "result");
    if (!result->len)
        *result = tt_str_of("{}");
    return check_answer(inspector, &pending, err);
}

json_t *tt_inspector_call(struct tt_inspector *inspector, struct tt_inspector_call call,
                          struct tt_error *err)
{
    struct tt_str text;
    if (!tt_inspector_call_for_text(inspector, call, &text, err))
        return NULL;
    json_t *result = tt_message_parse(text);
    if (!result)
        tt_fail(err, TT_ERROR_INPUT, "the inspector's answer to %s cannot be read", call.method);
    return result;
}

bool tt_inspector_command(struct tt_inspector *inspector, struct tt_inspector_call call,
                          struct tt_error *err)
{
    struct tt_str ignored;
    return tt_inspector_call_for_text(inspector, call, &ignored, err);
}

json_t *tt_inspector_evaluate(struct tt_inspector *inspector, const char *expression,
                              struct tt_error *err)
{
    json_t *params = json_pack("{ss sb}", "expression", expression, "returnByValue", true);
    json_t *result =
        tt_inspector_call(inspector, (struct tt_inspector_call){"Runtime.evaluate", params}, err);
    json_t *value = json_incref(json_object_get(json_object_get(result, "result"), "value"));
    json_decref(result);
    return result && !value ? json_null() : value;
}

bool tt_enable_debugger(struct tt_target target, tt_inspector_event_fn *on_event, void *context,
                        struct tt_error *err)
{
    struct tt_inspector_call enable = tt_call_to(target, "Debugger.enable", NULL);
    enable.on_event = on_event;
    enable.context = context;
    return tt_target_command(target, "Debugger.setSkipAllPauses", json_pack("{sb}", "skip", true),
                             err) &&
           tt_inspector_command(target.inspector, enable, err);
}
