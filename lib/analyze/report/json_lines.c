/* V8's profiler gives JSON.stringify() and JSON.parse() no frame. Their time is self time of the
 * caller, on the line of the call. */
#include "analyze/report/sections.h"
#include "symbols/source_lines.h"

enum { FUNCTIONS_READ = 10, LEAST_PERCENT = 2 };

/* A line that was cut is minified, and holds much else. */
static bool calls_json(const struct tt_listed_line *line)
{
    return !line->is_cut &&
           (tt_str_find(line->text, "JSON.stringify(") || tt_str_find(line->text, "JSON.parse("));
}

/* Moves that part of a function's cost to a culprit of its own, which has the costliest line. */
static bool move_json(struct tt_listing *listing, struct tt_culprit *function,
                      struct tt_culprits *json)
{
    struct tt_listed_function listed;
    struct tt_culprit found = {.frame = function->frame,
                               .caller = function->caller,
                               .has_other_callers = function->has_other_callers};
    int64_t on_lines = 0, most = 0;
    bool ok = tt_list_function(listing, function->frame, &listed);
    for (size_t i = 0; ok && i < listed.lines.count; i++) {
        const struct tt_listed_line *line = &listed.lines.items[i];
        if (!calls_json(line))
            continue;
        on_lines = tt_add(on_lines, line->self);
        found.line = line->self > most ? line->number : found.line;
        most = TT_MAX(most, line->self);
    }
    free(listed.lines.items);
    if (!ok || !on_lines || on_lines > listed.sums.self)
        return ok;
    found.cost =
        (struct tt_cost){tt_portion(function->cost.time, on_lines, listed.sums.self),
                         tt_portion(function->cost.without_gaps, on_lines, listed.sums.self)};
    tt_cost_add(&function->cost, (struct tt_cost){-found.cost.time, -found.cost.without_gaps});
    tt_cost_add(&json->total, found.cost);
    return TT_PUSH(&json->list, found);
}

/* Listing takes another walk of the trace, which most reports can do without. */
static bool mentions_json(struct tt_source_text source, uint32_t first_line)
{
    uint32_t last = first_line ? tt_last_line_of_function(source, first_line) : 0;
    for (uint32_t number = first_line; number <= last; number++)
        if (tt_str_find(tt_source_line(source, number), "JSON."))
            return true;
    return false;
}

bool tt_report_json_lines(const struct tt_selection *selection, struct tt_report *report)
{
    struct tt_culprits *functions = &report->topics[TT_TOPIC_SCRIPT];
    struct tt_culprits *json = &report->topics[TT_TOPIC_JSON_LINES];
    struct tt_source_finder sources = {selection->trace};
    bool ok = true;
    for (size_t i = 0; ok && i < TT_MIN(functions->list.count, FUNCTIONS_READ); i++) {
        struct tt_culprit *function = &functions->list.items[i];
        struct tt_source_text source = tt_find_source(&sources, function->frame);
        const struct tt_frame *frame = &selection->trace->frames.items[function->frame];
        report->has_sources |= source.line_count && selection->trace->line_hits.count;
        if (function->cost.time >= tt_portion(report->work.time, LEAST_PERCENT, 100) &&
            source.line_count && (tt_is_top_level(frame) || mentions_json(source, frame->line)))
            ok =
                tt_report_listing(selection, report) && move_json(&report->listing, function, json);
    }
    tt_source_finder_release(&sources);
    return ok && tt_sort_culprits(functions) && tt_sort_culprits(json);
}
