#include "analyze/stats.h"
#include "command.h"

static const struct tt_stats_request defaults = {.limit = CLI_DEFAULT_ROWS};

#define AT(member) offsetof(struct tt_stats_request, member)

static const struct cli_option options[] = {
    {"split", 0, "KEY", CLI_TEXT, AT(split),
     "print a separate row for each value of the argument KEY"},
    {"counters", 0, NULL, CLI_FLAG, AT(counters),
     "measure counter values instead of slice durations"},
    {"sort", 0, "total|count|p50|p95|p99|max", CLI_CHOICE, AT(order),
     "choose the column to sort by (default: total)"},
    CLI_LIMIT_OPTION(AT(limit)),
    {0},
};

static struct tt_cell amount_cell(const struct tt_stats *stats, union tt_amount amount)
{
    return stats->of_counters ? tt_real_cell(amount.value) : tt_integer_cell(amount.ns);
}

static struct tt_cell percentile_cell(const struct tt_stats *stats, const struct tt_series *series,
                                      size_t percent)
{
    return series->amounts.count ? amount_cell(stats, tt_series_percentile(series, percent))
                                 : (struct tt_cell){TT_CELL_NULL};
}

static struct tt_cell histogram_cell(struct tt_table *table, const struct tt_stats *stats,
                                     const struct tt_series *series)
{
    size_t bins[TT_HISTOGRAM_BINS];
    tt_series_histogram(series, stats->of_counters, bins, TT_COUNT(bins));
    return series->amounts.count > 1 ? tt_histogram_cell(table, bins)
                                     : (struct tt_cell){TT_CELL_NULL};
}

static bool write_stats(struct cli_session *session, const struct tt_stats_request *own,
                        const struct tt_stats *stats)
{
    static const struct tt_column fact_columns[] = {{"unit", NULL, TT_COLUMN_TEXT}};
    static const struct tt_column columns[] = {
        {"count", "count", TT_COLUMN_NUMBER}, {"unfinished", NULL, TT_COLUMN_NUMBER},
        {NULL, "no end", TT_COLUMN_NUMBER},   {"total", "total", TT_COLUMN_AMOUNT},
        {"min", "min", TT_COLUMN_AMOUNT},     {"p50", "p50", TT_COLUMN_AMOUNT},
        {"p95", "p95", TT_COLUMN_AMOUNT},     {"p99", "p99", TT_COLUMN_AMOUNT},
        {"max", "max", TT_COLUMN_AMOUNT},     {NULL, "histogram", TT_COLUMN_GRAPHIC},
        {"name", "name", TT_COLUMN_TEXT},     {"split", "split", TT_COLUMN_LOCATION},
    };
    struct tt_trace *trace = session->trace;
    if (!stats->series.count && trace->start != TT_NONE &&
        !trace->warnings.of[TT_WARN_NO_MATCH].count)
        tt_warn(&trace->warnings, TT_WARN_NO_MATCH, 1,
                "the trace has no %s; use `trace-tool top` to rank its samples",
                own->counters ? "counters" : "slices");
    struct tt_table facts = {TT_COLUMNS(fact_columns)};
    struct tt_table table = {
        .key = "rows", .unit = stats->of_counters ? "value" : "ns", TT_COLUMNS(columns)};
    TT_ADD_ROW(&facts, tt_word_cell(table.unit));
    size_t shown = tt_shown_rows(stats->series.count, own->limit);
    for (size_t i = 0; i < shown; i++) {
        const struct tt_series *series = &stats->series.items[i];
        TT_ADD_ROW(&table, tt_integer_cell((int64_t)series->amounts.count),
                   tt_integer_cell(series->unfinished),
                   tt_integer_cell(series->unfinished ? series->unfinished : TT_NONE),
                   amount_cell(stats, series->total), percentile_cell(stats, series, 0),
                   percentile_cell(stats, series, 50), percentile_cell(stats, series, 95),
                   percentile_cell(stats, series, 99), percentile_cell(stats, series, 100),
                   session->style.graphics ? histogram_cell(&table, stats, series)
                                           : (struct tt_cell){TT_CELL_NULL},
                   tt_text_cell(tt_frame_name(trace, series->label)),
                   tt_text_cell(tt_trace_text(trace, series->split)));
    }
    if (shown < stats->series.count)
        table.title = tt_sentence(&table, "The %s", tt_top_rows_text(&table, shown, "row"));
    return cli_session_write(session, (struct tt_table *[]){&facts, &table}, 2);
}

static bool run(struct cli_session *session, const void *own_options)
{
    const struct tt_stats_request *own = own_options;
    struct tt_needs needs = {
        .args = own->split != NULL, .attached_counters = own->counters, .program_run = true};
    struct tt_stats stats = {0};
    bool ok = cli_session_load(session, needs) &&
              tt_stats_measure(&session->selection, *own, &stats) &&
              write_stats(session, own, &stats);
    tt_stats_release(&stats);
    return ok;
}

const struct cli_command cli_stats = {
    .name = "stats",
    .summary = "show percentiles of slice durations or counter values",
    .examples = "  trace-tool stats trace.perfetto\n"
                "  trace-tool stats --name http.server.request --split url --sort p99 node.log\n",
    .groups = CLI_WITH(TABLE) | CLI_WITH(SELECT) | CLI_WITH(ROWS),
    CLI_OWN_OPTIONS(options, defaults),
    .run = run,
};
