#include "render/report_verdict.h"

#include "render/finding_words.h"
#include "render/prose.h"

static bool has_too_little(const struct tt_report_view *view)
{
    const struct tt_warning *warnings = view->trace->warnings.of;
    return !(view->report->hottest.total.time || view->report->script_busy) ||
           warnings[TT_WARN_MOSTLY_IDLE].count || warnings[TT_WARN_FEW_SAMPLES].count ||
           warnings[TT_WARN_SPARSE_SAMPLES].count;
}

static const char *verdict_of(const struct tt_report_view *view)
{
    const struct tt_report *report = view->report;
    if (tt_warnings_show_damage(&view->trace->warnings))
        return "No findings in what is left of this damaged trace.";
    if (report->long_tasks.count)
        return "No findings: none of the known causes explains the long tasks.";
    for (size_t i = 0; i < report->requests.count; i++) {
        const struct tt_request *request = &report->requests.items[i];
        if (request->dur > report->long_task_ns && !tt_request_is_timed_job(request))
            return "No findings: none of the known causes explains the slow requests.";
    }
    return "No findings.";
}

static void write_checks(struct tt_output *out, const struct tt_findings *findings,
                         bool were_possible)
{
    size_t count = 0, written = 0;
    for (size_t i = 0; i < findings->check_count; i++)
        count += findings->checks[i].was_possible == were_possible;
    if (!count)
        return;
    tt_write_text(out, were_possible ? " The report looked for " : " This input cannot show ");
    for (size_t i = 0; i < findings->check_count; i++) {
        if (findings->checks[i].was_possible != were_possible)
            continue;
        tt_write_separator(out, written++, count, were_possible ? "and" : "or");
        tt_write_text(out, findings->checks[i].subject);
    }
    tt_write_char(out, '.');
}

bool tt_write_verdict(struct tt_output *out, const struct tt_report_view *view,
                      const struct tt_findings *findings, struct tt_style style)
{
    struct tt_output text = {.descriptor = TT_TO_MEMORY};
    size_t column = 0;
    if (has_too_little(view)) {
        tt_write_text(&text, "No findings, but there is too little data to be sure.");
    } else if (!view->report->script_busy) {
        tt_write_text(&text, "No findings: the rules are about JavaScript and Wasm, and this input "
                             "has no sign of either. `trace-tool tree` shows what called what.");
    } else {
        tt_write_text(&text, verdict_of(view));
        write_checks(&text, findings, true);
        write_checks(&text, findings, false);
    }
    tt_write_wrapped(out, tt_output_text(&text), tt_prose_width(style), &column);
    tt_write_char(out, '\n');
    bool ok = !text.failure;
    tt_output_release(&text);
    return ok;
}
