#include "analyze/chart/counter_plot.h"

#include <math.h>

#include "analyze/label.h"
#include "select/walk.h"

enum { STEPS = 2000 };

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

struct tt_plotter tt_plotter(struct tt_plot *plot, struct tt_interval bounds)
{
    *plot = (struct tt_plot){.min = INFINITY, .max = -INFINITY};
    return (struct tt_plotter){plot, bounds};
}

bool tt_plotter_finish(struct tt_plotter *plotter)
{
    if (!plotter->is_open)
        return true;
    plotter->is_open = false;
    bool rises = plotter->least.ts <= plotter->greatest.ts;
    return add_point(plotter->plot, rises ? plotter->least : plotter->greatest) &&
           add_point(plotter->plot, rises ? plotter->greatest : plotter->least) &&
           add_point(plotter->plot, plotter->last);
}

bool tt_plotter_add(struct tt_plotter *plotter, struct tt_plot_point point)
{
    struct tt_interval bounds = plotter->bounds;
    if (point.ts > bounds.end)
        return true;
    if (point.ts <= bounds.start)
        plotter->is_open = false; /* the values so far were never in force within the bounds */
    else if (tt_subtract(point.ts, plotter->start) >=
                 tt_subtract(bounds.end, bounds.start) / STEPS &&
             !tt_plotter_finish(plotter))
        return false;
    point.ts = TT_MAX(point.ts, bounds.start);
    if (!plotter->is_open)
        *plotter = (struct tt_plotter){plotter->plot, bounds, true, point.ts, point, point};
    if (point.value < plotter->least.value)
        plotter->least = point;
    if (point.value > plotter->greatest.value)
        plotter->greatest = point;
    plotter->last = point;
    return true;
}

bool tt_plot_track(const struct tt_selection *selection, uint32_t track, struct tt_interval bounds,
                   struct tt_plot *plot)
{
    const tt_events *events = &selection->trace->tracks.items[track].events;
    struct tt_plotter plotter = tt_plotter(plot, bounds);
    plot->title = tt_track_title(selection->trace, track);
    bool ok = true;
    for (size_t i = 0; ok && i < events->count; i++) {
        const struct tt_event *event = &events->items[i];
        ok = !is_selected(selection, track, event) ||
             tt_plotter_add(&plotter, (struct tt_plot_point){event->ts, event->value});
    }
    return ok && tt_plotter_finish(&plotter);
}
