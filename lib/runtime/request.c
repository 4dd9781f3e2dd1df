#include "runtime/request.h"

#include "runtime/roles.h"
#include "runtime/route.h"

static enum tt_request_outcome outcome_of(const struct tt_track *track,
                                          const struct tt_event *event)
{
    if (!event->unfinished)
        return TT_OUTCOME_DONE;
    return tt_event_end(event) < track->end_ts ? TT_OUTCOME_CUT : TT_OUTCOME_UNFINISHED;
}

struct tt_request tt_request_of(const struct tt_trace *trace, uint32_t track,
                                const struct tt_event *event)
{
    struct tt_request request = {
        .ts = event->ts,
        .dur = event->unfinished ? TT_NONE : event->dur,
        .seen_until = tt_event_end(event),
        .status = TT_NONE,
        .cpu_after = TT_NONE,
        .track = track,
        .event = event,
        .outcome = outcome_of(&trace->tracks.items[track], event),
    };
    for (int part = 0; part < TT_REQUEST_PARTS; part++)
        request.parts[part] = TT_NONE;
    return request;
}

bool tt_find_requests(struct tt_trace *trace, const struct tt_route_rules *rules,
                      tt_requests *requests, tt_request_activities *activities)
{
    uint8_t *roles = tt_roles_of(trace);
    bool ok = roles && tt_workerd_requests(trace, roles, requests, activities) &&
              tt_node_requests(trace, roles, requests, activities) &&
              tt_chrome_requests(trace, roles, requests) &&
              tt_span_requests(trace, requests, activities);
    free(roles);
    for (uint32_t i = 0; ok && i < requests->count; i++)
        tt_trace_set_owner(trace, requests->items[i].event->detail,
                           (struct tt_owner){requests->items[i].worker, i + 1});
    return ok && tt_assign_routes(trace, rules, requests);
}
