/* A stretch of time, or several: what --since, --until and --during leave of a trace. */
#ifndef TT_SELECT_WINDOW_H
#define TT_SELECT_WINDOW_H

#include "model/trace.h"

struct tt_window_part {
    struct tt_interval interval;
    int64_t before; /* the length of all earlier parts */
};

/* A zeroed window lets all time through. */
struct tt_window {
    bool is_set;
    TT_VECTOR(struct tt_window_part) parts; /* in order and apart, once it is closed */
};

/* Intervals may come in any order and overlap. False when memory runs out. */
bool tt_window_add(struct tt_window *window, struct tt_interval interval);

/* Makes the window the intervals added so far, within `bounds`. False when memory runs out. */
bool tt_window_close(struct tt_window *window, struct tt_interval bounds);

/* How much of the window lies before `ts`. */
int64_t tt_window_before(const struct tt_window *window, int64_t ts);

/* How much of `interval` lies in the window. */
TT_INLINE int64_t tt_window_overlap(const struct tt_window *window, struct tt_interval interval)
{
    if (!window->is_set)
        return tt_subtract(interval.end, interval.start);
    return tt_window_before(window, interval.end) - tt_window_before(window, interval.start);
}

/* Whether any of `interval` does. An empty one stands for the time at its start. */
TT_INLINE bool tt_window_touches(const struct tt_window *window, struct tt_interval interval)
{
    int64_t next = tt_add(interval.start, 1);
    return !window->is_set ||
           tt_window_overlap(window,
                             (struct tt_interval){interval.start, TT_MAX(interval.end, next)}) > 0;
}

static inline bool tt_window_holds(const struct tt_window *window, int64_t ts)
{
    return tt_window_touches(window, (struct tt_interval){ts, ts});
}

/* The first unbroken part of `interval` in the window. If there is none, it is empty and lies at
 * the interval's end. */
struct tt_interval tt_window_first_part(const struct tt_window *window,
                                        struct tt_interval interval);

/* From the first to the last instant of `interval` that lies in the window, which it must touch. */
struct tt_interval tt_window_clip(const struct tt_window *window, struct tt_interval interval);

void tt_window_release(struct tt_window *window);

#endif
