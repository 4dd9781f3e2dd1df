#include "render/budget_template.h"

#include "base/sort.h"
#include "gate/budget.h"
#include "render/units.h"
#include "json/writer.h"

enum { MAX_RULES = 5, MIN_PERCENT = 5 };

struct writer {
    struct tt_output *out;
    const struct tt_summary *summary;
};

/* The largest value in any run. A rule applies to every entity of its name, so those count too. */
static int64_t worst(const struct tt_summary *summary, const struct tt_entity *entity,
                     enum tt_measure measure)
{
    int64_t largest = TT_NONE;
    for (size_t i = 0; i < summary->entities.count; i++) {
        const struct tt_entity *other = &summary->entities.items[i];
        if (other->key.kind != entity->key.kind || other->key.name != entity->key.name)
            continue;
        for (size_t run = 0; run < summary->runs.count; run++)
            largest = TT_MAX(largest, tt_entity_value(other, run, measure));
    }
    return largest;
}

/* 1.5 times the value, rounded up to two significant digits. */
static int64_t with_headroom(int64_t value)
{
    int64_t limit = tt_add(value, value - value / 2), step = 1;
    while (limit / step >= 100)
        step *= 10;
    return tt_add(limit, step - 1) / step * step;
}

static void write_limit(const struct writer *writer, const struct tt_entity *entity,
                        enum tt_measure measure)
{
    int64_t seen = worst(writer->summary, entity, measure);
    const char *unit = tt_summary_unit(writer->summary, 0, measure);
    struct tt_digits limit_digits, seen_digits;
    if (seen == TT_NONE)
        return;
    struct tt_str limit = tt_amount_text(with_headroom(seen), unit, &limit_digits);
    struct tt_str value = tt_amount_text(seen, unit, &seen_digits);
    tt_write_format(writer->out, "      %s: %.*s  # at most %.*s so far\n",
                    tt_measure_name(measure), TT_STR_ARGS(limit), TT_STR_ARGS(value));
}

static void write_rule(const struct writer *writer, const struct tt_entity *entity,
                       enum tt_measure measure)
{
    struct tt_str name = tt_summary_text(writer->summary, entity->key.name);
    bool needs_exact = tt_reads_as_pattern(name);
    tt_write_format(writer->out, "  - %s: %s", tt_entity_kind_name(entity->key.kind),
                    needs_exact ? "{exact: " : "");
    tt_write_json_string(writer->out, name);
    tt_write_format(writer->out, "%s\n    max:\n", needs_exact ? "}" : "");
    write_limit(writer, entity, measure);
}

struct candidate {
    int64_t key; /* its smallest time in a run, negated */
    const struct tt_entity *entity;
};

/* Ranks by the smallest time in any run. A rule for something that is missing from some runs, as an
 * inlined function can be, would fail at random. */
static struct candidate candidate_of(const struct tt_summary *summary,
                                     const struct tt_entity *entity)
{
    bool is_function = entity->key.kind == TT_ENTITY_FUNCTION;
    int64_t smallest = INT64_MAX;
    for (size_t run = 0; run < summary->runs.count; run++) {
        int64_t time =
            tt_entity_value(entity, run, is_function ? TT_MEASURE_SELF : TT_MEASURE_TOTAL);
        bool matters = time >= tt_summary_total(summary, 0, run) / 100 * MIN_PERCENT;
        smallest = matters ? TT_MIN(smallest, time) : 0;
    }
    return (struct candidate){-smallest, entity};
}

static bool write_heaviest(const struct writer *writer, enum tt_entity_kind kind,
                           enum tt_measure measure, const char *comment)
{
    const struct tt_summary *summary = writer->summary;
    TT_VECTOR(struct candidate) list = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < summary->entities.count; i++)
        if (summary->entities.items[i].key.kind == kind)
            ok = TT_PUSH(&list, candidate_of(summary, &summary->entities.items[i]));
    ok = ok && tt_sort_by_key(list.items, list.count, sizeof *list.items);
    for (size_t i = 0; ok && i < TT_MIN(list.count, MAX_RULES) && list.items[i].key; i++) {
        if (i == 0)
            tt_write_format(writer->out, "\n  # %s\n", comment);
        write_rule(writer, list.items[i].entity, measure);
    }
    free(list.items);
    return ok;
}

static void write_trace_rule(const struct writer *writer)
{
    const struct tt_entity *trace =
        tt_summary_find(writer->summary, (struct tt_entity_key){0, TT_ENTITY_TRACE});
    tt_write_text(writer->out, "  # The run as a whole.\n  - trace:\n    max:\n");
    for (enum tt_measure measure = 0; measure < TT_MEASURES; measure++)
        if (measure == TT_MEASURE_LONG_TASKS || (tt_entity_kind_has(TT_ENTITY_TRACE, measure) &&
                                                 worst(writer->summary, trace, measure)))
            write_limit(writer, trace, measure);
}

bool tt_budget_template_write(struct tt_output *out, const struct tt_summary *summary,
                              const char *options)
{
    struct writer writer = {out, summary};
    tt_write_format(out,
                    "# A budget for `trace-tool check`; `man trace-tool-budget` explains it.\n"
                    "# Each limit is about 1.5 times the worst of %zu run%s, and applies to the\n"
                    "# median of the runs that are checked. Keep what matters, and tighten it.\n",
                    summary->runs.count, summary->runs.count == 1 ? "" : "s");
    if (*options)
        tt_write_format(out, "# Check with the same options: %s\n", options);
    tt_write_text(out, "rules:\n");
    write_trace_rule(&writer);
    bool ok = write_heaviest(&writer, TT_ENTITY_FUNCTION, TT_MEASURE_SELF,
                             "What takes the most time itself. A share, as in 40%, works too.") &&
              write_heaviest(&writer, TT_ENTITY_SLICE, TT_MEASURE_P95,
                             "The longest slices. They also have p50, p99, max, count and total.");
    tt_write_text(out, "\n  # With --baseline and 3 runs a side or more, these catch what grows.\n"
                       "  # - function: /.*/\n"
                       "  #   max_growth: {self: 10%}\n"
                       "  # - trace:\n"
                       "  #   max_growth: {total: 10%}\n");
    return ok;
}
