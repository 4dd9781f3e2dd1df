#include "render/findings_text.h"

#include <inttypes.h>

#include "io/escape.h"
#include "render/filter_options.h"
#include "render/finding_words.h"

enum { CODE, MESSAGE, ADVICE, COMMAND };
enum { QUOTE_CODE, QUOTE_PLACE, QUOTE_TEXT };

static const struct tt_column columns[] = {
    {"code", NULL, TT_COLUMN_TEXT},   {"message", NULL, TT_COLUMN_TEXT},
    {"advice", NULL, TT_COLUMN_TEXT}, {"command", NULL, TT_COLUMN_TEXT},
    {"name", NULL, TT_COLUMN_TEXT},   {"time", NULL, TT_COLUMN_AMOUNT},
    {"share", NULL, TT_COLUMN_SHARE}, {"count", NULL, TT_COLUMN_NUMBER},
};

static void add_finding(struct tt_table *table, const struct tt_report_view *view,
                        const struct tt_finding *finding, const char *code, struct tt_str inputs)
{
    struct tt_output message = {.descriptor = TT_TO_MEMORY}, command = message;
    tt_write_finding_message(&message, view->trace, finding);
    tt_write_finding_command(&command, view->trace, finding);
    tt_write_filter_options(&command, view->filters, finding->wording->command);
    tt_write(&command, inputs);
    TT_ADD_ROW(table, tt_word_cell(code), tt_written_cell(table, &message),
               tt_word_cell(finding->wording->advice), tt_written_cell(table, &command),
               tt_text_cell(finding->name.text), tt_integer_cell(finding->time),
               finding->whole > 0 ? tt_share_cell(finding->time, finding->whole)
                                  : (struct tt_cell){TT_CELL_NULL},
               tt_integer_cell(finding->count));
}

struct tt_table tt_findings_table(const struct tt_report_view *view,
                                  const struct tt_findings *findings, struct tt_str inputs)
{
    struct tt_table table = {.key = "findings", .unit = "ns", TT_COLUMNS(columns)};
    for (size_t i = 0; i < findings->count; i++) {
        const struct tt_finding *finding = &findings->items[i];
        add_finding(&table, view, finding, finding->wording->code, inputs);
        if (finding->wording->former_code && !view->for_people)
            add_finding(&table, view, finding, finding->wording->former_code, inputs);
    }
    return table;
}

struct tt_table tt_quotes_table(const struct tt_report_view *view,
                                const struct tt_findings *findings)
{
    static const struct tt_column quote_columns[] = {
        {"code", NULL, TT_COLUMN_TEXT}, {NULL, NULL, TT_COLUMN_TEXT},
        {"text", NULL, TT_COLUMN_TEXT}, {"name", NULL, TT_COLUMN_TEXT},
        {"url", NULL, TT_COLUMN_TEXT},  {"line", NULL, TT_COLUMN_NUMBER}};
    struct tt_table table = {.key = "quotes", TT_COLUMNS(quote_columns)};
    const struct tt_trace *trace = view->trace;
    for (size_t i = 0; i < findings->quote_count; i++) {
        const struct tt_quote *quote = &findings->quotes[i];
        struct tt_str file = tt_file_name_of(trace, quote->frame);
        TT_ADD_ROW(&table, tt_word_cell(quote->finding->wording->code),
                   tt_format_cell(&table, "%.*s:%" PRIu32, TT_STR_ARGS(file), quote->line.number),
                   tt_text_cell(quote->line.text), tt_text_cell(tt_frame_name(trace, quote->frame)),
                   tt_text_cell(tt_trace_text(trace, trace->frames.items[quote->frame].url)),
                   tt_integer_cell(quote->line.number));
    }
    return table;
}

struct tt_table tt_checks_table(const struct tt_findings *findings)
{
    static const struct tt_column check_columns[] = {{"subject", NULL, TT_COLUMN_TEXT},
                                                     {"checked", NULL, TT_COLUMN_TEXT}};
    struct tt_table table = {.key = "checks", TT_COLUMNS(check_columns)};
    for (size_t i = 0; i < findings->check_count; i++)
        TT_ADD_ROW(&table, tt_word_cell(findings->checks[i].subject),
                   tt_bool_cell(findings->checks[i].was_possible));
    return table;
}

/* Each word comes after a space, or on a new line. A unit stays with its number. */
static void write_wrapped(struct tt_output *out, struct tt_str text, size_t width, size_t *column)
{
    const char *end = tt_str_after(text, text.len).ptr;
    for (struct tt_str word; tt_str_split(&text, ' ', &word);) {
        struct tt_str rest = text, next;
        if (tt_str_split(&rest, ' ', &next) && next.len <= strlen("MiB).") &&
            tt_str_matches(next, "s,s.,s;,s:,ms*,us,us.,ns,MiB*,GiB*")) {
            word.len += 1 + next.len;
            text = rest;
        }
        size_t needed = 1 + tt_log_text_width(word);
        bool wraps = *column && *column + needed > width;
        if (wraps) {
            tt_write_text(out, "\n ");
            *column = 1;
        }
        tt_write_text(out, *column ? " " : "");
        if (wraps || !*column)
            *column += tt_guard_line(out, (struct tt_str){word.ptr, (size_t)(end - word.ptr)});
        tt_write_log_text(out, word);
        *column += needed;
    }
}

static size_t width_of(struct tt_style style)
{
    enum { WIDEST = 100 };
    return style.width && style.width < WIDEST ? style.width : WIDEST;
}

/* Each on a line of its own, after `indent`, and cut to `width`. */
static void write_quotes(struct tt_output *out, const struct tt_table *quotes, struct tt_str code,
                         const char *indent, size_t width)
{
    for (size_t i = 0; i < quotes->row_count; i++) {
        const struct tt_cell *row = tt_table_cell(quotes, i, 0);
        if (!tt_str_equal(row[QUOTE_CODE].text, code))
            continue;
        size_t used = strlen(indent) + tt_log_text_width(row[QUOTE_PLACE].text) + strlen(": ...");
        struct tt_str text = tt_plain_head(row[QUOTE_TEXT].text, width - TT_MIN(used, width / 2));
        tt_write_text(out, indent);
        tt_guard_line(out, row[QUOTE_PLACE].text);
        tt_write_log_text(out, row[QUOTE_PLACE].text);
        tt_write_text(out, ": ");
        tt_write_log_text(out, text);
        tt_write_text(out, text.len < row[QUOTE_TEXT].text.len ? "...\n" : "\n");
    }
}

static void write_as_text(struct tt_output *out, const struct tt_cell *row,
                          const struct tt_table *quotes, struct tt_style style)
{
    size_t width = width_of(style);
    size_t column = row[CODE].text.len + 1;
    tt_write_color(out, style, TT_YELLOW);
    tt_write_format(out, "%.*s:", TT_STR_ARGS(row[CODE].text));
    tt_write_color(out, style, TT_RESET);
    write_wrapped(out, row[MESSAGE].text, width, &column);
    write_wrapped(out, row[ADVICE].text, width, &column);
    tt_write_char(out, '\n');
    write_quotes(out, quotes, row[CODE].text, "    ", width);
    tt_write_text(out, "  ");
    tt_write_color(out, style, TT_DIM);
    tt_write_text(out, "$ ");
    tt_write_log_text(out, row[COMMAND].text);
    tt_write_color(out, style, TT_RESET);
    tt_write_char(out, '\n');
}

/* The quotes and the command are an indented block of code, which no character can end. */
static void write_as_markdown(struct tt_output *out, const struct tt_cell *row,
                              const struct tt_table *quotes)
{
    tt_write_format(out, "- **%.*s:** ", TT_STR_ARGS(row[CODE].text));
    tt_write_markdown(out, row[MESSAGE].text);
    tt_write_char(out, ' ');
    tt_write_markdown(out, row[ADVICE].text);
    tt_write_text(out, "\n\n");
    write_quotes(out, quotes, row[CODE].text, "      ", TT_WIDEST_QUOTE);
    tt_write_text(out, "      ");
    tt_write_log_text(out, row[COMMAND].text);
    tt_write_char(out, '\n');
}

void tt_write_findings(struct tt_output *out, const struct tt_table *findings,
                       const struct tt_table *quotes, bool markdown, struct tt_style style)
{
    for (size_t row = 0; row < findings->row_count; row++) {
        tt_write_text(out, markdown && row ? "\n" : "");
        if (markdown)
            write_as_markdown(out, tt_table_cell(findings, row, 0), quotes);
        else
            write_as_text(out, tt_table_cell(findings, row, 0), quotes, style);
    }
}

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
    write_wrapped(out, tt_output_text(&text), width_of(style), &column);
    tt_write_char(out, '\n');
    bool ok = !text.failure;
    tt_output_release(&text);
    return ok;
}
