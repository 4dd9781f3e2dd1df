#include "model/trace.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/hash.h"

struct tt_trace *tt_trace_new(void)
{
    struct tt_trace *trace = tt_allocate(1, sizeof *trace);
    if (!trace)
        return NULL;
    trace->start = trace->end = TT_NONE;
    if (TT_PUSH(&trace->processes, (struct tt_process){.pid = TT_NONE}) &&
        TT_PUSH(&trace->threads, (struct tt_thread){.tid = TT_NONE}) &&
        TT_PUSH(&trace->details, (struct tt_detail){.cpu_ts = TT_NONE, .cpu_dur = TT_NONE}) &&
        TT_EXTEND(&trace->tracks, 1) && TT_EXTEND(&trace->frames, 1) &&
        TT_EXTEND(&trace->stacks, 1) && TT_EXTEND(&trace->flows, 1) && TT_EXTEND(&trace->args, 1))
        return trace;
    tt_trace_free(trace);
    return NULL;
}

void tt_trace_free(struct tt_trace *trace)
{
    if (!trace)
        return;
    for (size_t i = 0; i < trace->threads.count; i++) {
        free(trace->threads.items[i].samples.items);
        free(trace->threads.items[i].hints.items);
        free(trace->threads.items[i].extra_samples.items);
        free(trace->threads.items[i].stackless_samples.items);
    }
    for (size_t i = 0; i < trace->tracks.count; i++)
        if (trace->tracks.items[i].events.capacity > TT_SHORT_TRACK)
            free(trace->tracks.items[i].events.items);
    tt_arena_release(&trace->short_tracks);
    free(trace->processes.items);
    free(trace->threads.items);
    free(trace->tracks.items);
    free(trace->frames.items);
    free(trace->stacks.items);
    free(trace->details.items);
    free(trace->flows.items);
    free(trace->args.items);
    free(trace->line_hits.items);
    free(trace->waits.items);
    free(trace->owners.items);
    free(trace->cpu_readings.items);
    free(trace->saved_maps.items);
    free(trace->stored_sources.items);
    free(trace->known_sources.items);
    free(trace->warmups.items);
    free(trace->files.items);
    free(trace->spans.items);
    free(trace->settings.items);
    tt_pool_release(&trace->strings);
    tt_index_release(&trace->frame_index);
    free(trace);
}

bool tt_trace_fail_limit(const struct tt_trace *trace, enum tt_limit_kind which,
                         struct tt_error *err)
{
    uint32_t path = trace->files.count ? TT_LAST(&trace->files).path : 0;
    return tt_fail_limit(err, tt_trace_text(trace, path).ptr, TT_NO_OFFSET, &trace->limits, which);
}

uint32_t tt_trace_intern(struct tt_trace *trace, struct tt_str text)
{
    uint32_t id;
    return tt_trace_allocated(trace, tt_pool_intern(&trace->strings, text, &id)) ? id : 0;
}

uint32_t tt_trace_intern_format(struct tt_trace *trace, const char *format, ...)
{
    char short_text[256];
    va_list args;
    va_start(args, format);
    int length = vsnprintf(short_text, sizeof short_text, format, args);
    va_end(args);
    if (length >= 0 && (size_t)length < sizeof short_text)
        return tt_trace_intern(trace, (struct tt_str){short_text, (size_t)length});
    char *text = length >= 0 ? tt_allocate((size_t)length + 1, 1) : NULL;
    if (!tt_trace_allocated(trace, text != NULL))
        return 0;
    va_start(args, format);
    vsnprintf(text, (size_t)length + 1, format, args);
    va_end(args);
    uint32_t id = tt_trace_intern(trace, (struct tt_str){text, (size_t)length});
    free(text);
    return id;
}

static bool same_frame(const struct tt_frame *a, const struct tt_frame *b)
{
    return a->name == b->name && a->category == b->category && a->url == b->url &&
           a->line == b->line && a->column == b->column && a->type == b->type;
}

uint32_t tt_trace_frame(struct tt_trace *trace, struct tt_frame frame)
{
    uint64_t hash = tt_hash_word(0, (uint64_t)frame.name << 32 | (frame.category ^ frame.url));
    hash = tt_hash_word(hash, (uint64_t)frame.line << 32 | frame.column);
    struct tt_probe probe = tt_index_probe(&trace->frame_index, hash);
    for (uint32_t id; (id = tt_probe_next(&probe));)
        if (same_frame(&trace->frames.items[id], &frame))
            return id;
    uint32_t id = TT_TRACE_ADD(trace, frames, frame);
    if (id)
        tt_trace_allocated(trace, tt_index_add(&trace->frame_index, hash, id));
    return id;
}

void tt_trace_set_owner(struct tt_trace *trace, uint32_t detail, struct tt_owner owner)
{
    if (detail && tt_trace_allocated(trace, TT_EXTEND(&trace->owners, (size_t)detail + 1)))
        trace->owners.items[detail] = owner;
}

void tt_trace_set(struct tt_trace *trace, struct tt_str name, struct tt_str value)
{
    enum { MOST_SETTINGS = 200 }; /* more than anyone reads, and it bounds the search below */
    struct tt_setting setting = {tt_trace_intern(trace, name), tt_trace_intern(trace, value)};
    for (size_t i = 0; i < trace->settings.count; i++)
        if (memcmp(&trace->settings.items[i], &setting, sizeof setting) == 0)
            return;
    if (trace->settings.count < MOST_SETTINGS)
        tt_trace_allocated(trace, TT_PUSH(&trace->settings, setting));
}

struct tt_str tt_frame_name(const struct tt_trace *trace, uint32_t frame)
{
    const struct tt_frame *record = &trace->frames.items[frame];
    if (record->name)
        return tt_trace_text(trace, record->name);
    return tt_str_of(record->type == TT_FRAME_EVENT ? "(unnamed)" : TT_ANONYMOUS);
}

struct tt_str tt_track_name(const struct tt_trace *trace, const struct tt_track *track)
{
    bool own = track->type == TT_TRACK_THREAD;
    return tt_trace_text(trace, own ? trace->threads.items[track->thread].name : track->name);
}
