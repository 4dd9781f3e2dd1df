#include "runtime/route.h"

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

bool tt_assign_routes(struct tt_trace *trace, const struct tt_route_rules *rules,
                      tt_requests *requests)
{
    (void)rules;
    for (size_t i = 0; i < requests->count; i++) {
        struct tt_request *request = &requests->items[i];
        request->path =
            request->route
                ? request->route
                : tt_trace_intern(trace, tt_route_of(tt_trace_text(trace, request->url)));
        request->route = request->path;
    }
    return !trace->out_of_memory;
}
