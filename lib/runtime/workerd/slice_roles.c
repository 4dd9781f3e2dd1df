#include "runtime/workerd/slice_roles.h"

#include "runtime/workerd/workerd.h"

/* The first row that matches decides. */
static const struct {
    const char *names;
    enum tt_slice_role role;
} known[] = {
    {TT_WORKERD_REQUEST, TT_SLICE_REQUEST},
    {TT_WORKERD_REQUEST " catch", TT_SLICE_EARLY_STAGE},
    {TT_WORKERD_REQUEST " after output lock wait", TT_SLICE_MIDDLE_STAGE},
    {TT_WORKERD_REQUEST " finish proxying," TT_WORKERD_REQUEST " exception", TT_SLICE_LAST_STAGE},
    {"WorkerEntrypoint::*() run," TT_WORKERD_REQUEST " deferred proxy step", TT_SLICE_CALLBACK},
    {"Connection:request()", TT_SLICE_CONNECTION},
    {TT_WORKERD_ALARM, TT_SLICE_ALARM},
    {"WorkerEntrypoint::runAlarmImpl()", TT_SLICE_IN_ALARM},
    {"serveImpl(),Server.run,listenOnSockets,HttpListener::run", TT_SLICE_SERVER},
    {TT_WORKERD_START_UP, TT_SLICE_START_UP},
    {"worker_start_request()", TT_SLICE_DISPATCH},
    {"ServiceWorkerGlobalScope::*,WorkerEntrypoint::ResponseSentTracker::*,WorkerEntrypoint::init*,"
     "WorkerEntrypoint::construct(),WorkerEntrypoint::customEvent()",
     TT_SLICE_SYNC},
};

static enum tt_slice_role role_of_name(struct tt_str name)
{
    for (size_t i = 0; i < TT_COUNT(known); i++)
        if (tt_str_matches(name, known[i].names))
            return known[i].role;
    return TT_SLICE_UNKNOWN;
}

bool tt_slice_needs_flows(struct tt_str name)
{
    enum tt_slice_role role =
        tt_str_starts_with(name, TT_WORKERD_REQUEST) ? role_of_name(name) : TT_SLICE_UNKNOWN;
    return role == TT_SLICE_REQUEST || tt_slice_is_stage(role) ||
           tt_str_starts_with(name, TT_LOST_NAME);
}

const struct tt_flow *tt_request_flow(const struct tt_trace *trace, const struct tt_event *begin)
{
    bool has_flow =
        begin->type == TT_BEGIN && trace->frames.items[begin->frame].traits & TT_TRAIT_KEEPS_FLOWS;
    return &trace->flows.items[has_flow ? trace->details.items[begin->detail].flows : 0];
}

static bool is_nameless(const struct tt_trace *trace, uint32_t frame)
{
    return tt_str_starts_with(tt_frame_name(trace, frame), TT_LOST_NAME);
}

/* A name is lost with the packet that defined it. A request is then known by its shape: it is what
 * most often opens a flow that a later slice on the thread, its last stage, terminates. */
static bool learn_lost_names(const struct tt_trace *trace, const tt_events *events,
                             struct tt_slice_roles *roles)
{
    enum { CONVINCING = 3 };
    struct tt_map openers = {0},
                  pairs = {0}; /* how often one frame opens what another terminates */
    uint32_t most = CONVINCING - 1, request = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < events->count; i++) {
        uint32_t frame = events->items[i].frame;
        const struct tt_flow *flow = tt_request_flow(trace, &events->items[i]);
        struct tt_key key = {.a = flow->id};
        uint32_t opener = flow->id ? tt_map_get(&openers, key) : 0;
        if (flow->id && !flow->terminates && !opener)
            ok = tt_map_put(&openers, key, frame);
        if (!flow->terminates || !opener)
            continue;
        struct tt_key pair = {opener, frame, 0};
        uint32_t count = tt_map_get(&pairs, pair) + 1;
        ok = tt_map_put(&pairs, pair, count) && tt_map_put(&openers, key, 0);
        if (count > most &&
            (is_nameless(trace, opener) || roles->of_frame[opener] == TT_SLICE_REQUEST)) {
            most = count;
            request = opener;
        }
    }
    for (size_t i = 0; request && i < pairs.entries.count; i++) {
        struct tt_key pair = pairs.entries.items[i].key;
        if (pair.a == request && is_nameless(trace, (uint32_t)pair.b))
            roles->of_frame[pair.b] = TT_SLICE_LAST_STAGE;
    }
    if (request)
        roles->of_frame[request] = TT_SLICE_REQUEST;
    roles->lost_names = is_nameless(trace, request);
    tt_map_release(&openers);
    tt_map_release(&pairs);
    return ok;
}

struct learner {
    struct tt_slice_roles *roles;
    tt_ids open;            /* frames */
    uint32_t last_unknown;  /* to begin since the event loop last had the thread */
    struct tt_map requests; /* the latest with each flow, from 1 */
};

/* What is open when the event loop has the thread spans an await. If its name is known not to, then
 * a slice inside it does, and took its end. */
static void learn_from_open_slices(struct learner *learner)
{
    uint8_t *roles = learner->roles->of_frame;
    bool is_explained = !learner->open.count;
    for (; learner->open.count; learner->open.count--) {
        uint8_t *role = &roles[TT_LAST(&learner->open)];
        *role = *role == TT_SLICE_UNKNOWN ? TT_SLICE_OTHER_AWAITED : *role;
        is_explained |= *role == TT_SLICE_OTHER_AWAITED;
    }
    if (!is_explained && learner->last_unknown)
        roles[learner->last_unknown] = TT_SLICE_OTHER_AWAITED;
    learner->last_unknown = 0;
}

static bool learn_from_begin(const struct tt_trace *trace, struct learner *learner,
                             const struct tt_event *begin)
{
    struct tt_slice_roles *roles = learner->roles;
    enum tt_slice_role role = roles->of_frame[begin->frame];
    if (tt_slice_is_outermost(role))
        learn_from_open_slices(learner);
    if (role == TT_SLICE_UNKNOWN)
        learner->last_unknown = begin->frame;
    if (!tt_slice_is_awaited(role))
        return TT_PUSH(&learner->open, begin->frame);
    struct tt_key flow = {.a = tt_request_flow(trace, begin)->id};
    uint32_t request = role == TT_SLICE_LAST_STAGE ? tt_map_get(&learner->requests, flow) : 0;
    if (request)
        roles->has_last_stage.items[request - 1] = true;
    return role != TT_SLICE_REQUEST ||
           (TT_PUSH(&roles->has_last_stage, false) &&
            tt_map_put(&learner->requests, flow, (uint32_t)roles->has_last_stage.count));
}

bool tt_find_slice_roles(const struct tt_trace *trace, const tt_events *events,
                         struct tt_stated_slices turns, struct tt_slice_roles *roles)
{
    roles->of_frame = tt_allocate(trace->frames.count, sizeof *roles->of_frame);
    for (uint32_t id = 1; roles->of_frame && id < trace->frames.count; id++) {
        struct tt_str category = tt_trace_text(trace, trace->frames.items[id].category);
        enum tt_slice_role role = role_of_name(tt_frame_name(trace, id));
        roles->of_frame[id] =
            (uint8_t)(role || tt_str_is(category, "workerd") ? role : TT_SLICE_SYNC);
    }
    struct learner learner = {roles};
    size_t returned_at_once = 0;
    bool ok = roles->of_frame && (!trace->warnings.of[TT_WARN_NAMES_LOST].count ||
                                  learn_lost_names(trace, events, roles));
    for (size_t i = 0; ok && i < events->count; i++) {
        const struct tt_event *event = &events->items[i];
        if (tt_claim_slice_before(&turns, event->ts))
            learn_from_open_slices(&learner);
        returned_at_once += event->type == TT_END && i && event[-1].type == TT_BEGIN &&
                            roles->of_frame[event[-1].frame] == TT_SLICE_REQUEST;
        if (event->type == TT_BEGIN)
            ok = learn_from_begin(trace, &learner, event);
        else if (event->type == TT_END)
            learner.open.count -= learner.open.count > 0;
        else if (event->type == TT_GAP)
            learner.open.count = 0;
    }
    roles->requests_return_at_once = returned_at_once > roles->has_last_stage.count * 9 / 10;
    free(learner.open.items);
    tt_map_release(&learner.requests);
    return ok;
}
