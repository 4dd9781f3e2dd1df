/* What the steps of tt_measure_run() share. Each returns false when memory runs out. */
#ifndef TT_GATE_MEASURER_H
#define TT_GATE_MEASURER_H

#include "analyze/call_tree.h"
#include "gate/summary.h"

/* Measures one run under one view. An entity's index counts from 1, and 0 means that memory ran
 * out. */
struct tt_measurer {
    const struct tt_selection *selection;
    struct tt_summary *summary;
    uint32_t view;
    bool is_capped;                 /* the second pass, after tt_cap_samples() */
    struct tt_benchmark *benchmark; /* NULL unless its figures are about this view */
};

struct tt_entity tt_entity_of_label(const struct tt_measurer *measurer, enum tt_entity_kind kind,
                                    uint32_t label);

/* If `key` is that of the label's function, and stands for all anonymous functions of its script,
 * changes it to that of this one and returns true. */
bool tt_narrow_to_anonymous(const struct tt_measurer *measurer, uint32_t label,
                            struct tt_entity_key *key);

/* Marks the entity as present in the run, and gives its index. */
uint32_t tt_measurer_add(const struct tt_measurer *measurer, struct tt_entity seen);

/* By measure. */
int64_t *tt_measurer_values(const struct tt_measurer *measurer, uint32_t index);

bool tt_measure_trace(const struct tt_measurer *measurer, const struct tt_tree *calls);
bool tt_measure_functions(const struct tt_measurer *measurer, const struct tt_tree *calls);
bool tt_measure_slices(const struct tt_measurer *measurer);
bool tt_measure_requests(const struct tt_measurer *measurer);

#endif
