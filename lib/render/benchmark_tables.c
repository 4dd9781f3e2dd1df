/* The benchmark summary of `diff` and `check`: the figures of each side, and what ran where. */
#include <math.h>

#include "gate/student.h"
#include "load/recording_text.h"
#include "render/verdict_tables.h"

#define UNIT_BYTES "bytes"
#define UNIT_RATE "per second"

static const struct {
    const char *title, *unit;
    bool hides_zero; /* from people */
} figures[TT_FIGURES] = {
    [TT_FIGURE_REQUESTS] = {"requests", "count"},
    [TT_FIGURE_P50] = {"latency p50", "ns"},
    [TT_FIGURE_P95] = {"latency p95", "ns"},
    [TT_FIGURE_P99] = {"latency p99", "ns"},
    [TT_FIGURE_THROUGHPUT] = {"throughput", UNIT_RATE},
    [TT_FIGURE_ERRORS] = {"errors", "count"},
    [TT_FIGURE_CLIENT_ERRORS] = {"4xx responses", "count", true},
    [TT_FIGURE_UNFINISHED] = {"unfinished requests", "count", true},
    [TT_FIGURE_GC] = {"GC time", "ns", true},
    [TT_FIGURE_GC_PAUSE] = {"longest GC pause", "ns", true},
    [TT_FIGURE_PEAK_MEMORY] = {"peak memory", UNIT_BYTES},
};

/* Of the runs of a side that state a figure. NAN if none does. */
struct spread {
    double median, min, max;
    size_t runs;
};

static struct spread measure_spread(const struct tt_run_set *runs, struct tt_side side,
                                    enum tt_figure figure, double *values)
{
    struct spread spread = {NAN, NAN, NAN};
    for (size_t run = side.first; run < side.first + side.count; run++) {
        double value = tt_benchmark_figure(&runs->summary, &runs->views, run, figure);
        spread.min = fmin(spread.min, value);
        spread.max = fmax(spread.max, value);
        if (!isnan(value))
            values[spread.runs++] = value;
    }
    spread.median = tt_median(values, spread.runs);
    return spread;
}

static struct tt_cell figure_text(struct tt_table *table, double value, const char *unit)
{
    if (isfinite(value) && strcmp(unit, UNIT_RATE) == 0)
        return tt_format_cell(table, "%.*f/s", value < 10 ? 3 : 1, value);
    if (!isfinite(value) || strcmp(unit, UNIT_BYTES) != 0)
        return tt_value_text(table, value, unit);
    struct tt_output text = {.descriptor = TT_TO_MEMORY};
    tt_write_memory_size(&text, value);
    return tt_written_cell(table, &text);
}

static const char *only_some(struct tt_table *table, size_t count, struct tt_side side)
{
    return count && count < side.count ? tt_sentence(table, " (%zu of %zu runs)", count, side.count)
                                       : "";
}

static struct tt_cell range_text(struct tt_table *table, struct spread spread, struct tt_side side,
                                 const char *unit)
{
    if (!spread.runs || side.count < 2)
        return tt_word_cell(NULL);
    const char *min = tt_cell_text(figure_text(table, spread.min, unit));
    const char *max = tt_cell_text(figure_text(table, spread.max, unit));
    bool varies = strcmp(min, max) != 0;
    return tt_format_cell(table, "%s%s%s%s", min, varies ? " to " : "", varies ? max : "",
                          only_some(table, spread.runs, side));
}

#define SPREAD_COLUMNS(side)                        \
    {side ".median"}, {side ".min"}, {side ".max"}, \
    {                                               \
        side ".runs"                                \
    }
#define SPREAD_CELLS(spread, unit)                                           \
    tt_value_cell((spread).median, unit), tt_value_cell((spread).min, unit), \
        tt_value_cell((spread).max, unit), tt_integer_cell((int64_t)(spread).runs)

static const struct tt_column figure_columns[] = {
    {NULL, "figure", TT_COLUMN_TEXT},
    {NULL, "base", TT_COLUMN_NUMBER},
    {NULL, "new", TT_COLUMN_NUMBER},
    {NULL, "change", TT_COLUMN_NUMBER},
    {NULL, "base range", TT_COLUMN_NUMBER},
    {NULL, "new range", TT_COLUMN_NUMBER},
    {"name"},
    {"unit"},
    SPREAD_COLUMNS("base"),
    SPREAD_COLUMNS("new"),
};

static void add_figure(struct tt_table *table, const struct tt_run_set *runs, enum tt_figure figure,
                       struct spread base, struct spread new)
{
    const char *unit = figures[figure].unit;
    double growth = new.median == base.median ? 0 : new.median / base.median - 1;
    TT_ADD_ROW(table, tt_word_cell(figures[figure].title), figure_text(table, base.median, unit),
               figure_text(table, new.median, unit), tt_delta_text(table, growth, TT_UNIT_RATIO),
               range_text(table, base, runs->base, unit), range_text(table, new, runs->new, unit),
               tt_word_cell(tt_figure_name(figure)), tt_word_cell(unit), SPREAD_CELLS(base, unit),
               SPREAD_CELLS(new, unit));
}

static struct tt_table tabulate_figures(const struct tt_run_set *runs, struct tt_audience audience)
{
    struct tt_table table = {.key = "benchmark", TT_COLUMNS(figure_columns)};
    const char *selection = runs->views.items[tt_benchmark_view(&runs->views)].options;
    table.title =
        tt_sentence(&table, "The benchmark%s%s%s%s", *selection ? ", with " : "", selection,
                    runs->base.count > 1 || runs->new.count > 1 ? ": medians of the runs" : "",
                    runs->base.count ? ", not tested for noise" : "");
    double *values = tt_allocate(runs->summary.runs.count, sizeof *values);
    table.out_of_memory |= !values;
    for (enum tt_figure figure = 0; values && figure < TT_FIGURES; figure++) {
        struct spread base = measure_spread(runs, runs->base, figure, values);
        struct spread new = measure_spread(runs, runs->new, figure, values);
        double max = fmax(base.max, new.max);
        if (max > 0 || (max == 0 && !(audience.is_people && figures[figure].hides_zero)))
            add_figure(&table, runs, figure, base, new);
    }
    free(values);
    return table;
}

/* What the first run that states a fact says, and how many agree if not all do. */
static const char *side_fact(struct tt_table *table, const struct tt_summary *summary,
                             struct tt_side side, enum tt_fact fact)
{
    uint32_t first = 0;
    size_t agreeing = 0;
    for (size_t run = side.first; run < side.first + side.count; run++) {
        uint32_t text = summary->runs.items[run].benchmark.facts[fact];
        first = first ? first : text;
        agreeing += text && text == first;
    }
    return tt_sentence(table, "%s%s", tt_summary_text(summary, first).ptr,
                       only_some(table, agreeing, side));
}

static struct tt_cell fact_text(struct tt_table *table, const struct tt_run_set *runs,
                                enum tt_fact fact)
{
    const char *base = side_fact(table, &runs->summary, runs->base, fact);
    const char *new = side_fact(table, &runs->summary, runs->new, fact);
    if (!runs->base.count || strcmp(base, new) == 0)
        return tt_word_cell(new);
    return tt_format_cell(table, "baseline: %s; candidate: %s", *base ? base : "not recorded",
                          *new ? new : "not recorded");
}

static const char *run_names(struct tt_table *table, const struct tt_summary *summary,
                             struct tt_side side)
{
    const struct tt_run *runs = &summary->runs.items[side.first];
    const char *first = tt_summary_text(summary, runs[0].name).ptr;
    if (side.count == 1)
        return tt_sentence(table, ": %s", first);
    return tt_sentence(table, ": %s %s %s", first, side.count == 2 ? "and" : "to",
                       tt_summary_text(summary, runs[side.count - 1].name).ptr);
}

/* "6 runs of commit 1a2b: FIRST to LAST", or a null for no runs. */
static struct tt_cell side_text(struct tt_table *table, const struct tt_run_set *runs,
                                struct tt_side side)
{
    const struct tt_summary *summary = &runs->summary;
    if (!side.count)
        return tt_word_cell(NULL);
    size_t files = 0; /* tells how they were grouped, which in a recording is in no doubt */
    for (size_t i = side.first; i < side.first + side.count; i++) {
        const struct tt_run *run = &summary->runs.items[i];
        files += run->benchmark.facts[TT_FACT_WORKLOAD] ? 1 : run->files;
    }
    const char *commit = side_fact(table, summary, side, TT_FACT_COMMIT);
    return tt_format_cell(table, "%zu run%s%s%s%s%s", side.count, TT_PLURAL(side.count),
                          files > side.count ? tt_sentence(table, " (%zu files)", files) : "",
                          *commit ? " of commit " : "", commit,
                          runs->are_temporary ? "" : run_names(table, summary, side));
}

static struct tt_table tabulate_facts(const struct tt_run_set *runs, struct tt_command_facts facts)
{
    static const struct tt_column columns[] = {
        {NULL, "overall"},   {NULL, "compared"}, {NULL, "budget"},  {NULL, "baseline"},
        {NULL, "candidate"}, {NULL, "workload"}, {NULL, "runtime"}, {NULL, "machine"},
    };
    struct tt_table table = {TT_COLUMNS(columns)};
    TT_ADD_ROW(&table, tt_word_cell(facts.overall), tt_word_cell(facts.compared),
               tt_word_cell(facts.budget), side_text(&table, runs, runs->base),
               side_text(&table, runs, runs->new), fact_text(&table, runs, TT_FACT_WORKLOAD),
               fact_text(&table, runs, TT_FACT_RUNTIME), fact_text(&table, runs, TT_FACT_MACHINE));
    return table;
}

static struct tt_cell run_fact(const struct tt_summary *summary, const struct tt_run *run,
                               enum tt_fact fact)
{
    return tt_text_cell(tt_summary_text(summary, run->benchmark.facts[fact]));
}

/* People see it only on request, and only if files were grouped. */
static struct tt_table tabulate_runs(const struct tt_run_set *runs, struct tt_audience audience)
{
    static const struct tt_column columns[] = {
        {"side", "side", TT_COLUMN_TEXT},
        {"files", "files", TT_COLUMN_NUMBER},
        {"name", "run", TT_COLUMN_LOCATION},
        {"workload"},
        {"runtime"},
        {"machine"},
        {"commit"},
    };
    const struct tt_summary *summary = &runs->summary;
    struct tt_table table = {.key = "runs", .title = "How files were grouped", TT_COLUMNS(columns)};
    bool is_grouped = false;
    for (size_t i = 0; i < summary->runs.count; i++)
        is_grouped |= summary->runs.items[i].files > 1;
    if (audience.is_people && (audience.limit || !is_grouped))
        return table;
    for (size_t i = 0; i < summary->runs.count; i++) {
        const struct tt_run *run = &summary->runs.items[i];
        TT_ADD_ROW(&table, tt_word_cell(i < runs->new.first ? "base" : "new"),
                   tt_integer_cell(run->files), tt_text_cell(tt_summary_text(summary, run->name)),
                   run_fact(summary, run, TT_FACT_WORKLOAD),
                   run_fact(summary, run, TT_FACT_RUNTIME), run_fact(summary, run, TT_FACT_MACHINE),
                   run_fact(summary, run, TT_FACT_COMMIT));
    }
    return table;
}

void tt_benchmark_tables(struct tt_verdict_tables *tables, const struct tt_run_set *runs,
                         struct tt_command_facts facts, struct tt_audience audience)
{
    tables->benchmark = tabulate_figures(runs, audience);
    tables->facts = tabulate_facts(runs, facts);
    tables->runs = tabulate_runs(runs, audience);
}
