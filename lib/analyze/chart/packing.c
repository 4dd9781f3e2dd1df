#include "analyze/chart/lanes.h"

#include <inttypes.h>

#include "base/sort.h"
#include "runtime/classify.h"

/* An outermost bar, which is the last of its range in `bars`, and those under it. */
struct tt_block {
    struct tt_interval interval;
    size_t first, outermost;
    uint32_t group;
};

static struct tt_key group_key(const struct tt_trace *trace, const struct tt_bar *bar)
{
    if (tt_frame_has(trace, bar->frame, TT_TRAIT_USER_TIMING))
        return (struct tt_key){TT_LANE_USER_TIMINGS};
    return (struct tt_key){TT_LANE_ASYNC, trace->tracks.items[bar->track].process,
                           trace->frames.items[bar->frame].category};
}

bool tt_packing_add(struct tt_packing *packing, const struct tt_bar *bar)
{
    if (!TT_PUSH(&packing->bars, *bar))
        return false;
    if (bar->depth)
        return true;
    struct tt_key key = group_key(packing->trace, bar);
    struct tt_block block = {
        .interval = bar->interval,
        .first = packing->blocks.count ? TT_LAST(&packing->blocks).outermost + 1 : 0,
        .outermost = packing->bars.count - 1,
        .group = tt_map_get(&packing->groups, key),
    };
    if (!block.group) {
        block.group = (uint32_t)packing->groups.entries.count + 1;
        if (!tt_map_put(&packing->groups, key, block.group))
            return false;
    }
    return TT_PUSH(&packing->blocks, block);
}

/* By lane, then by time, and the longer above. */
static int compare_blocks(const void *a, const void *b, const void *context)
{
    const struct tt_block *x = a, *y = b;
    (void)context;
    if (x->group != y->group)
        return TT_COMPARE(x->group, y->group);
    return x->interval.start != y->interval.start ? TT_COMPARE(x->interval.start, y->interval.start)
                                                  : TT_COMPARE(y->interval.end, x->interval.end);
}

static uint32_t group_title(struct tt_trace *trace, struct tt_key key)
{
    if (key.a == TT_LANE_USER_TIMINGS)
        return tt_trace_intern(trace, tt_str_of("User timings"));
    const struct tt_process *process = &trace->processes.items[key.b];
    uint32_t title = tt_trace_intern_format(trace, "Async%s" TT_NAME_PART, key.c ? ": " : "",
                                            tt_trace_text(trace, (uint32_t)key.c).ptr);
    if (!key.b || process->pid == TT_NONE)
        return title;
    return tt_trace_intern_format(trace, "%s (%" PRId64 ")", tt_trace_text(trace, title).ptr,
                                  process->pid);
}

static size_t height_of(const struct tt_packing *packing, const struct tt_block *block)
{
    size_t height = 1;
    for (size_t i = block->first; i < block->outermost; i++)
        height = TT_MAX(height, (size_t)packing->bars.items[i].depth + 1);
    return height;
}

/* The top of the first `height` rows that are free at `ts`, or else `limit`. */
static size_t find_room(const tt_integers *taken_until, size_t height, int64_t ts, size_t limit)
{
    size_t top = 0;
    for (size_t row = 0; row < TT_MIN(top + height, taken_until->count); row++)
        if (taken_until->items[row] > ts && (top = row + 1) == limit)
            break;
    return top;
}

struct packer {
    const struct tt_packing *packing;
    struct tt_lanes *lanes;  /* the last is being filled */
    tt_integers taken_until; /* by row */
    TT_VECTOR(size_t) crowded;
};

static bool add_block(struct packer *packer, const struct tt_block *block)
{
    size_t height = height_of(packer->packing, block);
    size_t top =
        find_room(&packer->taken_until, height, block->interval.start, packer->packing->rows);
    if (top == packer->packing->rows)
        return TT_PUSH(&packer->crowded, block->outermost);
    if (!TT_EXTEND(&packer->taken_until, top + height))
        return false;
    for (size_t row = top; row < top + height; row++)
        packer->taken_until.items[row] = block->interval.end;
    bool ok = true;
    for (size_t i = block->first; ok && i <= block->outermost; i++) {
        const struct tt_bar *bar = &packer->packing->bars.items[i];
        ok = tt_lanes_add(packer->lanes, packer->lanes->all.count - 1, top + bar->depth, bar);
    }
    return ok;
}

static bool close_lane(struct packer *packer)
{
    bool ok = true;
    for (size_t i = 0; ok && i < packer->crowded.count; i++)
        ok = tt_lanes_add(packer->lanes, packer->lanes->all.count - 1, packer->taken_until.count,
                          &packer->packing->bars.items[packer->crowded.items[i]]);
    TT_LAST(&packer->lanes->all).crowded = (int64_t)packer->crowded.count;
    packer->taken_until.count = packer->crowded.count = 0;
    return ok;
}

static bool open_lane(struct packer *packer, uint32_t group)
{
    struct tt_key key = packer->packing->groups.entries.items[group - 1].key;
    struct tt_lane lane = {(enum tt_lane_type)key.a, group_title(packer->packing->trace, key),
                           .category = (uint32_t)key.c};
    return TT_PUSH(&packer->lanes->all, lane);
}

bool tt_packing_finish(struct tt_packing *packing, struct tt_lanes *lanes)
{
    struct tt_block *blocks = packing->blocks.items;
    size_t count = packing->blocks.count;
    struct packer packer = {packing, lanes};
    bool ok = tt_sort(blocks, count, sizeof *blocks, compare_blocks, NULL);
    for (size_t i = 0; ok && i < count; i++) {
        bool is_first = i == 0 || blocks[i - 1].group != blocks[i].group;
        bool is_last = i + 1 == count || blocks[i + 1].group != blocks[i].group;
        ok = (!is_first || open_lane(&packer, blocks[i].group)) && add_block(&packer, &blocks[i]) &&
             (!is_last || close_lane(&packer));
    }
    free(packer.taken_until.items);
    free(packer.crowded.items);
    return ok;
}

void tt_packing_release(struct tt_packing *packing)
{
    free(packing->bars.items);
    free(packing->blocks.items);
    tt_map_release(&packing->groups);
}
