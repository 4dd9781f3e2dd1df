#include "analyze/report/activity.h"

#include "analyze/label.h"

static const struct tt_activity nothing = {.part = TT_PART_IDLE};

static enum tt_part part_of(const struct tt_frame *frame, enum tt_topic topic)
{
    static const enum tt_part parts[TT_KINDS] = {
        [TT_KIND_OTHER] = TT_PART_OTHER,       [TT_KIND_CODE] = TT_PART_JS,
        [TT_KIND_DEPENDENCY] = TT_PART_JS,     [TT_KIND_RUNTIME] = TT_PART_JS,
        [TT_KIND_NATIVE] = TT_PART_OTHER,      [TT_KIND_WASM] = TT_PART_WASM,
        [TT_KIND_BOUNDARY] = TT_PART_BOUNDARY, [TT_KIND_GC] = TT_PART_GC,
        [TT_KIND_COMPILE] = TT_PART_COMPILE,   [TT_KIND_LAYOUT] = TT_PART_LAYOUT,
        [TT_KIND_PAINT] = TT_PART_PAINT,       [TT_KIND_IDLE] = TT_PART_IDLE,
    };
    /* Machine code that a system profiler saw has a category, and may have no script above it. */
    bool is_builtin =
        frame->kind == TT_KIND_NATIVE && frame->type != TT_FRAME_EVENT && !frame->category;
    if (topic == TT_TOPIC_WAITING)
        return TT_PART_IDLE;
    if (is_builtin || topic == TT_TOPIC_HANDLER)
        return TT_PART_JS;
    /* A program's own slices may be in any language. */
    if (frame->kind == TT_KIND_CODE && frame->type == TT_FRAME_EVENT &&
        !(frame->traits & TT_TRAIT_USER_TIMING))
        return TT_PART_OTHER;
    return parts[frame->kind];
}

static struct tt_activity activity_of(struct tt_labeller *packages, uint32_t id, bool is_boundary)
{
    const struct tt_frame frame = packages->trace->frames.items[id];
    enum tt_topic topic = tt_topic_of(packages->trace, id);
    enum tt_part part = is_boundary ? TT_PART_BOUNDARY : part_of(&frame, topic);
    enum tt_kind kind = frame.type == TT_FRAME_EVENT ? TT_KIND_OTHER : frame.kind;
    return (struct tt_activity){
        .frame = id,
        .caller = kind == TT_KIND_CODE || kind == TT_KIND_DEPENDENCY ? id : 0,
        .topic_frame = id,
        .loaded = kind == TT_KIND_DEPENDENCY ? tt_label(packages, id, 0) : 0,
        .part = (uint8_t)part,
        .topic = (uint8_t)topic,
        .in_script = part == TT_PART_JS && !(frame.traits & TT_TRAIT_NO_SCRIPT),
        .in_runtime = kind == TT_KIND_RUNTIME && !(frame.traits & TT_TRAIT_PSEUDO),
        .in_dependency = kind == TT_KIND_DEPENDENCY,
    };
}

bool tt_activities_init(struct tt_activities *activities, const struct tt_selection *selection,
                        const struct tt_programs *programs)
{
    size_t count = selection->trace->frames.count;
    struct tt_labeller packages = {selection->trace, TT_BY_PACKAGE};
    *activities =
        (struct tt_activities){selection, programs, tt_allocate(count, sizeof(struct tt_activity))};
    bool *is_boundary = tt_find_wasm_boundary(selection->trace);
    bool ok = tt_tree_init(&activities->packages) && activities->of_frame && is_boundary;
    for (uint32_t id = 0; ok && id < count; id++)
        activities->of_frame[id] = activity_of(&packages, id, is_boundary[id]);
    free(packages.labels.items);
    free(is_boundary);
    return ok;
}

void tt_activities_release(struct tt_activities *activities)
{
    free(activities->of_frame);
    free(activities->of_stack);
    tt_tree_release(&activities->packages);
}

/* An engine's inner slice is its parent's time, as in a ranking; but compiling is worth knowing. */
static bool folds(const struct tt_selection *selection, const struct tt_activity *outer,
                  uint32_t frame)
{
    const struct tt_frame *record = &selection->trace->frames.items[frame];
    return selection->timeline.fold && record->traits & TT_TRAIT_INNER &&
           outer->part != TT_PART_IDLE && record->kind != TT_KIND_COMPILE;
}

/* These three take an `inner` that is as its frame alone would be, and place it under `outer`. */
static void follow_packages(struct tt_tree *packages, uint32_t package,
                            const struct tt_activity *outer, struct tt_activity *inner)
{
    if (inner->in_dependency && packages->nodes.items[outer->packages].frame != package)
        inner->packages = tt_tree_child(packages, outer->packages, package);
    else if (inner->in_dependency || !inner->caller)
        inner->packages = outer->packages;
}

static void follow_loading(int signs, const struct tt_activity *outer, struct tt_activity *inner)
{
    bool is_own = inner->caller && !inner->in_dependency;
    inner->stage = outer->stage;
    if (signs & TT_SIGN_LOADER)
        inner->stage = TT_STAGE_LOADING;
    else if (outer->stage == TT_STAGE_LOADING && (is_own || signs & TT_SIGN_MAIN_MODULE))
        inner->stage = TT_STAGE_MAIN_MODULE;
    else if (outer->stage == TT_STAGE_RUNNING && !outer->caller && signs & TT_SIGN_TOP_LEVEL)
        inner->stage = TT_STAGE_TOP_LEVEL;
    if (outer->loaded && (inner->stage != TT_STAGE_LOADING || outer->stage == TT_STAGE_LOADING))
        inner->loaded = outer->loaded;
    inner->in_require = signs & TT_SIGN_REQUIRE ||
                        (outer->in_require && !inner->caller && !(signs & TT_SIGN_LOADER));
}

static void follow_topic(const struct tt_trace *trace, const struct tt_activity *outer,
                         struct tt_activity *inner)
{
    bool is_runtimes_call =
        outer->in_runtime && inner->in_runtime &&
        (inner->topic == TT_TOPIC_SYNC_CALL || inner->topic == TT_TOPIC_BUFFER_CONCAT);
    if (is_runtimes_call || (inner->topic == TT_TOPIC_LAYOUT && !outer->in_script))
        inner->topic = TT_TOPIC_NONE;
    if (tt_topic_takes_callees(outer->topic)) {
        inner->topic = outer->topic;
        inner->topic_frame = outer->topic_frame;
    }
    if (!inner->caller && !inner->in_runtime) {
        inner->in_runtime = outer->in_runtime;
        inner->in_dependency = outer->in_dependency;
    }
    bool has_own_caller = trace->frames.items[outer->caller].kind == TT_KIND_CODE;
    if (!inner->caller || tt_topic_takes_callees(inner->topic) ||
        (inner->in_dependency && has_own_caller))
        inner->caller = outer->caller;
    inner->in_script |= outer->in_script;
}

static struct tt_activity descend(struct tt_activities *activities, struct tt_activity outer,
                                  uint32_t frame, const struct tt_event *slice)
{
    const struct tt_selection *selection = activities->selection;
    struct tt_activity inner = activities->of_frame[frame];
    if (folds(selection, &outer, frame))
        return outer;
    inner.filtered = outer.filtered = tt_stack_push(selection, outer.filtered, frame, slice);
    inner.is_unfinished = slice && slice->unfinished;
    if (inner.is_unfinished && selection->filters->finished_only)
        return outer;
    follow_loading(activities->programs->signs[frame], &outer, &inner);
    if (!selection->frames[frame].visible && inner.part != TT_PART_IDLE) {
        outer.stage = inner.stage; /* loading is start-up, whoever is charged for it */
        outer.part = outer.part == TT_PART_IDLE ? TT_PART_OTHER : outer.part;
        return outer;
    }
    /* Node's own Wasm is no more the user's to improve than its native code. */
    if (outer.in_runtime && (inner.part == TT_PART_WASM || inner.part == TT_PART_BOUNDARY))
        return outer;
    follow_packages(&activities->packages, activities->of_frame[frame].loaded, &outer, &inner);
    follow_topic(selection->trace, &outer, &inner);
    return inner;
}

struct walker {
    struct tt_activities *activities;
    tt_activity_fn *visit;
    void *context;
    TT_VECTOR(struct tt_activity) open;
    int64_t since;
    bool ok;
};

static void emit(const struct walker *walker, struct tt_interval interval,
                 const struct tt_activity *activity)
{
    bool counts = activity->part == TT_PART_IDLE ||
                  (activity->filtered.is_self && tt_stack_counts(activity->filtered));
    if (counts && interval.start < interval.end)
        walker->visit(walker->context, interval, activity);
}

static const struct tt_activity *current(const struct walker *walker)
{
    return walker->open.count ? &TT_LAST(&walker->open) : &nothing;
}

static void pass_time(struct walker *walker, int64_t ts)
{
    if (walker->since != TT_NONE)
        emit(walker, (struct tt_interval){walker->since, ts}, current(walker));
    walker->since = ts;
}

static void enter(void *context, uint32_t frame, int64_t ts, const struct tt_event *slice)
{
    struct walker *walker = context;
    pass_time(walker, ts);
    struct tt_activity inner = descend(walker->activities, *current(walker), frame, slice);
    walker->ok = walker->ok && TT_PUSH(&walker->open, inner);
}

static void leave(void *context, int64_t ts)
{
    struct walker *walker = context;
    pass_time(walker, ts);
    walker->open.count -= walker->ok;
}

/* Going from stack to stack would cost their depth for each sample; this costs one step. */
static bool visit_samples(const struct walker *walker, const tt_samples *samples)
{
    struct tt_activities *activities = walker->activities;
    const struct tt_trace *trace = activities->selection->trace;
    struct tt_activity *of_stack = activities->of_stack;
    if (!of_stack) {
        of_stack = activities->of_stack = tt_allocate(trace->stacks.count, sizeof *of_stack);
        if (!of_stack)
            return false;
        of_stack[0] = nothing;
        for (size_t id = 1; id < trace->stacks.count; id++) {
            struct tt_stack stack = trace->stacks.items[id];
            of_stack[id] = descend(activities, of_stack[stack.parent], stack.frame, NULL);
        }
    }
    for (size_t i = 0; i < samples->count; i++) {
        const struct tt_sample *sample = &samples->items[i];
        emit(walker, tt_sample_interval(sample), &of_stack[sample->stack]);
    }
    return true;
}

bool tt_each_activity(struct tt_activities *activities, uint32_t track, tt_activity_fn *visit,
                      void *context)
{
    static const struct tt_timeline_visitor visitor = {enter, leave, NULL, NULL};
    const struct tt_trace *trace = activities->selection->trace;
    struct tt_timeline_options options = activities->selection->timeline;
    struct walker walker = {activities, visit, context, .since = TT_NONE, .ok = true};
    options.fold = options.idle = false;
    if (tt_timeline_is_plain_samples(trace, track, options))
        return visit_samples(&walker, tt_track_samples(trace, track));
    bool ok = tt_timeline_walk(trace, track, options, &visitor, &walker) && walker.ok;
    free(walker.open.items);
    return ok;
}
