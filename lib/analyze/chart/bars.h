/* The bars of a flame chart: each selected slice, instant and sampled call of a track. */
#ifndef TT_ANALYZE_CHART_BARS_H
#define TT_ANALYZE_CHART_BARS_H

#include "select/selection.h"

struct tt_bar {
    struct tt_interval interval; /* clipped to the window */
    int64_t total, self;
    /* A bar may stand for several. If one frame has most of their time, that is `frame`, and
     * `lead` is what it has left after each vote against it. */
    int64_t count, longest, lead;
    uint32_t frame, track;
    uint32_t depth; /* among the frames that the selection leaves */
    bool is_instant, is_long_task, unfinished;
};

/* Returns false when memory runs out. */
typedef bool tt_bar_fn(void *context, const struct tt_bar *bar);

/* Visits bars as they end, so children come before their parent, and one depth is in time order.
 * Where --focus or --ignore drops a stack, its bars have a gap. False when memory runs out. */
bool tt_each_bar(const struct tt_selection *selection, uint32_t track, tt_bar_fn *visit,
                 void *context);

#endif
