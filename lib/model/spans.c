#include "model/spans.h"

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
    measure_depths(trace);
    if (!trace->out_of_memory)
        put_in_order(trace);
}
