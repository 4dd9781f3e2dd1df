#include "render/diff_verdict.h"

#include <math.h>

#include "gate/request_rows.h"

static const char *row_noun(const struct tt_run_set *runs, const struct tt_query *query)
{
    static const char *const groups[TT_GROUPINGS] = {
        [TT_BY_LINE] = "line",  [TT_BY_FILE] = "file",         [TT_BY_PACKAGE] = "package",
        [TT_BY_KIND] = "kind",  [TT_BY_CATEGORY] = "category", [TT_BY_THREAD] = "thread",
        [TT_BY_ROUTE] = "route"};
    const char *group = groups[runs->views.items[query->view].filters.by];
    if (query->kind == TT_ENTITY_REQUEST)
        return "route";
    return group ? group : tt_entity_kind_name(query->kind);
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

bool tt_diff_init(struct tt_diff *diff, const struct tt_run_set *runs,
                  const struct tt_comparison *comparison)
{
    struct tt_comparison of_rows = *comparison;
    struct tt_request_rows rows = {0};
    *diff = (struct tt_diff){comparison, .noun = row_noun(runs, &comparison->query)};
    bool ok = comparison->query.kind != TT_ENTITY_REQUEST ||
              tt_choose_rows_to_compare(comparison->summary, comparison->query.view,
                                        comparison->base, &rows);
    of_rows.query.chosen = rows.chosen;
    ok = ok && tt_compare(&of_rows, &diff->changes) &&
         tt_compare_overall(*comparison, &diff->overall);
    drop_unchanged_sums(&diff->changes);
    tt_project_init(&diff->project, &runs->summary, runs->base, runs->new);
    diff->lacks_routes = rows.lacks_routes;
    free(rows.chosen);
    return ok;
}

/* The rows that changed in one way. They are sorted, so the first has the largest change. */
struct group {
    const struct tt_change *first;
    size_t count;
};

struct groups {
    struct group slower, faster, one_sided;
};

static struct groups group_changes(const struct tt_diff *diff)
{
    struct groups groups = {0};
    for (size_t i = 0; i < diff->changes.count; i++) {
        const struct tt_change *change = &diff->changes.items[i];
        struct group *group = change->verdict == TT_SLOWER   ? &groups.slower
                              : change->verdict == TT_FASTER ? &groups.faster
                                                             : &groups.one_sided;
        if (change->verdict > TT_FASTER &&
            !tt_change_is_one_sided(change, diff->comparison->base, diff->comparison->new))
            continue;
        if (!group->count++)
            group->first = change;
    }
    return groups;
}

static const char *describe_growth(struct tt_table *table, const struct tt_change *change,
                                   const char *unit)
{
    if (!(change->base > 0))
        return tt_sentence(table, "grew from nothing to %s",
                           tt_cell_text(tt_value_text(table, change->new, unit)));
    double growth = tt_change_growth(change);
    return tt_sentence(table, "%s by %s", growth > 0 ? "grew" : "fell",
                       tt_cell_text(tt_value_text(table, fabs(growth), TT_UNIT_RATIO)));
}

static const char *describe_row(struct tt_table *table, const struct tt_diff *diff,
                                const struct tt_change *change)
{
    const struct tt_comparison *comparison = diff->comparison;
    const char *title = tt_change_title(table, &diff->project, change);
    if (change->verdict > TT_FASTER)
        return tt_sentence(table, "the %s %s is %s", diff->noun, title,
                           tt_entity_is_present(change->entity, comparison->new) ? "new" : "gone");
    const char *unit = tt_query_unit(comparison->summary, &comparison->query);
    return tt_sentence(table, "the %s of %s %s",
                       tt_quantity_text(table, comparison->query.measure, unit), title,
                       describe_growth(table, change, unit));
}

static const char *describe_overall(struct tt_table *table, const struct tt_diff *diff)
{
    const char *unit = tt_summary_unit(diff->comparison->summary, 0, TT_MEASURE_TOTAL);
    return tt_sentence(table, "the overall %s %s", strcmp(unit, "ns") == 0 ? "time" : "total",
                       describe_growth(table, &diff->overall, unit));
}

struct clauses {
    const char *items[5];
    size_t count;
};

static const char *plural_of(struct tt_table *table, const char *noun)
{
    return strcmp(noun, "category") == 0 ? "categories" : tt_sentence(table, "%ss", noun);
}

/* The first group that has any names its largest row. The rest are only counted. */
static void add_group(struct tt_table *table, const struct tt_diff *diff, struct group group,
                      const char *state, struct clauses *clauses)
{
    bool is_first = group.count && !clauses->count;
    if (is_first)
        clauses->items[clauses->count++] = describe_row(table, diff, group.first);
    size_t rest = group.count - is_first;
    if (rest)
        clauses->items[clauses->count++] = tt_sentence(
            table, "%zu %s%s %s %s", rest, is_first ? "more " : "",
            rest == 1 ? diff->noun : plural_of(table, diff->noun), rest == 1 ? "is" : "are", state);
}

static const char *join(struct tt_table *table, const struct clauses *clauses)
{
    const char *text = clauses->items[0];
    for (size_t i = 1; i < clauses->count; i++)
        text = tt_sentence(table, "%s, %s%s", text, i + 1 == clauses->count ? "and " : "",
                           clauses->items[i]);
    return text;
}

static const char *describe_no_change(struct tt_table *table, const struct tt_diff *diff)
{
    double min_change = diff->comparison->min_change;
    const struct tt_change *noisy = NULL; /* the largest that could hide a change */
    for (size_t i = 0; i < diff->changes.count; i++) {
        const struct tt_change *change = &diff->changes.items[i];
        if (tt_change_could_hide(change, min_change * change->base) &&
            (!noisy || change->base > noisy->base))
            noisy = change;
    }
    if (!noisy)
        return tt_sentence(table, "No change: no %s was found to be slower or faster.", diff->noun);
    return tt_sentence(
        table, "Unsure: no change was found, but for %s, %s.",
        tt_change_title(table, &diff->project, noisy),
        tt_precision_text(table, diff->comparison, noisy, min_change * noisy->base, TT_UNIT_RATIO));
}

const char *tt_diff_verdict(struct tt_table *table, const struct tt_diff *diff)
{
    if (!diff->changes.count)
        return tt_sentence(table, "No verdict: the runs hold no %s to compare.",
                           tt_entity_kind_name(diff->comparison->query.kind));
    if (!tt_noise_is_judged(diff->comparison))
        return "No verdict: noise cannot be judged from one run, so record 6 on each side.";
    struct groups groups = group_changes(diff);
    struct clauses clauses = {0};
    add_group(table, diff, groups.slower, "slower", &clauses);
    add_group(table, diff, groups.faster, "faster", &clauses);
    add_group(table, diff, groups.one_sided, "new or gone", &clauses);
    bool has_rows = clauses.count > 0;
    if (diff->overall.verdict <= TT_FASTER)
        clauses.items[clauses.count++] = describe_overall(table, diff);
    if (!clauses.count)
        return describe_no_change(table, diff);

    bool is_slower = groups.slower.count || diff->overall.verdict == TT_SLOWER;
    bool is_faster = groups.faster.count || diff->overall.verdict == TT_FASTER;
    static const char *const words[2][2] = {{"Changed", "Faster"}, {"Slower", "Mixed"}};
    return tt_sentence(
        table, "%s: %s%s.", words[is_slower][is_faster], join(table, &clauses),
        has_rows ? ""
                 : tt_sentence(table, ", but no single %s stands out from the noise", diff->noun));
}
