/* Decides which awaited slices a nameless end closes.
 *
 * The slices of one request end together, so they wait here as a group. A group whose end another
 * track states takes the ends that come just before that time. Of the others, one that has just
 * begun its last stage ends before the event loop next waits, unless it streams a body; those are
 * served in order. What is left lasts long, as streams and alarms do. If several such could own an
 * end, the file does not say which does, and none of them is given a duration. */
#ifndef TT_RUNTIME_WORKERD_END_MATCHER_H
#define TT_RUNTIME_WORKERD_END_MATCHER_H

#include "base/priority_queue.h"
#include "runtime/workerd/workerd.h"

/* What has a track of its own: a request, an alarm, or some other slice that spans an await. */
struct tt_awaited {
    uint32_t track;
    uint32_t open;       /* how many of its slices are */
    uint32_t outer;      /* how many of those are not stages, and end only when it does */
    int64_t deadline;    /* the end that another track states, or TT_NONE */
    int64_t context_end; /* stands in for an end that cannot be told; or TT_NONE */
    bool is_request;
    bool has_implied_end; /* one more slice is open, which ends with the next's end */
};

enum tt_expected_end {
    TT_ENDS_STAGES, /* its stages end soon, and another follows */
    TT_ENDS_SOON,   /* it is in its last stage */
    TT_ENDS_SOMETIME,
    TT_ENDS_WITH_SERVER,
};

/* Set `trace` and zero the rest. Indexes count from 1. */
struct tt_end_matcher {
    struct tt_trace *trace;
    TT_VECTOR(struct tt_awaited) awaited;
    TT_VECTOR(struct tt_end_group) groups;

    tt_priority_queue stated; /* by deadline */
    tt_ids recent;            /* oldest first, from `first_recent` on */
    size_t first_recent;
    tt_ids lasting, server;
    size_t lasting_ends; /* how many ends those in `lasting` need in all */
    tt_ids guessed;      /* closed without a deadline, in order */

    uint32_t closing;                         /* the group that has had some of its ends */
    uint32_t last_before_wait, last_in_doubt; /* of the groups that had been added by then */
    int64_t stray_ends, unknown_ends;
};

static inline struct tt_awaited *tt_awaited_at(const struct tt_end_matcher *matcher, uint32_t index)
{
    return &matcher->awaited.items[index - 1];
}

void tt_end_matcher_expect(struct tt_end_matcher *matcher, uint32_t awaited,
                           enum tt_expected_end when, int64_t ts);

/* Takes an end that no slice on the thread's stack can own. `left` counts it and the events after.
 */
void tt_end_matcher_end(struct tt_end_matcher *matcher, const struct tt_event *end, size_t left);

/* Says that the run of ends is over, since something has begun: a stage of `awaited`, if not 0. */
void tt_end_matcher_interrupt(struct tt_end_matcher *matcher, uint32_t awaited);

/* Says that the event loop has waited, so that what is still open will last. */
void tt_end_matcher_wait(struct tt_end_matcher *matcher);

/* Ends what is stated to end by `ts` and forgets the rest, at a gap or at the end of the trace. */
void tt_end_matcher_reset(struct tt_end_matcher *matcher, int64_t ts);

void tt_end_matcher_release(struct tt_end_matcher *matcher);

#endif
