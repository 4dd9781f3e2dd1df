#include "symbols/anonymous.h"

void tt_name_anonymous(struct tt_trace *trace, struct tt_frame *frame, struct tt_str name)
{
    if (!name.len)
        return;
    frame->name = tt_trace_intern(trace, name);
    frame->symbol = tt_trace_intern(trace, tt_str_of(TT_ANONYMOUS));
}

static bool was_anonymous(const struct tt_trace *trace, size_t frame)
{
    return tt_str_is(tt_trace_text(trace, trace->frames.items[frame].symbol), TT_ANONYMOUS);
}

bool tt_has_named_anonymous(const struct tt_trace *trace)
{
    for (size_t id = 1; id < trace->frames.count; id++)
        if (was_anonymous(trace, id))
            return true;
    return false;
}

void tt_unname_anonymous(struct tt_trace *trace)
{
    for (size_t id = 1; id < trace->frames.count; id++)
        if (was_anonymous(trace, id))
            trace->frames.items[id].name = trace->frames.items[id].symbol = 0;
}
