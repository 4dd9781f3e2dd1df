#include "render/findings_text.h"

#include "io/escape.h"
#include "render/prose.h"

/* Each on a line of its own, after `indent`, and cut to `width`. */
static void write_quotes(struct tt_output *out, const struct tt_table *quotes, struct tt_str code,
                         const char *indent, size_t width)
{
    for (size_t i = 0; i < quotes->row_count; i++) {
        const struct tt_cell *row = tt_table_cell(quotes, i, 0);
        if (!tt_str_equal(row[TT_QUOTE_CODE].text, code))
            continue;
        size_t used =
            strlen(indent) + tt_log_text_width(row[TT_QUOTE_PLACE].text) + strlen(": ...");
        struct tt_str text =
            tt_plain_head(row[TT_QUOTE_TEXT].text, width - TT_MIN(used, width / 2));
        tt_write_text(out, indent);
        tt_guard_line(out, row[TT_QUOTE_PLACE].text);
        tt_write_log_text(out, row[TT_QUOTE_PLACE].text);
        tt_write_text(out, ": ");
        tt_write_log_text(out, text);
        tt_write_text(out, text.len < row[TT_QUOTE_TEXT].text.len ? "...\n" : "\n");
    }
}

static void write_as_text(struct tt_output *out, const struct tt_cell *row,
                          const struct tt_table *quotes, struct tt_style style)
{
    size_t width = tt_prose_width(style);
    size_t column = row[TT_FINDING_CODE].text.len + 1;
    tt_write_color(out, style, TT_YELLOW);
    tt_write_format(out, "%.*s:", TT_STR_ARGS(row[TT_FINDING_CODE].text));
    tt_write_color(out, style, TT_RESET);
    tt_write_wrapped(out, row[TT_FINDING_MESSAGE].text, width, &column);
    tt_write_wrapped(out, row[TT_FINDING_ADVICE].text, width, &column);
    tt_write_char(out, '\n');
    write_quotes(out, quotes, row[TT_FINDING_CODE].text, "    ", width);
    tt_write_text(out, "  ");
    tt_write_color(out, style, TT_DIM);
    tt_write_text(out, "$ ");
    tt_write_log_text(out, row[TT_FINDING_COMMAND].text);
    tt_write_color(out, style, TT_RESET);
    tt_write_char(out, '\n');
}

/* The quotes and the command are an indented block of code, which no character can end. */
static void write_as_markdown(struct tt_output *out, const struct tt_cell *row,
                              const struct tt_table *quotes)
{
    tt_write_format(out, "- **%.*s:** ", TT_STR_ARGS(row[TT_FINDING_CODE].text));
    tt_write_markdown(out, row[TT_FINDING_MESSAGE].text);
    tt_write_char(out, ' ');
    tt_write_markdown(out, row[TT_FINDING_ADVICE].text);
    tt_write_text(out, "\n\n");
    write_quotes(out, quotes, row[TT_FINDING_CODE].text, "      ", TT_WIDEST_QUOTE);
    tt_write_text(out, "      ");
    tt_write_log_text(out, row[TT_FINDING_COMMAND].text);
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
