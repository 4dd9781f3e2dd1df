#include "render/diff_tables.h"

#include <math.h>

#include "gate/request_rows.h"
#include "render/units.h"

const char *tt_query_unit(const struct tt_summary *summary, const struct tt_query *query)
{
    return query->as_share ? TT_UNIT_SHARE : tt_summary_unit(summary, query->view, query->measure);
}

static bool is_fraction(const char *unit)
{
    return strcmp(unit, TT_UNIT_SHARE) == 0 || strcmp(unit, TT_UNIT_RATIO) == 0;
}

/* The interval from two runs can be wider than any integer. */
static int64_t whole_number(double value)
{
    return fabs(value) < 0x1p63 ? llround(value) : value < 0 ? -INT64_MAX : INT64_MAX;
}

struct tt_cell tt_value_cell(double value, const char *unit)
{
    if (is_fraction(unit) || !isfinite(value))
        return tt_real_cell(round(value * 1e6) / 1e6 + 0.0); /* the sum turns -0 into 0 */
    bool is_between = strcmp(unit, "ns") != 0 && value != round(value);
    return is_between ? tt_real_cell(round(value * 1e3) / 1e3)
                      : tt_integer_cell(whole_number(value));
}

static struct tt_cell write_value(struct tt_table *table, const char *sign, double value,
                                  const char *unit)
{
    struct tt_digits digits;
    struct tt_cell plain = tt_value_cell(value, unit);
    if (plain.type == TT_CELL_NULL)
        return plain;
    struct tt_str text = is_fraction(unit) ? tt_share_text(value, &digits)
                         : plain.type == TT_CELL_REAL
                             ? tt_double_text(plain.real, &digits)
                             : tt_amount_text(plain.integer, unit, &digits);
    return tt_format_cell(table, "%s%.*s", sign, TT_STR_ARGS(text));
}

struct tt_cell tt_value_text(struct tt_table *table, double value, const char *unit)
{
    return write_value(table, "", value, unit);
}

struct tt_cell tt_delta_text(struct tt_table *table, double value, const char *unit)
{
    return write_value(table, value > 0 ? "+" : "", value, unit);
}

/* "+12.5%", "new" or "gone". */
static struct tt_cell growth_text(struct tt_table *table, const struct tt_change *change)
{
    bool was = change->base > 0, is = change->new > 0;
    if (was != is)
        return tt_text_cell(tt_str_of(is ? "new" : "gone"));
    return tt_delta_text(table, tt_change_growth(change), TT_UNIT_RATIO);
}

/* Two or three runs can leave room for growth so large that its digits say nothing. */
static bool is_boundless(double growth, const struct tt_change *change)
{
    return growth > 100 * fmax(tt_change_size(change), 1e-6);
}

const char *tt_precision_text(struct tt_table *table, const struct tt_comparison *comparison,
                              const struct tt_change *change, double amount, const char *unit)
{
    double detectable = tt_change_detectable(change);
    double divisor = strcmp(unit, TT_UNIT_RATIO) == 0 ? change->base : 1;
    size_t more = tt_change_runs_needed(
        change, TT_MIN(comparison->base.count, comparison->new.count), amount);
    struct tt_cell text =
        is_boundless(detectable, change) || divisor == 0
            ? tt_text_cell(tt_str_of("these runs are too noisy to show a change"))
            : tt_format_cell(table, "these runs can only show a change of %s",
                             tt_cell_text(tt_value_text(table, detectable / divisor, unit)));
    if (more)
        text =
            tt_format_cell(table, "%s; about %zu more %s would show %s", tt_cell_text(text), more,
                           !comparison->is_paired ? "on each side"
                           : more == 1            ? "round"
                                                  : "rounds",
                           tt_cell_text(tt_value_text(table, amount / divisor, unit)));
    return tt_cell_text(text);
}

struct tt_cell tt_interval_text(struct tt_table *table, const struct tt_change *change,
                                const char *unit)
{
    if (isnan(change->low))
        return (struct tt_cell){TT_CELL_NULL};
    if (is_boundless(change->high, change))
        return tt_format_cell(table, "%s or more",
                              tt_cell_text(tt_delta_text(table, change->low, unit)));
    return tt_format_cell(table, "%s to %s", tt_cell_text(tt_delta_text(table, change->low, unit)),
                          tt_cell_text(tt_delta_text(table, change->high, unit)));
}

struct tt_frame_cells tt_entity_cells(struct tt_table *table, const struct tt_summary *summary,
                                      const struct tt_entity *entity)
{
    if (!entity)
        return (struct tt_frame_cells){0};
    struct tt_str url = tt_summary_text(summary, entity->url);
    return (struct tt_frame_cells){
        .name = tt_text_cell(tt_summary_text(summary, entity->key.name)),
        .url = tt_text_cell(url),
        .line = tt_integer_cell(entity->line ? entity->line : TT_NONE),
        .location = url.len && entity->line
                        ? tt_format_cell(table, "%s:%u", url.ptr, (unsigned)entity->line)
                        : tt_text_cell(url),
    };
}

struct tt_frame_cells tt_change_cells(struct tt_table *table, const struct tt_summary *summary,
                                      const struct tt_change *change)
{
    if (!change->small_functions)
        return tt_entity_cells(table, summary, change->entity);
    return (struct tt_frame_cells){
        .name = tt_format_cell(table, "(%zu small functions%s%.*s)", change->small_functions,
                               change->package.len ? " in " : "", TT_STR_ARGS(change->package))};
}

struct tt_cell tt_side_text(struct tt_table *table, const struct tt_summary *summary,
                            struct tt_side side)
{
    if (!side.count)
        return (struct tt_cell){TT_CELL_NULL};
    const struct tt_run *runs = &summary->runs.items[side.first];
    const char *first = tt_summary_text(summary, runs[0].name).ptr;
    if (side.count == 1)
        return tt_format_cell(table, "1 run: %s", first);
    return tt_format_cell(table, "%zu runs: %s %s %s", side.count, first,
                          side.count == 2 ? "and" : "to",
                          tt_summary_text(summary, runs[side.count - 1].name).ptr);
}

struct tt_table tt_runs_table(const struct tt_run_set *runs)
{
    static const struct tt_column shown[] = {{"side", "side", TT_COLUMN_TEXT},
                                             {"files", "files", TT_COLUMN_NUMBER},
                                             {"name", "run", TT_COLUMN_LOCATION}};
    static const struct tt_column hidden[] = {{"side"}, {"files"}, {"name"}};
    const struct tt_summary *summary = &runs->summary;
    struct tt_table table = {.key = "runs", .title = "How files were grouped", TT_COLUMNS(hidden)};
    for (size_t i = 0; i < summary->runs.count; i++) {
        const struct tt_run *run = &summary->runs.items[i];
        if (run->files > 1)
            table.columns = shown;
        TT_ADD_ROW(&table, tt_text_cell(tt_str_of(i < runs->new.first ? "base" : "new")),
                   tt_integer_cell(run->files), tt_text_cell(tt_summary_text(summary, run->name)));
    }
    return table;
}

struct tt_table tt_callers_table(void)
{
    static const struct tt_column columns[] = {
        {NULL, "base", TT_COLUMN_NUMBER},
        {NULL, "new", TT_COLUMN_NUMBER},
        {NULL, "change", TT_COLUMN_NUMBER},
        {"name", "function", TT_COLUMN_TEXT},
        {"url"},
        {"caller", "called from", TT_COLUMN_TEXT},
        {"metric"},
        {"unit"},
        {"base"},
        {"new"},
        {"delta"},
    };
    return (struct tt_table){.key = "callers",
                             .title = "The callers through which the growth came",
                             TT_COLUMNS(columns)};
}

void tt_callers_table_add(struct tt_table *table, const struct tt_comparison *comparison,
                          const struct tt_change *row)
{
    const struct tt_summary *summary = comparison->summary;
    const char *unit = tt_query_unit(summary, &comparison->query);
    struct tt_frame_cells callee = tt_change_cells(table, summary, row);
    tt_changes callers = {0};
    table->out_of_memory |=
        !row->small_functions && !tt_compare_callers(comparison, row->entity, &callers);
    for (size_t i = 0; i < callers.count; i++) {
        const struct tt_change *change = &callers.items[i];
        TT_ADD_ROW(table, tt_value_text(table, change->base, unit),
                   tt_value_text(table, change->new, unit),
                   tt_delta_text(table, change->delta, unit), callee.name, callee.url,
                   tt_text_cell(tt_summary_text(summary, change->entity->key.caller)),
                   tt_text_cell(tt_str_of(tt_measure_name(comparison->query.measure))),
                   tt_text_cell(tt_str_of(unit)), tt_value_cell(change->base, unit),
                   tt_value_cell(change->new, unit), tt_value_cell(change->delta, unit));
    }
    free(callers.items);
}

static void add_change(struct tt_table *table, const struct tt_summary *summary,
                       const struct tt_change *change)
{
    const char *unit = table->unit;
    struct tt_frame_cells entity = tt_change_cells(table, summary, change);
    const struct tt_entity_key *key = &change->entity->key;
    struct tt_cell method = tt_text_cell(tt_summary_text(summary, key->method));
    struct tt_cell worker = tt_text_cell(tt_summary_text(summary, key->worker));
    struct tt_cell verdict = tt_text_cell(tt_str_of(tt_verdict_name(change->verdict)));
    const struct tt_cell row[] = {verdict,
                                  tt_value_text(table, change->base, unit),
                                  tt_value_text(table, change->new, unit),
                                  tt_delta_text(table, change->delta, unit),
                                  growth_text(table, change),
                                  tt_interval_text(table, change, unit),
                                  worker,
                                  key->kind == TT_ENTITY_METHOD ? method
                                                                : (struct tt_cell){TT_CELL_NULL},
                                  entity.name,
                                  entity.location,
                                  entity.url,
                                  entity.line,
                                  tt_value_cell(change->base, unit),
                                  tt_value_cell(change->new, unit),
                                  tt_value_cell(change->delta, unit),
                                  tt_value_cell(change->low, unit),
                                  tt_value_cell(change->high, unit),
                                  verdict,
                                  method,
                                  worker};
    tt_table_add(table, row, table->column_count);
}

static struct tt_table tabulate_changes(const struct tt_comparison *comparison,
                                        const tt_changes *changes, size_t limit)
{
    static const struct tt_column columns[] = {
        {NULL, "verdict", TT_COLUMN_TEXT},
        {NULL, "base", TT_COLUMN_NUMBER},
        {NULL, "new", TT_COLUMN_NUMBER},
        {NULL, "change", TT_COLUMN_NUMBER},
        {NULL, "%", TT_COLUMN_NUMBER},
        {NULL, "interval", TT_COLUMN_NUMBER},
        {NULL, "worker", TT_COLUMN_TEXT},
        {NULL, "method", TT_COLUMN_TEXT},
        {"name", "name", TT_COLUMN_TEXT},
        {NULL, "location", TT_COLUMN_LOCATION},
        {"url"},
        {"line"},
        {"base"},
        {"new"},
        {"delta"},
        {"low"},
        {"high"},
        {"verdict"},
        {"method"},
        {"worker"},
    };
    const struct tt_query *query = &comparison->query;
    struct tt_table table = {
        .key = "rows", .unit = tt_query_unit(comparison->summary, query), TT_COLUMNS(columns)};
    if (query->kind != TT_ENTITY_REQUEST)
        table.column_count -= 2; /* only requests have a method and a Worker */
    size_t shown = tt_shown_rows(changes->count, limit);
    for (size_t i = 0; i < shown; i++)
        add_change(&table, comparison->summary, &changes->items[i]);
    if (shown < changes->count)
        table.title = tt_format_cell(&table, "The top %zu rows (-n 0 shows all)", shown).text.ptr;
    return table;
}

static struct tt_table tabulate_overall(const struct tt_change *overall, const char *unit)
{
    static const struct tt_column columns[] = {{"unit"}, {"base"}, {"new"},    {"delta"},
                                               {"low"},  {"high"}, {"verdict"}};
    struct tt_table table = {.key = "overall", TT_COLUMNS(columns), .is_record = true};
    TT_ADD_ROW(&table, tt_text_cell(tt_str_of(unit)), tt_value_cell(overall->base, unit),
               tt_value_cell(overall->new, unit), tt_value_cell(overall->delta, unit),
               tt_value_cell(overall->low, unit), tt_value_cell(overall->high, unit),
               tt_text_cell(tt_str_of(tt_verdict_name(overall->verdict))));
    return table;
}

static struct tt_cell overall_text(struct tt_table *table, const struct tt_change *overall,
                                   const char *unit)
{
    const char *interval = tt_cell_text(tt_interval_text(table, overall, unit));
    return tt_format_cell(table, "%s: %s to %s (%s%s%s)", tt_verdict_name(overall->verdict),
                          tt_cell_text(tt_value_text(table, overall->base, unit)),
                          tt_cell_text(tt_value_text(table, overall->new, unit)),
                          tt_cell_text(growth_text(table, overall)), *interval ? "; interval " : "",
                          interval);
}

static const struct tt_change *find_largest_noisy(const tt_changes *changes, double min_change)
{
    const struct tt_change *largest = NULL;
    for (size_t i = 0; i < changes->count; i++) {
        const struct tt_change *change = &changes->items[i];
        if (tt_change_could_hide(change, min_change * change->base) &&
            (!largest || change->base > largest->base))
            largest = change;
    }
    return largest;
}

static struct tt_cell verdict_text(struct tt_table *table, const struct tt_comparison *comparison,
                                   const tt_changes *changes)
{
    size_t counts[TT_SAME + 1] = {0};
    for (size_t i = 0; i < changes->count; i++)
        counts[changes->items[i].verdict]++;
    if (!changes->count)
        return tt_format_cell(table, "none: the runs hold no %s to compare",
                              tt_entity_kind_name(comparison->query.kind));
    if (comparison->base.count < 2 || comparison->new.count < 2)
        return tt_format_cell(table, "none: noise cannot be judged from one run; record 6 a side");
    const struct tt_change *noisy = find_largest_noisy(changes, comparison->min_change);
    if (!noisy || counts[TT_SLOWER] || counts[TT_FASTER])
        return tt_format_cell(table, "%zu slower, %zu faster", counts[TT_SLOWER],
                              counts[TT_FASTER]);
    return tt_format_cell(table, "0 slower, 0 faster; for %s, %s",
                          tt_cell_text(tt_change_cells(table, comparison->summary, noisy).name),
                          tt_precision_text(table, comparison, noisy,
                                            comparison->min_change * noisy->base, TT_UNIT_RATIO));
}

static const char *row_noun(enum tt_entity_kind kind)
{
    return kind == TT_ENTITY_REQUEST ? "route" : kind == TT_ENTITY_SLICE ? "slice" : "row";
}

static struct tt_table tabulate_facts(const struct tt_run_set *runs,
                                      const struct tt_comparison *comparison,
                                      const tt_changes *changes, const struct tt_change *overall,
                                      bool lacks_routes)
{
    static const struct tt_column columns[] = {
        {"unit"},           {"metric"},          {"noise_judged"},  {NULL, "compared"},
        {NULL, "baseline"}, {NULL, "candidate"}, {NULL, "overall"}, {NULL, "verdict"},
    };
    const struct tt_summary *summary = comparison->summary;
    const struct tt_query *query = &comparison->query;
    const char *measure = tt_measure_name(query->measure);
    const char *selection = runs->views.items[query->view].options;
    struct tt_table table = {TT_COLUMNS(columns)};
    TT_ADD_ROW(
        &table, tt_text_cell(tt_str_of(tt_query_unit(summary, query))),
        tt_text_cell(tt_str_of(measure)), tt_bool_cell(runs->base.count > 1 && runs->new.count > 1),
        tt_format_cell(&table, "the median %s%s of each %s%s%s%s", measure,
                       query->as_share ? " share" : "",
                       lacks_routes ? "path, since the baseline file does not have these routes"
                                    : row_noun(query->kind),
                       comparison->is_paired ? ", and its change within rounds" : "",
                       *selection ? ", with " : "", selection),
        tt_side_text(&table, summary, runs->base), tt_side_text(&table, summary, runs->new),
        overall_text(&table, overall, tt_summary_unit(summary, 0, TT_MEASURE_TOTAL)),
        verdict_text(&table, comparison, changes));
    return table;
}

/* Their members have rows already. */
static void drop_unchanged_sums(tt_changes *changes)
{
    size_t kept = 0;
    for (size_t i = 0; i < changes->count; i++)
        if (!changes->items[i].small_functions || changes->items[i].verdict <= TT_FASTER)
            changes->items[kept++] = changes->items[i];
    changes->count = kept;
}

bool tt_diff_tables(struct tt_diff_tables *tables, const struct tt_run_set *runs,
                    const struct tt_comparison *comparison, size_t limit)
{
    struct tt_comparison of_rows = *comparison;
    struct tt_request_rows rows = {0};
    tt_changes changes = {0};
    struct tt_change overall;
    bool ok = comparison->query.kind != TT_ENTITY_REQUEST ||
              tt_choose_rows_to_compare(comparison->summary, comparison->query.view,
                                        comparison->base, &rows);
    of_rows.query.chosen = rows.chosen;
    ok = ok && tt_compare(&of_rows, &changes) && tt_compare_overall(*comparison, &overall);
    if (ok) {
        drop_unchanged_sums(&changes);
        *tables = (struct tt_diff_tables){
            tabulate_facts(runs, comparison, &changes, &overall, rows.lacks_routes),
            tabulate_changes(comparison, &changes, limit),
            tabulate_overall(&overall, tt_summary_unit(&runs->summary, 0, TT_MEASURE_TOTAL)),
            tt_callers_table(), tt_runs_table(runs)};
        for (size_t i = 0; i < tables->rows.row_count && changes.items[i].verdict == TT_SLOWER; i++)
            tt_callers_table_add(&tables->callers, comparison, &changes.items[i]);
    }
    free(changes.items);
    free(rows.chosen);
    return ok;
}
