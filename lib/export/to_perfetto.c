/* Perfetto's protobuf: track events on one sequence, with interned names. */
#include "export/nested_events.h"
#include "export/protobuf_output.h"

enum { STATE_CLEARED = 1, NEEDS_STATE = 2, COUNTER_THREAD_TIME = 1 };

/* A uuid is one of these, and the id of a track or a process. */
enum role { OF_TRACK, OF_PROCESS, OF_CPU_CLOCK, ROLES };

/* Keys of `written`, after the roles of descriptors. */
enum { INTERNED_NAME = ROLES, INTERNED_CATEGORY };

struct writer {
    struct tt_output *out;
    struct tt_export_timeline *timeline;
    const struct tt_trace *trace;
    int64_t origin;        /* of the clock, which has no times below 0 */
    struct tt_map written; /* descriptors and strings, numbered from 1 as they are written */
    struct tt_arena scratch;
    TT_VECTOR(uint64_t) flows, ending_flows;
    tt_ids ancestors;
    bool ok;
};

static uint64_t uuid_of(enum role role, uint32_t id)
{
    return (uint64_t)id * ROLES + role + 1;
}

static bool is_first_use(struct writer *writer, uint64_t kind, uint32_t id)
{
    if (tt_map_get(&writer->written, (struct tt_key){kind, id}))
        return false;
    uint32_t number = (uint32_t)writer->written.entries.count + 1;
    writer->ok &= tt_map_put(&writer->written, (struct tt_key){kind, id}, number);
    return true;
}

static ProtobufCBinaryData text_of(const struct writer *writer, uint32_t string)
{
    return tt_protobuf_bytes(tt_trace_text(writer->trace, string));
}

static void write_packet(struct writer *writer, Pf__TracePacket *packet)
{
    Pf__Trace trace = PF__TRACE__INIT;
    TT_SET_FIELD(packet, trusted_packet_sequence_id, 1);
    trace.n_packet = 1;
    trace.packet = &packet;
    tt_write_message(writer->out, &trace.base);
}

static void write_descriptor(struct writer *writer, Pf__TrackDescriptor *descriptor, uint64_t uuid)
{
    Pf__TracePacket packet = PF__TRACE_PACKET__INIT;
    TT_SET_FIELD(descriptor, uuid, uuid);
    packet.track_descriptor = descriptor;
    write_packet(writer, &packet);
}

static void describe_process(struct writer *writer, uint32_t id)
{
    if (!is_first_use(writer, OF_PROCESS, id))
        return;
    Pf__ProcessDescriptor process = PF__PROCESS_DESCRIPTOR__INIT;
    TT_SET_FIELD(&process, pid, (int32_t)writer->timeline->ids.pids.items[id]);
    if (writer->trace->processes.items[id].name)
        TT_SET_FIELD(&process, process_name,
                     text_of(writer, writer->trace->processes.items[id].name));
    Pf__TrackDescriptor descriptor = PF__TRACK_DESCRIPTOR__INIT;
    descriptor.process = &process;
    write_descriptor(writer, &descriptor, uuid_of(OF_PROCESS, id));
}

/* The track that another is listed under, or 0. */
static uint32_t parent_of(const struct tt_trace *trace, uint32_t id)
{
    const struct tt_track *track = &trace->tracks.items[id];
    if (track->type == TT_TRACK_THREAD)
        return 0;
    const struct tt_track *parent = &trace->tracks.items[track->parent];
    bool is_group = parent->name && parent->type == TT_TRACK_ASYNC;
    return is_group ? track->parent : trace->threads.items[track->thread].track;
}

static void describe_track(struct writer *writer, uint32_t id)
{
    const struct tt_track *track = &writer->trace->tracks.items[id];
    const struct tt_export_ids *ids = &writer->timeline->ids;
    Pf__TrackDescriptor descriptor = PF__TRACK_DESCRIPTOR__INIT;
    Pf__ThreadDescriptor thread = PF__THREAD_DESCRIPTOR__INIT;
    Pf__CounterDescriptor counter = PF__COUNTER_DESCRIPTOR__INIT;
    uint32_t parent = parent_of(writer->trace, id);
    if (track->process)
        describe_process(writer, track->process);
    if (track->type == TT_TRACK_THREAD) {
        uint32_t name = writer->trace->threads.items[track->thread].name;
        TT_SET_FIELD(&thread, pid, (int32_t)ids->pids.items[track->process]);
        TT_SET_FIELD(&thread, tid, ids->tids.items[track->thread]);
        if (name)
            TT_SET_FIELD(&thread, thread_name, text_of(writer, name));
        descriptor.thread = &thread;
    } else if (parent) {
        TT_SET_FIELD(&descriptor, parent_uuid, uuid_of(OF_TRACK, parent));
    } else if (track->process) {
        TT_SET_FIELD(&descriptor, parent_uuid, uuid_of(OF_PROCESS, track->process));
    }
    if (track->name)
        TT_SET_FIELD(&descriptor, name, text_of(writer, track->name));
    if (track->type == TT_TRACK_COUNTER)
        descriptor.counter = &counter;
    write_descriptor(writer, &descriptor, uuid_of(OF_TRACK, id));
}

static void start_track(void *context)
{
    struct writer *writer = context;
    for (uint32_t id = writer->timeline->track;
         writer->ok && id && is_first_use(writer, OF_TRACK, id); id = parent_of(writer->trace, id))
        writer->ok &= TT_PUSH(&writer->ancestors, id);
    for (; writer->ancestors.count; writer->ancestors.count--)
        describe_track(writer, TT_LAST(&writer->ancestors));
}

/* The uuid of the counter that holds the current thread's CPU time. */
static uint64_t cpu_clock(struct writer *writer)
{
    uint32_t track = writer->timeline->track;
    if (is_first_use(writer, OF_CPU_CLOCK, track)) {
        Pf__CounterDescriptor counter = PF__COUNTER_DESCRIPTOR__INIT;
        TT_SET_FIELD(&counter, type, COUNTER_THREAD_TIME);
        Pf__TrackDescriptor descriptor = PF__TRACK_DESCRIPTOR__INIT;
        TT_SET_FIELD(&descriptor, parent_uuid, uuid_of(OF_TRACK, track));
        descriptor.counter = &counter;
        write_descriptor(writer, &descriptor, uuid_of(OF_CPU_CLOCK, track));
    }
    return uuid_of(OF_CPU_CLOCK, track);
}

/* Returns a string's id in the file. Its id in the trace can differ from run to run. */
static uint64_t intern(struct writer *writer, uint64_t kind, uint32_t id)
{
    bool is_new = is_first_use(writer, kind, id);
    uint64_t iid = tt_map_get(&writer->written, (struct tt_key){kind, id});
    if (!is_new)
        return iid;
    Pf__InternedString string = PF__INTERNED_STRING__INIT, *strings = &string;
    TT_SET_FIELD(&string, iid, iid);
    TT_SET_FIELD(&string, name, text_of(writer, id));
    Pf__InternedData data = PF__INTERNED_DATA__INIT;
    data.event_names = data.event_categories = &strings;
    data.n_event_names = kind == INTERNED_NAME;
    data.n_event_categories = kind == INTERNED_CATEGORY;
    Pf__TracePacket packet = PF__TRACE_PACKET__INIT;
    packet.interned_data = &data;
    write_packet(writer, &packet);
    return iid;
}

/* Adds the track and the CPU time, if there is one, to a copy of the event. */
static void write_track_event(struct writer *writer, Pf__TrackEvent event, int64_t ts,
                              int64_t cpu_ts)
{
    uint64_t clock = cpu_ts == TT_NONE ? 0 : cpu_clock(writer);
    event.n_extra_counter_track_uuids = event.n_extra_counter_values = clock != 0;
    event.extra_counter_track_uuids = &clock;
    event.extra_counter_values = &cpu_ts;
    TT_SET_FIELD(&event, track_uuid, uuid_of(OF_TRACK, writer->timeline->track));
    Pf__TracePacket packet = PF__TRACE_PACKET__INIT;
    TT_SET_FIELD(&packet, timestamp, (uint64_t)tt_subtract(ts, writer->origin));
    TT_SET_FIELD(&packet, sequence_flags, NEEDS_STATE);
    packet.track_event = &event;
    write_packet(writer, &packet);
}

static int64_t cpu_start_of(const struct writer *writer, const struct tt_export_event *event)
{
    const struct tt_detail *detail = &writer->trace->details.items[event->detail];
    bool is_whole = event->type == TT_SLICE && !event->is_clipped && detail->cpu_dur != TT_NONE;
    return is_whole ? detail->cpu_ts : TT_NONE;
}

static void attach_flows(struct writer *writer, Pf__TrackEvent *message, uint32_t first)
{
    const struct tt_flow *flows = writer->trace->flows.items;
    writer->flows.count = writer->ending_flows.count = 0;
    for (uint32_t id = tt_export_flow(writer->timeline, first); id;
         id = tt_export_flow(writer->timeline, flows[id].next))
        writer->ok &= flows[id].terminates ? TT_PUSH(&writer->ending_flows, flows[id].id)
                                           : TT_PUSH(&writer->flows, flows[id].id);
    message->n_flow_ids = writer->flows.count;
    message->flow_ids = writer->flows.items;
    message->n_terminating_flow_ids = writer->ending_flows.count;
    message->terminating_flow_ids = writer->ending_flows.items;
}

/* Only a legacy event can be a point of a flow and nothing else. */
static void write_standalone_flow(struct writer *writer, Pf__TrackEvent message, uint32_t flow)
{
    const struct tt_export_point *point = &writer->timeline->points.items[flow];
    Pf__LegacyEvent legacy = PF__LEGACY_EVENT__INIT;
    TT_SET_FIELD(&legacy, phase, (unsigned char)point->phase);
    TT_SET_FIELD(&legacy, unscoped_id, point->id);
    TT_SET_FIELD(&legacy, bind_to_enclosing, point->is_enclosed);
    message.legacy_event = &legacy;
    write_track_event(writer, message, writer->trace->flows.items[flow].ts, TT_NONE);
}

static void set_type(Pf__TrackEvent *message, const struct tt_export_event *event)
{
    if (event->type == TT_COUNTER) {
        TT_SET_FIELD(message, type, PF__TRACK_EVENT__TYPE__TYPE_COUNTER);
        TT_SET_FIELD(message, double_counter_value, event->value);
    } else {
        TT_SET_FIELD(message, type,
                     event->type == TT_SLICE ? PF__TRACK_EVENT__TYPE__TYPE_SLICE_BEGIN
                                             : PF__TRACK_EVENT__TYPE__TYPE_INSTANT);
    }
}

static void write_event(void *context, const struct tt_export_event *event)
{
    struct writer *writer = context;
    const struct tt_frame *frame = &writer->trace->frames.items[event->frame];
    const struct tt_detail *detail = &writer->trace->details.items[event->detail];
    Pf__TrackEvent message = PF__TRACK_EVENT__INIT;
    if (frame->name) {
        TT_SET_FIELD(&message, name_iid, intern(writer, INTERNED_NAME, frame->name));
    } else if (frame->type != TT_FRAME_EVENT) {
        TT_SET_FIELD(&message, name, tt_protobuf_bytes(tt_frame_name(writer->trace, event->frame)));
    }
    uint64_t category = frame->category ? intern(writer, INTERNED_CATEGORY, frame->category) : 0;
    if (category) {
        message.n_category_iids = 1;
        message.category_iids = &category;
    }
    tt_arena_reset(&writer->scratch);
    writer->ok &= tt_annotate_event(&message, writer->trace,
                                    tt_export_args(writer->timeline, event), &writer->scratch);
    if (event->type != TT_FLOW) {
        int64_t cpu_ts = cpu_start_of(writer, event);
        writer->timeline->losses.of[TT_LOSS_CPU_TIMES] +=
            detail->cpu_dur != TT_NONE && cpu_ts == TT_NONE;
        set_type(&message, event);
        attach_flows(writer, &message, detail->flows);
        write_track_event(writer, message, event->interval.start, cpu_ts);
    } else if (tt_export_flow(writer->timeline, detail->flows)) {
        write_standalone_flow(writer, message, detail->flows);
    }
}

static void write_end(void *context, const struct tt_export_event *slice)
{
    struct writer *writer = context;
    int64_t cpu_ts = cpu_start_of(writer, slice);
    if (cpu_ts != TT_NONE)
        cpu_ts = tt_add(cpu_ts, writer->trace->details.items[slice->detail].cpu_dur);
    Pf__TrackEvent message = PF__TRACK_EVENT__INIT;
    TT_SET_FIELD(&message, type, PF__TRACK_EVENT__TYPE__TYPE_SLICE_END);
    write_track_event(writer, message, slice->interval.end, cpu_ts);
}

bool tt_write_perfetto(struct tt_output *out, struct tt_export_timeline *timeline)
{
    static const struct tt_export_visitor visitor = {start_track, write_event, write_end};
    struct writer writer = {out, timeline, timeline->trace, .ok = true};
    if (timeline->trace->start != TT_NONE && timeline->trace->start < 0) {
        writer.origin = timeline->trace->start;
        timeline->losses.of[TT_LOSS_CLOCK] = 1;
    }
    Pf__TracePacket first = PF__TRACE_PACKET__INIT;
    TT_SET_FIELD(&first, sequence_flags, STATE_CLEARED);
    TT_SET_FIELD(&first, first_packet_on_sequence, true);
    write_packet(&writer, &first);
    bool ok = tt_export_timeline_visit(timeline, &visitor, &writer) && writer.ok;
    tt_map_release(&writer.written);
    tt_arena_release(&writer.scratch);
    free(writer.flows.items);
    free(writer.ending_flows.items);
    free(writer.ancestors.items);
    return ok;
}
