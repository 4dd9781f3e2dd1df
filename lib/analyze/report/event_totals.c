/* What a report counts event by event. */
#include "analyze/report/sections.h"
#include "runtime/classify.h"
#include "runtime/event_args.h"
#include "runtime/roles.h"
#include "select/walk.h"

struct interactions {
    int64_t first;         /* 0 if the selection leaves it out */
    struct tt_tally later; /* named for their type */
};

struct counter {
    const struct tt_selection *selection;
    const uint8_t *roles;
    struct tt_report *report;
    struct tt_map timings, types; /* indexes, from 1 */
    TT_VECTOR(struct interactions) interactions;
};

static void count(struct tt_tally *tally, int64_t ns)
{
    tally->count++;
    tally->total = tt_add(tally->total, ns);
    tally->max = TT_MAX(tally->max, ns);
}

static bool count_timing(struct counter *counter, uint32_t name, int64_t ns)
{
    struct tt_report *report = counter->report;
    uint32_t index = tt_map_get(&counter->timings, (struct tt_key){.a = name});
    if (!index) {
        index = (uint32_t)report->timings.count + 1;
        if (!TT_PUSH(&report->timings, (struct tt_tally){name}) ||
            !tt_map_put(&counter->timings, (struct tt_key){.a = name}, index))
            return false;
    }
    count(&report->timings.items[index - 1], ns);
    return true;
}

/* Whatever the filters, only the first in the trace pays for lazy compiling. */
static bool is_first_of_type(const struct counter *counter, uint32_t track, int64_t ts,
                             uint32_t type)
{
    const struct tt_trace *trace = counter->selection->trace;
    const tt_events *events = &trace->tracks.items[track].events;
    for (size_t i = 0; i < events->count && events->items[i].ts < ts; i++)
        if (counter->roles[events->items[i].frame] == TT_ROLE_DISPATCH &&
            tt_event_string(trace, &events->items[i], "data.type") == type)
            return false;
    return true;
}

static bool count_dispatch(struct counter *counter, uint32_t track, const struct tt_event *event)
{
    const struct tt_trace *trace = counter->selection->trace;
    uint32_t type = tt_event_string(trace, event, "data.type");
    struct tt_key key = {track, type, 0};
    uint32_t index = tt_map_get(&counter->types, key);
    if (index)
        count(&counter->interactions.items[index - 1].later, event->dur);
    if (index || !tt_is_interaction(tt_trace_text(trace, type)))
        return true;
    struct interactions of_type = {
        is_first_of_type(counter, track, event->ts, type) ? event->dur : 0, {type}};
    return TT_PUSH(&counter->interactions, of_type) &&
           tt_map_put(&counter->types, key, (uint32_t)counter->interactions.count);
}

static bool count_event(void *context, uint32_t track, const struct tt_event *event)
{
    struct counter *counter = context;
    const struct tt_trace *trace = counter->selection->trace;
    const struct tt_frame *frame = &trace->frames.items[event->frame];
    struct tt_report *report = counter->report;
    enum tt_role role = counter->roles[event->frame];
    if (event->type != TT_SLICE)
        return true;
    int64_t ns = tt_window_overlap(&counter->selection->window, tt_event_interval(event));
    if (tt_is_gc_pause(trace, event->frame)) {
        int64_t *of_thread = &report->gc_by_thread[trace->tracks.items[track].thread];
        *of_thread = tt_add(*of_thread, ns);
        count(&report->gc, ns);
    }
    if (role == TT_ROLE_MINOR_GC)
        count(&report->minor_gc, ns);
    report->has_tasks |= tt_frame_has(trace, event->frame, TT_TRAIT_TASK);
    report->promises += role == TT_ROLE_PROMISE;
    if (event->unfinished)
        return true;
    if (role == TT_ROLE_WORKER_START) {
        if (ns > report->worker_starts.max)
            report->worker_starts.name = tt_event_string(trace, event, "name");
        count(&report->worker_starts, ns);
    }
    if (role == TT_ROLE_DISPATCH)
        return count_dispatch(counter, track, event);
    return !(frame->traits & TT_TRAIT_USER_TIMING) || count_timing(counter, frame->name, ns);
}

static void choose_interaction(const struct counter *counter)
{
    struct tt_first_interaction *worst = &counter->report->interaction;
    for (size_t i = 0; i < counter->interactions.count; i++) {
        struct interactions of_type = counter->interactions.items[i];
        int64_t mean = of_type.later.count ? of_type.later.total / of_type.later.count : INT64_MAX;
        if (of_type.first - mean > worst->first - worst->later_mean)
            *worst = (struct tt_first_interaction){of_type.later.name, of_type.first, mean,
                                                   of_type.later.count};
    }
}

bool tt_report_events(const struct tt_selection *selection, const uint8_t *roles,
                      struct tt_report *report)
{
    struct counter counter = {selection, roles, report};
    bool ok = tt_each_event(selection, count_event, &counter);
    choose_interaction(&counter);
    tt_map_release(&counter.timings);
    tt_map_release(&counter.types);
    free(counter.interactions.items);
    return ok;
}
