#include "analyze/chart/clutter.h"

#include "base/sort.h"
#include "runtime/classify.h"

enum {
    QUIET_RATIO = 100,
    HARMLESS_THREADS = 3,
    LEAD_IN_WORK_RATIO = 500, /* the threads may do this small a part of their work in a lead-in */
    LEAD_IN_WIDTH_RATIO = 10,
    LEAD_IN_MARGIN_RATIO = 100,
    SLIVER_RATIO = 100,
    MOST_PLOTS = 16,
};

void tt_omit_quiet_threads(struct tt_chart *chart)
{
    struct tt_lanes *lanes = &chart->lanes;
    int64_t busiest = 0;
    for (size_t i = 0; i < lanes->all.count; i++)
        busiest = TT_MAX(busiest, lanes->all.items[i].busy);
    for (size_t i = lanes->all.count;
         i-- > 0 && lanes->all.count - chart->omitted.threads > HARMLESS_THREADS;) {
        if (lanes->all.items[i].busy < busiest / QUIET_RATIO && !lanes->all.items[i].is_main) {
            tt_lanes_clear(lanes, i);
            chart->omitted.threads++;
        }
    }
    tt_lanes_remove_empty(lanes);
}

struct work {
    int64_t start, time;
};

/* Lowers `start` to the time by which the threads have done more than a trifle. */
static bool find_start_of_work(const struct tt_lanes *lanes, const struct tt_trace *trace,
                               int64_t *start)
{
    TT_VECTOR(struct work) all = {0};
    int64_t busy = 0;
    bool ok = true;
    for (size_t i = 0; i < lanes->all.count; i++) {
        const struct tt_lane *lane = &lanes->all.items[i];
        size_t count = lane->type == TT_LANE_THREAD ? lane->rows.items[0].count : 0;
        busy = tt_add(busy, lane->busy);
        for (size_t k = 0; ok && k < count; k++) {
            const struct tt_bar *bar = &lane->rows.items[0].items[k];
            ok = trace->frames.items[bar->frame].kind == TT_KIND_IDLE ||
                 TT_PUSH(&all, (struct work){bar->interval.start, bar->total});
        }
    }
    ok = ok && tt_sort_by_key(all.items, all.count, sizeof *all.items);
    int64_t left = busy / LEAD_IN_WORK_RATIO;
    for (size_t i = 0; ok && i < all.count && left >= 0; i++)
        if ((left = tt_subtract(left, all.items[i].time)) < 0)
            *start = TT_MIN(*start, all.items[i].start);
    free(all.items);
    return ok;
}

/* Marks do not count, since a page has some from before the recording. */
static int64_t start_of_measures(const struct tt_lane *lane)
{
    int64_t start = INT64_MAX;
    for (size_t row = 0; row < lane->rows.count; row++)
        for (size_t i = 0; i < lane->rows.items[row].count; i++)
            if (lane->rows.items[row].items[i].total)
                start = TT_MIN(start, lane->rows.items[row].items[i].interval.start);
    return start;
}

bool tt_omit_lead_in(struct tt_chart *chart, const struct tt_trace *trace)
{
    int64_t start = INT64_MAX;
    if (!find_start_of_work(&chart->lanes, trace, &start))
        return false;
    if (start == INT64_MAX)
        return true;
    if (chart->waterfall.rows.count)
        start = TT_MIN(start, chart->waterfall.interval.start);
    if (chart->lanes.all.items[0].type == TT_LANE_USER_TIMINGS)
        start = TT_MIN(start, start_of_measures(&chart->lanes.all.items[0]));
    start = tt_subtract(start, tt_subtract(chart->interval.end, start) / LEAD_IN_MARGIN_RATIO);
    int64_t lead_in = tt_subtract(start, chart->interval.start);
    if (lead_in > tt_subtract(chart->interval.end, chart->interval.start) / LEAD_IN_WIDTH_RATIO) {
        chart->omitted.lead_in = lead_in;
        chart->interval.start = start;
        tt_lanes_start_at(&chart->lanes, start);
    }
    return true;
}

static bool says_nothing(const struct tt_lane *lane, int64_t width)
{
    int64_t shown = 0;
    for (size_t row = 0; row < lane->rows.count; row++) {
        for (size_t i = 0; i < lane->rows.items[row].count; i++) {
            const struct tt_bar *bar = &lane->rows.items[row].items[i];
            if (bar->longest < width - width / LEAD_IN_WIDTH_RATIO && !bar->depth)
                shown = tt_add(shown, bar->total);
        }
    }
    return shown < width / SLIVER_RATIO;
}

void tt_omit_async_lanes(struct tt_chart *chart, const struct tt_trace *trace)
{
    struct tt_lanes *lanes = &chart->lanes;
    bool has_waterfall = chart->waterfall.rows.count;
    if (!has_waterfall && lanes->all.count && lanes->all.items[0].type == TT_LANE_ASYNC)
        return;
    int64_t width = tt_subtract(chart->interval.end, chart->interval.start);
    for (size_t i = lanes->all.count; i-- > 0 && lanes->all.items[i].type == TT_LANE_ASYNC;) {
        struct tt_str category = tt_trace_text(trace, lanes->all.items[i].category);
        if (tt_is_bookkeeping_category(category) ||
            (has_waterfall && tt_is_request_category(category)) ||
            says_nothing(&lanes->all.items[i], width)) {
            tt_lanes_clear(lanes, i);
            chart->omitted.async_lanes++;
        }
    }
    tt_lanes_remove_empty(lanes);
}

static bool are_equal(const struct tt_plot *a, const struct tt_plot *b)
{
    if (a->title != b->title || a->points.count != b->points.count)
        return false;
    for (size_t i = 0; i < a->points.count; i++)
        if (a->points.items[i].value != b->points.items[i].value)
            return false;
    return true;
}

bool tt_is_needless_plot(const struct tt_chart *chart, const struct tt_plot *plot)
{
    for (size_t i = 0; i < chart->plots.count; i++)
        if (are_equal(&chart->plots.items[i], plot))
            return true;
    bool has_more = chart->lanes.all.count || chart->waterfall.rows.count;
    return chart->plots.count == MOST_PLOTS || (has_more && plot->min == plot->max);
}
