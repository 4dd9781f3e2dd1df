/* Checks runs against a budget. */
#ifndef TT_GATE_EVALUATE_H
#define TT_GATE_EVALUATE_H

#include "gate/budget.h"
#include "gate/compare.h"

/* A limit on growth is tested only with this many runs on each side. */
enum { TT_MIN_RUNS = 3 };

enum tt_status { TT_FAIL, TT_WARN, TT_NOT_SURE, TT_SKIP, TT_PASS, TT_STATUSES };

const char *tt_status_name(enum tt_status status);

/* Why a limit could not be applied. */
enum tt_missing {
    TT_MISSING_NOTHING,
    TT_MISSING_EVENTS,    /* a run is empty; this result has no limit */
    TT_MISSING_SELECTION, /* in some run, nothing passes the rule's selection */
    TT_MISSING_MATCH,
    TT_MISSING_VALUE,    /* the runs do not record it */
    TT_MISSING_BASE,     /* the baseline does not */
    TT_MISSING_IN_BASE,  /* the result's entity is new, so it has no percentile to grow from */
    TT_MISSING_BASELINE, /* none was given, and the rule allows that */
};

struct tt_check_result {
    const struct tt_threshold *threshold;
    enum tt_status status;
    enum tt_missing missing;
    size_t run;   /* the run that is empty, or in which nothing is selected */
    double value; /* in the limit's unit; infinite for what is new, and else NAN if anything is
                     missing */
    struct tt_change change; /* only its entity, unless the limit is on growth */
};

typedef TT_VECTOR(struct tt_check_result) tt_check_results;

struct tt_check {
    const struct tt_budget *budget;
    const struct tt_summary *summary;
    struct tt_side base, new;
    double alpha; /* for all the limits of one level */
    bool is_paired;
    bool fails_unsure;
};

/* Whether the result makes the check fail. */
bool tt_check_result_fails(const struct tt_check *check, const struct tt_check_result *result);
bool tt_check_passed(const struct tt_check *check, const tt_check_results *results);

/* A limit on growth as an amount by which this row may grow. */
double tt_allowed_growth(const struct tt_threshold *threshold, const struct tt_change *change);

/* Each limit gets a result for every entity that exceeds it or may do so, or else for the one
 * that could hide the most growth, or else for the one that comes nearest. A new slice or route
 * gets one too. A budget that these runs cannot be checked against is a usage error. `err` must be
 * the one that the rules' patterns report to. */
bool tt_check_evaluate(const struct tt_check *check, tt_check_results *results,
                       struct tt_error *err);

struct tt_query tt_threshold_query(const struct tt_threshold *threshold);

/* How a limit on growth compares the two sides. */
struct tt_comparison tt_check_comparison(const struct tt_check *check,
                                         const struct tt_threshold *threshold);

#endif
