#include "analyze/routes.h"

#include "base/sort.h"

static bool add_to_route(struct tt_map *indexes, tt_routes *routes,
                         const struct tt_request *request)
{
    struct tt_key key = {request->route, request->outgoing, 0};
    uint32_t index = tt_map_get(indexes, key);
    if (!index) {
        index = (uint32_t)routes->count + 1;
        if (!TT_PUSH(routes, (struct tt_route){request->route, request->outgoing}) ||
            !tt_map_put(indexes, key, index))
            return false;
    }
    struct tt_series *latency = &routes->items[index - 1].latency;
    if (request->dur == TT_NONE) {
        latency->unfinished++;
        return true;
    }
    latency->total.ns = tt_add(latency->total.ns, request->dur);
    return TT_PUSH(&latency->amounts, (union tt_amount){.ns = request->dur});
}

static int64_t p99_of(const struct tt_route *route)
{
    return route->latency.amounts.count ? tt_series_percentile(&route->latency, 99).ns : TT_NONE;
}

static int highest_p99_first(const void *a, const void *b, const void *context)
{
    (void)context;
    return TT_COMPARE(p99_of(b), p99_of(a));
}

bool tt_group_routes(const tt_requests *requests, tt_routes *routes)
{
    struct tt_map indexes = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < requests->count; i++)
        ok = add_to_route(&indexes, routes, &requests->items[i]);
    tt_map_release(&indexes);
    for (size_t i = 0; ok && i < routes->count; i++) {
        struct tt_series *latency = &routes->items[i].latency;
        ok =
            tt_sort_by_key(latency->amounts.items, latency->amounts.count, sizeof(union tt_amount));
    }
    return ok &&
           tt_sort(routes->items, routes->count, sizeof *routes->items, highest_p99_first, NULL);
}

void tt_routes_release(tt_routes *routes)
{
    for (size_t i = 0; i < routes->count; i++)
        free(routes->items[i].latency.amounts.items);
    free(routes->items);
    *routes = (tt_routes){0};
}
