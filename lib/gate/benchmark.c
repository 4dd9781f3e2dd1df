#include "gate/benchmark.h"

#include <math.h>

#include "analyze/requests.h"
#include "base/sort.h"
#include "gate/summary.h"
#include "load/recording_text.h"

const char *tt_fact_name(enum tt_fact fact)
{
    static const char *const names[TT_FACTS] = {"workload", "runtime", "machine",
                                                "commit",   "root",    "options"};
    return names[fact];
}

const char *tt_figure_name(enum tt_figure figure)
{
    static const char *const names[TT_FIGURES] = {
        "requests",      "p50",        "p95", "p99",      "throughput", "errors",
        "client_errors", "unfinished", "gc",  "gc_pause", "peak_memory"};
    return names[figure];
}

/* A rule's view has the command line's filters and then its own, so the shortest has the fewest. */
uint32_t tt_benchmark_view(const tt_views *views)
{
    uint32_t widest = 0;
    for (uint32_t view = 1; view < views->count; view++)
        if (strlen(views->items[view].options) < strlen(views->items[widest].options))
            widest = view;
    return widest;
}

struct tally {
    tt_integers latencies;
    int64_t first_start, last_end;
    size_t errors, client_errors, unfinished;
    bool has_statuses;
};

static bool count_request(struct tally *tally, const struct tt_request *request)
{
    enum { CLIENT_ERROR = 400 };
    tally->has_statuses |= request->status != TT_NONE;
    if (tt_request_failed(request))
        tally->errors++;
    else if (request->status >= CLIENT_ERROR)
        tally->client_errors++;
    tally->unfinished += request->dur == TT_NONE;
    if (request->dur == TT_NONE)
        return true;
    tally->first_start = TT_MIN(tally->first_start, request->ts);
    tally->last_end = TT_MAX(tally->last_end, tt_add(request->ts, request->dur));
    return TT_PUSH(&tally->latencies, request->dur);
}

/* What one Worker or service asks of another is part of the first request, and not a second. */
static bool count_outermost(struct tally *tally, const tt_requests *requests)
{
    tt_ids order = {0}, depths = {0};
    uint32_t served_depth = UINT32_MAX;
    bool ok = tt_nest_requests(requests, &order, &depths);
    for (size_t i = 0; ok && i < order.count; i++) {
        const struct tt_request *request = &requests->items[order.items[i]];
        uint32_t depth = depths.items[order.items[i]];
        if (depth > served_depth)
            continue;
        served_depth = request->outgoing ? UINT32_MAX : depth;
        ok = request->outgoing || request->kind != TT_REQUEST_HTTP || count_request(tally, request);
    }
    free(order.items);
    free(depths.items);
    return ok;
}

/* By nearest rank. */
static double percentile(const tt_integers *sorted, size_t percent)
{
    size_t rank = (sorted->count * percent + 99) / 100;
    return (double)sorted->items[rank - 1];
}

static void set_figures(struct tt_benchmark *benchmark, const struct tally *tally)
{
    size_t count = tally->latencies.count;
    tt_benchmark_set(benchmark, TT_FIGURE_REQUESTS, (double)count);
    tt_benchmark_set(benchmark, TT_FIGURE_UNFINISHED, (double)tally->unfinished);
    if (count) {
        tt_benchmark_set(benchmark, TT_FIGURE_P50, percentile(&tally->latencies, 50));
        tt_benchmark_set(benchmark, TT_FIGURE_P95, percentile(&tally->latencies, 95));
        tt_benchmark_set(benchmark, TT_FIGURE_P99, percentile(&tally->latencies, 99));
    }
    if (count > 1 && tally->last_end > tally->first_start) {
        double seconds = (double)tt_subtract(tally->last_end, tally->first_start) / 1e9;
        tt_benchmark_set(benchmark, TT_FIGURE_THROUGHPUT,
                         round((double)count / seconds * 1e3) / 1e3);
    }
    if (tally->has_statuses || tally->errors)
        tt_benchmark_set(benchmark, TT_FIGURE_ERRORS, (double)tally->errors);
    if (tally->has_statuses)
        tt_benchmark_set(benchmark, TT_FIGURE_CLIENT_ERRORS, (double)tally->client_errors);
}

bool tt_benchmark_add_requests(struct tt_benchmark *benchmark, const tt_requests *requests)
{
    struct tally tally = {.first_start = INT64_MAX, .last_end = INT64_MIN};
    bool ok = count_outermost(&tally, requests) &&
              tt_sort_integers(tally.latencies.items, tally.latencies.count);
    if (ok && (tally.latencies.count || tally.unfinished))
        set_figures(benchmark, &tally);
    free(tally.latencies.items);
    return ok;
}

static void write_root(struct tt_output *text, const struct tt_recording *recording)
{
    tt_write_text(text, recording->root ? recording->root : "");
}

bool tt_benchmark_add_recording(struct tt_summary *summary, const struct tt_recording *recording)
{
    static tt_recording_writer *const writers[] = {[TT_FACT_WORKLOAD] = tt_write_recorded_workload,
                                                   [TT_FACT_RUNTIME] = tt_write_recorded_versions,
                                                   [TT_FACT_MACHINE] = tt_write_recorded_machine,
                                                   [TT_FACT_COMMIT] = tt_write_recorded_commit,
                                                   [TT_FACT_ROOT] = write_root};
    struct tt_benchmark *benchmark = &TT_LAST(&summary->runs).benchmark;
    for (size_t fact = 0; fact < TT_COUNT(writers); fact++) {
        struct tt_output text = {.descriptor = TT_TO_MEMORY};
        writers[fact](&text, recording);
        benchmark->facts[fact] = tt_summary_intern(summary, tt_output_text(&text));
        summary->out_of_memory |= text.failure != 0;
        tt_output_release(&text);
    }
    /* The program of a page only serves it. */
    for (size_t i = 0; !recording->page && i < recording->processes.count; i++) {
        const struct tt_recording_process *process = &recording->processes.items[i];
        if (process->role && strcmp(process->role, "program") == 0 && process->peak_bytes > 0)
            tt_benchmark_set(benchmark, TT_FIGURE_PEAK_MEMORY, (double)process->peak_bytes);
    }
    return !summary->out_of_memory;
}

/* Every summary has these for the run as a whole, even an old baseline file. */
static double gc_figure(const struct tt_summary *summary, uint32_t view, size_t run,
                        enum tt_measure measure)
{
    const struct tt_entity *trace =
        tt_summary_find(summary, (struct tt_entity_key){view, TT_ENTITY_TRACE});
    bool is_time = strcmp(tt_summary_unit(summary, view, measure), "ns") == 0;
    int64_t ns = trace && is_time ? tt_entity_value(trace, run, measure) : TT_NONE;
    return ns == TT_NONE ? NAN : (double)ns;
}

double tt_benchmark_figure(const struct tt_summary *summary, const tt_views *views, size_t run,
                           enum tt_figure figure)
{
    uint32_t view = tt_benchmark_view(views);
    if (figure == TT_FIGURE_GC || figure == TT_FIGURE_GC_PAUSE)
        return gc_figure(summary, view, run,
                         figure == TT_FIGURE_GC ? TT_MEASURE_GC : TT_MEASURE_GC_PAUSE);
    const struct tt_benchmark *benchmark = &summary->runs.items[run].benchmark;
    bool applies = figure == TT_FIGURE_PEAK_MEMORY ||
                   tt_str_is(tt_summary_text(summary, benchmark->facts[TT_FACT_SELECTION]),
                             views->items[view].options);
    return applies && benchmark->has[figure] ? benchmark->figures[figure] : NAN;
}
