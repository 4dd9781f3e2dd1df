/* The rule: requests and their awaited stages stay off the thread's stack. An end closes the top of
 * that stack. If it is empty, the end closes the oldest open stage, and the next such end closes
 * the request whose flow that stage terminated. A stage that streams a body is passed over until
 * its connection is about to end. */
#include <inttypes.h>

#include "base/priority_queue.h"
#include "base/sort.h"
#include "runtime/workerd.h"

enum role {
    ON_STACK,
    REQUEST,
    LAST_STAGE,
    EARLY_STAGE, /* another stage follows before the request ends */
};

static const struct {
    const char *name;
    enum role role;
} roles[] = {
    {TT_WORKERD_REQUEST, REQUEST},
    {TT_WORKERD_REQUEST " finish proxying", LAST_STAGE},
    {TT_WORKERD_REQUEST " after output lock wait", EARLY_STAGE},
    {TT_WORKERD_REQUEST " exception", LAST_STAGE},
};

struct stage {
    uint32_t track;
    uint64_t flow;
    bool ends_request;
};

struct connection {
    int64_t start, end; /* the end is TT_NONE if it was not recorded */
};

struct repair {
    struct tt_trace *trace;
    uint32_t thread_track;
    uint32_t likely_request;  /* the frame of requests, once names are lost */
    struct tt_map flow_pairs; /* how often one frame opened a flow and another terminated it */

    size_t depth;
    struct tt_map requests; /* the track of each open one, by flow */
    TT_VECTOR(struct stage) stages;
    tt_priority_queue streaming,
        ready;            /* indexes of the open stages: by deadline, and by age once it is near */
    struct stage closing; /* the request that the next end closes; track 0 if none */
    uint32_t first_track, first_open_track;

    TT_VECTOR(struct connection) connections; /* by start */
    size_t next_connection;
    tt_integers deadlines; /* when each request's connection ends, by track from `first_track` */

    bool had_gap;
    int64_t moved, open_requests, stray_ends;
};

static enum role role_of_name(struct tt_str name)
{
    for (size_t i = 0; i < TT_COUNT(roles); i++)
        if (tt_str_is(name, roles[i].name))
            return roles[i].role;
    return ON_STACK;
}

static bool needs_flows(struct tt_str name)
{
    return role_of_name(name) != ON_STACK || tt_str_starts_with(name, TT_LOST_NAME);
}

/* The flow of a begin that may be awaited; the blank one for any other event. */
static const struct tt_flow *flow_of(const struct tt_trace *trace, const struct tt_event *event)
{
    bool may_be_awaited =
        event->type == TT_BEGIN && trace->frames.items[event->frame].traits & TT_TRAIT_KEEPS_FLOWS;
    return &trace->flows.items[may_be_awaited ? trace->details.items[event->detail].flows : 0];
}

static bool is_nameless(const struct tt_trace *trace, uint32_t frame)
{
    return tt_str_starts_with(tt_frame_name(trace, frame), TT_LOST_NAME);
}

/* A name is lost with the packet that defined it. A request is then known by its shape: it is what
 * most often opens a flow that a later slice on the thread, its stage, terminates. */
static void learn_shapes(struct repair *repair, const tt_events *events)
{
    enum { CONVINCING = 3 };
    struct tt_trace *trace = repair->trace;
    struct tt_map openers = {0};
    uint32_t most = CONVINCING - 1;
    for (size_t i = 0; i < events->count; i++) {
        uint32_t frame = events->items[i].frame;
        const struct tt_flow *flow = flow_of(trace, &events->items[i]);
        struct tt_key key = {.a = flow->id};
        uint32_t opener = flow->id ? tt_map_get(&openers, key) : 0;
        if (flow->id && !flow->terminates && !opener)
            tt_trace_allocated(trace, tt_map_put(&openers, key, frame));
        if (!flow->terminates || !opener)
            continue;
        struct tt_key pair = {opener, frame, 0};
        uint32_t count = tt_map_get(&repair->flow_pairs, pair) + 1;
        tt_trace_allocated(trace, tt_map_put(&repair->flow_pairs, pair, count) &&
                                      tt_map_put(&openers, key, 0));
        bool may_be_request =
            is_nameless(trace, opener) || role_of_name(tt_frame_name(trace, opener)) == REQUEST;
        if (count > most && may_be_request) {
            most = count;
            repair->likely_request = opener;
        }
    }
    tt_map_release(&openers);
}

static enum role role_of(const struct repair *repair, const struct tt_event *begin)
{
    const struct tt_trace *trace = repair->trace;
    if (!(trace->frames.items[begin->frame].traits & TT_TRAIT_KEEPS_FLOWS))
        return ON_STACK;
    if (begin->frame == repair->likely_request)
        return REQUEST;
    if (!is_nameless(trace, begin->frame))
        return role_of_name(tt_frame_name(trace, begin->frame));
    struct tt_key pair = {repair->likely_request, begin->frame, 0};
    return tt_map_get(&repair->flow_pairs, pair) ? LAST_STAGE : ON_STACK;
}

/* A connection's slices are alone on their track, and one thread wrote them in order. */
static void find_connections(struct repair *repair)
{
    struct tt_trace *trace = repair->trace;
    uint32_t name = tt_pool_find(&trace->strings, tt_str_of(TT_WORKERD_CONNECTION));
    uint32_t process = trace->tracks.items[repair->thread_track].process;
    for (size_t id = 1; name && id < repair->first_track; id++) {
        const struct tt_track *track = &trace->tracks.items[id];
        const struct tt_event *events = track->events.items;
        if (track->type != TT_TRACK_ASYNC || (track->process && track->process != process))
            continue;
        for (size_t i = 0; i < track->events.count; i++) {
            if (events[i].type != TT_BEGIN && events[i].type != TT_SLICE)
                continue;
            if (trace->frames.items[events[i].frame].name != name)
                break;
            struct connection connection = {events[i].ts, TT_NONE};
            if (events[i].type == TT_SLICE)
                connection.end = tt_event_end(&events[i]);
            else if (i + 1 < track->events.count && events[i + 1].type == TT_END)
                connection.end = events[i + 1].ts;
            tt_trace_allocated(trace, TT_PUSH(&repair->connections, connection));
        }
    }
    tt_trace_allocated(trace, tt_sort_by_key(repair->connections.items, repair->connections.count,
                                             sizeof(struct connection)));
}

/* A request begins straight after its connection's slice. One from a service binding has none. */
static int64_t claim_connection(struct repair *repair, int64_t ts)
{
    int64_t end = TT_NONE;
    if (!repair->deadlines.count)
        find_connections(repair);
    while (repair->next_connection < repair->connections.count &&
           repair->connections.items[repair->next_connection].start <= ts)
        end = repair->connections.items[repair->next_connection++].end;
    return end;
}

static uint32_t add_request_track(struct repair *repair, int64_t deadline)
{
    struct tt_trace *trace = repair->trace;
    const struct tt_track *thread = &trace->tracks.items[repair->thread_track];
    struct tt_track track = {
        .name = tt_trace_intern(trace, tt_str_of("request")),
        .end_ts = thread->end_ts,
        .parent = repair->thread_track,
        .process = thread->process,
        .thread = thread->thread,
    };
    bool noted = tt_trace_allocated(trace, TT_PUSH(&repair->deadlines, deadline));
    return noted ? TT_TRACE_ADD(trace, tracks, track) : 0;
}

static void open_stage(struct repair *repair, struct stage stage)
{
    size_t request = stage.track - repair->first_track; /* none, if memory has run out */
    int64_t deadline = stage.ends_request && request < repair->deadlines.count
                           ? repair->deadlines.items[request]
                           : TT_NONE;
    tt_trace_allocated(repair->trace, TT_PUSH(&repair->stages, stage) &&
                                          tt_priority_queue_push(&repair->streaming, deadline,
                                                                 repair->stages.count - 1));
}

static void begin_awaited(struct repair *repair, const struct tt_event *begin, enum role role)
{
    struct tt_key flow = {.a = flow_of(repair->trace, begin)->id};
    uint32_t track = role == REQUEST ? 0 : tt_map_get(&repair->requests, flow);
    if (!track) { /* a new request, or a stage of one that began in a gap */
        int64_t deadline = claim_connection(repair, begin->ts);
        track = add_request_track(repair, role == REQUEST ? deadline : TT_NONE);
        tt_trace_allocated(repair->trace, tt_map_put(&repair->requests, flow, track));
        repair->open_requests++;
    }
    if (role != REQUEST) {
        open_stage(repair, (struct stage){track, flow.a, role == LAST_STAGE});
        if (repair->closing.track == track) /* it threw after what looked like its last stage */
            repair->closing.track = 0;
    }
    tt_track_add(repair->trace, track, begin);
    repair->moved++;
}

/* Takes the oldest stage whose request may be ending at `ts`, or else the one that ends first. */
static struct stage handle_stage(struct repair *repair, int64_t ts)
{
    int64_t due = tt_add(ts, TT_WORKERD_CONNECTION_SLACK_NS);
    tt_priority_queue *streaming = &repair->streaming, *ready = &repair->ready;
    while (streaming->count && streaming->items[0].key <= due &&
           tt_trace_allocated(repair->trace,
                              tt_priority_queue_push(ready, 0, streaming->items[0].value)))
        tt_priority_queue_pop(streaming);
    return repair->stages.items[tt_priority_queue_pop(ready->count ? ready : streaming)];
}

/* The track whose innermost slice an end closes when the thread's stack is empty, or 0. */
static uint32_t end_awaited(struct repair *repair, int64_t ts)
{
    struct stage closed = repair->closing;
    if (closed.track) {
        struct tt_key flow = {.a = closed.flow};
        if (tt_map_get(&repair->requests, flow) == closed.track)
            tt_trace_allocated(repair->trace, tt_map_put(&repair->requests, flow, 0));
        repair->open_requests--;
        repair->closing.track = 0;
    } else if (repair->streaming.count || repair->ready.count) {
        closed = handle_stage(repair, ts);
        if (closed.ends_request)
            repair->closing = closed;
    } else {
        /* Around a gap, an end may belong to a slice whose begin was lost. */
        repair->stray_ends += repair->moved && !repair->had_gap;
    }
    return closed.track;
}

static void forget_open_slices(struct repair *repair, const struct tt_event *gap)
{
    for (uint32_t track = repair->first_open_track; track < repair->trace->tracks.count; track++)
        tt_track_add(repair->trace, track, gap);
    repair->first_open_track = (uint32_t)repair->trace->tracks.count;
    tt_map_release(&repair->requests);
    repair->depth = repair->stages.count = repair->streaming.count = repair->ready.count = 0;
    repair->closing.track = 0;
    repair->open_requests = 0;
    repair->had_gap = true;
}

/* Whether the event stays on the thread's track. */
static bool stays_on_thread(struct repair *repair, const struct tt_event *event)
{
    if (event->type == TT_BEGIN) {
        enum role role = role_of(repair, event);
        if (role != ON_STACK) {
            begin_awaited(repair, event, role);
            return false;
        }
        repair->depth++;
    } else if (event->type == TT_END && repair->depth) {
        repair->depth--;
    } else if (event->type == TT_END) {
        uint32_t track = end_awaited(repair, event->ts);
        if (track)
            tt_track_add(repair->trace, track, event);
        return !track;
    } else if (event->type == TT_GAP) {
        forget_open_slices(repair, event);
    }
    return true;
}

static void warn_if_unsure(const struct repair *repair)
{
    struct tt_warnings *warnings = &repair->trace->warnings;
    bool finished =
        !warnings->of[TT_WARN_CUT_SHORT].count && !warnings->of[TT_WARN_NOT_STOPPED].count;
    int64_t left_open = finished ? repair->open_requests : 0;
    tt_note(warnings, TT_NOTE_REPAIRED, repair->moved);
    if (repair->stray_ends || left_open)
        tt_warn(warnings, TT_WARN_REPAIR_UNSURE, repair->stray_ends + left_open,
                "stray ends: %" PRId64 ", requests left open: %" PRId64, repair->stray_ends,
                left_open);
}

static bool has_awaited_slices(const struct tt_trace *trace)
{
    return tt_pool_find(&trace->strings, tt_str_of(TT_WORKERD_REQUEST)) ||
           trace->warnings.of[TT_WARN_NAMES_LOST].count;
}

static void repair_track(struct tt_trace *trace, uint32_t track)
{
    if (!has_awaited_slices(trace))
        return;
    tt_track_unpair(trace, &trace->tracks.items[track]);
    tt_events events = trace->tracks.items[track].events; /* a copy, since the tracks will move */
    struct repair repair = {trace, track};
    repair.first_track = repair.first_open_track = (uint32_t)trace->tracks.count;
    if (trace->warnings.of[TT_WARN_NAMES_LOST].count)
        learn_shapes(&repair, &events);
    repair.had_gap = is_nameless(trace, repair.likely_request);

    size_t kept = 0;
    for (size_t i = 0; i < events.count && !trace->out_of_memory; i++)
        if (stays_on_thread(&repair, &events.items[i]))
            events.items[kept++] = events.items[i];
    trace->tracks.items[track].events.count = kept;
    warn_if_unsure(&repair);
    tt_map_release(&repair.requests);
    tt_map_release(&repair.flow_pairs);
    free(repair.stages.items);
    free(repair.streaming.items);
    free(repair.ready.items);
    free(repair.connections.items);
    free(repair.deadlines.items);
}

const struct tt_pairing_policy tt_workerd_policy = {needs_flows, repair_track};
