#include "analyze/routes.h"

#include "base/sort.h"
#include "runtime/route.h"

static bool add_to_route(struct tt_map *indexes, tt_routes *routes,
                         const struct tt_request *request)
{
    struct tt_key key = tt_route_key(request);
    uint32_t index = tt_map_get(indexes, key);
    if (!index) {
        index = (uint32_t)routes->count + 1;
        struct tt_route route = {request->route, request->method,   request->worker,
                                 request->kind,  request->outgoing, request->hottest_of_route};
        if (!TT_PUSH(routes, route) || !tt_map_put(indexes, key, index))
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

enum { MIN_VALUES = 10, MAX_REQUESTS_A_VALUE = 5, MAX_DEPTH = 8 };

/* Counts routes by what is left of them without one segment. */
struct sibling_counter {
    struct tt_pool texts;
    struct tt_map counts;
    struct tt_route_suggestion *best;
};

static bool count_sibling(struct sibling_counter *counter, struct tt_str before,
                          struct tt_str after)
{
    uint32_t before_id, after_id;
    if (!tt_pool_intern(&counter->texts, before, &before_id) ||
        !tt_pool_intern(&counter->texts, after, &after_id))
        return false;
    struct tt_key key = {before_id, after_id, 0};
    uint32_t count = tt_map_get(&counter->counts, key) + 1;
    if (count >= MIN_VALUES && count > counter->best->count)
        *counter->best = (struct tt_route_suggestion){before, after, count};
    return tt_map_put(&counter->counts, key, count);
}

/* A pattern for the first segment would take in unrelated routes, and files are best kept apart. */
static bool count_siblings(struct sibling_counter *counter, struct tt_str name)
{
    struct tt_str rest = name, segment;
    for (int depth = 0; depth <= MAX_DEPTH && tt_str_split(&rest, '/', &segment); depth++) {
        struct tt_str before = {name.ptr, (size_t)(segment.ptr - name.ptr)};
        if (depth > 1 && segment.len && !tt_str_matches(segment, "*.*,:*") &&
            !count_sibling(counter, before, tt_str_after(name, before.len + segment.len)))
            return false;
    }
    return true;
}

bool tt_suggest_route_pattern(const struct tt_trace *trace, const tt_routes *routes,
                              struct tt_route_suggestion *suggestion)
{
    struct sibling_counter counter = {.best = suggestion};
    struct tt_id_map seen = {0};
    bool ok = true;
    *suggestion = (struct tt_route_suggestion){0};
    for (size_t i = 0; ok && i < routes->count; i++) {
        const struct tt_route *route = &routes->items[i];
        struct tt_str name = tt_trace_text(trace, route->name);
        if (tt_str_starts_with(name, "/") && route->latency.amounts.count <= MAX_REQUESTS_A_VALUE &&
            !tt_id_map_get(&seen, route->name))
            ok = tt_id_map_put(&seen, route->name, 1) && count_siblings(&counter, name);
    }
    tt_id_map_release(&seen);
    tt_pool_release(&counter.texts);
    tt_map_release(&counter.counts);
    return ok;
}
