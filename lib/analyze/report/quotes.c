/* The source lines at which findings point. */
#include "analyze/list/call_site.h"
#include "analyze/report/findings.h"

/* A call that takes a small part of a function need not be on its hottest line. While a slice such
 * as Layout runs, samples fall on the line that set it off. */
static uint32_t choose_line(struct tt_listing *listing, const struct tt_listed_function *function,
                            const struct tt_culprit *culprit, bool is_caller, enum tt_order order)
{
    const struct tt_trace *trace = listing->selection->trace;
    struct tt_listed_line hottest;
    uint32_t line = is_caller ? tt_find_call_site(trace, function, culprit->frame) : culprit->line;
    if (line || (is_caller && culprit->cost.time < function->sums.total / 2))
        return line;
    if (is_caller && trace->frames.items[culprit->frame].type != TT_FRAME_EVENT)
        order = TT_ORDER_TOTAL;
    return tt_hottest_line(listing, function->sums.frame, order, &hottest) ? hottest.number : 0;
}

/* The user can change the line of their own that made a call sooner than what it called. */
static uint32_t function_to_quote(const struct tt_trace *trace, const struct tt_culprit *culprit)
{
    const struct tt_frame *frame = &trace->frames.items[culprit->frame];
    enum tt_kind kind = frame->type == TT_FRAME_FUNCTION ? frame->kind : TT_KIND_OTHER;
    bool has_own_caller = trace->frames.items[culprit->caller].kind == TT_KIND_CODE;
    if (culprit->line || kind == TT_KIND_CODE || (kind == TT_KIND_DEPENDENCY && !has_own_caller))
        return culprit->frame;
    return culprit->caller;
}

static bool is_quoted(const struct tt_findings *findings, struct tt_quote quote)
{
    for (size_t i = 0; i < findings->quote_count; i++) {
        const struct tt_quote *other = &findings->quotes[i];
        if (other->finding == quote.finding && other->frame == quote.frame &&
            other->line.number == quote.line.number)
            return true;
    }
    return false;
}

struct quoter {
    const struct tt_selection *selection;
    struct tt_report *report;
    struct tt_findings *findings;
    struct tt_source_finder sources;
};

static bool quote(struct quoter *quoter, const struct tt_finding *finding,
                  const struct tt_culprit *culprit, enum tt_order order)
{
    const struct tt_trace *trace = quoter->selection->trace;
    struct tt_listing *listing = &quoter->report->listing;
    struct tt_findings *findings = quoter->findings;
    struct tt_quote quote = {finding, function_to_quote(trace, culprit)};
    if (!quote.frame || findings->quote_count == TT_MOST_QUOTES ||
        !tt_find_source(&quoter->sources, quote.frame).line_count)
        return true;
    struct tt_listed_function function = {0};
    bool ok = tt_report_listing(quoter->selection, quoter->report) &&
              tt_list_function(listing, quote.frame, &function);
    if (ok)
        quote.line = tt_quote_line(
            trace, &function,
            choose_line(listing, &function, culprit, quote.frame != culprit->frame, order));
    quote.line.text = tt_str_trim(quote.line.text);
    if (quote.line.text.len && !is_quoted(findings, quote))
        findings->quotes[findings->quote_count++] = quote;
    free(function.lines.items);
    return ok;
}

bool tt_quote_findings(const struct tt_selection *selection, struct tt_report *report,
                       struct tt_findings *findings)
{
    struct quoter quoter = {selection, report, findings, {selection->trace}};
    bool ok = true;
    for (size_t i = 0; ok && i < findings->count; i++) {
        const struct tt_finding *finding = &findings->items[i];
        struct tt_culprit named = {.frame = finding->name.frame ? finding->name.frame
                                                                : finding->caller.frame};
        for (size_t j = 0; ok && j < finding->culprit_count; j++)
            ok = quote(&quoter, finding, &finding->culprits[j], TT_ORDER_SELF);
        if (ok && !finding->culprit_count)
            ok = quote(&quoter, finding, &named, TT_ORDER_TOTAL);
    }
    tt_source_finder_release(&quoter.sources);
    return tt_selection_succeeded(selection, ok);
}
