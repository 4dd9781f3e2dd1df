#include "analyze/requests.h"

#include "base/sort.h"
#include "runtime/roles.h"
#include "select/walk.h"

struct rank {
    int64_t key;
    uint32_t index; /* from 1 */
};

static bool find_all(const struct tt_trace *trace, tt_requests *all)
{
    uint8_t *roles = tt_roles_of(trace);
    bool ok = roles && tt_workerd_requests(trace, roles, all) &&
              tt_node_requests(trace, roles, all) && tt_chrome_requests(trace, roles, all) &&
              tt_span_requests(trace, all);
    free(roles);
    return ok;
}

static bool is_selected(const struct tt_selection *selection, const struct tt_request *request)
{
    struct tt_event whole = *request->event;
    whole.type = TT_SLICE;
    whole.dur = tt_subtract(request->seen_until, request->ts);
    return selection->timeline.events && selection->tracks[request->track] &&

           tt_window_touches(&selection->window,
                             (struct tt_interval){request->ts, request->seen_until}) &&
           tt_selection_shows(selection, &whole);
}

static bool choose_and_order(const struct tt_selection *selection, const tt_requests *all,
                             tt_requests *chosen)
{
    struct tt_trace *trace = selection->trace;
    struct rank *ranks = tt_allocate(all->count, sizeof *ranks);
    uint32_t *new_indexes = tt_allocate(all->count + 1, sizeof *new_indexes);
    size_t count = 0;
    for (uint32_t i = 0; ranks && i < all->count; i++) {
        int64_t dur = all->items[i].dur;
        if (is_selected(selection, &all->items[i]))
            ranks[count++] = (struct rank){dur == TT_NONE ? INT64_MAX : -dur, i + 1};
    }
    bool ok = ranks && new_indexes && tt_sort_by_key(ranks, count, sizeof *ranks);
    for (uint32_t i = 0; ok && i < count; i++)
        new_indexes[ranks[i].index] = i + 1;
    for (size_t i = 0; ok && i < count; i++) {
        struct tt_request request = all->items[ranks[i].index - 1];
        request.caller = new_indexes[request.caller];
        if (!request.route)
            request.route = tt_trace_intern(trace, tt_route_of(tt_trace_text(trace, request.url)));
        ok = TT_PUSH(chosen, request);
    }
    free(ranks);
    free(new_indexes);
    return ok;
}

bool tt_list_requests(const struct tt_selection *selection, tt_requests *requests)
{
    tt_requests all = {0};
    bool ok = find_all(selection->trace, &all) && choose_and_order(selection, &all, requests);
    free(all.items);
    return tt_selection_succeeded(selection, ok);
}

bool tt_nest_requests(const tt_requests *requests, tt_ids *order, tt_ids *depths)
{
    struct links {
        uint32_t first_call, next_sibling;
    } *links = tt_allocate(requests->count + 1, sizeof *links); /* by index, from 1 */
    bool ok = links && TT_EXTEND(depths, requests->count);
    for (uint32_t index = (uint32_t)requests->count; ok && index; index--) {
        struct links *caller = &links[requests->items[index - 1].caller];
        links[index].next_sibling = caller->first_call;
        caller->first_call = index;
    }
    for (uint32_t index = ok ? links[0].first_call : 0; ok && index;) {
        uint32_t caller = requests->items[index - 1].caller;
        depths->items[index - 1] = caller ? depths->items[caller - 1] + 1 : 0;
        ok = TT_PUSH(order, index - 1);
        uint32_t next = links[index].first_call;
        for (; !next && index; index = requests->items[index - 1].caller)
            next = links[index].next_sibling;
        index = next;
    }
    free(links);
    return ok;
}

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
