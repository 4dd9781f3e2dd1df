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

/* Thins values into a plot. Of those that lie within a fraction of a pixel, it keeps only the
 * least, the greatest and the last. */
struct tt_plotter {
    struct tt_plot *plot;
    struct tt_interval bounds;
    bool is_open; /* a cluster of such values */
    int64_t start;
    struct tt_plot_point least, greatest, last;
};

/* Empties `plot`. It will start with the value that is in force at the start of `bounds`. */
struct tt_plotter tt_plotter(struct tt_plot *plot, struct tt_interval bounds);

/* Takes points in order of time. This and the next two are false when memory runs out. */
bool tt_plotter_add(struct tt_plotter *plotter, struct tt_plot_point point);
bool tt_plotter_finish(struct tt_plotter *plotter);

/* Plots the selected values of a counter's track. */
bool tt_plot_track(const struct tt_selection *selection, uint32_t track, struct tt_interval bounds,
                   struct tt_plot *plot);

#endif
