#include "analyze/chart/thread_use.h"

#include "analyze/hot_functions.h"
#include "base/sort.h"

bool tt_time_sums_add(struct tt_time_sums *sums, uint32_t id, int64_t time)
{
    if (!id || time <= 0)
        return true;
    uint32_t index = tt_map_get(&sums->indexes, (struct tt_key){id});
    if (!index)
        return TT_PUSH(&sums->list, (struct tt_time_sum){time, id}) &&
               tt_map_put(&sums->indexes, (struct tt_key){id}, (uint32_t)sums->list.count);
    sums->list.items[index - 1].time = tt_add(sums->list.items[index - 1].time, time);
    return true;
}

void tt_time_sums_finish(struct tt_time_sums *sums, struct tt_time_sum *top, size_t count)
{
    for (size_t i = 0; i < sums->list.count; i++) {
        struct tt_time_sum sum = sums->list.items[i];
        for (size_t place = 0; place < count; place++) {
            if (sum.time > top[place].time) {
                struct tt_time_sum smaller = top[place];
                top[place] = sum;
                sum = smaller;
            }
        }
    }
    free(sums->list.items);
    tt_map_release(&sums->indexes);
}

static bool list_turns(struct tt_thread_use *use, uint32_t thread, const tt_requests *requests)
{
    const struct tt_trace *trace = use->trace;
    const tt_events *events = &trace->tracks.items[trace->threads.items[thread].track].events;
    tt_turns *turns = &use->turns[thread];
    for (size_t i = 0; i < events->count; i++) {
        const struct tt_event *event = &events->items[i];
        struct tt_owner owner = tt_owner_of(trace, event);
        if (event->type != TT_SLICE || !(owner.request || owner.worker) ||
            (turns->count && event->ts < TT_LAST(turns).interval.end))
            continue;
        uint32_t name = trace->frames.items[event->frame].name;
        if (owner.request) {
            use->threads[owner.request] = thread;
            name = requests->items[owner.request - 1].route;
        }
        if (!TT_PUSH(turns, (struct tt_turn){tt_event_interval(event), name}))
            return false;
    }
    return true;
}

bool tt_thread_use_init(struct tt_thread_use *use, const struct tt_trace *trace,
                        const tt_requests *requests)
{
    *use = (struct tt_thread_use){trace, tt_find_own_functions(trace),
                                  tt_allocate(trace->threads.count, sizeof *use->turns),
                                  tt_allocate(requests->count + 1, sizeof *use->threads)};
    bool ok = use->own_functions && use->turns && use->threads;
    for (size_t i = 0; ok && i < requests->count; i++)
        use->threads[i + 1] = trace->tracks.items[requests->items[i].track].thread;
    for (uint32_t thread = 1; ok && thread < trace->threads.count; thread++)
        ok = list_turns(use, thread, requests);
    return ok;
}

void tt_thread_use_release(struct tt_thread_use *use)
{
    for (size_t thread = 0; use->turns && thread < use->trace->threads.count; thread++)
        free(use->turns[thread].items);
    free(use->turns);
    free(use->own_functions);
    free(use->threads);
}

static int64_t overlap(struct tt_interval a, struct tt_interval b)
{
    struct tt_interval common = tt_interval_intersection(a, b);
    return tt_subtract(common.end, common.start);
}

bool tt_sum_turns(const struct tt_thread_use *use, uint32_t thread, struct tt_interval within,
                  struct tt_time_sums *owners)
{
    const tt_turns *turns = &use->turns[thread];
    size_t i = tt_count_up_to(turns->items, turns->count, sizeof *turns->items, within.start);
    bool ok = true;
    for (i -= i > 0; ok && i < turns->count && turns->items[i].interval.start < within.end; i++)
        ok = tt_time_sums_add(owners, turns->items[i].owner,
                              overlap(turns->items[i].interval, within));
    return ok;
}

bool tt_sum_functions(const struct tt_thread_use *use, uint32_t thread, struct tt_interval within,
                      struct tt_time_sums *frames)
{
    const tt_samples *samples = &use->trace->threads.items[thread].samples;
    size_t i = tt_count_up_to(samples->items, samples->count, sizeof *samples->items, within.start);
    bool ok = true;
    for (i -= i > 0; ok && i < samples->count && samples->items[i].ts < within.end; i++)
        ok = tt_time_sums_add(frames, use->own_functions[samples->items[i].stack],
                              overlap(tt_sample_interval(&samples->items[i]), within));
    return ok;
}
