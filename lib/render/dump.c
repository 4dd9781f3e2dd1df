#include "render/dump.h"

#include "analyze/label.h"
#include "base/parallel.h"
#include "render/dump_record.h"
#include "render/escape.h"
#include "render/units.h"
#include "json/writer.h"

enum {
    MOST_SHARES = 8,
    LINES_A_SHARE = 8192,
    MOST_BYTES_A_SHARE = 32 << 20,
    CACHE_LINE = 128,
    LOOK_AHEAD = 12 /* lines */
};

static const struct {
    void (*header)(struct tt_dump *dump);
    void (*line)(struct tt_dump *dump, const struct tt_record *record);
    tt_escape_fn *name, *value;
} formats[] = {
    [TT_DUMP_TEXT] = {tt_dump_text_header, tt_dump_text, tt_write_plain, tt_dump_text_value},
    [TT_DUMP_JSONL] = {NULL, tt_dump_jsonl, tt_write_json_string, tt_write_json_string},
    [TT_DUMP_CSV] = {tt_dump_csv_header, tt_dump_csv, tt_write_csv, tt_write_json_string_in_csv},
};

static void set_times(struct tt_record *record, const struct tt_window *window,
                      struct tt_interval interval)
{
    record->ts = tt_window_clip(window, interval).start;
    record->dur = tt_window_overlap(window, interval);
    record->clipped = record->dur != tt_subtract(interval.end, interval.start);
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
    set_times(&record, &selection->window, (struct tt_interval){event->ts, tt_event_end(event)});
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
              (struct tt_interval){sample->ts, tt_add(sample->ts, sample->dur)});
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

/* One thread's share of the lines, which it writes to memory. */
struct share {
    _Alignas(CACHE_LINE) const struct tt_selection *selection;
    enum tt_dump_format format;
    struct tt_dump dump;
    struct tt_output lines;
    tt_ids frames;
    const struct tt_entry *next, *end;
    bool out_of_memory;
};

/* In order of time, events come from all over memory. Each step finds where the next one's are. */
TT_INLINE void look_ahead(const struct tt_trace *trace, const struct tt_entry *entry)
{
    const struct tt_entry *near = entry + LOOK_AHEAD / 3, *middle = entry + LOOK_AHEAD * 2 / 3;
    __builtin_prefetch(&trace->tracks.items[entry[LOOK_AHEAD].track]);
    if (!middle->is_sample)
        __builtin_prefetch(&trace->tracks.items[middle->track].events.items[middle->index]);
    if (!near->is_sample)
        __builtin_prefetch(
            &trace->details
                 .items[trace->tracks.items[near->track].events.items[near->index].detail]);
}

/* Lines may be huge, so one that is kept in memory stops early. */
static void write_lines(struct share *share, struct tt_output *out)
{
    share->dump.out = out;
    for (; share->next < share->end && !out->failure && !share->out_of_memory &&
           (out != &share->lines || out->buffer.count < MOST_BYTES_A_SHARE);
         share->next++) {
        if (share->end - share->next > LOOK_AHEAD)
            look_ahead(share->dump.trace, share->next);
        struct tt_record record;
        if (share->next->is_sample)
            share->out_of_memory =
                !sample_record(share->selection, *share->next, &share->frames, &record);
        else
            record = event_record(share->selection, *share->next);
        if (!share->out_of_memory)
            formats[share->format].line(&share->dump, &record);
    }
}

static bool write_share(void *shares, size_t index)
{
    struct share *share = (struct share *)shares + index;
    share->lines.buffer.count = 0;
    write_lines(share, &share->lines);
    return true;
}

static bool write_in_rounds(struct tt_output *out, const tt_entries *entries, struct share *shares,
                            size_t count)
{
    for (size_t done = 0; done < entries->count && !out->failure;) {
        size_t used = 0;
        for (; used < count && done < entries->count; used++) {
            shares[used].next = entries->items + done;
            done += TT_MIN(entries->count - done, LINES_A_SHARE);
            shares[used].end = entries->items + done;
        }
        if (used > 1)
            tt_parallel_for(used, used, write_share, shares);
        for (struct share *share = shares; share < shares + used; share++) {
            if (used > 1)
                tt_write(out, tt_output_text(&share->lines));
            write_lines(share, out);
            if (share->out_of_memory || share->lines.failure || share->dump.scratch.failure)
                return false;
        }
    }
    return true;
}

static void release_share(struct share *share)
{
    tt_escape_cache_release(&share->dump.names);
    tt_escape_cache_release(&share->dump.values);
    tt_output_release(&share->dump.scratch);
    tt_output_release(&share->lines);
    free(share->frames.items);
}

bool tt_dump_entries(struct tt_output *out, const struct tt_selection *selection,
                     const tt_entries *entries, enum tt_dump_format format, struct tt_style style,
                     size_t jobs)
{
    struct tt_trace *trace = selection->trace;
    struct tt_dump_title *titles = tt_allocate(trace->tracks.count, sizeof *titles);
    if (!titles)
        return false;
    struct tt_dump dump = {out,
                           trace,
                           style,
                           titles,
                           .names = {trace, formats[format].name},
                           .values = {trace, formats[format].value},
                           .scratch.descriptor = TT_TO_MEMORY};
    if (format == TT_DUMP_TEXT && entries->count)
        measure_columns(&dump, trace, entries, titles);
    if (formats[format].header && (entries->count || format == TT_DUMP_CSV))
        formats[format].header(&dump);

    struct share shares[MOST_SHARES];
    size_t count = TT_MAX(TT_MIN(jobs, MOST_SHARES), 1);
    for (size_t i = 0; i < count; i++)
        shares[i] = (struct share){selection, format, dump, .lines.descriptor = TT_TO_MEMORY};
    bool ok = !trace->out_of_memory && write_in_rounds(out, entries, shares, count);
    for (size_t i = 0; i < count; i++)
        release_share(&shares[i]);
    free(titles);
    return ok;
}
