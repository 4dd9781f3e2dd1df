#include "analyze/call_tree.h"

#include "analyze/aggregate.h"
#include "analyze/by_line.h"
#include "analyze/gather_spans.h"
#include "analyze/label.h"

/* Where a path's own time goes. A hidden frame's goes where its caller's does. */
enum fate {
    DROPPED,
    INTO_TOTAL, /* its frame is not chosen, but an ancestor is */
    INTO_SELF,
};

struct placement {
    uint32_t node;
    uint32_t track_label;
    uint8_t fate;        /* enum fate */
    uint8_t stack_marks; /* of all the path's frames */
};

struct shaper {
    const struct tt_selection *selection;
    struct tt_tree_shape shape;
    struct tt_tree *tree;
    struct tt_labeller labeller;
    TT_VECTOR(bool) placed; /* by label, to spare a search for one that cannot be an ancestor */
};

const char *tt_selection_unit(const struct tt_selection *selection)
{
    const struct tt_trace *trace = selection->trace;
    if (trace->weights.in_millionths)
        return TT_UNIT_MICROSAMPLES;
    if (selection->filters->metric == TT_METRIC_SAMPLES)
        return TT_UNIT_SAMPLES;
    return trace->weights.unit ? tt_trace_text(trace, trace->weights.unit).ptr : "ns";
}

static uint32_t find_ancestor(struct shaper *shaper, uint32_t node, uint32_t label)
{
    if (!TT_EXTEND(&shaper->placed, (size_t)label + 1)) {
        shaper->tree->out_of_memory = true;
        return 0;
    }
    bool may_recur = shaper->placed.items[label];
    shaper->placed.items[label] = true;
    const struct tt_node *nodes = shaper->tree->nodes.items;
    while (may_recur && node && nodes[node].frame != label)
        node = nodes[node].parent;
    return may_recur ? node : 0;
}

/* A call within one file, say, stays in that file's node. */
static uint32_t place_label(struct shaper *shaper, uint32_t parent, uint32_t label)
{
    bool is_group = shaper->labeller.by != TT_BY_FUNCTION && shaper->labeller.by != TT_BY_LINE;
    if (is_group && shaper->tree->nodes.items[parent].frame == label)
        return parent;
    uint32_t ancestor = shaper->shape.fold_recursion ? find_ancestor(shaper, parent, label) : 0;
    return ancestor ? ancestor : tt_tree_child(shaper->tree, parent, label);
}

static struct placement place_path(struct shaper *shaper, const struct tt_node *path,
                                   struct placement at)
{
    uint32_t frame = path->frame & ~TT_NOT_ADMITTED;
    int marks = shaper->selection->marks[frame];
    bool is_hidden = marks & TT_HIDDEN;
    at.stack_marks |= (uint8_t)(marks & TT_STACK_MARKS);
    if (!is_hidden && marks & TT_CHOSEN && frame == path->frame) {
        at.node = place_label(shaper, at.node, tt_label(&shaper->labeller, frame, at.track_label));
        at.fate = INTO_SELF;
    } else if (!is_hidden && at.fate == INTO_SELF) {
        at.fate = INTO_TOTAL;
    }
    if (at.fate == DROPPED || !tt_marks_keep_stack(at.stack_marks))
        return at;

    /* A hidden function's samples become its caller's, but a hidden slice is not counted. */
    const struct tt_frame *frames = shaper->selection->trace->frames.items;
    struct tt_node *node = &shaper->tree->nodes.items[at.node];
    bool counts = !is_hidden || (frames[frame].type != TT_FRAME_EVENT &&
                                 frames[node->frame].type != TT_FRAME_EVENT);
    bool is_own = at.fate == INTO_SELF;
    tt_node_add(node, is_own ? path->self : 0, path->self, is_own && counts ? path->count : 0);
    return at;
}

static bool shape_paths(struct shaper *shaper, const struct tt_tree *paths)
{
    struct placement *placements = tt_allocate(paths->nodes.count, sizeof *placements);
    for (size_t id = 1; placements && id < paths->nodes.count; id++) {
        const struct tt_node *path = &paths->nodes.items[id];
        if (path->parent) {
            placements[id] = place_path(shaper, path, placements[path->parent]);
        } else {
            placements[id].track_label = path->frame;
            placements[id].node =
                shaper->shape.thread_roots ? tt_tree_child(shaper->tree, 0, path->frame) : 0;
        }
    }
    free(placements);
    return placements != NULL;
}

static bool build(const struct tt_selection *selection, struct tt_tree_shape shape, bool with_async,
                  struct tt_tree *tree)
{
    struct shaper shaper = {
        selection, shape, tree, {selection->trace, selection->filters->by, {0}}, {0}};
    struct tt_tree paths;
    bool ok = tt_tree_init(&paths) && tt_tree_init(tree) &&
              tt_gather_paths(selection, TT_TRACK_THREAD, &paths) &&
              (!with_async || tt_gather_paths(selection, TT_TRACK_ASYNC, &paths)) &&
              (!with_async || tt_gather_spans(selection, &paths)) && shape_paths(&shaper, &paths);
    tt_tree_release(&paths);
    free(shaper.labeller.labels.items);
    free(shaper.placed.items);
    return ok &&
           (selection->filters->by != TT_BY_LINE || tt_split_by_line(selection->trace, tree)) &&
           tt_tree_finish(tree);
}

/* A lone thread's node says nothing, so its children take its place. */
static void remove_lone_root(struct tt_tree *tree)
{
    struct tt_node *nodes = tree->nodes.items;
    size_t count = tree->nodes.count;
    for (size_t id = 2; id < count; id++)
        if (!nodes[id].parent)
            return;
    if (count < 2 || nodes[1].self)
        return;
    for (size_t id = 2; id < count; id++) {
        nodes[id - 1] = nodes[id];
        nodes[id - 1].parent--;
    }
    tree->nodes.count--;
}

bool tt_call_tree(const struct tt_selection *selection, struct tt_tree_shape shape,
                  struct tt_tree *tree)
{
    bool with_async = selection->filters->async;
    *tree = (struct tt_tree){0};
    bool ok = build(selection, shape, with_async, tree);
    /* Async tracks have only wall time. */
    if (ok && tree->nodes.count == 1 && !with_async &&
        selection->filters->metric == TT_METRIC_WALL) {
        tt_tree_release(tree);
        ok = build(selection, shape, true, tree);
    }
    if (ok && shape.thread_roots)
        remove_lone_root(tree);
    if (ok && tree->nodes.count == 1)
        tt_selection_explain_nothing(selection);
    return tt_selection_succeeded(selection, ok);
}
