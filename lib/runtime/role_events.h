/* The events that have certain roles, from all tracks, in order of time. */
#ifndef TT_RUNTIME_ROLE_EVENTS_H
#define TT_RUNTIME_ROLE_EVENTS_H

#include "runtime/roles.h"

struct tt_role_event {
    int64_t ts;
    const struct tt_event *event;
    uint32_t track;
    enum tt_role role;
};

typedef TT_VECTOR(struct tt_role_event) tt_role_events;

#define TT_ROLE(name) (UINT32_C(1) << TT_ROLE_##name)

/* `wanted` is a union of TT_ROLE(), and `roles` is from tt_roles_of(). False without memory. */
bool tt_list_role_events(const struct tt_trace *trace, const uint8_t *roles, uint32_t wanted,
                         tt_role_events *found);

#endif
