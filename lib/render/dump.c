/* Writes the lines of a dump in batches, on several threads, and joins them in order. */
#include "render/dump.h"

#include "base/parallel.h"
#include "io/escape.h"
#include "render/dump_record.h"
#include "json/writer.h"

enum {
    MAX_THREADS = 8,
    BATCH_LINES = 8192,
    MAX_BATCH_BYTES = 32 << 20,
    CACHE_LINE = 128,
    PREFETCH_STEP = 4, /* lines */
    PREFETCH_LINES = 4 * PREFETCH_STEP
};

static const struct {
    void (*header)(struct tt_dump *dump);
    void (*line)(struct tt_dump *dump, const struct tt_record *record);
    tt_escape_fn *name, *value;
} formats[] = {
    [TT_DUMP_TEXT] = {tt_dump_text_header, tt_dump_text, tt_write_log_text, tt_dump_text_value},
    [TT_DUMP_JSONL] = {NULL, tt_dump_jsonl, tt_write_json_string, tt_write_json_string},
    [TT_DUMP_CSV] = {tt_dump_csv_header, tt_dump_csv, tt_write_csv, tt_write_json_string_in_csv},
};

/* The lines that one thread writes to memory. */
struct batch {
    _Alignas(CACHE_LINE) const struct tt_selection *selection;
    enum tt_dump_format format;
    struct tt_dump dump;
    struct tt_output lines;
    tt_ids frames;
    const struct tt_entry *next, *end;
    bool out_of_memory;
};

TT_INLINE const struct tt_event *event_of(const struct tt_trace *trace,
                                          const struct tt_entry *entry)
{
    return &trace->tracks.items[entry->track].events.items[entry->index];
}

/* Events in time order are scattered in memory. Each prefetch loads what the next one needs. */
TT_INLINE void prefetch(const struct tt_trace *trace, const struct tt_entry *entry)
{
    const struct tt_entry *near = entry + PREFETCH_STEP, *middle = near + PREFETCH_STEP,
                          *far = middle + PREFETCH_STEP;
    __builtin_prefetch(&trace->tracks.items[entry[PREFETCH_LINES].track]);
    if (!far->is_sample)
        __builtin_prefetch(event_of(trace, far));
    if (!middle->is_sample)
        __builtin_prefetch(&trace->details.items[event_of(trace, middle)->detail]);
    if (!near->is_sample) {
        const struct tt_detail *detail = &trace->details.items[event_of(trace, near)->detail];
        __builtin_prefetch(&trace->args.items[detail->args]);
        __builtin_prefetch(&trace->flows.items[detail->flows]);
    }
}

/* Lines may be huge, so a batch in memory can stop early. The main thread writes the rest. */
static void write_lines(struct batch *batch, struct tt_output *out)
{
    batch->dump.out = out;
    for (; batch->next < batch->end && !out->failure && !batch->out_of_memory &&
           (out != &batch->lines || out->buffer.count < MAX_BATCH_BYTES);
         batch->next++) {
        if (batch->end - batch->next > PREFETCH_LINES)
            prefetch(batch->dump.trace, batch->next);
        struct tt_record record;
        if (batch->next->is_sample)
            batch->out_of_memory =
                !tt_record_of_sample(batch->selection, *batch->next, &batch->frames, &record);
        else
            record = tt_record_of_event(batch->selection, *batch->next);
        if (!batch->out_of_memory)
            formats[batch->format].line(&batch->dump, &record);
    }
}

static bool write_batch(void *batches, size_t index)
{
    struct batch *batch = (struct batch *)batches + index;
    batch->lines.buffer.count = 0;
    write_lines(batch, &batch->lines);
    return true;
}

static bool write_in_rounds(struct tt_output *out, const tt_entries *entries, struct batch *batches,
                            size_t count)
{
    for (size_t done = 0; done < entries->count && !out->failure;) {
        size_t used = 0;
        for (; used < count && done < entries->count; used++) {
            batches[used].next = entries->items + done;
            done += TT_MIN(entries->count - done, BATCH_LINES);
            batches[used].end = entries->items + done;
        }
        if (used > 1)
            tt_parallel_for(used, used, write_batch, batches);
        for (struct batch *batch = batches; batch < batches + used; batch++) {
            if (used > 1)
                tt_write(out, tt_output_text(&batch->lines));
            write_lines(batch, out);
            if (batch->out_of_memory || batch->lines.failure || batch->dump.scratch.failure)
                return false;
        }
    }
    return true;
}

static void release_batch(struct batch *batch)
{
    tt_escape_cache_release(&batch->dump.names);
    tt_escape_cache_release(&batch->dump.values);
    tt_output_release(&batch->dump.scratch);
    tt_output_release(&batch->lines);
    free(batch->frames.items);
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
        tt_dump_text_layout(&dump, trace, entries, titles);
    if (formats[format].header && (entries->count || format == TT_DUMP_CSV))
        formats[format].header(&dump);

    struct batch batches[MAX_THREADS];
    size_t count = TT_MAX(TT_MIN(jobs, MAX_THREADS), 1);
    for (size_t i = 0; i < count; i++)
        batches[i] = (struct batch){selection, format, dump, .lines.descriptor = TT_TO_MEMORY};
    bool ok = !trace->out_of_memory && write_in_rounds(out, entries, batches, count);
    for (size_t i = 0; i < count; i++)
        release_batch(&batches[i]);
    free(titles);
    return ok;
}
