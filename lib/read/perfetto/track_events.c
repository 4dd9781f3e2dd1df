#include "read/perfetto/track_events.h"

#include "perfetto.pb-c.h"
#include "read/perfetto/owner_names.h"
#include "read/phase.h"

/* The track that an event names, itself or through its sequence's defaults, or 0. */
static uint32_t named_track(struct pf_reader *reader, const struct pf_event *event)
{
    if (!event->message.has_track_uuid)
        return event->sequence->state.default_track;
    uint64_t uuid = event->message.track_uuid;
    return uuid ? pf_uuid_track(reader, event->sequence->machine, uuid) : 0;
}

/* The thread that wrote an event, or 0 if that is not known. */
static uint32_t thread_of(struct pf_reader *reader, const struct pf_event *event)
{
    const struct tt_legacy_event *legacy = &event->legacy;
    uint32_t thread = pf_sequence_thread(reader, event->sequence);
    if (legacy->pid == TT_NONE && legacy->tid == TT_NONE)
        return thread;
    const struct tt_trace *trace = reader->trace;
    int64_t pid = legacy->pid != TT_NONE
                      ? legacy->pid
                      : trace->processes.items[trace->threads.items[thread].process].pid;
    return pf_thread(reader, event->sequence, pid, legacy->tid != TT_NONE ? legacy->tid : pid);
}

static uint32_t thread_track(struct pf_reader *reader, const struct pf_event *event)
{
    uint32_t track = named_track(reader, event);
    if (track)
        return track;
    bool is_global = event->message.has_track_uuid && event->message.type && !event->legacy.phase;
    uint32_t thread = is_global ? 0 : thread_of(reader, event);
    if (thread)
        return reader->trace->threads.items[thread].track;
    struct tt_track_key key = {.space = TT_KEY_UUID, .scope = event->sequence->machine};
    return tt_builder_track(reader->builder, key, (struct tt_track){0});
}

static uint32_t async_track(struct pf_reader *reader, const struct pf_event *event,
                            enum tt_placement placement)
{
    struct tt_trace *trace = reader->trace;
    const struct tt_legacy_event *legacy = &event->legacy;
    struct tt_frame frame = trace->frames.items[event->frame];
    uint32_t scope = placement == TT_PLACE_BY_NAME_AND_ID ? frame.name : frame.category;
    if (legacy->id_scope.len)
        scope = tt_trace_intern_format(trace, TT_NAME_PART ":%.*s",
                                       tt_trace_text(trace, frame.category).ptr,
                                       TT_STR_ARGS(legacy->id_scope));
    uint32_t thread = thread_of(reader, event), process = trace->threads.items[thread].process;
    struct tt_track_key key = {TT_KEY_ASYNC_NUMBER, legacy->id_is_local ? process : 0, scope,
                               legacy->id};
    return tt_async_track(reader->builder, key, 0, frame.category, thread);
}

/* V8 has no async phases under Perfetto, so Node's JavaScript writes typed begins and ends on the
 * thread, with the id that pairs them. */
static bool is_node_async_event(const struct pf_reader *reader, const struct pf_event *event)
{
    return event->legacy.has_id && !event->legacy.phase &&
           tt_ids_are_per_thread(reader->builder,
                                 reader->trace->frames.items[event->frame].category);
}

/* A callback does run on the thread. It has the id of its resource, and ends have no name. */
static uint32_t node_async_track(struct pf_reader *reader, const struct pf_event *event)
{
    uint32_t track = async_track(reader, event, TT_PLACE_BY_CATEGORY_AND_ID);
    uint32_t *open = &pf_track_info(reader, track)->open_callbacks;
    if (event->message.type == PF__TRACK_EVENT__TYPE__TYPE_SLICE_END && *open)
        --*open;
    else if (event->message.type == PF__TRACK_EVENT__TYPE__TYPE_SLICE_BEGIN &&
             tt_str_ends_with(tt_frame_name(reader->trace, event->frame), "_CALLBACK"))
        ++*open;
    else
        return track;
    return thread_track(reader, event);
}

static uint32_t choose_track(struct pf_reader *reader, const struct pf_event *event,
                             enum tt_placement placement)
{
    if (placement == TT_PLACE_BY_CATEGORY_AND_ID || placement == TT_PLACE_BY_NAME_AND_ID)
        return async_track(reader, event, placement);
    if (placement == TT_PLACE_BY_SCOPE && event->legacy.instant_scope == SCOPE_GLOBAL)
        return tt_builder_instant_track(reader->builder, 0);
    if (placement == TT_PLACE_BY_SCOPE && event->legacy.instant_scope == SCOPE_PROCESS) {
        uint32_t thread = thread_of(reader, event);
        return tt_builder_instant_track(reader->builder,
                                        reader->trace->threads.items[thread].process);
    }
    return is_node_async_event(reader, event) ? node_async_track(reader, event)
                                              : thread_track(reader, event);
}

static struct tt_phase phase_of(const struct pf_event *event)
{
    if (event->legacy.phase)
        return tt_phase_of(event->legacy.phase);
    switch (event->message.type) {
    case PF__TRACK_EVENT__TYPE__TYPE_SLICE_BEGIN:
        return (struct tt_phase){TT_PLACE_ON_THREAD, TT_BEGIN};
    case PF__TRACK_EVENT__TYPE__TYPE_SLICE_END:
        return (struct tt_phase){TT_PLACE_ON_THREAD, TT_END};
    case PF__TRACK_EVENT__TYPE__TYPE_INSTANT:
        return (struct tt_phase){TT_PLACE_ON_THREAD, TT_INSTANT};
    case PF__TRACK_EVENT__TYPE__TYPE_COUNTER:
        return (struct tt_phase){TT_PLACE_ON_THREAD, TT_COUNTER};
    default:
        return (struct tt_phase){.placement = TT_PLACE_NOWHERE};
    }
}

static uint32_t add_flow(struct pf_reader *reader, const struct pf_event *event, uint32_t next,
                         uint64_t id, bool terminates)
{
    return TT_TRACE_ADD(reader->trace, flows,
                        (struct tt_flow){event->time.ns, id, next, terminates});
}

static uint32_t read_flows(struct pf_reader *reader, const struct pf_event *event,
                           enum tt_event_type type)
{
    /* The old fields count only where the new ones are absent. */
    static const uint64_t tags[2][2] = {
        {EVENT_FLOW_IDS, EVENT_FLOW_IDS_OLD},
        {EVENT_TERMINATING_FLOW_IDS, EVENT_TERMINATING_FLOW_IDS_OLD}};
    const struct tt_legacy_event *legacy = &event->legacy;
    uint32_t first = 0;
    if (type == TT_FLOW && legacy->has_id)
        first = add_flow(reader, event, first, legacy->id, legacy->phase == 'f');
    if (legacy->flow_direction != FLOW_NONE)
        first = add_flow(reader, event, first, legacy->bind_id, legacy->flow_direction == FLOW_IN);
    for (int terminates = 1; terminates >= 0; terminates--) {
        uint32_t before = first;
        struct tt_str bytes = terminates ? event->message.terminating_flows : event->message.flows;
        for (int age = 0; bytes.len && age < 2 && first == before; age++) {
            struct tt_wire_list ids = tt_wire_list_of(bytes, tags[terminates][age]);
            for (uint64_t id; tt_wire_list_next(&ids, &id);)
                first = add_flow(reader, event, first, id, terminates);
        }
    }
    return first;
}

static void add_timeline_event(struct pf_reader *reader, struct pf_event *event,
                               struct tt_phase phase, int64_t cpu_ts)
{
    struct tt_builder *builder = reader->builder;
    const struct tt_legacy_event *legacy = &event->legacy;
    struct tt_detail detail = {.cpu_ts = phase.placement == TT_PLACE_ON_THREAD ? cpu_ts : TT_NONE,
                               .cpu_dur = TT_NONE};
    if (tt_builder_needs_args(builder, event->frame))
        detail.args = pf_event_args(reader, event);
    if (tt_builder_needs_flows(builder, event->frame))
        detail.flows = read_flows(reader, event, phase.type);
    if (builder->needs.cpu_time && phase.type == TT_SLICE && legacy->thread_duration_us >= 0)
        detail.cpu_dur = tt_multiply(legacy->thread_duration_us, 1000);

    bool is_open = tt_is_left_open(builder, phase, legacy->duration_us);
    struct tt_event added = {
        .dur = phase.type == TT_SLICE && !is_open ? tt_multiply(legacy->duration_us, 1000) : 0,
        .frame = event->frame,
        .detail = tt_builder_detail(builder, detail),
        .type = (uint8_t)phase.type,
        .unfinished = is_open,
    };
    pf_add_event(reader, event->track, &added, event->time);
    if (phase.type == TT_BEGIN)
        pf_remember_begin(reader, event->sequence, event->track);
    struct tt_str annotations = event->message.annotations;
    if (phase.type != TT_END && annotations.len &&
        (event->sequence->state.sample_id_iid || tt_v8_find_sample_id(annotations)))
        pf_collect_sample_id(reader, event->sequence, event->track, event->time.ns, annotations);
}

static void handle_metadata(struct pf_reader *reader, const struct pf_event *event)
{
    struct tt_trace *trace = reader->trace;
    struct tt_wire wire = tt_wire_of(event->message.annotations);
    struct tt_annotation first;
    uint32_t thread = thread_of(reader, event);
    if (thread && pf_next_annotation(&wire, EVENT_DEBUG_ANNOTATIONS, &first) &&
        first.value.tag == ANNOTATION_STRING_VALUE)
        pf_name_by_metadata(reader, thread, tt_frame_name(trace, event->frame),
                            tt_field_bytes(&first.value));
}

static void handle_timed_event(struct pf_reader *reader, struct pf_event *event,
                               struct tt_phase phase)
{
    struct tt_builder *builder = reader->builder;
    struct pf_recovery *recovery = &event->sequence->recovery;
    if (!event->time.pending_clock)
        recovery->last_ts = TT_MAX(recovery->last_ts, event->time.ns);
    else if (event->time.pending_clock != recovery->last_pending.pending_clock ||
             event->time.ns > recovery->last_pending.ns)
        recovery->last_pending = event->time;
    tt_note(&reader->trace->warnings, TT_NOTE_SALVAGED, recovery->salvaged);
    bool wants_counters = builder->needs.cpu_time || builder->needs.attached_counters;
    int64_t cpu_ts = wants_counters ? pf_read_attached_counters(reader, event) : TT_NONE;

    if (event->legacy.phase == 'P' ||
        (phase.type == TT_INSTANT && tt_builder_is_profile_part(builder, event->frame))) {
        event->track = thread_track(reader, event);
        pf_collect_profile_part(reader, event);
    } else if (event->legacy.phase == 'C') {
        pf_add_legacy_counters(reader, event, thread_of(reader, event));
    } else if (phase.placement == TT_PLACE_NOWHERE) {
        tt_note(&reader->trace->warnings, TT_NOTE_NOT_READ, 1);
    } else if (phase.type == TT_FLOW && !builder->needs.flows && !event->time.pending_clock) {
        tt_builder_pass_time(builder, event->time.ns, event->time.ns);
    } else if (phase.type == TT_SLICE && event->legacy.duration_us < 0 &&
               !tt_is_left_open(builder, phase, event->legacy.duration_us)) {
        pf_warn_broken(reader, "a complete event's duration is missing or negative");
    } else if (phase.type == TT_COUNTER) {
        pf_add_counter(reader, event, thread_track(reader, event), event->message.counter_value);
    } else {
        event->track = choose_track(reader, event, phase.placement);
        add_timeline_event(reader, event, phase, cpu_ts);
    }
}

void pf_handle_track_event(struct pf_reader *reader, struct pf_sequence *sequence,
                           struct tt_str bytes, struct pf_time time)
{
    struct pf_event event;
    event.sequence = sequence;
    if (!tt_track_event_decode(&event.message, bytes) ||
        !tt_legacy_event_decode(&event.legacy, event.message.legacy)) {
        pf_warn_broken(reader, "a track event is not valid protobuf");
        return;
    }
    struct tt_phase phase = phase_of(&event);
    event.time = pf_event_time(reader, sequence, &event.message, time);
    event.frame = pf_event_frame(reader, &event, phase.type == TT_END);
    if (event.legacy.phase == 'M')
        handle_metadata(reader, &event);
    else if (event.time.ns == TT_NONE)
        pf_warn_broken(reader, "a track event has no time");
    else
        handle_timed_event(reader, &event, phase);
}
