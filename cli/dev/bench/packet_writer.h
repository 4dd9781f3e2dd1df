/* One thread's packets, as Perfetto's SDK writes them: interned names, and times as differences. */
#ifndef CLI_DEV_BENCH_PACKET_WRITER_H
#define CLI_DEV_BENCH_PACKET_WRITER_H

#include "base/string_pool.h"
#include "dev/bench/generator.h"

/* The values of TrackEvent.Type. */
enum event_type { BEGIN = 1, END, INSTANT };

/* The fields of InternedData, less one. */
enum interned { CATEGORIES, NAMES, ARG_NAMES, INTERNED_KINDS };

struct sequence {
    struct generator *gen;
    uint32_t pid, tid;
    const char *thread_name;
    bool as_chrome; /* times are microseconds, and events have their thread's CPU time */

    int64_t now;
    struct tt_pool pools[INTERNED_KINDS];
    struct tt_output packet, interned, args;
};

struct track_event {
    int64_t ts;
    enum event_type type;
    const char *categories, *name; /* NULL for an end */
    const char *args;              /* a template of a JSON object, or NULL */
    const char *profile;           /* the JSON of a V8 profile's chunk, or NULL */
    uint64_t track;                /* or 0, for the thread's own */
    uint64_t flow, ended_flow;
    bool names_inline, is_absolute;
};

/* Set the fields above the gap first. A second call clears the interned state, as Chrome does. */
void sequence_start(struct sequence *seq, int64_t ts);

/* Describes an async track. With no `parent`, it belongs to the process. */
void sequence_track(struct sequence *seq, uint64_t track, uint64_t parent, const char *name);

/* Times must not go back, unless they are absolute. */
void sequence_event(struct sequence *seq, const struct track_event *event);

void sequence_release(struct sequence *seq);

#endif
