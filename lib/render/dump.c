#include "render/dump.h"

#include "analyze/label.h"
#include "render/dump_record.h"
#include "render/escape.h"
#include "render/units.h"

static const struct {
    void (*header)(struct tt_dump *dump);
    void (*line)(struct tt_dump *dump, const struct tt_record *record);
    tt_escape_fn *name, *value;
} formats[] = {
    [TT_DUMP_TEXT] = {tt_dump_text_header, tt_dump_text, tt_write_plain, tt_dump_text_value},
    [TT_DUMP_JSONL] = {NULL, tt_dump_jsonl, tt_write_json_string, tt_write_json_string},
    [TT_DUMP_CSV] = {tt_dump_csv_header, tt_dump_csv, tt_write_csv, tt_write_json_string_in_csv},
};

static void set_times(struct tt_record *record, const struct tt_window *window, struct tt_span span)
{
    record->ts = tt_window_clip(window, span).start;
    record->dur = tt_window_overlap(window, span);
    record->clipped = record->dur != tt_subtract(span.end, span.start);
}

static struct tt_record event_record(const struct tt_selection *selection, struct tt_entry entry)
{
    const struct tt_trace *trace = selection->trace;
    const struct tt_event *event = &trace->tracks.items[entry.track].events.items[entry.index];
    struct tt_record record = {.type = event->type,
                               .frame = event->frame,
                               .track = entry.track,
                               .depth = event->depth,
                               .detail = &trace->details.items[event->detail]};
    if (entry.flow) {
        record.flow = &trace->flows.items[entry.flow];
        record.ts = record.flow->ts;
        record.detail = event->type == TT_FLOW ? record.detail : trace->details.items;
        record.type = TT_FLOW;
        return record;
    }
    set_times(&record, &selection->window, (struct tt_span){event->ts, tt_event_end(event)});
    if (event->unfinished)
        record.dur = TT_NONE;
    if (event->type == TT_COUNTER)
        record.value = event->value;
    return record;
}

static bool sample_record(const struct tt_selection *selection, struct tt_entry entry,
                          tt_ids *frames, struct tt_record *record)
{
    const struct tt_trace *trace = selection->trace;
    const struct tt_sample *sample = &tt_track_samples(trace, entry.track)->items[entry.index];
    frames->count = 0;
    for (uint32_t id = sample->stack; id; id = trace->stacks.items[id].parent) {
        uint32_t frame = trace->stacks.items[id].frame;
        if (!(selection->marks[frame] & TT_HIDDEN) && !TT_PUSH(frames, frame))
            return false;
    }
    *record = (struct tt_record){.type = TT_RECORD_SAMPLE,
                                 .frame = frames->count ? frames->items[0] : 0,
                                 .track = entry.track,
                                 .detail = trace->details.items,
                                 .stack = frames};
    set_times(record, &selection->window,
              (struct tt_span){sample->ts, tt_add(sample->ts, sample->dur)});
    return true;
}

static void measure_columns(struct tt_dump *dump, struct tt_trace *trace, const tt_entries *entries,
                            struct tt_dump_title *titles)
{
    enum { WIDEST_TITLE = 36 };
    for (size_t i = 0; i < entries->count; i++) {
        uint32_t track = entries->items[i].track;
        if (titles[track].string)
            continue;
        titles[track].string = tt_track_title(trace, track);
        size_t width = tt_plain_width(tt_trace_text(trace, titles[track].string));
        titles[track].width = (uint32_t)TT_MIN(width, UINT32_MAX);
        dump->title_width = TT_MAX(dump->title_width, width);
    }
    size_t widest = dump->style.width ? TT_MIN(dump->style.width / 4, WIDEST_TITLE) : WIDEST_TITLE;
    dump->title_width = TT_MAX(TT_MIN(dump->title_width, widest), strlen("track"));
    struct tt_digits digits;
    dump->time_width = tt_milliseconds_text(tt_subtract(trace->end, trace->start), &digits).len;
}

bool tt_dump_entries(struct tt_output *out, const struct tt_selection *selection,
                     const tt_entries *entries, enum tt_dump_format format, struct tt_style style)
{
    struct tt_trace *trace = selection->trace;
    struct tt_dump_title *titles = tt_allocate(trace->tracks.count, sizeof *titles);
    struct tt_dump dump = {out,
                           trace,
                           style,
                           titles,
                           .names = {trace, formats[format].name},
                           .values = {trace, formats[format].value},
                           .scratch.descriptor = TT_TO_MEMORY};
    tt_ids frames = {0};
    bool ok = titles != NULL;
    if (ok && format == TT_DUMP_TEXT && entries->count)
        measure_columns(&dump, trace, entries, titles);
    if (ok && formats[format].header && (entries->count || format == TT_DUMP_CSV))
        formats[format].header(&dump);
    for (size_t i = 0; ok && i < entries->count && !out->failure; i++) {
        struct tt_record record;
        if (entries->items[i].is_sample)
            ok = sample_record(selection, entries->items[i], &frames, &record);
        else
            record = event_record(selection, entries->items[i]);
        if (ok)
            formats[format].line(&dump, &record);
    }
    ok = ok && !dump.scratch.failure && !trace->out_of_memory;
    tt_speller_release(&dump.names);
    tt_speller_release(&dump.values);
    tt_output_release(&dump.scratch);
    free(frames.items);
    free(titles);
    return ok;
}
