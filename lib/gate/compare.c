#include "gate/compare.h"

#include <math.h>

#include "base/sort.h"
#include "gate/mangled.h"
#include "gate/student.h"

struct comparer {
    const struct tt_comparison *comparison;
    double *values; /* room for both sides */
    struct tt_sample_values base, new;
};

const char *tt_verdict_name(enum tt_verdict verdict)
{
    static const char *const names[] = {"slower", "faster", "unsure", "same"};
    return names[verdict];
}

bool tt_query_covers(const struct tt_summary *summary, const struct tt_query *query,
                     const struct tt_entity *entity)
{
    if (query->chosen)
        return query->chosen[entity - summary->entities.items];
    return entity->key.view == query->view && entity->key.kind == query->kind &&
           (!query->names || tt_summary_name_matches(summary, query->names, entity->key.name));
}

size_t tt_query_values(const struct tt_summary *summary, const struct tt_query *query,
                       const struct tt_entity *entity, struct tt_side side, double *values)
{
    size_t count = 0;
    for (size_t run = side.first; run < side.first + side.count; run++) {
        int64_t value = tt_entity_value(entity, run, query->measure);
        int64_t whole = query->as_share ? tt_summary_total(summary, query->view, run) : 1;
        if (value != TT_NONE && whole)
            values[count++] = (double)value / (double)whole;
    }
    return count;
}

static bool comparer_init(struct comparer *comparer, const struct tt_comparison *comparison)
{
    *comparer = (struct comparer){
        comparison, tt_allocate(comparison->base.count + comparison->new.count, sizeof(double))};
    return comparer->values != NULL;
}

/* Leaves the entity's values in `base` and `new`. */
static struct tt_change measure_change(struct comparer *comparer, const struct tt_entity *entity)
{
    const struct tt_comparison *how = comparer->comparison;
    double *base = comparer->values, *new = base + how->base.count;
    comparer->base = (struct tt_sample_values){
        base, tt_query_values(how->summary, &how->query, entity, how->base, base)};
    comparer->new = (struct tt_sample_values){
        new, tt_query_values(how->summary, &how->query, entity, how->new, new)};
    struct tt_change change = {entity,
                               tt_median(base, comparer->base.count),
                               tt_median(new, comparer->new.count),
                               .low = NAN,
                               .high = NAN,
                               .verdict = TT_UNSURE};
    if (!how->query.as_share) {
        change.base = round(change.base);
        change.new = round(change.new);
    }
    change.delta = change.new - change.base;
    return change;
}

static double size_of(const struct tt_change *change)
{
    return fmax(change->base, change->new);
}

/* Each function that is tested costs the others some power, so those under 1% of the run are not.
 * The largest always are, or a rule for one small function could never fail. */
static double min_tested_size(const struct comparer *comparer, const tt_changes *changes)
{
    const struct tt_comparison *how = comparer->comparison;
    double largest = 0, whole = 1;
    for (size_t i = 0; i < changes->count; i++)
        largest = fmax(largest, size_of(&changes->items[i]));
    if (!how->query.as_share) {
        for (size_t i = 0; i < how->base.count; i++)
            comparer->values[i] =
                (double)tt_summary_total(how->summary, how->query.view, how->base.first + i);
        whole = tt_median(comparer->values, how->base.count);
    }
    return fmin(whole / 100, largest / 10);
}

/* Bonferroni's correction, weighted: a function gets a part of alpha in proportion to its time, so
 * the test is most sensitive where a change costs most. A short slice may matter as much as a long
 * one. */
static void assign_weights(const struct comparer *comparer, tt_changes *changes)
{
    bool by_size = comparer->comparison->query.kind == TT_ENTITY_FUNCTION;
    double min_size = by_size ? min_tested_size(comparer, changes) : 0, sum = 0;
    for (size_t i = 0; i < changes->count; i++) {
        struct tt_change *change = &changes->items[i];
        if (!isnan(change->delta) && size_of(change) >= min_size)
            change->weight = by_size ? change->base + change->new : 1;
        sum += change->weight;
    }
    for (size_t i = 0; sum > 0 && i < changes->count; i++)
        changes->items[i].weight /= sum;
}

static void test_change(struct comparer *comparer, struct tt_change *change)
{
    const struct tt_comparison *how = comparer->comparison;
    measure_change(comparer, change->entity);
    bool has_variance = comparer->base.count > 1 && comparer->new.count > 1;
    if (has_variance && change->weight > 0) {
        struct tt_welch welch = tt_welch(comparer->base, comparer->new);
        double margin = tt_welch_margin(welch, how->alpha * change->weight);
        change->low = welch.difference - margin;
        change->high = welch.difference + margin;
    }
    if (change->delta == 0 ||
        (has_variance && fabs(change->delta) < how->min_change * change->base))
        change->verdict = TT_SAME;
    else if (change->delta > 0 && change->low > 0)
        change->verdict = TT_SLOWER;
    else if (change->delta < 0 && change->high < 0)
        change->verdict = TT_FASTER;
}

static double magnitude_of(const struct tt_change *change)
{
    return isnan(change->delta) ? fmax(size_of(change), 0) : fabs(change->delta);
}

static int most_significant_first(const void *a, const void *b, const void *summary)
{
    const struct tt_change *x = a, *y = b;
    int order = TT_COMPARE(TT_MIN(x->verdict, TT_UNSURE), TT_MIN(y->verdict, TT_UNSURE));
    if (!order)
        order = TT_COMPARE(magnitude_of(y), magnitude_of(x));
    return order ? order : tt_entity_compare(summary, x->entity, y->entity);
}

static bool sort_changes(const struct tt_summary *summary, tt_changes *changes)
{
    return tt_sort(changes->items, changes->count, sizeof *changes->items, most_significant_first,
                   summary);
}

bool tt_compare(const struct tt_comparison *comparison, tt_changes *changes)
{
    const struct tt_summary *summary = comparison->summary;
    struct comparer comparer;
    bool ok = comparer_init(&comparer, comparison);
    for (size_t i = 0; ok && i < summary->entities.count; i++)
        if (tt_query_covers(summary, &comparison->query, &summary->entities.items[i]))
            ok = TT_PUSH(changes, measure_change(&comparer, &summary->entities.items[i]));
    if (ok)
        assign_weights(&comparer, changes);
    for (size_t i = 0; ok && i < changes->count; i++)
        test_change(&comparer, &changes->items[i]);
    free(comparer.values);
    return ok && sort_changes(summary, changes);
}

/* Shares are compared when the runs' times cannot be trusted, so then the total is not tested. */
bool tt_compare_overall(struct tt_comparison comparison, struct tt_change *overall)
{
    bool is_tested = !comparison.query.as_share;
    tt_changes changes = {0};
    comparison.query = (struct tt_query){0, TT_ENTITY_TRACE, TT_MEASURE_TOTAL};
    comparison.alpha = TT_ALPHA_OVERALL;
    bool ok = tt_compare(&comparison, &changes) && changes.count; /* every run has a total */
    if (ok)
        *overall = changes.items[0];
    if (!is_tested) {
        overall->low = overall->high = NAN;
        overall->verdict = TT_UNSURE;
    }
    free(changes.items);
    return ok;
}

static bool is_caller_of(const struct tt_entity_key *caller, const struct tt_entity_key *function)
{
    return caller->kind == TT_ENTITY_CALLER && function->kind == TT_ENTITY_FUNCTION &&
           caller->view == function->view && caller->name == function->name &&
           caller->script == function->script && caller->line == function->line;
}

bool tt_compare_callers(const struct tt_comparison *comparison, const struct tt_entity *function,
                        tt_changes *changes)
{
    enum { MAX_CALLERS = 3 };
    const struct tt_summary *summary = comparison->summary;
    struct comparer comparer;
    bool ok = comparer_init(&comparer, comparison);
    for (size_t i = 0; ok && i < summary->entities.count; i++) {
        if (!is_caller_of(&summary->entities.items[i].key, &function->key))
            continue;
        struct tt_change change = measure_change(&comparer, &summary->entities.items[i]);
        ok = !(change.delta > 0) || TT_PUSH(changes, change);
    }
    free(comparer.values);
    ok = ok && sort_changes(summary, changes);
    changes->count = TT_MIN(changes->count, MAX_CALLERS);
    return ok;
}
