#include "gate/measure.h"

#include <math.h>
#include <stdio.h>

#include "analyze/call_tree.h"
#include "analyze/event_list.h"
#include "analyze/frame_tree.h"
#include "analyze/label.h"
#include "analyze/requests.h"
#include "base/sort.h"
#include "gate/caller_name.h"
#include "gate/mangled.h"
#include "gate/sample_cap.h"
#include "gate/script_path.h"
#include "runtime/classify.h"
#include "runtime/route.h"

/* Measures one run under one view. An entity's index counts from 1, and 0 means that memory ran
 * out. */
struct measurer {
    const struct tt_selection *selection;
    struct tt_summary *summary;
    uint32_t view;
    bool is_capped;                 /* the second pass, after tt_cap_samples() */
    struct tt_benchmark *benchmark; /* NULL unless its figures are about this view */
};

static uint32_t intern_normalized(struct tt_summary *summary,
                                  void (*normalize)(struct tt_output *, struct tt_str),
                                  struct tt_str text)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    normalize(&out, text);
    summary->out_of_memory |= out.failure != 0;
    uint32_t id = tt_summary_intern(summary, tt_output_text(&out));
    tt_output_release(&out);
    return id;
}

static struct tt_entity entity_of_label(const struct measurer *measurer, enum tt_entity_kind kind,
                                        uint32_t label)
{
    const struct tt_trace *trace = measurer->selection->trace;
    const struct tt_frame *frame = &trace->frames.items[label];
    struct tt_summary *summary = measurer->summary;
    enum tt_grouping by = measurer->selection->filters->by;
    struct tt_str name = tt_frame_name(trace, label);
    bool is_file = by == TT_BY_FILE && !tt_str_starts_with(name, "(");
    /* A Wasm function stays its module's, so runs with and without a source map compare. */
    struct tt_str url = is_file ? name : tt_trace_text(trace, tt_frame_script(frame));

    struct tt_entity_key key = {measurer->view, kind,
                                .script = intern_normalized(summary, tt_write_script_path, url),
                                .line = by == TT_BY_LINE ? frame->line : 0};
    struct tt_str file_name = tt_script_name(tt_summary_text(summary, key.script));
    if (is_file)
        name = file_name.len ? file_name : tt_str_of("/");
    if (by == TT_BY_THREAD || by == TT_BY_PACKAGE)
        key.name = intern_normalized(summary, tt_write_group_name, name);
    else
        key.name = tt_summary_intern(summary, name);
    bool has_line = (tt_frame_has_source_line(frame) && !frame->module) || by == TT_BY_LINE;
    return (struct tt_entity){key, tt_summary_intern(summary, url), has_line ? frame->line : 0};
}

static uint32_t add_entity(const struct measurer *measurer, struct tt_entity seen)
{
    struct tt_summary *summary = measurer->summary;
    struct tt_entity *entity = tt_summary_entity(summary, seen.key);
    if (!entity)
        return 0;
    entity->line = !entity->runs.count || entity->line == seen.line ? seen.line : 0;
    entity->url = seen.url;
    return tt_summary_values(summary, entity, 0) ? (uint32_t)(entity - summary->entities.items) + 1
                                                 : 0;
}

static uint32_t add_label(const struct measurer *measurer, enum tt_entity_kind kind, uint32_t label)
{
    return add_entity(measurer, entity_of_label(measurer, kind, label));
}

static int64_t *values_of(const struct measurer *measurer, uint32_t index)
{
    struct tt_run_values *values = measurer->summary->entities.items[index - 1].runs.items;
    return measurer->is_capped ? values->capped : values->of;
}

/* The run as a whole. A trace that cannot show long tasks or GC has no value for them, since a 0
 * would pass any limit. */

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

static bool measure_trace(const struct measurer *measurer, const struct tt_tree *calls)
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

/* Functions and their callers. This cannot use tt_rank(), because frames that differ only in their
 * line are one entity here, and its total must count once where they nest. */

/* Smaller parts of a run explain no regression, and would make up most of a baseline file. */
enum { CALLER_PARTS = 1000 };

/* Of entities. Only an anonymous function has both: it is a part of those of its script. */
struct function_indexes {
    uint32_t whole, part;
};

struct ranker {
    const struct measurer *measurer;
    const struct tt_tree *calls;
    struct function_indexes *indexes; /* by label */
    tt_ids outermost;                 /* by entity: its first node on the stack, or 0 */
    struct tt_tree edges;             /* entities, and under each the names of its callers */
};

static struct function_indexes add_function(const struct measurer *measurer, uint32_t label)
{
    const struct tt_frame *frame = &measurer->selection->trace->frames.items[label];
    struct tt_entity function = entity_of_label(measurer, TT_ENTITY_FUNCTION, label);
    struct function_indexes indexes = {add_entity(measurer, function)};
    if (measurer->selection->filters->by == TT_BY_FUNCTION && function.key.script &&
        tt_str_is(tt_summary_text(measurer->summary, function.key.name), TT_ANONYMOUS)) {
        function.key.kind = TT_ENTITY_ANONYMOUS;
        function.key.line = frame->line;
        function.key.column = frame->column;
        indexes.part = add_entity(measurer, function);
    }
    return indexes;
}

/* A recursive function's time comes through whatever made the outermost call. */
static void add_node(struct ranker *ranker, uint32_t node, uint32_t index)
{
    const struct tt_node *nodes = ranker->calls->nodes.items;
    uint32_t outermost = ranker->outermost.items[index], caller = nodes[outermost].parent;
    int64_t self = nodes[node].self, total = node == outermost ? nodes[node].total : 0;
    int64_t *values = values_of(ranker->measurer, index);
    values[TT_MEASURE_SELF] = tt_add(values[TT_MEASURE_SELF], self);
    values[TT_MEASURE_TOTAL] = tt_add(values[TT_MEASURE_TOTAL], total);
    if (!caller)
        return;
    const struct tt_entity *entities = ranker->measurer->summary->entities.items;
    uint32_t edge =
        tt_tree_child(&ranker->edges, tt_tree_child(&ranker->edges, 0, index),
                      entities[ranker->indexes[nodes[caller].frame].whole - 1].key.name);
    tt_node_add(&ranker->edges.nodes.items[edge], self, total, 0);
    /* The bare name keeps the sum, for a comparison with a baseline file that has no other. */
    uint32_t longer_name = tt_name_anonymous_caller(
        ranker->measurer->summary, ranker->measurer->selection->trace, ranker->calls, caller);
    if (longer_name) {
        edge = tt_tree_child(&ranker->edges, ranker->edges.nodes.items[edge].parent, longer_name);
        tt_node_add(&ranker->edges.nodes.items[edge], self, total, 0);
    }
}

static bool visit_entity(struct ranker *ranker, const struct tt_tree_walk *walk, uint32_t index)
{
    if (!index || !TT_EXTEND(&ranker->outermost, (size_t)index + 1))
        return false;
    uint32_t *outermost = &ranker->outermost.items[index];
    if (walk->entering) {
        *outermost = *outermost ? *outermost : walk->node;
        add_node(ranker, walk->node, index);
    } else if (*outermost == walk->node) {
        *outermost = 0;
    }
    return true;
}

static bool visit_node(struct ranker *ranker, const struct tt_tree_walk *walk)
{
    uint32_t label = ranker->calls->nodes.items[walk->node].frame;
    struct function_indexes *indexes = &ranker->indexes[label];
    if (!indexes->whole)
        *indexes = add_function(ranker->measurer, label);
    return visit_entity(ranker, walk, indexes->whole) &&
           (!indexes->part || visit_entity(ranker, walk, indexes->part));
}

static bool add_callers(const struct ranker *ranker)
{
    struct tt_summary *summary = ranker->measurer->summary;
    const struct tt_node *edges = ranker->edges.nodes.items;
    int64_t minimum = ranker->calls->nodes.items[0].self / CALLER_PARTS;
    for (size_t id = 1; id < ranker->edges.nodes.count; id++) {
        if (!edges[id].parent || edges[id].total <= minimum)
            continue;
        struct tt_entity_key key = tt_caller_key(
            summary->entities.items[edges[edges[id].parent].frame - 1].key, edges[id].frame);
        struct tt_run_values *values =
            tt_summary_values(summary, tt_summary_entity(summary, key), 0);
        if (!values)
            return false;
        values->of[TT_MEASURE_SELF] = edges[id].self;
        values->of[TT_MEASURE_TOTAL] = edges[id].total;
    }
    return true;
}

static bool measure_functions(const struct measurer *measurer, const struct tt_tree *calls)
{
    const struct tt_trace *trace = measurer->selection->trace;
    struct ranker ranker = {measurer, calls,
                            tt_allocate(trace->frames.count, sizeof *ranker.indexes)};
    struct tt_tree_walk walk;
    bool ok = tt_tree_walk_init(&walk, calls, trace, TT_ORDER_ANY) && ranker.indexes &&
              tt_tree_init(&ranker.edges);
    while (ok && tt_tree_step(&walk))
        ok = visit_node(&ranker, &walk);
    ok = ok && !ranker.edges.out_of_memory && (measurer->is_capped || add_callers(&ranker));
    tt_tree_walk_release(&walk);
    tt_tree_release(&ranker.edges);
    free(ranker.outermost.items);
    free(ranker.indexes);
    return ok;
}

/* Counts and percentiles of durations. Unlike `stats`, these include what never ended. */

struct durations {
    tt_integers finished, unfinished;
};

struct duration_table {
    const struct measurer *measurer;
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
            ok = ok && summarize_durations(series, values_of(table->measurer, i));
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
        *index = add_label(slices->table.measurer, TT_ENTITY_SLICE, label);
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

static bool measure_slices(const struct measurer *measurer)
{
    const struct tt_selection *selection = measurer->selection;
    struct slice_collector slices = {{measurer}, {selection->trace, selection->filters->by, {0}}};
    bool ok = tt_each_event(selection, collect_slice, &slices);
    free(slices.indexes.items);
    free(slices.labeller.labels.items);
    return durations_end(&slices.table, ok);
}

/* Requests. */

static uint32_t copy_text(const struct measurer *measurer, uint32_t string)
{
    return tt_summary_intern(measurer->summary, tt_trace_text(measurer->selection->trace, string));
}

/* A service may call a path that it also serves, so the direction is part of the key. */
static struct tt_entity_key request_key(const struct measurer *measurer,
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
    return durations_add(table, add_entity(table->measurer, (struct tt_entity){key, key.script}),
                         ns, request->dur == TT_NONE);
}

/* TT_ENTITY_REQUEST must measure what it does in every stored baseline, so it has no cpu_after. */
static bool add_request(struct duration_table *table, const struct tt_request *request)
{
    bool by_cpu = table->measurer->selection->filters->metric == TT_METRIC_CPU;
    int64_t latency =
        request->dur == TT_NONE ? tt_subtract(request->seen_until, request->ts) : request->dur;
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

static bool measure_requests(const struct measurer *measurer)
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

/* One run. */

static bool measure_all(const struct measurer *measurer, const struct tt_tree *calls)
{
    return measure_trace(measurer, calls) && measure_functions(measurer, calls) &&
           measure_slices(measurer) && measure_requests(measurer);
}

static bool measure_capped(const struct measurer *measurer, const struct tt_tree *calls)
{
    uint32_t trace = add_entity(measurer, (struct tt_entity){{measurer->view, TT_ENTITY_TRACE}});
    if (trace)
        values_of(measurer, trace)[TT_MEASURE_TOTAL] = calls->nodes.items[0].self;
    return trace && measure_functions(measurer, calls);
}

static bool measure_view(struct tt_trace *trace, const struct tt_view *view, uint32_t index,
                         bool is_capped, struct tt_benchmark *benchmark, struct tt_summary *summary,
                         struct tt_error *err)
{
    struct tt_selection selection;
    struct tt_tree calls = {0};
    struct measurer measurer = {&selection, summary, index, is_capped, benchmark};
    bool ok = tt_selection_init(&selection, trace, &view->filters, err) &&
              tt_call_tree(&selection, (struct tt_tree_shape){0}, &calls) &&
              tt_selection_succeeded(&selection,
                                     (is_capped ? measure_capped : measure_all)(&measurer, &calls));
    if (ok)
        tt_summary_set_unit(summary, index, tt_str_of(tt_selection_unit(&selection)));
    else if (err->code == TT_ERROR_USAGE && view->origin)
        snprintf(err->file, sizeof err->file, "%s", view->origin);
    tt_tree_release(&calls);
    tt_selection_release(&selection);
    return ok;
}

double tt_trace_throttling(const struct tt_trace *trace)
{
    for (size_t i = 0; i < trace->settings.count; i++) {
        struct tt_setting setting = trace->settings.items[i];
        double rate;
        if (tt_str_is(tt_trace_text(trace, setting.name), TT_SETTING_CPU_THROTTLING) &&
            tt_parse_double(tt_trace_text(trace, setting.value), &rate) && isfinite(rate) &&
            rate > 1)
            return rate;
    }
    return 1;
}

/* There may be several runs, so a warning about damage must name its run. */
static void copy_warnings(struct tt_warnings *into, const struct tt_warnings *from, const char *run)
{
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++) {
        const struct tt_warning *warning = &from->of[code];
        if (tt_warning_severity(code) != TT_DAMAGE || strstr(warning->detail, run))
            into->of[code] = *warning;
        else if (warning->count)
            tt_warn(into, code, warning->count, "%s%s%s", run, *warning->detail ? ": " : "",
                    warning->detail);
    }
}

bool tt_measure_run(struct tt_trace *trace, const char *name, const tt_views *views,
                    bool with_capped_times, struct tt_summary *summary, struct tt_error *err)
{
    uint32_t widest = tt_benchmark_view(views);
    struct tt_benchmark benchmark = {.facts[TT_FACT_SELECTION] = tt_summary_intern(
                                         summary, tt_str_of(views->items[widest].options))};
    for (uint32_t i = 0; i < views->count; i++)
        if (!measure_view(trace, &views->items[i], i, false, i == widest ? &benchmark : NULL,
                          summary, err))
            return false;
    tt_summary_add_trace_symbols(summary, trace);
    copy_warnings(&summary->warnings, &trace->warnings, name);
    struct tt_run run = {tt_summary_intern(summary, tt_str_of(name)), (uint32_t)trace->files.count,
                         tt_trace_throttling(trace), trace->start == TT_NONE,
                         .benchmark = benchmark};
    if (with_capped_times && !tt_cap_samples(trace, &run.sample_interval))
        return tt_fail_memory(err);
    for (uint32_t i = 0; run.sample_interval && i < views->count; i++)
        if (!measure_view(trace, &views->items[i], i, true, NULL, summary, err))
            return false;
    return (TT_PUSH(&summary->runs, run) && !summary->out_of_memory) || tt_fail_memory(err);
}
