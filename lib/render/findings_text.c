#include "render/findings_text.h"

#include "io/escape.h"
#include "render/units.h"

enum { CODE, MESSAGE, ADVICE, COMMAND };

static const struct tt_column columns[] = {
    {"code", NULL, TT_COLUMN_TEXT},   {"message", NULL, TT_COLUMN_TEXT},
    {"advice", NULL, TT_COLUMN_TEXT}, {"command", NULL, TT_COLUMN_TEXT},
    {"name", NULL, TT_COLUMN_TEXT},   {"time", NULL, TT_COLUMN_AMOUNT},
    {"share", NULL, TT_COLUMN_SHARE}, {"count", NULL, TT_COLUMN_NUMBER},
};

/* Empty if it is absent. */
static struct tt_str value_of(const struct tt_finding *finding, struct tt_str key,
                              struct tt_digits *digits)
{
    if (tt_str_matches(key, "name,caller"))
        return tt_str_is(key, "name") ? finding->name : finding->caller;
    if (tt_str_matches(key, "since,until"))
        return tt_integer_text(
            tt_str_is(key, "since") ? finding->interval.start : finding->interval.end, digits);
    if (tt_str_is(key, "count"))
        return tt_integer_text(finding->count, digits);
    if (tt_str_is(key, "share"))
        return tt_share_text(tt_share(finding->time, finding->whole), digits);
    int64_t ns = tt_str_is(key, "time")   ? finding->time
                 : tt_str_is(key, "peak") ? finding->peak
                                          : finding->other;
    return ns == TT_NONE ? tt_str_of("") : tt_duration_text(ns, digits);
}

static void expand_template(struct tt_output *memory, const char *template,
                            const struct tt_finding *finding, bool for_shell)
{
    size_t optional_start = 0;
    bool is_complete = true;
    for (const char *at = template; *at; at++) {
        if (*at == '[') {
            optional_start = memory->buffer.count;
            is_complete = true;
        } else if (*at == ']') {
            memory->buffer.count = is_complete ? memory->buffer.count : optional_start;
        } else if (*at == '{') {
            struct tt_str key = {at + 1, strcspn(at + 1, "}")};
            struct tt_digits digits;
            struct tt_str value = value_of(finding, key, &digits);
            (for_shell ? tt_write_shell_word : tt_write)(memory, value);
            is_complete = is_complete && value.len;
            at += key.len + 1;
        } else {
            tt_write_char(memory, *at);
        }
    }
}

/* Leaves `memory` empty for the next cell. */
static struct tt_cell move_to_cell(struct tt_table *table, struct tt_output *memory)
{
    struct tt_cell cell = tt_format_cell(table, "%.*s", TT_STR_ARGS(tt_output_text(memory)));
    table->out_of_memory |= memory->failure != 0;
    memory->buffer.count = 0;
    return cell;
}

struct tt_table tt_findings_table(const struct tt_findings *findings, struct tt_str inputs)
{
    struct tt_table table = {.key = "findings", .unit = "ns", TT_COLUMNS(columns)};
    struct tt_output text = {.descriptor = TT_TO_MEMORY};
    for (size_t i = 0; i < findings->count; i++) {
        const struct tt_finding *finding = &findings->items[i];
        const struct tt_wording *wording = finding->wording;
        expand_template(&text, wording->message, finding, false);
        struct tt_cell message = move_to_cell(&table, &text);
        tt_write_text(&text, "trace-tool ");
        expand_template(&text, wording->command, finding, true);
        tt_write(&text, inputs);
        struct tt_cell command = move_to_cell(&table, &text);
        TT_ADD_ROW(&table, tt_text_cell(tt_str_of(wording->code)), message,
                   tt_text_cell(tt_str_of(wording->advice)), command, tt_text_cell(finding->name),
                   tt_integer_cell(finding->time),
                   finding->whole > 0 ? tt_share_cell(finding->time, finding->whole)
                                      : (struct tt_cell){TT_CELL_NULL},
                   tt_integer_cell(finding->count));
    }
    tt_output_release(&text);
    return table;
}

/* Each word comes after a space, or on a new line. A unit stays with its number. */
static void write_wrapped(struct tt_output *out, struct tt_str text, size_t width, size_t *column)
{
    for (struct tt_str word; tt_str_split(&text, ' ', &word);) {
        struct tt_str rest = text, next;
        if (tt_str_split(&rest, ' ', &next) && next.len <= strlen("ms).") &&
            tt_str_matches(next, "s,s.,s;,ms*,us,us.,ns")) {
            word.len += 1 + next.len;
            text = rest;
        }
        size_t needed = 1 + tt_plain_width(word);
        if (*column + needed > width) {
            tt_write_text(out, "\n ");
            *column = 1;
        }
        tt_write_char(out, ' ');
        tt_write_plain(out, word);
        *column += needed;
    }
}

static void write_as_text(struct tt_output *out, const struct tt_cell *row, struct tt_style style)
{
    enum { WIDEST = 100 };
    size_t width = style.width && style.width < WIDEST ? style.width : WIDEST;
    size_t column = row[CODE].text.len + 1;
    tt_write_color(out, style, TT_YELLOW);
    tt_write_format(out, "%.*s:", TT_STR_ARGS(row[CODE].text));
    tt_write_color(out, style, TT_RESET);
    write_wrapped(out, row[MESSAGE].text, width, &column);
    write_wrapped(out, row[ADVICE].text, width, &column);
    tt_write_text(out, "\n  ");
    tt_write_color(out, style, TT_DIM);
    tt_write_text(out, "$ ");
    tt_write_plain(out, row[COMMAND].text);
    tt_write_color(out, style, TT_RESET);
    tt_write_char(out, '\n');
}

/* The command is an indented block of code, which no character can end. */
static void write_as_markdown(struct tt_output *out, const struct tt_cell *row)
{
    tt_write_format(out, "- **%.*s:** ", TT_STR_ARGS(row[CODE].text));
    tt_write_markdown(out, row[MESSAGE].text);
    tt_write_char(out, ' ');
    tt_write_markdown(out, row[ADVICE].text);
    tt_write_text(out, "\n\n      ");
    tt_write_plain(out, row[COMMAND].text);
    tt_write_char(out, '\n');
}

void tt_write_findings(struct tt_output *out, const struct tt_table *findings, bool markdown,
                       struct tt_style style)
{
    for (size_t row = 0; row < findings->row_count; row++) {
        tt_write_text(out, markdown && row ? "\n" : "");
        if (markdown)
            write_as_markdown(out, tt_table_cell(findings, row, 0));
        else
            write_as_text(out, tt_table_cell(findings, row, 0), style);
    }
}
