/* A workerd request is a slice with a flow. With the category workerd.async it also has a context:
 * a track of turns, whose child tracks hold its waits. Flow ids and tracks are addresses and get
 * reused, so events are taken in order of time, and each key means its latest request. */
#include "base/sort.h"
#include "runtime/event_args.h"
#include "runtime/request.h"
#include "runtime/roles.h"

/* Indexes in the list of requests count from 1. */
enum link {
    OF_FLOW,
    OF_CALL, /* the flow from a caller to its callee */
    OF_CONTEXT,
    WITHOUT_CONTEXT, /* the newest request of a process, until its context shows */
    LAST_TO_RUN,     /* in a process */
};

/* Where a request starts (+1) or stops (-1) doing something. */
struct edge {
    int64_t ts;
    uint32_t index;
    uint8_t part;
    int8_t step;
};

struct progress {
    int64_t since, turn_end;
    int32_t open[TT_REQUEST_PARTS];
    bool has_context;
    bool shares_context; /* as in a Durable Object, so that no turn is known to be its own */
};

struct follower {
    const struct tt_trace *trace;
    const uint8_t *roles;
    tt_requests *requests;
    struct progress *progress; /* by index */
    struct tt_map links;
    TT_VECTOR(struct edge) edges;
    bool ok;
};

static uint32_t linked(const struct follower *follower, enum link link, uint64_t key)
{
    return key ? tt_map_get(&follower->links, (struct tt_key){link, key, 0}) : 0;
}

static void link_to(struct follower *follower, enum link link, uint64_t key, uint32_t index)
{
    follower->ok &= tt_map_put(&follower->links, (struct tt_key){link, key, 0}, index);
}

static struct tt_request *request_at(const struct follower *follower, uint32_t index)
{
    return &follower->requests->items[index - 1];
}

static uint64_t flow_of(const struct follower *follower, const struct tt_role_event *seen)
{
    const struct tt_trace *trace = follower->trace;
    return trace->flows.items[trace->details.items[seen->event->detail].flows].id;
}

/* Never 0, even if the process's descriptor was lost. */
static uint64_t process_of(const struct follower *follower, const struct tt_role_event *seen)
{
    return (uint64_t)follower->trace->tracks.items[seen->track].process + 1;
}

static uint32_t context_above(const struct follower *follower, const struct tt_role_event *seen)
{
    return follower->trace->tracks.items[seen->track].parent;
}

static void spend(struct follower *follower, uint32_t index, enum tt_request_part part,
                  int64_t start, int64_t end)
{
    if (!index)
        return;
    end = TT_MIN(end, request_at(follower, index)->seen_until);
    if (start < end)
        follower->ok &= TT_PUSH(&follower->edges, (struct edge){start, index, (uint8_t)part, 1}) &&
                        TT_PUSH(&follower->edges, (struct edge){end, index, (uint8_t)part, -1});
}

static void spend_slice(struct follower *follower, uint32_t index, enum tt_request_part part,
                        const struct tt_event *slice)
{
    spend(follower, index, part, slice->ts, tt_event_end(slice));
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
    struct tt_request request = tt_request_of(follower->trace, seen->track, seen->event);
    request.url = url_of(follower->trace, seen);
    if (seen->event->type != TT_SLICE || (seen->role == TT_ROLE_LOST && !request.url))
        return;
    follower->ok &= TT_PUSH(follower->requests, request);
    link_to(follower, OF_FLOW, flow_of(follower, seen), (uint32_t)follower->requests->count);
    link_to(follower, WITHOUT_CONTEXT, process_of(follower, seen),
            (uint32_t)follower->requests->count);
}

static void enter_context(struct follower *follower, const struct tt_role_event *seen)
{
    uint32_t index = linked(follower, WITHOUT_CONTEXT, process_of(follower, seen));
    uint32_t context = context_above(follower, seen),
             before = linked(follower, OF_CONTEXT, context);
    link_to(follower, WITHOUT_CONTEXT, process_of(follower, seen), 0);
    link_to(follower, OF_CONTEXT, context, index);
    if (!index || !context)
        return;
    struct progress *progress = follower->progress;
    progress[index].has_context = true;
    if (before && request_at(follower, before)->seen_until > seen->ts)
        progress[index].shares_context = progress[before].shares_context = true;
}

static void handle_turn(struct follower *follower, const struct tt_role_event *seen)
{
    uint32_t index = linked(follower, OF_CONTEXT, seen->track);
    link_to(follower, LAST_TO_RUN, process_of(follower, seen), index);
    spend_slice(follower, index, TT_REQUEST_CPU, seen->event);
    if (index)
        follower->progress[index].turn_end = tt_event_end(seen->event);
}

/* A response has no flow. Only the turn that it is sent in says whose it is. */
static void handle_response(struct follower *follower, const struct tt_role_event *seen)
{
    uint32_t index = linked(follower, LAST_TO_RUN, process_of(follower, seen));
    if (index && seen->ts <= follower->progress[index].turn_end &&
        !follower->progress[index].shares_context)
        request_at(follower, index)->status =
            tt_event_number(follower->trace, seen->event, "statusCode", 0);
}

/* A timer that fires late was waiting for the thread. Its delay is the first event inside it. */
static void handle_timer(struct follower *follower, uint32_t index,
                         const struct tt_role_event *seen)
{
    const struct tt_event *timer = seen->event;
    const tt_events *events = &follower->trace->tracks.items[seen->track].events;
    bool has_delay = timer != &TT_LAST(events) && timer[1].depth > timer->depth &&
                     follower->roles[timer[1].frame] == TT_ROLE_TIMER_DELAY;
    int64_t delay = has_delay ? tt_event_number(follower->trace, timer + 1, "value", 6) : TT_NONE;
    spend_slice(follower, index, TT_REQUEST_TIMER, timer);
    if (delay >= 0)
        spend(follower, index, TT_REQUEST_QUEUE, tt_add(timer->ts, delay), tt_event_end(timer));
}

/* An event on a child track of a context. */
static void handle_operation(struct follower *follower, const struct tt_role_event *seen)
{
    const struct tt_trace *trace = follower->trace;
    uint32_t index = linked(follower, OF_CONTEXT, context_above(follower, seen));
    if (seen->role == TT_ROLE_FETCH) {
        if (tt_str_is(tt_trace_text(trace, tt_event_string(trace, seen->event, "kind")), "request"))
            enter_context(follower, seen);
        else
            spend_slice(follower, index, TT_REQUEST_FETCH, seen->event);
    } else if (seen->role == TT_ROLE_TIMER) {
        handle_timer(follower, index, seen);
    } else if (seen->role == TT_ROLE_CALL_SENT) {
        bool is_known = index && !follower->progress[index].shares_context;
        link_to(follower, OF_CALL, flow_of(follower, seen), is_known ? index : 0);
    } else if (seen->role == TT_ROLE_CALL_RECEIVED) {
        uint32_t caller = linked(follower, OF_CALL, flow_of(follower, seen));
        if (caller < index)
            request_at(follower, index)->caller = caller;
    } else {
        spend_slice(follower, index, TT_REQUEST_IO, seen->event);
    }
}

static bool may_be_request(enum tt_role role)
{
    return role == TT_ROLE_REQUEST || role == TT_ROLE_LOST;
}

static void handle_event(struct follower *follower, const struct tt_role_event *seen)
{
    if (may_be_request(seen->role)) {
        begin_request(follower, seen);
    } else if (seen->role == TT_ROLE_REQUEST_QUEUED) {
        spend_slice(follower, linked(follower, OF_FLOW, flow_of(follower, seen)), TT_REQUEST_QUEUE,
                    seen->event);
    } else if (seen->role == TT_ROLE_REQUEST_THREW) {
        uint32_t index = linked(follower, OF_FLOW, flow_of(follower, seen));
        if (index && request_at(follower, index)->outcome == TT_OUTCOME_DONE)
            request_at(follower, index)->outcome = TT_OUTCOME_FAILED;
    } else if (seen->role == TT_ROLE_TURN) {
        handle_turn(follower, seen);
    } else if (seen->role == TT_ROLE_RESPONSE) {
        handle_response(follower, seen);
    } else {
        handle_operation(follower, seen);
    }
}

static void cross_edge(struct follower *follower, const struct edge *edge)
{
    struct progress *progress = &follower->progress[edge->index];
    int64_t *parts = request_at(follower, edge->index)->parts;
    int part = 0;
    while (part < TT_REQUEST_PARTS && !progress->open[part])
        part++;
    if (part < TT_REQUEST_PARTS)
        parts[part] = tt_add(TT_MAX(parts[part], 0), tt_subtract(edge->ts, progress->since));
    progress->open[edge->part] += edge->step;
    progress->since = edge->ts;
}

/* With a context of its own, what a request did not do took no time. Without, it is not known; and
 * the parts of a request that has no end would only be too small. */
static void settle_parts(struct tt_request *request, const struct progress *progress)
{
    for (int part = 0; part < TT_REQUEST_PARTS; part++) {
        if (request->dur == TT_NONE || progress->shares_context)
            request->parts[part] = TT_NONE;
        else if (progress->has_context)
            request->parts[part] = TT_MAX(request->parts[part], 0);
    }
}

bool tt_workerd_requests(const struct tt_trace *trace, const uint8_t *roles, tt_requests *requests)
{
    const uint32_t wanted = TT_ROLE(LOST) | TT_ROLE(REQUEST) | TT_ROLE(REQUEST_QUEUED) |
                            TT_ROLE(REQUEST_THREW) | TT_ROLE(RESPONSE) | TT_ROLE(TURN) |
                            TT_ROLE(FETCH) | TT_ROLE(TIMER) | TT_ROLE(CALL_SENT) |
                            TT_ROLE(CALL_RECEIVED) | TT_ROLE(OTHER_WAIT);
    size_t first = requests->count;
    tt_role_events seen = {0};
    struct follower follower = {trace, roles, requests};
    if (tt_list_role_events(trace, roles, wanted, &seen)) {
        size_t most = first;
        for (size_t i = 0; i < seen.count; i++)
            most += may_be_request(seen.items[i].role);
        follower.progress = tt_allocate(most + 1, sizeof *follower.progress);
    }
    follower.ok = follower.progress != NULL;
    for (size_t i = 0; follower.ok && i < seen.count; i++)
        handle_event(&follower, &seen.items[i]);

    bool ok = follower.ok && tt_sort_by_key(follower.edges.items, follower.edges.count,
                                            sizeof *follower.edges.items);
    for (size_t i = 0; ok && i < follower.edges.count; i++)
        cross_edge(&follower, &follower.edges.items[i]);
    for (size_t i = first; ok && i < requests->count; i++)
        settle_parts(&requests->items[i], &follower.progress[i + 1]);
    free(seen.items);
    free(follower.progress);
    free(follower.edges.items);
    tt_map_release(&follower.links);
    return ok;
}
