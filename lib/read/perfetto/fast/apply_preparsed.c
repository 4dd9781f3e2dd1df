/* The half of the fast path that applies a sequence's state. See plain_packet.h. */
#include "read/perfetto/fast/plain_details.h"
#include "read/perfetto/fast/plain_packet.h"
#include "read/perfetto/recovery.h"
#include "read/perfetto/track_events.h"

enum { LOOK_AHEAD = 16 }; /* packets */

/* For a run of packets of one sequence, which follow one another in a block or were held. */
struct applier {
    struct pf_reader *reader;
    struct pf_sequence *sequence;
    const char *block;
    struct tt_preparsed_text *texts; /* or NULL, if inline names are the trace's strings */
    int64_t block_offset;
    int64_t wrapper_offset; /* which stands for that of each packet, or TT_NONE */

    uint32_t default_track;
    struct pf_recent other_clock;
    uint32_t wanted_traits; /* an event with any of these is decoded in full */
    bool needs_all_details;

    /* Of the events that were stored. They are counted when the run ends. */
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
    const struct pf_sequence *sequence = applier->sequence;
    uint64_t iid = sequence->state.sample_id_iid;
    const struct tt_needs *needs = &applier->reader->builder->needs;
    applier->default_track = default_track(applier->reader, sequence);
    applier->wanted_traits = PF_MAY_NAME_SAMPLE | (iid ? pf_annotation_bit(iid) : 0);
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

TT_INLINE void remember_packet(const struct applier *applier, const struct pf_plain_packet *plain)
{
    size_t size = payload_from(applier, plain, plain->before_payload).len;
    pf_remember_packet(applier->reader, &applier->sequence->recovery,
                       pf_fingerprint(plain->timestamp, size));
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

/* False unless the event's name was lost, and a frame stands in for it already. */
static bool find_stand_in(const struct pf_sequence *sequence, const struct pf_plain_packet *plain,
                          uint32_t *frame)
{
    *frame = tt_id_map_get(&sequence->state.awaited_names, plain->name);
    return *frame && plain->header.kind != TT_END;
}

/* False if the event must be decoded in full. */
TT_INLINE bool find_frame(const struct applier *applier, const struct pf_plain_packet *plain,
                          uint32_t *frame)
{
    if (plain->traits & applier->wanted_traits)
        return false;
    if (!plain->categories && !plain->name)
        return true;
    uint32_t name = 0;
    bool is_inline = plain->traits & PF_NAME_IS_INLINE || !plain->name;
    if (!is_inline && !pf_lookup(applier->sequence, PF_NAMES, plain->name, &name))
        return find_stand_in(applier->sequence, plain, frame);
    const struct pf_recent *categories = pf_recent_categories(applier->sequence, plain->categories);
    if (!plain->categories || categories->key != plain->categories)
        return false;
    if (is_inline)
        name = inline_name(applier, plain);
    *frame = tt_builder_event_frame(applier->reader->builder, name, categories->id);
    return true;
}

/* For warnings. */
TT_INLINE void set_offset(const struct applier *applier, const struct pf_plain_packet *plain)
{
    applier->reader->offset = applier->wrapper_offset == TT_NONE
                                  ? applier->block_offset + plain->header.at
                                  : applier->wrapper_offset;
}

/* Reads what is needed of an event's details. False if it must be decoded in full. */
TT_INLINE bool find_detail(const struct applier *applier, const struct pf_plain_packet *plain,
                           struct tt_event *event)
{
    const struct tt_builder *builder = applier->reader->builder;
    if (!(plain->traits & PF_HAS_DETAILS))
        return true;
    if (tt_builder_keeps(builder, event->frame, TT_KEEP_PROFILE))
        return false;
    if (!applier->needs_all_details && !tt_builder_needs_flows(builder, event->frame) &&
        !tt_builder_needs_args(builder, event->frame))
        return true;
    if (!plain->before_details)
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

TT_INLINE bool find_time(struct applier *applier, const struct pf_plain_packet *plain, int64_t *ts)
{
    struct tt_clocks *clocks = &applier->reader->clocks;
    uint32_t index =
        pf_plain_clock(applier->reader, applier->sequence, plain, &applier->other_clock);
    struct tt_clock *clock = &clocks->clocks.items[index];
    if (!index || clock->snapshots != clocks->snapshots) /* it may have no route yet */
        return false;
    *ts = tt_clock_advance(clock, plain->timestamp);
    return tt_clocks_convert(clocks, index, ts);
}

TT_INLINE void add_event(struct applier *applier, const struct pf_plain_packet *plain,
                         const struct tt_event *event)
{
    struct pf_reader *reader = applier->reader;
    struct pf_sequence *sequence = applier->sequence;
    uint32_t track =
        plain->track_uuid ? pf_uuid_track(reader, 0, plain->track_uuid) : applier->default_track;
    tt_builder_store(reader->builder, track, event);
    if (event->type == TT_BEGIN)
        pf_remember_begin(reader, sequence, track);
    applier->events++;
    applier->first_ts = TT_MIN(applier->first_ts, event->ts);
    applier->last_ts = TT_MAX(applier->last_ts, event->ts);
}

TT_INLINE void apply_event(struct applier *applier, const struct pf_plain_packet *plain,
                           enum tt_event_type type, int64_t ts)
{
    struct tt_event event = {ts, .type = (uint8_t)type};
    if (find_frame(applier, plain, &event.frame) && find_detail(applier, plain, &event)) {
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
        pf_describe_plain_track(applier->reader, applier->sequence, plain->track_uuid,
                                plain->parent_uuid, inline_name(applier, plain));
    return true;
}

/* A new track's slots in the maps are not in this processor's cache. */
TT_INLINE void expect_track(struct pf_reader *reader, const struct pf_plain_packet *coming)
{
    if (coming->header.kind != PF_PLAIN_DESCRIPTOR)
        return;
    __builtin_prefetch(pf_recent_track(reader, coming->track_uuid));
    tt_builder_expect_track(reader->builder,
                            (struct tt_track_key){.space = TT_KEY_UUID, .id = coming->track_uuid});
}

/* Nor is a record, or a packet that another thread read and did not preparse. */
TT_INLINE void look_ahead(struct pf_reader *reader, const struct pf_plain_packet *coming,
                          const char *block)
{
    expect_track(reader, coming);
    __builtin_prefetch(coming + LOOK_AHEAD);
    __builtin_prefetch(block + coming->header.at + coming->header.length);
}

/* Returns the first record that is left. */
static const struct pf_plain_packet *apply_run(struct pf_reader *reader,
                                               struct pf_sequence *sequence,
                                               const struct pf_plain_packet *first,
                                               struct tt_input *in, int64_t wrapper_offset)
{
    const struct pf_plain_packet *plain = first, *end = (const void *)in->preparsed->end;
    uint32_t at = first->header.at; /* of the next packet */
    struct applier applier = {
        reader, sequence, in->at - at, in->preparsed->texts, in->preparsed->offset, wrapper_offset};
    if (!begin_run(&applier))
        return first;
    for (; plain->header.at == at && plain->sequence_id == first->sequence_id &&
           apply_packet(&applier, plain);
         plain++) {
        at += plain->header.length;
        if (end - plain > 2 * (ptrdiff_t)LOOK_AHEAD)
            look_ahead(reader, plain + LOOK_AHEAD, applier.block);
    }
    for (; first < plain; first++)
        remember_packet(&applier, first);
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
        remember_packet(&applier, &held->plain);
    }
    end_run(&applier);
    return index;
}
