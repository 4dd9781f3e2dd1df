/* Counter values: events of their own, legacy events, and values attached to other events. */
#include <inttypes.h>

#include "read/perfetto/track_events.h"
#include "read/phase.h"

/* A value that came before its track's descriptor, which may yet say that it is a delta. */
struct pf_early_value {
    uint32_t track;
    double sum;
};

static double add_to_sum(struct pf_reader *reader, struct pf_incremental *state, uint32_t track,
                         double delta)
{
    uint32_t index = tt_id_map_get(&state->sum_indexes, track);
    if (!index) {
        index = (uint32_t)state->sums.count + 1;
        if (!tt_trace_allocated(reader->trace,
                                TT_PUSH(&state->sums, 0) &&
                                    tt_id_map_put(&state->sum_indexes, track, index)))
            return 0;
    }
    return state->sums.items[index - 1] += delta;
}

static double scaled(const struct pf_track *info, double value)
{
    return info->multiplier > 0 ? value * info->multiplier : value;
}

static double absolute_value(struct pf_reader *reader, struct pf_sequence *sequence, uint32_t track,
                             double written)
{
    const struct pf_track *info = pf_track_info(reader, track);
    return scaled(info, info->is_incremental ? add_to_sum(reader, &sequence->state, track, written)
                                             : written);
}

void pf_add_counter(struct pf_reader *reader, const struct pf_event *event, uint32_t track,
                    double value)
{
    if (event->sequence->recovery.salvaged && pf_track_info(reader, track)->is_incremental) {
        pf_warn_broken(reader, "a counter builds on values that were lost");
        return;
    }
    if (!pf_track_info(reader, track)->described) {
        struct pf_early_value early = {track,
                                       add_to_sum(reader, &event->sequence->state, track, value)};
        tt_trace_allocated(reader->trace, TT_PUSH(&reader->early_values, early));
    }
    value = absolute_value(reader, event->sequence, track, value);
    pf_track_info(reader, track)->has_values = true;
    pf_add_event(reader, track,
                 &(struct tt_event){.value = value, .frame = event->frame, .type = TT_COUNTER},
                 event->time);
}

/* Tracks are not sorted yet, so the early values of each are its first, in the same order. */
void pf_finish_counters(struct pf_reader *reader)
{
    struct tt_id_map next_indexes = {0}; /* by track */
    for (size_t i = 0; i < reader->early_values.count && !reader->trace->out_of_memory; i++) {
        struct pf_early_value early = reader->early_values.items[i];
        const struct pf_track *info = pf_track_info(reader, early.track);
        struct tt_event *events = reader->trace->tracks.items[early.track].events.items;
        uint32_t index = tt_id_map_get(&next_indexes, early.track);
        while (events[index].type != TT_COUNTER)
            index++;
        events[index].value = scaled(info, info->is_incremental ? early.sum : events[index].value);
        tt_trace_allocated(reader->trace, tt_id_map_put(&next_indexes, early.track, index + 1));
    }
    tt_id_map_release(&next_indexes);
}

void pf_add_legacy_counters(struct pf_reader *reader, const struct pf_event *event, uint32_t thread)
{
    struct tt_trace *trace = reader->trace;
    const struct tt_frame *frame = &trace->frames.items[event->frame];
    struct tt_counter_event counter = {reader->offset, frame->name, frame->category,
                                       .thread = thread};
    counter.process = trace->threads.items[counter.thread].process;
    if (tt_str_starts_with(tt_trace_text(trace, counter.name), TT_LOST_NAME))
        pf_warn_undefined(reader, event->sequence);
    if (event->legacy.has_id)
        counter.id = tt_trace_intern_format(trace, "0x%" PRIx64, event->legacy.id);
    size_t args_before = trace->args.count;
    for (uint32_t id = pf_event_annotations(reader, event); id; id = trace->args.items[id].next) {
        struct tt_event value;
        uint32_t track =
            tt_counter_value(reader->builder, &counter, &trace->args.items[id], &value);
        if (track)
            pf_add_event(reader, track, &value, event->time);
    }
    trace->args.count = args_before; /* nothing refers to them */
}

static int64_t nanoseconds(double value)
{
    return value > -9e18 && value < 9e18 ? (int64_t)value : TT_NONE;
}

/* Values pair by position with the event's own uuids or, if it has none, with the defaults. */
static void read_counter_values(struct pf_reader *reader, const struct pf_event *event,
                                bool doubles, int64_t *cpu_ts)
{
    struct pf_sequence *sequence = event->sequence;
    struct tt_str bytes = doubles ? event->message.double_counters : event->message.counters;
    const pf_uuids *defaults =
        doubles ? &sequence->state.double_counter_uuids : &sequence->state.counter_uuids;
    struct tt_wire_list values = tt_wire_list_of(bytes, doubles ? EVENT_EXTRA_DOUBLE_COUNTER_VALUES
                                                                : EVENT_EXTRA_COUNTER_VALUES);
    struct tt_wire_list uuids = tt_wire_list_of(event->message.counter_uuids,
                                                doubles ? EVENT_EXTRA_DOUBLE_COUNTER_TRACK_UUIDS
                                                        : EVENT_EXTRA_COUNTER_TRACK_UUIDS);
    bool has_own = false;
    uint64_t bits, uuid;
    for (size_t i = 0; tt_wire_list_next(&values, &bits); i++) {
        if (tt_wire_list_next(&uuids, &uuid))
            has_own = true;
        else if (!has_own && i < defaults->count)
            uuid = defaults->items[i];
        else
            return;
        uint32_t track = pf_uuid_track(reader, sequence->machine, uuid);
        double value = doubles ? tt_wire_double(bits) : (double)(int64_t)bits;
        bool is_thread_time = pf_track_info(reader, track)->is_thread_time;
        if (is_thread_time && reader->builder->needs.cpu_time)
            *cpu_ts = nanoseconds(absolute_value(reader, sequence, track, value));
        else if (!is_thread_time && reader->builder->needs.attached_counters)
            pf_add_counter(reader, event, track, value);
    }
}

int64_t pf_read_attached_counters(struct pf_reader *reader, const struct pf_event *event)
{
    struct pf_incremental *state = &event->sequence->state;
    int64_t us = event->message.thread_absolute_us;
    if (event->message.thread_delta_us != TT_NONE && state->has_reference)
        us = state->legacy_thread_us =
            tt_add(state->legacy_thread_us, event->message.thread_delta_us);
    int64_t cpu_ts = us == TT_NONE ? TT_NONE : tt_multiply(us, 1000);
    if (event->message.counters.len)
        read_counter_values(reader, event, false, &cpu_ts);
    if (event->message.double_counters.len)
        read_counter_values(reader, event, true, &cpu_ts);
    return reader->builder->needs.cpu_time ? cpu_ts : TT_NONE;
}
