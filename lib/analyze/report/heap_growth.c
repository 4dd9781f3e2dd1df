/* V8 notes the size of the heap before and after each collection. What is left afterwards is what
 * the program keeps, plus, until a full collection, old objects that have died. */
#include "analyze/report/sections.h"
#include "runtime/event_args.h"
#include "runtime/roles.h"

struct heap {
    tt_integers times, sizes; /* after each collection */
    size_t last_full;         /* its index in `sizes`, from 1 */
};

struct reader {
    const struct tt_selection *selection;
    const uint8_t *roles;
    const struct tt_programs *programs;
    struct tt_heap_growth *growth;
    struct tt_map indexes; /* from 1, by track and Worker, since each has a heap of its own */
    TT_VECTOR(struct heap) heaps;
    uint32_t track, worker;
    int64_t worker_until;
    struct tt_interval worker_start;
};

static struct heap *heap_of(struct reader *reader, uint32_t track, const struct tt_event *pause)
{
    bool is_workers = track == reader->track && pause->ts < reader->worker_until;
    struct tt_key key = {track, is_workers ? reader->worker : 0, 0};
    uint32_t index = tt_map_get(&reader->indexes, key);
    if (index)
        return &reader->heaps.items[index - 1];
    bool ok = TT_PUSH(&reader->heaps, (struct heap){0}) &&
              tt_map_put(&reader->indexes, key, (uint32_t)reader->heaps.count);
    return ok ? &TT_LAST(&reader->heaps) : NULL;
}

static void count_survivors(struct tt_heap_growth *growth, int64_t earlier, int64_t before,
                            int64_t after)
{
    if (before < earlier)
        return;
    growth->allocated = tt_add(growth->allocated, before - earlier);
    growth->survived = tt_add(growth->survived, TT_MAX(after - earlier, 0));
}

static bool is_startup(const struct reader *reader, uint32_t track, int64_t ts)
{
    uint32_t thread = reader->selection->trace->tracks.items[track].thread;
    return tt_is_before_serving(&reader->programs->threads[thread], ts) ||
           (ts >= reader->worker_start.start && ts < reader->worker_start.end);
}

static bool read_event(void *context, uint32_t track, const struct tt_event *event)
{
    struct reader *reader = context;
    const struct tt_trace *trace = reader->selection->trace;
    enum tt_role role = reader->roles[event->frame];
    if (tt_owner_of(trace, event).worker && event->type == TT_SLICE) {
        reader->track = track;
        reader->worker = tt_owner_of(trace, event).worker;
        reader->worker_until = tt_event_end(event);
    }
    if (role == TT_ROLE_WORKER_START)
        reader->worker_start = tt_event_interval(event);
    if (role != TT_ROLE_MINOR_GC && role != TT_ROLE_MAJOR_GC)
        return true;
    int64_t after = tt_event_number(trace, event, "usedHeapSizeAfter", 0);
    reader->growth->is_recorded |= after >= 0;
    if (after < 0 || is_startup(reader, track, event->ts))
        return true;
    struct heap *heap = heap_of(reader, track, event);
    if (!heap)
        return false;
    if (heap->sizes.count && role == TT_ROLE_MINOR_GC)
        count_survivors(reader->growth, TT_LAST(&heap->sizes),
                        tt_event_number(trace, event, "usedHeapSizeBefore", 0), after);
    heap->last_full = role == TT_ROLE_MAJOR_GC ? heap->sizes.count + 1 : heap->last_full;
    return TT_PUSH(&heap->times, event->ts) && TT_PUSH(&heap->sizes, after);
}

/* If the last full collection found much garbage, what has come since may well be garbage too. */
static void compare(const struct heap *heap, struct tt_heap_growth *growth)
{
    enum { FEWEST_COLLECTIONS = 5 };
    const int64_t *sizes = heap->sizes.items;
    size_t full = heap->last_full;
    size_t count = full > 1 && sizes[full - 1] < sizes[full - 2] / 5 * 4 ? full : heap->sizes.count;
    if (count < FEWEST_COLLECTIONS || sizes[count - 1] - sizes[0] <= growth->last - growth->first)
        return;
    growth->confirmed = full ? sizes[full - 1] : 0;
    growth->first = sizes[0];
    growth->middle = sizes[count / 2];
    growth->last = sizes[count - 1];
    growth->duration = tt_subtract(heap->times.items[count - 1], heap->times.items[0]);
}

bool tt_report_heap(const struct tt_selection *selection, const uint8_t *roles,
                    const struct tt_programs *programs, struct tt_heap_growth *growth)
{
    struct reader reader = {selection, roles, programs, growth};
    bool ok = tt_each_event(selection, read_event, &reader);
    for (size_t i = 0; i < reader.heaps.count; i++) {
        compare(&reader.heaps.items[i], growth);
        free(reader.heaps.items[i].times.items);
        free(reader.heaps.items[i].sizes.items);
    }
    free(reader.heaps.items);
    tt_map_release(&reader.indexes);
    return ok;
}
