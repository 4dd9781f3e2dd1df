/* The builder takes events from readers in any order, from one file or several, and at the end
 * orders, pairs and nests them. As with the trace, running out of memory sets a flag and gives id
 * 0, which is safe to use. */
#ifndef TT_MODEL_BUILDER_H
#define TT_MODEL_BUILDER_H

#include "base/map.h"
#include "io/read_ahead.h"
#include "model/track.h"

/* What a command will look at. Readers skip the rest. */
struct tt_needs {
    bool args, flows, cpu_time, lines;
    bool attached_counters;  /* values that ride on other events */
    bool requests, findings; /* the details of the few events that these are made from */
    const char *metric;      /* which value to read, of a file that has several; or NULL */
    bool waits;              /* under their JavaScript stacks */
    bool stacks;             /* every frame of every sample, one by one */
    bool program_run;        /* events, times or lines of code, of which a heap snapshot has none */
    bool call_tree_only;     /* so it can do without instants */
    bool threads_only;       /* and without async tracks, if some thread has a slice */
};

/* What to read of the events with one name and list of categories: enum tt_keep. */
typedef uint8_t tt_keep_fn(struct tt_needs needs, struct tt_str name, struct tt_str categories);

/* Corrects how a producer's begins and ends pair. */
struct tt_pairing_policy {
    /* Whether `repair` needs the flows of slices called `name`. */
    bool (*needs_flows)(struct tt_str name);
    /* Called once the other tracks are paired, and threads' tracks sorted. May add tracks. */
    void (*repair)(struct tt_trace *trace);
};

/* How a file names a process or a thread. */
struct tt_os_id {
    int64_t number;    /* or TT_NONE */
    uint32_t label;    /* a word that stands in place of a number */
    uint32_t instance; /* tells apart two with one number: another machine, or a reused id */
};

/* What makes events belong on one track, in this file and in any that continues it. */
struct tt_track_key {
    enum {
        TT_KEY_THREAD,
        TT_KEY_UUID,
        TT_KEY_ASYNC_NUMBER,
        TT_KEY_ASYNC_TEXT, /* `id` is a string's */
        TT_KEY_INSTANTS,
        TT_KEY_COUNTER,
    } space;
    uint32_t process; /* 0 if the key holds in all processes */
    uint32_t scope;
    uint64_t id;
    uint32_t tid; /* 0 if the key holds in all threads */
};

struct tt_builder_file {
    int64_t start, end;
    uint32_t first_track, end_track, first_thread, first_process;
    uint32_t unit, metric; /* as in struct tt_weights */
    int64_t pid, tid;      /* of a profile's thread, where a manifest says; or TT_NONE */
    struct tt_map tracks;
};

/* Set the first five members and zero the rest. */
struct tt_builder {
    struct tt_trace *trace;
    struct tt_needs needs;
    bool salvage;                           /* repair damage, or else read as Perfetto does */
    const struct tt_pairing_policy *policy; /* or NULL */
    tt_keep_fn *keeps;                      /* or NULL */

    const char *path; /* of the current file, for warnings */
    /* Closes the current file, and opens the one that its writer went on in. NULL if there is
     * none, or after an error. Only a reader whose state outlives a file needs it. */
    struct tt_input *(*next_part)(struct tt_builder *builder);
    struct tt_builder_file file;
    TT_VECTOR(struct tt_builder_file) earlier_files;
    struct tt_map processes;
    bool has_open_slices; /* some were added as unfinished */
    tt_ids frame_of_name; /* the last event frame made for each string */
};

void tt_builder_begin_file(struct tt_builder *builder, const char *path);

/* Returns whether the file held any event or sample. */
bool tt_builder_end_file(struct tt_builder *builder);

/* Each finds the record, or adds it. */
uint32_t tt_builder_process(struct tt_builder *builder, struct tt_os_id id);
uint32_t tt_builder_thread(struct tt_builder *builder, uint32_t process, struct tt_os_id id);
uint32_t tt_builder_track(struct tt_builder *builder, struct tt_track_key key,
                          struct tt_track if_new);
uint32_t tt_builder_instant_track(struct tt_builder *builder, uint32_t process /* or 0 for all */);
uint32_t tt_builder_new_event_frame(struct tt_builder *builder, uint32_t name, uint32_t category);

TT_INLINE uint32_t tt_builder_event_frame(struct tt_builder *builder, uint32_t name,
                                          uint32_t category)
{
    uint32_t last = name < builder->frame_of_name.count ? builder->frame_of_name.items[name] : 0;
    if (last && builder->trace->frames.items[last].category == category)
        return last;
    return tt_builder_new_event_frame(builder, name, category);
}

/* Says that the track with this uuid will be looked for soon. */
void tt_builder_expect_uuid(const struct tt_builder *builder, uint64_t uuid);

/* The trace's string for a text that a preparser found. */
static inline uint32_t tt_trace_intern_preparsed(struct tt_trace *trace,
                                                 struct tt_preparsed_text *entry)
{
    if (!entry->string && entry->text.len)
        entry->string = tt_trace_intern(trace, entry->text);
    return entry->string;
}

/* An event frame that no other name shares, so that it can be renamed. */
uint32_t tt_builder_private_frame(struct tt_builder *builder, uint32_t name, uint32_t category);

/* A thread that no other id refers to. */
uint32_t tt_builder_new_thread(struct tt_builder *builder, uint32_t process, struct tt_os_id id);

/* Also for an event that is skipped because it is not needed: the trace must start and end at the
 * same time for every command. */
static inline void tt_builder_pass_time(struct tt_builder *builder, int64_t start, int64_t end)
{
    builder->file.start = TT_MIN(builder->file.start, start);
    builder->file.end = TT_MAX(builder->file.end, end);
}

static inline bool tt_builder_keeps(const struct tt_builder *builder, uint32_t frame,
                                    enum tt_keep keep)
{
    return builder->trace->frames.items[frame].keeps & keep;
}

/* The part of tt_builder_add() that cannot be done for many events at once. */
TT_INLINE void tt_builder_store(struct tt_builder *builder, uint32_t track,
                                const struct tt_event *event)
{
    if (event->type != TT_INSTANT ||
        !tt_builder_keeps(builder, event->frame, TT_KEEP_NO_INSTANTS) ||
        !tt_track_pass_instant(&builder->trace->tracks.items[track], event->ts))
        tt_track_add(builder->trace, track, event);
}

TT_INLINE void tt_builder_add(struct tt_builder *builder, uint32_t track,
                              const struct tt_event *event)
{
    tt_builder_pass_time(builder, event->ts, tt_event_end(event));
    builder->trace->events_read++;
    builder->has_open_slices |= event->unfinished;
    tt_builder_store(builder, track, event);
}

/* Adds a span that names its parent. tt_builder_finish() links such spans and copies each onto a
 * track. Leave `parent`, `track` and the event's `depth` 0. An instant needs no ids: it belongs to
 * the slice that was added last. */
void tt_builder_add_span(struct tt_builder *builder, const struct tt_linked_span *span);

/* Puts a finished trace's spans back in order, after some were added with `parent` and `track`. */
void tt_order_spans(struct tt_trace *trace);

/* The id for an event's `detail`, which is 0 if there is nothing in it. */
TT_INLINE uint32_t tt_builder_detail(struct tt_builder *builder, struct tt_detail detail)
{
    if (!(detail.args | detail.flows) && detail.cpu_ts == TT_NONE && detail.cpu_dur == TT_NONE)
        return 0;
    return TT_TRACE_ADD(builder->trace, details, detail);
}

/* Whether a track called `name` may be left out. workerd names each after its first slice. */
static inline bool tt_builder_can_skip_track(const struct tt_builder *builder, uint32_t name)
{
    return name && name < builder->frame_of_name.count &&
           tt_builder_keeps(builder, builder->frame_of_name.items[name], TT_KEEP_NO_TRACK);
}

static inline bool tt_builder_needs_args(const struct tt_builder *builder, uint32_t frame)
{
    return builder->needs.args || tt_builder_keeps(builder, frame, TT_KEEP_ARGS);
}

static inline bool tt_builder_is_profile_part(const struct tt_builder *builder, uint32_t frame)
{
    return tt_builder_keeps(builder, frame, TT_KEEP_PROFILE) && builder->salvage;
}

static inline bool tt_builder_needs_flows(const struct tt_builder *builder, uint32_t frame)
{
    return builder->needs.flows || tt_builder_keeps(builder, frame, TT_KEEP_FLOWS) ||
           builder->trace->frames.items[frame].traits & TT_TRAIT_KEEPS_FLOWS;
}

/* Counts the current file as cut short at `offset`. */
void tt_builder_warn_cut(struct tt_builder *builder, int64_t offset);

/* Counts an event or record that has to be left out. */
void tt_builder_warn_broken(struct tt_builder *builder, int64_t offset, const char *cause);

/* Makes the trace what trace.h promises. False if memory ran out, now or earlier. */
bool tt_builder_finish(struct tt_builder *builder);

/* Does not free the trace. */
void tt_builder_release(struct tt_builder *builder);

/* Sorts the samples by time, and makes each last until the next. The last gets the mean interval,
 * cut at `end` unless that is TT_NONE. */
void tt_samples_measure(struct tt_trace *trace, tt_samples *samples, int64_t end);

/* Moves measured samples into another list of them, which stays in order. */
void tt_samples_give(struct tt_trace *trace, tt_samples *from, tt_samples *to);

#endif
