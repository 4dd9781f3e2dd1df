#include "base/sort.h"
#include "model/stages.h"

/* The parts of a rotated log barely overlap in time. Two runs that merely share a pid, as they do
 * in containers, may overlap a lot, and joining them would nest one inside the other. */
static bool are_rivals(const struct tt_builder_file *a, const struct tt_builder_file *b)
{
    int64_t shared = tt_subtract(TT_MIN(a->end, b->end), TT_MAX(a->start, b->start));
    int64_t shorter = TT_MIN(tt_subtract(a->end, a->start), tt_subtract(b->end, b->start));
    return a->first_process == b->first_process && shared > shorter / 2;
}

static void join_threads(struct tt_trace *trace, struct tt_thread *from, struct tt_thread *to)
{
    /* The later thread lives on, as the owner of that file's async tracks. */
    from->name = to->name = from->name ? from->name : to->name;
    to->sampled_in_trace |= from->sampled_in_trace;
    tt_trace_allocated(
        trace,
        TT_APPEND(&to->samples, from->samples.items, from->samples.count) &&
            TT_APPEND(&to->hints, from->hints.items, from->hints.count) &&
            tt_sort_by_key(to->samples.items, to->samples.count, sizeof *to->samples.items) &&
            tt_sort_by_key(to->hints.items, to->hints.count, sizeof *to->hints.items));
    from->samples.count = from->hints.count = 0;
}

static void join_tracks(struct tt_builder *builder, uint32_t from_id, uint32_t to_id)
{
    struct tt_trace *trace = builder->trace;
    const struct tt_track *from = &trace->tracks.items[from_id];
    struct tt_track *to = &trace->tracks.items[to_id];
    if (from->type != to->type)
        return;
    to->horizon = TT_MAX(to->horizon, from->horizon);
    tt_builder_move_events(builder, from_id, to_id);
    if (to->type == TT_TRACK_THREAD)
        join_threads(trace, &trace->threads.items[from->thread], &trace->threads.items[to->thread]);
}

static void join_file(struct tt_builder *builder, const struct tt_builder_file *file,
                      struct tt_map *known)
{
    for (size_t i = 0; i < file->tracks.entries.count; i++) {
        struct tt_map_entry entry = file->tracks.entries.items[i];
        /* Each process of a Node cluster counts its "global" async ids from the same start. */
        entry.key.b |= (uint64_t)file->first_process << 32;
        uint32_t earlier = tt_map_get(known, entry.key);
        if (earlier)
            join_tracks(builder, entry.value, earlier);
        else
            tt_trace_allocated(builder->trace, tt_map_put(known, entry.key, entry.value));
    }
}

void tt_join_files(struct tt_builder *builder)
{
    struct tt_builder_file *files = builder->earlier_files.items;
    size_t count = builder->earlier_files.count;
    tt_trace_allocated(builder->trace, tt_sort_by_key(files, count, sizeof *files));

    struct tt_map known = {0};
    for (size_t i = 0; i < count; i++) {
        bool has_rival = false;
        for (size_t earlier = 0; earlier < i && !has_rival; earlier++)
            has_rival = are_rivals(&files[earlier], &files[i]);
        if (!has_rival)
            join_file(builder, &files[i], &known);
    }
    tt_map_release(&known);
}
