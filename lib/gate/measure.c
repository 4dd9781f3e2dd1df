#include "gate/measure.h"

#include <math.h>
#include <stdio.h>

#include "analyze/call_tree.h"
#include "gate/measurer.h"
#include "gate/script_path.h"

struct tt_needs tt_views_needs(const tt_views *views)
{
    struct tt_needs needs = {.requests = true};
    for (size_t i = 0; i < views->count; i++)
        needs = tt_filters_needs(views->items[i].filters, needs);
    return needs;
}

static uint32_t intern_group_name(struct tt_summary *summary, struct tt_str name)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_group_name(&out, name);
    summary->out_of_memory |= out.failure != 0;
    uint32_t id = tt_summary_intern(summary, tt_output_text(&out));
    tt_output_release(&out);
    return id;
}

static struct tt_entity describe(const struct tt_measurer *measurer, enum tt_entity_kind kind,
                                 uint32_t label)
{
    const struct tt_trace *trace = measurer->selection->trace;
    const struct tt_frame *frame = &trace->frames.items[label];
    struct tt_summary *summary = measurer->summary;
    enum tt_grouping by = measurer->selection->filters->by;
    struct tt_str name = tt_frame_name(trace, label);
    bool is_file = by == TT_BY_FILE && !tt_str_starts_with(name, "(");
    struct tt_str url = is_file ? name : tt_trace_text(trace, frame->url);

    struct tt_entity_key key = {measurer->view, kind, .script = tt_summary_script(summary, url),
                                .line = by == TT_BY_LINE ? frame->line : 0};
    struct tt_str file_name = tt_script_name(tt_summary_text(summary, key.script));
    if (is_file)
        name = file_name.len ? file_name : tt_str_of("/");
    if (by == TT_BY_THREAD || by == TT_BY_PACKAGE)
        key.name = intern_group_name(summary, name);
    else
        key.name = tt_summary_intern(summary, name);
    bool has_line = tt_frame_has_source_line(frame) || by == TT_BY_LINE;
    return (struct tt_entity){key, tt_summary_intern(summary, url), has_line ? frame->line : 0};
}

uint32_t tt_measurer_add(const struct tt_measurer *measurer, struct tt_entity seen)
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

uint32_t tt_measurer_index(const struct tt_measurer *measurer, enum tt_entity_kind kind,
                           uint32_t label)
{
    return tt_measurer_add(measurer, describe(measurer, kind, label));
}

static bool measure_view(struct tt_trace *trace, const struct tt_view *view, uint32_t index,
                         struct tt_summary *summary, struct tt_error *err)
{
    struct tt_selection selection;
    struct tt_tree calls = {0};
    struct tt_measurer measurer = {&selection, summary, index};
    bool ok = tt_selection_init(&selection, trace, view->filters, err) &&
              tt_call_tree(&selection, (struct tt_tree_shape){0}, &calls) &&
              tt_selection_succeeded(&selection, tt_measure_trace(&measurer, &calls) &&
                                                     tt_measure_functions(&measurer, &calls) &&
                                                     tt_measure_slices(&measurer) &&
                                                     tt_measure_requests(&measurer));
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

/* Among several runs, damage must say which it is in. */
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
                    struct tt_summary *summary, struct tt_error *err)
{
    for (uint32_t i = 0; i < views->count; i++)
        if (!measure_view(trace, &views->items[i], i, summary, err))
            return false;
    copy_warnings(&summary->warnings, &trace->warnings, name);
    struct tt_run run = {tt_summary_intern(summary, tt_str_of(name)), (uint32_t)trace->files.count,
                         tt_trace_throttling(trace), trace->start == TT_NONE};
    return (TT_PUSH(&summary->runs, run) && !summary->out_of_memory) || tt_fail_memory(err);
}
