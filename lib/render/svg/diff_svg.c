#include "render/svg/diff_svg.h"

#include "io/escape.h"
#include "render/svg/flamegraph_svg.h"

enum { MOST_LISTED = 5, MOST_LINES = 2 * MOST_LISTED + 5, LONGEST_LOCATION = 200 };

/* Only the two sure and large changes have a strong colour. */
static const struct tt_legend_entry looks[TT_MARKS] = {
    [TT_MARK_SLOWER] = {"slower", {"#f4604f"}},
    [TT_MARK_SLIGHTLY_SLOWER] = {"slower, but small", {"#f8b4a8"}},
    [TT_MARK_CALLS_SLOWER] = {"calls what is slower", {"#fae0d8"}},
    [TT_MARK_FASTER] = {"faster", {"#569cf2"}},
    [TT_MARK_SLIGHTLY_FASTER] = {"faster, but small", {"#b0d0f8"}},
    [TT_MARK_GREW] = {"grew, which may be noise", {"#f8cfc6"}},
    [TT_MARK_SHRANK] = {"shrank, which may be noise", {"#c9def9"}},
    [TT_MARK_VANISHED] = {"vanished, at its old width", {"#d8cdeb"}},
    [TT_MARK_SAME] = {"the same", {"#cfd2d0"}},
    [TT_MARK_UNSURE] = {"no change found", {"#e8e8e6"}},
};

_Static_assert((int)TT_MARKS <= (int)TT_KINDS + 1, "a legend has room for every mark");

struct painter {
    const struct tt_diff_flamegraph *graph;
    struct tt_page page;
    struct tt_table *text; /* owns the phrases */
    const char *unit;      /* of the weights */
    const char *lines[MOST_LINES];
    size_t line_count;
};

static struct tt_legend legend_of(const struct tt_diff_flamegraph *graph)
{
    bool present[TT_MARKS] = {0};
    for (size_t i = 0; i < graph->flame->frames.count; i++)
        present[graph->tree->nodes.items[graph->flame->frames.items[i].node].mark] = true;
    struct tt_legend legend = {0};
    for (size_t i = 0; i < TT_MARKS; i++) {
        size_t mark = (TT_MARK_SLOWER + i) % TT_MARKS; /* the greys come last */
        if (present[mark])
            legend.entries[legend.count++] = looks[mark];
    }
    return legend;
}

static const char *amount_text(struct tt_table *text, double amount, const char *unit)
{
    const char *number = tt_cell_text(tt_value_text(text, amount, unit));
    return tt_str_matches(tt_str_of(unit), "ns,count," TT_UNIT_SHARE)
               ? number
               : tt_sentence(text, "%s %s", number, unit);
}

/* Such as "10.00 ms to 12.00 ms" or "10 to 12 bytes". */
static const char *amounts_text(struct tt_table *text, double base, double new, const char *unit)
{
    return tt_sentence(text, "%s to %s", tt_cell_text(tt_value_text(text, base, unit)),
                       amount_text(text, new, unit));
}

/* Such as "self 10.00 ms to 12.00 ms (+20.0%; interval +1.000 ms to +3.000 ms)". */
static const char *row_text(const struct painter *painter, const struct tt_diff *diff,
                            const struct tt_change *row)
{
    const struct tt_query *query = &diff->comparison->query;
    bool is_overall = row == &diff->overall;
    const char *unit = tt_query_unit(diff->comparison->summary, query);
    if (is_overall || (query->kind == TT_ENTITY_FUNCTION && !query->as_share))
        unit = painter->unit;
    struct tt_table *text = painter->text;
    const char *growth = tt_cell_text(tt_growth_text(text, row));
    const char *interval = tt_cell_text(tt_interval_text(text, row, unit));
    const char *measure = tt_measure_name(is_overall             ? TT_MEASURE_TOTAL
                                          : row->small_functions ? TT_MEASURE_SELF
                                                                 : query->measure);
    if (isnan(row->delta))
        return tt_sentence(text, "%s on one side only", measure);
    return tt_sentence(text, "%s %s (%s%s%s)", measure,
                       amounts_text(text, row->base, row->new, unit), growth,
                       *interval ? "; interval " : "", interval);
}

static const char *location_text(struct tt_table *text, const struct tt_diff *diff,
                                 const struct tt_entity *entity)
{
    return tt_cell_text(
        tt_change_cells(text, &diff->project, &(struct tt_change){entity}).location);
}

/* The words above the frames. */

static void add_line(struct painter *painter, const char *line)
{
    painter->lines[painter->line_count++] = line;
}

static const char *runs_text(struct tt_table *text, const struct tt_comparison *how)
{
    size_t base = how->base.count, new = how->new.count;
    if (how->is_paired)
        return tt_sentence(text, "%zu paired round%s", new, TT_PLURAL(new));
    return tt_sentence(text, "%zu new run%s against %zu base run%s", new, TT_PLURAL(new), base,
                       TT_PLURAL(base));
}

/* Such as "each function's self time". */
static const char *compared_text(const struct painter *painter, const struct tt_diff *diff)
{
    const struct tt_query *query = &diff->comparison->query;
    const char *unit = tt_summary_unit(diff->comparison->summary, query->view, query->measure);
    return tt_sentence(painter->text, "each %s's %s%s", diff->noun,
                       query->as_share ? "share of " : "",
                       tt_quantity_text(painter->text, query->measure, unit));
}

static const char *explanation(const struct painter *painter)
{
    const struct tt_diff *functions = painter->graph->functions, *routes = painter->graph->routes;
    return tt_sentence(
        painter->text, "%s. Widths are %s. Colours and labels show the change in %s%s%s.",
        runs_text(painter->text, functions->comparison),
        functions->comparison->new.count == 1 ? "those of the new run" : "means of the new runs",
        routes ? compared_text(painter, routes) : "", routes ? " and " : "",
        compared_text(painter, functions));
}

/* The rows that `diff` shows first: without verdicts, the largest differences. */
static bool is_listed(const struct tt_diff *diff, const struct tt_change *row)
{
    return tt_noise_is_judged(diff->comparison) ? row->verdict <= TT_FASTER : fabs(row->delta) > 0;
}

/* A frame may be too narrow for its label, and an image has no tooltips. */
static void list_changes(struct painter *painter, const struct tt_diff *diff)
{
    struct tt_table *text = painter->text;
    bool is_judged = tt_noise_is_judged(diff->comparison);
    size_t count = 0;
    for (size_t i = 0; i < diff->changes.count; i++) {
        const struct tt_change *row = &diff->changes.items[i];
        if (!is_listed(diff, row) || ++count > MOST_LISTED)
            continue;
        const char *location = row->small_functions ? "" : location_text(text, diff, row->entity);
        add_line(painter,
                 tt_sentence(text, "%s%s%s: %s%s%s", tt_change_name(text, &diff->project, row),
                             is_judged ? " is " : "",
                             is_judged ? tt_verdict_name(row->verdict) : "",
                             row_text(painter, diff, row), *location ? ", in " : "", location));
    }
    if (is_judged && count > MOST_LISTED)
        add_line(painter, tt_sentence(text, "%zu more changed, which trace-tool diff lists.",
                                      count - MOST_LISTED));
}

static void choose_words(struct painter *painter)
{
    const struct tt_diff_flamegraph *graph = painter->graph;
    const char *verdict =
        tt_diff_verdict(painter->text, graph->routes ? graph->routes : graph->functions);
    if (painter->page.look.subtitle)
        add_line(painter, verdict);
    else
        painter->page.look.subtitle = verdict;
    if (graph->routes)
        list_changes(painter, graph->routes);
    list_changes(painter, graph->functions);
    add_line(painter, explanation(painter));
}

/* The frames. */

static void write_line(const struct painter *painter, const char *line)
{
    tt_write_char(painter->page.out, '\n');
    tt_write_xml(painter->page.out, tt_str_of(line));
}

/* Such as "total 10.00 ms to 12.00 ms (+20.0%)". */
static const char *weights_text(const struct painter *painter, const char *caption, double base,
                                double new)
{
    struct tt_table *text = painter->text;
    const struct tt_comparison *how = painter->graph->functions->comparison;
    const char *mean = how->base.count + how->new.count > 2 ? "mean " : "";
    if (!painter->graph->tree->has_base)
        return tt_sentence(text, "%s%s %s", mean, caption, amount_text(text, new, painter->unit));
    const char *amounts = amounts_text(text, base, new, painter->unit);
    if (base == 0 && new == 0)
        return tt_sentence(text, "%s%s %s", mean, caption, amounts);
    struct tt_change change = {NULL, base, new, new - base};
    return tt_sentence(text, "%s%s %s (%s)", mean, caption, amounts,
                       new == 0 ? "vanished" : tt_cell_text(tt_growth_text(text, &change)));
}

static const struct tt_diff *diff_of(const struct painter *painter, const struct tt_diff_node *node)
{
    return node->route ? painter->graph->routes : painter->graph->functions;
}

static const char *verdict_text(const struct painter *painter, const struct tt_diff_node *node)
{
    const struct tt_diff *diff = diff_of(painter, node);
    const struct tt_change *row = node->row;
    const char *subject = row == &diff->overall ? "overall"
                          : node->route || row->small_functions
                              ? tt_change_name(painter->text, &diff->project, row)
                              : "over all calls";
    const char *verdict = !tt_noise_is_judged(diff->comparison)    ? "no verdict"
                          : row->weight == 0 && !isnan(row->delta) ? "too small to test"
                                                                   : tt_verdict_name(row->verdict);
    return tt_sentence(painter->text, "%s, %s: %s", subject, verdict, row_text(painter, diff, row));
}

static void write_tooltip(const struct painter *painter, uint32_t id)
{
    const struct tt_diff_tree *tree = painter->graph->tree;
    const struct tt_diff_node *node = &tree->nodes.items[id];
    write_line(painter, weights_text(painter, "total", node->base.total, node->new.total));
    if (node->function)
        write_line(painter, weights_text(painter, "self", node->base.self, node->new.self));
    if (node->row)
        write_line(painter, verdict_text(painter, node));
    enum tt_kind kind = tree->names->frames.items[tree->tree.nodes.items[id].frame].kind;
    if (kind != TT_KIND_OTHER)
        write_line(painter, tt_kind_caption(kind));
    const char *location =
        node->function ? location_text(painter->text, painter->graph->functions, node->function)
                       : "";
    if (*location) {
        tt_write_char(painter->page.out, '\n');
        tt_write_fitted_xml(painter->page.out, tt_str_of(location), LONGEST_LOCATION);
    }
}

/* A label names the value that changed, unless that is what the frame's width shows. In a narrow
 * frame, "self" would leave no room for the figure. */
static bool names_measure(const struct painter *painter, const struct tt_diff_node *node,
                          int64_t size)
{
    enum { NARROW_PX = 120 };
    bool is_wide = tt_page_x(&painter->page, size) - TT_MARGIN_PX > NARROW_PX;
    bool compares_self = diff_of(painter, node)->comparison->query.measure == TT_MEASURE_SELF;
    return node->route ||
           (node->function && compares_self && is_wide && node->new.self < 0.9 * node->new.total);
}

static const char *note_of(const struct painter *painter, const struct tt_diff_node *node,
                           int64_t size)
{
    if (node->mark <= TT_MARK_SAME || node->mark == TT_MARK_CALLS_SLOWER ||
        node->mark == TT_MARK_VANISHED || node->row->small_functions)
        return NULL;
    const struct tt_comparison *how = diff_of(painter, node)->comparison;
    const char *measure =
        names_measure(painter, node, size) ? tt_measure_name(how->query.measure) : "";
    return tt_sentence(painter->text, "%s%s%s%s", measure, *measure ? " " : "",
                       tt_cell_text(tt_growth_text(painter->text, node->row)),
                       tt_noise_is_judged(how) ? "" : "?");
}

static bool write_frame(struct painter painter, struct tt_flame_frame frame, size_t top)
{
    const struct tt_diff_flamegraph *graph = painter.graph;
    const struct tt_diff_node *node = &graph->tree->nodes.items[frame.node];
    struct tt_flamegraph frames = {graph->tree->names, &graph->tree->tree, graph->flame,
                                   .inverted = graph->inverted};
    struct tt_table text = {0};
    painter.text = &text;
    struct tt_box box = tt_flamegraph_box(&painter.page, &frames, frame, top);
    box.fill = looks[node->mark].fill;
    box.note = note_of(&painter, node, box.size);
    tt_box_begin(&painter.page, &box);
    write_tooltip(&painter, frame.node);
    tt_box_end(&painter.page, &box);
    bool ok = !text.out_of_memory;
    tt_table_release(&text);
    return ok;
}

static bool write_page(const struct painter *painter)
{
    const struct tt_page *page = &painter->page;
    const struct tt_flame *flame = painter->graph->flame;
    size_t y = tt_page_body_y(page),
           words_px = painter->line_count * TT_TEXT_LINE_PX + TT_MARGIN_PX;
    tt_page_begin(page, words_px + flame->levels * page->look.row_px);
    for (size_t i = 0; i < painter->line_count; i++)
        tt_page_note(page, y + i * TT_TEXT_LINE_PX,
                     i + 1 < painter->line_count ? TT_SVG_INK : TT_SVG_FAINT,
                     tt_str_of(painter->lines[i]));
    tt_boxes_begin(page);
    bool ok = true;
    for (size_t i = 0; ok && i < flame->frames.count; i++)
        ok = write_frame(*painter, flame->frames.items[i], y + words_px);
    tt_boxes_end(page);
    tt_page_end(page, TT_SCRIPT_FLAMEGRAPH);
    return ok;
}

bool tt_write_diff_flamegraph(struct tt_output *out, const struct tt_look *look,
                              const struct tt_diff_flamegraph *graph)
{
    const struct tt_comparison *how = graph->functions->comparison;
    struct tt_table text = {0};
    struct painter painter = {
        graph,
        {out, *look, legend_of(graph), graph->tree->tree.nodes.items[0].total},
        &text,
        graph->count_name ? graph->count_name
                          : tt_summary_unit(how->summary, how->query.view, TT_MEASURE_TOTAL)};
    choose_words(&painter);
    bool ok = !text.out_of_memory;
    if (ok && !graph->flame->frames.count)
        tt_page_empty(out, &painter.page.look);
    else if (ok)
        ok = write_page(&painter);
    tt_table_release(&text);
    return ok;
}
