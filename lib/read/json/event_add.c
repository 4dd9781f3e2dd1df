#include <inttypes.h>

#include "base/hash.h"
#include "read/json/json_events.h"
#include "read/json_args.h"
#include "read/phase.h"

static bool same_id(struct tt_os_id a, struct tt_os_id b)
{
    return a.number == b.number && a.label == b.label;
}

uint32_t tt_json_event_thread(struct tt_json_events *events, const struct tt_json_event *event)
{
    bool has_tid = event->tid.number != TT_NONE || event->tid.label;
    struct tt_os_id tid = has_tid ? event->tid : event->pid;
    if (!events->last_thread || !same_id(tid, events->last_tid) ||
        !same_id(event->pid, events->last_pid)) {
        uint32_t process = tt_builder_process(events->builder, event->pid);
        events->last_thread = tt_builder_thread(events->builder, process, tid);
        events->last_pid = event->pid;
        events->last_tid = tid;
    }
    return events->last_thread;
}

static struct tt_str args_text(const struct tt_json_events *events,
                               const struct tt_json_event *event)
{
    return tt_json_span(events->json, event->args_from, event->args_to);
}

/* Arguments that are no object go under the key "value". */
static uint32_t parse_args(struct tt_json_events *events, const struct tt_json_event *event)
{
    struct tt_trace *trace = events->builder->trace;
    if (event->args_from == event->args_to)
        return 0;
    struct tt_json json = tt_json_from_memory(args_text(events, event));
    json.lenient = events->json->lenient;
    struct tt_arg args = tt_json_parse_arg(&json, trace, 0);
    if (json.status != TT_JSON_OK)
        tt_warn(&trace->warnings, TT_WARN_BROKEN_ARGS, 1, "%s: byte %" PRId64 ": %s",
                events->builder->path, event->args_from + tt_json_offset(&json), json.problem);
    events->json->repaired |= json.repaired;
    tt_json_finish(&json, trace);

    struct tt_arg_list list = {.first = args.type == TT_ARG_OBJECT ? args.first : 0};
    if (args.type != TT_ARG_OBJECT && args.type != TT_ARG_NULL) {
        args.key = tt_trace_intern(trace, tt_str_of("value"));
        tt_args_append(trace, &list, args);
    }
    return list.first;
}

/* Chrome writes numeric ids as hexadecimal strings. */
static uint64_t id_as_number(const struct tt_trace *trace, struct tt_json_id id)
{
    if (!id.is_text)
        return id.value;
    struct tt_str text = tt_trace_text(trace, (uint32_t)id.value);
    uint64_t number;
    bool hex = tt_parse_hex(tt_str_after(text, tt_str_starts_with(text, "0x") ? 2 : 0), &number);
    return hex ? number : tt_digest(text);
}

static uint32_t flow_of(struct tt_trace *trace, const struct tt_json_event *event,
                        bool stands_alone)
{
    struct tt_json_id id = stands_alone ? event->id : event->bind_id;
    if (!id.present || (!stands_alone && !event->flow_in && !event->flow_out))
        return 0;
    bool terminates = stands_alone ? event->phase == 'f' : !event->flow_out;
    return TT_TRACE_ADD(
        trace, flows,
        (struct tt_flow){event->ts, id_as_number(trace, id), .terminates = terminates});
}

static uint32_t detail_of(struct tt_json_events *events, const struct tt_json_event *event,
                          struct tt_phase phase, uint32_t frame)
{
    struct tt_builder *builder = events->builder;
    struct tt_detail detail = {.cpu_ts = TT_NONE, .cpu_dur = TT_NONE};
    if (tt_builder_keeps(builder, frame, TT_KEEP_CPU_READING) && event->tts != TT_NONE) {
        struct tt_cpu_reading reading = {event->ts, event->tts,
                                         tt_json_event_thread(events, event)};
        tt_trace_allocated(builder->trace, TT_PUSH(&builder->trace->cpu_readings, reading));
    }
    if (tt_builder_needs_args(builder, frame))
        detail.args = parse_args(events, event);
    if (tt_builder_needs_flows(builder, frame))
        detail.flows = flow_of(builder->trace, event, phase.type == TT_FLOW);
    /* The ends of an async slice may be stamped by different threads' clocks. */
    if (builder->needs.cpu_time && phase.placement == TT_PLACE_ON_THREAD) {
        detail.cpu_ts = event->tts;
        detail.cpu_dur = phase.type == TT_SLICE && event->tdur >= 0 ? event->tdur : TT_NONE;
    }
    return tt_builder_detail(builder, detail);
}

static uint32_t track_of(struct tt_json_events *events, const struct tt_json_event *event,
                         enum tt_placement placement)
{
    struct tt_builder *builder = events->builder;
    uint32_t thread = tt_json_event_thread(events, event);
    const struct tt_thread *record = &builder->trace->threads.items[thread];
    bool is_wide = placement == TT_PLACE_BY_SCOPE && (event->scope == 'g' || event->scope == 'p');
    if (placement == TT_PLACE_ON_THREAD || (placement == TT_PLACE_BY_SCOPE && !is_wide))
        return record->track;
    if (is_wide)
        return tt_builder_instant_track(builder, event->scope == 'p' ? record->process : 0);

    struct tt_track_key key = {
        .space = event->id.is_text ? TT_KEY_ASYNC_TEXT : TT_KEY_ASYNC_NUMBER,
        .process = event->id.local ? record->process : 0,
        .scope = placement == TT_PLACE_BY_NAME_AND_ID ? event->name : event->category,
        .id = event->id.value,
    };
    return tt_async_track(builder, key, event->name, event->category, thread);
}

/* Rounding `ts` and `dur` apart, as Perfetto does, can put a child's end past its parent's. */
static int64_t duration_of(const struct tt_builder *builder, const struct tt_json_event *event)
{
    if (!builder->salvage || !event->excess_ps || !event->dur)
        return event->dur;
    return tt_add(event->dur, (event->excess_ps >= 500) - (event->excess_ps < -500));
}

static void add_timeline_event(struct tt_json_events *events, const struct tt_json_event *event,
                               struct tt_phase phase)
{
    struct tt_builder *builder = events->builder;
    if (phase.type == TT_FLOW && !builder->needs.flows) {
        tt_builder_pass_time(builder, event->ts, event->ts);
        return;
    }
    bool is_open = tt_is_left_open(builder, phase, event->dur);
    if (phase.type == TT_SLICE && event->dur < 0 && !is_open) {
        tt_builder_warn_broken(builder, event->offset,
                               "\"dur\" is missing, negative or not a number");
        return;
    }
    uint32_t track = track_of(events, event, phase.placement);
    uint32_t frame = tt_builder_event_frame(builder, event->name, event->category);
    tt_builder_add(builder, track,
                   &(struct tt_event){
                       .ts = event->ts,
                       .dur = phase.type == TT_SLICE && !is_open ? duration_of(builder, event) : 0,
                       .frame = frame,
                       .detail = detail_of(events, event, phase, frame),
                       .type = (uint8_t)phase.type,
                       .unfinished = is_open,
                   });
    if (event->sample_id && phase.type != TT_END &&
        builder->trace->tracks.items[track].type == TT_TRACK_THREAD)
        tt_v8_collect_sample_id(&events->profiles, track, event->ts, event->sample_id);
}

static void add_metadata(struct tt_json_events *events, const struct tt_json_event *event)
{
    struct tt_trace *trace = events->builder->trace;
    struct tt_str name = tt_trace_text(trace, event->name);
    bool names_thread = tt_str_is(name, "thread_name");
    if (!names_thread && !tt_str_is(name, "process_name"))
        return;
    const struct tt_arg *arg = tt_args_find(trace, parse_args(events, event), tt_str_of("name"));
    if (!arg || arg->type != TT_ARG_STRING)
        return;
    uint32_t text = arg->string;
    if (names_thread) {
        uint32_t thread = tt_json_event_thread(events, event);
        trace->threads.items[thread].name = text;
    } else {
        uint32_t process = tt_builder_process(events->builder, event->pid);
        trace->processes.items[process].name = text;
    }
}

static uint32_t id_as_text(struct tt_trace *trace, struct tt_json_id id)
{
    return id.present && !id.is_text ? tt_trace_intern_format(trace, "%" PRIu64, id.value)
                                     : (uint32_t)id.value;
}

static void add_counters(struct tt_json_events *events, const struct tt_json_event *event)
{
    struct tt_builder *builder = events->builder;
    struct tt_trace *trace = builder->trace;
    struct tt_counter_event counter = {event->offset, event->name, event->category,
                                       id_as_text(trace, event->id),
                                       tt_builder_process(builder, event->pid)};
    if (tt_ids_are_per_thread(builder, event->category))
        counter.thread = tt_json_event_thread(events, event);
    size_t args_before = trace->args.count;
    for (uint32_t id = parse_args(events, event); id; id = trace->args.items[id].next) {
        struct tt_event value;
        uint32_t track = tt_counter_value(builder, &counter, &trace->args.items[id], &value);
        value.ts = event->ts;
        if (track)
            tt_builder_add(builder, track, &value);
    }
    trace->args.count = args_before; /* nothing refers to them */
}

static void add_profile_part(struct tt_json_events *events, const struct tt_json_event *event,
                             enum tt_v8_part part)
{
    const struct tt_trace *trace = events->builder->trace;
    uint32_t thread = tt_json_event_thread(events, event);
    const struct tt_thread *record = &trace->threads.items[thread];
    struct tt_v8_event source_event = {part, event->ts, record->process, record->track,
                                       id_as_number(trace, event->id)};
    tt_v8_collect(&events->profiles, &source_event, args_text(events, event));
}

static bool is_profile_instant(struct tt_builder *builder, const struct tt_json_event *event)
{
    return tt_phase_of(event->phase).type == TT_INSTANT &&
           tt_builder_is_profile_part(
               builder, tt_builder_event_frame(builder, event->name, event->category));
}

void tt_json_event_add(struct tt_json_events *events, const struct tt_json_event *event)
{
    struct tt_builder *builder = events->builder;
    struct tt_phase phase = tt_phase_of(event->phase);
    enum tt_v8_part part = tt_v8_part_of(tt_trace_text(builder->trace, event->name));
    events->count += event->phase != 0;
    if (!event->has_members) /* JAX ends its list with an empty object */
        return;
    if (event->phase == 'M')
        add_metadata(events, event);
    else if (!event->phase)
        tt_builder_warn_broken(builder, event->offset, "\"ph\" is missing");
    else if (event->ts == TT_NONE)
        tt_builder_warn_broken(builder, event->offset,
                               "\"ts\" is missing, too large or not a number");
    else if (event->phase == 'C')
        add_counters(events, event);
    else if (part != TT_V8_NO_PART && (event->phase == 'P' || is_profile_instant(builder, event)))
        add_profile_part(events, event, part);
    else if (event->phase == 'P')
        tt_json_sample_add(events, event);
    else if (phase.placement == TT_PLACE_NOWHERE)
        tt_note(&builder->trace->warnings, TT_NOTE_NOT_READ, 1);
    else
        add_timeline_event(events, event, phase);

    if (part == TT_V8_WHOLE && event->phase != 'P' && event->ts != TT_NONE)
        add_profile_part(events, event, part);
}
