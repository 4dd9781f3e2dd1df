#include "analyze/stats.h"

#include <math.h>

#include "analyze/label.h"
#include "base/sort.h"
#include "model/args.h"
#include "select/match.h"
#include "select/walk.h"

struct collector {
    const struct tt_selection *selection;
    struct tt_stats_request request;
    struct tt_stats *stats;
    struct tt_labeller labeller;
    struct tt_map indexes;    /* of series, from 1 */
    uint32_t *index_of_frame; /* which is all that decides it, as a rule */
    uint32_t track, track_label;
    bool found_split;
};

static struct tt_series describe_series(struct collector *collector, const struct tt_event *event)
{
    struct tt_trace *trace = collector->selection->trace;
    struct tt_series series = {
        .label = tt_label(&collector->labeller, event->frame, collector->track_label)};
    const char *key = collector->request.split;
    const struct tt_arg *arg =
        key ? tt_args_find(trace, tt_event_args(trace, event), tt_str_of(key)) : NULL;
    if (arg && !tt_arg_is_container(arg)) {
        struct tt_digits digits;
        series.split = tt_trace_intern(trace, tt_arg_text(trace, arg, &digits));
        series.has_split = collector->found_split = true;
    }
    return series;
}

/* NULL when memory runs out. */
static struct tt_series *find_series(struct collector *collector, uint32_t track,
                                     const struct tt_event *event)
{
    struct tt_stats *stats = collector->stats;
    bool by_thread = collector->labeller.by == TT_BY_THREAD;
    uint32_t *known = &collector->index_of_frame[event->frame];
    if (*known && !by_thread && !collector->request.split)
        return &stats->series.items[*known - 1];
    if (by_thread && track != collector->track) {
        collector->track = track;
        collector->track_label = tt_track_label(collector->selection->trace, track);
    }
    struct tt_series fresh = describe_series(collector, event);
    struct tt_key key = {fresh.label, fresh.split, fresh.has_split};
    *known = tt_map_get(&collector->indexes, key);
    if (!*known) {
        *known = (uint32_t)stats->series.count + 1;
        if (!TT_PUSH(&stats->series, fresh) || !tt_map_put(&collector->indexes, key, *known))
            return NULL;
    }
    return &stats->series.items[*known - 1];
}

static bool measure(void *context, uint32_t track, const struct tt_event *event)
{
    struct collector *collector = context;
    struct tt_stats *stats = collector->stats;
    const struct tt_selection *selection = collector->selection;
    if (stats->of_counters ? event->type != TT_COUNTER || !isfinite(event->value)
                           : event->type != TT_SLICE)
        return true;
    int64_t cpu = selection->trace->details.items[event->detail].cpu_dur;
    bool by_cpu = !stats->of_counters && selection->filters->metric == TT_METRIC_CPU;
    if (by_cpu && cpu == TT_NONE && !event->unfinished) {
        tt_note(&selection->trace->warnings, TT_WARN_NO_CPU_TIME, 1);
        return true;
    }

    struct tt_series *series = find_series(collector, track, event);
    if (!series)
        return false;
    if (event->unfinished) {
        series->unfinished++;
        return true;
    }
    if (stats->of_counters) {
        series->total.value += event->value;
        return TT_PUSH(&series->amounts, (union tt_amount){.value = event->value});
    }
    int64_t ns = tt_window_overlap(&selection->window, tt_event_interval(event));
    if (by_cpu)
        ns = tt_portion(cpu, ns, event->dur);
    series->total.ns = tt_add(series->total.ns, ns);
    return TT_PUSH(&series->amounts, (union tt_amount){.ns = ns});
}

union tt_amount tt_series_percentile(const struct tt_series *series, size_t percent)
{
    size_t rank = (series->amounts.count * percent + 99) / 100;
    return series->amounts.items[rank ? rank - 1 : 0];
}

static int compare_values(const void *a, const void *b, const void *context)
{
    (void)context;
    return TT_COMPARE(((const union tt_amount *)a)->value, ((const union tt_amount *)b)->value);
}

static union tt_amount sort_key(const struct tt_series *series, enum tt_stats_order order)
{
    static const size_t percents[] = {[TT_STATS_BY_P50] = 50,
                                      [TT_STATS_BY_P95] = 95,
                                      [TT_STATS_BY_P99] = 99,
                                      [TT_STATS_BY_MAX] = 100};
    return percents[order] && series->amounts.count ? tt_series_percentile(series, percents[order])
                                                    : series->total;
}

static int compare_series(const void *a, const void *b, const void *context)
{
    const struct collector *collector = context;
    const struct tt_trace *trace = collector->selection->trace;
    const struct tt_series *x = a, *y = b;
    union tt_amount key_x = sort_key(x, collector->request.order),
                    key_y = sort_key(y, collector->request.order);
    int order = collector->stats->of_counters ? TT_COMPARE(key_y.value, key_x.value)
                                              : TT_COMPARE(key_y.ns, key_x.ns);
    if (collector->request.order == TT_STATS_BY_COUNT)
        order = TT_COMPARE(y->amounts.count, x->amounts.count);
    if (!order)
        order = tt_str_compare(tt_frame_name(trace, x->label), tt_frame_name(trace, y->label));
    return order ? order
                 : tt_str_compare(tt_trace_text(trace, x->split), tt_trace_text(trace, y->split));
}

static bool sort_all(const struct collector *collector)
{
    struct tt_stats *stats = collector->stats;
    for (size_t i = 0; i < stats->series.count; i++) {
        struct tt_series *series = &stats->series.items[i];
        union tt_amount *amounts = series->amounts.items;
        if (stats->of_counters
                ? !tt_sort(amounts, series->amounts.count, sizeof *amounts, compare_values, NULL)
                : !tt_sort_integers((int64_t *)amounts, series->amounts.count))
            return false;
    }
    return tt_sort_first(stats->series.items, stats->series.count, collector->request.limit,
                         sizeof *stats->series.items, compare_series, collector);
}

bool tt_stats_measure(const struct tt_selection *selection, struct tt_stats_request request,
                      struct tt_stats *stats)
{
    struct tt_trace *trace = selection->trace;
    struct collector collector = {selection, request, stats,
                                  .labeller = {trace, selection->filters->by, {0}}};
    *stats = (struct tt_stats){.of_counters = request.counters};
    if (selection->filters->by == TT_BY_ROUTE)
        return tt_fail(selection->err, TT_ERROR_USAGE,
                       "stats cannot group slices by route; `requests --routes` gives the "
                       "percentiles of each route");
    collector.index_of_frame = tt_allocate(trace->frames.count, sizeof *collector.index_of_frame);
    bool ok = collector.index_of_frame && tt_each_event(selection, measure, &collector);
    if (ok && !stats->series.count && !request.counters &&
        selection->filters->metric == TT_METRIC_WALL) {
        stats->of_counters = true;
        ok = tt_each_event(selection, measure, &collector);
        stats->of_counters = stats->series.count > 0;
    }
    ok = ok && sort_all(&collector);
    if (ok && !stats->series.count)
        tt_selection_explain_nothing(selection);
    else if (ok && request.split && !collector.found_split)
        tt_warn_of_unmatched_arg(trace, "--split", request.split, tt_str_of(request.split));
    free(collector.labeller.labels.items);
    free(collector.index_of_frame);
    tt_map_release(&collector.indexes);
    return tt_selection_succeeded(selection, ok);
}

void tt_stats_release(struct tt_stats *stats)
{
    for (size_t i = 0; i < stats->series.count; i++)
        free(stats->series.items[i].amounts.items);
    free(stats->series.items);
    *stats = (struct tt_stats){0};
}

static double position_of(union tt_amount amount, bool of_counters)
{
    return of_counters ? amount.value / 2
                       : log1p((double)amount.ns); /* halved, so no range overflows */
}

void tt_series_histogram(const struct tt_series *series, bool of_counters, size_t *bins,
                         size_t count)
{
    memset(bins, 0, count * sizeof *bins);
    if (!series->amounts.count)
        return;
    double least = position_of(series->amounts.items[0], of_counters);
    double range = position_of(TT_LAST(&series->amounts), of_counters) - least;
    for (size_t i = 0; i < series->amounts.count; i++) {
        double part =
            range > 0 ? (position_of(series->amounts.items[i], of_counters) - least) / range : 0;
        bins[TT_MIN((size_t)(part * (double)count), count - 1)]++;
    }
}
