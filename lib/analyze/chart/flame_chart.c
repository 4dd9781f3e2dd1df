#include "analyze/chart/flame_chart.h"

#include "analyze/chart/clutter.h"
#include "analyze/label.h"
#include "base/sort.h"
#include "runtime/classify.h"
#include "select/walk.h"

enum {
    FEWEST_STEPS = 64, /* across the whole span */
    /* A picture can show a few samples for each of its bars, and drawing from more takes long. */
    MOST_SAMPLES_PER_BAR = 8,
    THINNED_SAMPLES_PER_BAR = 2,
    FEWEST_THINNED_BARS = 10000,
    BARS_PER_OTHER_REQUEST = 3,
};

struct chart_builder {
    const struct tt_selection *selection;
    struct tt_chart *chart;
    struct tt_packing packing;
    struct tt_walk walk;
};

static bool add_thread_bar(struct chart_builder *builder, const struct tt_bar *bar)
{
    const struct tt_trace *trace = builder->selection->trace;
    if (bar->is_instant && tt_frame_has(trace, bar->frame, TT_TRAIT_USER_TIMING)) {
        struct tt_bar mark = *bar;
        mark.depth = 0;
        return tt_packing_add(&builder->packing, &mark);
    }
    struct tt_lanes *lanes = &builder->chart->lanes;
    struct tt_lane *lane = &TT_LAST(&lanes->all);
    if (!bar->depth && trace->frames.items[bar->frame].kind != TT_KIND_IDLE)
        lane->busy = tt_add(lane->busy, bar->total);
    lane->long_tasks += bar->is_long_task && !bar->is_resumed;
    return tt_lanes_add(lanes, lanes->all.count - 1, bar->depth, bar);
}

/* A filter on stacks cuts slices too, but that is no clipping. */
static struct tt_interval before_clipping(const struct tt_window *window, struct tt_interval piece,
                                          const struct tt_event *event)
{
    struct tt_interval whole = tt_event_interval(event);
    bool is_clipped = (whole.start < piece.start && !tt_window_holds(window, piece.start - 1)) ||
                      (whole.end > piece.end && !tt_window_holds(window, piece.end));
    return is_clipped ? whole : piece;
}

static bool add_bar(struct chart_builder *builder, struct tt_bar bar, const struct tt_event *event)
{
    const struct tt_trace *trace = builder->selection->trace;
    const struct tt_track *track = &trace->tracks.items[builder->walk.track];
    bar.total = bar.longest = bar.lead = tt_subtract(bar.interval.end, bar.interval.start);
    bar.count = 1;
    bar.whole =
        event ? before_clipping(&builder->selection->window, bar.interval, event) : bar.interval;
    bar.track = builder->walk.track;
    bar.is_long_task = event && tt_is_long_task(trace, track, event, TT_LONG_TASK_NS);
    bar.unfinished = event && event->unfinished;
    return track->type == TT_TRACK_THREAD ? add_thread_bar(builder, &bar)
                                          : tt_packing_add(&builder->packing, &bar);
}

static bool add_call(void *context, const struct tt_call *call)
{
    struct tt_bar bar = {call->interval, .self = call->self, .frame = call->frame,
                         .depth = call->depth, .is_resumed = call->is_resumed};
    bool is_empty_function = !call->slice && call->interval.start == call->interval.end;
    return is_empty_function || add_bar(context, bar, call->slice);
}

static bool add_instant(void *context, const struct tt_event *event, const struct tt_call *caller)
{
    const struct tt_selection *selection = ((struct chart_builder *)context)->selection;
    struct tt_bar bar = {tt_event_interval(event), .frame = event->frame,
                         .depth = caller ? caller->depth + 1 : 0, .is_instant = true};
    bool is_folded =
        selection->timeline.fold && tt_frame_has(selection->trace, event->frame, TT_TRAIT_INNER);
    return event->type != TT_INSTANT || is_folded || add_bar(context, bar, event);
}

/* 1 to draw from every sample. A filter that picks out a few functions needs them all. */
static size_t choose_stride(const struct chart_builder *builder, uint32_t track)
{
    const struct tt_selection *selection = builder->selection;
    const struct tt_filters *filters = selection->filters;
    if (!tt_timeline_is_plain_samples(selection->trace, track, selection->timeline) ||
        filters->name || filters->focus || filters->show || filters->during)
        return 1;
    const tt_samples *all = tt_track_samples(selection->trace, track);
    struct tt_interval bounds = builder->chart->interval;
    size_t count = tt_count_up_to(all->items, all->count, sizeof *all->items, bounds.end) -
                   tt_count_up_to(all->items, all->count, sizeof *all->items, bounds.start);
    size_t per_bar = count / TT_MAX(builder->chart->lanes.budget, FEWEST_THINNED_BARS);
    return per_bar < MOST_SAMPLES_PER_BAR ? 1 : per_bar / THINNED_SAMPLES_PER_BAR;
}

static bool add_thread(struct chart_builder *builder, uint32_t track)
{
    struct tt_trace *trace = builder->selection->trace;
    struct tt_lanes *lanes = &builder->chart->lanes;
    uint32_t thread = trace->tracks.items[track].thread;
    struct tt_lane lane = {TT_LANE_THREAD, tt_track_title(trace, track), .thread = thread,
                           .is_main = trace->threads.items[thread].is_main};
    builder->walk.options.stride = choose_stride(builder, track);
    builder->chart->stride = TT_MAX(builder->chart->stride, builder->walk.options.stride);
    return TT_PUSH(&lanes->all, lane) && tt_walk_track(&builder->walk, track);
}

static bool add_tracks(struct chart_builder *builder)
{
    const struct tt_selection *selection = builder->selection;
    bool ok = true;
    for (uint32_t id = 1; ok && id < selection->trace->tracks.count; id++) {
        enum tt_track_type type = selection->trace->tracks.items[id].type;
        if (selection->tracks[id] && type == TT_TRACK_THREAD)
            ok = add_thread(builder, id);
        else if (selection->tracks[id] && type == TT_TRACK_ASYNC)
            ok = tt_walk_track(&builder->walk, id);
    }
    tt_lanes_remove_empty(&builder->chart->lanes);
    return ok;
}

static int compare_lanes(const void *a, const void *b, const void *trace)
{
    const struct tt_lane *x = a, *y = b;
    if (x->type != y->type)
        return TT_COMPARE(x->type, y->type);
    if (x->is_main != y->is_main)
        return TT_COMPARE(y->is_main, x->is_main);
    if (x->busy != y->busy)
        return TT_COMPARE(y->busy, x->busy);
    return tt_str_compare(tt_trace_text(trace, x->title), tt_trace_text(trace, y->title));
}

static bool sort_lanes(const struct tt_trace *trace, struct tt_lanes *lanes)
{
    return tt_sort(lanes->all.items, lanes->all.count, sizeof *lanes->all.items, compare_lanes,
                   trace);
}

static bool add_lanes(const struct tt_selection *selection, struct tt_chart_limits limits,
                      struct tt_chart *chart)
{
    static const struct tt_call_visitor visitor = {NULL, add_call, add_instant};
    struct chart_builder builder = {
        selection,
        chart,
        {selection->trace, limits.async_rows ? limits.async_rows : SIZE_MAX},
        {selection, &visitor, &builder, selection->timeline, .cuts = true}};
    builder.walk.options.bounds = chart->interval;
    chart->lanes.budget = limits.bars;
    chart->lanes.max_resolution =
        tt_subtract(chart->interval.end, chart->interval.start) / FEWEST_STEPS;
    bool ok = add_tracks(&builder) && sort_lanes(selection->trace, &chart->lanes);
    if (ok && !limits.all_tracks)
        tt_omit_quiet_threads(chart);
    ok = ok && tt_packing_finish(&builder.packing, &chart->lanes) &&
         sort_lanes(selection->trace, &chart->lanes);
    tt_packing_release(&builder.packing);
    tt_walk_release(&builder.walk);
    return ok;
}

static bool add_plots(const struct tt_selection *selection, struct tt_chart_limits limits,
                      struct tt_chart *chart)
{
    bool ok = true;
    for (uint32_t id = 1; ok && selection->timeline.events && id < selection->trace->tracks.count;
         id++) {
        if (!selection->tracks[id] || selection->trace->tracks.items[id].type != TT_TRACK_COUNTER)
            continue;
        struct tt_plot plot;
        ok = tt_plot_track(selection, id, chart->interval, &plot) &&
             TT_RESERVE(&chart->plots, chart->plots.count + 1);
        if (ok && plot.points.count && (limits.all_tracks || !tt_is_needless_plot(chart, &plot))) {
            chart->plots.items[chart->plots.count++] = plot;
        } else {
            chart->omitted.plots += plot.points.count > 0;
            free(plot.points.items);
        }
    }
    return ok;
}

static void widen(struct tt_interval *interval, int64_t start, int64_t end)
{
    *interval = (struct tt_interval){TT_MIN(interval->start, start), TT_MAX(interval->end, end)};
}

static struct tt_interval interval_of_contents(const struct tt_chart *chart)
{
    struct tt_interval interval = {INT64_MAX, -INT64_MAX};
    if (chart->waterfall.rows.count)
        interval = chart->waterfall.interval;
    for (size_t i = 0; i < chart->lanes.all.count; i++) {
        const struct tt_lane *lane = &chart->lanes.all.items[i];
        for (size_t row = 0; row < lane->rows.count; row++) {
            const tt_bars *bars = &lane->rows.items[row];
            if (bars->count)
                widen(&interval, bars->items[0].interval.start, TT_LAST(bars).interval.end);
        }
    }
    for (size_t i = 0; i < chart->plots.count; i++) {
        const struct tt_plot *plot = &chart->plots.items[i];
        widen(&interval, plot->points.items[0].ts, TT_LAST(&plot->points).ts);
    }
    return interval;
}

/* Whoever asks for slices by name wants to see them, wherever they are. */
static bool fill(const struct tt_selection *selection, struct tt_chart_limits limits,
                 struct tt_chart *chart)
{
    const struct tt_filters *filters = selection->filters;
    struct tt_waterfall_limits of_requests = {limits.request_rows,
                                              limits.bars / BARS_PER_OTHER_REQUEST};
    bool tidies = !limits.all_tracks && !filters->name && !filters->category && !filters->async;
    bool has_window = selection->window.is_set;
    if (!tt_waterfall(selection, of_requests, chart->interval, &chart->waterfall) ||
        !add_lanes(selection, limits, chart) ||
        (tidies && !has_window && !tt_omit_lead_in(chart, selection->trace)))
        return false;
    if (tidies)
        tt_omit_async_lanes(chart, selection->trace);
    if (!add_plots(selection, limits, chart))
        return false;
    if (!has_window && (chart->lanes.all.count || chart->waterfall.rows.count))
        chart->interval = interval_of_contents(chart);
    return true;
}

bool tt_chart(const struct tt_selection *selection, struct tt_chart_limits limits,
              struct tt_chart *chart)
{
    const struct tt_window *window = &selection->window;
    *chart = (struct tt_chart){.interval = {selection->trace->start, selection->trace->end}};
    bool ok = true;
    if (chart->interval.start != TT_NONE && (!window->is_set || window->parts.count)) {
        if (window->is_set)
            chart->interval = (struct tt_interval){window->parts.items[0].interval.start,
                                                   TT_LAST(&window->parts).interval.end};
        ok = fill(selection, limits, chart);
    }
    if (ok && tt_chart_is_empty(chart))
        tt_selection_explain_nothing(selection);
    return tt_selection_succeeded(selection, ok);
}

void tt_chart_release(struct tt_chart *chart)
{
    tt_waterfall_release(&chart->waterfall);
    tt_lanes_release(&chart->lanes);
    for (size_t i = 0; i < chart->plots.count; i++)
        free(chart->plots.items[i].points.items);
    free(chart->plots.items);
    *chart = (struct tt_chart){0};
}
