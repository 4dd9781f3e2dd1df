/* Node's thread pool. A job's run has no id, but jobs of one name start in the order they came. */
#include "analyze/report/sections.h"
#include "runtime/roles.h"

/* Indexes in `seen` count from 1. */
struct queues {
    tt_role_events seen;
    struct tt_map oldest, newest; /* job that is waiting, by process and name */
    uint32_t *next;               /* by index */
};

static void count_job(const struct tt_selection *selection, const struct tt_role_event *job,
                      const struct tt_event *run, struct tt_pool_use *pool)
{
    int64_t queued = tt_subtract(run->ts, job->ts);
    if (run->unfinished || !selection->tracks[job->track] ||
        !tt_selection_shows(selection, job->track, job->event) ||
        !tt_window_touches(&selection->window, (struct tt_interval){job->ts, tt_event_end(run)}))
        return;
    pool->jobs++;
    pool->queued = tt_add(pool->queued, queued);
    pool->ran = tt_add(pool->ran, run->dur);
    if (queued > pool->longest_queued) {
        pool->longest_queued = queued;
        pool->longest_name = selection->trace->frames.items[run->frame].name;
    }
}

static bool handle_event(const struct tt_selection *selection, struct queues *queues,
                         uint32_t index, struct tt_pool_use *pool)
{
    const struct tt_trace *trace = selection->trace;
    const struct tt_role_event *seen = &queues->seen.items[index - 1];
    struct tt_key key = {trace->tracks.items[seen->track].process,
                         trace->frames.items[seen->event->frame].name, 0};
    uint32_t oldest = tt_map_get(&queues->oldest, key);
    if (seen->role == TT_ROLE_POOL_JOB) {
        queues->next[oldest ? tt_map_get(&queues->newest, key) : 0] = index;
        return tt_map_put(&queues->newest, key, index) &&
               (oldest || tt_map_put(&queues->oldest, key, index));
    }
    /* A job that ended without a run was cancelled. */
    while (oldest && tt_event_end(queues->seen.items[oldest - 1].event) < seen->ts)
        oldest = queues->next[oldest];
    if (oldest)
        count_job(selection, &queues->seen.items[oldest - 1], seen->event, pool);
    return tt_map_put(&queues->oldest, key, oldest ? queues->next[oldest] : 0);
}

bool tt_report_pool(const struct tt_selection *selection, const uint8_t *roles,
                    struct tt_pool_use *pool)
{
    struct queues queues = {0};
    if (tt_list_role_events(selection->trace, roles, TT_ROLE(POOL_JOB) | TT_ROLE(POOL_RUN),
                            &queues.seen))
        queues.next = tt_allocate(queues.seen.count + 1, sizeof *queues.next);
    bool ok = queues.next != NULL;
    for (uint32_t index = 1; ok && index <= queues.seen.count; index++)
        ok = handle_event(selection, &queues, index, pool);
    free(queues.seen.items);
    free(queues.next);
    tt_map_release(&queues.oldest);
    tt_map_release(&queues.newest);
    return ok;
}
