#include "render/svg/flamegraph_svg.h"

#include <math.h>
#include <stdio.h>

#include "render/svg/box.h"
#include "render/units.h"

/* Red for a total that grew and blue for one that shrank, deeper for a greater change. */
static struct tt_fill change_fill(int64_t base, int64_t new)
{
    static const double same[] = {232, 232, 230}, grown[] = {244, 104, 88},
                        shrunk[] = {96, 156, 236};
    struct tt_fill fill = {"rgb(190,172,222)"};
    if (base && !new)
        return fill;
    /* The colour is full once a frame has doubled or halved. */
    double depth = fmin(2 * fabs(tt_share(new - base, TT_MAX(base, new))), 1), mixed[3];
    for (size_t i = 0; i < TT_COUNT(mixed); i++)
        mixed[i] = same[i] + depth * ((new > base ? grown : shrunk)[i] - same[i]);
    snprintf(fill.text, sizeof fill.text, "rgb(%.0f,%.0f,%.0f)", mixed[0], mixed[1], mixed[2]);
    return fill;
}

static struct tt_legend change_legend(void)
{
    return (struct tt_legend){{{"doubled or new", change_fill(1, 2)},
                               {"grew", change_fill(4, 5)},
                               {"the same", change_fill(1, 1)},
                               {"shrank", change_fill(5, 4)},
                               {"halved", change_fill(2, 1)},
                               {"vanished, at its old width", change_fill(1, 0)}},
                              6};
}

/* A line of a tooltip, such as "total 10.00 ms to 12.00 ms (+20.0%)". */
static void write_change(struct tt_output *out, const char *caption, int64_t base, int64_t new,
                         const char *unit)
{
    struct tt_digits base_digits, new_digits;
    struct tt_str before = tt_amount_text(base, unit, &base_digits);
    struct tt_str after = tt_amount_text(new, unit, &new_digits);
    tt_write_format(out, "\n%s %.*s to %.*s", caption, TT_STR_ARGS(before), TT_STR_ARGS(after));
    tt_box_unit(out, unit);
    if (base && new)
        tt_write_format(out, " (%+.1f%%)", 100 * tt_share(new - base, base));
    else if (base || new)
        tt_write_text(out, new ? " (new)" : " (vanished)");
}

static enum tt_kind kind_of(const struct tt_flamegraph *graph, uint32_t node)
{
    return graph->trace->frames.items[graph->tree->nodes.items[node].frame].kind;
}

static struct tt_str name_of(const struct tt_flamegraph *graph, uint32_t node)
{
    return node ? tt_frame_name(graph->trace, graph->tree->nodes.items[node].frame)
                : tt_str_of("all");
}

static struct tt_fill fill_of(const struct tt_page *page, const struct tt_flamegraph *graph,
                              uint32_t node)
{
    if (graph->changes)
        return change_fill(graph->changes[node].base.total, graph->changes[node].new.total);
    return tt_frame_fill(page->look.palette, kind_of(graph, node), name_of(graph, node));
}

static struct tt_legend legend_of(const struct tt_look *look, const struct tt_flamegraph *graph)
{
    if (graph->changes)
        return change_legend();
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
    if (graph->changes) {
        const struct tt_flame_change *change = &graph->changes[id];
        write_change(page->out, "total", change->base.total, change->new.total, graph->unit);
        if (id)
            write_change(page->out, "self", change->base.self, change->new.self, graph->unit);
    } else {
        if (!id || !graph->reversed)
            tt_box_amount(page, "total", node->total, graph->unit);
        if (id)
            tt_box_amount(page, graph->reversed && node->parent ? "through this caller" : "self",
                          node->self, graph->unit);
    }
    tt_box_origin(page, graph->trace, node->frame);
}

static void write_frame(const struct tt_page *page, const struct tt_flamegraph *graph,
                        struct tt_flame_frame frame, size_t top)
{
    size_t row = graph->inverted ? frame.depth : graph->flame->levels - 1 - frame.depth;
    struct tt_box box = {
        .start = frame.start,
        .size = graph->tree->nodes.items[frame.node].total,
        .y = top + row * page->look.row_px,
        .name = name_of(graph, frame.node),
        .fill = fill_of(page, graph, frame.node),
    };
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
