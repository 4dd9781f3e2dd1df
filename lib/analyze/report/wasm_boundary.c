/* The JavaScript at the boundary with Wasm. A copy into or out of linear memory has no frame of its
 * own: it is self time of a function that calls no other JavaScript, and runs next to a Wasm call.
 */
#include "analyze/report/activity.h"

#include "runtime/topics.h"
#include "select/timeline.h"

enum side { NEITHER, SCRIPT, WASM };

struct run {
    uint32_t frame;
    int64_t self;
};

struct call {
    struct run run;
    enum side side;
    bool calls_script, calls_wasm;
    bool after_wasm;   /* its last callee on either side was Wasm */
    struct run before; /* its last callee, if that may yet turn out to be at the boundary */
};

struct self_time {
    int64_t all, at_boundary;
};

struct walk {
    const struct tt_trace *trace;
    TT_VECTOR(struct call) calls;
    struct self_time *times; /* by frame */
    int64_t since;
    bool ok;
};

static enum side side_of(const struct tt_frame *frame)
{
    if (frame->kind == TT_KIND_WASM || frame->kind == TT_KIND_BOUNDARY)
        return WASM;
    return frame->kind == TT_KIND_CODE || frame->kind == TT_KIND_DEPENDENCY ? SCRIPT : NEITHER;
}

static void count_at_boundary(struct walk *walk, struct run run)
{
    walk->times[run.frame].at_boundary = tt_add(walk->times[run.frame].at_boundary, run.self);
}

static void pass_time(struct walk *walk, int64_t ts)
{
    struct run *run = &TT_LAST(&walk->calls).run;
    run->self = tt_add(run->self, tt_subtract(ts, walk->since));
    walk->since = ts;
}

static void enter(void *context, uint32_t frame, int64_t ts, const struct tt_event *slice)
{
    struct walk *walk = context;
    struct call call = {{frame, 0}, side_of(&walk->trace->frames.items[frame])};
    (void)slice;
    pass_time(walk, ts);
    walk->ok = walk->ok && TT_PUSH(&walk->calls, call);
}

static void leave(void *context, int64_t ts)
{
    struct walk *walk = context;
    if (!walk->ok)
        return;
    pass_time(walk, ts);
    struct call call = walk->calls.items[--walk->calls.count], *caller = &TT_LAST(&walk->calls);
    if (walk->calls.count == 1) /* one callback has nothing to do with the next */
        *caller = (struct call){0};
    if (call.side == WASM) {
        count_at_boundary(walk, caller->before);
        caller->before = (struct run){0};
        caller->calls_wasm = caller->after_wasm = true;
    } else if (call.side == SCRIPT) {
        bool at_boundary = call.calls_wasm || caller->side == WASM || caller->after_wasm;
        walk->times[call.run.frame].all = tt_add(walk->times[call.run.frame].all, call.run.self);
        if (at_boundary && !call.calls_script)
            count_at_boundary(walk, call.run);
        caller->before = at_boundary || call.calls_script ? (struct run){0} : call.run;
        caller->calls_script = true;
        caller->after_wasm = false;
    }
}

static bool has_wasm(const struct tt_trace *trace)
{
    for (size_t id = 1; id < trace->frames.count; id++)
        if (side_of(&trace->frames.items[id]) == WASM)
            return true;
    return false;
}

static bool mark_boundary(const struct tt_trace *trace, bool *is_boundary)
{
    static const struct tt_timeline_visitor visitor = {enter, leave, NULL, NULL};
    const struct tt_timeline_options samples = {.samples = true};
    struct walk walk = {trace, .times = tt_allocate(trace->frames.count, sizeof *walk.times)};
    walk.ok = walk.times && TT_EXTEND(&walk.calls, 1);
    for (uint32_t track = 1; walk.ok && track < trace->tracks.count; track++)
        if (tt_track_samples(trace, track) &&
            !tt_timeline_walk(trace, track, samples, &visitor, &walk))
            walk.ok = false;
    for (uint32_t id = 1; walk.ok && id < trace->frames.count; id++)
        is_boundary[id] = walk.times[id].at_boundary > walk.times[id].all / 2 ||
                          (walk.times[id].all && tt_topic_of(trace, id) == TT_TOPIC_WASM_GLUE);
    free(walk.times);
    free(walk.calls.items);
    return walk.ok;
}

bool *tt_find_wasm_boundary(const struct tt_trace *trace)
{
    bool *is_boundary = tt_allocate(trace->frames.count, sizeof *is_boundary);
    if (!is_boundary || !has_wasm(trace) || mark_boundary(trace, is_boundary))
        return is_boundary;
    free(is_boundary);
    return NULL;
}
