#include "render/svg/flamegraph_svg.h"

static enum tt_kind kind_of(const struct tt_flamegraph *graph, uint32_t node)
{
    return graph->trace->frames.items[graph->tree->nodes.items[node].frame].kind;
}

static struct tt_str name_of(const struct tt_flamegraph *graph, uint32_t node)
{
    return node ? tt_frame_name(graph->trace, graph->tree->nodes.items[node].frame)
                : tt_str_of("all");
}

static struct tt_legend legend_of(const struct tt_look *look, const struct tt_flamegraph *graph)
{
    bool present[TT_KINDS] = {0};
    for (size_t i = 0; i < graph->flame->frames.count; i++)
        present[kind_of(graph, graph->flame->frames.items[i].node)] = true;
    return tt_legend_of_kinds(look->palette, present);
}

/* In a reversed tree, a node has just the self time of a leaf that was reached through it. */
static void write_tooltip(const struct tt_page *page, const struct tt_flamegraph *graph,
                          uint32_t id)
{
    const struct tt_node *node = &graph->tree->nodes.items[id];
    if (!id || !graph->reversed)
        tt_box_amount(page, "total", node->total, graph->unit);
    if (id)
        tt_box_amount(page, graph->reversed && node->parent ? "through this caller" : "self",
                      node->self, graph->unit);
    tt_box_origin(page, graph->trace, node->frame);
}

struct tt_box tt_flamegraph_box(const struct tt_page *page, const struct tt_flamegraph *graph,
                                struct tt_flame_frame frame, size_t top)
{
    size_t row = graph->inverted ? frame.depth : graph->flame->levels - 1 - frame.depth;
    return (struct tt_box){
        .start = frame.start,
        .size = graph->tree->nodes.items[frame.node].total,
        .y = top + row * page->look.row_px,
        .name = name_of(graph, frame.node),
    };
}

static void write_frame(const struct tt_page *page, const struct tt_flamegraph *graph,
                        struct tt_flame_frame frame, size_t top)
{
    struct tt_box box = tt_flamegraph_box(page, graph, frame, top);
    box.fill = tt_frame_fill(page->look.palette, kind_of(graph, frame.node), box.name);
    tt_box_begin(page, &box);
    write_tooltip(page, graph, frame.node);
    tt_box_end(page, &box);
}

void tt_write_flamegraph(struct tt_output *out, const struct tt_look *look,
                         const struct tt_flamegraph *graph)
{
    const struct tt_flame *flame = graph->flame;
    if (!flame->frames.count) {
        tt_page_empty(out, look);
        return;
    }
    struct tt_page page = {out, *look, legend_of(look, graph), graph->tree->nodes.items[0].total};
    size_t top = tt_page_body_y(&page);
    tt_page_begin(&page, flame->levels * look->row_px);
    tt_boxes_begin(&page);
    for (size_t i = 0; i < flame->frames.count; i++)
        write_frame(&page, graph, flame->frames.items[i], top);
    tt_boxes_end(&page);
    tt_page_end(&page, TT_SCRIPT_FLAMEGRAPH);
}
