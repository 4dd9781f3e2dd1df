#include "gate/budget_template.h"

#include "base/sort.h"
#include "gate/budget.h"
#include "render/escape.h"
#include "render/units.h"

enum { MOST_RULES = 5, LEAST_PERCENT = 5 };

struct starter {
    struct tt_output *out;
    const struct tt_summary *summary;
};

/* The largest figure in any run. A rule holds for every subject of its name, so those count too. */
static int64_t worst(const struct tt_summary *summary, const struct tt_subject *subject,
                     enum tt_measure measure)
{
    int64_t most = TT_NONE;
    for (size_t i = 0; i < summary->subjects.count; i++) {
        const struct tt_subject *other = &summary->subjects.items[i];
        if (other->is.family != subject->is.family || other->is.name != subject->is.name)
            continue;
        for (size_t run = 0; run < summary->runs.count; run++)
            most = TT_MAX(most, tt_subject_figure(other, run, measure));
    }
    return most;
}

/* Half as much again, rounded up to two digits. */
static int64_t with_headroom(int64_t figure)
{
    int64_t limit = tt_add(figure, figure - figure / 2), step = 1;
    while (limit / step >= 100)
        step *= 10;
    return tt_add(limit, step - 1) / step * step;
}

static void write_limit(const struct starter *starter, const struct tt_subject *subject,
                        enum tt_measure measure)
{
    int64_t seen = worst(starter->summary, subject, measure);
    const char *unit = tt_summary_unit(starter->summary, 0, measure);
    struct tt_digits limit_digits, seen_digits;
    if (seen == TT_NONE)
        return;
    struct tt_str limit = tt_amount_text(with_headroom(seen), unit, &limit_digits);
    struct tt_str figure = tt_amount_text(seen, unit, &seen_digits);
    tt_write_format(starter->out, "      %s: %.*s  # at most %.*s so far\n",
                    tt_measure_name(measure), TT_STR_ARGS(limit), TT_STR_ARGS(figure));
}

static void write_rule(const struct starter *starter, const struct tt_subject *subject,
                       enum tt_measure measure)
{
    struct tt_str name = tt_summary_text(starter->summary, subject->is.name);
    bool needs_exact = tt_reads_as_pattern(name);
    tt_write_format(starter->out, "  - %s: %s", tt_family_name(subject->is.family),
                    needs_exact ? "{exact: " : "");
    tt_write_json_string(starter->out, name);
    tt_write_format(starter->out, "%s\n    max:\n", needs_exact ? "}" : "");
    write_limit(starter, subject, measure);
}

struct candidate {
    int64_t key; /* its least time in a run, negated */
    const struct tt_subject *subject;
};

/* The least time, since what is missing from a run, as an inlined function is, would flake. */
static struct candidate rate(const struct tt_summary *summary, const struct tt_subject *subject)
{
    bool is_function = subject->is.family == TT_FAMILY_FUNCTION;
    int64_t least = INT64_MAX;
    for (size_t run = 0; run < summary->runs.count; run++) {
        int64_t time =
            tt_subject_figure(subject, run, is_function ? TT_MEASURE_SELF : TT_MEASURE_TOTAL);
        bool matters = time >= tt_summary_whole(summary, 0, run) / 100 * LEAST_PERCENT;
        least = matters ? TT_MIN(least, time) : 0;
    }
    return (struct candidate){-least, subject};
}

static bool write_heaviest(const struct starter *starter, enum tt_family family,
                           enum tt_measure measure, const char *comment)
{
    const struct tt_summary *summary = starter->summary;
    TT_VECTOR(struct candidate) list = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < summary->subjects.count; i++)
        if (summary->subjects.items[i].is.family == family)
            ok = TT_PUSH(&list, rate(summary, &summary->subjects.items[i]));
    ok = ok && tt_sort_by_key(list.items, list.count, sizeof *list.items);
    for (size_t i = 0; ok && i < TT_MIN(list.count, MOST_RULES) && list.items[i].key; i++) {
        if (i == 0)
            tt_write_format(starter->out, "\n  # %s\n", comment);
        write_rule(starter, list.items[i].subject, measure);
    }
    free(list.items);
    return ok;
}

static void write_trace_rule(const struct starter *starter)
{
    const struct tt_subject *trace =
        tt_summary_find(starter->summary, (struct tt_identity){0, TT_FAMILY_TRACE});
    tt_write_text(starter->out, "  # The run as a whole.\n  - trace:\n    max:\n");
    for (enum tt_measure measure = 0; measure < TT_MEASURES; measure++)
        if (measure == TT_MEASURE_LONG_TASKS ||
            (tt_family_has(TT_FAMILY_TRACE, measure) && worst(starter->summary, trace, measure)))
            write_limit(starter, trace, measure);
}

bool tt_budget_template_write(struct tt_output *out, const struct tt_summary *summary,
                              const char *options)
{
    struct starter starter = {out, summary};
    tt_write_format(out,
                    "# A budget for `trace-tool check`; `man trace-tool-budget` explains it.\n"
                    "# Each limit is about 1.5 times the worst of %zu run%s, and applies to the\n"
                    "# median of the runs that are checked. Keep what matters, and tighten it.\n",
                    summary->runs.count, summary->runs.count == 1 ? "" : "s");
    if (*options)
        tt_write_format(out, "# Check with the same options: %s\n", options);
    tt_write_text(out, "rules:\n");
    write_trace_rule(&starter);
    bool ok = write_heaviest(&starter, TT_FAMILY_FUNCTION, TT_MEASURE_SELF,
                             "What takes the most time itself. A share, as in 40%, works too.") &&
              write_heaviest(&starter, TT_FAMILY_SLICE, TT_MEASURE_P95,
                             "The longest slices. They also have p50, p99, max, count and total.");
    tt_write_text(out, "\n  # With --baseline and 3 runs a side or more, these catch what grows.\n"
                       "  # - function: /.*/\n"
                       "  #   max_growth: {self: 10%}\n"
                       "  # - trace:\n"
                       "  #   max_growth: {total: 10%}\n");
    return ok;
}
