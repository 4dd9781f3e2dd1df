#include "export/size_estimate.h"

#include "select/timeline.h"

/* What a slice takes beside its texts. Perfetto's format writes each name only once. */
enum { PERFETTO_SLICE_BYTES = 80, JSON_SLICE_BYTES = 125 };

static void add_slice(const struct tt_trace *trace, uint32_t frame, enum tt_export_format format,
                      struct tt_export_size *size)
{
    size_t bytes = tt_trace_text(trace, trace->frames.items[frame].url).len +
                   (format == TT_EXPORT_JSON ? JSON_SLICE_BYTES + tt_frame_name(trace, frame).len
                                             : PERFETTO_SLICE_BYTES);
    size->slices++;
    size->bytes = tt_add(size->bytes, (int64_t)bytes);
}

/* A sample begins a call for each frame that it does not share with the one before it. */
static void add_samples(const struct tt_selection *selection, const tt_samples *samples,
                        enum tt_export_format format, struct tt_export_size *size)
{
    const struct tt_stack *stacks = selection->trace->stacks.items;
    uint32_t last = 0;
    for (size_t i = 0; i < samples->count; i++) {
        if (!tt_window_touches(&selection->window, tt_sample_interval(&samples->items[i])))
            continue;
        for (uint32_t stack = samples->items[i].stack; stack != last;) {
            if (last > stack) {
                last = stacks[last].parent;
            } else {
                add_slice(selection->trace, stacks[stack].frame, format, size);
                stack = stacks[stack].parent;
            }
        }
        last = samples->items[i].stack;
    }
}

struct tt_export_size tt_estimate_export(const struct tt_selection *selection,
                                         enum tt_export_format format)
{
    const struct tt_trace *trace = selection->trace;
    struct tt_export_size size = {0};
    if (!tt_export_is_timeline(format) || !selection->timeline.samples)
        return size;
    for (uint32_t track = 1; track < trace->tracks.count; track++) {
        const tt_samples *samples = tt_track_samples(trace, track);
        bool stay_samples = format == TT_EXPORT_JSON &&
                            !tt_timeline_is_plain_samples(trace, track, selection->timeline);
        if (samples && selection->tracks[track] && !stay_samples)
            add_samples(selection, samples, format, &size);
    }
    return size;
}
