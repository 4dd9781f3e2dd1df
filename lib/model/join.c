#include "base/sort.h"
#include "model/builder.h"
#include "model/stages.h"

/* One part of a rotated log starts about where the last one ends. Runs that merely share a pid, as
 * they do in containers, overlap or lie apart, and joining them would nest one in the other. */
static bool continues(const struct tt_builder_file *earlier, const struct tt_builder_file *later)
{
    enum { SHORT_PAUSE_NS = 1000000000 };
    int64_t first = tt_subtract(earlier->end, earlier->start),
            second = tt_subtract(later->end, later->start);
    int64_t overlap = tt_subtract(TT_MIN(earlier->end, later->end), later->start);
    return overlap <= TT_MIN(first, second) / 2 &&
           -overlap <= TT_MAX(tt_add(first, second), SHORT_PAUSE_NS);
}

static void join_threads(struct tt_trace *trace, struct tt_thread *from, struct tt_thread *to)
{
    /* The later thread lives on, as the owner of that file's async tracks. */
    from->name = to->name = from->name ? from->name : to->name;
    to->sampled_in_trace |= from->sampled_in_trace;
    tt_samples_give(trace, &from->samples, &to->samples);
    tt_trace_allocated(
        trace, TT_APPEND(&to->hints, from->hints.items, from->hints.count) &&
                   tt_sort_by_key(to->hints.items, to->hints.count, sizeof *to->hints.items));
    from->hints.count = 0;
}

static void join_tracks(struct tt_builder *builder, uint32_t from_id, uint32_t to_id)
{
    struct tt_trace *trace = builder->trace;
    const struct tt_track *from = &trace->tracks.items[from_id];
    struct tt_track *to = &trace->tracks.items[to_id];
    if (from->type != to->type)
        return;
    to->end_ts = TT_MAX(to->end_ts, from->end_ts);
    tt_track_move_events(trace, from_id, to_id);
    if (to->type == TT_TRACK_THREAD)
        join_threads(trace, &trace->threads.items[from->thread], &trace->threads.items[to->thread]);
}

static void join_file(struct tt_builder *builder, const struct tt_builder_file *file, uint32_t run,
                      bool is_continuation, struct tt_map *known)
{
    struct tt_track *tracks = builder->trace->tracks.items;
    for (size_t id = file->first_track; id < file->end_track; id++)
        tracks[id].run = run;
    for (size_t i = 0; i < file->tracks.entries.count; i++) {
        struct tt_map_entry entry = file->tracks.entries.items[i];
        /* Each process of a Node cluster counts its "global" async ids from the same start. */
        entry.key.b |= (uint64_t)file->first_process << 32;
        uint32_t earlier = is_continuation ? tt_map_get(known, entry.key) : 0;
        if (earlier && tracks[earlier].run == run)
            join_tracks(builder, entry.value, earlier);
        else
            tt_trace_allocated(builder->trace, tt_map_put(known, entry.key, entry.value));
    }
}

void tt_join_files(struct tt_builder *builder)
{
    struct tt_trace *trace = builder->trace;
    struct tt_builder_file *files = builder->earlier_files.items;
    size_t count = builder->earlier_files.count;
    struct {
        const struct tt_builder_file *file;
        uint32_t run;
    } *latest = tt_allocate(trace->processes.count, sizeof *latest); /* by process */
    if (!tt_trace_allocated(trace, latest && tt_sort_by_key(files, count, sizeof *files)))
        count = 0;

    struct tt_map known = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t process = files[i].first_process;
        bool is_continuation = latest[process].file && continues(latest[process].file, &files[i]);
        latest[process].file = &files[i];
        if (!is_continuation)
            latest[process].run = i + 1;
        join_file(builder, &files[i], latest[process].run, is_continuation, &known);
    }
    tt_map_release(&known);
    free(latest);
}
