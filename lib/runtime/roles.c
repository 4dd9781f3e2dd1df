#include "runtime/roles.h"

#include "base/sort.h"
#include "runtime/exported_spans.h"
#include "runtime/node.h"
#include "runtime/workerd/workerd.h"

enum purpose { ALWAYS, REQUESTS, FINDINGS };

struct row {
    const char *names, *categories; /* globs; NULL for any category, or none */
    enum tt_role role;
    enum purpose purpose;
    uint8_t keeps;
};

/* The first row that matches decides. */
static const struct row rows[] = {
    {"*", TT_SPAN_CATEGORIES, TT_ROLE_NONE, ALWAYS, TT_KEEP_ARGS},
    {"ScriptCatchup", NULL, TT_ROLE_SCRIPT, ALWAYS, TT_KEEP_ARGS},
    {"Profile,ProfileChunk", "*v8.cpu_profiler", TT_ROLE_NONE, ALWAYS, TT_KEEP_PROFILE},
    {TT_LOST_NAME "*", NULL, TT_ROLE_LOST, REQUESTS, TT_KEEP_ARGS},

    {TT_WORKERD_START_UP, NULL, TT_ROLE_WORKER_START, ALWAYS, TT_KEEP_ARGS},
    {TT_WORKERD_REQUEST, NULL, TT_ROLE_REQUEST, REQUESTS, TT_KEEP_ARGS | TT_KEEP_FLOWS},
    {TT_WORKERD_REQUEST " waiting on context", NULL, TT_ROLE_REQUEST_QUEUED, REQUESTS,
     TT_KEEP_FLOWS},
    {TT_WORKERD_REQUEST " exception", NULL, TT_ROLE_REQUEST_THREW, REQUESTS, TT_KEEP_FLOWS},
    {"*ResponseSentTracker::send()", NULL, TT_ROLE_RESPONSE, REQUESTS, TT_KEEP_ARGS},
    {"*ResponseSentTracker::acceptWebSocket()", NULL, TT_ROLE_UPGRADE},
    {"worker_start_request()", NULL, TT_ROLE_DISPATCH_REQUEST},
    {TT_WORKERD_ALARM, NULL, TT_ROLE_ALARM},
    {"turn", TT_WORKERD_ASYNC, TT_ROLE_TURN, REQUESTS, TT_KEEP_ARGS},
    {"deliver", TT_WORKERD_ASYNC, TT_ROLE_CALL_SENT, REQUESTS, TT_KEEP_FLOWS},
    {"delivered", TT_WORKERD_ASYNC, TT_ROLE_CALL_RECEIVED, REQUESTS, TT_KEEP_FLOWS},
    {"fetch", TT_WORKERD_ASYNC, TT_ROLE_FETCH, REQUESTS, TT_KEEP_ARGS},
    {"setTimeout,setInterval,scheduler.wait", TT_WORKERD_ASYNC, TT_ROLE_TIMER, REQUESTS,
     TT_KEEP_ARGS},
    {"durable_object_subrequest", TT_WORKERD_ASYNC, TT_ROLE_OBJECT_CALL, REQUESTS, TT_KEEP_ARGS},
    {"jsRpcCall,jsRpcSession", TT_WORKERD_ASYNC, TT_ROLE_RPC_CALL, REQUESTS, TT_KEEP_ARGS},
    {"awaitJs", TT_WORKERD_ASYNC, TT_ROLE_AWAIT_SCRIPT, REQUESTS, TT_KEEP_ARGS},
    {"delayMs,url.full,http.request.method,objectId,jsrpc.method", TT_WORKERD_ASYNC, TT_ROLE_NONE,
     REQUESTS, TT_KEEP_ARGS},
    {"run,lock,create,ctx_end,stats,http.*,network.*,jsrpc.*", TT_WORKERD_ASYNC, TT_ROLE_NONE},
    {"*", TT_WORKERD_ASYNC, TT_ROLE_OTHER_WAIT, REQUESTS, TT_KEEP_ARGS},

    {"http.server.request", "node.http", TT_ROLE_HTTP_SERVED, REQUESTS, TT_KEEP_ARGS},
    {"http.client.request", "node.http", TT_ROLE_HTTP_SENT, REQUESTS, TT_KEEP_ARGS},
    /* Under Perfetto, the end that has the URL has no name. */
    {"*", "node.http", TT_ROLE_NONE, REQUESTS, TT_KEEP_ARGS},
    {"*", TT_NODE_TURNS, TT_ROLE_HTTP_TURN, REQUESTS, TT_KEEP_ARGS},
    {"*", "node.threadpoolwork.async", TT_ROLE_POOL_JOB},
    {"*", "node.threadpoolwork.sync", TT_ROLE_POOL_RUN},
    {"PROMISE", "node.async_hooks", TT_ROLE_PROMISE},
    {"CheckImmediate,*_CALLBACK", "node.environment,node.async_hooks", TT_ROLE_LOOP_STEP},

    {"ResourceWillSendRequest", NULL, TT_ROLE_RESOURCE_PLANNED, REQUESTS, TT_KEEP_ARGS},
    {"ResourceSendRequest", NULL, TT_ROLE_RESOURCE_SENT, REQUESTS, TT_KEEP_ARGS},
    {"ResourceReceiveResponse", NULL, TT_ROLE_RESOURCE_ANSWERED, REQUESTS, TT_KEEP_ARGS},
    {"ResourceFinish", NULL, TT_ROLE_RESOURCE_FINISHED, REQUESTS, TT_KEEP_ARGS},
    {"EventDispatch", NULL, TT_ROLE_DISPATCH, FINDINGS, TT_KEEP_ARGS},
    {"MinorGC", NULL, TT_ROLE_MINOR_GC, FINDINGS, TT_KEEP_ARGS},
    {"MajorGC", NULL, TT_ROLE_MAJOR_GC, FINDINGS, TT_KEEP_ARGS},
    {"RunTask,ThreadControllerImpl::RunTask", NULL, TT_ROLE_NONE, FINDINGS, TT_KEEP_CPU_READING},
};

static struct row row_of(struct tt_str name, struct tt_str categories)
{
    for (size_t i = 0; i < TT_COUNT(rows); i++)
        if ((!rows[i].categories || tt_list_matches(categories, rows[i].categories)) &&
            tt_str_matches(name, rows[i].names))
            return rows[i];
    return (struct row){0};
}

uint8_t tt_role_keeps(struct tt_needs needs, struct tt_str name, struct tt_str categories)
{
    const bool wanted[] = {
        [ALWAYS] = true, [REQUESTS] = needs.requests || needs.waits, [FINDINGS] = needs.findings};
    struct row row = row_of(name, categories);
    uint8_t keeps = wanted[row.purpose] ? row.keeps : 0;
    /* Perfetto's ends have no name, and that of a collection has the size of the heap. */
    if (needs.findings && !name.len)
        keeps |= TT_KEEP_ARGS;
    /* Node has no event for a turn of its loop. The CPU clock tells busy gaps from idle ones. */
    if (needs.findings && tt_list_matches(categories, "node,node.*"))
        keeps |= TT_KEEP_CPU_READING;
    /* Instants and waits are half of a workerd trace, and only describe its requests. */
    if (needs.call_tree_only && !wanted[REQUESTS] && tt_str_is(categories, TT_WORKERD_ASYNC))
        keeps |= needs.threads_only && !tt_workerd_policy_needs_track(name)
                     ? TT_KEEP_NO_INSTANTS | TT_KEEP_NO_TRACK
                     : TT_KEEP_NO_INSTANTS;
    return keeps;
}

uint8_t *tt_roles_of(const struct tt_trace *trace)
{
    uint8_t *roles = tt_allocate(trace->frames.count, sizeof *roles);
    for (size_t id = 1; roles && id < trace->frames.count; id++) {
        const struct tt_frame *frame = &trace->frames.items[id];
        if (frame->type == TT_FRAME_EVENT)
            roles[id] = (uint8_t)row_of(tt_trace_text(trace, frame->name),
                                        tt_trace_text(trace, frame->category))
                            .role;
    }
    return roles;
}

static bool has_any(const struct tt_trace *trace, const uint8_t *roles, uint64_t wanted)
{
    for (size_t id = 1; id < trace->frames.count; id++)
        if (wanted >> roles[id] & 1)
            return true;
    return false;
}

bool tt_list_role_events(const struct tt_trace *trace, const uint8_t *roles, uint64_t wanted,
                         tt_role_events *found)
{
    if (!has_any(trace, roles, wanted))
        return true;
    for (uint32_t track = 1; track < trace->tracks.count; track++) {
        const tt_events *events = &trace->tracks.items[track].events;
        for (size_t i = 0; i < events->count; i++) {
            const struct tt_event *event = &events->items[i];
            enum tt_role role = roles[event->frame];
            if (wanted >> role & 1 && (event->type == TT_SLICE || event->type == TT_INSTANT) &&
                !TT_PUSH(found, (struct tt_role_event){event->ts, event, track, role}))
                return false;
        }
    }
    return tt_sort_by_key(found->items, found->count, sizeof *found->items);
}
