#include "analyze/gather_spans.h"

#include "analyze/label.h"

struct share {
    int64_t counted_until, self;
    uint32_t node; /* its own, or its nearest selected ancestor's */
    uint32_t root_process;
};

/* Counts as the span's own the time from the end of its children so far until `ts`. */
static void count_gap(const struct tt_window *window, const struct tt_event *slice,
                      struct share *share, int64_t ts)
{
    struct tt_interval gap = {share->counted_until, TT_MIN(ts, tt_event_end(slice))};
    if (gap.start < gap.end)
        share->self += tt_window_overlap(window, gap);
}

/* Parents come before their children, and siblings in the order in which they start. */
static void measure_self(const struct tt_selection *selection, struct share *shares)
{
    const struct tt_linked_span *spans = selection->trace->spans.items;
    size_t count = selection->trace->spans.count;
    for (size_t i = 0; i < count; i++) {
        const struct tt_event *event = &spans[i].event;
        shares[i + 1].counted_until = event->ts;
        if (!spans[i].parent || event->type != TT_SLICE)
            continue;
        struct share *parent = &shares[spans[i].parent];
        count_gap(&selection->window, &spans[spans[i].parent - 1].event, parent, event->ts);
        parent->counted_until = TT_MAX(parent->counted_until, tt_event_end(event));
    }
    for (size_t i = 0; i < count; i++)
        count_gap(&selection->window, &spans[i].event, &shares[i + 1], INT64_MAX);
}

static void add_path(const struct tt_selection *selection, struct tt_tree *paths,
                     const struct tt_linked_span *span, struct share *share)
{
    /* --by thread names a path after its root, so there a call to another service starts one. */
    if (!share->node ||
        (selection->filters->by == TT_BY_THREAD && span->process != share->root_process)) {
        share->node = tt_tree_child(paths, 0, tt_track_label(selection->trace, span->track));
        share->root_process = span->process;
    }
    const struct tt_event *slice = &span->event;
    uint32_t frame = slice->frame | (tt_selection_admits(selection, slice) ? 0 : TT_NOT_ADMITTED);
    share->node = tt_tree_child(paths, share->node, frame);
    bool counts =
        tt_window_touches(&selection->window, (struct tt_interval){slice->ts, tt_event_end(slice)});
    tt_node_add(&paths->nodes.items[share->node], share->self, 0, counts);
}

bool tt_gather_spans(const struct tt_selection *selection, struct tt_tree *paths)
{
    const struct tt_trace *trace = selection->trace;
    if (!trace->spans.count || !selection->timeline.events ||
        selection->filters->metric != TT_METRIC_WALL)
        return true;
    struct share *shares = tt_allocate(trace->spans.count + 1, sizeof *shares); /* by place */
    if (!shares)
        return false;
    measure_self(selection, shares);
    for (size_t i = 0; i < trace->spans.count && !paths->out_of_memory; i++) {
        const struct tt_linked_span *span = &trace->spans.items[i];
        shares[i + 1].node = shares[span->parent].node;
        shares[i + 1].root_process = shares[span->parent].root_process;
        if (span->event.type == TT_SLICE && selection->tracks[span->track])
            add_path(selection, paths, span, &shares[i + 1]);
    }
    free(shares);
    return !paths->out_of_memory;
}
