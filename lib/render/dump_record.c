#include "render/dump_record.h"

static void set_times(struct tt_record *record, const struct tt_window *window,
                      struct tt_interval interval)
{
    record->ts = tt_window_clip(window, interval).start;
    record->dur = tt_window_overlap(window, interval);
    record->clipped = record->dur != tt_subtract(interval.end, interval.start);
}

static void sum_run(struct tt_record *record, const struct tt_selection *selection,
                    const struct tt_event *first, uint32_t length)
{
    const struct tt_frame *frames = selection->trace->frames.items;
    struct tt_interval whole = {first->ts, tt_event_end(first + length - 1)};
    whole = tt_window_clip(&selection->window, whole);
    record->ts = whole.start;
    record->run.length = length;
    record->run.span = tt_subtract(whole.end, whole.start);
    for (const struct tt_event *event = first; event < first + length; event++) {
        int64_t dur = tt_window_overlap(&selection->window, tt_event_interval(event));
        record->dur = tt_add(record->dur, dur);
        record->clipped |= dur != event->dur;
        record->run.has_several_names |= frames[event->frame].name != frames[first->frame].name;
    }
}

struct tt_record tt_record_of_event(const struct tt_selection *selection, struct tt_entry entry)
{
    const struct tt_trace *trace = selection->trace;
    const struct tt_event *event = &trace->tracks.items[entry.track].events.items[entry.index];
    struct tt_record record = {.type = event->type,
                               .frame = event->frame,
                               .track = entry.track,
                               .depth = event->depth,
                               .detail = &trace->details.items[event->detail]};
    if (entry.is_run) {
        sum_run(&record, selection, event, entry.run_length);
        return record;
    }
    if (entry.flow) {
        record.flow = &trace->flows.items[entry.flow];
        record.ts = record.flow->ts;
        record.detail = event->type == TT_FLOW ? record.detail : trace->details.items;
        record.type = TT_FLOW;
        return record;
    }
    set_times(&record, &selection->window, (struct tt_interval){event->ts, tt_event_end(event)});
    if (event->unfinished)
        record.dur = TT_NONE;
    if (event->type == TT_COUNTER)
        record.value = event->value;
    return record;
}

bool tt_record_of_sample(const struct tt_selection *selection, struct tt_entry entry,
                         tt_ids *frames, struct tt_record *record)
{
    const struct tt_trace *trace = selection->trace;
    const struct tt_sample *sample = &tt_track_samples(trace, entry.track)->items[entry.index];
    frames->count = 0;
    for (uint32_t id = sample->stack; id; id = trace->stacks.items[id].parent) {
        uint32_t frame = trace->stacks.items[id].frame;
        if (selection->frames[frame].visible && !TT_PUSH(frames, frame))
            return false;
    }
    *record = (struct tt_record){.type = TT_RECORD_SAMPLE,
                                 .frame = frames->count ? frames->items[0] : 0,
                                 .track = entry.track,
                                 .detail = trace->details.items,
                                 .stack = frames};
    set_times(record, &selection->window,
              (struct tt_interval){sample->ts, tt_add(sample->ts, sample->dur)});
    return true;
}
