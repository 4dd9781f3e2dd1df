#include "gate/measure.h"

#include <math.h>
#include <stdio.h>

#include "gate/mangled.h"
#include "gate/measurer.h"
#include "gate/sample_cap.h"

static bool measure_all(const struct tt_measurer *measurer, const struct tt_view *view,
                        const struct tt_tree *calls)
{
    return tt_measure_trace(measurer, calls) &&
           (view->skips_functions || tt_measure_functions(measurer, calls)) &&
           (view->skips_slices || tt_measure_slices(measurer)) && tt_measure_requests(measurer);
}

static bool measure_capped(const struct tt_measurer *measurer, const struct tt_view *view,
                           const struct tt_tree *calls)
{
    uint32_t trace =
        tt_measurer_add(measurer, (struct tt_entity){{measurer->view, TT_ENTITY_TRACE}});
    if (trace)
        tt_measurer_values(measurer, trace)[TT_MEASURE_TOTAL] = calls->nodes.items[0].self;
    return trace && (view->skips_functions || tt_measure_functions(measurer, calls));
}

static bool measure_view(struct tt_trace *trace, const struct tt_view *view, uint32_t index,
                         bool is_capped, struct tt_benchmark *benchmark, struct tt_summary *summary,
                         struct tt_error *err)
{
    struct tt_selection selection;
    struct tt_tree calls = {0};
    struct tt_measurer measurer = {&selection, summary, index, is_capped, benchmark};
    bool ok = tt_selection_init(&selection, trace, &view->filters, err) &&
              tt_call_tree(&selection, (struct tt_tree_shape){0}, &calls) &&
              tt_selection_succeeded(
                  &selection, (is_capped ? measure_capped : measure_all)(&measurer, view, &calls));
    if (ok)
        tt_summary_set_unit(summary, index, tt_str_of(tt_selection_unit(&selection)));
    else if (err->code == TT_ERROR_USAGE && view->origin)
        snprintf(err->file, sizeof err->file, "%s", view->origin);
    tt_tree_release(&calls);
    tt_selection_release(&selection);
    return ok;
}

/* How many times the CPU was slowed down; 1 if the trace does not say. */
static double throttling_of(const struct tt_trace *trace)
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
                         throttling_of(trace), trace->start == TT_NONE, .benchmark = benchmark};
    if (with_capped_times && !tt_cap_samples(trace, &run.sample_interval))
        return tt_fail_memory(err);
    for (uint32_t i = 0; run.sample_interval && i < views->count; i++)
        if (!measure_view(trace, &views->items[i], i, true, NULL, summary, err))
            return false;
    return (TT_PUSH(&summary->runs, run) && !summary->out_of_memory) || tt_fail_memory(err);
}
