/* A counter's values, thinned to what a small plot can show. */
#ifndef TT_ANALYZE_CHART_COUNTER_PLOT_H
#define TT_ANALYZE_CHART_COUNTER_PLOT_H

#include "select/selection.h"

/* A value holds until the next. */
struct tt_plot_point {
    int64_t ts;
    double value;
};

/* free(points.items) releases it. */
struct tt_plot {
    uint32_t title; /* a string id */
    TT_VECTOR(struct tt_plot_point) points;
    double min, max;
};

/* Plots the selected values of a counter's track within `span`, starting with the one in force. Of
 * those that lie within `grain` of each other, only the least, the greatest and the last are kept.
 * False when memory runs out. */
bool tt_plot_track(const struct tt_selection *selection, uint32_t track,
                   struct tt_interval interval, int64_t resolution, struct tt_plot *plot);

#endif
