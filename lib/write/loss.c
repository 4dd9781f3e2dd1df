#include "write/loss.h"

#include <inttypes.h>
#include <stdio.h>

/* Each reads "BEFORE 3 NOUNs AFTER". */
static const struct {
    const char *before, *noun, *after;
} phrases[TT_LOSS_KINDS] = {
    [TT_LOSS_SLICE_TIMES] = {"the order and arguments of ", "slice", ""},
    [TT_LOSS_SAMPLE_TIMES] = {"the order of ", "sample", ""},
    [TT_LOSS_ASYNC_SLICES] = {"", "async slice", " that --async would keep"},
    [TT_LOSS_INSTANTS] = {"", "instant", ""},
    [TT_LOSS_COUNTER_VALUES] = {"", "counter value", ""},
    [TT_LOSS_FLOWS] = {"", "flow point", ""},
    [TT_LOSS_LOCATIONS] = {"the files and lines of ", "frame", ""},
    [TT_LOSS_SEMICOLONS] = {"the semicolons in ", "frame", ", written as colons"},
    [TT_LOSS_SAMPLES] = {"", "sample", ", joined into a slice for each call"},
    [TT_LOSS_OPEN_ENDS] = {"that ", "slice", " never ended"},
    [TT_LOSS_WINDOW_GAPS] = {"the window's gaps inside ", "slice", ""},
    [TT_LOSS_CPU_TIMES] = {"the CPU time of ", "slice", ""},
    [TT_LOSS_IDS] = {"", "process or thread id", " too large or used twice"},
    [TT_LOSS_TRACK_NAMES] = {"the names of ", "track", ""},
    [TT_LOSS_NESTING] = {"the nesting of ", "async event", " in a slice of another category"},
    [TT_LOSS_CLOCK] = {"the clock of ", "trace", ", moved to start at 0"},
};

void tt_losses_report(const struct tt_losses *losses, struct tt_warnings *warnings)
{
    char list[sizeof warnings->of->detail];
    size_t used = 0;
    int64_t kinds = 0;
    for (enum tt_loss loss = 0; loss < TT_LOSS_KINDS && used < sizeof list; loss++) {
        int64_t count = losses->of[loss];
        if (count)
            used +=
                (size_t)snprintf(list + used, sizeof list - used, "%s%s%" PRId64 " %s%s%s",
                                 kinds++ ? "; " : "", phrases[loss].before, count,
                                 phrases[loss].noun, count == 1 ? "" : "s", phrases[loss].after);
    }
    if (kinds)
        tt_warn(warnings, TT_WARN_NOT_CONVERTED, kinds, "%s", list);
}
