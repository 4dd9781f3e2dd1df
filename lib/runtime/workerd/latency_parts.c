#include "runtime/workerd/latency_parts.h"

#include "base/sort.h"

struct open_parts {
    int64_t since;
    int32_t count[TT_REQUEST_PARTS];
};

bool tt_add_part(tt_part_edges *edges, uint32_t request, enum tt_request_part part,
                 struct tt_interval time)
{
    return time.start >= time.end ||
           (TT_PUSH(edges, (struct tt_part_edge){time.start, request, (uint8_t)part, 1}) &&
            TT_PUSH(edges, (struct tt_part_edge){time.end, request, (uint8_t)part, -1}));
}

static void add_time_until(struct tt_request *request, const struct open_parts *open, int64_t ts)
{
    int64_t from = TT_MAX(open->since, request->ts), answered = TT_MIN(ts, request->seen_until);
    int part = 0;
    while (part < TT_REQUEST_PARTS && !open->count[part])
        part++;
    if (part < TT_REQUEST_PARTS && from < answered)
        request->parts[part] = tt_add(TT_MAX(request->parts[part], 0), tt_subtract(answered, from));
    if (part == TT_REQUEST_CPU && ts > answered)
        request->cpu_after = tt_add(request->cpu_after, tt_subtract(ts, TT_MAX(from, answered)));
}

bool tt_sum_parts(tt_part_edges *edges, tt_requests *requests)
{
    struct open_parts *open = tt_allocate(requests->count, sizeof *open);
    bool ok = open && tt_sort_by_key(edges->items, edges->count, sizeof *edges->items);
    for (size_t i = 0; ok && i < edges->count; i++) {
        struct tt_part_edge edge = edges->items[i];
        add_time_until(&requests->items[edge.request - 1], &open[edge.request - 1], edge.ts);
        open[edge.request - 1].count[edge.part] += edge.step;
        open[edge.request - 1].since = edge.ts;
    }
    free(open);
    return ok;
}
