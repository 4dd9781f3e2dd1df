/* Server and client spans, with the attributes of OpenTelemetry's HTTP conventions, new and old. */
#include "runtime/event_args.h"
#include "runtime/request.h"

/* A call that is not HTTP, such as an RPC or a query, goes by its span's name. */
static uint32_t url_of(const struct tt_trace *trace, const struct tt_event *event)
{
    static const char *const keys[] = {"url.full", "http.url", "url.path", "http.target"};
    for (size_t i = 0; i < TT_COUNT(keys); i++) {
        uint32_t url = tt_event_string(trace, event, keys[i]);
        if (url)
            return url;
    }
    return trace->frames.items[event->frame].name;
}

static struct tt_request request_of(const struct tt_trace *trace, const struct tt_linked_span *span)
{
    const struct tt_event *event = &span->event;
    struct tt_request request = tt_request_of(trace, span->track, event);
    request.outgoing = span->kind == TT_SPAN_CLIENT;
    request.url = url_of(trace, event);
    request.route = tt_event_string(trace, event, "http.route");
    request.method = tt_event_string(trace, event, "http.request.method");
    if (!request.method)
        request.method = tt_event_string(trace, event, "http.method");
    request.status = tt_event_number(trace, event, "http.response.status_code", 0);
    if (request.status == TT_NONE)
        request.status = tt_event_number(trace, event, "http.status_code", 0);
    if (span->failed && request.status == TT_NONE)
        request.outcome = TT_OUTCOME_FAILED;
    return request;
}

bool tt_span_requests(const struct tt_trace *trace, tt_requests *requests,
                      tt_request_activities *activities)
{
    /* By a span's index: the index of the nearest request at or above it. */
    uint32_t *nearest = tt_allocate(trace->spans.count + 1, sizeof *nearest);
    bool ok = nearest != NULL;
    for (size_t i = 0; ok && i < trace->spans.count; i++) {
        const struct tt_linked_span *span = &trace->spans.items[i];
        uint32_t caller = nearest[i + 1] = nearest[span->parent];
        bool is_child = caller && requests->items[caller - 1].event ==
                                      &trace->spans.items[span->parent - 1].event;
        if (span->kind == TT_SPAN_INTERNAL) {
            uint32_t name = trace->frames.items[span->event.frame].name;
            struct tt_request_activity work = {tt_event_interval(&span->event), caller,
                                               TT_REQUEST_SPAN, name};
            ok = !is_child || tt_add_activity(activities, work);
            continue;
        }
        struct tt_request request = request_of(trace, span);
        if (caller && requests->items[caller - 1].ts <= request.ts)
            request.caller = caller;
        ok = TT_PUSH(requests, request) &&
             (!is_child || tt_add_activity(activities, tt_call_activity(&request)));
        nearest[i + 1] = (uint32_t)requests->count;
    }
    free(nearest);
    return ok;
}
