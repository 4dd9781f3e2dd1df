#include "gate/compare.h"

#include "base/sort.h"
#include "gate/caller_name.h"
#include "gate/mangled.h"
#include "gate/verdict.h"
#include "runtime/classify.h"

/* The chance of ruling out growth that is there. */
#define ALPHA_OF_HIDING 0.01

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
    enum tt_entity_kind kind =
        query->sums_anonymous ? entity->key.kind : tt_entity_row_kind(entity);
    return entity->key.view == query->view && kind == query->kind &&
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

double tt_change_detectable(const struct tt_change *change)
{
    return change->precision.scale * expm1(change->precision.estimate.below);
}

/* To rule out growth in every row is one claim, which needs no correction for their number. */
bool tt_change_could_hide(const struct tt_change *change, double amount)
{
    const struct tt_welch *welch = &change->precision.estimate.welch;
    if (!(tt_change_detectable(change) > amount))
        return false;
    double high =
        welch->difference + welch->error * tt_student_critical(2 * ALPHA_OF_HIDING, welch->df);
    return change->precision.scale * expm1(high) > fmax(amount, change->negligible);
}

size_t tt_change_runs_needed(const struct tt_change *change, size_t runs, double amount)
{
    enum { MAX_MORE = 1000 };
    double margin = log1p(amount / change->precision.scale);
    for (size_t more = 1; more <= MAX_MORE; more += 1 + more / 20)
        if (tt_estimate_below_with(change->precision.estimate, 1 + (double)more / (double)runs) <=
            margin)
            return more;
    return 0;
}

/* `values` has room for both sides. */
static struct tt_change measure_change(const struct tt_comparison *how, struct tt_members members,
                                       double *values)
{
    struct tt_medians medians = tt_series_medians(how, members, false, values);
    struct tt_change change = {members.items[0], medians.base, medians.new,
                               .low = NAN,       .high = NAN,  .verdict = TT_UNSURE};
    if (!how->query.as_share) {
        change.base = round(change.base);
        change.new = round(change.new);
    }
    change.delta = change.new - change.base;
    return change;
}

struct comparer {
    const struct tt_comparison *comparison;
    struct tt_tester tester;
    tt_changes *changes;
    double min_size, max_weight, negligible;
    TT_VECTOR(const struct tt_entity *) small; /* the functions under `min_size`, by package */
    TT_VECTOR(struct tt_members) groups;       /* of those, for the last rows of `changes` */
};

static double median_total(const struct comparer *comparer)
{
    const struct tt_comparison *how = comparer->comparison;
    double *totals = comparer->tester.values;
    for (size_t i = 0; i < how->base.count; i++)
        totals[i] = (double)tt_summary_total(how->summary, how->query.view, how->base.first + i);
    return tt_median(totals, how->base.count);
}

/* Each function that is tested costs the others some power, so those under 1% of the run are not
 * tested alone. The largest always are, or a rule for one small function could never fail. */
static void choose_sizes(struct comparer *comparer)
{
    double whole = comparer->comparison->query.as_share ? 1 : median_total(comparer);
    double largest = 0, sum = 0;
    for (size_t i = 0; i < comparer->changes->count; i++) {
        largest = fmax(largest, tt_change_size(&comparer->changes->items[i]));
        sum += fmax(comparer->changes->items[i].base, 0);
    }
    comparer->min_size = fmin(whole / 100, largest / 10);
    comparer->max_weight = whole > 0 ? whole / 10 : INFINITY;
    comparer->negligible = fmin(whole, sum) / 100;
}

static struct tt_str package_of(const struct tt_summary *summary, const struct tt_entity *function)
{
    struct tt_str script = tt_summary_text(summary, function->key.script);
    return script.len ? tt_package_of(script).name : tt_str_of("(native)");
}

bool tt_change_is_part_of(const struct tt_summary *summary, const struct tt_change *row,
                          const struct tt_change *sum)
{
    return sum->small_functions && !row->small_functions && row->weight == 0 &&
           (!sum->package.len || tt_str_equal(sum->package, package_of(summary, row->entity)));
}

static int by_package(const void *a, const void *b, const void *summary)
{
    return tt_str_compare(package_of(summary, *(const struct tt_entity *const *)a),
                          package_of(summary, *(const struct tt_entity *const *)b));
}

static bool add_group(struct comparer *comparer, struct tt_members members, struct tt_str package)
{
    if (members.count < 2)
        return true;
    struct tt_change change =
        measure_change(comparer->comparison, members, comparer->tester.values);
    change.small_functions = members.count;
    change.package = package;
    return !(tt_change_size(&change) >= comparer->min_size) || tt_change_size(&change) == 0 ||
           (TT_PUSH(&comparer->groups, members) && TT_PUSH(comparer->changes, change));
}

static bool add_small_functions(struct comparer *comparer)
{
    const struct tt_summary *summary = comparer->comparison->summary;
    for (size_t i = 0; i < comparer->changes->count; i++) {
        const struct tt_change *change = &comparer->changes->items[i];
        if (tt_change_size(change) < comparer->min_size &&
            !TT_PUSH(&comparer->small, change->entity))
            return false;
    }
    const struct tt_entity **small = comparer->small.items;
    size_t count = comparer->small.count;
    bool ok = tt_sort(small, count, sizeof *small, by_package, summary);
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && !by_package(&small[first], &small[end], summary))
            end++;
        ok = end - first == count ||
             add_group(comparer, (struct tt_members){small + first, end - first},
                       package_of(summary, small[first]));
    }
    return ok && add_group(comparer, (struct tt_members){small, count}, tt_str_of(""));
}

/* Bonferroni's correction, weighted: a function gets a part of alpha in proportion to its time, so
 * the test is most sensitive where a change costs most. Beyond a tenth of the run it has enough
 * samples to need no more. A small function is in two groups, which get half each. A short slice
 * may matter as much as a long one. */
static void assign_weights(const struct comparer *comparer)
{
    bool by_size = comparer->comparison->query.kind == TT_ENTITY_FUNCTION;
    tt_changes *changes = comparer->changes;
    double sum = 0;
    for (size_t i = 0; i < changes->count; i++) {
        struct tt_change *change = &changes->items[i];
        if (!isnan(change->delta) && tt_change_size(change) >= comparer->min_size)
            change->weight =
                by_size ? fmin((change->base + change->new) / 2, comparer->max_weight) : 1;
        change->weight /= change->small_functions ? 2 : 1;
        sum += change->weight;
    }
    for (size_t i = 0; sum > 0 && i < changes->count; i++)
        changes->items[i].weight /= sum;
}

static void test_changes(struct comparer *comparer)
{
    size_t singles = comparer->changes->count - comparer->groups.count;
    for (size_t i = 0; i < comparer->changes->count; i++) {
        struct tt_change *change = &comparer->changes->items[i];
        struct tt_members members = i < singles ? (struct tt_members){&change->entity, 1}
                                                : comparer->groups.items[i - singles];
        change->negligible = comparer->negligible;
        if (change->weight > 0)
            tt_test_change(&comparer->tester, members, change);
    }
}

static double magnitude_of(const struct tt_change *change)
{
    return isnan(change->delta) ? fmax(tt_change_size(change), 0) : fabs(change->delta);
}

static int most_significant_first(const void *a, const void *b, const void *summary)
{
    const struct tt_change *x = a, *y = b;
    int order = TT_COMPARE(TT_MIN(x->verdict, TT_UNSURE), TT_MIN(y->verdict, TT_UNSURE));
    if (!order)
        order = TT_COMPARE(magnitude_of(y), magnitude_of(x));
    if (!order)
        order = TT_COMPARE(x->small_functions, y->small_functions);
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
    struct comparer comparer = {comparison, .changes = changes};
    bool ok = tt_tester_init(&comparer.tester, comparison);
    for (size_t i = 0; ok && i < summary->entities.count; i++) {
        const struct tt_entity *entity = &summary->entities.items[i];
        if (tt_query_covers(summary, &comparison->query, entity) &&
            !tt_base_cannot_have(summary, comparison->base, entity) &&
            (tt_entity_is_present(entity, comparison->base) ||
             tt_entity_is_present(entity, comparison->new)))
            ok = TT_PUSH(changes, measure_change(comparison, (struct tt_members){&entity, 1},
                                                 comparer.tester.values));
    }
    if (ok && comparison->query.kind == TT_ENTITY_FUNCTION) {
        choose_sizes(&comparer);
        ok = add_small_functions(&comparer);
    }
    if (ok) {
        assign_weights(&comparer);
        test_changes(&comparer);
    }
    tt_tester_release(&comparer.tester);
    free(comparer.small.items);
    free(comparer.groups.items);
    return ok && sort_changes(summary, changes);
}

/* Shares are compared when the runs' times cannot be trusted, so then the total is not tested. Nor
 * is one of 0, which means that nothing was selected. */
bool tt_compare_overall(struct tt_comparison comparison, struct tt_change *overall)
{
    bool is_tested = !comparison.query.as_share;
    tt_changes changes = {0};
    comparison.query = (struct tt_query){0, TT_ENTITY_TRACE, TT_MEASURE_TOTAL};
    comparison.alpha *= TT_ALPHA_OVERALL / TT_ALPHA_OF_ROWS;
    bool ok = tt_compare(&comparison, &changes) && changes.count; /* every run has a total */
    if (ok)
        *overall = changes.items[0];
    if (!is_tested || (ok && tt_change_size(overall) == 0)) {
        overall->low = overall->high = NAN;
        overall->verdict = TT_UNSURE;
    }
    free(changes.items);
    return ok;
}

static bool is_caller_of(const struct tt_entity_key *caller, const struct tt_entity_key *function)
{
    struct tt_entity_key wanted = tt_caller_key(*function, caller->caller);
    return tt_entity_kind_is_of_function(function->kind) &&
           memcmp(caller, &wanted, sizeof wanted) == 0;
}

/* An older baseline file has all of a function's anonymous callers under one name. */
static bool has_only_bare_callers(const struct tt_summary *summary,
                                  const struct tt_entity *function, struct tt_side side)
{
    bool has[TT_CALLER_BARE + 1] = {0};
    for (size_t i = 0; i < summary->entities.count; i++) {
        const struct tt_entity *entity = &summary->entities.items[i];
        if (is_caller_of(&entity->key, &function->key) && tt_entity_is_present(entity, side))
            has[tt_caller_naming(summary, entity->key.caller)] = true;
    }
    return has[TT_CALLER_BARE] && !has[TT_CALLER_DESCRIBED];
}

bool tt_compare_callers(const struct tt_comparison *comparison, const struct tt_entity *function,
                        tt_changes *changes)
{
    enum { MAX_CALLERS = 3 };
    const struct tt_summary *summary = comparison->summary;
    double *values = tt_allocate(comparison->base.count + comparison->new.count, sizeof *values);
    bool is_bare = has_only_bare_callers(summary, function, comparison->base) ||
                   has_only_bare_callers(summary, function, comparison->new);
    enum tt_caller_naming unwanted = is_bare ? TT_CALLER_DESCRIBED : TT_CALLER_BARE;
    bool ok = values != NULL;
    for (size_t i = 0; ok && i < summary->entities.count; i++) {
        const struct tt_entity *entity = &summary->entities.items[i];
        if (!is_caller_of(&entity->key, &function->key) ||
            tt_caller_naming(summary, entity->key.caller) == unwanted)
            continue;
        struct tt_change change =
            measure_change(comparison, (struct tt_members){&entity, 1}, values);
        ok = !(change.delta > 0) || TT_PUSH(changes, change);
    }
    free(values);
    ok = ok && sort_changes(summary, changes);
    changes->count = TT_MIN(changes->count, MAX_CALLERS);
    return ok;
}
