#include "runtime/role_events.h"

#include "base/sort.h"

static bool has_any(const struct tt_trace *trace, const uint8_t *roles, uint32_t wanted)
{
    for (size_t id = 1; id < trace->frames.count; id++)
        if (wanted >> roles[id] & 1)
            return true;
    return false;
}

bool tt_list_role_events(const struct tt_trace *trace, const uint8_t *roles, uint32_t wanted,
                         tt_role_events *found)
{
    if (!has_any(trace, roles, wanted))
        return true;
    for (uint32_t track = 1; track < trace->tracks.count; track++) {
        const tt_events *events = &trace->tracks.items[track].events;
        for (size_t i = 0; i < events->count; i++) {
            const struct tt_event *event = &events->items[i];
            enum tt_role role = roles[event->frame];
            if (wanted >> role & 1 && (event->type == TT_SLICE || event->type == TT_INSTANT) &&
                !TT_PUSH(found, (struct tt_role_event){event->ts, event, track, role}))
                return false;
        }
    }
    return tt_sort_by_key(found->items, found->count, sizeof *found->items);
}
