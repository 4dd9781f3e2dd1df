/* What changed between two sides of a summary, and whether it is more than noise.
 * trace-tool-diff(1) states the method. */
#ifndef TT_GATE_COMPARE_H
#define TT_GATE_COMPARE_H

#include "gate/estimate.h"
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
    const bool *chosen;  /* by entity, or NULL; it stands in for the view, the kind and the names */
    bool sums_anonymous; /* the anonymous functions of a script are one row */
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
    bool is_paired;    /* the Nth run of each side is one round; the sides are equally long */
};

static inline bool tt_noise_is_judged(const struct tt_comparison *comparison)
{
    return comparison->base.count > 1 && comparison->new.count > 1;
}

/* What the runs show of a row without help from the other rows. */
struct tt_precision {
    struct tt_estimate estimate; /* of a ratio's logarithm */
    double scale;                /* the amount by which the row changes if that ratio is 2 */
};

/* What is not known is NAN. */
struct tt_change {
    const struct tt_entity *entity;
    /* Medians and their difference, which are whole numbers unless they are shares. In a paired
     * test, the delta is the estimate, and `new` follows from it. */
    double base, new, delta;
    double low, high; /* the interval for the change, if it was tested */
    double weight;    /* its part of `alpha`; 0 if it is too small to test */
    enum tt_verdict verdict;

    /* If this is not 0, the row is the sum of that many functions, each too small to test, and
     * `entity` is just one of them. They are those of one package, or with none named all. */
    size_t small_functions;
    struct tt_str package;

    struct tt_precision precision;
    double negligible; /* a change of less than this is no reason to record more runs */
};

typedef TT_VECTOR(struct tt_change) tt_changes;

/* The delta as a fraction of the base. Infinite for what is new. */
static inline double tt_change_growth(const struct tt_change *change)
{
    return change->delta == 0 ? 0 : change->delta / change->base;
}

static inline double tt_change_size(const struct tt_change *change)
{
    return fmax(change->base, change->new);
}

/* Whether `sum` is a row of small functions, and `row` is that of one of them. */
bool tt_change_is_part_of(const struct tt_summary *summary, const struct tt_change *row,
                          const struct tt_change *sum);

/* The smallest growth that these runs can show in a row that has an interval. */
double tt_change_detectable(const struct tt_change *change);

/* Whether a row that has an interval is so noisy that it may have grown by `amount` unseen. */
bool tt_change_could_hide(const struct tt_change *change, double amount);

/* How many more runs than `runs` on each side would show growth by `amount`. 0 if thousands. */
size_t tt_change_runs_needed(const struct tt_change *change, size_t runs, double amount);

/* Fills an empty list: what is slower, then what is faster, then the rest, each with the largest
 * change first. False when memory runs out. */
bool tt_compare(const struct tt_comparison *comparison, tt_changes *changes);

/* Compares the totals of the runs under the first view, given the comparison of the rows. False
 * when memory runs out. */
bool tt_compare_overall(struct tt_comparison comparison, struct tt_change *overall);

/* Fills an empty list with the few callers through which a function grew most; none is tested. */
bool tt_compare_callers(const struct tt_comparison *comparison, const struct tt_entity *function,
                        tt_changes *changes);

#endif
