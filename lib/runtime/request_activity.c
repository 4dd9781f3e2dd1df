#include "runtime/request_activity.h"

#include "base/sort.h"

/* Where an activity starts (+1) or stops (-1). */
struct edge {
    int64_t ts;
    uint32_t activity;
    int32_t step;
};

/* Of one request. */
struct open_parts {
    int64_t since;
    int32_t count[TT_REQUEST_UNKNOWN];
    uint32_t last_to_end[TT_REQUEST_UNKNOWN];
};

bool tt_add_activity(tt_request_activities *all, struct tt_request_activity activity)
{
    return !all || !activity.request || activity.interval.start >= activity.interval.end ||
           TT_PUSH(all, activity);
}

static bool visit_until(const tt_request_activities *all, const struct open_parts *open, int64_t ts,
                        tt_phase_fn *visit, void *context)
{
    for (int part = 0; open->since < ts && part < TT_REQUEST_UNKNOWN; part++) {
        if (open->count[part]) {
            struct tt_request_activity phase = all->items[open->last_to_end[part]];
            phase.interval = (struct tt_interval){open->since, ts};
            return visit(context, phase);
        }
    }
    return true;
}

static void pass_edge(const tt_request_activities *all, struct open_parts *open, struct edge edge)
{
    const struct tt_request_activity *activity = &all->items[edge.activity];
    uint32_t *last = &open->last_to_end[activity->part];
    if (!open->count[activity->part] || activity->interval.end > all->items[*last].interval.end)
        *last = edge.activity;
    open->count[activity->part] += edge.step;
    open->since = edge.ts;
}

bool tt_each_phase(const tt_request_activities *all, size_t requests, tt_phase_fn *visit,
                   void *context)
{
    size_t count = 2 * all->count;
    struct edge *edges = tt_allocate(count, sizeof *edges);
    struct open_parts *open = tt_allocate(requests + 1, sizeof *open);
    for (size_t i = 0; edges && i < all->count; i++) {
        edges[2 * i] = (struct edge){all->items[i].interval.start, (uint32_t)i, 1};
        edges[2 * i + 1] = (struct edge){all->items[i].interval.end, (uint32_t)i, -1};
    }
    bool ok = edges && open && tt_sort_by_key(edges, count, sizeof *edges);
    for (size_t i = 0; ok && i < count; i++) {
        struct open_parts *of_request = &open[all->items[edges[i].activity].request];
        ok = visit_until(all, of_request, edges[i].ts, visit, context);
        pass_edge(all, of_request, edges[i]);
    }
    free(edges);
    free(open);
    return ok;
}
