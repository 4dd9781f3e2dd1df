/* Puts workerd's requests together from their slices on the thread and their contexts. Flow ids and
 * tracks are addresses and get reused, so events are taken in order of time, and each key means its
 * latest request. */
#include "runtime/event_args.h"
#include "runtime/request.h"
#include "runtime/roles.h"
#include "runtime/route.h"
#include "runtime/workerd/workerd.h"

/* Each leads to an index in the list of requests, or of calls, from 1. */
enum link {
    OF_FLOW,
    OF_DELIVERY, /* the flow from a caller to its callee */
    OF_CONTEXT,
    OF_OPERATION,    /* by its id, in a Durable Object */
    WITHOUT_CONTEXT, /* the newest request of a process, until its context shows */
    NEXT_TO_START,   /* the oldest request of a Durable Object that has had no turn */
    LAST_TO_START,
    RUNNING,    /* the request that had the process's latest turn */
    FIRST_CALL, /* that has not arrived yet, by its URL or its Durable Object */
    LAST_CALL,
};

struct progress {
    int64_t turn_end;
    int64_t context_end;       /* TT_NONE if it has no context */
    int64_t active_until;      /* the end of its last turn or operation */
    int64_t answered_at;       /* of an RPC: the end of the last call that it served */
    int64_t object_busy_until; /* with it, or with an earlier request */
    int64_t id;                /* of its own slice there */
    uint32_t next_to_start;
    /* It reached a Durable Object together with another, and workerd gives both the turns one id.
     */
    bool shares_turns;
    bool shares_object; /* with another request, for some of its time */
};

struct call {
    uint32_t caller, method, next;
};

struct follower {
    struct tt_trace *trace;
    const uint8_t *roles;
    tt_requests *requests;
    const struct tt_role_event *last_event;
    TT_VECTOR(struct progress) progress; /* by index */
    TT_VECTOR(struct call) calls;
    tt_request_activities activities;
    struct tt_map links;
    uint32_t run; /* of the current event; no link leads into another */
    bool ok;
};

static uint32_t linked(const struct follower *follower, enum link link, uint64_t key)
{
    return key ? tt_map_get(&follower->links, (struct tt_key){link, key, follower->run}) : 0;
}

static void link_to(struct follower *follower, enum link link, uint64_t key, uint32_t index)
{
    follower->ok &= tt_map_put(&follower->links, (struct tt_key){link, key, follower->run}, index);
}

static struct tt_request *request_at(const struct follower *follower, uint32_t index)
{
    return &follower->requests->items[index - 1];
}

static const struct tt_track *track_of(const struct follower *follower,
                                       const struct tt_role_event *seen)
{
    return &follower->trace->tracks.items[seen->track];
}

static uint64_t flow_of(const struct follower *follower, const struct tt_role_event *seen)
{
    const struct tt_trace *trace = follower->trace;
    return trace->flows.items[trace->details.items[seen->event->detail].flows].id;
}

/* Never 0, even if the process's descriptor was lost. */
static uint64_t process_of(const struct follower *follower, const struct tt_role_event *seen)
{
    return (uint64_t)track_of(follower, seen)->process + 1;
}

static struct tt_str object_of(const struct tt_trace *trace, uint32_t context)
{
    return tt_workerd_object_id(tt_trace_text(trace, trace->tracks.items[context].name));
}

/* The request in whose turn an event falls, or 0. */
static uint32_t running_at(const struct follower *follower, const struct tt_role_event *seen)
{
    uint32_t index = linked(follower, RUNNING, process_of(follower, seen));
    return index && seen->ts <= follower->progress.items[index].turn_end ? index : 0;
}

/* An operation's attributes are the first instants on its track, each with a value. Or NULL. */
static const struct tt_event *attribute(const struct follower *follower,
                                        const struct tt_role_event *seen, const char *name)
{
    enum { MOST_ATTRIBUTES = 12 };
    const struct tt_event *last = &TT_LAST(&track_of(follower, seen)->events);
    for (const struct tt_event *event = seen->event + 1;
         event <= last && event <= seen->event + MOST_ATTRIBUTES; event++)
        if (tt_str_is(tt_frame_name(follower->trace, event->frame), name))
            return event;
    return NULL;
}

static uint32_t text_attribute(const struct follower *follower, const struct tt_role_event *seen,
                               const char *name)
{
    const struct tt_event *event = attribute(follower, seen, name);
    return event ? tt_event_string(follower->trace, event, "value") : 0;
}

static void spend(struct follower *follower, uint32_t index, enum tt_request_part part,
                  struct tt_interval time)
{
    follower->ok &=
        tt_add_activity(&follower->activities, (struct tt_request_activity){time, index, part});
}

/* For as long as the operation `seen` lasts. */
static void wait_for(struct follower *follower, uint32_t index, enum tt_request_part part,
                     const struct tt_role_event *seen, uint32_t subject)
{
    struct tt_request_activity wait = {tt_event_interval(seen->event), index, part, subject};
    follower->ok &= tt_add_activity(&follower->activities, wait);
}

static void set_owner(struct follower *follower, const struct tt_role_event *seen, uint32_t index)
{
    tt_trace_set_owner(follower->trace, seen->event->detail,
                       (struct tt_owner){track_of(follower, seen)->worker, index});
}

/* For a turn or an operation. */
static void attribute_to(struct follower *follower, const struct tt_role_event *seen,
                         uint32_t index)
{
    int64_t *active_until = &follower->progress.items[index].active_until;
    *active_until = TT_MAX(*active_until, tt_event_end(seen->event));
    set_owner(follower, seen, index);
}

static void end_at(struct tt_request *request, int64_t ts)
{
    request->seen_until = TT_MAX(ts, request->ts);
    request->dur = tt_request_length(request);
    request->outcome = TT_OUTCOME_DONE;
}

/* 0 when memory runs out. */
static uint32_t add_request(struct follower *follower, const struct tt_role_event *seen,
                            enum tt_request_kind kind)
{
    struct tt_request request = tt_request_of(follower->trace, seen->track, seen->event);
    request.kind = kind;
    follower->ok = follower->ok && TT_EXTEND(&follower->progress, follower->requests->count + 2) &&
                   TT_PUSH(follower->requests, request);
    if (!follower->ok)
        return 0;
    TT_LAST(&follower->progress) = (struct progress){.turn_end = TT_NONE,
                                                     .context_end = TT_NONE,
                                                     .active_until = TT_NONE,
                                                     .answered_at = TT_NONE};
    return (uint32_t)follower->requests->count;
}

/* Where names were lost, so were keys. The repair has still given each request a track. */
static uint32_t url_of(const struct tt_trace *trace, const struct tt_role_event *seen)
{
    const struct tt_track *track = &trace->tracks.items[seen->track];
    const struct tt_arg *first = &trace->args.items[tt_event_args(trace, seen->event)];
    if (seen->role == TT_ROLE_REQUEST)
        return tt_event_string(trace, seen->event, "url");
    bool is_request = tt_str_is(tt_track_name(trace, track), "request") &&
                      first->type == TT_ARG_STRING &&
                      tt_str_matches(tt_trace_text(trace, first->string), "*://*");
    return is_request ? first->string : 0;
}

static void begin_request(struct follower *follower, const struct tt_role_event *seen)
{
    uint32_t url = url_of(follower->trace, seen);
    uint32_t index =
        seen->role == TT_ROLE_REQUEST || url ? add_request(follower, seen, TT_REQUEST_HTTP) : 0;
    if (!index)
        return;
    request_at(follower, index)->url = url;
    link_to(follower, OF_FLOW, flow_of(follower, seen), index);
    link_to(follower, WITHOUT_CONTEXT, process_of(follower, seen), index);
}

/* `target` is a string: the URL of a call through a binding, or the id of a Durable Object. */
static void send_call(struct follower *follower, uint32_t target, struct call call)
{
    uint32_t last = linked(follower, FIRST_CALL, target) ? linked(follower, LAST_CALL, target) : 0;
    if (!target || !call.caller || !(follower->ok &= TT_PUSH(&follower->calls, call)))
        return;
    uint32_t index = (uint32_t)follower->calls.count;
    if (last)
        follower->calls.items[last - 1].next = index;
    else
        link_to(follower, FIRST_CALL, target, index);
    link_to(follower, LAST_CALL, target, index);
}

/* Calls to one target arrive in order. One whose caller is gone never did. */
static void receive_call(struct follower *follower, uint32_t target, struct tt_request *callee)
{
    for (uint32_t index;
         follower->ok && !callee->caller && (index = linked(follower, FIRST_CALL, target));) {
        struct call call = follower->calls.items[index - 1];
        link_to(follower, FIRST_CALL, target, call.next);
        if (follower->progress.items[call.caller].context_end >= callee->ts &&
            request_at(follower, call.caller) < callee) {
            callee->caller = call.caller;
            callee->method = call.method;
        }
    }
}

static enum tt_request_kind kind_called(struct tt_str name)
{
    static const char *const names[] = {[TT_REQUEST_HTTP] = "fetch",
                                        [TT_REQUEST_RPC] = "jsrpc",
                                        [TT_REQUEST_ALARM] = "alarm",
                                        [TT_REQUEST_SCHEDULED] = "scheduled",
                                        [TT_REQUEST_WEBSOCKET] = "hibernatable_websocket"};
    enum tt_request_kind kind = 0;
    while (kind < TT_COUNT(names) && !tt_str_is(name, names[kind]))
        kind++;
    return kind;
}

static struct tt_key operation_key(uint32_t context, int64_t id)
{
    return (struct tt_key){OF_OPERATION, context, (uint64_t)id};
}

/* A Durable Object has one context for all its requests, so its turns name their cause by id. */
static void remember_operation(struct follower *follower, const struct tt_role_event *seen,
                               uint32_t index)
{
    uint32_t context = track_of(follower, seen)->parent;
    if (object_of(follower->trace, context).len)
        follower->ok &= tt_map_put(
            &follower->links,
            operation_key(context, tt_event_number(follower->trace, seen->event, "id", 0)), index);
}

static void share_object(struct follower *follower, uint32_t before, uint32_t index)
{
    struct progress *progress = follower->progress.items;
    int64_t busy_until = before ? progress[before].object_busy_until : TT_NONE;
    progress[index].object_busy_until = TT_MAX(busy_until, progress[index].context_end);
    if (before && tt_add(busy_until, TT_WORKERD_SLACK_NS) > request_at(follower, index)->ts)
        progress[before].shares_object = progress[index].shares_object = true;
}

/* The calls that wait for a Durable Object start in order. */
static void queue_in_object(struct follower *follower, const struct tt_role_event *seen,
                            uint32_t index)
{
    uint32_t context = track_of(follower, seen)->parent,
             before = linked(follower, LAST_TO_START, context);
    struct progress *progress = follower->progress.items;
    progress[index].id = tt_event_number(follower->trace, seen->event, "id", 0);
    if (before && progress[before].turn_end == TT_NONE && progress[before].context_end > seen->ts) {
        progress[before].next_to_start = index;
        progress[before].shares_turns = progress[index].shares_turns = true;
    } else {
        link_to(follower, NEXT_TO_START, context, index);
    }
    link_to(follower, LAST_TO_START, context, index);
}

/* The slice with `kind: request`. For a fetch, the thread has had a slice with its URL just before.
 */
static void enter_context(struct follower *follower, const struct tt_role_event *seen)
{
    const struct tt_trace *trace = follower->trace;
    enum tt_request_kind kind = kind_called(tt_frame_name(trace, seen->event->frame));
    uint32_t index = 0, context = track_of(follower, seen)->parent;
    if (kind == TT_REQUEST_HTTP) {
        index = linked(follower, WITHOUT_CONTEXT, process_of(follower, seen));
        link_to(follower, WITHOUT_CONTEXT, process_of(follower, seen), 0);
    }
    if (!index && !(index = add_request(follower, seen, kind)))
        return;
    struct tt_request *request = request_at(follower, index);
    struct tt_str object = object_of(trace, context);
    request->worker = track_of(follower, seen)->worker;
    request->cpu_after = 0;
    follower->progress.items[index].context_end = tt_event_end(seen->event);
    if (kind <= TT_REQUEST_RPC)
        receive_call(follower, object.len ? tt_pool_find(&trace->strings, object) : request->url,
                     request);
    if (object.len)
        share_object(follower, linked(follower, OF_CONTEXT, context), index);
    if (object.len && kind <= TT_REQUEST_RPC)
        queue_in_object(follower, seen, index);
    remember_operation(follower, seen, index);
    link_to(follower, OF_CONTEXT, context, index);
    set_owner(follower, seen, index);
}

static uint32_t request_of_turn(struct follower *follower, const struct tt_role_event *seen)
{
    uint32_t waiting = linked(follower, NEXT_TO_START, seen->track),
             latest = linked(follower, OF_CONTEXT, seen->track);
    if (!object_of(follower->trace, seen->track).len)
        return latest;
    int64_t cause = tt_event_number(follower->trace, seen->event, "cause", 0);
    uint32_t index = tt_map_get(&follower->links, operation_key(seen->track, cause));
    const struct progress *progress = follower->progress.items;
    if (waiting && (!index || (progress[index].id == cause && index >= waiting))) {
        link_to(follower, NEXT_TO_START, seen->track, progress[waiting].next_to_start);
        return waiting;
    }
    return index ? index : latest;
}

static void handle_turn(struct follower *follower, const struct tt_role_event *seen)
{
    uint32_t index = request_of_turn(follower, seen);
    link_to(follower, RUNNING, process_of(follower, seen), index);
    if (!index)
        return;
    struct tt_interval running =
        tt_workerd_running_time(follower->trace, track_of(follower, seen), seen->event);
    spend(follower, index, TT_REQUEST_QUEUE, (struct tt_interval){seen->ts, running.start});
    spend(follower, index, TT_REQUEST_CPU, running);
    follower->progress.items[index].turn_end = running.end;
    attribute_to(follower, seen, index);
}

/* A timer that fires late was waiting for the thread. */
static void handle_timer(struct follower *follower, const struct tt_role_event *seen,
                         uint32_t index)
{
    const struct tt_event *delay = attribute(follower, seen, "delayMs");
    int64_t ns = delay ? tt_event_number(follower->trace, delay, "value", 6) : TT_NONE;
    spend(follower, index, TT_REQUEST_TIMER, tt_event_interval(seen->event));
    if (ns >= 0)
        spend(follower, index, TT_REQUEST_QUEUE,
              (struct tt_interval){tt_add(seen->ts, ns), tt_event_end(seen->event)});
}

/* A fetch stays in the process if it is dispatched to a Worker even before its URL is recorded. */
static void handle_fetch(struct follower *follower, const struct tt_role_event *seen,
                         uint32_t index)
{
    const struct tt_event *url = attribute(follower, seen, "url.full");
    uint32_t target = url ? tt_event_string(follower->trace, url, "value") : 0;
    wait_for(follower, index, TT_REQUEST_FETCH, seen, target);
    if (url && seen != follower->last_event && seen[1].role == TT_ROLE_DISPATCH_REQUEST &&
        seen[1].ts <= url->ts)
        send_call(follower, target,
                  (struct call){index, text_attribute(follower, seen, "http.request.method")});
}

/* The side that serves a call has a slice for it too, which names the method. */
static void handle_rpc_call(struct follower *follower, const struct tt_role_event *seen,
                            uint32_t index)
{
    struct tt_request *request = request_at(follower, index);
    uint32_t method =
        request->kind == TT_REQUEST_RPC ? text_attribute(follower, seen, "jsrpc.method") : 0;
    int64_t *answered_at = &follower->progress.items[index].answered_at;
    if (method)
        *answered_at = TT_MAX(*answered_at, tt_event_end(seen->event));
    request->method = request->method ? request->method : method;
}

/* A slice on a child track of a context. */
static void handle_operation(struct follower *follower, const struct tt_role_event *seen)
{
    const struct tt_trace *trace = follower->trace;
    if (tt_str_is(tt_trace_text(trace, tt_event_string(trace, seen->event, "kind")), "request")) {
        enter_context(follower, seen);
        return;
    }
    uint32_t context = track_of(follower, seen)->parent;
    uint32_t index = object_of(trace, context).len ? running_at(follower, seen)
                                                   : linked(follower, OF_CONTEXT, context);
    if (!index)
        return;
    remember_operation(follower, seen, index);
    attribute_to(follower, seen, index);
    if (seen->role == TT_ROLE_FETCH)
        handle_fetch(follower, seen, index);
    else if (seen->role == TT_ROLE_TIMER)
        handle_timer(follower, seen, index);
    else if (seen->role == TT_ROLE_OBJECT_CALL)
        send_call(follower, text_attribute(follower, seen, "objectId"), (struct call){index});
    else if (seen->role == TT_ROLE_OTHER_WAIT)
        wait_for(follower, index, TT_REQUEST_IO, seen,
                 trace->frames.items[seen->event->frame].name);
    else if (seen->role == TT_ROLE_RPC_CALL)
        handle_rpc_call(follower, seen, index);
}

static void handle_instant(struct follower *follower, const struct tt_role_event *seen)
{
    if (seen->role == TT_ROLE_CALL_SENT)
        link_to(follower, OF_DELIVERY, flow_of(follower, seen), running_at(follower, seen));
    if (seen->role != TT_ROLE_CALL_RECEIVED)
        return;
    uint32_t caller = linked(follower, OF_DELIVERY, flow_of(follower, seen));
    uint32_t callee = linked(follower, OF_CONTEXT, track_of(follower, seen)->parent);
    if (caller && caller < callee)
        request_at(follower, callee)->caller = caller;
}

static void handle_stage(struct follower *follower, const struct tt_role_event *seen)
{
    uint32_t index = linked(follower, OF_FLOW, flow_of(follower, seen));
    if (seen->role == TT_ROLE_REQUEST_QUEUED)
        spend(follower, index, TT_REQUEST_QUEUE, tt_event_interval(seen->event));
    else if (index && request_at(follower, index)->outcome == TT_OUTCOME_DONE)
        request_at(follower, index)->outcome = TT_OUTCOME_FAILED;
}

/* A response has no flow. Only the turn that it is sent in says whose it is. */
static void handle_response(struct follower *follower, const struct tt_role_event *seen)
{
    enum { SWITCHING_PROTOCOLS = 101 };
    uint32_t index = running_at(follower, seen);
    if (!index || follower->progress.items[index].shares_turns)
        return;
    bool is_upgrade = seen->role == TT_ROLE_UPGRADE;
    request_at(follower, index)->status =
        is_upgrade ? SWITCHING_PROTOCOLS
                   : tt_event_number(follower->trace, seen->event, "statusCode", 0);
    if (is_upgrade) /* its slices last as long as the WebSocket, but the client has its answer */
        end_at(request_at(follower, index), follower->progress.items[index].turn_end);
}

static void handle_event(struct follower *follower, const struct tt_role_event *seen)
{
    follower->run = track_of(follower, seen)->run;
    if (seen->event->type != TT_SLICE)
        handle_instant(follower, seen);
    else if (seen->role == TT_ROLE_REQUEST || seen->role == TT_ROLE_LOST)
        begin_request(follower, seen);
    else if (seen->role == TT_ROLE_ALARM && !track_of(follower, seen)->worker)
        add_request(follower, seen, TT_REQUEST_ALARM); /* with a context, that has its row */
    else if (seen->role == TT_ROLE_REQUEST_QUEUED || seen->role == TT_ROLE_REQUEST_THREW)
        handle_stage(follower, seen);
    else if (seen->role == TT_ROLE_TURN)
        handle_turn(follower, seen);
    else if (seen->role == TT_ROLE_RESPONSE || seen->role == TT_ROLE_UPGRADE)
        handle_response(follower, seen);
    else if (seen->role >= TT_ROLE_FETCH)
        handle_operation(follower, seen);
}

/* A request's own slice lasts until its context is done: through waitUntil(), and in a Durable
 * Object through the work of other requests. One with no slice on the thread has only that to go
 * by. */
static void trim_to_answer(struct tt_request *request, const struct progress *progress)
{
    int64_t end = progress->answered_at != TT_NONE ? progress->answered_at : progress->active_until;
    bool goes_on =
        progress->shares_object || progress->active_until > tt_add(end, TT_WORKERD_SLACK_NS);
    if (request->kind != TT_REQUEST_HTTP && request->dur != TT_NONE && end != TT_NONE && goes_on &&
        !progress->shares_turns && tt_subtract(request->seen_until, end) > TT_WORKERD_SLACK_NS)
        end_at(request, end);
}

/* The time that a request ran after its end is no part of its latency. */
static bool add_phase(void *requests, struct tt_request_activity phase)
{
    struct tt_request *request = &((tt_requests *)requests)->items[phase.request - 1];
    int64_t from = TT_MAX(phase.interval.start, request->ts), end = phase.interval.end;
    int64_t answered = TT_MIN(end, request->seen_until), *sum = &request->parts[phase.part];
    if (from < answered)
        *sum = tt_add(TT_MAX(*sum, 0), tt_subtract(answered, from));
    if (phase.part == TT_REQUEST_CPU && end > answered)
        request->cpu_after = tt_add(request->cpu_after, tt_subtract(end, TT_MAX(from, answered)));
    return true;
}

/* Those of a request that shares its turns may be the other's. */
static bool pass_on_activities(const struct follower *follower, tt_request_activities *activities)
{
    bool ok = true;
    for (size_t i = 0; ok && i < follower->activities.count; i++) {
        struct tt_request_activity activity = follower->activities.items[i];
        ok = follower->progress.items[activity.request].shares_turns ||
             TT_PUSH(activities, activity);
    }
    return ok;
}

/* With a context, what a request did not do took no time. Without, it is not known; and the parts
 * of a request that has no end would only be too small. */
static void settle_parts(struct tt_request *request, const struct progress *progress)
{
    bool are_unknown = request->dur == TT_NONE || progress->shares_turns;
    for (int part = 0; part < TT_REQUEST_PARTS; part++) {
        if (are_unknown)
            request->parts[part] = TT_NONE;
        else if (progress->context_end != TT_NONE)
            request->parts[part] = TT_MAX(request->parts[part], 0);
    }
    request->cpu_after = are_unknown ? TT_NONE : request->cpu_after;
}

/* What has no URL is called "catalog.search()", or "library alarm". */
static uint32_t name_of(struct tt_trace *trace, const struct tt_request *request)
{
    const char *worker = tt_workerd_short_name(trace, request->worker);
    if (request->method)
        return tt_trace_intern_format(trace, TT_NAME_PART "." TT_NAME_PART "()", worker,
                                      tt_trace_text(trace, request->method).ptr);
    const char *what = request->kind == TT_REQUEST_OTHER_EVENT
                           ? tt_frame_name(trace, request->event->frame).ptr
                           : tt_request_kind_name(request->kind);
    return tt_trace_intern_format(trace, TT_NAME_PART "%s" TT_NAME_PART, worker, *worker ? " " : "",
                                  what);
}

/* Callees come after their callers, so going backwards finishes each before its caller. */
static void finish_requests(struct follower *follower, uint32_t first)
{
    struct tt_warnings *warnings = &follower->trace->warnings;
    int64_t without_end = 0;
    for (uint32_t index = (uint32_t)follower->requests->count; index >= first; index--) {
        struct tt_request *request = request_at(follower, index);
        settle_parts(request, &follower->progress.items[index]);
        without_end += request->outcome == TT_OUTCOME_CUT;
        if (request->caller) {
            int64_t *cpu = &request_at(follower, request->caller)->callee_cpu;
            *cpu = tt_add(*cpu,
                          tt_add(request->callee_cpu, TT_MAX(request->parts[TT_REQUEST_CPU], 0)));
        }
    }
    if (warnings->of[TT_NOTE_AMBIGUOUS_ENDS].count)
        warnings->of[TT_WARN_UNKNOWN_DURATIONS].count = without_end;
}

bool tt_workerd_requests(struct tt_trace *trace, const uint8_t *roles, tt_requests *requests,
                         tt_request_activities *activities)
{
    uint32_t first = (uint32_t)requests->count + 1;
    tt_role_events seen = {0};
    struct follower follower = {trace, roles, requests};
    follower.ok =
        TT_PUSH(&follower.progress, (struct progress){0}) &&
        tt_list_role_events(trace, roles, TT_ROLE(LOST) | TT_WORKERD_REQUEST_ROLES, &seen);
    follower.last_event = seen.count ? &TT_LAST(&seen) : NULL;
    for (size_t i = 0; follower.ok && i < seen.count; i++)
        handle_event(&follower, &seen.items[i]);
    /* A caller waits for its callee, whichever operation it is that workerd shows as open. */
    for (uint32_t index = first; follower.ok && index <= requests->count; index++) {
        struct tt_request *request = request_at(&follower, index);
        trim_to_answer(request, &follower.progress.items[index]);
        if (request->kind != TT_REQUEST_HTTP)
            request->url = request->route = name_of(trace, request);
        follower.ok = tt_add_activity(&follower.activities, tt_call_activity(request));
    }

    bool ok = follower.ok &&
              tt_each_phase(&follower.activities, requests->count, add_phase, requests) &&
              (!activities || pass_on_activities(&follower, activities));
    if (ok)
        finish_requests(&follower, first);
    free(seen.items);
    free(follower.progress.items);
    free(follower.calls.items);
    free(follower.activities.items);
    tt_map_release(&follower.links);
    return ok;
}
