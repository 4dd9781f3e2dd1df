/* Node writes one slice for each HTTP request, with the URL and the status on its end. */
#include "runtime/event_args.h"
#include "runtime/request.h"
#include "runtime/roles.h"

bool tt_node_requests(const struct tt_trace *trace, const uint8_t *roles, tt_requests *requests)
{
    tt_role_events seen = {0};
    bool ok = tt_list_role_events(trace, roles, TT_ROLE(HTTP_SERVED) | TT_ROLE(HTTP_SENT), &seen);
    for (size_t i = 0; ok && i < seen.count; i++) {
        const struct tt_event *event = seen.items[i].event;
        struct tt_request request = tt_request_of(trace, seen.items[i].track, event);
        request.outgoing = seen.items[i].role == TT_ROLE_HTTP_SENT;
        request.url = tt_event_string(trace, event, request.outgoing ? "path" : "url");
        request.method = tt_event_string(trace, event, "method");
        request.status = tt_event_number(trace, event, "statusCode", 0);
        ok = event->type != TT_SLICE || TT_PUSH(requests, request);
    }
    free(seen.items);
    return ok;
}
