#include "commands/weights.h"

#include <stdio.h>

#include "analyze/call_tree.h"
#include "render/trace_cells.h"
#include "render/units.h"
#include "runtime/classify.h"

const char *cli_shown_unit(const struct cli_session *session)
{
    return session->trace->weights.in_millionths ? TT_UNIT_SAMPLES
                                                 : tt_selection_unit(&session->selection);
}

void cli_weight_cells(struct tt_table *table, const struct tt_trace *trace,
                      const struct tt_node *node, int64_t whole, int64_t bar_value,
                      struct tt_cell cells[CLI_WEIGHT_CELLS])
{
    struct tt_frame_cells frame = tt_frame_cells(table, trace, node->frame);
    const struct tt_cell filled[CLI_WEIGHT_CELLS] = {
        tt_weight_cell(trace, node->self),
        tt_share_cell(node->self, whole),
        tt_weight_cell(trace, node->total),
        tt_share_cell(node->total, whole),
        tt_share_cell(bar_value, whole),
        tt_integer_cell(node->count),
        TT_FRAME_CELLS(frame),
        tt_word_cell(tt_kind_name(trace->frames.items[node->frame].kind)),
    };
    memcpy(cells, filled, sizeof filled);
}

void cli_warn_if_all_zero(struct tt_trace *trace)
{
    if (!trace->weights.unit && !trace->weights.are_untimed)
        return;
    for (size_t i = 0; i < trace->threads.count; i++)
        for (size_t j = 0; j < trace->threads.items[i].samples.count; j++)
            if (trace->threads.items[i].samples.items[j].dur)
                return;

    char metrics[200] = "";
    for (size_t i = 0, used = 0; i < trace->settings.count && used < sizeof metrics; i++) {
        struct tt_setting setting = trace->settings.items[i];
        if (tt_str_is(tt_trace_text(trace, setting.name), TT_SETTING_METRIC))
            used += (size_t)snprintf(metrics + used, sizeof metrics - used, "%s%s",
                                     used ? "|" : "; choose another with --metric ",
                                     tt_trace_text(trace, setting.value).ptr);
    }
    tt_warn(&trace->warnings, TT_WARN_NO_MATCH, 1, "this metric is 0 %s in every sample%s",
            trace->weights.unit ? tt_trace_text(trace, trace->weights.unit).ptr : "ns", metrics);
}

/* Under --by file, a row's name is a URL. */
static void shorten_names(const struct tt_trace *trace, struct tt_table *rows)
{
    for (size_t row = 0; row < rows->row_count; row++) {
        struct tt_cell *name = &rows->cells.items[row * rows->column_count + CLI_NAME_CELL];
        name->text = tt_location_of(trace, name->text);
    }
}

bool cli_write_weights(struct cli_session *session, struct tt_table *rows,
                       const struct tt_tree *tree, size_t available)
{
    static const struct tt_column columns[] = {{"unit", NULL, TT_COLUMN_TEXT},
                                               {"total", NULL, TT_COLUMN_AMOUNT}};
    struct tt_table facts = {TT_COLUMNS(columns)};
    int64_t chosen = tree->nodes.items[0].self;
    rows->unit = cli_shown_unit(session);
    TT_ADD_ROW(&facts, tt_word_cell(rows->unit), tt_weight_cell(session->trace, chosen));

    const char *measure = session->shared.filters.metric == TT_METRIC_CPU ? "of CPU time" : "";
    if (strcmp(rows->unit, "ns") != 0)
        measure = rows->unit;
    struct tt_digits digits[2];
    struct tt_str part = tt_weight_text(session->trace, chosen, rows->unit, &digits[0]);
    struct tt_str whole = tt_weight_text(session->trace, tree->whole, rows->unit, &digits[1]);
    bool is_part = chosen != tree->whole;
    rows->title = tt_sentence(rows, "%.*s%s%.*s%s%s in all", is_part ? (int)part.len : 0, part.ptr,
                              is_part ? " chosen, of " : "", TT_STR_ARGS(whole),
                              *measure ? " " : "", measure);
    if (rows->row_count < available)
        rows->title = tt_sentence(rows, "%s; the %s", rows->title,
                                  tt_top_rows_text(rows, rows->row_count, "row"));
    if (session->shared.filters.by == TT_BY_FILE && tt_format_is_for_people(session->shared.format))
        shorten_names(session->trace, rows);
    cli_warn_if_all_zero(session->trace);
    return cli_session_write(session, (struct tt_table *[]){&facts, rows}, 2);
}
