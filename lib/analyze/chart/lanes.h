/* Rows of bars, kept to a number that a picture can hold by merging the smallest. */
#ifndef TT_ANALYZE_CHART_LANES_H
#define TT_ANALYZE_CHART_LANES_H

#include "base/map.h"
#include "model/trace.h"

/* A selected slice, instant or sampled call. */
struct tt_bar {
    struct tt_interval interval; /* within the window */
    struct tt_interval whole;    /* reaches beyond that, where the window has clipped a slice */
    int64_t total, self;
    /* A bar may stand for several. If one frame has most of their time, that is `frame`, and
     * `lead` is what it has left after each vote against it. */
    int64_t count, longest, lead;
    uint32_t frame, track;
    uint32_t depth; /* among the frames that the selection leaves */
    bool is_instant, is_long_task, unfinished;
    bool is_resumed; /* a filter has cut it off from an earlier piece of its slice */
};

typedef TT_VECTOR(struct tt_bar) tt_bars;

enum tt_lane_type { TT_LANE_USER_TIMINGS, TT_LANE_THREAD, TT_LANE_ASYNC };

struct tt_lane {
    enum tt_lane_type type;
    uint32_t title;          /* a string id */
    TT_VECTOR(tt_bars) rows; /* top first, each in time order */

    /* Of a thread. */
    uint32_t thread;
    bool is_main;
    int64_t busy, long_tasks;

    /* Of the others. */
    uint32_t category; /* a string */
    int64_t crowded;   /* how many outermost bars found no room, and share the last row */
};

/* Set `budget` and `max_resolution`, and zero the rest. */
struct tt_lanes {
    size_t budget;          /* of bars, not counting the first of each row */
    int64_t max_resolution; /* the resolution grows no further, even if the budget is passed */

    TT_VECTOR(struct tt_lane) all;
    size_t spent;
    int64_t resolution; /* shorter bars merge, if they lie closer than this */
};

/* Appends `bar` to a row, in which no bar starts later. It merges with one that it overlaps. False
 * when memory runs out. */
bool tt_lanes_add(struct tt_lanes *lanes, size_t lane, size_t row, const struct tt_bar *bar);

/* Drops the bars that end before `ts`, and clips those that cross it. */
void tt_lanes_start_at(struct tt_lanes *lanes, int64_t ts);

/* Frees the rows of a lane. */
void tt_lanes_clear(struct tt_lanes *lanes, size_t lane);

/* Removes the lanes that have no rows. */
void tt_lanes_remove_empty(struct tt_lanes *lanes);

void tt_lanes_release(struct tt_lanes *lanes);

/* Async tracks come by the thousand and are mostly empty, so they share lanes: one for the user
 * timings, and one for each category of a process. An outermost bar and those under it stay
 * together, in the topmost rows that are free. */
/* Set `trace` and `rows`, and zero the rest. */
struct tt_packing {
    struct tt_trace *trace;
    size_t rows; /* outermost bars that would start lower are crowded into one last row */
    tt_bars bars;
    TT_VECTOR(struct tt_block) blocks;
    struct tt_map groups; /* numbered from 1, as they are met */
};

/* Takes each outermost bar after those under it. This and the next are false when memory runs out.
 */
bool tt_packing_add(struct tt_packing *packing, const struct tt_bar *bar);

/* Appends the lanes. */
bool tt_packing_finish(struct tt_packing *packing, struct tt_lanes *lanes);

void tt_packing_release(struct tt_packing *packing);

#endif
