#include <math.h>
#include <stdio.h>

#include "analyze/call_tree.h"
#include "command.h"
#include "commands/picture.h"
#include "render/svg/flamegraph.h"
#include "render/units.h"

struct flamegraph_options {
    struct tt_look look;
    const char *min_width, *count_name;
    bool inverted, reverse, fold_recursion;
};

static const struct flamegraph_options defaults = {.look = CLI_DEFAULT_LOOK, .min_width = "0.1"};

#define AT(member) offsetof(struct flamegraph_options, member)

static const struct cli_option options[] = {
    CLI_LOOK_OPTIONS(AT(look)),
    {"minwidth", 0, "PIXELS", CLI_TEXT, AT(min_width),
     "leave out narrower frames (0.1); 2% is a share"},
    {"inverted", 0, NULL, CLI_FLAG, AT(inverted), "hang the frames from the top, as icicles"},
    {"reverse", 0, NULL, CLI_FLAG, AT(reverse), "merge stacks from their leaves"},
    {"countname", 0, "TEXT", CLI_TEXT, AT(count_name), "show plain numbers, in this unit"},
    {"fold-recursion", 0, NULL, CLI_FLAG, AT(fold_recursion),
     "merge recursive calls into the first"},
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

static int64_t least_with_share(int64_t whole, double share)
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
    int64_t min_total = least_with_share(own->reverse ? root->self : root->total, min_share);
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

static bool run(struct cli_session *session, const void *values)
{
    const struct flamegraph_options *own = values;
    struct tt_tree_shape shape = {.thread_roots = true, .fold_recursion = own->fold_recursion};
    struct tt_tree calls = {0};
    double min_share = 0;
    bool ok =
        cli_check_look(session, &own->look) && parse_min_share(own, &min_share, &session->err) &&
        cli_session_load(session, (struct tt_needs){0}) &&
        tt_call_tree(&session->selection, shape, &calls) && show(session, own, &calls, min_share);
    tt_tree_release(&calls);
    return ok;
}

const struct cli_command cli_flamegraph = {
    .name = "flamegraph",
    .summary = "draw the merged stacks as an SVG flamegraph",
    .examples = "  trace-tool flamegraph trace.perfetto > flamegraph.svg\n"
                "  trace-tool flamegraph --reverse --inverted -o callers.svg app.cpuprofile\n",
    .groups = CLI_WITH(SELECT) | CLI_WITH(ROWS) | CLI_WITH(STACKS),
    CLI_OWN_OPTIONS(options, defaults),
    .run = run,
};
