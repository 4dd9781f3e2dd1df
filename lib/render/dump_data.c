/* The dumps that programs read: JSON Lines and CSV, with the same keys. */
#include "render/args_to_json.h"
#include "render/dump_record.h"
#include "json/writer.h"

static const char *const type_names[] = {
    [TT_SLICE] = "slice", [TT_INSTANT] = "instant",      [TT_COUNTER] = "counter",
    [TT_FLOW] = "flow",   [TT_RECORD_SAMPLE] = "sample",
};

/* `json` is NULL for CSV. Once these are inlined, the keys are constants and the compiler chooses
 * the format. */
TT_INLINE struct tt_output *begin_field(struct tt_dump *dump, struct tt_json_writer *json,
                                        const char *key)
{
    if (json)
        return tt_json_put(json, key);
    tt_write_char(dump->out, ',');
    return dump->out;
}

TT_INLINE void write_number(struct tt_dump *dump, struct tt_json_writer *json, const char *key,
                            int64_t value)
{
    struct tt_output *out = begin_field(dump, json, key);
    if (value != TT_NONE)
        tt_write_integer(out, value);
    else if (json)
        tt_write_text(out, "null");
}

TT_INLINE void write_string(struct tt_dump *dump, struct tt_json_writer *json, const char *key,
                            uint32_t string)
{
    struct tt_output *out = begin_field(dump, json, key);
    if (string)
        tt_write_cached(out, &dump->names, string);
    else if (json)
        tt_write_text(out, "null");
}

/* The fields that every record has after its type, in one order for both formats. */
TT_INLINE void write_common(struct tt_dump *dump, struct tt_json_writer *json,
                            const struct tt_record *record)
{
    const struct tt_trace *trace = dump->trace;
    const struct tt_track *track = &trace->tracks.items[record->track];
    const struct tt_thread *thread = &trace->threads.items[track->thread];
    write_number(dump, json, "ts", record->ts);
    write_number(dump, json, "offset", tt_subtract(record->ts, trace->start));
    write_number(dump, json, "dur", record->dur);
    write_number(dump, json, "cpu", record->clipped ? TT_NONE : record->detail->cpu_dur);
    tt_write_cached_frame(begin_field(dump, json, "name"), &dump->names, record->frame);
    write_string(dump, json, "category", trace->frames.items[record->frame].category);
    write_number(dump, json, "pid", trace->processes.items[track->process].pid);
    write_number(dump, json, "tid", thread->tid);
    write_string(dump, json, "track", track->type == TT_TRACK_THREAD ? thread->name : track->name);
    write_number(dump, json, "track_id", record->track);
    tt_write_text(begin_field(dump, json, "async"),
                  track->type == TT_TRACK_ASYNC ? "true" : "false");
    write_number(dump, json, "depth", record->depth);
}

static void write_stack(struct tt_output *out, struct tt_dump *dump, const tt_ids *stack)
{
    struct tt_json_writer json = {out};
    tt_json_open(&json, NULL, '[');
    for (size_t i = stack->count; i > 0; i--)
        tt_write_cached_frame(tt_json_put(&json, NULL), &dump->values, stack->items[i - 1]);
    tt_json_close(&json, ']');
}

void tt_dump_jsonl(struct tt_dump *dump, const struct tt_record *record)
{
    struct tt_json_writer json = {dump->out};
    tt_json_open(&json, NULL, '{');
    tt_json_put_string(&json, "type", tt_str_of(type_names[record->type]));
    write_common(dump, &json, record);
    tt_write_json_args(tt_json_put(&json, "args"), &dump->values, record->detail->args);
    uint32_t symbol = dump->trace->frames.items[record->frame].symbol;
    if (symbol)
        tt_json_put_string(&json, "symbol", tt_trace_text(dump->trace, symbol));
    if (record->type == TT_COUNTER)
        tt_json_put_double(&json, "value", record->value);
    if (record->stack)
        write_stack(tt_json_put(&json, "stack"), dump, record->stack);
    if (record->flow) { /* the id is text, since JavaScript would round the number */
        struct tt_digits digits;
        tt_json_put_string(&json, "flow_id", tt_unsigned_text(record->flow->id, &digits));
        tt_json_put_bool(&json, "flow_ends", record->flow->terminates);
    }
    if (record->clipped)
        tt_json_put_bool(&json, "clipped", true);
    tt_json_close(&json, '}');
    tt_write_char(dump->out, '\n');
}

void tt_dump_csv_header(struct tt_dump *dump)
{
    tt_write_text(dump->out,
                  "type,ts,offset,dur,cpu,name,category,pid,tid,track,track_id,async,depth,"
                  "args,value,stack,flow_id,flow_ends,clipped,symbol\n");
}

/* Arguments and stacks are JSON in a quoted field. An empty stack needs no quotes. */
void tt_dump_csv(struct tt_dump *dump, const struct tt_record *record)
{
    struct tt_output *out = dump->out;
    tt_write_text(out, type_names[record->type]);
    write_common(dump, NULL, record);
    tt_write_char(out, ',');
    if (record->detail->args) {
        tt_write_char(out, '"');
        tt_write_json_args(out, &dump->values, record->detail->args);
        tt_write_char(out, '"');
    }
    tt_write_char(out, ',');
    if (record->type == TT_COUNTER && isfinite(record->value))
        tt_write_double(out, record->value);
    tt_write_char(out, ',');
    if (record->stack) {
        const char *quote = record->stack->count ? "\"" : "";
        tt_write_text(out, quote);
        write_stack(out, dump, record->stack);
        tt_write_text(out, quote);
    }
    tt_write_char(out, ',');
    if (record->flow)
        tt_write_unsigned(out, record->flow->id);
    tt_write_text(out, !record->flow ? "," : record->flow->terminates ? ",true" : ",false");
    tt_write_text(out, record->clipped ? ",true" : ",false");
    write_string(dump, NULL, "symbol", dump->trace->frames.items[record->frame].symbol);
    tt_write_char(out, '\n');
}
