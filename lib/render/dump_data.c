/* The dumps that programs read: JSON Lines and CSV, with the same keys. */
#include <math.h>

#include "render/dump_record.h"
#include "render/json_args.h"

static const char *const type_names[] = {
    [TT_SLICE] = "slice", [TT_INSTANT] = "instant",      [TT_COUNTER] = "counter",
    [TT_FLOW] = "flow",   [TT_RECORD_SAMPLE] = "sample",
};

/* Inlined, the keys are constants, and the choice of format is made by the compiler. */
#define INLINE static inline __attribute__((always_inline))

INLINE void write_key(struct tt_output *out, bool is_json, const char *key)
{
    tt_write_text(out, is_json ? key : ",");
}

INLINE void write_number(struct tt_output *out, bool is_json, const char *key, int64_t value)
{
    write_key(out, is_json, key);
    if (value != TT_NONE)
        tt_write_integer(out, value);
    else if (is_json)
        tt_write_text(out, "null");
}

INLINE void write_string(struct tt_dump *dump, bool is_json, const char *key, uint32_t string)
{
    write_key(dump->out, is_json, key);
    if (string)
        tt_spell(dump->out, &dump->names, string);
    else if (is_json)
        tt_write_text(dump->out, "null");
}

#define KEY(name) ",\"" name "\":"

/* The members that every record has after its type, in one order for both formats. */
INLINE void write_common(struct tt_dump *dump, bool is_json, const struct tt_record *record)
{
    struct tt_output *out = dump->out;
    const struct tt_trace *trace = dump->trace;
    const struct tt_track *track = &trace->tracks.items[record->track];
    const struct tt_thread *thread = &trace->threads.items[track->thread];
    write_number(out, is_json, KEY("ts"), record->ts);
    write_number(out, is_json, KEY("offset"), tt_subtract(record->ts, trace->start));
    write_number(out, is_json, KEY("dur"), record->dur);
    write_number(out, is_json, KEY("cpu"), record->clipped ? TT_NONE : record->detail->cpu_dur);
    write_key(out, is_json, KEY("name"));
    tt_spell_frame(out, &dump->names, record->frame);
    write_string(dump, is_json, KEY("category"), trace->frames.items[record->frame].category);
    write_number(out, is_json, KEY("pid"), trace->processes.items[track->process].pid);
    write_number(out, is_json, KEY("tid"), thread->tid);
    write_string(dump, is_json, KEY("track"),
                 track->type == TT_TRACK_THREAD ? thread->name : track->name);
    write_number(out, is_json, KEY("track_id"), record->track);
    write_key(out, is_json, KEY("async"));
    tt_write_text(out, track->type == TT_TRACK_ASYNC ? "true" : "false");
    write_number(out, is_json, KEY("depth"), record->depth);
}

static void write_stack(struct tt_dump *dump, const tt_ids *stack)
{
    tt_write_char(dump->out, '[');
    for (size_t i = stack->count; i > 0; i--) {
        tt_spell_frame(dump->out, &dump->values, stack->items[i - 1]);
        if (i > 1)
            tt_write_char(dump->out, ',');
    }
    tt_write_char(dump->out, ']');
}

void tt_dump_jsonl(struct tt_dump *dump, const struct tt_record *record)
{
    struct tt_output *out = dump->out;
    tt_write_text(out, "{\"type\":\"");
    tt_write_text(out, type_names[record->type]);
    tt_write_char(out, '"');
    write_common(dump, true, record);
    tt_write_text(out, KEY("args"));
    tt_write_json_args(out, &dump->values, record->detail->args);
    if (record->type == TT_COUNTER) {
        tt_write_text(out, KEY("value"));
        tt_write_json_double(out, record->value);
    }
    if (record->stack) {
        tt_write_text(out, KEY("stack"));
        write_stack(dump, record->stack);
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

/* Arguments and stacks are JSON, in a field that is quoted if that has a string. */
void tt_dump_csv(struct tt_dump *dump, const struct tt_record *record)
{
    struct tt_output *out = dump->out;
    tt_write_text(out, type_names[record->type]);
    write_common(dump, false, record);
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
        write_stack(dump, record->stack);
        tt_write_text(out, quote);
    }
    tt_write_char(out, ',');
    if (record->flow)
        tt_write_unsigned(out, record->flow->id);
    tt_write_text(out, !record->flow ? "," : record->flow->terminates ? ",true" : ",false");
    tt_write_text(out, record->clipped ? ",true\n" : ",false\n");
}
