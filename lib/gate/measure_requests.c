/* The latency of requests by route. */
#include "analyze/requests.h"
#include "gate/durations.h"

/* A service may call a path that it also serves, so the direction stands where a script would. */
static uint32_t index_of(const struct tt_measurer *measurer, const struct tt_request *request)
{
    struct tt_summary *summary = measurer->summary;
    struct tt_str route = tt_trace_text(measurer->selection->trace, request->route);
    uint32_t name = tt_summary_intern(summary, route.len ? route : tt_str_of("(unknown)"));
    uint32_t direction = request->outgoing ? tt_summary_intern(summary, tt_str_of("outgoing")) : 0;
    struct tt_entity_key key = {measurer->view, TT_ENTITY_REQUEST, name, direction};
    return tt_measurer_add(measurer, (struct tt_entity){key, direction});
}

bool tt_measure_requests(const struct tt_measurer *measurer)
{
    bool by_cpu = measurer->selection->filters->metric == TT_METRIC_CPU;
    struct tt_duration_tally tally = tt_tally_begin(measurer);
    tt_requests requests = {0};
    bool ok = tt_list_requests(measurer->selection, &requests);
    for (size_t i = 0; ok && i < requests.count; i++) {
        const struct tt_request *request = &requests.items[i];
        bool unfinished = request->dur == TT_NONE;
        int64_t latency = unfinished ? tt_subtract(request->seen_until, request->ts) : request->dur;
        int64_t ns = by_cpu ? request->parts[TT_REQUEST_CPU] : latency;
        if (ns != TT_NONE)
            ok = tt_tally_add(&tally, index_of(measurer, request), ns, unfinished);
    }
    free(requests.items);
    return tt_tally_end(&tally, ok);
}
