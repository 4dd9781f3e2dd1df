/* A heap snapshot as weighted stacks: the dominator tree, with a frame for each class.
 *
 * An object's stack is the classes of its dominators, each only where it first appears, and then
 * its own class. So a linked list is one level however long it is, and yet a class is in the stack
 * of all that it retains, which makes its self and total weights those of DevTools' Summary. */
#include "heap/scripts.h"
#include "model/profile_builder.h"
#include "read/reader.h"

/* The topmost object of a class on the way down to the current one. */
struct holder {
    int64_t until; /* the sum of the sizes that will have been passed when it retains no more */
    uint32_t frame, stack;
};

struct sum {
    int64_t size;
    uint32_t count;
};

struct folder {
    const struct tt_heap *heap;
    struct tt_trace *trace;
    struct tt_profile_builder profile;
    tt_ids frames;          /* by class */
    tt_integers held_until; /* by frame: the `until` of its last holder */
    TT_VECTOR(struct holder) holders;
    TT_VECTOR(struct sum) sums; /* by stack */
};

static uint32_t frame_of_class(struct folder *folder, const struct tt_id_map *scripts,
                               uint32_t class_id)
{
    const struct tt_heap *heap = folder->heap;
    const struct tt_heap_location *location = heap->classes.items[class_id].location;
    struct tt_frame frame = {tt_trace_intern(folder->trace, tt_heap_class_name(heap, class_id)),
                             .type = TT_FRAME_FUNCTION};
    if (location) {
        frame.url =
            tt_trace_intern(folder->trace, tt_heap_script_name(heap, scripts, location->script_id));
        frame.line = location->line + 1;
        frame.column = location->column + 1;
    }
    return tt_trace_frame(folder->trace, frame);
}

static bool make_frames(struct folder *folder)
{
    const struct tt_heap *heap = folder->heap;
    struct tt_id_map scripts = {0};
    bool ok =
        tt_heap_find_scripts(heap, &scripts) && TT_EXTEND(&folder->frames, heap->classes.count);
    for (uint32_t id = 0; ok && id < heap->classes.count; id++)
        if (heap->classes.items[id].count)
            folder->frames.items[id] = frame_of_class(folder, &scripts, id);
    tt_id_map_release(&scripts);
    return ok && TT_EXTEND(&folder->held_until, folder->trace->frames.count);
}

/* `passed` is the sum of the sizes of the nodes before this one in the dominator order. */
static bool add_object(struct folder *folder, uint32_t node, int64_t passed)
{
    const struct tt_heap *heap = folder->heap;
    while (TT_LAST(&folder->holders).until <= passed)
        folder->holders.count--;
    struct holder above = TT_LAST(&folder->holders);
    uint32_t frame = folder->frames.items[heap->nodes.class_id[node]];
    uint32_t stack = frame == above.frame
                         ? above.stack
                         : tt_profile_builder_stack(&folder->profile, above.stack, frame);
    if (!TT_EXTEND(&folder->sums, stack + (size_t)1))
        return false;
    folder->sums.items[stack].size += heap->nodes.self_size[node];
    folder->sums.items[stack].count++;
    int64_t *held_until = &folder->held_until.items[frame];
    if (*held_until > passed)
        return true;
    *held_until = passed + heap->nodes.retained_size[node];
    return TT_PUSH(&folder->holders, (struct holder){*held_until, frame, stack});
}

/* Nodes of size 0 are in no class's row, so they are in no stack. */
static bool sum_stacks(struct folder *folder)
{
    const struct tt_heap *heap = folder->heap;
    bool ok = TT_PUSH(&folder->holders, (struct holder){.until = INT64_MAX});
    int64_t passed = 0;
    for (uint32_t i = 0; ok && i < heap->node_count; i++) {
        uint32_t node = tt_heap_node_in_order(heap, i);
        ok = !heap->nodes.self_size[node] || add_object(folder, node, passed);
        passed += heap->nodes.self_size[node];
    }
    return ok;
}

static void add_samples(struct folder *folder)
{
    struct tt_profile_builder *profile = &folder->profile;
    uint32_t thread = tt_profile_builder_thread(profile, 0);
    for (uint32_t stack = 1; stack < folder->sums.count; stack++) {
        struct sum sum = folder->sums.items[stack];
        if (sum.count)
            tt_profile_builder_add(profile, thread,
                                   (struct tt_sample){TT_NONE, sum.size, stack, sum.count});
    }
    int64_t extra = folder->heap->total_size - folder->heap->nodes.retained_size[TT_HEAP_ROOT];
    if (!extra)
        return;
    struct tt_frame frame = {tt_trace_intern(folder->trace, tt_str_of("(extra native bytes)")),
                             .type = TT_FRAME_FUNCTION};
    uint32_t stack = tt_profile_builder_stack(profile, 0, tt_trace_frame(folder->trace, frame));
    tt_profile_builder_add(profile, thread, (struct tt_sample){TT_NONE, extra, stack, 0});
}

static void set_number(struct tt_trace *trace, const char *name, int64_t value)
{
    struct tt_digits digits;
    tt_trace_set(trace, tt_str_of(name), tt_integer_text(value, &digits));
}

static void add_heap(struct tt_builder *builder, const struct tt_heap *heap)
{
    struct tt_trace *trace = builder->trace;
    struct folder folder = {heap, trace, {builder}};
    tt_profile_builder_offer(&folder.profile, tt_str_of("bytes"));
    tt_profile_builder_set_unit(&folder.profile, tt_str_of("bytes"));
    set_number(trace, TT_SETTING_HEAP "bytes", heap->total_size);
    set_number(trace, TT_SETTING_HEAP "nodes", heap->node_count);
    set_number(trace, TT_SETTING_HEAP "edges", heap->edge_count);
    if (tt_trace_allocated(trace, make_frames(&folder) && sum_stacks(&folder)))
        add_samples(&folder);
    tt_profile_builder_end(&folder.profile);
    free(folder.frames.items);
    free(folder.held_until.items);
    free(folder.holders.items);
    free(folder.sums.items);
}

const char *tt_heap_snapshot_read(struct tt_builder *builder, struct tt_input *in)
{
    struct tt_heap *heap = tt_heap_read(in, &(struct tt_heap_options){0});
    if (!heap)
        return NULL;
    if (in->cut_short) /* the text is whole, but its checksum is missing */
        tt_builder_warn_cut(builder, tt_input_offset(in, in->end));
    add_heap(builder, heap);
    tt_heap_free(heap);
    return TT_FORMAT_HEAP_SNAPSHOT;
}
