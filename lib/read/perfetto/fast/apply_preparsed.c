/* The half of the fast path that applies a sequence's state. See plain_packet.h. */
#include "read/perfetto/fast/plain_details.h"
#include "read/perfetto/fast/plain_packet.h"
#include "read/perfetto/recovery.h"
#include "read/perfetto/track_events.h"

enum { LOOK_AHEAD = 24 }; /* packets */

/* The key of a recent frame is its name's iid or string, this bit for a string, and above that the
 * generation of the sequence's state. */
#define INLINE_NAME (UINT64_C(1) << 32)

/* For a run of packets of one sequence, which follow one another in a block or were held. */
struct applier {
    struct pf_reader *reader;
    struct pf_sequence *sequence;
    const char *block;
    struct tt_preparsed_text *texts; /* or NULL, if inline names are the trace's strings */
    int64_t block_offset;
    int64_t wrapper_offset; /* which stands for that of each packet, or TT_NONE */

    uint64_t key_base; /* of its recent frames */
    uint32_t default_track;
    struct pf_recent other_clock;
    uint32_t sample_traits; /* an event with any of these may name a sample */
    bool needs_all_details;

    /* Of its events, which are counted when it ends. */
    int64_t events, first_ts, last_ts;
};

/* A sequence that lost its start has no defaults, and was given a thread. */
static uint32_t default_track(const struct pf_reader *reader, const struct pf_sequence *sequence)
{
    return sequence->state.default_track ? sequence->state.default_track
                                         : reader->trace->threads.items[sequence->thread].track;
}

/* False if the sequence's packets are for the general path. */
TT_INLINE bool begin_run(struct applier *applier)
{
    struct pf_sequence *sequence = applier->sequence;
    if (!sequence->state.generation)
        sequence->state.generation = ++applier->reader->generations;
    applier->key_base = sequence->state.generation * (INLINE_NAME << 1);
    uint64_t iid = sequence->state.sample_id_iid;
    const struct tt_needs *needs = &applier->reader->builder->needs;
    applier->default_track = default_track(applier->reader, sequence);
    applier->sample_traits = PF_MAY_NAME_SAMPLE | (iid ? pf_annotation_bit(iid) : 0);
    applier->needs_all_details =
        needs->args || needs->flows || needs->cpu_time || needs->attached_counters;
    applier->first_ts = INT64_MAX;
    applier->last_ts = TT_NONE;
    return (sequence->clears || sequence->recovery.salvaged) && !sequence->recovery.lost &&
           sequence->state.default_clock && applier->default_track;
}

/* The packet's bytes from `start` to the end of its payload. */
TT_INLINE struct tt_str payload_from(const struct applier *applier,
                                     const struct pf_plain_packet *plain, size_t start)
{
    return (struct tt_str){applier->block + plain->header.at + start,
                           plain->header.length - start - plain->after_payload};
}

TT_INLINE uint32_t fingerprint(const struct pf_plain_packet *plain)
{
    return pf_fingerprint(plain->timestamp, (size_t)plain->header.length - plain->before_payload -
                                                plain->after_payload);
}

static void remember_packets(const struct applier *applier, const struct pf_plain_packet *plain,
                             const struct pf_plain_packet *end)
{
    for (size_t count = 1; plain < end && count; plain += count) {
        count = (size_t)(end - plain);
        uint32_t *added =
            pf_remember_packets(applier->reader, &applier->sequence->recovery, &count);
        for (size_t i = 0; i < count; i++)
            added[i] = fingerprint(&plain[i]);
    }
}

TT_INLINE void end_run(const struct applier *applier)
{
    struct pf_reader *reader = applier->reader;
    struct pf_recovery *recovery = &applier->sequence->recovery;
    tt_builder_pass_time(reader->builder, applier->first_ts, applier->last_ts);
    reader->trace->events_read += applier->events;
    reader->has_converted_event |= applier->events > 0;
    recovery->last_ts = TT_MAX(recovery->last_ts, applier->last_ts);
    tt_note(&reader->trace->warnings, TT_NOTE_SALVAGED, recovery->salvaged ? applier->events : 0);
}

TT_INLINE uint32_t inline_name(const struct applier *applier, const struct pf_plain_packet *plain)
{
    return applier->texts
               ? tt_trace_intern_preparsed(applier->reader->trace, &applier->texts[plain->name])
               : plain->name;
}

static bool wants_details(const struct applier *applier, uint32_t frame)
{
    const struct tt_builder *builder = applier->reader->builder;
    return applier->needs_all_details || tt_builder_keeps(builder, frame, TT_KEEP_PROFILE) ||
           tt_builder_needs_flows(builder, frame) || tt_builder_needs_args(builder, frame);
}

/* Fills `recent`, and leaves its key 0 if the frame only stands in for a name that was lost. False
 * if the event must be decoded in full. */
static bool look_up_frame(const struct applier *applier, const struct pf_plain_packet *plain,
                          uint64_t key, struct pf_recent_frame *recent)
{
    struct pf_sequence *sequence = applier->sequence;
    const struct pf_recent *categories = pf_recent_categories(sequence, plain->categories);
    bool is_inline = plain->traits & PF_NAME_IS_INLINE || !plain->name;
    uint32_t name = is_inline ? inline_name(applier, plain) : 0, frame = 0;
    if (!is_inline && !pf_lookup(sequence, PF_NAMES, plain->name, &name)) {
        key = 0;
        if (plain->header.kind != TT_END)
            frame = tt_id_map_get(&sequence->state.awaited_names, plain->name);
    } else if (plain->categories && categories->key == plain->categories) {
        frame = tt_builder_event_frame(applier->reader->builder, name, categories->id);
    }
    if (frame)
        *recent =
            (struct pf_recent_frame){key, plain->categories, frame, wants_details(applier, frame)};
    return frame != 0;
}

/* NULL if the event must be decoded in full. */
TT_INLINE const struct pf_recent_frame *find_frame(const struct applier *applier,
                                                   const struct pf_plain_packet *plain)
{
    uint64_t key = plain->traits & PF_NAME_IS_INLINE
                       ? applier->key_base | INLINE_NAME | inline_name(applier, plain)
                       : applier->key_base | plain->name;
    struct pf_recent_frame *recent =
        &applier->reader->frames[tt_scramble(key ^ plain->categories << 16) % PF_RECENT_FRAMES];
    bool is_known = recent->key == key && recent->categories == plain->categories;
    return is_known || look_up_frame(applier, plain, key, recent) ? recent : NULL;
}

/* For warnings. */
TT_INLINE void set_offset(const struct applier *applier, const struct pf_plain_packet *plain)
{
    applier->reader->offset = applier->wrapper_offset == TT_NONE
                                  ? applier->block_offset + plain->header.at
                                  : applier->wrapper_offset;
}

/* Reads what is needed of an event's details. False if it must be decoded in full. */
TT_INLINE bool read_details(const struct applier *applier, const struct pf_plain_packet *plain,
                            struct tt_event *event)
{
    if (!plain->before_details ||
        tt_builder_keeps(applier->reader->builder, event->frame, TT_KEEP_PROFILE))
        return false;
    set_offset(applier, plain);
    uint32_t detail;
    if (!pf_read_plain_details(applier->reader, applier->sequence,
                               payload_from(applier, plain, plain->before_details), event->frame,
                               event->ts, &detail))
        return false;
    event->detail = detail;
    return true;
}

/* Gives the event its frame and its details. False if it must be decoded in full. */
TT_INLINE bool fill_event(const struct applier *applier, const struct pf_plain_packet *plain,
                          struct tt_event *event)
{
    bool wanted = applier->needs_all_details;
    if (plain->categories | plain->name) {
        const struct pf_recent_frame *found = find_frame(applier, plain);
        if (!found)
            return false;
        event->frame = found->frame;
        wanted = found->wants_details;
    }
    return !wanted || !(plain->traits & PF_HAS_DETAILS) || read_details(applier, plain, event);
}

TT_INLINE bool find_time(struct applier *applier, const struct pf_plain_packet *plain, int64_t *ts)
{
    struct tt_clocks *clocks = &applier->reader->clocks;
    uint32_t index =
        pf_plain_clock(applier->reader, applier->sequence, plain, &applier->other_clock);
    return index && tt_clock_read(clocks, &clocks->clocks.items[index], plain->timestamp, ts);
}

TT_INLINE uint32_t track_name(const struct applier *applier, const struct pf_plain_packet *plain)
{
    if (!(plain->traits & PF_NAME_IS_LAST))
        return inline_name(applier, plain);
    struct tt_str payload = payload_from(applier, plain, plain->before_payload);
    return tt_trace_intern(applier->reader->trace,
                           tt_str_after(payload, payload.len - plain->name));
}

/* A track that is left out is remembered only in the cache, without an id. Once the cache forgets
 * it, its later events make a track as usual, which a ranking of threads ignores. */
TT_INLINE void describe_track(struct applier *applier, const struct pf_plain_packet *plain)
{
    struct pf_reader *reader = applier->reader;
    uint32_t name = track_name(applier, plain);
    if (tt_builder_can_skip_track(reader->builder, name) && plain->parent_uuid &&
        pf_thread_has_slices(reader, applier->default_track))
        *pf_recent_track(reader, plain->track_uuid) = (struct pf_recent){plain->track_uuid, 0};
    else
        pf_describe_plain_track(reader, applier->sequence, plain->track_uuid, plain->parent_uuid,
                                name);
}

/* 0 if it is left out. */
TT_INLINE uint32_t find_track(const struct applier *applier, const struct pf_plain_packet *plain)
{
    if (!plain->track_uuid)
        return applier->default_track;
    const struct pf_recent *recent = pf_recent_track(applier->reader, plain->track_uuid);
    return recent->key == plain->track_uuid
               ? recent->id
               : pf_find_uuid_track(applier->reader, 0, plain->track_uuid);
}

/* Branches cost less here than a minimum and a maximum do. */
TT_INLINE void count_event(struct applier *applier, int64_t ts)
{
    applier->events++;
    if (ts < applier->first_ts)
        applier->first_ts = ts;
    if (ts > applier->last_ts)
        applier->last_ts = ts;
}

TT_INLINE void add_event(struct applier *applier, const struct pf_plain_packet *plain,
                         const struct tt_event *event)
{
    struct pf_reader *reader = applier->reader;
    struct pf_sequence *sequence = applier->sequence;
    uint32_t track = find_track(applier, plain);
    count_event(applier, event->ts);
    if (!track)
        return;
    tt_builder_store(reader->builder, track, event);
    if (event->type == TT_BEGIN)
        pf_remember_begin(reader, sequence, track);
    if (event->type != TT_END && plain->traits & applier->sample_traits)
        pf_collect_sample_id(reader, sequence, track, event->ts,
                             payload_from(applier, plain, plain->before_payload));
}

TT_INLINE void apply_event(struct applier *applier, const struct pf_plain_packet *plain,
                           enum tt_event_type type, int64_t ts)
{
    struct tt_event event = {ts, .type = (uint8_t)type};
    if (fill_event(applier, plain, &event)) {
        add_event(applier, plain, &event);
        return;
    }
    set_offset(applier, plain);
    pf_handle_track_event(applier->reader, applier->sequence,
                          payload_from(applier, plain, plain->before_payload),
                          (struct pf_time){ts, 0});
}

/* False, having changed nothing, if the packet is one for the general path after all. Each type is
 * passed as a constant, so that it compiles to code of its own with few branches. */
TT_INLINE bool apply_packet(struct applier *applier, const struct pf_plain_packet *plain)
{
    int64_t ts;
    if (!find_time(applier, plain, &ts))
        return false;
    if (plain->header.kind == TT_END)
        apply_event(applier, plain, TT_END, ts);
    else if (plain->header.kind == TT_BEGIN)
        apply_event(applier, plain, TT_BEGIN, ts);
    else if (plain->header.kind == TT_INSTANT)
        apply_event(applier, plain, TT_INSTANT, ts);
    else
        describe_track(applier, plain);
    return true;
}

/* A new track's slot in the builder's map is not in the processor's cache. */
TT_INLINE void expect_track(const struct pf_reader *reader, const struct pf_plain_packet *coming)
{
    if (coming->header.kind == PF_PLAIN_DESCRIPTOR)
        tt_builder_expect_uuid(reader->builder, coming->track_uuid);
}

/* Returns the first record that is left. */
static const struct pf_plain_packet *apply_run(struct pf_reader *reader,
                                               struct pf_sequence *sequence,
                                               const struct pf_plain_packet *first,
                                               struct tt_input *in, int64_t wrapper_offset)
{
    const struct pf_plain_packet *plain = first, *end = (const void *)in->preparsed->end;
    uint32_t at = first->header.at; /* of the next packet */
    const uint32_t sequence_id = first->sequence_id;
    struct applier applier = {
        reader, sequence, in->at - at, in->preparsed->texts, in->preparsed->offset, wrapper_offset};
    if (!begin_run(&applier))
        return first;
    for (; plain->header.at == at && plain->sequence_id == sequence_id &&
           apply_packet(&applier, plain);
         plain++) {
        at += plain->header.length;
        if (end - plain > LOOK_AHEAD)
            expect_track(reader, plain + LOOK_AHEAD);
    }
    remember_packets(&applier, first, plain);
    end_run(&applier);
    in->at = applier.block + at;
    return plain;
}

void pf_apply_preparsed(void *context, struct tt_input *in, int64_t wrapper_offset)
{
    for (const struct pf_plain_packet *first, *left;
         (first = (const void *)tt_input_preparsed(in, in->at));
         in->preparsed->next = &left->header) {
        struct pf_sequence *sequence = pf_find_sequence(context, 0, first->sequence_id);
        if (!sequence)
            return;
        left = sequence->recovery.held.count
                   ? pf_hold_preparsed(context, sequence, first, in, wrapper_offset)
                   : apply_run(context, sequence, first, in, wrapper_offset);
        if (left == first)
            return;
    }
}

size_t pf_apply_held(struct pf_reader *reader, struct pf_sequence *sequence, size_t index)
{
    const struct pf_recovery *recovery = &sequence->recovery;
    struct applier applier = {reader, sequence, recovery->held_bytes.items};
    if (!begin_run(&applier))
        return index;
    for (; index < recovery->held.count; index++) {
        const struct pf_held_packet *held = &recovery->held.items[index];
        if (index + LOOK_AHEAD < recovery->held.count && held[LOOK_AHEAD].plain.header.length)
            expect_track(reader, &held[LOOK_AHEAD].plain);
        applier.wrapper_offset = held->offset;
        if (!held->plain.header.length || !apply_packet(&applier, &held->plain))
            break;
        pf_remember_packet(reader, &sequence->recovery, fingerprint(&held->plain));
    }
    end_run(&applier);
    return index;
}
