/* The half of the fast path that applies a sequence's state. See plain_packet.h. */
#include "read/perfetto/fast/plain_packet.h"
#include "read/perfetto/salvage.h"
#include "read/perfetto/track_events.h"

enum { LOOK_AHEAD = 16 }; /* packets */

struct applier {
    struct pf_reader *reader;
    struct pf_sequence *sequence;
    struct tt_input *in;
    int64_t wrapper_offset;
    struct pf_recent other_clock; /* the last that was not the default one */
    uint32_t wanted_traits;       /* an event with any of these is decoded in full */
};

static bool is_healthy(const struct pf_sequence *sequence)
{
    return sequence && sequence->clears && sequence->state.default_clock &&
           sequence->state.default_track && !sequence->recovery.lost &&
           !sequence->recovery.held.count;
}

static bool enter_sequence(struct applier *applier, uint32_t id)
{
    struct pf_sequence *sequence = pf_find_sequence(applier->reader, 0, id);
    if (!is_healthy(sequence))
        return false;
    uint64_t iid = sequence->state.sample_id_iid;
    applier->sequence = sequence;
    applier->other_clock = (struct pf_recent){0};
    const struct tt_needs *needs = &applier->reader->builder->needs;
    bool needs_details = needs->args || needs->flows || needs->cpu_time || needs->attached_counters;
    applier->wanted_traits = PF_MAY_NAME_SAMPLE | (iid ? pf_annotation_bit(iid) : 0) |
                             (needs_details ? PF_HAS_DETAILS : 0);
    return true;
}

static inline uint32_t inline_name(const struct applier *applier,
                                   const struct pf_plain_packet *plain)
{
    return tt_trace_intern_preparsed(applier->reader->trace,
                                     &applier->in->preparsed->texts[plain->name]);
}

/* False if the event must be decoded in full. */
static inline bool find_frame(const struct applier *applier, const struct pf_plain_packet *plain,
                              uint32_t *frame)
{
    struct tt_builder *builder = applier->reader->builder;
    if (plain->traits & applier->wanted_traits)
        return false;
    if (!plain->categories && !plain->name)
        return true;
    const struct pf_recent *categories = pf_recent_categories(applier->sequence, plain->categories);
    uint32_t name;
    if (!plain->categories || categories->key != plain->categories)
        return false;
    if (plain->traits & PF_NAME_IS_INLINE || !plain->name)
        name = inline_name(applier, plain);
    else if (!pf_lookup(applier->sequence, PF_NAMES, plain->name, &name))
        return false;
    *frame = tt_builder_event_frame(builder, name, categories->id);
    return !(plain->traits & PF_HAS_DETAILS) ||
           (!tt_builder_needs_flows(builder, *frame) && !tt_builder_needs_args(builder, *frame) &&
            !tt_builder_keeps(builder, *frame, TT_KEEP_PROFILE));
}

static inline bool find_time(struct applier *applier, const struct pf_plain_packet *plain,
                             int64_t *ts)
{
    struct tt_clocks *clocks = &applier->reader->clocks;
    struct pf_recent *other = &applier->other_clock;
    if (plain->clock_id && plain->clock_id != other->key)
        *other = (struct pf_recent){plain->clock_id,
                                    tt_clocks_find(clocks, 0, plain->sequence_id, plain->clock_id)};
    uint32_t index = plain->clock_id ? other->id : applier->sequence->state.default_clock;
    struct tt_clock *clock = &clocks->clocks.items[index];
    if (!index || clock->snapshots != clocks->snapshots) /* it may have no route yet */
        return false;
    *ts = tt_clock_advance(clock, plain->timestamp);
    return tt_clocks_convert(clocks, index, ts);
}

static inline void add_event(const struct applier *applier, const struct pf_plain_packet *plain,
                             uint32_t frame, int64_t ts)
{
    struct pf_reader *reader = applier->reader;
    struct pf_sequence *sequence = applier->sequence;
    uint32_t track = plain->track_uuid ? pf_uuid_track(reader, sequence->machine, plain->track_uuid)
                                       : sequence->state.default_track;
    pf_add_event(reader, track, &(struct tt_event){.frame = frame, .type = plain->header.kind},
                 (struct pf_time){ts, 0});
    if (plain->header.kind == TT_BEGIN)
        pf_remember_begin(reader, sequence, track);
    sequence->recovery.last_ts = TT_MAX(sequence->recovery.last_ts, ts);
    if (sequence->recovery.salvaged)
        tt_note(&reader->trace->warnings, TT_NOTE_SALVAGED, 1);
}

static void apply_whole_event(const struct applier *applier, const struct pf_plain_packet *plain,
                              int64_t ts)
{
    const struct tt_input *in = applier->in;
    const char *payload_end = in->at + plain->header.length - plain->after_payload;
    applier->reader->offset =
        applier->wrapper_offset == TT_NONE ? tt_input_offset(in, in->at) : applier->wrapper_offset;
    pf_handle_track_event(applier->reader, applier->sequence,
                          (struct tt_str){payload_end - plain->payload_size, plain->payload_size},
                          (struct pf_time){ts, 0});
}

/* False, having changed nothing, if the packet is one for the general path after all. */
static inline bool apply_packet(struct applier *applier, const struct pf_plain_packet *plain)
{
    uint32_t frame = 0;
    int64_t ts;
    if (!applier->sequence || applier->sequence->id != plain->sequence_id)
        if (!enter_sequence(applier, plain->sequence_id))
            return false;
    if (!find_time(applier, plain, &ts))
        return false;
    if (plain->header.kind == PF_PLAIN_DESCRIPTOR)
        pf_describe_plain_track(applier->reader, applier->sequence, plain->track_uuid,
                                plain->parent_uuid, inline_name(applier, plain));
    else if (find_frame(applier, plain, &frame))
        add_event(applier, plain, frame, ts);
    else
        apply_whole_event(applier, plain, ts);
    pf_remember_packet(applier->reader, &applier->sequence->recovery,
                       pf_fingerprint(plain->timestamp, plain->payload_size));
    return true;
}

/* Neither a new track's slot in the map, nor a packet that another thread read and did not
 * preparse, is in this processor's cache. */
TT_INLINE void look_ahead(const struct pf_reader *reader, const struct pf_plain_packet *coming,
                          const char *block)
{
    if (coming->header.kind == PF_PLAIN_DESCRIPTOR)
        tt_builder_expect_track(
            reader->builder, (struct tt_track_key){.space = TT_KEY_UUID, .id = coming->track_uuid});
    __builtin_prefetch(coming + LOOK_AHEAD);
    __builtin_prefetch(block + coming->header.at + coming->header.length);
}

void pf_apply_preparsed(void *context, struct tt_input *in, int64_t wrapper_offset)
{
    const struct pf_plain_packet *plain = (const void *)tt_input_preparsed(in, in->at);
    if (!plain)
        return;
    struct applier applier = {.reader = context, .in = in, .wrapper_offset = wrapper_offset};
    const struct pf_plain_packet *end = (const void *)in->preparsed->end;
    const char *block = in->at - plain->header.at;
    for (; plain < end && block + plain->header.at == in->at && apply_packet(&applier, plain);
         plain++) {
        in->at += plain->header.length;
        if (end - plain > 2 * (ptrdiff_t)LOOK_AHEAD)
            look_ahead(applier.reader, plain + LOOK_AHEAD, block);
    }
    in->preparsed->next = &plain->header;
}
