#include "read/perfetto/clocks.h"

#define UNREACHABLE UINT32_MAX

/* Each event may have to go the whole route. Real ones take two or three hops. */
enum { MOST_HOPS = 16 };

struct offset {
    int64_t since_ns, add_ns;
};

/* Links come in pairs, so the way back from link N is link N ^ 1. Links 0 and 1 are blank. */
struct tt_clock_link {
    uint32_t to, next;
    TT_VECTOR(struct offset) offsets; /* by time */
};

uint32_t tt_clocks_find(struct tt_clocks *clocks, uint32_t machine, uint32_t sequence, uint32_t id)
{
    bool scoped = id >= TT_CLOCK_FIRST_SCOPED && id <= TT_CLOCK_LAST_SCOPED;
    struct tt_key key = {machine, scoped ? sequence : 0, id};
    uint32_t index = tt_map_get(&clocks->clock_indexes, key);
    if (index)
        return index;
    bool arrived = clocks->routed && id == tt_clocks_trace_id(clocks);
    struct tt_clock clock = {
        .id = id, .unit_ns = 1, .snapshots = UINT64_MAX, .hops = arrived ? 0 : UNREACHABLE};
    bool ok = TT_EXTEND(&clocks->clocks, 1) && TT_PUSH(&clocks->clocks, clock) &&
              tt_map_put(&clocks->clock_indexes, key, (uint32_t)clocks->clocks.count - 1);
    return tt_trace_allocated(clocks->trace, ok) ? (uint32_t)clocks->clocks.count - 1 : 0;
}

/* Whether the clock that `link` leads to has a shorter route back along it. */
static bool shorten_route(struct tt_clocks *clocks, uint32_t link)
{
    const struct tt_clock *from = &clocks->clocks.items[clocks->links.items[link ^ 1].to];
    struct tt_clock *to = &clocks->clocks.items[clocks->links.items[link].to];
    if (from->hops >= MOST_HOPS || to->hops <= from->hops + 1)
        return false;
    to->hops = from->hops + 1;
    to->route = link ^ 1;
    return true;
}

/* Passes the route of `start` on to every clock that it helps, nearest first. */
static void spread_routes(struct tt_clocks *clocks, uint32_t start)
{
    tt_ids queue = {0};
    bool ok = TT_PUSH(&queue, start);
    for (size_t i = 0; ok && i < queue.count; i++)
        for (uint32_t link = clocks->clocks.items[queue.items[i]].first_link; link && ok;
             link = clocks->links.items[link].next)
            if (shorten_route(clocks, link))
                ok = TT_PUSH(&queue, clocks->links.items[link].to);
    tt_trace_allocated(clocks->trace, ok);
    free(queue.items);
}

/* The link from the lower of two indexes to the higher, or 0 when memory runs out. */
static uint32_t find_link(struct tt_clocks *clocks, uint32_t low, uint32_t high)
{
    struct tt_key key = {low, high, 0};
    uint32_t link = tt_map_get(&clocks->link_indexes, key);
    if (link)
        return link;
    link = (uint32_t)TT_MAX(clocks->links.count, 2);
    if (!tt_trace_allocated(clocks->trace, TT_EXTEND(&clocks->links, link + 2) &&
                                               tt_map_put(&clocks->link_indexes, key, link)))
        return 0;
    for (uint32_t way = link; way < link + 2; way++) {
        struct tt_clock *from = &clocks->clocks.items[way == link ? low : high];
        clocks->links.items[way] =
            (struct tt_clock_link){.to = way == link ? high : low, .next = from->first_link};
        from->first_link = way;
    }
    for (uint32_t way = link; way < link + 2; way++)
        if (shorten_route(clocks, way))
            spread_routes(clocks, clocks->links.items[way].to);
    return link;
}

static void add_offset(struct tt_clocks *clocks, uint32_t id, int64_t from_ns, int64_t to_ns)
{
    struct tt_clock_link *link = &clocks->links.items[id];
    /* When a clock has been set back, what it showed before says nothing about later packets. */
    while (link->offsets.count && TT_LAST(&link->offsets).since_ns >= from_ns)
        link->offsets.count--;
    tt_trace_allocated(
        clocks->trace,
        TT_PUSH(&link->offsets, (struct offset){from_ns, tt_subtract(to_ns, from_ns)}));
}

void tt_clocks_link(struct tt_clocks *clocks, const struct tt_clock_reading *readings, size_t count)
{
    clocks->snapshots++;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            struct tt_clock_reading low = readings[i], high = readings[j];
            uint32_t link =
                low.clock && low.clock < high.clock ? find_link(clocks, low.clock, high.clock) : 0;
            if (link) {
                add_offset(clocks, link, low.ns, high.ns);
                add_offset(clocks, link ^ 1, high.ns, low.ns);
            }
        }
    }
}

/* The last offset from at or before `ns`, or the first of all. */
static int64_t offset_at(const struct tt_clock_link *link, int64_t ns)
{
    const struct offset *offsets = link->offsets.items;
    size_t low = 0, high = link->offsets.count;
    if (!high)
        return 0;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(offsets[middle].since_ns <= ns ? &low : &high) = middle;
    }
    return offsets[low].add_ns;
}

static void update_routes(struct tt_clocks *clocks)
{
    clocks->routed = true;
    for (uint32_t index = 1; index < clocks->clocks.count; index++) {
        if (clocks->clocks.items[index].id == tt_clocks_trace_id(clocks)) {
            clocks->clocks.items[index].hops = 0;
            spread_routes(clocks, index);
        }
    }
}

bool tt_clocks_convert_slowly(struct tt_clocks *clocks, uint32_t clock, int64_t *ns)
{
    if (!clocks->routed)
        update_routes(clocks);
    struct tt_clock *from = &clocks->clocks.items[clock];
    if (from->hops == UNREACHABLE)
        return false;
    int64_t given = *ns;
    bool all_latest = true;
    for (const struct tt_clock *at = from; at->hops;) {
        const struct tt_clock_link *link = &clocks->links.items[at->route];
        all_latest &= link->offsets.count && TT_LAST(&link->offsets).since_ns <= *ns;
        *ns = tt_add(*ns, offset_at(link, *ns));
        at = &clocks->clocks.items[link->to];
    }
    if (all_latest) {
        from->snapshots = clocks->snapshots;
        from->since_ns = given;
        from->offset_ns = tt_subtract(*ns, given);
        from->timestamp_limit = (uint64_t)(INT64_MAX / from->unit_ns);
        from->room_ns = given < 0 || *ns < 0 ? 0 : (uint64_t)(INT64_MAX - TT_MAX(given, *ns));
    }
    return true;
}

void tt_clocks_release(struct tt_clocks *clocks)
{
    for (size_t i = 0; i < clocks->links.count; i++)
        free(clocks->links.items[i].offsets.items);
    free(clocks->links.items);
    free(clocks->clocks.items);
    tt_map_release(&clocks->clock_indexes);
    tt_map_release(&clocks->link_indexes);
}
