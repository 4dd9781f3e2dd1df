/* What changed between two sides of a summary, and whether it is more than noise.
 * trace-tool-diff(1) states the method. */
#ifndef TT_GATE_COMPARE_H
#define TT_GATE_COMPARE_H

#include "gate/summary.h"

/* The chance of any false verdict when nothing changed: among all rows, and for the whole run. */
#define TT_ALPHA_OF_ROWS 0.012
#define TT_ALPHA_OVERALL 0.003

#define TT_DEFAULT_MIN_CHANGE 0.05

enum tt_verdict { TT_SLOWER, TT_FASTER, TT_UNSURE, TT_SAME };

const char *tt_verdict_name(enum tt_verdict verdict);

/* Which value of which entities. */
struct tt_query {
    uint32_t view;
    enum tt_entity_kind kind;
    enum tt_measure measure;
    bool as_share;                  /* of the run's total */
    const struct tt_pattern *names; /* NULL for all */
    const bool *chosen; /* by entity, or NULL; it stands in for the view, the kind and the names */
};

bool tt_query_covers(const struct tt_summary *summary, const struct tt_query *query,
                     const struct tt_entity *entity);

/* Fills `values` from those of a side's runs that have the value, and returns how many. */
size_t tt_query_values(const struct tt_summary *summary, const struct tt_query *query,
                       const struct tt_entity *entity, struct tt_side side, double *values);

struct tt_comparison {
    const struct tt_summary *summary;
    struct tt_side base, new;
    struct tt_query query;
    double alpha;
    double min_change; /* as a fraction of the base: a smaller change is ignored */
};

/* What is not known is NAN. */
struct tt_change {
    const struct tt_entity *entity;
    double base, new, delta; /* medians, and their difference; whole numbers unless shares */
    double low, high;        /* the interval for the difference of the means, if it was tested */
    double weight;           /* its part of `alpha`; 0 if it is too small to test */
    enum tt_verdict verdict;
};

typedef TT_VECTOR(struct tt_change) tt_changes;

/* The delta as a fraction of the base. Infinite for what is new. */
static inline double tt_change_growth(const struct tt_change *change)
{
    return change->delta == 0 ? 0 : change->delta / change->base;
}

/* Fills an empty list: what is slower, then what is faster, then the rest, each with the largest
 * change first. False when memory runs out. */
bool tt_compare(const struct tt_comparison *comparison, tt_changes *changes);

/* Compares the totals of the runs under the first view. False when memory runs out. */
bool tt_compare_overall(struct tt_comparison comparison, struct tt_change *overall);

/* Fills an empty list with the few callers through which a function grew most; none is tested. */
bool tt_compare_callers(const struct tt_comparison *comparison, const struct tt_entity *function,
                        tt_changes *changes);

#endif
