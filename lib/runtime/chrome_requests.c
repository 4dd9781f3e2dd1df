/* Chrome writes an instant for each stage of loading a resource, and an id ties them together. */
#include "runtime/event_args.h"
#include "runtime/request.h"
#include "runtime/roles.h"

struct loader {
    const struct tt_trace *trace;
    tt_requests *requests;
    struct tt_map open;    /* indexes in `requests`, by id */
    struct tt_map planned; /* indexes in `seen`, by id */
    tt_role_events seen;
};

/* The browser starts on a navigation before there is a renderer to send it. */
static bool begin(struct loader *loader, struct tt_key id, const struct tt_role_event *sent)
{
    struct tt_request request = tt_request_of(loader->trace, sent->track, sent->event);
    uint32_t planned = tt_map_get(&loader->planned, id);
    request.ts = planned ? loader->seen.items[planned - 1].ts : sent->ts;
    request.dur = TT_NONE;
    request.seen_until = loader->trace->tracks.items[sent->track].end_ts;
    request.url = tt_event_string(loader->trace, sent->event, "data.url");
    request.method = tt_event_string(loader->trace, sent->event, "data.requestMethod");
    request.outcome = TT_OUTCOME_UNFINISHED;
    request.outgoing = true;
    return TT_PUSH(loader->requests, request) &&
           tt_map_put(&loader->open, id, (uint32_t)loader->requests->count);
}

/* The event is written when the page's thread gets round to it, and says when the network did. */
static void finish(const struct tt_trace *trace, struct tt_request *request,
                   const struct tt_event *event)
{
    int64_t arrived = tt_event_number(trace, event, "data.finishTime", 9);
    bool failed = tt_event_number(trace, event, "data.didFail", 0) == 1;
    request->outcome = failed ? TT_OUTCOME_FAILED : TT_OUTCOME_DONE;
    request->dur = tt_subtract(event->ts, request->ts);
    request->seen_until = event->ts;
    if (arrived >= request->ts && arrived <= event->ts) {
        request->parts[TT_REQUEST_FETCH] = tt_subtract(arrived, request->ts);
        request->parts[TT_REQUEST_QUEUE] = tt_subtract(event->ts, arrived);
    }
}

static bool handle_stage(struct loader *loader, size_t index)
{
    const struct tt_trace *trace = loader->trace;
    const struct tt_role_event *stage = &loader->seen.items[index];
    struct tt_key id = {.a = tt_event_string(trace, stage->event, "data.requestId")};
    uint32_t open = tt_map_get(&loader->open, id);
    if (!id.a)
        return true;
    if (stage->role == TT_ROLE_RESOURCE_PLANNED) /* it comes again with each redirect */
        return tt_map_get(&loader->planned, id) ||
               tt_map_put(&loader->planned, id, (uint32_t)index + 1);
    if (!open)
        return stage->role != TT_ROLE_RESOURCE_SENT || begin(loader, id, stage);

    struct tt_request *request = &loader->requests->items[open - 1];
    if (stage->role == TT_ROLE_RESOURCE_ANSWERED)
        request->status = tt_event_number(trace, stage->event, "data.statusCode", 0);
    if (stage->role != TT_ROLE_RESOURCE_FINISHED)
        return true;
    finish(trace, request, stage->event);
    return tt_map_put(&loader->open, id, 0) && tt_map_put(&loader->planned, id, 0);
}

bool tt_chrome_requests(const struct tt_trace *trace, const uint8_t *roles, tt_requests *requests)
{
    struct loader loader = {trace, requests};
    bool ok = tt_list_role_events(trace, roles,
                                  TT_ROLE(RESOURCE_PLANNED) | TT_ROLE(RESOURCE_SENT) |
                                      TT_ROLE(RESOURCE_ANSWERED) | TT_ROLE(RESOURCE_FINISHED),
                                  &loader.seen);
    for (size_t i = 0; ok && i < loader.seen.count; i++)
        ok = handle_stage(&loader, i);
    tt_map_release(&loader.open);
    tt_map_release(&loader.planned);
    free(loader.seen.items);
    return ok;
}
