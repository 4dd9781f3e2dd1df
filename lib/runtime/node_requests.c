/* Node writes one slice for each HTTP request, with the URL and the status on its end. A recording
 * of ours has the same slices with more arguments, and may have turns. See runtime/node.h. */
#include "runtime/event_args.h"
#include "runtime/request.h"
#include "runtime/roles.h"

enum { MICROS_TO_NANOS = 3 }; /* as a power of ten */

/* Each thread numbers its requests from 1. */
static struct tt_key key_of(const struct tt_trace *trace, const struct tt_role_event *seen,
                            const char *argument)
{
    return (struct tt_key){(uint64_t)tt_event_number(trace, seen->event, argument, 0),
                           trace->tracks.items[seen->track].thread};
}

static struct tt_request request_of(const struct tt_trace *trace, const struct tt_role_event *seen)
{
    const struct tt_event *event = seen->event;
    struct tt_request request = tt_request_of(trace, seen->track, event);
    request.outgoing = seen->role == TT_ROLE_HTTP_SENT;
    request.url = tt_event_string(trace, event, "url");
    request.url = request.url ? request.url : tt_event_string(trace, event, "path");
    request.method = tt_event_string(trace, event, "method");
    request.status = tt_event_number(trace, event, "statusCode", 0);
    request.parts[TT_REQUEST_CPU] = tt_event_number(trace, event, "cpu", MICROS_TO_NANOS);
    request.cpu_after = tt_event_number(trace, event, "cpuAfter", MICROS_TO_NANOS);
    if (tt_event_number(trace, event, "failed", 0) > 0)
        request.outcome = TT_OUTCOME_FAILED;
    return request;
}

/* `indexes` has the place of each numbered request in the list, from 1. */
static bool add_request(const struct tt_trace *trace, const struct tt_role_event *seen,
                        struct tt_map *indexes, tt_requests *requests)
{
    struct tt_request request = request_of(trace, seen);
    if (request.outgoing)
        request.caller = tt_map_get(indexes, key_of(trace, seen, "caller"));
    return TT_PUSH(requests, request) &&
           (tt_event_number(trace, seen->event, "request", 0) == TT_NONE ||
            tt_map_put(indexes, key_of(trace, seen, "request"), (uint32_t)requests->count));
}

bool tt_node_requests(struct tt_trace *trace, const uint8_t *roles, tt_requests *requests,
                      tt_request_activities *activities)
{
    tt_role_events seen = {0};
    struct tt_map indexes = {0};
    bool ok = tt_list_role_events(
        trace, roles, TT_ROLE(HTTP_SERVED) | TT_ROLE(HTTP_SENT) | TT_ROLE(HTTP_TURN), &seen);
    for (size_t i = 0; ok && i < seen.count; i++)
        if (seen.items[i].role != TT_ROLE_HTTP_TURN && seen.items[i].event->type == TT_SLICE)
            ok = add_request(trace, &seen.items[i], &indexes, requests) &&
                 tt_add_activity(activities, tt_call_activity(&TT_LAST(requests)));
    for (size_t i = 0; ok && i < seen.count; i++) {
        if (seen.items[i].role != TT_ROLE_HTTP_TURN)
            continue;
        uint32_t index = tt_map_get(&indexes, key_of(trace, &seen.items[i], "request"));
        const struct tt_event *turn = seen.items[i].event;
        tt_trace_set_owner(trace, turn->detail, (struct tt_owner){.request = index});
        ok = tt_add_activity(activities, (struct tt_request_activity){tt_event_interval(turn),
                                                                      index, TT_REQUEST_CPU});
    }
    free(seen.items);
    tt_map_release(&indexes);
    return ok;
}
