/* Counts and percentiles of durations. Unlike `stats`, these include what never ended. */
#include "analyze/event_list.h"
#include "analyze/label.h"
#include "analyze/requests.h"
#include "base/sort.h"
#include "gate/measurer.h"
#include "runtime/route.h"

struct durations {
    tt_integers finished, unfinished;
};

struct duration_table {
    const struct tt_measurer *measurer;
    TT_VECTOR(struct durations) series; /* by entity index */
};

static bool durations_add(struct duration_table *table, uint32_t index, int64_t ns, bool unfinished)
{
    if (!index || !TT_EXTEND(&table->series, (size_t)index + 1))
        return false;
    struct durations *series = &table->series.items[index];
    tt_integers *list = unfinished ? &series->unfinished : &series->finished;
    return TT_PUSH(list, ns);
}

/* By nearest rank, walking down from the longest. An unfinished duration is counted only once the
 * walk reaches it, so it can break a limit that it has already exceeded, but cannot help to meet
 * one. */
static int64_t percentile(const struct durations *series, size_t percent)
{
    size_t finished = series->finished.count, unfinished = series->unfinished.count;
    for (size_t count = finished, rank = 1;; rank++) {
        bool joins = unfinished && (!finished || series->unfinished.items[unfinished - 1] >
                                                     series->finished.items[finished - 1]);
        int64_t ns =
            joins ? series->unfinished.items[--unfinished] : series->finished.items[--finished];
        count += joins;
        if (rank > count - (count * percent + 99) / 100)
            return ns;
    }
}

static bool sum_and_sort(tt_integers *list, int64_t *values)
{
    for (size_t i = 0; i < list->count; i++)
        values[TT_MEASURE_TOTAL] = tt_add(values[TT_MEASURE_TOTAL], list->items[i]);
    values[TT_MEASURE_COUNT] += (int64_t)list->count;
    return tt_sort_by_key(list->items, list->count, sizeof *list->items);
}

static bool summarize_durations(struct durations *series, int64_t *values)
{
    if (!sum_and_sort(&series->finished, values) || !sum_and_sort(&series->unfinished, values))
        return false;
    values[TT_MEASURE_P50] = percentile(series, 50);
    values[TT_MEASURE_P95] = percentile(series, 95);
    values[TT_MEASURE_P99] = percentile(series, 99);
    values[TT_MEASURE_MAX] = percentile(series, 100);
    return true;
}

/* Fills in the entities' values if `ok`, and releases the table either way. */
static bool durations_end(struct duration_table *table, bool ok)
{
    for (uint32_t i = 0; i < table->series.count; i++) {
        struct durations *series = &table->series.items[i];
        if (series->finished.count || series->unfinished.count)
            ok = ok && summarize_durations(series, tt_measurer_values(table->measurer, i));
        free(series->finished.items);
        free(series->unfinished.items);
    }
    free(table->series.items);
    return ok;
}

/* Slices by name. */

struct slice_collector {
    struct duration_table table;
    struct tt_labeller labeller;
    uint32_t track, track_label;
    tt_ids indexes; /* of entities, by label */
};

static uint32_t slice_index(struct slice_collector *slices, uint32_t track, uint32_t frame)
{
    if (slices->labeller.by == TT_BY_THREAD && track != slices->track) {
        slices->track = track;
        slices->track_label = tt_track_label(slices->labeller.trace, track);
    }
    uint32_t label = tt_label(&slices->labeller, frame, slices->track_label);
    if (!TT_EXTEND(&slices->indexes, (size_t)label + 1))
        return 0;
    uint32_t *index = &slices->indexes.items[label];
    if (!*index)
        *index =
            tt_measurer_add(slices->table.measurer,
                            tt_entity_of_label(slices->table.measurer, TT_ENTITY_SLICE, label));
    return *index;
}

static bool collect_slice(void *context, uint32_t track, const struct tt_event *event)
{
    struct slice_collector *slices = context;
    const struct tt_selection *selection = slices->table.measurer->selection;
    int64_t cpu = selection->trace->details.items[event->detail].cpu_dur;
    bool by_cpu = selection->filters->metric == TT_METRIC_CPU;
    if (event->type != TT_SLICE || (by_cpu && cpu == TT_NONE))
        return true;
    int64_t ns =
        tt_window_overlap(&selection->window, (struct tt_interval){event->ts, tt_event_end(event)});
    return durations_add(&slices->table, slice_index(slices, track, event->frame),
                         by_cpu ? tt_portion(cpu, ns, event->dur) : ns, event->unfinished);
}

bool tt_measure_slices(const struct tt_measurer *measurer)
{
    const struct tt_selection *selection = measurer->selection;
    struct slice_collector slices = {{measurer}, {selection->trace, selection->filters->by, {0}}};
    bool ok = tt_each_event(selection, collect_slice, &slices);
    free(slices.indexes.items);
    free(slices.labeller.labels.items);
    return durations_end(&slices.table, ok);
}

/* Requests. */

static uint32_t copy_text(const struct tt_measurer *measurer, uint32_t string)
{
    return tt_summary_intern(measurer->summary, tt_trace_text(measurer->selection->trace, string));
}

/* A service may call a path that it also serves, so the direction is part of the key. */
static struct tt_entity_key request_key(const struct tt_measurer *measurer,
                                        const struct tt_request *request, enum tt_entity_kind kind)
{
    struct tt_summary *summary = measurer->summary;
    uint32_t name = kind < TT_ENTITY_ROUTE ? request->exact_route : request->route;
    const char *script = kind == TT_ENTITY_WORKER_EVENT ? tt_request_kind_name(request->kind)
                         : request->outgoing            ? "outgoing"
                                                        : "";
    struct tt_entity_key key = {measurer->view, kind,
                                name ? copy_text(measurer, name)
                                     : tt_summary_intern(summary, tt_str_of(TT_UNKNOWN_ROUTE)),
                                tt_summary_intern(summary, tt_str_of(script))};
    if (kind >= TT_ENTITY_METHOD) {
        key.method = copy_text(measurer, request->method);
        key.worker = copy_text(measurer, request->worker);
    }
    return key;
}

static bool add_request_as(struct duration_table *table, const struct tt_request *request,
                           enum tt_entity_kind kind, int64_t ns)
{
    struct tt_entity_key key = request_key(table->measurer, request, kind);
    return durations_add(table,
                         tt_measurer_add(table->measurer, (struct tt_entity){key, key.script}), ns,
                         request->dur == TT_NONE);
}

/* TT_ENTITY_REQUEST must measure what it does in every stored baseline, so it has no cpu_after. */
static bool add_request(struct duration_table *table, const struct tt_request *request)
{
    bool by_cpu = table->measurer->selection->filters->metric == TT_METRIC_CPU;
    int64_t latency = request->dur == TT_NONE ? tt_request_length(request) : request->dur;
    int64_t ns = by_cpu ? request->parts[TT_REQUEST_CPU] : latency;
    if (ns == TT_NONE)
        return true;
    int64_t whole = by_cpu && request->cpu_after != TT_NONE ? tt_add(ns, request->cpu_after) : ns;
    if (request->kind != TT_REQUEST_HTTP)
        return add_request_as(table, request, TT_ENTITY_WORKER_EVENT, whole);
    return add_request_as(table, request, TT_ENTITY_REQUEST, ns) &&
           (!by_cpu || add_request_as(table, request, TT_ENTITY_PATH_CPU, whole)) &&
           add_request_as(table, request, TT_ENTITY_ROUTE, whole) &&
           add_request_as(table, request, TT_ENTITY_METHOD, whole);
}

bool tt_measure_requests(const struct tt_measurer *measurer)
{
    struct duration_table table = {measurer};
    tt_requests requests = {0};
    bool ok = tt_list_requests(measurer->selection, &requests) &&
              (!measurer->benchmark || tt_benchmark_add_requests(measurer->benchmark, &requests));
    for (size_t i = 0; ok && i < requests.count; i++)
        ok = add_request(&table, &requests.items[i]);
    free(requests.items);
    return durations_end(&table, ok);
}
