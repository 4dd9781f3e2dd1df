#include "analyze/inventory.h"

#include "base/sort.h"
#include "runtime/node.h"
#include "runtime/sample_gaps.h"
#include "select/walk.h"

struct counter {
    const struct tt_selection *selection;
    struct tt_inventory *inventory;
    int64_t *by_frame;
    uint32_t last_async_track;
};

static bool count_event(void *context, uint32_t id, const struct tt_event *event)
{
    struct counter *counter = context;
    struct tt_inventory *inventory = counter->inventory;
    const struct tt_trace *trace = counter->selection->trace;
    const struct tt_track *track = &trace->tracks.items[id];
    for (uint32_t flow = trace->details.items[event->detail].flows; flow;
         flow = trace->flows.items[flow].next)
        inventory->events[TT_FLOW]++;
    if (event->type == TT_FLOW)
        return true;
    inventory->events[event->type]++;
    counter->by_frame[event->frame]++;
    if (track->type == TT_TRACK_ASYNC && id != counter->last_async_track) {
        counter->last_async_track = id;
        inventory->async_tracks++;
    } else if (track->type == TT_TRACK_THREAD) {
        struct tt_thread_count *thread = &inventory->threads.items[track->thread];
        thread->events++;
        if (event->depth == 0)
            thread->busy_ns = tt_add(thread->busy_ns, tt_window_overlap(&counter->selection->window,
                                                                        tt_event_interval(event)));
    }
    return true;
}

int64_t tt_unsampled_time(const struct tt_selection *selection, uint32_t id)
{
    const struct tt_thread *thread = &selection->trace->threads.items[id];
    if (!thread->is_workerd_profile || !selection->timeline.samples)
        return TT_NONE;
    int64_t sum = TT_NONE;
    for (size_t i = 0; i < thread->samples.count; i++) {
        const struct tt_sample *sample = &thread->samples.items[i];
        if (tt_sample_is_gap(thread, sample))
            sum = tt_add(TT_MAX(sum, 0),
                         tt_window_overlap(&selection->window, tt_sample_interval(sample)));
    }
    return sum;
}

static void count_samples(const struct tt_selection *selection, struct tt_thread_count *count)
{
    const struct tt_trace *trace = selection->trace;
    const struct tt_thread *thread = &trace->threads.items[count->thread];
    int64_t sampled_ns = 0;
    for (size_t i = 0; selection->timeline.samples && selection->tracks[thread->track] &&
                       i < thread->samples.count;
         i++) {
        const struct tt_sample *sample = &thread->samples.items[i];
        if (tt_window_touches(&selection->window, (struct tt_interval){sample->ts, sample->ts}))
            count->samples += sample->count;
        if (trace->frames.items[trace->stacks.items[sample->stack].frame].kind != TT_KIND_IDLE)
            sampled_ns = tt_add(sampled_ns,
                                tt_window_overlap(&selection->window, tt_sample_interval(sample)));
    }
    if (!count->busy_ns || (sampled_ns && tt_thread_is_fully_sampled(thread)))
        count->busy_ns = sampled_ns;
    count->unsampled_ns = tt_unsampled_time(selection, count->thread);
}

static int busiest_first(const void *a, const void *b, const void *context)
{
    (void)context;
    return TT_COMPARE(((const struct tt_thread_count *)b)->busy_ns,
                      ((const struct tt_thread_count *)a)->busy_ns);
}

static bool finish_threads(const struct tt_selection *selection, struct tt_inventory *inventory)
{
    size_t kept = 0;
    for (uint32_t id = 1; id < inventory->threads.count; id++) {
        struct tt_thread_count count = inventory->threads.items[id];
        count.thread = id;
        count_samples(selection, &count);
        inventory->samples += count.samples;
        if (count.events || count.samples)
            inventory->threads.items[kept++] = count;
    }
    inventory->threads.count = kept;
    return tt_sort(inventory->threads.items, kept, sizeof *inventory->threads.items, busiest_first,
                   NULL);
}

static int commonest_first(const void *a, const void *b, const void *trace)
{
    const struct tt_category_count *x = a, *y = b;
    int order = TT_COMPARE(y->events, x->events);
    return order ? order
                 : tt_str_compare(tt_trace_text(trace, x->name), tt_trace_text(trace, y->name));
}

static bool count_categories(struct tt_trace *trace, const int64_t *by_frame,
                             struct tt_inventory *inventory)
{
    struct tt_id_map indexes = {0};
    bool ok = true;
    for (size_t id = 0; ok && id < trace->frames.count; id++) {
        struct tt_str rest =
                          tt_trace_text(trace, by_frame[id] ? trace->frames.items[id].category : 0),
                      category;
        while (ok && tt_str_split(&rest, ',', &category)) {
            uint32_t name = tt_trace_intern(trace, tt_str_trim(category));
            uint32_t index = tt_id_map_get(&indexes, name);
            if (index)
                inventory->categories.items[index - 1].events += by_frame[id];
            else
                ok = TT_PUSH(&inventory->categories,
                             (struct tt_category_count){name, by_frame[id]}) &&
                     tt_id_map_put(&indexes, name, (uint32_t)inventory->categories.count);
        }
    }
    tt_id_map_release(&indexes);
    return ok && tt_sort(inventory->categories.items, inventory->categories.count,
                         sizeof *inventory->categories.items, commonest_first, trace);
}

bool tt_inventory_count(const struct tt_selection *selection, struct tt_inventory *inventory)
{
    struct tt_trace *trace = selection->trace;
    *inventory = (struct tt_inventory){0};
    struct counter counter = {selection, inventory,
                              tt_allocate(trace->frames.count, sizeof *counter.by_frame), 0};
    bool ok = counter.by_frame && TT_EXTEND(&inventory->threads, trace->threads.count) &&
              tt_each_event(selection, count_event, &counter) &&
              finish_threads(selection, inventory) &&
              count_categories(trace, counter.by_frame, inventory);
    free(counter.by_frame);
    return tt_selection_succeeded(selection, ok);
}

void tt_inventory_release(struct tt_inventory *inventory)
{
    free(inventory->threads.items);
    free(inventory->categories.items);
    *inventory = (struct tt_inventory){0};
}
