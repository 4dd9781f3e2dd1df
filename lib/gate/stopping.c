#include "gate/stopping.h"

#include "gate/request_rows.h"

enum { EARLY_ALPHA_DIVISOR = 20 };

struct tally {
    size_t found, unsure;
    size_t decisive; /* findings that no further round could outweigh */
};

static void count_change(struct tally *tally, const struct tt_change *change, double min_change)
{
    if (change->verdict <= TT_FASTER)
        tally->found++;
    else
        tally->unsure += tt_change_could_hide(change, min_change * change->base);
}

static bool tally_comparison(struct tt_comparison how, struct tally *tally)
{
    struct tt_request_rows rows = {0};
    tt_changes changes = {0};
    struct tt_change overall;
    bool ok = tt_compare_overall(how, &overall);
    if (ok && how.query.kind == TT_ENTITY_REQUEST && !how.query.chosen) {
        ok = tt_choose_rows_to_compare(how.summary, how.query.view, how.base, &rows);
        how.query.chosen = rows.chosen;
    }
    ok = ok && tt_compare(&how, &changes) && TT_PUSH(&changes, overall);
    for (size_t i = 0; ok && i < changes.count; i++)
        count_change(tally, &changes.items[i], how.min_change);
    free(changes.items);
    free(rows.chosen);
    return ok;
}

bool tt_comparison_is_settled(const struct tt_comparison *comparison, bool *is_settled)
{
    struct tally usual = {0}, strict = {0};
    struct tt_comparison early = *comparison;
    early.alpha /= EARLY_ALPHA_DIVISOR;
    *is_settled = false;
    if (comparison->new.count < TT_MIN_ROUNDS)
        return true;
    if (!tally_comparison(*comparison, &usual) ||
        (usual.found && !usual.unsure && !tally_comparison(early, &strict)))
        return false;
    *is_settled = !usual.unsure && strict.found >= usual.found;
    return true;
}

static bool tally_check(const struct tt_check *check, struct tally *tally, struct tt_error *err)
{
    tt_check_results results = {0};
    bool ok = tt_check_evaluate(check, &results, err);
    for (size_t i = 0; ok && i < results.count; i++) {
        const struct tt_check_result *result = &results.items[i];
        if (result->missing || !result->threshold->is_growth)
            continue;
        tally->found += result->status <= TT_WARN;
        tally->decisive += result->status == TT_FAIL;
        tally->unsure += result->status == TT_NOT_SURE;
    }
    free(results.items);
    return ok;
}

bool tt_check_is_settled(const struct tt_check *check, bool *is_settled, struct tt_error *err)
{
    struct tally usual = {0}, strict = {0};
    struct tt_check early = *check;
    early.alpha /= EARLY_ALPHA_DIVISOR;
    *is_settled = false;
    if (check->new.count < TT_MIN_ROUNDS)
        return true;
    if (!tally_check(check, &usual, err) || (usual.found && !tally_check(&early, &strict, err)))
        return false;
    *is_settled =
        usual.decisive ? strict.decisive > 0 : !usual.unsure && strict.found >= usual.found;
    return true;
}
