#include "analyze/label.h"

#include <inttypes.h>

#include "runtime/classify.h"

uint32_t tt_thread_title(struct tt_trace *trace, uint32_t thread)
{
    const struct tt_thread *record = &trace->threads.items[thread];
    int64_t pid = trace->processes.items[record->process].pid;
    const char *name = record->name ? tt_trace_text(trace, record->name).ptr : "thread";
    if (record->tid != TT_NONE && pid != TT_NONE)
        return tt_trace_intern_format(trace, TT_NAME_PART " (%" PRId64 "/%" PRId64 ")", name, pid,
                                      record->tid);
    if (record->tid != TT_NONE || pid != TT_NONE)
        return tt_trace_intern_format(trace, TT_NAME_PART " (%" PRId64 ")", name,
                                      pid != TT_NONE ? pid : record->tid);
    return tt_trace_intern(trace, tt_str_of(name));
}

/* A server's trace has a track for each await, and printf() would take long over their titles. */
static uint32_t join_titles(struct tt_trace *trace, struct tt_str parent, struct tt_str name)
{
    const struct tt_str slash = tt_str_of(" / ");
    char text[256];
    size_t length = parent.len + slash.len + name.len;
    if (length > sizeof text || memchr(parent.ptr, 0, parent.len) || memchr(name.ptr, 0, name.len))
        return tt_trace_intern_format(trace, TT_NAME_PART " / " TT_NAME_PART, parent.ptr, name.ptr);
    memcpy(text, parent.ptr, parent.len);
    memcpy(text + parent.len, slash.ptr, slash.len);
    memcpy(text + length - name.len, name.ptr, name.len);
    return tt_trace_intern(trace, (struct tt_str){text, length});
}

uint32_t tt_track_title(struct tt_trace *trace, uint32_t track)
{
    const struct tt_track *record = &trace->tracks.items[track];
    if (record->type == TT_TRACK_THREAD)
        return tt_thread_title(trace, record->thread);
    uint32_t name = record->name ? record->name : tt_trace_intern(trace, tt_str_of("(unnamed)"));
    uint32_t parent = trace->tracks.items[record->parent].name;
    if (!parent)
        return name;
    return join_titles(trace, tt_trace_text(trace, parent), tt_trace_text(trace, name));
}

uint32_t tt_group_label(struct tt_trace *trace, uint32_t name, uint8_t kind)
{
    return tt_trace_frame(trace, (struct tt_frame){name, .type = TT_FRAME_GROUP, .kind = kind});
}

uint32_t tt_track_label(struct tt_trace *trace, uint32_t track)
{
    const struct tt_track *record = &trace->tracks.items[track];
    if (record->holds_spans)
        return tt_group_label(trace, record->name, TT_KIND_OTHER);
    uint32_t title = record->thread ? tt_thread_title(trace, record->thread) : 0;
    if (record->type != TT_TRACK_THREAD)
        title = tt_trace_intern_format(trace, TT_NAME_PART "%sasync",
                                       tt_trace_text(trace, title).ptr, title ? " " : "");
    return tt_group_label(trace, title, TT_KIND_OTHER);
}

uint32_t tt_route_label(struct tt_trace *trace, uint32_t route)
{
    return tt_group_label(trace, route ? route : tt_trace_intern(trace, tt_str_of("(no route)")),
                          TT_KIND_OTHER);
}

static uint32_t make_label(struct tt_trace *trace, enum tt_grouping by, struct tt_frame frame)
{
    const char *kind = tt_kind_name(frame.kind);
    if (by == TT_BY_KIND)
        return tt_group_label(trace, tt_trace_intern(trace, tt_str_of(kind)), frame.kind);
    if (by == TT_BY_CATEGORY && !frame.category)
        return tt_group_label(trace, tt_trace_intern(trace, tt_str_of("(no category)")),
                              TT_KIND_OTHER);
    if (by == TT_BY_CATEGORY)
        return tt_group_label(trace, frame.category, frame.kind);
    if (by == TT_BY_FILE || by == TT_BY_PACKAGE) {
        if (!frame.url)
            return tt_group_label(trace, tt_trace_intern_format(trace, "(%s)", kind), frame.kind);
        struct tt_package package = tt_package_of(tt_trace_text(trace, tt_frame_script(&frame)));
        if (by == TT_BY_PACKAGE)
            return tt_group_label(trace, tt_trace_intern(trace, package.name),
                                  (uint8_t)package.kind);
        return tt_group_label(trace, frame.url, frame.kind);
    }
    frame.category = 0;
    if (by == TT_BY_LINE)
        frame.column = 0;
    return tt_trace_frame(trace, frame);
}

uint32_t tt_label_new_frame(struct tt_labeller *labeller, uint32_t frame)
{
    struct tt_trace *trace = labeller->trace;
    if (!tt_trace_allocated(trace, TT_EXTEND(&labeller->labels, (size_t)frame + 1)))
        return 0;
    return labeller->labels.items[frame] =
               make_label(trace, labeller->by, trace->frames.items[frame]);
}
