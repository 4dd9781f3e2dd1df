#include "gate/diff_tree.h"

#include "gate/script_path.h"

static uint32_t intern_script_name(struct tt_trace *names, struct tt_output *out)
{
    uint32_t id = tt_trace_intern(names, tt_script_name(tt_output_text(out)));
    tt_trace_allocated(names, !out->failure);
    out->buffer.count = 0;
    return id;
}

static uint32_t copy_frame(struct tt_trace *names, const struct tt_trace *trace, uint32_t id)
{
    const struct tt_frame *frame = &trace->frames.items[id];
    struct tt_frame copy = {.type = frame->type, .kind = frame->kind};
    struct tt_str name = tt_frame_name(trace, id);
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_script_path(&out, tt_trace_text(trace, frame->url));
    copy.url = intern_script_name(names, &out);
    if (frame->type == TT_FRAME_GROUP)
        tt_write_group_name(&out, name);
    copy.name = tt_trace_intern(names, out.buffer.count ? tt_output_text(&out) : name);
    tt_trace_allocated(names, !out.failure);
    tt_output_release(&out);
    return tt_trace_frame(names, copy);
}

bool tt_diff_tree_add(struct tt_diff_tree *diff, const struct tt_trace *trace,
                      const struct tt_tree *calls, bool is_base)
{
    if (!diff->names && !((diff->names = tt_trace_new()) && tt_tree_init(&diff->tree)))
        return false;
    uint32_t *frames = tt_allocate(trace->frames.count, sizeof *frames);
    uint32_t *indexes = tt_allocate(calls->nodes.count, sizeof *indexes);
    bool ok = frames && indexes;
    for (size_t id = 0; ok && id < calls->nodes.count; id++) {
        const struct tt_node *node = &calls->nodes.items[id];
        if (id && !frames[node->frame])
            frames[node->frame] = copy_frame(diff->names, trace, node->frame);
        if (id)
            indexes[id] = tt_tree_child(&diff->tree, indexes[node->parent], frames[node->frame]);
        if (!(ok = TT_EXTEND(&diff->changes, diff->tree.nodes.count)))
            break;
        struct tt_flame_change *change = &diff->changes.items[indexes[id]];
        struct tt_flame_weights *weights = is_base ? &change->base : &change->new;
        weights->self = tt_add(weights->self, node->self);
        weights->total = tt_add(weights->total, node->total);
    }
    free(frames);
    free(indexes);
    return ok && !diff->tree.out_of_memory && !diff->names->out_of_memory;
}

void tt_diff_tree_finish(struct tt_diff_tree *diff)
{
    struct tt_node *nodes = diff->tree.nodes.items;
    for (size_t id = diff->tree.nodes.count; id-- > 0;) {
        const struct tt_flame_change *change = &diff->changes.items[id];
        int64_t vanished = change->new.total ? nodes[id].total : change->base.total;
        nodes[id].total = tt_add(change->new.total, vanished);
        if (id)
            tt_node_add(&nodes[nodes[id].parent], 0, vanished, 0);
    }
}

void tt_diff_tree_release(struct tt_diff_tree *diff)
{
    tt_trace_free(diff->names);
    tt_tree_release(&diff->tree);
    free(diff->changes.items);
}
