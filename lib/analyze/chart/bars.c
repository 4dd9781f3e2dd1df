#include "analyze/chart/bars.h"

#include "runtime/classify.h"

/* An open slice or call, selected or not. */
struct level {
    uint8_t stack_marks; /* its own, and those of the frames above it */
    bool has_bar;
    bool is_self; /* its time is the innermost bar's own: it has that bar, or is hidden in it */
};

struct walker {
    const struct tt_selection *selection;
    uint32_t track;
    bool folds;
    tt_bar_fn *visit;
    void *context;
    bool ok;

    TT_VECTOR(struct level) levels;
    TT_VECTOR(struct tt_bar) bars; /* of the levels that have one */
    size_t started;                /* how many of those; the rest wait for a stack that counts */
    int64_t now;
};

static struct level innermost(const struct walker *walker)
{
    return walker->levels.count ? TT_LAST(&walker->levels) : (struct level){0};
}

static void start_bars(struct walker *walker, int64_t ts)
{
    for (; walker->started < walker->bars.count; walker->started++) {
        walker->bars.items[walker->started].interval.start = ts;
        walker->bars.items[walker->started].self = 0;
    }
}

static void end_bars(struct walker *walker, size_t keep, int64_t ts)
{
    const struct tt_window *window = &walker->selection->window;
    while (walker->started > keep) {
        struct tt_bar bar = walker->bars.items[--walker->started];
        bar.interval.end = TT_MAX(ts, bar.interval.start);
        if (!tt_window_touches(window, bar.interval))
            continue;
        bar.total = bar.longest = bar.lead = tt_window_overlap(window, bar.interval);
        bar.interval = tt_window_clip(window, bar.interval);
        walker->ok = walker->ok && walker->visit(walker->context, &bar);
    }
}

static void pass_time(struct walker *walker, int64_t ts)
{
    if (ts <= walker->now)
        return;
    struct level level = innermost(walker);
    if (tt_marks_keep_stack(level.stack_marks)) {
        start_bars(walker, walker->now);
        if (level.is_self)
            TT_LAST(&walker->bars).self =
                tt_add(TT_LAST(&walker->bars).self,
                       tt_window_overlap(&walker->selection->window,
                                         (struct tt_interval){walker->now, ts}));
    } else {
        end_bars(walker, 0, walker->now);
    }
    walker->now = ts;
}

static struct tt_bar bar_of(const struct walker *walker, uint32_t frame,
                            const struct tt_event *event)
{
    const struct tt_trace *trace = walker->selection->trace;
    const struct tt_track *track = &trace->tracks.items[walker->track];
    return (struct tt_bar){
        .count = 1,
        .frame = frame,
        .track = walker->track,
        .depth = (uint32_t)walker->bars.count,
        .is_instant = event && event->type == TT_INSTANT,
        .is_long_task = event && tt_is_long_task(trace, track, event, TT_LONG_TASK_NS),
        .unfinished = event && event->unfinished,
    };
}

static void enter(void *context, uint32_t frame, int64_t ts, const struct tt_event *event)
{
    struct walker *walker = context;
    if (!walker->ok)
        return;
    pass_time(walker, ts);
    int marks = walker->selection->marks[frame];
    struct level level = innermost(walker);
    level.stack_marks |= (uint8_t)(marks & TT_STACK_MARKS);
    level.has_bar = (marks & (TT_CHOSEN | TT_HIDDEN)) == TT_CHOSEN &&
                    tt_selection_admits(walker->selection, event);
    level.is_self = level.has_bar || (level.is_self && marks & TT_HIDDEN);
    struct tt_bar bar = bar_of(walker, frame, event);
    walker->ok = walker->ok && TT_PUSH(&walker->levels, level) &&
                 (!level.has_bar || TT_PUSH(&walker->bars, bar));
    /* An event that takes no time would otherwise never start. */
    if (walker->ok && level.has_bar && event && tt_event_end(event) == ts &&
        tt_marks_keep_stack(level.stack_marks))
        start_bars(walker, walker->now);
}

static void leave(void *context, int64_t ts)
{
    struct walker *walker = context;
    if (!walker->ok)
        return;
    pass_time(walker, ts);
    if (walker->levels.items[--walker->levels.count].has_bar)
        end_bars(walker, --walker->bars.count, walker->now);
}

static void point(void *context, const struct tt_event *event)
{
    struct walker *walker = context;
    bool is_folded =
        walker->folds && tt_frame_has(walker->selection->trace, event->frame, TT_TRAIT_INNER);
    if (event->type == TT_INSTANT && !is_folded) {
        enter(context, event->frame, event->ts, event);
        leave(context, event->ts);
    }
}

bool tt_each_bar(const struct tt_selection *selection, uint32_t track, tt_bar_fn *visit,
                 void *context)
{
    static const struct tt_visitor visitor = {enter, leave, point, NULL};
    struct tt_timeline_options options = selection->timeline;
    struct walker walker = {selection, track, options.fold, visit, context, true, .now = TT_NONE};
    options.fold &= selection->trace->tracks.items[track].type == TT_TRACK_THREAD;
    bool ok = tt_timeline_walk(selection->trace, track, options, &visitor, &walker) && walker.ok;
    free(walker.levels.items);
    free(walker.bars.items);
    return ok;
}
