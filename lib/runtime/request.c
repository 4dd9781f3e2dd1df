#include "runtime/request.h"

static enum tt_request_outcome outcome_of(const struct tt_track *track,
                                          const struct tt_event *event)
{
    if (!event->unfinished)
        return TT_OUTCOME_DONE;
    return tt_event_end(event) < track->end_ts ? TT_OUTCOME_CUT : TT_OUTCOME_UNFINISHED;
}

struct tt_request tt_request_of(const struct tt_trace *trace, uint32_t track,
                                const struct tt_event *event)
{
    struct tt_request request = {
        .ts = event->ts,
        .dur = event->unfinished ? TT_NONE : event->dur,
        .seen_until = tt_event_end(event),
        .status = TT_NONE,
        .track = track,
        .event = event,
        .outcome = outcome_of(&trace->tracks.items[track], event),
    };
    for (int part = 0; part < TT_REQUEST_PARTS; part++)
        request.parts[part] = TT_NONE;
    return request;
}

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
