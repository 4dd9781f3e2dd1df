#include "analyze/unfinished_time.h"

#include "runtime/classify.h"

enum { LARGE_PERCENT = 30 }; /* below this, healthy traces of Chrome would earn the warning */

void tt_unfinished_time_add(struct tt_unfinished_time *time, const struct tt_trace *trace,
                            uint32_t frame, int64_t self)
{
    if (tt_is_message_loop(trace, frame))
        return;
    time->self = tt_add(time->self, self);
    if (self > time->longest) {
        time->longest = self;
        time->longest_frame = frame;
    }
}

void tt_unfinished_time_check(const struct tt_unfinished_time *time, struct tt_trace *trace,
                              int64_t whole)
{
    if (!time->self || (double)time->self * 100 < (double)whole * LARGE_PERCENT ||
        trace->warnings.of[TT_WARN_UNFINISHED_TIME].count)
        return;
    tt_warn(&trace->warnings, TT_WARN_UNFINISHED_TIME, 1, "%.1f ms of %.1f, such as in '%.*s'",
            (double)time->self / 1e6, (double)whole / 1e6,
            TT_STR_ARGS(tt_frame_name(trace, time->longest_frame)));
}
