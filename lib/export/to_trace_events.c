/* Trace Event JSON, with one event to a line. */
#include <inttypes.h>
#include <stdio.h>

#include "export/nested_events.h"
#include "export/v8_profile.h"
#include "render/args_to_json.h"
#include "render/units.h"
#include "json/writer.h"

struct writer {
    struct tt_json_writer json;
    struct tt_export_timeline *timeline;
    const struct tt_trace *trace;
    const struct tt_track *track;
    int64_t open_since; /* the start of its innermost slice that stays open, or TT_NONE */
    struct tt_escape_cache strings;
    bool *named_processes, *named_threads;
    bool out_of_memory;
};

TT_INLINE void put_micros(struct writer *writer, const char *key, int64_t ns)
{
    tt_write_scaled(tt_json_put(&writer->json, key), ns, TT_MICROSECOND_DECIMALS);
}

static void put_id(struct writer *writer, const char *key, uint64_t id)
{
    struct tt_digits digits;
    snprintf(digits.text, sizeof digits.text, "0x%" PRIx64, id);
    tt_json_put_string(&writer->json, key, tt_str_of(digits.text));
}

static void open_event(struct writer *writer, char phase, struct tt_str name,
                       struct tt_str category, int64_t ts)
{
    struct tt_json_writer *json = &writer->json;
    const struct tt_export_ids *ids = &writer->timeline->ids;
    tt_json_newline(json);
    tt_json_open(json, NULL, '{');
    tt_json_put_string(json, "ph", (struct tt_str){&phase, 1});
    tt_json_put_string(json, "name", name);
    tt_json_put_string(json, "cat", category);
    tt_json_put_integer(json, "pid", ids->pids.items[writer->track->process]);
    tt_json_put_integer(json, "tid", ids->tids.items[writer->track->thread]);
    put_micros(writer, "ts", ts);
}

static struct tt_str category_of(const struct writer *writer, const struct tt_export_event *event)
{
    return tt_trace_text(writer->trace, writer->trace->frames.items[event->frame].category);
}

static void open_named(struct writer *writer, char phase, const struct tt_export_event *event,
                       int64_t ts)
{
    open_event(writer, phase, tt_export_name(writer->trace, event->frame),
               category_of(writer, event), ts);
    if (phase == 'b' || phase == 'e' || phase == 'n') {
        tt_json_open(&writer->json, "id2", '{');
        put_id(writer, "local", writer->timeline->track);
        tt_json_close(&writer->json, '}');
    }
}

static void close_event(struct writer *writer, uint32_t args)
{
    tt_write_json_args(tt_json_put(&writer->json, "args"), &writer->strings, args);
    tt_json_close(&writer->json, '}');
}

static void close_args_and_event(struct writer *writer)
{
    tt_json_close(&writer->json, '}');
    tt_json_close(&writer->json, '}');
}

static void write_name_once(struct writer *writer, const char *kind, uint32_t name, bool *is_named)
{
    if (*is_named || !name)
        return;
    *is_named = true;
    open_event(writer, 'M', tt_str_of(kind), tt_str_of("__metadata"), 0);
    tt_json_open(&writer->json, "args", '{');
    tt_json_put_string(&writer->json, "name", tt_trace_text(writer->trace, name));
    close_args_and_event(writer);
}

static void open_profile_event(struct writer *writer, const char *name, int64_t ts)
{
    open_event(writer, 'P', tt_str_of(name), tt_str_of("disabled-by-default-v8.cpu_profiler"), ts);
    put_id(writer, "id", writer->timeline->track);
    tt_json_open(&writer->json, "args", '{');
}

static void write_samples(struct writer *writer)
{
    int64_t start = tt_v8_chunk_start(writer->timeline);
    if (start == TT_NONE)
        return;
    open_profile_event(writer, "Profile", start);
    tt_json_open(&writer->json, "data", '{');
    put_micros(writer, "startTime", start);
    tt_json_close(&writer->json, '}');
    close_args_and_event(writer);
    open_profile_event(writer, "ProfileChunk", start);
    writer->out_of_memory |=
        !tt_write_v8_chunk(tt_json_put(&writer->json, "data"), writer->timeline);
    close_args_and_event(writer);
}

static void start_track(void *context)
{
    struct writer *writer = context;
    const struct tt_trace *trace = writer->trace;
    const struct tt_track *track = writer->track = &trace->tracks.items[writer->timeline->track];
    writer->open_since = TT_NONE;
    write_name_once(writer, "process_name", trace->processes.items[track->process].name,
                    &writer->named_processes[track->process]);
    write_name_once(writer, "thread_name", trace->threads.items[track->thread].name,
                    &writer->named_threads[track->thread]);
    if (writer->timeline->samples_apart)
        write_samples(writer);
    /* Viewers call an async track after its first event. */
    writer->timeline->losses.of[TT_LOSS_TRACK_NAMES] +=
        track->type == TT_TRACK_ASYNC && track->name &&
        track->name != trace->frames.items[writer->timeline->events.items->frame].name;
}

static const struct tt_export_event *parent_of(const struct writer *writer,
                                               const struct tt_export_event *event)
{
    return event->parent ? &writer->timeline->events.items[event->parent - 1] : NULL;
}

/* Readers put an unfinished slice inside a complete event that starts with it, so the slices that
 * start with one are written as a begin and an end. */
static bool is_complete(const struct writer *writer, const struct tt_export_event *slice)
{
    return writer->track->type == TT_TRACK_THREAD && slice->interval.start != writer->open_since;
}

static struct tt_detail cpu_times_of(const struct writer *writer,
                                     const struct tt_export_event *event)
{
    return writer->trace->details.items[event->is_clipped ? 0 : event->detail];
}

static void open_slice(struct writer *writer, const struct tt_export_event *slice)
{
    struct tt_detail cpu = cpu_times_of(writer, slice);
    if (slice->stays_open)
        writer->open_since = slice->interval.start;
    bool complete = is_complete(writer, slice);
    if (complete) {
        open_named(writer, 'X', slice, slice->interval.start);
        put_micros(writer, "dur", tt_subtract(slice->interval.end, slice->interval.start));
    } else if (writer->track->type == TT_TRACK_THREAD) {
        open_named(writer, 'B', slice, slice->interval.start);
    } else {
        open_named(writer, 'b', slice, slice->interval.start);
    }
    if (cpu.cpu_ts != TT_NONE)
        put_micros(writer, "tts", cpu.cpu_ts);
    if (complete && cpu.cpu_dur != TT_NONE)
        put_micros(writer, "tdur", cpu.cpu_dur);
    writer->timeline->losses.of[TT_LOSS_CPU_TIMES] +=
        writer->trace->details.items[slice->detail].cpu_dur != TT_NONE &&
        (slice->is_clipped || (!complete && cpu.cpu_ts == TT_NONE));
}

static void write_end(void *context, const struct tt_export_event *slice)
{
    struct writer *writer = context;
    if (is_complete(writer, slice))
        return;
    struct tt_detail cpu = cpu_times_of(writer, slice);
    open_named(writer, writer->track->type == TT_TRACK_THREAD ? 'E' : 'e', slice,
               slice->interval.end);
    if (cpu.cpu_ts != TT_NONE && cpu.cpu_dur != TT_NONE)
        put_micros(writer, "tts", tt_add(cpu.cpu_ts, cpu.cpu_dur));
    close_event(writer, 0);
}

static void open_instant(struct writer *writer, const struct tt_export_event *instant)
{
    const struct tt_track *track = writer->track;
    if (track->type != TT_TRACK_THREAD && (track->thread || instant->parent)) {
        open_named(writer, 'n', instant, instant->interval.start);
        return;
    }
    open_named(writer, 'I', instant, instant->interval.start);
    const char *wide_scope = track->process ? "p" : "g";
    tt_json_put_string(&writer->json, "s", tt_str_of(track->thread ? "t" : wide_scope));
    if (cpu_times_of(writer, instant).cpu_ts != TT_NONE)
        put_micros(writer, "tts", cpu_times_of(writer, instant).cpu_ts);
}

/* Readers call a counter "NAME KEY", so the last word of its name becomes the key. */
static void write_counter(struct writer *writer, const struct tt_export_event *counter)
{
    if (!isfinite(counter->value)) {
        writer->timeline->losses.of[TT_LOSS_COUNTER_VALUES]++;
        return;
    }
    struct tt_str name = tt_frame_name(writer->trace, counter->frame), key = tt_str_of("value");
    size_t last_word = name.len;
    while (last_word && name.ptr[last_word - 1] != ' ')
        last_word--;
    if (last_word) {
        key = tt_str_after(name, last_word);
        name.len = last_word - 1;
    }
    open_event(writer, 'C', name, category_of(writer, counter), counter->interval.start);
    tt_json_open(&writer->json, "args", '{');
    tt_json_put_string(&writer->json, NULL, key);
    tt_json_end_key(&writer->json);
    tt_json_put_double(&writer->json, NULL, counter->value);
    close_args_and_event(writer);
}

/* A point binds to the slice around it on a thread, and joins those of its name and category. */
static void write_flows(struct writer *writer, const struct tt_export_event *event)
{
    struct tt_export_timeline *timeline = writer->timeline;
    const struct tt_flow *flows = writer->trace->flows.items;
    const struct tt_detail *detail = &writer->trace->details.items[event->detail];
    for (uint32_t id = tt_export_flow(timeline, detail->flows); id;
         id = tt_export_flow(timeline, flows[id].next)) {
        struct tt_export_point point = timeline->points.items[id];
        if (event->type == TT_FLOW)
            open_named(writer, point.phase, event, flows[id].ts);
        else
            open_event(writer, point.phase, tt_str_of("flow"), tt_str_of("flow"), flows[id].ts);
        put_id(writer, "id", point.id);
        if (point.is_enclosed)
            tt_json_put_string(&writer->json, "bp", tt_str_of("e"));
        close_event(writer, event->type == TT_FLOW ? detail->args : 0);
    }
}

static void write_event(void *context, const struct tt_export_event *event)
{
    struct writer *writer = context;
    const struct tt_export_event *parent = parent_of(writer, event);
    writer->timeline->losses.of[TT_LOSS_NESTING] +=
        writer->track->type == TT_TRACK_ASYNC && parent &&
        !tt_str_equal(category_of(writer, parent), category_of(writer, event));
    if (event->type == TT_COUNTER) {
        write_counter(writer, event);
    } else if (event->type != TT_FLOW) {
        (event->type == TT_SLICE ? open_slice : open_instant)(writer, event);
        close_event(writer, tt_export_args(writer->timeline, event));
    }
    write_flows(writer, event);
}

bool tt_write_trace_events(struct tt_output *out, struct tt_export_timeline *timeline)
{
    static const struct tt_export_visitor visitor = {start_track, write_event, write_end,
                                                     .writes_samples = true,
                                                     .flow_style = TT_FLOWS_STAND_ALONE};
    struct writer writer = {
        {out},
        timeline,
        timeline->trace,
        .strings = {timeline->trace, tt_write_json_string},
        .named_processes = tt_allocate(timeline->trace->processes.count, sizeof(bool)),
        .named_threads = tt_allocate(timeline->trace->threads.count, sizeof(bool)),
    };
    tt_json_open(&writer.json, NULL, '{');
    tt_json_open(&writer.json, "traceEvents", '[');
    bool ok = writer.named_processes && writer.named_threads &&
              tt_export_timeline_visit(timeline, &visitor, &writer) && !writer.out_of_memory;
    tt_json_newline(&writer.json);
    tt_json_close(&writer.json, ']');
    tt_json_close(&writer.json, '}');
    tt_write_char(out, '\n');
    tt_escape_cache_release(&writer.strings);
    free(writer.named_processes);
    free(writer.named_threads);
    return ok;
}
