#include "runtime/route.h"

#include "base/map.h"
#include "runtime/route_guess.h"
#include "runtime/route_pattern.h"

static struct tt_str before_any_of(struct tt_str text, const char *stops)
{
    size_t length = 0;
    while (length < text.len && !(text.ptr[length] && strchr(stops, text.ptr[length])))
        length++;
    return (struct tt_str){text.ptr, length};
}

struct tt_str tt_route_of(struct tt_str url)
{
    struct tt_str path = before_any_of(url, "?#"), scheme = before_any_of(path, ":/");
    struct tt_str rest = tt_str_after(path, scheme.len);
    if (tt_str_matches(path, "data:*,blob:*")) /* no two are alike */
        return (struct tt_str){path.ptr, scheme.len + 1};
    if (!tt_str_starts_with(rest, "://"))
        return path;
    rest = tt_str_after(rest, strlen("://"));
    rest = tt_str_after(rest, before_any_of(rest, "/").len);
    return rest.len ? rest : tt_str_of("/");
}

const char *tt_request_kind_name(enum tt_request_kind kind)
{
    static const char *const names[] = {"fetch", "rpc", "alarm", "scheduled", "websocket", "other"};
    return names[kind];
}

bool tt_route_rules_check(const struct tt_route_rules *rules, struct tt_error *err)
{
    for (size_t i = 0; i < rules->patterns.count; i++) {
        const char *pattern = rules->patterns.items[i];
        struct tt_mistake mistake = tt_route_pattern_check(tt_str_of(pattern));
        if (mistake.problem)
            return tt_fail_pointing(err, "--route-pattern", mistake.problem, pattern, mistake.at);
    }
    return true;
}

struct router {
    struct tt_trace *trace;
    const struct tt_route_rules *rules;
    bool *used;           /* by pattern */
    struct tt_map routes; /* by a path and the route that was stated for it */
    struct tt_output text;
};

static uint32_t choose_route(struct router *router, uint32_t path, uint32_t stated)
{
    const tt_texts *patterns = &router->rules->patterns;
    struct tt_str text = tt_trace_text(router->trace, path);
    for (size_t i = 0; i < patterns->count; i++) {
        if (tt_route_pattern_matches(tt_str_of(patterns->items[i]), text)) {
            router->used[i] = true;
            return tt_trace_intern(router->trace, tt_str_of(patterns->items[i]));
        }
    }
    if (stated || router->rules->exact)
        return stated ? stated : path;
    router->text.buffer.count = 0;
    tt_write_guessed_route(&router->text, text);
    return tt_trace_intern(router->trace, tt_output_text(&router->text));
}

static bool assign_route(struct router *router, struct tt_request *request)
{
    struct tt_trace *trace = router->trace;
    uint32_t stated = request->route;
    if (request->kind != TT_REQUEST_HTTP) {
        request->path = request->exact_route = stated;
        return true;
    }
    request->path = tt_trace_intern(trace, tt_route_of(tt_trace_text(trace, request->url)));
    request->exact_route = stated ? stated : request->path;
    struct tt_key key = {request->path, stated, 0};
    request->route = tt_map_get(&router->routes, key);
    if (request->route || !request->exact_route)
        return true;
    request->route = choose_route(router, request->path, stated);
    return tt_map_put(&router->routes, key, request->route);
}

/* A command may look for a trace's requests more than once, and must still warn only once. */
static void warn_of_unused_patterns(const struct router *router)
{
    struct tt_warnings *warnings = &router->trace->warnings;
    const tt_texts *patterns = &router->rules->patterns;
    if (strstr(warnings->of[TT_WARN_NO_MATCH].detail, "--route-pattern"))
        return;
    for (size_t i = 0; i < patterns->count; i++) {
        bool is_used = false; /* the command line and a budget may give the same one */
        for (size_t j = 0; j <= i; j++)
            is_used |= router->used[j] && strcmp(patterns->items[j], patterns->items[i]) == 0;
        if (!is_used)
            tt_warn(warnings, TT_WARN_NO_MATCH, 1,
                    "--route-pattern '%s' matches no path%s; `trace-tool requests --routes "
                    "--exact-routes` lists the paths",
                    patterns->items[i], i ? " that the patterns before it leave" : "");
    }
}

bool tt_assign_routes(struct tt_trace *trace, const struct tt_route_rules *rules,
                      tt_requests *requests)
{
    struct router router = {trace, rules, tt_allocate(rules->patterns.count + 1, sizeof(bool)),
                            .text.descriptor = TT_TO_MEMORY};
    bool ok = router.used != NULL;
    for (size_t i = 0; ok && i < requests->count; i++)
        ok = assign_route(&router, &requests->items[i]);
    ok = ok && !router.text.failure && !trace->out_of_memory;
    if (ok)
        warn_of_unused_patterns(&router);
    free(router.used);
    tt_map_release(&router.routes);
    tt_output_release(&router.text);
    return ok;
}
