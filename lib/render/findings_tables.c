#include "render/findings_tables.h"

#include <inttypes.h>

#include "render/filter_options.h"
#include "render/finding_words.h"
#include "render/trace_cells.h"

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
