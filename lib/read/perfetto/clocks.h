/* Perfetto's clocks. A snapshot reads several at the same time, which links them; a time reaches
 * the trace's clock along the shortest chain of links, each adding the offset last seen. */
#ifndef TT_READ_PERFETTO_CLOCKS_H
#define TT_READ_PERFETTO_CLOCKS_H

#include "base/map.h"
#include "model/trace.h"

enum {
    TT_CLOCK_MONOTONIC = 3,
    TT_CLOCK_BOOTTIME = 6,
    TT_CLOCK_FIRST_SCOPED = 64,
    TT_CLOCK_LAST_SCOPED = 127
};

struct tt_clock {
    uint32_t id;
    bool is_incremental;
    int64_t unit_ns;
    int64_t now_ns; /* of an incremental clock */

    uint32_t first_link;
    uint32_t hops;  /* to the trace's clock */
    uint32_t route; /* the link to take there */

    /* Until the next snapshot, times from `since_ns` on need just `offset_ns`. */
    uint64_t snapshots;
    int64_t since_ns, offset_ns;
    /* Nothing overflows for a timestamp below the limit, up to `room_ns` after `since_ns`. */
    uint64_t timestamp_limit, room_ns;
};

/* Set `trace` and zero the rest. Clocks are referred to by their index, from 1. */
struct tt_clocks {
    struct tt_trace *trace;
    uint32_t trace_clock_id; /* 0 means BOOTTIME */
    bool routed;             /* a time has been converted, so the trace's clock is settled */
    uint64_t snapshots;
    TT_VECTOR(struct tt_clock) clocks;
    TT_VECTOR(struct tt_clock_link) links;
    struct tt_map clock_indexes, link_indexes;
};

struct tt_clock_reading {
    uint32_t clock;
    int64_t ns;
};

static inline uint32_t tt_clocks_trace_id(const struct tt_clocks *clocks)
{
    return clocks->trace_clock_id ? clocks->trace_clock_id : TT_CLOCK_BOOTTIME;
}

/* Finds or adds a clock. A scoped id is private to its sequence. 0 when memory runs out. */
uint32_t tt_clocks_find(struct tt_clocks *clocks, uint32_t machine, uint32_t sequence, uint32_t id);

/* Says that the readings were taken at the same time. */
void tt_clocks_link(struct tt_clocks *clocks, const struct tt_clock_reading *readings,
                    size_t count);

/* Nanoseconds on `clock` for a packet's timestamp, which moves an incremental clock on. */
static inline int64_t tt_clock_advance(struct tt_clock *clock, uint64_t timestamp)
{
    int64_t ns = tt_multiply((int64_t)timestamp, clock->unit_ns);
    return clock->is_incremental ? (clock->now_ns = tt_add(clock->now_ns, ns)) : ns;
}

bool tt_clocks_convert_slowly(struct tt_clocks *clocks, uint32_t clock, int64_t *ns);

/* Puts `ns` on the trace's clock. False, leaving it as it is, if no links lead there yet. */
static inline bool tt_clocks_convert(struct tt_clocks *clocks, uint32_t clock, int64_t *ns)
{
    const struct tt_clock *from = &clocks->clocks.items[clock];
    if (__builtin_expect(from->snapshots != clocks->snapshots || *ns < from->since_ns, 0))
        return tt_clocks_convert_slowly(clocks, clock, ns);
    *ns = tt_add(*ns, from->offset_ns);
    return true;
}

/* Advances the clock and converts its time at once, in the usual case. False, having changed
 * nothing, in any other. */
TT_INLINE bool tt_clock_read(const struct tt_clocks *clocks, struct tt_clock *clock,
                             uint64_t timestamp, int64_t *ts)
{
    if (clock->snapshots != clocks->snapshots || timestamp >= clock->timestamp_limit)
        return false;
    uint64_t ns = timestamp * (uint64_t)clock->unit_ns;
    if (clock->is_incremental)
        ns += (uint64_t)clock->now_ns;
    if (ns - (uint64_t)clock->since_ns >= clock->room_ns)
        return false;
    clock->now_ns = (int64_t)ns;
    *ts = clock->now_ns + clock->offset_ns;
    return true;
}

void tt_clocks_release(struct tt_clocks *clocks);

#endif
