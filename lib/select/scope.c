#include "select/scope.h"

#include "runtime/node.h"
#include "runtime/workerd/workerd.h"
#include "select/match.h"

/* Strings, each once. */
struct names {
    tt_ids list;
    struct tt_id_map indexes; /* from 1 */
    bool *matches;            /* by index, from 0 */
};

static bool add_name(struct names *names, uint32_t string)
{
    return !string || tt_id_map_get(&names->indexes, string) ||
           (TT_PUSH(&names->list, string) &&
            tt_id_map_put(&names->indexes, string, (uint32_t)names->list.count));
}

static bool matches(const struct names *names, uint32_t string)
{
    return string && names->matches[tt_id_map_get(&names->indexes, string) - 1];
}

static void release_names(struct names *names)
{
    free(names->list.items);
    tt_id_map_release(&names->indexes);
    free(names->matches);
}

/* With no --worker, that is all but Miniflare's. */
static bool match_workers(struct tt_selection *selection, struct names *workers)
{
    struct tt_trace *trace = selection->trace;
    bool ok = true;
    for (size_t i = 0; ok && i < trace->owners.count; i++)
        ok = add_name(workers, trace->owners.items[i].worker);
    for (size_t id = 1; ok && id < trace->tracks.count; id++)
        ok = add_name(workers, trace->tracks.items[id].worker);
    if (ok && selection->filters->worker) {
        struct tt_matcher matcher = {"--worker", selection->filters->worker, TT_MATCH_STRING,
                                     &workers->list};
        return (workers->matches = tt_match(trace, matcher, selection->err)) != NULL;
    }
    workers->matches = ok ? tt_allocate(workers->list.count, sizeof *workers->matches) : NULL;
    int64_t hidden = 0;
    for (size_t i = 0; workers->matches && i < workers->list.count; i++)
        hidden += !(workers->matches[i] = !tt_workerd_is_miniflare(trace, workers->list.items[i]));
    trace->warnings.of[TT_NOTE_MINIFLARE].count = hidden;
    return workers->matches || tt_fail_memory(selection->err);
}

/* By index from 1, whether a request or one of its callers has a matching route or path. The caller
 * frees the list. NULL after filling the error. */
static bool *match_requests(struct tt_selection *selection, const tt_requests *requests)
{
    struct names routes = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < requests->count; i++)
        ok = add_name(&routes, requests->items[i].route) &&
             add_name(&routes, requests->items[i].path);
    struct tt_matcher matcher = {"--route", selection->filters->route, TT_MATCH_STRING,
                                 &routes.list};
    routes.matches = ok ? tt_match(selection->trace, matcher, selection->err) : NULL;
    bool *kept = routes.matches ? tt_allocate(requests->count + 1, sizeof *kept) : NULL;
    for (size_t i = 0; kept && i < requests->count; i++) {
        const struct tt_request *request = &requests->items[i];
        kept[i + 1] = kept[request->caller] || matches(&routes, request->route) ||
                      matches(&routes, request->path);
    }
    release_names(&routes);
    if (!kept)
        tt_fail_memory(selection->err);
    return kept;
}

/* Miniflare's own Workers stand in front of the user's, and are no caller that a user would name.
 */
static bool find_routes(struct tt_selection *selection, const tt_requests *requests)
{
    uint32_t *routes = selection->scope.routes = tt_allocate(requests->count + 1, sizeof *routes);
    bool *is_users = tt_allocate(requests->count + 1, sizeof *is_users);
    for (size_t i = 0; routes && is_users && i < requests->count; i++) {
        const struct tt_request *request = &requests->items[i];
        routes[i + 1] = is_users[request->caller] ? routes[request->caller] : request->route;
        is_users[i + 1] = is_users[request->caller] ||
                          !tt_workerd_is_miniflare(selection->trace, request->worker);
    }
    bool ok = routes && is_users;
    free(is_users);
    return ok || tt_fail_memory(selection->err);
}

static bool mark_owners(struct tt_selection *selection, const struct names *workers,
                        const bool *requests)
{
    const struct tt_trace *trace = selection->trace;
    struct tt_scope *scope = &selection->scope;
    selection->looks_at_events = true;
    scope->drops_unowned = selection->filters->route || selection->filters->worker;
    if (!TT_EXTEND(&scope->marks, trace->owners.count))
        return tt_fail_memory(selection->err);
    for (size_t i = 0; i < trace->owners.count; i++) {
        struct tt_owner owner = trace->owners.items[i];
        bool is_kept =
            (owner.worker ? matches(workers, owner.worker) : !selection->filters->worker) &&
            (!requests || requests[owner.request]);
        if (owner.worker || owner.request)
            scope->marks.items[i] = is_kept ? TT_IN_SCOPE : TT_OUT_OF_SCOPE;
    }
    for (size_t id = 1; id < trace->tracks.count; id++)
        if (trace->tracks.items[id].worker)
            selection->tracks[id] &= matches(workers, trace->tracks.items[id].worker);
    return true;
}

bool tt_choose_scope(struct tt_selection *selection)
{
    const struct tt_filters *filters = selection->filters;
    struct tt_trace *trace = selection->trace;
    bool needs_requests = filters->route || filters->by == TT_BY_ROUTE;
    tt_requests *requests = &selection->scope.requests;
    struct names workers = {0};
    bool *kept = NULL;
    bool ok = !needs_requests || tt_find_requests(trace, &filters->routes, requests, NULL) ||
              tt_fail_memory(selection->err);
    if (ok && filters->by == TT_BY_ROUTE)
        ok = find_routes(selection, requests);
    if (ok && filters->route)
        ok = (kept = match_requests(selection, requests)) != NULL;
    if (ok && (filters->route || filters->worker || tt_workerd_has_miniflare(trace)))
        ok = match_workers(selection, &workers) && mark_owners(selection, &workers, kept);
    free(kept);
    release_names(&workers);
    return ok;
}

static bool has_category(const struct tt_trace *trace, const char *category)
{
    return tt_pool_find(&trace->strings, tt_str_of(category));
}

#define NODE_ROUTES \
    "a recording made with `trace-tool record --per-request` says what ran for a route in Node"

static bool lacks_node_turns(const struct tt_trace *trace)
{
    return has_category(trace, "node.http") && !has_category(trace, TT_NODE_TURNS);
}

void tt_explain_missing_routes(const struct tt_selection *selection)
{
    struct tt_trace *trace = selection->trace;
    bool has_samples = false;
    for (size_t id = 1; id < trace->threads.count; id++)
        has_samples |= trace->threads.items[id].samples.count > 0;
    if (selection->scope.requests.count && has_samples && lacks_node_turns(trace))
        tt_warn(&trace->warnings, TT_WARN_NO_MATCH, 1, "only " NODE_ROUTES);
}

bool tt_explain_empty_scope(const struct tt_selection *selection)
{
    struct tt_trace *trace = selection->trace;
    if (!selection->scope.drops_unowned || has_category(trace, TT_WORKERD_TURNS) ||
        has_category(trace, TT_NODE_TURNS))
        return false;
    const char *source = lacks_node_turns(trace)
                             ? NODE_ROUTES
                             : "a workerd trace with the category workerd.async, from a release of "
                               "November 2026 or later, says what ran for a route or a Worker";
    tt_warn(&trace->warnings, TT_WARN_NO_MATCH, 1,
            "only %s; `requests` and --async can still show their time", source);
    return true;
}
