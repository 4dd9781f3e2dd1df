/* The functions and slices that are well-known ways to lose time. */
#ifndef TT_RUNTIME_TOPICS_H
#define TT_RUNTIME_TOPICS_H

#include "model/trace.h"

enum tt_topic {
    TT_TOPIC_NONE,
    /* These take in what they call. */
    TT_TOPIC_EXTENSION,
    TT_TOPIC_SOURCE_MAP_HOOK,
    TT_TOPIC_LOGGING,
    TT_TOPIC_SYNC_CALL,
    TT_TOPIC_BUFFER_CONCAT,
    TT_TOPIC_BACKTRACKING,
    TT_TOPIC_LAYOUT,
    /* These stand for self time only. */
    TT_TOPIC_JSON,
    TT_TOPIC_PROMISES,
    TT_TOPIC_UNNAMED_WASM,
    TT_TOPIC_WASM_GLUE,
    TT_TOPIC_HANDLER, /* a slice whose self time is JavaScript */
    TT_TOPIC_WAITING, /* a slice around a whole event loop, whose self time is idle */
    /* No frame has these: they go by the kind of work. */
    TT_TOPIC_SYNC_WAIT, /* a synchronous call in a thread that keeps nobody else waiting */
    TT_TOPIC_BOUNDARY,
    TT_TOPIC_COMPILE,
    TT_TOPIC_GC,
    TT_TOPIC_SCRIPT,
    TT_TOPIC_JSON_LINES,
    TT_TOPIC_WASM,
    TT_TOPICS
};

/* For a frame of a classified trace. */
enum tt_topic tt_topic_of(const struct tt_trace *trace, uint32_t frame);

static inline bool tt_topic_takes_callees(enum tt_topic topic)
{
    return topic > TT_TOPIC_NONE && topic < TT_TOPIC_JSON;
}

/* Whether an npm package is, by its name, a plugin of some tool or framework. */
bool tt_is_plugin(struct tt_str package);

/* The N of "wasm-function[N]", or TT_NONE. */
int64_t tt_wasm_index_of(struct tt_str name);

/* Whether a thread is a web worker or one of Node's worker threads. */
bool tt_is_worker(const struct tt_trace *trace, uint32_t thread);

/* Whether a DOM event of this type is something that a user did. */
bool tt_is_interaction(struct tt_str type);

/* By how much Chrome slowed the CPU, as recorded; 0 if the trace does not say. */
double tt_cpu_throttling(const struct tt_trace *trace);

/* Whether the recording would show a GC pause, had there been one. */
bool tt_records_gc(const struct tt_trace *trace);

/* Whether a regular expression has a repeated group that holds a repetition or an alternative, or
 * more than one repeated dot. Such a pattern can take more than linear time; not all of them do. */
bool tt_regex_may_backtrack(struct tt_str pattern);

#endif
