/* Collects the V8 profiles that travel inside a trace, as JSON in the arguments of its events. */
#ifndef TT_READ_V8_IN_TRACE_H
#define TT_READ_V8_IN_TRACE_H

#include "read/v8/cpu_profile.h"

enum tt_v8_part {
    TT_V8_NO_PART,
    TT_V8_START, /* on the profiled thread */
    TT_V8_CHUNK, /* on any thread of its process */
    TT_V8_WHOLE, /* as old versions of Chrome wrote it */
};

struct tt_v8_event {
    enum tt_v8_part part;
    int64_t ts;
    uint32_t process;
    uint32_t track; /* a thread's, by the time the profiles are attached */
    uint64_t id;
};

/* Set `builder` and zero the rest. */
struct tt_v8_collector {
    struct tt_builder *builder;
    TT_VECTOR(struct tt_v8_embedded) profiles;
    struct tt_map indexes; /* in `profiles`, from 1, by process and id */
    TT_VECTOR(struct tt_v8_mention) mentions;
};

/* The part of a profile that an event called `name` carries. */
enum tt_v8_part tt_v8_part_of(struct tt_str name);

/* Collects an event's `args`, or their member `data`. */
void tt_v8_collect(struct tt_v8_collector *collector, const struct tt_v8_event *event,
                   struct tt_str json);

/* The key under which an event's arguments name the sample taken at its start. */
#define TT_V8_SAMPLE_ID "sampleTraceId"

/* Where `bytes` hold that key, or NULL. Much cheaper than parsing them. */
const char *tt_v8_find_sample_id(struct tt_str bytes);

/* The number under that key in the JSON text `args`, or 0. */
uint64_t tt_v8_sample_id_in_json(struct tt_str args);

void tt_v8_collect_sample_id(struct tt_v8_collector *collector, uint32_t track, int64_t ts,
                             uint64_t id);

/* Gives each thread its profile. */
void tt_v8_collector_attach(struct tt_v8_collector *collector);

void tt_v8_collector_release(struct tt_v8_collector *collector);

#endif
