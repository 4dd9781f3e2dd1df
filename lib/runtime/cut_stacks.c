#include "runtime/cut_stacks.h"

#include <inttypes.h>

#include "base/map.h"

enum {
    /* V8 drops a few of the 255 frames that it cannot name, and adds those that were inlined. */
    SHALLOWEST_CUT = 250,
    DEEPEST_CUT = 1000,
    NEIGHBOURS = 16, /* on each side */
    MOST_NEW_STACKS = 1 << 20,
};

struct stack_info {
    uint32_t depth, root; /* the second is a frame */
    bool root_recurs;
};

struct joined_stack {
    uint32_t callers, result;
};

struct joiner {
    struct tt_trace *trace;
    struct stack_info *stacks; /* of those that were read */
    bool *is_true_root;        /* by frame: it starts a stack that is too shallow to be cut */
    uint32_t gap;              /* the frame that stands for those that are missing */

    /* Most stacks are joined to one set of callers at most, and an array finds that far sooner. */
    struct joined_stack *first_joined; /* by stack that was read */
    size_t stacks_read, joined_count;
    struct tt_map later_joined; /* by the new callers and the old stack */
    tt_ids path;
};

/* False if none can have been cut, as when some are far deeper than V8 would record. */
static bool measure_stacks(struct joiner *joiner)
{
    const struct tt_trace *trace = joiner->trace;
    uint32_t deepest = 0;
    for (size_t id = 1; id < trace->stacks.count; id++) {
        struct tt_stack stack = trace->stacks.items[id];
        struct stack_info outer = joiner->stacks[stack.parent];
        joiner->stacks[id] =
            (struct stack_info){outer.depth + 1, stack.parent ? outer.root : stack.frame,
                                outer.root_recurs || stack.frame == outer.root};
        deepest = TT_MAX(deepest, outer.depth + 1);
    }
    return deepest >= SHALLOWEST_CUT && deepest <= DEEPEST_CUT;
}

static bool is_cut(const struct joiner *joiner, uint32_t stack)
{
    struct stack_info info = joiner->stacks[stack];
    return info.depth >= SHALLOWEST_CUT && (info.root_recurs || !joiner->is_true_root[info.root]);
}

static const struct tt_frame *leaf_of(const struct joiner *joiner, uint32_t stack)
{
    return &joiner->trace->frames.items[joiner->trace->stacks.items[stack].frame];
}

static uint32_t common_callers(const struct joiner *joiner, uint32_t a, uint32_t b)
{
    while (a != b) {
        uint32_t *later = a > b ? &a : &b;
        *later = joiner->trace->stacks.items[*later].parent;
    }
    return a;
}

/* The whole stacks that were sampled on one side of a run of cut ones, nearest first, as far as the
 * thread stayed busy. */
struct side {
    uint32_t stacks[NEIGHBOURS];
    size_t count;
};

static bool add_neighbour(const struct joiner *joiner, struct side *side, uint32_t stack)
{
    const struct stack_info *info = &joiner->stacks[stack];
    bool is_code = !(joiner->trace->frames.items[info->root].traits & TT_TRAIT_PSEUDO);
    if (stack && is_code && !is_cut(joiner, stack))
        side->stacks[side->count++] = stack;
    return side->count < NEIGHBOURS && leaf_of(joiner, stack)->kind != TT_KIND_IDLE;
}

/* The part of `stack` that ends with its outermost call of `frame`, or 0. */
static uint32_t outermost_call(const struct tt_trace *trace, uint32_t stack, uint32_t frame)
{
    uint32_t call = 0;
    for (; stack; stack = trace->stacks.items[stack].parent)
        call = trace->stacks.items[stack].frame == frame ? stack : call;
    return call;
}

/* The call of `frame` that the samples on both sides show, or else the callers that all its calls
 * there share. */
static uint32_t find_shared_call(const struct joiner *joiner, const struct side sides[2],
                                 uint32_t frame)
{
    uint32_t shared = 0;
    bool is_first = true;
    for (const struct side *side = sides; side < sides + 2; side++) {
        bool is_seen = false;
        for (size_t i = 0; i < side->count; i++) {
            uint32_t call = outermost_call(joiner->trace, side->stacks[i], frame);
            if (call)
                shared = is_first ? call : common_callers(joiner, shared, call);
            is_first &= !call;
            is_seen |= call != 0;
        }
        if (!is_seen)
            return 0;
    }
    return shared;
}

/* A function that is open before and after may have returned in between and been called again. The
 * top level of a script cannot, and by custom neither can the main() that it calls. */
static uint32_t find_open_callers(const struct joiner *joiner, const struct side sides[2])
{
    const struct tt_trace *trace = joiner->trace;
    if (!sides[0].count || !sides[1].count)
        return 0;
    uint32_t callee = 0, stack = common_callers(joiner, sides[0].stacks[0], sides[1].stacks[0]);
    for (; stack; callee = stack, stack = trace->stacks.items[stack].parent) {
        const struct tt_frame *frame = leaf_of(joiner, stack);
        if (tt_is_top_level(frame) && frame->kind != TT_KIND_RUNTIME)
            return tt_str_is(tt_trace_text(trace, leaf_of(joiner, callee)->name), "main") ? callee
                                                                                          : stack;
    }
    return 0;
}

/* 0 if they have not been joined yet. */
static uint32_t find_joined(const struct joiner *joiner, uint32_t callers, uint32_t stack)
{
    const struct joined_stack *first =
        stack < joiner->stacks_read ? &joiner->first_joined[stack] : NULL;
    if (first && (first->callers == callers || !first->callers))
        return first->result;
    return tt_map_get(&joiner->later_joined, (struct tt_key){callers, stack});
}

static void add_joined(struct joiner *joiner, uint32_t stack, struct joined_stack joined)
{
    joiner->joined_count++;
    if (stack < joiner->stacks_read && !joiner->first_joined[stack].callers)
        joiner->first_joined[stack] = joined;
    else
        tt_trace_allocated(joiner->trace,
                           tt_map_put(&joiner->later_joined, (struct tt_key){joined.callers, stack},
                                      joined.result));
}

/* `stack`, with `callers` below it. */
static uint32_t join(struct joiner *joiner, uint32_t callers, uint32_t stack)
{
    struct tt_trace *trace = joiner->trace;
    uint32_t joined = 0;
    joiner->path.count = 0;
    for (; stack && !(joined = find_joined(joiner, callers, stack));
         stack = trace->stacks.items[stack].parent)
        tt_trace_allocated(trace, TT_PUSH(&joiner->path, stack));
    joined = joined ? joined : callers;
    for (; joiner->path.count; joiner->path.count--) {
        stack = TT_LAST(&joiner->path);
        struct tt_stack on_top = {joined, trace->stacks.items[stack].frame};
        joined = TT_TRACE_ADD(trace, stacks, on_top);
        add_joined(joiner, stack, (struct joined_stack){callers, joined});
    }
    return joined;
}

/* What goes below the cut stacks that start with `root`, or 0. The frames that are missing from a
 * recursion need no mark, since they change no total. */
static uint32_t find_callers(struct joiner *joiner, const struct side sides[2], uint32_t root)
{
    struct tt_trace *trace = joiner->trace;
    uint32_t callers = find_shared_call(joiner, sides, root);
    if (callers && trace->stacks.items[callers].frame == root)
        return callers;
    callers = callers ? callers : find_open_callers(joiner, sides);
    if (callers && !joiner->gap) {
        uint32_t frame = tt_trace_frame(
            trace, (struct tt_frame){tt_trace_intern(trace, tt_str_of("(missing frames)")),
                                     .type = TT_FRAME_FUNCTION});
        joiner->gap = TT_TRACE_ADD(trace, stacks, (struct tt_stack){0, frame});
    }
    return callers ? join(joiner, callers, joiner->gap) : 0;
}

static size_t end_of_run(const struct joiner *joiner, const tt_ids *stacks, size_t first)
{
    while (first < stacks->count && is_cut(joiner, stacks->items[first]))
        first++;
    return first;
}

/* `stacks` are those of the samples, as they were read. Returns how many were rejoined. */
static int64_t rejoin_run(struct joiner *joiner, const tt_ids *stacks, struct tt_sample *samples,
                          size_t first, size_t end)
{
    enum { FARTHEST = 16 * NEIGHBOURS };
    struct side sides[2] = {0};
    for (size_t i = first; i-- > first - TT_MIN(first, FARTHEST) &&
                           add_neighbour(joiner, &sides[0], stacks->items[i]);)
        continue;
    for (size_t i = end; i < TT_MIN(stacks->count, end + FARTHEST) &&
                         add_neighbour(joiner, &sides[1], stacks->items[i]);)
        i++;
    int64_t count = 0;
    uint32_t root = 0, callers = 0;
    for (size_t i = first; i < end && joiner->joined_count < MOST_NEW_STACKS; i++) {
        uint32_t stack = stacks->items[i];
        if (joiner->stacks[stack].root != root)
            callers = find_callers(joiner, sides, root = joiner->stacks[stack].root);
        if (callers)
            samples[i].stack = join(joiner, callers, stack);
        count += callers != 0;
    }
    return count;
}

static bool is_from_v8(const struct tt_thread *thread)
{
    return thread->profile_path || thread->sampled_in_trace;
}

static void check_threads(struct joiner *joiner, bool rejoin)
{
    struct tt_trace *trace = joiner->trace;
    int64_t cut = 0, rejoined = 0;
    tt_ids stacks = {0};
    joiner->stacks_read = trace->stacks.count;
    joiner->first_joined = tt_allocate(joiner->stacks_read, sizeof *joiner->first_joined);
    if (!tt_trace_allocated(trace, joiner->first_joined != NULL))
        return;
    for (size_t id = 1; id < trace->threads.count; id++) {
        const tt_samples *samples = &trace->threads.items[id].samples;
        if (!is_from_v8(&trace->threads.items[id]) ||
            !tt_trace_allocated(trace, TT_RESERVE(&stacks, samples->count)))
            continue;
        for (stacks.count = 0; stacks.count < samples->count; stacks.count++) {
            uint32_t stack = stacks.items[stacks.count] = samples->items[stacks.count].stack;
            joiner->is_true_root[joiner->stacks[stack].root] |=
                joiner->stacks[stack].depth < SHALLOWEST_CUT;
        }
        for (size_t first = 0, end; first < stacks.count; first = end + 1) {
            end = end_of_run(joiner, &stacks, first);
            cut += (int64_t)(end - first);
            if (rejoin && end > first)
                rejoined += rejoin_run(joiner, &stacks, samples->items, first, end);
        }
    }
    free(stacks.items);
    if (cut)
        tt_warn(&trace->warnings, TT_WARN_CUT_STACKS, cut,
                "%" PRId64 " got callers back from the samples around them", rejoined);
}

void tt_check_cut_stacks(struct tt_trace *trace, bool rejoin)
{
    struct joiner joiner = {trace, tt_allocate(trace->stacks.count, sizeof *joiner.stacks),
                            tt_allocate(trace->frames.count, sizeof *joiner.is_true_root)};
    if (tt_trace_allocated(trace, joiner.stacks && joiner.is_true_root) && measure_stacks(&joiner))
        check_threads(&joiner, rejoin && tt_trace_has_clock(trace));
    free(joiner.stacks);
    free(joiner.is_true_root);
    free(joiner.first_joined);
    tt_map_release(&joiner.later_joined);
    free(joiner.path.items);
}
