/* The dumps that programs read: JSON Lines and CSV, with the same keys. */
#include <math.h>

#include "render/dump_record.h"
#include "render/escape.h"
#include "render/json_args.h"

static const char *const type_names[] = {
    [TT_SLICE] = "slice", [TT_INSTANT] = "instant",      [TT_COUNTER] = "counter",
    [TT_FLOW] = "flow",   [TT_RECORD_SAMPLE] = "sample",
};

/* The members that every record has, in one order for both formats. */
struct syntax {
    bool keyed;
    const char *null;
    void (*write_text)(struct tt_output *out, struct tt_str text);
};

static inline void write_key(struct tt_output *out, struct syntax syntax, const char *key)
{
    tt_write_char(out, ',');
    if (syntax.keyed) {
        tt_write_char(out, '"');
        tt_write_text(out, key);
        tt_write_text(out, "\":");
    }
}

static inline void write_number(struct tt_output *out, struct syntax syntax, const char *key,
                                int64_t value)
{
    write_key(out, syntax, key);
    if (value == TT_NONE)
        tt_write_text(out, syntax.null);
    else
        tt_write_integer(out, value);
}

static inline void write_string(struct tt_output *out, struct syntax syntax, const char *key,
                                struct tt_str text)
{
    write_key(out, syntax, key);
    if (text.len)
        syntax.write_text(out, text);
    else
        tt_write_text(out, syntax.null);
}

static inline void write_common(const struct tt_dump *dump, struct syntax syntax,
                                const struct tt_record *record)
{
    struct tt_output *out = dump->out;
    const struct tt_trace *trace = dump->trace;
    const struct tt_track *track = &trace->tracks.items[record->track];
    syntax.write_text(out, tt_str_of(type_names[record->type]));
    write_number(out, syntax, "ts", record->ts);
    write_number(out, syntax, "offset", tt_subtract(record->ts, trace->start));
    write_number(out, syntax, "dur", record->dur);
    write_number(out, syntax, "cpu", record->clipped ? TT_NONE : record->detail->cpu_dur);
    write_string(out, syntax, "name", tt_frame_name(trace, record->frame));
    write_string(out, syntax, "category",
                 tt_trace_text(trace, trace->frames.items[record->frame].category));
    write_number(out, syntax, "pid", trace->processes.items[track->process].pid);
    write_number(out, syntax, "tid", trace->threads.items[track->thread].tid);
    write_string(out, syntax, "track", tt_track_name(trace, track));
    write_number(out, syntax, "track_id", record->track);
    write_key(out, syntax, "async");
    tt_write_text(out, track->type == TT_TRACK_ASYNC ? "true" : "false");
    write_number(out, syntax, "depth", record->depth);
}

static void write_stack(struct tt_output *out, const struct tt_trace *trace, const tt_ids *stack)
{
    tt_write_char(out, '[');
    for (size_t i = stack->count; i > 0; i--) {
        tt_write_json_string(out, tt_frame_name(trace, stack->items[i - 1]));
        tt_write_text(out, i > 1 ? "," : "");
    }
    tt_write_char(out, ']');
}

void tt_dump_jsonl(struct tt_dump *dump, const struct tt_record *record)
{
    struct tt_output *out = dump->out;
    tt_write_text(out, "{\"type\":");
    write_common(dump, (struct syntax){true, "null", tt_write_json_string}, record);
    tt_write_text(out, ",\"args\":");
    tt_write_json_args(out, dump->trace, record->detail->args);
    if (record->type == TT_COUNTER) {
        tt_write_text(out, ",\"value\":");
        tt_write_json_double(out, record->value);
    }
    if (record->stack) {
        tt_write_text(out, ",\"stack\":");
        write_stack(out, dump->trace, record->stack);
    }
    if (record->flow) { /* the id is text, since JavaScript would round the number */
        tt_write_text(out, ",\"flow_id\":\"");
        tt_write_unsigned(out, record->flow->id);
        tt_write_text(out, record->flow->terminates ? "\",\"flow_ends\":true"
                                                    : "\",\"flow_ends\":false");
    }
    tt_write_text(out, record->clipped ? ",\"clipped\":true}\n" : "}\n");
}

void tt_dump_csv_header(struct tt_dump *dump)
{
    tt_write_text(dump->out,
                  "type,ts,offset,dur,cpu,name,category,pid,tid,track,track_id,async,depth,"
                  "args,value,stack,flow_id,flow_ends,clipped\n");
}

/* Writes what has been put in the scratch buffer as one field. */
static void write_scratch(struct tt_dump *dump)
{
    tt_write_char(dump->out, ',');
    tt_write_csv(dump->out, tt_output_text(&dump->scratch));
    dump->scratch.buffer.count = 0;
}

void tt_dump_csv(struct tt_dump *dump, const struct tt_record *record)
{
    struct tt_output *out = dump->out;
    write_common(dump, (struct syntax){false, "", tt_write_csv}, record);
    if (record->detail->args)
        tt_write_json_args(&dump->scratch, dump->trace, record->detail->args);
    write_scratch(dump);
    tt_write_char(out, ',');
    if (record->type == TT_COUNTER && isfinite(record->value))
        tt_write_double(out, record->value);
    if (record->stack)
        write_stack(&dump->scratch, dump->trace, record->stack);
    write_scratch(dump);
    tt_write_char(out, ',');
    if (record->flow)
        tt_write_unsigned(out, record->flow->id);
    tt_write_text(out, !record->flow ? "," : record->flow->terminates ? ",true" : ",false");
    tt_write_text(out, record->clipped ? ",true\n" : ",false\n");
}
