#include "analyze/hot_functions.h"

#include "runtime/route.h"

/* Time by function, for each request and for each route. */
struct totals {
    tt_requests *requests;
    const bool *counts;
    struct tt_map indexes; /* in `times`, from 1 */
    tt_integers times;
    uint32_t *route_leads; /* by request: the first request of its route, which holds the result */
    bool ok;
};

static void add_time(struct totals *totals, struct tt_key key, struct tt_hot_spot *hottest,
                     struct tt_hot_spot more)
{
    uint32_t index = tt_map_get(&totals->indexes, key);
    if (!index) {
        index = (uint32_t)totals->times.count + 1;
        totals->ok = totals->ok && tt_map_put(&totals->indexes, key, index);
    }
    if (!(totals->ok = totals->ok && TT_EXTEND(&totals->times, index)))
        return;
    more.self = totals->times.items[index - 1] = tt_add(totals->times.items[index - 1], more.self);
    if (more.self > hottest->self)
        *hottest = more;
}

/* A call to the same route, as through a Durable Object, must not count for that route twice. */
static void add_run(struct totals *totals, uint32_t index, struct tt_hot_spot run)
{
    enum { MOST_CALLERS = 64 };
    struct tt_request *requests = totals->requests->items;
    for (int depth = 0; run.frame && index && depth < MOST_CALLERS; depth++) {
        struct tt_request *request = &requests[index - 1];
        uint32_t lead = totals->route_leads[index];
        add_time(totals, (struct tt_key){index, run.frame, false}, &request->hottest, run);
        if (lead && lead != totals->route_leads[request->caller])
            add_time(totals, (struct tt_key){lead, run.frame, true},
                     &requests[lead - 1].hottest_of_route, run);
        index = request->caller;
    }
}

uint32_t *tt_find_own_functions(const struct tt_trace *trace)
{
    uint32_t *own = tt_allocate(trace->stacks.count, sizeof *own);
    for (size_t id = 1; own && id < trace->stacks.count; id++) {
        struct tt_stack stack = trace->stacks.items[id];
        enum tt_kind kind = trace->frames.items[stack.frame].kind;
        own[id] = kind == TT_KIND_CODE || kind == TT_KIND_WASM ? stack.frame : own[stack.parent];
    }
    return own;
}

static void add_thread(const struct tt_trace *trace, const struct tt_thread *thread,
                       const uint32_t *own, struct totals *totals)
{
    const tt_events *events = &trace->tracks.items[thread->track].events;
    const struct tt_sample *sample = thread->samples.items, *end = sample + thread->samples.count;
    for (size_t i = 0; totals->ok && i < events->count; i++) {
        const struct tt_event *turn = &events->items[i];
        uint32_t request = tt_owner_of(trace, turn).request;
        struct tt_hot_spot run = {0};
        for (; request && sample < end && sample->ts < tt_event_end(turn); sample++) {
            if (own[sample->stack] != run.frame) {
                add_run(totals, request, run);
                run = (struct tt_hot_spot){own[sample->stack]};
            }
            run.self = tt_add(run.self, sample->ts >= turn->ts ? sample->dur : 0);
        }
        add_run(totals, request, run);
    }
}

static bool find_route_leads(struct totals *totals)
{
    struct tt_map leads = {0};
    bool ok = (totals->route_leads =
                   tt_allocate(totals->requests->count + 1, sizeof *totals->route_leads)) != NULL;
    for (uint32_t index = 1; ok && index <= totals->requests->count; index++) {
        struct tt_key key = tt_route_key(&totals->requests->items[index - 1]);
        if (totals->counts[index - 1] && !tt_map_get(&leads, key))
            ok = tt_map_put(&leads, key, index);
        totals->route_leads[index] = totals->counts[index - 1] ? tt_map_get(&leads, key) : 0;
    }
    tt_map_release(&leads);
    return ok;
}

bool tt_find_hot_functions(const struct tt_trace *trace, tt_requests *requests, const bool *counts)
{
    bool has_turns = false;
    for (size_t id = 1; id < trace->threads.count; id++)
        has_turns |= trace->threads.items[id].has_bounded_samples;
    if (!has_turns)
        return true;
    struct totals totals = {requests, counts};
    uint32_t *own = tt_find_own_functions(trace);
    totals.ok = own && find_route_leads(&totals);
    for (size_t id = 1; totals.ok && id < trace->threads.count; id++)
        if (trace->threads.items[id].has_bounded_samples && trace->threads.items[id].samples.count)
            add_thread(trace, &trace->threads.items[id], own, &totals);
    for (size_t i = 0; totals.ok && i < requests->count; i++)
        if (counts[i])
            requests->items[i].hottest_of_route =
                requests->items[totals.route_leads[i + 1] - 1].hottest_of_route;
    free(own);
    free(totals.route_leads);
    free(totals.times.items);
    tt_map_release(&totals.indexes);
    return totals.ok;
}
