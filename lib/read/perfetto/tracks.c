#include "read/perfetto/tracks.h"

#include "perfetto.pb-c.h"
#include "read/perfetto/owner_names.h"

/* Index 0 of the reader's table is a blank, for when memory has run out. */
struct pf_track *pf_new_track_info(struct pf_reader *reader, uint32_t track)
{
    uint32_t first = reader->builder->file.first_track;
    size_t index = track >= first ? (size_t)(track - first) + 1 : 0;
    if (!tt_trace_allocated(reader->trace, TT_RESERVE_AMPLY(&reader->tracks, index + 1) &&
                                               TT_EXTEND(&reader->tracks, index + 1)))
        index = 0;
    return &reader->tracks.items[index];
}

uint32_t pf_find_uuid_track(struct pf_reader *reader, uint32_t machine, uint64_t uuid)
{
    struct tt_track_key key = {.space = TT_KEY_UUID, .scope = machine, .id = uuid};
    uint32_t track = tt_builder_track(reader->builder, key, (struct tt_track){0});
    if (!machine)
        *pf_recent_track(reader, uuid) = (struct pf_recent){uuid, track};
    return track;
}

static uint32_t find_process(struct pf_reader *reader, const struct pf_sequence *sequence,
                             int64_t pid)
{
    return tt_builder_process(reader->builder,
                              (struct tt_os_id){pid, .instance = sequence->machine});
}

uint32_t pf_thread(struct pf_reader *reader, const struct pf_sequence *sequence, int64_t pid,
                   int64_t tid)
{
    return tt_builder_thread(reader->builder, find_process(reader, sequence, pid),
                             (struct tt_os_id){.number = tid});
}

uint32_t pf_sequence_thread(struct pf_reader *reader, const struct pf_sequence *sequence)
{
    uint32_t track = sequence->state.default_track;
    uint32_t thread = track ? pf_track_info(reader, track)->thread : 0;
    return thread ? thread : sequence->thread;
}

static void set_name(struct pf_reader *reader, uint32_t *name, ProtobufCBinaryData text)
{
    if (text.len)
        *name = tt_trace_intern(reader->trace, pf_text(text));
}

static uint32_t describe_process(struct pf_reader *reader, const struct pf_sequence *sequence,
                                 const Pf__ProcessDescriptor *descriptor,
                                 const Pf__ChromeProcessDescriptor *chrome)
{
    uint32_t process =
        find_process(reader, sequence, descriptor->has_pid ? descriptor->pid : TT_NONE);
    pf_name_process(reader, process, pf_text(descriptor->process_name),
                    chrome ? chrome->process_type : descriptor->chrome_process_type);
    return process;
}

static void describe_thread(struct pf_reader *reader, struct pf_sequence *sequence, uint32_t thread,
                            const Pf__ThreadDescriptor *descriptor,
                            const Pf__ChromeThreadDescriptor *chrome)
{
    pf_name_thread(reader, thread, pf_text(descriptor->thread_name),
                   chrome ? chrome->thread_type : descriptor->chrome_thread_type);
    sequence->thread = thread;
    sequence->state.has_reference = true;
    sequence->state.legacy_us = descriptor->reference_timestamp_us;
    sequence->state.legacy_thread_us = descriptor->reference_thread_time_us;
}

static uint32_t find_thread(struct pf_reader *reader, const struct pf_sequence *sequence,
                            const Pf__ThreadDescriptor *descriptor)
{
    return pf_thread(reader, sequence, descriptor->has_pid ? descriptor->pid : TT_NONE,
                     descriptor->has_tid ? descriptor->tid : TT_NONE);
}

/* A second uuid for one pid and tid means that the system reused the ids. */
static uint32_t claim_thread(struct pf_reader *reader, uint32_t thread)
{
    if (tt_id_map_get(&reader->described_threads, thread)) {
        const struct tt_thread *first = &reader->trace->threads.items[thread];
        return tt_builder_new_thread(reader->builder, first->process,
                                     (struct tt_os_id){.number = first->tid});
    }
    tt_trace_allocated(reader->trace, tt_id_map_put(&reader->described_threads, thread, 1));
    return thread;
}

static void mark_described(struct pf_track *info, const struct pf_sequence *sequence,
                           uint64_t parent_uuid)
{
    info->described = true;
    info->parent_uuid = parent_uuid;
    info->machine = sequence->machine;
}

static void describe_first(struct pf_reader *reader, const struct pf_sequence *sequence,
                           const Pf__TrackDescriptor *descriptor, struct pf_track *info)
{
    enum { COUNTER_THREAD_TIME = 1 };
    mark_described(info, sequence, descriptor->uuid ? descriptor->parent_uuid : 0);
    if (descriptor->thread)
        info->thread = claim_thread(reader, find_thread(reader, sequence, descriptor->thread));
    const Pf__CounterDescriptor *counter = descriptor->counter;
    if (counter) {
        info->is_thread_time = counter->type == COUNTER_THREAD_TIME;
        info->is_incremental = counter->is_incremental;
        info->multiplier = counter->unit_multiplier > 0 ? (double)counter->unit_multiplier : 0;
    }
}

/* Producers repeat descriptors after every clear. The first stands, and a repeat can add names. */
static void describe_track(struct pf_reader *reader, struct pf_sequence *sequence,
                           const Pf__TrackDescriptor *descriptor)
{
    if (!descriptor->has_uuid &&
        (descriptor->thread || descriptor->process || descriptor->counter)) {
        pf_warn_broken(reader, "a track descriptor has no uuid");
        return;
    }
    uint32_t track = pf_uuid_track(reader, sequence->machine, descriptor->uuid);
    struct pf_track info = *pf_track_info(reader, track);
    if (!info.described)
        describe_first(reader, sequence, descriptor, &info);
    if (info.thread) /* hardly any stays paired, and undoing it later would take a copy */
        tt_track_unpair(reader->trace, &reader->trace->tracks.items[track]);
    if (descriptor->process)
        info.process =
            describe_process(reader, sequence, descriptor->process, descriptor->chrome_process);
    if (descriptor->thread && info.thread)
        describe_thread(reader, sequence, info.thread, descriptor->thread,
                        descriptor->chrome_thread);
    *pf_track_info(reader, track) = info;

    uint32_t *name = &reader->trace->tracks.items[track].name;
    const ProtobufCBinaryData names[] = {descriptor->name, descriptor->static_name,
                                         descriptor->atrace_name};
    for (size_t i = 0; i < TT_COUNT(names) && !*name; i++)
        set_name(reader, name, names[i]);
    if (!*name && info.is_thread_time)
        *name = tt_trace_intern(reader->trace, tt_str_of("thread_time"));
}

void pf_describe_plain_track(struct pf_reader *reader, const struct pf_sequence *sequence,
                             uint64_t uuid, uint64_t parent_uuid, uint32_t name)
{
    uint32_t track = pf_uuid_track(reader, sequence->machine, uuid);
    struct pf_track *info = pf_track_info(reader, track);
    const struct pf_recent *parent = pf_recent_track(reader, parent_uuid);
    if (!info->described && uuid) { /* 0 is the global track, which has no parent */
        mark_described(info, sequence, parent_uuid);
        if (parent_uuid && parent->key == parent_uuid) /* which spares a search later */
            reader->trace->tracks.items[track].parent = parent->id;
    }
    if (!reader->trace->tracks.items[track].name)
        reader->trace->tracks.items[track].name = name;
}

void pf_handle_descriptor(struct pf_reader *reader, struct pf_sequence *sequence,
                          const struct tt_field *payload)
{
    struct tt_str bytes = tt_field_bytes(payload);
    if (payload->tag == PACKET_TRACK_DESCRIPTOR) {
        const Pf__TrackDescriptor *track =
            pf_unpack(reader, &pf__track_descriptor__descriptor, bytes);
        if (track)
            describe_track(reader, sequence, track);
    } else if (payload->tag == PACKET_THREAD_DESCRIPTOR) {
        const Pf__ThreadDescriptor *thread =
            pf_unpack(reader, &pf__thread_descriptor__descriptor, bytes);
        if (thread)
            describe_thread(reader, sequence, find_thread(reader, sequence, thread), thread, NULL);
    } else {
        const Pf__ProcessDescriptor *process =
            pf_unpack(reader, &pf__process_descriptor__descriptor, bytes);
        if (process)
            describe_process(reader, sequence, process, NULL);
    }
}

/* Lists in `path` the track and those of its ancestors that are not resolved yet. */
static void list_unresolved_ancestors(struct pf_reader *reader, uint32_t track, tt_ids *path)
{
    for (struct pf_track *info; track && !(info = pf_track_info(reader, track))->resolved;) {
        info->resolved = true; /* which also ends a cycle */
        if (!tt_trace_allocated(reader->trace, TT_PUSH(path, track)) || !info->parent_uuid ||
            info->thread || info->process)
            return;
        uint32_t parent = reader->trace->tracks.items[track].parent;
        if (!parent)
            parent = pf_uuid_track(reader, info->machine, info->parent_uuid);
        reader->trace->tracks.items[track].parent = parent;
        track = parent;
    }
}

static void assign_owner(struct pf_reader *reader, uint32_t id)
{
    struct tt_trace *trace = reader->trace;
    const struct pf_track *info = pf_track_info(reader, id);
    struct tt_track *track = &trace->tracks.items[id];
    const struct tt_track *parent = &trace->tracks.items[track->parent];
    if (info->thread) {
        struct tt_thread *thread = &trace->threads.items[info->thread];
        track->thread = info->thread;
        track->process = thread->process;
        thread->name = thread->name ? thread->name : track->name;
        track->name = 0;
        tt_track_move_events(trace, id, thread->track);
    } else if (info->process) {
        track->process = info->process;
    } else if (track->parent) {
        track->thread = parent->thread;
        track->process = parent->process;
    }
}

void pf_resolve_tracks(struct pf_reader *reader)
{
    tt_ids path = {0};
    for (uint32_t id = reader->builder->file.first_track;
         id < reader->trace->tracks.count && !reader->trace->out_of_memory; id++) {
        for (list_unresolved_ancestors(reader, id, &path); path.count; path.count--)
            assign_owner(reader, TT_LAST(&path));
    }
    free(path.items);
}
