#include "export/loss.h"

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
    [TT_LOSS_CPU_TIMES] = {"the CPU time of ", "slice", ""},
    [TT_LOSS_IDS] = {"", "process or thread id", " too large or used twice"},
    [TT_LOSS_TRACK_NAMES] = {"the names of ", "track", ""},
    [TT_LOSS_NESTING] = {"the nesting of ", "async event", " in a slice of another category"},
    [TT_LOSS_SPAN_NESTING] = {"in other viewers, the nesting of ", "span",
                              " on another track than the parent"},
    [TT_LOSS_CLOCK] = {"the clock of ", "trace", ", moved to start at 0"},
    [TT_LOSS_SETTINGS] = {"", "recording setting", ""},
    [TT_LOSS_SAVED_MAPS] = {"", "saved source map", ""},
    [TT_LOSS_LINE_HITS] = {"the samples by line of ", "trace", ""},
    [TT_LOSS_METRICS] = {"", "other metric", " that --metric would choose"},
};

struct tt_losses tt_losses_beside_events(const struct tt_selection *selection)
{
    const struct tt_trace *trace = selection->trace;
    int64_t metrics = 0, heap_figures = 0;
    for (size_t i = 0; i < trace->settings.count; i++) {
        struct tt_str name = tt_trace_text(trace, trace->settings.items[i].name);
        metrics += tt_str_is(name, TT_SETTING_METRIC);
        heap_figures += tt_str_starts_with(name, TT_SETTING_HEAP);
    }
    return (struct tt_losses){{
        [TT_LOSS_SETTINGS] = (int64_t)trace->settings.count - metrics - heap_figures,
        [TT_LOSS_SAVED_MAPS] = (int64_t)trace->saved_maps.count,
        [TT_LOSS_LINE_HITS] = trace->line_hits.count && selection->filters->by != TT_BY_LINE,
        [TT_LOSS_METRICS] = TT_MAX(metrics - 1, 0),
    }};
}

void tt_losses_report(const struct tt_losses *losses, struct tt_warnings *warnings)
{
    struct tt_warning *warning = &warnings->of[TT_WARN_NOT_CONVERTED];
    for (enum tt_loss loss = 0; loss < TT_LOSS_KINDS; loss++) {
        int64_t count = losses->of[loss];
        size_t used = strlen(warning->detail);
        if (count)
            snprintf(warning->detail + used, sizeof warning->detail - used,
                     "%s%s%" PRId64 " %s%s%s", warning->count++ ? "; " : "", phrases[loss].before,
                     count, phrases[loss].noun, TT_PLURAL(count), phrases[loss].after);
    }
}
