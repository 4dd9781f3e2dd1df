/* Trace Event JSON: what the files of this folder share. */
#ifndef TT_READ_JSON_JSON_EVENTS_H
#define TT_READ_JSON_JSON_EVENTS_H

#include "io/read_ahead.h"
#include "read/v8/in_trace.h"

struct tt_json_id {
    bool present, is_text;
    bool local;     /* to its process */
    uint64_t value; /* a number, or a string's id */
};

/* One event as it is written. Times that are missing or are no numbers are TT_NONE, except that a
 * `dur` that is no number is negative. */
struct tt_json_event {
    int64_t offset;
    char phase; /* 0 if it has none */
    char scope;
    bool has_members, flow_in, flow_out;
    uint32_t name, category;
    int64_t ts, dur, tts, tdur;
    int64_t excess_ps; /* of `ts` + `dur`, over what they were rounded to */
    struct tt_os_id pid, tid;
    struct tt_json_id id, bind_id, stack_frame;
    int64_t args_from, args_to; /* offsets; they are parsed only if the phase or the command asks */
    uint64_t sample_id;         /* that the arguments name, or 0 */
};

extern const struct tt_json_event tt_json_blank_event;

/* A preparsed event, whose strings are ids of the block's texts, and whose offsets are in its
 * block. */
enum { TT_JSON_PREPARSED_EVENT = 'e' };

struct tt_json_preparsed_event {
    struct tt_preparsed header;
    struct tt_json_event event;
};

struct tt_json_sample {
    int64_t ts;
    uint32_t thread, frame_id;
};

/* Set `builder` here and in `profiles`, and `json`; zero the rest. */
struct tt_json_events {
    struct tt_builder *builder;
    struct tt_json *json;
    size_t count;          /* of objects that had a phase */
    bool ended_in_garbage; /* so nothing is known of the closing brackets */
    struct tt_v8_collector profiles;

    struct tt_call_graph stack_frames;
    TT_VECTOR(struct tt_json_sample) samples;

    struct tt_os_id last_pid, last_tid;
    uint32_t last_thread;
};

/* event_parse.c: parses the object that comes next, which must be pinned, and interns its text in
 * `strings`. The parser's status says if it was whole. */
void tt_json_event_parse(struct tt_json *json, struct tt_pool *strings,
                         struct tt_json_event *event);

/* preparse_json.c: the same for the object at `at` in a block, if it is as Chrome writes
 * most: no spaces, escapes or fractions, and only the common keys. This is three times as fast.
 * Returns where the object ends, or NULL for any other. */
const char *tt_json_preparse_plain_event(struct tt_preparse_block *block, const char *at,
                                         struct tt_json_event *event);

/* Parses an id. A tool that went through floating point writes 7 as 7.0. */
struct tt_json_value tt_json_parse_id(struct tt_json *json);

/* event_add.c: hands a parsed event, which must still be pinned, to the builder. */
void tt_json_event_add(struct tt_json_events *events, const struct tt_json_event *event);
uint32_t tt_json_event_thread(struct tt_json_events *events, const struct tt_json_event *event);

/* event_array.c: parses events up to a closing bracket or the end of the input, getting past any
 * that are broken. Returns whether it found the bracket. */
typedef void tt_json_event_fn(struct tt_json_events *events, const struct tt_json_event *event);
bool tt_json_event_list(struct tt_json_events *events, tt_json_event_fn *add);

/* Counts what is at `offset` as broken, and moves to the next event. False if there is none. */
bool tt_json_pass_garbage(struct tt_json_events *events, int64_t offset, const char *problem);

/* stack_frames.c: the format's own samples, as Hermes writes them. */
void tt_json_parse_stack_frames(struct tt_json_events *events);
void tt_json_sample_add(struct tt_json_events *events, const struct tt_json_event *event);
void tt_json_samples_attach(struct tt_json_events *events);

#endif
