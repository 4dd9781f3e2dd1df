/* The run as a whole. A trace that cannot show long tasks or GC has no value for them, since a 0
 * would pass any limit. */
#include "analyze/event_list.h"
#include "gate/measurer.h"
#include "runtime/classify.h"

struct event_totals {
    const struct tt_selection *selection;
    int64_t long_tasks, gc_pause; /* each TT_NONE until the trace shows that it records them */
};

static bool count_event(void *context, uint32_t track, const struct tt_event *event)
{
    struct event_totals *totals = context;
    const struct tt_trace *trace = totals->selection->trace;
    const struct tt_track *record = &trace->tracks.items[track];
    if (tt_is_long_task(trace, record, event, -1))
        totals->long_tasks =
            TT_MAX(totals->long_tasks, 0) + tt_is_long_task(trace, record, event, TT_LONG_TASK_NS);
    if (event->type == TT_SLICE && tt_is_gc_pause(trace, event->frame)) {
        int64_t ns = tt_window_overlap(&totals->selection->window,
                                       (struct tt_interval){event->ts, tt_event_end(event)});
        totals->gc_pause = TT_MAX(totals->gc_pause, ns);
    }
    return true;
}

static int64_t longest_sampled_pause(const struct tt_selection *selection,
                                     const tt_samples *samples)
{
    const struct tt_trace *trace = selection->trace;
    int64_t longest = 0, pause = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const struct tt_sample *sample = &samples->items[i];
        struct tt_interval interval = {sample->ts, tt_add(sample->ts, sample->dur)};
        bool is_gc = tt_is_gc_pause(trace, trace->stacks.items[sample->stack].frame);
        pause = is_gc ? tt_add(pause, tt_window_overlap(&selection->window, interval)) : 0;
        longest = TT_MAX(longest, pause);
    }
    return longest;
}

static int64_t sampled_gc_pause(const struct tt_selection *selection)
{
    const struct tt_trace *trace = selection->trace;
    int64_t longest = TT_NONE;
    if (!selection->timeline.samples || !tt_trace_has_clock(trace))
        return longest;
    for (uint32_t track = 1; track < trace->tracks.count; track++) {
        const tt_samples *samples =
            selection->tracks[track] ? tt_track_samples(trace, track) : NULL;
        int64_t pause = samples ? longest_sampled_pause(selection, samples) : TT_NONE;
        longest = TT_MAX(longest, pause);
    }
    return longest;
}

static bool has_gc_slices(const struct tt_trace *trace)
{
    for (uint32_t id = 1; id < trace->frames.count; id++)
        if (trace->frames.items[id].type == TT_FRAME_EVENT && tt_is_gc_pause(trace, id))
            return true;
    return false;
}

static bool has_samples(const struct tt_selection *selection)
{
    for (uint32_t track = 1; track < selection->trace->tracks.count; track++)
        if (selection->tracks[track] && tt_track_samples(selection->trace, track))
            return selection->timeline.samples;
    return false;
}

/* Of the trace as a whole, whatever the filters select. */
static bool records_metric(const struct tt_trace *trace, enum tt_metric metric)
{
    for (size_t id = 1; metric == TT_METRIC_CPU && id < trace->details.count; id++)
        if (trace->details.items[id].cpu_dur != TT_NONE)
            return true;
    for (size_t id = 1; metric == TT_METRIC_SAMPLES && id < trace->threads.count; id++)
        if (trace->threads.items[id].samples.count)
            return true;
    return (metric != TT_METRIC_CPU && metric != TT_METRIC_SAMPLES) || trace->weights.metric;
}

static int64_t gc_time(const struct tt_trace *trace, const struct tt_tree *calls)
{
    int64_t sum = 0;
    for (size_t id = 1; id < calls->nodes.count; id++)
        if (trace->frames.items[calls->nodes.items[id].frame].kind == TT_KIND_GC)
            sum = tt_add(sum, calls->nodes.items[id].self);
    return sum;
}

/* A row that is a thread or a category mixes kinds, so those need a second tree. */
static bool measure_gc(const struct tt_selection *selection, const struct tt_tree *calls,
                       int64_t *gc)
{
    if (selection->filters->by == TT_BY_FUNCTION) {
        *gc = gc_time(selection->trace, calls);
        return true;
    }
    struct tt_filters filters = *selection->filters;
    struct tt_selection by_kind = *selection;
    struct tt_tree kinds;
    filters.by = TT_BY_KIND;
    by_kind.filters = &filters;
    bool ok = tt_call_tree(&by_kind, (struct tt_tree_shape){0}, &kinds);
    *gc = ok ? gc_time(selection->trace, &kinds) : 0;
    tt_tree_release(&kinds);
    return ok;
}

bool tt_measure_trace(const struct tt_measurer *measurer, const struct tt_tree *calls)
{
    const struct tt_selection *selection = measurer->selection;
    bool by_slices = selection->timeline.events && has_gc_slices(selection->trace);
    struct event_totals totals = {selection, TT_NONE, by_slices ? 0 : sampled_gc_pause(selection)};
    struct tt_entity *entity = tt_summary_entity(
        measurer->summary, (struct tt_entity_key){measurer->view, TT_ENTITY_TRACE});
    struct tt_run_values *values = tt_summary_values(measurer->summary, entity, 0);
    int64_t gc;
    if (!values || !tt_each_event(selection, count_event, &totals) ||
        !measure_gc(selection, calls, &gc))
        return false;
    if (!records_metric(selection->trace, selection->filters->metric))
        values->lacks = TT_LACKS_METRIC;
    values->of[TT_MEASURE_TOTAL] = calls->nodes.items[0].self;
    values->of[TT_MEASURE_LONG_TASKS] = totals.long_tasks;
    values->of[TT_MEASURE_GC] = gc || by_slices || has_samples(selection) ? gc : TT_NONE;
    values->of[TT_MEASURE_GC_PAUSE] =
        selection->filters->metric == TT_METRIC_WALL ? totals.gc_pause : TT_NONE;
    return true;
}
