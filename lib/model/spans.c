/* Links spans to their parents, and lays them out on tracks so that a slice lies inside another
 * only if that is its ancestor. */
#include "base/sort.h"
#include "model/stages.h"

void tt_builder_add_span(struct tt_builder *builder, const struct tt_linked_span *span)
{
    tt_builder_pass_time(builder, span->event.ts, tt_event_end(&span->event));
    builder->trace->events_read++;
    (void)TT_TRACE_ADD(builder->trace, spans, *span);
}

static struct tt_key key_of(const struct tt_linked_span *span, uint64_t id)
{
    return (struct tt_key){span->trace_id[0], span->trace_id[1], id};
}

static bool is_same_event(const struct tt_event *a, const struct tt_event *b)
{
    return a->ts == b->ts && a->dur == b->dur && a->frame == b->frame;
}

/* An exporter that retries sends a span twice. Of different spans with one id, the first is the
 * parent of all that name it. */
static void index_without_repeats(struct tt_trace *trace, struct tt_map *indexes)
{
    struct tt_linked_span *spans = trace->spans.items;
    uint32_t kept = 0, owner = 0;
    for (size_t i = 0; i < trace->spans.count; i++) {
        struct tt_linked_span span = spans[i];
        if (span.event.type == TT_SLICE) {
            uint32_t same_id = span.id ? tt_map_get(indexes, key_of(&span, span.id)) : 0;
            owner = same_id && is_same_event(&spans[same_id - 1].event, &span.event) ? 0 : kept + 1;
            tt_note(&trace->warnings, TT_NOTE_REPEATS, !owner);
            if (span.id && !same_id)
                tt_trace_allocated(trace, tt_map_put(indexes, key_of(&span, span.id), owner));
        } else {
            span.parent = owner;
        }
        if (owner)
            spans[kept++] = span;
    }
    trace->spans.count = kept;
}

static void measure_depths(struct tt_trace *trace)
{
    enum { UNSEEN, ON_PATH, MEASURED };
    struct tt_linked_span *spans = trace->spans.items;
    uint8_t *states = tt_allocate(trace->spans.count + 1, sizeof *states); /* by index */
    tt_ids path = {0};
    bool ok = states != NULL;
    for (uint32_t first = 1; ok && first <= trace->spans.count; first++) {
        uint32_t index = first;
        for (; ok && index && states[index] == UNSEEN; index = spans[index - 1].parent) {
            states[index] = ON_PATH;
            ok = TT_PUSH(&path, index);
        }
        if (ok && path.count && states[index] == ON_PATH) {
            struct tt_linked_span *last = &spans[TT_LAST(&path) - 1];
            last->parent = 0;
            tt_warn(&trace->warnings, TT_WARN_SPAN_CYCLES, 1, "first '%.*s'",
                    TT_STR_ARGS(tt_frame_name(trace, last->event.frame)));
        }
        for (; path.count; path.count--) {
            struct tt_linked_span *span = &spans[TT_LAST(&path) - 1];
            span->event.depth = span->parent ? spans[span->parent - 1].event.depth + 1 : 0;
            states[TT_LAST(&path)] = MEASURED;
        }
    }
    tt_trace_allocated(trace, ok);
    free(states);
    free(path.items);
}

struct rank {
    int64_t key;
    uint32_t index;
};

static bool rank_by_depth_then_time(const struct tt_trace *trace, struct rank *ranks)
{
    size_t count = trace->spans.count;
    for (uint32_t i = 0; i < count; i++)
        ranks[i] = (struct rank){trace->spans.items[i].event.ts, i + 1};
    if (!tt_sort_by_key(ranks, count, sizeof *ranks))
        return false;
    for (size_t i = 0; i < count; i++)
        ranks[i].key = trace->spans.items[ranks[i].index - 1].event.depth;
    return tt_sort_by_key(ranks, count, sizeof *ranks);
}

static void put_in_order(struct tt_trace *trace)
{
    size_t count = trace->spans.count;
    struct rank *ranks = tt_allocate(count, sizeof *ranks);
    uint32_t *new_indexes = tt_allocate(count + 1, sizeof *new_indexes);
    struct tt_linked_span *ordered = tt_allocate(count, sizeof *ordered);
    bool ok = ranks && new_indexes && ordered && rank_by_depth_then_time(trace, ranks);
    for (uint32_t i = 0; ok && i < count; i++) {
        new_indexes[ranks[i].index] = i + 1;
        ordered[i] = trace->spans.items[ranks[i].index - 1];
        ordered[i].parent = new_indexes[ordered[i].parent];
    }
    if (ok) {
        free(trace->spans.items);
        trace->spans.items = ordered;
        trace->spans.capacity = count;
    } else {
        free(ordered);
    }
    tt_trace_allocated(trace, ok);
    free(ranks);
    free(new_indexes);
}

void tt_order_spans(struct tt_trace *trace)
{
    measure_depths(trace);
    if (!trace->out_of_memory)
        put_in_order(trace);
}

void tt_link_spans(struct tt_trace *trace)
{
    struct tt_map indexes = {0};
    index_without_repeats(trace, &indexes);
    for (size_t i = 0; i < trace->spans.count; i++) {
        struct tt_linked_span *span = &trace->spans.items[i];
        if (span->parent_id)
            span->parent = tt_map_get(&indexes, key_of(span, span->parent_id));
    }
    tt_map_release(&indexes);
    tt_order_spans(trace);
}

/* A span that finds this many tracks busy gets one of its own, which keeps the search linear. */
enum { MOST_SHARED_LANES = 256 };

struct lane {
    int64_t free_from;
    uint32_t track;
};

typedef TT_VECTOR(struct lane) lanes;

struct start {
    int64_t ts;
    size_t index;
};

/* An empty slice occupies its timestamp, or it would nest in the next one that starts then. */
static int64_t busy_until(const struct tt_event *event)
{
    return TT_MAX(tt_event_end(event), tt_add(event->ts, 1));
}

static uint32_t claim_lane(struct tt_trace *trace, lanes *shared, const struct tt_linked_span *span)
{
    for (size_t i = 0; i < shared->count; i++) {
        if (shared->items[i].free_from <= span->event.ts) {
            shared->items[i].free_from = busy_until(&span->event);
            return shared->items[i].track;
        }
    }
    struct tt_track track = {.end_ts = trace->end,
                             .name = trace->processes.items[span->process].name,
                             .process = span->process,
                             .holds_spans = true};
    struct lane lane = {busy_until(&span->event), TT_TRACE_ADD(trace, tracks, track)};
    if (shared->count < MOST_SHARED_LANES)
        tt_trace_allocated(trace, TT_PUSH(shared, lane));
    return lane.track;
}

/* `free_from` says, by index, when the last child that nests in each span ends. */
static uint32_t nest_in_parent(const struct tt_trace *trace, const struct tt_linked_span *span,
                               int64_t *free_from)
{
    if (!span->parent)
        return 0;
    const struct tt_linked_span *parent = &trace->spans.items[span->parent - 1];
    if (!parent->track || parent->process != span->process ||
        busy_until(&span->event) > tt_event_end(&parent->event))
        return 0;
    if (span->event.type != TT_SLICE)
        return parent->track;
    if (span->event.ts < free_from[span->parent])
        return 0;
    free_from[span->parent] = busy_until(&span->event);
    return parent->track;
}

void tt_lay_out_spans(struct tt_trace *trace)
{
    size_t count = trace->spans.count;
    struct start *starts = tt_allocate(count, sizeof *starts);
    int64_t *free_from = tt_allocate(count + 1, sizeof *free_from);
    lanes *of_process = tt_allocate(trace->processes.count, sizeof *of_process);
    bool ok = starts && free_from && of_process;
    for (size_t i = 0; ok && i < count; i++)
        starts[i] = (struct start){trace->spans.items[i].event.ts, i};
    ok = ok && tt_sort_by_key(starts, count, sizeof *starts);
    for (size_t i = 0; ok && i < count; i++) {
        struct tt_linked_span *span = &trace->spans.items[starts[i].index];
        free_from[starts[i].index + 1] = span->event.ts;
        span->track = nest_in_parent(trace, span, free_from);
        if (!span->track)
            span->track = claim_lane(trace, &of_process[span->process], span);
        ok = span->track != 0;
        if (ok)
            tt_track_add(trace, span->track, &span->event);
    }
    tt_trace_allocated(trace, ok);
    for (size_t id = 0; of_process && id < trace->processes.count; id++)
        free(of_process[id].items);
    free(of_process);
    free(free_from);
    free(starts);
}
