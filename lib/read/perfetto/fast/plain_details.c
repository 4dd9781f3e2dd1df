#include "read/perfetto/fast/plain_details.h"

#include "read/perfetto/track_events.h"

struct plain_details {
    struct tt_field flow, terminated_flow; /* with a tag of 0 if there is none */
    bool has_annotations;
};

TT_INLINE bool find_details(struct tt_str fields, struct plain_details *found)
{
    struct tt_field annotation;
    for (struct tt_wire wire = tt_wire_of(fields); wire.at < wire.end;) {
        if (tt_wire_expect(&wire, EVENT_DEBUG_ANNOTATIONS, &annotation))
            found->has_annotations = true;
        else if ((found->flow.tag || !tt_wire_expect(&wire, EVENT_FLOW_IDS, &found->flow)) &&
                 (found->terminated_flow.tag ||
                  !tt_wire_expect(&wire, EVENT_TERMINATING_FLOW_IDS, &found->terminated_flow)))
            return false;
    }
    return true;
}

TT_INLINE uint32_t add_flows(struct tt_trace *trace, const struct plain_details *found, int64_t ts)
{
    uint32_t first = 0;
    if (found->terminated_flow.tag)
        first =
            TT_TRACE_ADD(trace, flows, (struct tt_flow){ts, found->terminated_flow.value, 0, true});
    if (found->flow.tag)
        first = TT_TRACE_ADD(trace, flows, (struct tt_flow){ts, found->flow.value, first, false});
    return first;
}

bool pf_read_plain_details(struct pf_reader *reader, const struct pf_sequence *sequence,
                           struct tt_str fields, uint32_t frame, int64_t ts, uint32_t *detail)
{
    struct plain_details found = {0};
    if (!find_details(fields, &found))
        return false;
    struct tt_detail added = {.cpu_ts = TT_NONE, .cpu_dur = TT_NONE};
    if (found.has_annotations && tt_builder_needs_args(reader->builder, frame))
        added.args = pf_plain_event_args(reader, sequence, fields);
    if (tt_builder_needs_flows(reader->builder, frame))
        added.flows = add_flows(reader->trace, &found, ts);
    *detail = tt_builder_detail(reader->builder, added);
    return true;
}
