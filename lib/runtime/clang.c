#include "runtime/clang.h"

void tt_clang_set_totals_aside(struct tt_trace *trace)
{
    for (size_t id = 1; id < trace->threads.count; id++) {
        struct tt_track *track = &trace->tracks.items[trace->threads.items[id].track];
        const struct tt_event *only = track->events.count == 1 ? track->events.items : NULL;
        if (only && only->ts == 0 &&
            tt_str_starts_with(tt_frame_name(trace, only->frame), "Total ") &&
            tt_str_matches(tt_trace_text(trace, trace->processes.items[track->process].name),
                           "*clang*")) {
            track->type = TT_TRACK_ASYNC;
            track->name = trace->frames.items[only->frame].name;
        }
    }
}
