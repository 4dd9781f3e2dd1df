#include "model/builder.h"

#include <inttypes.h>

#include "base/sort.h"
#include "model/stages.h"

void tt_builder_begin_file(struct tt_builder *builder, const char *path)
{
    builder->path = path;
    builder->file = (struct tt_builder_file){
        .start = INT64_MAX,
        .end = TT_NONE,
        .first_track = (uint32_t)builder->trace->tracks.count,
        .first_thread = (uint32_t)builder->trace->threads.count,
        .pid = TT_NONE,
        .tid = TT_NONE,
    };
}

static void pass_samples_time(struct tt_builder *builder)
{
    const struct tt_trace *trace = builder->trace;
    for (size_t id = builder->file.first_thread; id < trace->threads.count; id++) {
        const tt_samples *samples = &trace->threads.items[id].samples;
        if (samples->count)
            tt_builder_pass_time(
                builder, samples->items[0].ts,
                tt_add(TT_LAST(samples).ts, builder->file.unit ? 0 : TT_LAST(samples).dur));
    }
}

bool tt_builder_end_file(struct tt_builder *builder)
{
    struct tt_trace *trace = builder->trace;
    struct tt_builder_file *file = &builder->file;
    pass_samples_time(builder);
    bool has_events = file->end != TT_NONE;
    if (has_events) {
        file->end_track = (uint32_t)trace->tracks.count;
        for (size_t id = file->first_track; id < file->end_track; id++)
            trace->tracks.items[id].end_ts = file->end;
        trace->start = trace->start == TT_NONE ? file->start : TT_MIN(trace->start, file->start);
        trace->end = TT_MAX(trace->end, file->end);
    }
    if (!has_events || !tt_trace_allocated(trace, TT_PUSH(&builder->earlier_files, *file)))
        tt_map_release(&file->tracks);
    *file = (struct tt_builder_file){0};
    return has_events;
}

uint32_t tt_builder_process(struct tt_builder *builder, struct tt_os_id id)
{
    struct tt_trace *trace = builder->trace;
    struct tt_key key = {(uint64_t)id.number, id.label, id.instance};
    uint32_t process = tt_map_get(&builder->processes, key);
    if (!process) {
        process = TT_TRACE_ADD(trace, processes, (struct tt_process){id.number, id.label});
        tt_trace_allocated(trace, tt_map_put(&builder->processes, key, process));
    }
    if (!builder->file.first_process)
        builder->file.first_process = process;
    return process;
}

static uint32_t add_thread(struct tt_trace *trace, uint32_t track, struct tt_os_id id)
{
    struct tt_track *own = &trace->tracks.items[track];
    struct tt_thread thread = {
        .tid = id.number, .name = id.label, .process = own->process, .track = track};
    own->thread = track ? TT_TRACE_ADD(trace, threads, thread) : 0;
    return own->thread;
}

uint32_t tt_builder_thread(struct tt_builder *builder, uint32_t process, struct tt_os_id id)
{
    struct tt_track_key key = {TT_KEY_THREAD, process, id.label ? id.label : id.instance,
                               (uint64_t)id.number};
    uint32_t track = tt_builder_track(
        builder, key, (struct tt_track){.type = TT_TRACK_THREAD, .process = process});
    uint32_t thread = builder->trace->tracks.items[track].thread;
    return thread ? thread : add_thread(builder->trace, track, id);
}

uint32_t tt_builder_new_thread(struct tt_builder *builder, uint32_t process, struct tt_os_id id)
{
    struct tt_track own = {.type = TT_TRACK_THREAD, .process = process};
    return add_thread(builder->trace, TT_TRACE_ADD(builder->trace, tracks, own), id);
}

static struct tt_key pack(struct tt_track_key key)
{
    enum { SPACE_BITS = 3 }; /* which leaves enough to tell a process's threads apart */
    uint32_t kind = key.tid << SPACE_BITS | key.space;
    return (struct tt_key){(uint64_t)kind << 32 | key.scope, key.process, key.id};
}

void tt_builder_expect_uuid(const struct tt_builder *builder, uint64_t uuid)
{
    tt_map_expect(&builder->file.tracks,
                  pack((struct tt_track_key){.space = TT_KEY_UUID, .id = uuid}));
}

uint32_t tt_builder_track(struct tt_builder *builder, struct tt_track_key key,
                          struct tt_track if_new)
{
    uint32_t *track = tt_map_value(&builder->file.tracks, pack(key));
    if (!tt_trace_allocated(builder->trace, track != NULL))
        return 0;
    if (!*track)
        *track = TT_TRACE_ADD(builder->trace, tracks, if_new);
    return *track;
}

uint32_t tt_builder_instant_track(struct tt_builder *builder, uint32_t process)
{
    uint32_t name = tt_trace_intern(builder->trace, tt_str_of(process ? "process" : "global"));
    return tt_builder_track(builder,
                            (struct tt_track_key){.space = TT_KEY_INSTANTS, .process = process},
                            (struct tt_track){.name = name, .process = process});
}

static struct tt_frame event_frame(const struct tt_builder *builder, uint32_t name,
                                   uint32_t category)
{
    const struct tt_pairing_policy *policy = builder->policy;
    struct tt_str text = tt_trace_text(builder->trace, name);
    struct tt_frame frame = {name, category};
    if (policy && policy->needs_flows(text))
        frame.traits = TT_TRAIT_KEEPS_FLOWS;
    if (builder->keeps)
        frame.keeps = builder->keeps(builder->needs, text, tt_trace_text(builder->trace, category));
    return frame;
}

uint32_t tt_builder_new_event_frame(struct tt_builder *builder, uint32_t name, uint32_t category)
{
    size_t known = builder->trace->frames.count;
    uint32_t frame = tt_trace_frame(builder->trace, (struct tt_frame){name, category});
    if (frame == known) /* a name that alternates between categories comes here for each event */
        builder->trace->frames.items[frame] = event_frame(builder, name, category);
    if (tt_trace_allocated(builder->trace, TT_EXTEND(&builder->frame_of_name, (size_t)name + 1)))
        builder->frame_of_name.items[name] = frame;
    return frame;
}

uint32_t tt_builder_private_frame(struct tt_builder *builder, uint32_t name, uint32_t category)
{
    return TT_TRACE_ADD(builder->trace, frames, event_frame(builder, name, category));
}

void tt_builder_warn_cut(struct tt_builder *builder, int64_t offset)
{
    tt_warn(&builder->trace->warnings, TT_WARN_CUT_SHORT, 1, "%s: byte %" PRId64, builder->path,
            offset);
}

void tt_builder_warn_broken(struct tt_builder *builder, int64_t offset, const char *cause)
{
    tt_warn(&builder->trace->warnings, TT_WARN_BROKEN_EVENTS, 1, "%s: byte %" PRId64 ": %s",
            builder->path, offset, cause);
}

static void sort_tracks(struct tt_trace *trace)
{
    for (uint32_t id = 1; id < trace->tracks.count && !trace->out_of_memory; id++) {
        struct tt_track *track = &trace->tracks.items[id];
        if (track->state == TT_TRACK_UNSORTED)
            tt_trace_allocated(trace, tt_sort_by_key(track->events.items, track->events.count,
                                                     sizeof(struct tt_event)));
    }
}

bool tt_builder_finish(struct tt_builder *builder)
{
    struct tt_trace *trace = builder->trace;
    bool has_open_slices = builder->has_open_slices;
    if (builder->earlier_files.count > 1 && !trace->out_of_memory)
        tt_join_files(builder);
    tt_builder_release(builder);
    if (trace->spans.count && !trace->out_of_memory)
        tt_link_spans(trace);
    if (trace->spans.count && !trace->out_of_memory)
        tt_lay_out_spans(trace);
    sort_tracks(trace);
    if (!trace->out_of_memory)
        tt_pair_tracks(trace, false);
    if (!trace->out_of_memory && builder->policy)
        builder->policy->repair(trace);
    if (!trace->out_of_memory)
        tt_pair_tracks(trace, true);
    if (!trace->out_of_memory && has_open_slices)
        tt_extend_open_slices(trace);
    if (!trace->out_of_memory)
        tt_nest_tracks(trace);
    return !trace->out_of_memory;
}

void tt_builder_release(struct tt_builder *builder)
{
    for (size_t i = 0; i < builder->earlier_files.count; i++)
        tt_map_release(&builder->earlier_files.items[i].tracks);
    free(builder->earlier_files.items);
    tt_map_release(&builder->file.tracks);
    tt_map_release(&builder->processes);
    free(builder->frame_of_name.items);
    *builder = (struct tt_builder){.trace = builder->trace,
                                   .needs = builder->needs,
                                   .salvage = builder->salvage,
                                   .policy = builder->policy};
}
