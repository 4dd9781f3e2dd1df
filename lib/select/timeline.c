#include "select/timeline.h"

#include "base/sort.h"
#include "runtime/classify.h"
#include "runtime/node.h"

/* About a pixel each. */
enum { THINNED_STEPS = 2000 };

/* A slice or a sampled function that is open. */
struct entry {
    const struct tt_event *slice;
    bool shown, encloses; /* whether it was entered, and whether inner slices fold into it */
    /* Of a slice: what to restore when it ends. */
    uint32_t outer_slice, outer_base, outer_locked;
    bool outer_stray;
};

struct walk {
    const struct tt_trace *trace;
    struct tt_timeline_options options;
    bool plain;  /* there are no events to merge with */
    bool merges; /* there are both events and samples */
    const struct tt_timeline_visitor *visitor;
    void *context;
    bool ok;

    TT_VECTOR(struct entry) open;
    size_t innermost_slice; /* its index in `open`, from 1 */
    size_t enclosing;       /* how many open entries enclose */

    tt_ids functions; /* the open ones, outermost first */
    size_t base;      /* how many of them lie outside the current JavaScript stack */
    size_t locked;    /* how many were open when the innermost slice began, and last as long */
    bool stray;       /* the others were opened where no script is known to run */
    int64_t hinted_at;

    size_t pauses, owned, tasks; /* how many GC pauses, owned slices and tasks are open */

    /* If samples are bounded: the one that holds. */
    bool is_bounded;
    const struct tt_sample *sample;
    int64_t sample_end; /* which those that were passed over put off */

    bool shows_pseudo_frames; /* no slice says more of that time than they do */
    bool shows_collector;     /* the same for the samples of GC alone */

    uint32_t path_stack; /* the stack that `path` lists, leaf first */
    tt_ids path;
};

const tt_samples *tt_track_samples(const struct tt_trace *trace, uint32_t track)
{
    const struct tt_thread *thread = &trace->threads.items[trace->tracks.items[track].thread];
    return thread->track == track && thread->samples.count ? &thread->samples : NULL;
}

bool tt_timeline_is_plain_samples(const struct tt_trace *trace, uint32_t track,
                                  struct tt_timeline_options options)
{
    const struct tt_thread *thread = &trace->threads.items[trace->tracks.items[track].thread];
    return options.samples && tt_track_samples(trace, track) &&
           !(options.events && thread->sampled_in_trace);
}

static const struct tt_frame *frame_of(const struct walk *walk, uint32_t frame)
{
    return &walk->trace->frames.items[frame];
}

/* The caller fills in the rest. NULL when memory runs out. */
TT_INLINE struct entry *push(struct walk *walk, const struct tt_event *slice, bool shown,
                             bool encloses)
{
    if (!TT_RESERVE(&walk->open, walk->open.count + 1)) {
        walk->ok = false;
        return NULL;
    }
    struct entry *entry = &walk->open.items[walk->open.count++];
    entry->slice = slice;
    entry->shown = shown;
    entry->encloses = encloses;
    walk->enclosing += encloses;
    return entry;
}

/* The entry lasts until the next push. */
static const struct entry *pop(struct walk *walk, int64_t ts)
{
    const struct entry *entry = &walk->open.items[--walk->open.count];
    walk->enclosing -= entry->encloses;
    if (entry->shown)
        walk->visitor->leave(walk->context, ts);
    return entry;
}

static void close_functions(struct walk *walk, size_t keep, int64_t ts)
{
    for (; walk->functions.count > keep; walk->functions.count--)
        pop(walk, ts);
}

static void open_function(struct walk *walk, uint32_t frame, int64_t ts)
{
    if (!TT_RESERVE(&walk->functions, walk->functions.count + 1)) {
        walk->ok = false;
    } else if (push(walk, NULL, true, true)) {
        walk->functions.items[walk->functions.count++] = frame;
        walk->visitor->enter(walk->context, frame, ts, NULL);
    }
}

static const struct tt_event *innermost_slice(const struct walk *walk)
{
    return walk->innermost_slice ? walk->open.items[walk->innermost_slice - 1].slice : NULL;
}

static void follow_stack(struct walk *walk, uint32_t stack, int64_t ts);

/* Bounded samples go on under whichever slice is innermost, except that a pause interrupts them. */
static void resume_sample(struct walk *walk, int64_t ts)
{
    if (walk->sample && !walk->pauses && ts < walk->sample_end)
        follow_stack(walk, walk->sample->stack, ts);
}

static void count_slice(struct walk *walk, const struct tt_event *slice, size_t step)
{
    walk->pauses += frame_of(walk, slice->frame)->traits & TT_TRAIT_GC_PAUSE ? step : 0;
    walk->tasks += frame_of(walk, slice->frame)->traits & TT_TRAIT_TASK ? step : 0;
    walk->owned += tt_owner_of(walk->trace, slice).worker ? step : 0;
}

TT_INLINE void close_slice(struct walk *walk)
{
    int64_t end = tt_event_end(innermost_slice(walk));
    close_functions(walk, walk->locked, end);
    const struct entry *entry = pop(walk, end);
    walk->innermost_slice = entry->outer_slice;
    walk->base = entry->outer_base;
    walk->locked = entry->outer_locked;
    walk->stray = entry->outer_stray;
    if (walk->merges) {
        count_slice(walk, entry->slice, SIZE_MAX);
        resume_sample(walk, end);
    }
}

static void close_slices_before(struct walk *walk, int64_t ts)
{
    while (walk->innermost_slice && tt_event_end(innermost_slice(walk)) <= ts)
        close_slice(walk);
}

static void open_slice(struct walk *walk, const struct tt_event *slice)
{
    int traits = frame_of(walk, slice->frame)->traits;
    bool fresh = walk->is_bounded ? !walk->pauses && !(traits & TT_TRAIT_GC_PAUSE)
                                  : traits & TT_TRAIT_FRESH_STACK;
    bool is_idle = walk->functions.count &&
                   frame_of(walk, TT_LAST(&walk->functions))->traits & TT_TRAIT_PSEUDO;
    /* Chrome has a slice around all script, but in Node a pause comes in the midst of bare samples.
     */
    bool is_bare_pause = traits & TT_TRAIT_GC_PAUSE && !walk->innermost_slice;
    if (fresh || is_idle || (walk->stray && walk->hinted_at != slice->ts && !is_bare_pause))
        close_functions(walk, walk->locked, slice->ts);

    struct tt_slice_display display =
        tt_slice_display(walk->options, frame_of(walk, slice->frame), walk->enclosing);
    struct entry *entry = push(walk, slice, display.shown, display.encloses);
    if (!entry)
        return;
    entry->outer_slice = (uint32_t)walk->innermost_slice;
    entry->outer_base = (uint32_t)walk->base;
    entry->outer_locked = (uint32_t)walk->locked;
    entry->outer_stray = walk->stray;
    if (entry->shown)
        walk->visitor->enter(walk->context, slice->frame, slice->ts, slice);
    walk->stray = false;
    walk->innermost_slice = walk->open.count;
    walk->locked = walk->functions.count;
    if (fresh)
        walk->base = walk->locked;
    if (walk->merges) {
        count_slice(walk, slice, 1);
        resume_sample(walk, slice->ts);
    }
}

/* Inside a turn, the runtime's slices would only stand between a Worker and its functions. */
static bool is_skipped(const struct walk *walk, const struct tt_event *slice)
{
    return walk->is_bounded && walk->options.fold && walk->owned &&
           !(frame_of(walk, slice->frame)->traits & TT_TRAIT_GC_PAUSE);
}

static void handle_event(struct walk *walk, const struct tt_event *event)
{
    while (walk->innermost_slice && innermost_slice(walk)->depth >= event->depth)
        close_slice(walk);
    if (event->type == TT_SLICE && !is_skipped(walk, event))
        open_slice(walk, event);
    else if (event->type != TT_SLICE && walk->visitor->point)
        walk->visitor->point(walk->context, event);
}

static void list_path(struct walk *walk, uint32_t stack)
{
    if (stack == walk->path_stack)
        return;
    walk->path_stack = stack;
    walk->path.count = 0;
    for (; stack && walk->ok; stack = walk->trace->stacks.items[stack].parent) {
        uint32_t frame = walk->trace->stacks.items[stack].frame;
        bool is_pause = walk->shows_collector && frame_of(walk, frame)->kind == TT_KIND_GC;
        if (walk->shows_pseudo_frames || is_pause ||
            !(frame_of(walk, frame)->traits & TT_TRAIT_PSEUDO))
            walk->ok = TT_PUSH(&walk->path, frame);
    }
}

/* Makes the open functions those of `stack`, as far as the open slices allow. */
static void follow_stack(struct walk *walk, uint32_t stack, int64_t ts)
{
    list_path(walk, stack);
    const tt_ids *path = &walk->path;
    size_t level = walk->locked - walk->base;
    while (level < path->count && walk->base + level < walk->functions.count &&
           walk->functions.items[walk->base + level] == path->items[path->count - 1 - level])
        level++;
    close_functions(walk, walk->base + level, ts);
    for (; level < path->count; level++)
        open_function(walk, path->items[path->count - 1 - level], ts);
}

static bool in_script(const struct walk *walk)
{
    const struct tt_event *slice = innermost_slice(walk);
    return slice && !(frame_of(walk, slice->frame)->traits & TT_TRAIT_NO_SCRIPT);
}

static void handle_hint(struct walk *walk, const struct tt_stack_hint *hint)
{
    close_slices_before(walk, hint->ts);
    walk->stray = !in_script(walk);
    walk->hinted_at = hint->ts;
    follow_stack(walk, hint->stack, hint->ts);
}

/* Whether a sample between slices is shown as its leaf alone. The stack under the collector is only
 * that of the sample before, whose functions may have ended with their slice. */
static bool stands_alone(const struct walk *walk, uint32_t leaf)
{
    if (!walk->merges || walk->innermost_slice)
        return false;
    if (tt_is_gc_pause(walk->trace, leaf))
        return !walk->functions.count || walk->functions.items[0] == leaf;
    return walk->options.idle && frame_of(walk, leaf)->kind == TT_KIND_IDLE;
}

/* Whether a sample is the collector's, and the slices account for its time. */
static bool is_left_to_slices(const struct walk *walk, uint32_t leaf)
{
    return !walk->shows_collector && tt_is_gc_pause(walk->trace, leaf) &&
           (walk->pauses || stands_alone(walk, leaf));
}

/* While a script waits in, say, Layout, samples still show the script. The slice knows better. */
static void handle_sample(struct walk *walk, const struct tt_sample *sample)
{
    close_slices_before(walk, sample->ts);
    uint32_t leaf = walk->trace->stacks.items[sample->stack].frame;
    if (is_left_to_slices(walk, leaf)) {
        if (!walk->tasks) /* in Chrome they last as long as in DevTools */
            close_functions(walk, walk->locked, sample->ts);
        return;
    }
    if (!in_script(walk) && !walk->stray && walk->functions.count > walk->base)
        return;
    walk->stray = !in_script(walk);
    if (!stands_alone(walk, leaf)) {
        follow_stack(walk, sample->stack, sample->ts);
    } else if (!walk->functions.count || TT_LAST(&walk->functions) != leaf) {
        close_functions(walk, 0, sample->ts);
        open_function(walk, leaf, sample->ts);
    }
    if (walk->visitor->sample && walk->functions.count && TT_LAST(&walk->functions) == leaf)
        walk->visitor->sample(walk->context, sample);
}

/* The slice of a pause knows its length better than the samples in it, so those are passed over. */
static void handle_bounded_sample(struct walk *walk, const struct tt_sample *sample)
{
    close_slices_before(walk, sample->ts);
    walk->sample_end = tt_sample_interval(sample).end;
    if (walk->pauses)
        return;
    walk->sample = sample;
    follow_stack(walk, sample->stack, sample->ts);
    if (walk->visitor->sample && walk->path.count)
        walk->visitor->sample(walk->context, sample);
}

/* Where the profile stops or has a hole, functions that no slice bounds end with their sample. */
static void end_samples(struct walk *walk, int64_t ts)
{
    close_slices_before(walk, ts);
    if (walk->stray || walk->is_bounded)
        close_functions(walk, walk->locked, ts);
    walk->sample = NULL;
}

struct streams {
    const struct tt_event *event, *events_end;
    const struct tt_stack_hint *hint, *hints_end;
};

/* At one instant a hint comes first, then the events, and a sample last. */
static void advance_through(struct walk *walk, struct streams *from, int64_t ts)
{
    while (walk->ok) {
        bool has_event = from->event != from->events_end && from->event->ts <= ts;
        if (from->hint != from->hints_end && from->hint->ts <= (has_event ? from->event->ts : ts))
            handle_hint(walk, from->hint++);
        else if (has_event)
            handle_event(walk, from->event++);
        else
            break;
    }
}

static struct streams open_streams(const struct walk *walk, const struct tt_track *track,
                                   bool has_samples)
{
    const struct tt_thread *thread = &walk->trace->threads.items[track->thread];
    struct streams from = {0};
    if (walk->options.events && !walk->plain && track->events.count) {
        from.event = track->events.items;
        from.events_end = from.event + track->events.count;
    }
    if (has_samples && !walk->plain && thread->hints.count) {
        from.hint = thread->hints.items;
        from.hints_end = from.hint + thread->hints.count;
    }
    return from;
}

/* A sample that lasts far longer than its neighbours, as over a pause, is never passed over. */
static void walk_thinned_samples(struct walk *walk, const tt_samples *samples)
{
    struct tt_interval bounds = walk->options.bounds;
    size_t first =
        tt_count_up_to(samples->items, samples->count, sizeof *samples->items, bounds.start);
    const struct tt_sample *sample = samples->items + (first ? first - 1 : 0),
                           *end = samples->items + samples->count;
    int64_t longest = tt_subtract(bounds.end, bounds.start) / THINNED_STEPS;
    while (walk->ok && sample < end && sample->ts <= bounds.end) {
        handle_sample(walk, sample);
        size_t left = sample->dur > longest ? 0 : walk->options.stride - 1;
        int64_t reached = tt_sample_interval(sample++).end;
        for (; left && sample < end && sample->ts <= reached && sample->dur <= longest; left--)
            reached = tt_sample_interval(sample++).end;
        if (sample == end || sample->ts > TT_MIN(reached, bounds.end))
            end_samples(walk, reached);
    }
}

/* Node records them only with the category v8. */
static bool has_pauses(const struct tt_trace *trace, const tt_events *events)
{
    for (size_t i = 0; i < events->count; i++)
        if (tt_is_gc_pause(trace, events->items[i].frame))
            return true;
    return false;
}

bool tt_timeline_walk(const struct tt_trace *trace, uint32_t track,
                      struct tt_timeline_options options, const struct tt_timeline_visitor *visitor,
                      void *context)
{
    struct walk walk = {trace,
                        options,
                        tt_timeline_is_plain_samples(trace, track, options),
                        .visitor = visitor,
                        .context = context,
                        .ok = true,
                        .hinted_at = TT_NONE};
    const tt_samples *samples = options.samples ? tt_track_samples(trace, track) : NULL;
    const struct tt_thread *thread = &trace->threads.items[trace->tracks.items[track].thread];
    walk.merges = samples && !walk.plain;
    walk.is_bounded = walk.merges && thread->has_bounded_samples;
    walk.shows_collector =
        walk.is_bounded || (walk.merges && !has_pauses(trace, &trace->tracks.items[track].events));
    walk.shows_pseudo_frames = walk.plain || tt_thread_is_fully_sampled(thread);
    struct streams from = open_streams(&walk, &trace->tracks.items[track], samples != NULL);
    bool is_thinned = samples && walk.plain && options.stride;
    if (is_thinned)
        walk_thinned_samples(&walk, samples);
    for (size_t i = 0; samples && !is_thinned && i < samples->count && walk.ok; i++) {
        const struct tt_sample *sample = &samples->items[i];
        advance_through(&walk, &from, sample->ts);
        if (walk.is_bounded)
            handle_bounded_sample(&walk, sample);
        else
            handle_sample(&walk, sample);
        int64_t end = tt_add(sample->ts, sample->dur);
        if (i + 1 == samples->count || sample[1].ts > end) {
            advance_through(&walk, &from, end);
            end_samples(&walk, end);
        }
    }
    advance_through(&walk, &from, INT64_MAX);
    while (walk.innermost_slice)
        close_slice(&walk);
    close_functions(&walk, 0, TT_MAX(walk.hinted_at, trace->tracks.items[track].end_ts));
    free(walk.open.items);
    free(walk.functions.items);
    free(walk.path.items);
    return walk.ok;
}
