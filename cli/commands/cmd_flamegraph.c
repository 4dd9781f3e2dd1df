#include <math.h>
#include <stdio.h>

#include "analyze/call_tree.h"
#include "command.h"
#include "commands/picture.h"
#include "commands/weights.h"
#include "gate/diff_tree.h"
#include "gate/measure.h"
#include "gate/summary.h"
#include "render/svg/flamegraph_svg.h"
#include "render/units.h"

struct flamegraph_options {
    struct tt_look look;
    const char *min_width, *count_name, *base;
    bool inverted, reverse, fold_recursion;
};

static const struct flamegraph_options defaults = {.look = CLI_DEFAULT_LOOK, .min_width = "0.1"};

#define AT(member) offsetof(struct flamegraph_options, member)

static const struct cli_option options[] = {
    CLI_LOOK_OPTIONS(AT(look)),
    {"minwidth", 0, "PIXELS", CLI_TEXT, AT(min_width),
     "leave out frames narrower than PIXELS, or than a percentage such as 2% (default: 0.1)"},
    {"inverted", 0, NULL, CLI_FLAG, AT(inverted), "put the root at the top, as in an icicle graph"},
    {"reverse", 0, NULL, CLI_FLAG, AT(reverse),
     "merge stacks from their leaves instead of their roots"},
    {"countname", 0, "TEXT", CLI_TEXT, AT(count_name),
     "show weights as plain numbers, followed by TEXT"},
    {"fold-recursion", 0, NULL, CLI_FLAG, AT(fold_recursion),
     "merge recursive calls into the outermost call"},
    {"diff", 0, "PATH", CLI_TEXT, AT(base),
     "colour frames by how they changed since the trace PATH"},
    {0},
};

static bool parse_min_share(const struct flamegraph_options *own, double *share,
                            struct tt_error *err)
{
    struct tt_str text = tt_str_of(own->min_width);
    bool is_percent = tt_str_ends_with(text, "%");
    text.len -= is_percent;
    if (!tt_parse_double(text, share) || !isfinite(*share) || *share < 0)
        return tt_fail_pointing(err, "--minwidth", "expected pixels or a percentage, 0 or more",
                                own->min_width, 0);
    *share /= is_percent ? 100 : tt_look_inner_px(&own->look);
    return true;
}

static int64_t min_total_for_share(int64_t whole, double share)
{
    double least = ceil((double)whole * share);
    return least < (double)INT64_MAX ? (int64_t)least : INT64_MAX;
}

static void draw(struct cli_session *session, const struct flamegraph_options *own,
                 const struct tt_tree *tree, const struct tt_flame *flame)
{
    const char *unit = own->count_name ? own->count_name : tt_selection_unit(&session->selection);
    const char *time =
        session->shared.filters.metric == TT_METRIC_CPU ? "of CPU time" : "of wall time";
    struct tt_digits digits;
    struct tt_str whole = tt_amount_text(tree->nodes.items[0].total, unit, &digits);
    char summary[256];
    snprintf(summary, sizeof summary, "%.*s %s, merged by %s", TT_STR_ARGS(whole),
             strcmp(unit, "ns") == 0 ? time : unit, own->reverse ? "leaf, then caller" : "stack");
    struct tt_look look = cli_titled_look(session, own->look, summary);
    tt_write_flamegraph(
        session->out, &look,
        &(struct tt_flamegraph){session->trace, tree, flame, unit, own->inverted, own->reverse});
}

static bool show(struct cli_session *session, const struct flamegraph_options *own,
                 const struct tt_tree *calls, double min_share)
{
    const struct tt_node *root = calls->nodes.items;
    int64_t min_total = min_total_for_share(own->reverse ? root->self : root->total, min_share);
    struct tt_tree reversed = {0};
    const struct tt_tree *tree = own->reverse ? &reversed : calls;
    struct tt_flame flame = {0};
    bool ok = (!own->reverse || tt_flame_reverse(session->trace, calls, min_total, &reversed)) &&
              tt_flame_lay_out(session->trace, tree, min_total, &flame);
    if (ok)
        draw(session, own, tree, &flame);
    free(flame.frames.items);
    tt_tree_release(&reversed);
    return tt_selection_succeeded(&session->selection, ok);
}

static bool draw_diff_tree(struct cli_session *session, const struct flamegraph_options *own,
                           const struct tt_diff_tree *diff, double min_share)
{
    const char *unit = own->count_name ? own->count_name : tt_selection_unit(&session->selection);
    const struct tt_flame_change *root = diff->changes.items;
    struct tt_digits base_digits, new_digits;
    struct tt_str base = tt_amount_text(root->base.total, unit, &base_digits);
    struct tt_str new = tt_amount_text(root->new.total, unit, &new_digits);
    char summary[512];
    snprintf(summary, sizeof summary,
             "%.*s, against %.*s in %s; one run a side, so noise shows too", TT_STR_ARGS(new),
             TT_STR_ARGS(base), own->base);
    struct tt_look look = cli_titled_look(session, own->look, summary);
    struct tt_flame flame = {0};
    bool ok =
        tt_flame_lay_out(diff->names, &diff->tree,
                         min_total_for_share(diff->tree.nodes.items[0].total, min_share), &flame);
    if (ok)
        tt_write_flamegraph(session->out, &look,
                            &(struct tt_flamegraph){diff->names, &diff->tree, &flame, unit,
                                                    own->inverted, .changes = root});
    free(flame.frames.items);
    return tt_selection_succeeded(&session->selection, ok);
}

/* Reads the session's paths, in place of any trace that it has. */
static bool add_side(struct cli_session *session, struct tt_tree_shape shape,
                     struct tt_diff_tree *diff, bool is_base)
{
    struct tt_tree calls = {0};
    tt_selection_release(&session->selection);
    tt_trace_free(session->trace);
    bool ok =
        cli_session_load(session, (struct tt_needs){0}) &&
        tt_call_tree(&session->selection, shape, &calls) &&
        (tt_diff_tree_add(diff, session->trace, &calls, is_base) || tt_fail_memory(&session->err));
    tt_tree_release(&calls);
    return ok;
}

static bool add_base(struct cli_session *session, const char *path, struct tt_tree_shape shape,
                     struct tt_diff_tree *diff)
{
    const char *output = session->shared.output;
    struct tt_paths operands = session->paths;
    session->paths = (struct tt_paths){0};
    bool ok = tt_paths_add(&session->paths, path, &session->err) &&
              (!output || !tt_paths_include(&session->paths, output) ||
               tt_fail(&session->err, TT_ERROR_USAGE,
                       "%s is the base for --diff, and -o will not overwrite it", output)) &&
              add_side(session, shape, diff, true);
    tt_paths_release(&session->paths);
    session->paths = operands;
    return ok;
}

static bool show_change(struct cli_session *session, const struct flamegraph_options *own,
                        struct tt_tree_shape shape, double min_share)
{
    if (own->reverse)
        return tt_fail(&session->err, TT_ERROR_USAGE, "--diff cannot be used with --reverse");
    struct tt_diff_tree diff = {0};
    bool ok = add_base(session, own->base, shape, &diff);
    if (ok) {
        struct tt_warnings of_base = session->trace->warnings;
        double throttling = tt_trace_throttling(session->trace);
        ok = add_side(session, shape, &diff, false);
        if (ok) {
            tt_note(&of_base, TT_WARN_THROTTLING_DIFFERS,
                    throttling != tt_trace_throttling(session->trace));
            tt_warnings_merge(&session->trace->warnings, &of_base);
            tt_diff_tree_finish(&diff);
        }
    }
    ok = ok && draw_diff_tree(session, own, &diff, min_share);
    tt_diff_tree_release(&diff);
    return ok;
}

static bool run(struct cli_session *session, const void *values)
{
    const struct flamegraph_options *own = values;
    struct tt_tree_shape shape = {
        .thread_roots = true, .expands_routes = true, .fold_recursion = own->fold_recursion};
    struct tt_tree calls = {0};
    double min_share = 0;
    if (!cli_check_look(session, &own->look) || !parse_min_share(own, &min_share, &session->err))
        return false;
    if (own->base)
        return show_change(session, own, shape, min_share);
    bool ok = cli_session_load(session, (struct tt_needs){0}) &&
              tt_call_tree(&session->selection, shape, &calls) &&
              show(session, own, &calls, min_share);
    if (ok)
        cli_warn_if_all_zero(session->trace);
    tt_tree_release(&calls);
    return ok;
}

const struct cli_command cli_flamegraph = {
    .name = "flamegraph",
    .summary = "draw the merged stacks as an SVG flamegraph",
    .examples = "  trace-tool flamegraph trace.perfetto > flamegraph.svg\n"
                "  trace-tool flamegraph --reverse --inverted -o callers.svg app.cpuprofile\n",
    .groups = CLI_WITH(PICTURE) | CLI_WITH(SELECT) | CLI_WITH(ROWS) | CLI_WITH(STACKS),
    CLI_OWN_OPTIONS(options, defaults),
    .run = run,
};
