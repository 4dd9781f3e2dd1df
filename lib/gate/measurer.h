/* The parts of tt_measure_run(): one for each family, under one view. */
#ifndef TT_GATE_MEASURER_H
#define TT_GATE_MEASURER_H

#include "analyze/frame_tree.h"
#include "gate/summary.h"

struct tt_measurer {
    const struct tt_selection *selection;
    struct tt_summary *summary;
    uint32_t view;
};

/* The place, from 1, of a subject, which is added if it is new; 0 without memory. */
uint32_t tt_measurer_add(const struct tt_measurer *measurer, struct tt_entity seen);

/* The same for the subject that a label stands for. */
uint32_t tt_measurer_index(const struct tt_measurer *measurer, enum tt_entity_kind kind,
                           uint32_t label);

/* The figures of the subject at a place. */
static inline int64_t *tt_measurer_values(const struct tt_measurer *measurer, uint32_t index)
{
    return measurer->summary->entities.items[index - 1].runs.items[0].of;
}

/* Each is false when memory runs out. */
bool tt_measure_functions(const struct tt_measurer *measurer, const struct tt_tree *calls);
bool tt_measure_slices(const struct tt_measurer *measurer);
bool tt_measure_requests(const struct tt_measurer *measurer);
bool tt_measure_trace(const struct tt_measurer *measurer, const struct tt_tree *calls);

#endif
