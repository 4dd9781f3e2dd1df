/* A V8 CPU profile being read: from a .cpuprofile, or piece by piece from events in a trace. */
#ifndef TT_READ_V8_CPU_PROFILE_H
#define TT_READ_V8_CPU_PROFILE_H

#include "read/call_graph.h"
#include "json/parser.h"

struct tt_v8_hits {
    uint32_t node_id;
    uint32_t line; /* 0 for the whole function */
    int64_t count;
    uint32_t column; /* or 0 */
};

/* A sample that an event may name with `sampleTraceId`. */
struct tt_v8_trace_id {
    int64_t id;
    uint32_t node_id;
};

/* `startTime` and `endTime` are microseconds, but seconds in the old form, which a later key may
 * reveal. So both readings are kept. */
struct tt_v8_time {
    int64_t if_micros, if_seconds;
};

struct tt_v8_profile {
    struct tt_call_graph graph;

    /* Until the profile is attached, a sample's `stack` is a node's id and its `ts` a delta. Ids
     * and times come in separate arrays, so each has its own count. */
    tt_samples samples;
    size_t id_count, time_count;
    size_t chunk_start; /* how many samples came in earlier chunks */
    bool times_are_absolute;

    struct tt_v8_time start, end;
    bool has_node_list; /* even an empty one */
    bool is_old_form;
    bool is_heap_profile;
    bool from_inspector;
    bool root_has_empty_ticks; /* its first node says "positionTicks":[] */

    TT_VECTOR(struct tt_v8_hits) hits;
    tt_ids lines, columns; /* of the current chunk's samples */
    TT_VECTOR(struct tt_v8_trace_id) trace_ids;
};

void tt_v8_profile_init(struct tt_v8_profile *profile);
void tt_v8_profile_release(struct tt_v8_profile *profile);

/* Parses the value of `key` if that is part of a profile or of a chunk, and says whether it was. */
bool tt_v8_profile_parse_member(struct tt_v8_profile *profile, struct tt_builder *builder,
                                struct tt_json *json, struct tt_str key);

/* Drops samples that lack an id or a time. To be called after each chunk. */
void tt_v8_profile_drop_incomplete(struct tt_v8_profile *profile, struct tt_builder *builder);

/* Gives the samples their stacks and durations, and moves them to `thread`. `start` overrides the
 * profile's own unless it is TT_NONE. The graph stays, for looking up stack hints. */
void tt_v8_profile_attach(struct tt_v8_profile *profile, struct tt_builder *builder,
                          uint32_t thread, int64_t start);

/* The same for a heap profile, which gets a thread of its own. */
void tt_v8_profile_attach_heap(struct tt_v8_profile *profile, struct tt_builder *builder);

#endif
