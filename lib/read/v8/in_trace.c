#include "read/v8/in_trace.h"

#include "base/sort.h"
#include "read/json_args.h"

/* Each is compared with, and sorted among, all that came before it. */
enum { MOST_PROFILES_A_THREAD = 500 };

struct chunk {
    int64_t ts;
    size_t first, count; /* of its samples */
};

struct interval {
    int64_t start, end;
};

struct tt_v8_embedded {
    struct tt_v8_profile profile;
    TT_VECTOR(struct chunk) chunks;
    int64_t start;        /* of its Profile event, or TT_NONE */
    int64_t stated_start; /* in that event's data, or TT_NONE */
    uint32_t track;       /* 0 until that event is found */
    struct interval interval;
    uint32_t previous; /* the index of the profile that its thread was given before it */
    uint32_t rank;     /* how many it has been given with this one */
};

struct tt_v8_mention {
    int64_t ts;
    uint64_t sample_id;
    uint32_t track;
};

enum tt_v8_part tt_v8_part_of(struct tt_str name)
{
    if (tt_str_is(name, "ProfileChunk"))
        return TT_V8_CHUNK;
    if (tt_str_is(name, "Profile"))
        return TT_V8_START;
    return tt_str_is(name, "CpuProfile") ? TT_V8_WHOLE : TT_V8_NO_PART;
}

static struct tt_v8_embedded *find_profile(struct tt_v8_collector *collector,
                                           const struct tt_v8_event *event)
{
    struct tt_key key = {event->process, event->id,
                         event->part == TT_V8_WHOLE ? collector->profiles.count + 1 : 0};
    uint32_t index = tt_map_get(&collector->indexes, key);
    if (index)
        return &collector->profiles.items[index - 1];
    struct tt_v8_embedded added = {.start = TT_NONE, .stated_start = TT_NONE};
    tt_v8_profile_init(&added.profile);
    bool ok = TT_PUSH(&collector->profiles, added) &&
              tt_map_put(&collector->indexes, key, (uint32_t)collector->profiles.count);
    return tt_trace_allocated(collector->builder->trace, ok) ? &TT_LAST(&collector->profiles)
                                                             : NULL;
}

static void parse_members(struct tt_v8_profile *profile, struct tt_builder *builder,
                          struct tt_json *json, int wrappers_left)
{
    struct tt_str key;
    for (bool object = tt_json_enter(json, '{'); object && tt_json_next_key(json, &key);) {
        if (wrappers_left && (tt_str_is(key, "data") || tt_str_is(key, "cpuProfile")))
            parse_members(profile, builder, json, wrappers_left - 1);
        else if (!tt_v8_profile_parse_member(profile, builder, json, key))
            tt_json_skip(json);
    }
}

/* V8 writes a Profile event as it starts to sample. Rspack writes one afterwards, which says when
 * that was, and then a whole profile with times of its own as one chunk. */
static void follow_stated_start(struct tt_v8_embedded *embedded, enum tt_v8_part part)
{
    int64_t *parsed = &embedded->profile.start.if_micros;
    if (part == TT_V8_START)
        embedded->stated_start = *parsed;
    else if (*parsed != TT_NONE && embedded->stated_start != TT_NONE)
        embedded->start = TT_MIN(embedded->start, embedded->stated_start);
    *parsed = TT_NONE;
}

void tt_v8_collect(struct tt_v8_collector *collector, const struct tt_v8_event *event,
                   struct tt_str json)
{
    struct tt_builder *builder = collector->builder;
    struct tt_v8_embedded *embedded = find_profile(collector, event);
    if (!embedded)
        return;
    if (event->part != TT_V8_CHUNK && !embedded->track) {
        embedded->track = event->track;
        embedded->start = event->part == TT_V8_START ? event->ts : TT_NONE;
    }
    if (!json.len)
        return;

    struct tt_v8_profile *profile = &embedded->profile;
    struct chunk chunk = {event->ts, profile->samples.count, 0};
    struct tt_json parser = tt_json_from_memory(json);
    parse_members(profile, builder, &parser, 2);
    if (parser.status != TT_JSON_OK)
        tt_warn(&builder->trace->warnings, TT_WARN_BROKEN_PROFILE, 1, "%s: %s", builder->path,
                parser.problem);
    tt_json_finish(&parser, builder->trace);
    if (event->part == TT_V8_WHOLE)
        return;
    follow_stated_start(embedded, event->part);
    tt_v8_profile_drop_incomplete(profile, builder);
    chunk.count = profile->samples.count - chunk.first;
    if (chunk.count)
        tt_trace_allocated(builder->trace, TT_PUSH(&embedded->chunks, chunk));
}

const char *tt_v8_find_sample_id(struct tt_str bytes)
{
    /* The search goes by the capital, which is far rarer than an "s". */
    const size_t lead = strlen("sample");
    for (const char *found;
         bytes.len > lead && (found = tt_str_find(tt_str_after(bytes, lead), "TraceId"));) {
        if (memcmp(found - lead, "sample", lead) == 0)
            return found - lead;
        bytes = tt_str_after(bytes, (size_t)(found - bytes.ptr));
    }
    return NULL;
}

uint64_t tt_v8_sample_id_in_json(struct tt_str args)
{
    const char *key = tt_v8_find_sample_id(args);
    if (!key)
        return 0;
    struct tt_str rest = tt_str_after(args, (size_t)(key - args.ptr) + strlen(TT_V8_SAMPLE_ID));
    if (!tt_str_starts_with(rest, "\""))
        return 0;
    struct tt_json json = tt_json_from_memory(tt_str_after(rest, 1));
    if (tt_json_peek(&json) != ':')
        return 0;
    json.at++;
    int64_t id = tt_json_parse_integer(&json);
    tt_json_release(&json);
    return id > 0 ? (uint64_t)id : 0;
}

void tt_v8_collect_sample_id(struct tt_v8_collector *collector, uint32_t track, int64_t ts,
                             uint64_t id)
{
    if (id)
        tt_trace_allocated(collector->builder->trace,
                           TT_PUSH(&collector->mentions, (struct tt_v8_mention){ts, id, track}));
}

/* Each delta builds on the one before, so chunks must be summed in the order they were made. */
static void order_chunks(struct tt_trace *trace, struct tt_v8_embedded *embedded)
{
    struct chunk *chunks = embedded->chunks.items;
    size_t count = embedded->chunks.count;
    tt_samples *samples = &embedded->profile.samples, ordered = {0};
    bool ok = tt_sort_by_key(chunks, count, sizeof *chunks), moved = false;
    for (size_t i = 1; i < count; i++)
        moved |= chunks[i].first < chunks[i - 1].first;
    for (size_t i = 0; moved && ok && i < count; i++)
        ok = TT_APPEND(&ordered, samples->items + chunks[i].first, chunks[i].count);
    if (tt_trace_allocated(trace, ok) && moved) {
        free(samples->items);
        *samples = ordered;
    } else {
        free(ordered.items);
    }
}

/* A ring buffer drops the Profile event first, and with it the thread and the start. */
static void warn_of_orphan(struct tt_builder *builder, const struct tt_v8_embedded *embedded)
{
    if (embedded->profile.samples.count)
        tt_warn(&builder->trace->warnings, TT_WARN_BROKEN_PROFILE, 1,
                "%s: %zu samples come with no Profile event to give their thread and start",
                builder->path, embedded->profile.samples.count);
}

static struct interval span_of(const struct tt_v8_embedded *embedded)
{
    const struct tt_v8_profile *profile = &embedded->profile;
    if (embedded->start == TT_NONE)
        return (struct interval){profile->start.if_micros, profile->end.if_micros};
    struct interval interval = {embedded->start, embedded->start};
    for (size_t i = 0; i < profile->samples.count; i++)
        if (profile->samples.items[i].ts != TT_NONE)
            interval.end = tt_add(interval.end, profile->samples.items[i].ts);
    return interval;
}

/* `latest` holds the index, from 1, of the last profile that each thread was given. */
static void attach_unless_covered(struct tt_v8_collector *collector, uint32_t index,
                                  uint32_t *latest)
{
    struct tt_trace *trace = collector->builder->trace;
    struct tt_v8_embedded *profiles = collector->profiles.items, *embedded = &profiles[index - 1];
    uint32_t thread = trace->tracks.items[embedded->track].thread;
    if (!thread)
        warn_of_orphan(collector->builder, embedded);
    if (!thread || !(embedded->profile.graph.nodes.count || embedded->profile.samples.count))
        return;
    embedded->rank = latest[thread] ? profiles[latest[thread] - 1].rank + 1 : 1;
    if (embedded->rank > MOST_PROFILES_A_THREAD) {
        tt_warn(&trace->warnings, TT_WARN_BROKEN_PROFILE, 1, "%s: a thread has over %d profiles",
                collector->builder->path, MOST_PROFILES_A_THREAD);
        return;
    }
    embedded->interval = span_of(embedded);
    for (uint32_t other = latest[thread]; other; other = profiles[other - 1].previous) {
        struct interval taken = profiles[other - 1].interval;
        if (embedded->interval.start <= taken.end && taken.start <= embedded->interval.end) {
            tt_note(&trace->warnings, TT_NOTE_OTHER_PROFILES, 1);
            return;
        }
    }
    embedded->previous = latest[thread];
    latest[thread] = index;
    order_chunks(trace, embedded);
    tt_trace_allocated(trace, tt_sort_by_key(embedded->profile.trace_ids.items,
                                             embedded->profile.trace_ids.count,
                                             sizeof(struct tt_v8_trace_id)));
    tt_v8_profile_attach(&embedded->profile, collector->builder, thread, embedded->start);
    trace->threads.items[thread].sampled_in_trace = !trace->threads.items[thread].is_implied;
}

/* The stack of the last sample with this id, or 0. */
static uint32_t stack_named(const struct tt_v8_profile *profile, int64_t id)
{
    const struct tt_v8_trace_id *ids = profile->trace_ids.items;
    size_t after = tt_count_up_to(ids, profile->trace_ids.count, sizeof *ids, id);
    return after && ids[after - 1].id == id
               ? tt_call_graph_find(&profile->graph, ids[after - 1].node_id)
               : 0;
}

static void give_hints(struct tt_v8_collector *collector, const uint32_t *latest)
{
    struct tt_trace *trace = collector->builder->trace;
    const struct tt_v8_embedded *profiles = collector->profiles.items;
    struct tt_v8_mention *mentions = collector->mentions.items;
    tt_trace_allocated(trace,
                       tt_sort_by_key(mentions, collector->mentions.count, sizeof *mentions));
    for (size_t i = 0; i < collector->mentions.count; i++) {
        uint32_t thread = trace->tracks.items[mentions[i].track].thread;
        struct tt_stack_hint hint = {mentions[i].ts, 0};
        for (uint32_t index = latest[thread]; index && !hint.stack;
             index = profiles[index - 1].previous)
            hint.stack = stack_named(&profiles[index - 1].profile, (int64_t)mentions[i].sample_id);
        if (hint.stack)
            tt_trace_allocated(trace, TT_PUSH(&trace->threads.items[thread].hints, hint));
    }
}

/* Rspack's tracks have names but no threads. */
static void imply_thread(struct tt_builder *builder, uint32_t id)
{
    struct tt_trace *trace = builder->trace;
    const struct tt_track track = trace->tracks.items[id];
    if (!id || track.thread)
        return;
    uint32_t process =
        track.process ? track.process : tt_builder_process(builder, (struct tt_os_id){TT_NONE});
    uint32_t thread =
        tt_builder_new_thread(builder, process, (struct tt_os_id){TT_NONE, track.name});
    trace->tracks.items[id].thread = thread;
    trace->threads.items[thread].is_implied = thread != 0;
}

void tt_v8_collector_attach(struct tt_v8_collector *collector)
{
    struct tt_trace *trace = collector->builder->trace;
    for (size_t i = 0; i < collector->profiles.count; i++)
        imply_thread(collector->builder, collector->profiles.items[i].track);
    uint32_t *latest = tt_allocate(trace->threads.count, sizeof *latest);
    if (!tt_trace_allocated(trace, latest != NULL))
        return;
    /* Where two cover the same time, the tracing's own wins over the inspector's. */
    for (int from_inspector = 0; from_inspector < 2; from_inspector++)
        for (uint32_t index = 1; index <= collector->profiles.count; index++)
            if (collector->profiles.items[index - 1].profile.from_inspector == from_inspector)
                attach_unless_covered(collector, index, latest);
    give_hints(collector, latest);
    free(latest);
}

void tt_v8_collector_release(struct tt_v8_collector *collector)
{
    for (size_t i = 0; i < collector->profiles.count; i++) {
        tt_v8_profile_release(&collector->profiles.items[i].profile);
        free(collector->profiles.items[i].chunks.items);
    }
    free(collector->profiles.items);
    free(collector->mentions.items);
    tt_map_release(&collector->indexes);
}
