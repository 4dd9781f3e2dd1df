#include "analyze/thread_kinds.h"

#include "analyze/label.h"
#include "base/path.h"

#define KIND_OF_FILES "profiles"

static bool is_file_name(struct tt_thread_kinds *kinds, uint32_t name)
{
    struct tt_trace *trace = kinds->trace;
    bool are_listed = kinds->file_names.puts > 0;
    for (size_t i = 0; !are_listed && i < trace->files.count; i++) {
        const char *path = tt_trace_text(trace, trace->files.items[i].path).ptr;
        uint32_t file_name = tt_trace_intern(trace, tt_str_of(tt_base_name(path)));
        tt_trace_allocated(trace, tt_id_map_put(&kinds->file_names, file_name, true));
    }
    return tt_id_map_get(&kinds->file_names, name);
}

static struct tt_str without_trailing(struct tt_str text, const char *set)
{
    while (text.len && text.ptr[text.len - 1] && strchr(set, text.ptr[text.len - 1]))
        text.len--;
    return text;
}

/* "worker" for "worker-3" and for Node's "[worker 3]". In a pprof label, such as "tenant=3", the
 * number is the point. */
static struct tt_str without_number(struct tt_str name)
{
    struct tt_str inner = name;
    if (tt_str_starts_with(name, "[") && tt_str_ends_with(name, "]"))
        inner = (struct tt_str){name.ptr + 1, name.len - 2};
    struct tt_str stem = without_trailing(inner, "0123456789");
    if (stem.len == inner.len || tt_str_find(name, "="))
        return name;
    stem = without_trailing(stem, " -_#/:.");
    return stem.len ? stem : tt_str_of("thread");
}

static struct tt_str kind_of(struct tt_thread_kinds *kinds, const struct tt_thread *thread)
{
    struct tt_str name = tt_trace_text(kinds->trace, thread->name);
    if (!name.len)
        return tt_str_of("thread");
    if (thread->profile_worker)
        return name;
    return is_file_name(kinds, thread->name) ? tt_str_of(KIND_OF_FILES) : without_number(name);
}

static uint32_t make_label(struct tt_thread_kinds *kinds, uint32_t track)
{
    struct tt_trace *trace = kinds->trace;
    const struct tt_track *record = &trace->tracks.items[track];
    if (record->holds_spans || !record->thread)
        return tt_track_label(trace, track);
    struct tt_str kind = kind_of(kinds, &trace->threads.items[record->thread]);
    uint32_t name = tt_trace_intern_format(trace, "%.*s%s", (int)TT_MIN(kind.len, 1000), kind.ptr,
                                           record->type == TT_TRACK_THREAD ? "" : " async");
    /* Its category keeps it apart from a group of the same name, as under --by category. */
    uint32_t category = tt_trace_intern(trace, tt_str_of("kind of thread"));
    return tt_trace_frame(trace, (struct tt_frame){name, category, .type = TT_FRAME_GROUP});
}

uint32_t tt_thread_kind_label(struct tt_thread_kinds *kinds, uint32_t track)
{
    struct tt_trace *trace = kinds->trace;
    uint32_t label = tt_id_map_get(&kinds->labels, track);
    if (label)
        return label;
    label = make_label(kinds, track);
    struct tt_key member = {label, trace->tracks.items[track].thread};
    bool is_new = !tt_map_get(&kinds->members, member);
    if (!tt_trace_allocated(trace, label && tt_id_map_put(&kinds->labels, track, label) &&
                                       tt_map_put(&kinds->members, member, true) &&
                                       TT_EXTEND(&kinds->by_label, (size_t)label + 1)))
        return 0;
    if (is_new && !kinds->by_label.items[label].threads++)
        kinds->by_label.items[label].first_track = track;
    return label;
}

void tt_thread_kinds_name_roots(const struct tt_thread_kinds *kinds, struct tt_tree *tree)
{
    struct tt_trace *trace = kinds->trace;
    for (size_t id = 1; id < tree->nodes.count; id++) {
        struct tt_node *node = &tree->nodes.items[id];
        if (node->parent || node->frame >= kinds->by_label.count)
            continue;
        struct tt_thread_kind kind = kinds->by_label.items[node->frame];
        struct tt_str name = tt_frame_name(trace, node->frame);
        if (kind.threads < 2 || trace->tracks.items[kind.first_track].holds_spans) {
            node->frame = tt_track_label(trace, kind.first_track);
            continue;
        }
        uint32_t title =
            tt_str_is(name, KIND_OF_FILES)
                ? tt_trace_intern_format(trace, "%zu " KIND_OF_FILES, kind.threads)
                : tt_trace_intern_format(trace, "%s (%zu threads)", name.ptr, kind.threads);
        node->frame = tt_group_label(trace, title, TT_KIND_OTHER);
        tree->merged_threads += kind.threads;
    }
}

void tt_thread_kinds_release(struct tt_thread_kinds *kinds)
{
    tt_id_map_release(&kinds->file_names);
    tt_map_release(&kinds->members);
    tt_id_map_release(&kinds->labels);
    free(kinds->by_label.items);
}
