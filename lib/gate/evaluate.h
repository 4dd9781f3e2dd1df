/* Holds runs to a budget. */
#ifndef TT_GATE_EVALUATE_H
#define TT_GATE_EVALUATE_H

#include "gate/budget.h"
#include "gate/compare.h"

enum tt_status { TT_FAIL, TT_WARN, TT_NOT_SURE, TT_SKIP, TT_PASS, TT_STATUSES };

const char *tt_status_name(enum tt_status status);

/* Why a limit could not be applied. */
enum tt_lack {
    TT_LACKS_NOTHING,
    TT_LACKS_EVENTS,    /* a run is empty; this outcome has no limit */
    TT_LACKS_SELECTION, /* in some run, nothing passes the rule's selection */
    TT_LACKS_MATCH,
    TT_LACKS_FIGURE, /* the runs do not record it */
    TT_LACKS_BASE,   /* the baseline does not */
};

struct tt_outcome {
    const struct tt_limit *limit;
    enum tt_status status;
    enum tt_lack lack;
    size_t run;              /* that lacks events or a selection */
    double value;            /* in the limit's unit; NAN if anything is lacking */
    struct tt_change change; /* only its subject, unless the limit is on growth */
};

typedef TT_VECTOR(struct tt_outcome) tt_outcomes;

size_t tt_outcomes_count(const tt_outcomes *outcomes, enum tt_status status);

struct tt_trial {
    const struct tt_budget *budget;
    const struct tt_summary *summary;
    struct tt_side base, new;
};

/* Each limit gets an outcome for every subject that breaks it or may do so, or else for the one
 * that comes nearest. A budget that these runs cannot be held to is a usage error. `err` must be
 * the one that the rules' patterns report to. */
bool tt_judge(const struct tt_trial *trial, tt_outcomes *outcomes, struct tt_error *err);

struct tt_question tt_limit_question(const struct tt_limit *limit);

/* How a limit on growth compares the two sides. */
struct tt_comparison tt_trial_comparison(const struct tt_trial *trial,
                                         const struct tt_limit *limit);

#endif
