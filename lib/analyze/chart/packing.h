/* Async tracks come by the thousand and are mostly empty, so they share lanes: one for the user
 * timings, and one for each category of a process. An outermost bar and those under it stay
 * together, in the topmost rows that are free. */
#ifndef TT_ANALYZE_CHART_PACKING_H
#define TT_ANALYZE_CHART_PACKING_H

#include "analyze/chart/lanes.h"
#include "base/map.h"

/* Set `trace` and `rows`, and zero the rest. */
struct tt_packing {
    struct tt_trace *trace;
    size_t rows; /* outermost bars that would start lower are crowded into one last row */
    tt_bars bars;
    TT_VECTOR(struct tt_block) blocks;
    struct tt_map groups; /* numbered from 1, as they are met */
};

/* Takes bars in the order of tt_each_bar(). This and the next are false when memory runs out. */
bool tt_packing_add(struct tt_packing *packing, const struct tt_bar *bar);

/* Appends the lanes. */
bool tt_packing_finish(struct tt_packing *packing, struct tt_lanes *lanes);

void tt_packing_release(struct tt_packing *packing);

#endif
