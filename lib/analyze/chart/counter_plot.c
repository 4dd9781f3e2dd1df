#include "analyze/chart/counter_plot.h"

#include <math.h>

#include "analyze/label.h"
#include "select/walk.h"

/* Values that lie close together. */
struct cluster {
    bool is_open;
    int64_t start;
    struct tt_plot_point least, greatest, last;
};

static bool is_selected(const struct tt_selection *selection, uint32_t track,
                        const struct tt_event *event)
{
    return event->type == TT_COUNTER && isfinite(event->value) &&
           tt_selection_shows(selection, track, event);
}

static bool add_point(struct tt_plot *plot, struct tt_plot_point point)
{
    plot->min = fmin(plot->min, point.value);
    plot->max = fmax(plot->max, point.value);
    return (plot->points.count && TT_LAST(&plot->points).value == point.value) ||
           TT_PUSH(&plot->points, point);
}

static bool close_cluster(struct tt_plot *plot, struct cluster *cluster)
{
    if (!cluster->is_open)
        return true;
    cluster->is_open = false;
    bool rises = cluster->least.ts <= cluster->greatest.ts;
    return add_point(plot, rises ? cluster->least : cluster->greatest) &&
           add_point(plot, rises ? cluster->greatest : cluster->least) &&
           add_point(plot, cluster->last);
}

static void join_cluster(struct cluster *cluster, struct tt_plot_point point)
{
    if (!cluster->is_open)
        *cluster = (struct cluster){true, point.ts, point, point};
    if (point.value < cluster->least.value)
        cluster->least = point;
    if (point.value > cluster->greatest.value)
        cluster->greatest = point;
    cluster->last = point;
}

bool tt_plot_track(const struct tt_selection *selection, uint32_t track,
                   struct tt_interval interval, int64_t resolution, struct tt_plot *plot)
{
    const tt_events *events = &selection->trace->tracks.items[track].events;
    struct cluster cluster = {0};
    *plot = (struct tt_plot){tt_track_title(selection->trace, track), {0}, INFINITY, -INFINITY};
    for (size_t i = 0; i < events->count && events->items[i].ts <= interval.end; i++) {
        const struct tt_event *event = &events->items[i];
        if (!is_selected(selection, track, event))
            continue;
        if (event->ts <= interval.start)
            cluster.is_open = false; /* the values so far were never in force within the span */
        else if (tt_subtract(event->ts, cluster.start) >= resolution &&
                 !close_cluster(plot, &cluster))
            return false;
        join_cluster(&cluster,
                     (struct tt_plot_point){TT_MAX(event->ts, interval.start), event->value});
    }
    return close_cluster(plot, &cluster);
}
