#include <math.h>
#include <stdio.h>

#include "analyze/call_tree.h"
#include "base/path.h"
#include "command.h"
#include "commands/diff_picture.h"
#include "commands/picture.h"
#include "commands/weights.h"
#include "render/svg/flamegraph_svg.h"
#include "render/units.h"

struct flamegraph_options {
    struct tt_look look;
    const char *min_width, *count_name, *base;
    bool inverted, reverse, fold_recursion, per_thread;
    struct cli_diff_options diff;
};

static const struct flamegraph_options defaults = {.look = CLI_DEFAULT_LOOK,
                                                   .diff = {CLI_DIFF_DEFAULTS}};

#define AT(member) offsetof(struct flamegraph_options, member)

static const struct cli_option options[] = {
    CLI_LOOK_OPTIONS(AT(look)),
    {"minwidth", 0, "PIXELS", CLI_TEXT, AT(min_width),
     "leave out frames narrower than PIXELS, or than a percentage such as 2% (default: 0.1, or 3 "
     "with --diff)"},
    {"inverted", 0, NULL, CLI_FLAG, AT(inverted), "put the root at the top, as in an icicle graph"},
    {"reverse", 0, NULL, CLI_FLAG, AT(reverse),
     "merge stacks from their leaves instead of their roots"},
    {"countname", 0, "TEXT", CLI_TEXT, AT(count_name),
     "show weights as plain numbers, followed by TEXT"},
    {"fold-recursion", 0, NULL, CLI_FLAG, AT(fold_recursion),
     "merge recursive calls into the outermost call"},
    {"per-thread", 0, NULL, CLI_FLAG, AT(per_thread),
     "give each thread and file a root of its own, instead of merging those of one kind"},
    {"diff", 0, "PATH", CLI_TEXT, AT(base),
     "colour frames by what `diff` finds against the base runs in PATH"},
    {"measure", 0, "self|total|count|p50|p95|p99|max", CLI_CHOICE, AT(diff.measure),
     "compare self or total time, or with --by route a value of routes (default: self, p99)"},
    {0},
};

static bool is_diff(const struct flamegraph_options *own)
{
    return own->base || own->diff.divider;
}

static bool parse_min_share(const struct flamegraph_options *own, double *share,
                            struct tt_error *err)
{
    if (!own->min_width) {
        *share = (is_diff(own) ? CLI_DIFF_MIN_WIDTH_PX : 0.1) / tt_look_inner_px(&own->look);
        return true;
    }
    struct tt_str text = tt_str_of(own->min_width);
    bool is_percent = tt_str_ends_with(text, "%");
    text.len -= is_percent;
    if (!tt_parse_double(text, share) || !isfinite(*share) || *share < 0)
        return tt_fail_pointing(err, "--minwidth", "expected pixels or a percentage, 0 or more",
                                own->min_width, 0);
    *share /= is_percent ? 100 : tt_look_inner_px(&own->look);
    return true;
}

static void draw(struct cli_session *session, const struct flamegraph_options *own,
                 const struct tt_tree *tree, const struct tt_flame *flame, size_t merged_threads)
{
    const char *unit = own->count_name ? own->count_name : tt_selection_unit(&session->selection);
    const char *time =
        session->shared.filters.metric == TT_METRIC_CPU ? "of CPU time" : "of wall time";
    struct tt_digits digits;
    struct tt_str whole = tt_amount_text(tree->nodes.items[0].total, unit, &digits);
    char summary[512], threads[128] = "";
    if (merged_threads)
        snprintf(threads, sizeof threads,
                 "; %zu threads or files are merged by kind, and --per-thread shows them apart",
                 merged_threads);
    snprintf(summary, sizeof summary, "%.*s %.200s, merged by %s%s", TT_STR_ARGS(whole),
             strcmp(unit, "ns") == 0 ? time : unit, own->reverse ? "leaf, then caller" : "stack",
             threads);
    struct tt_look look = cli_titled_look(session, own->look, summary);
    tt_write_flamegraph(
        session->out, &look,
        &(struct tt_flamegraph){session->trace, tree, flame, unit, own->inverted, own->reverse});
}

static bool show(struct cli_session *session, const struct flamegraph_options *own,
                 const struct tt_tree *calls, double min_share)
{
    const struct tt_node *root = calls->nodes.items;
    int64_t min_total = tt_flame_min_total(own->reverse ? root->self : root->total, min_share);
    struct tt_tree reversed = {0};
    const struct tt_tree *tree = own->reverse ? &reversed : calls;
    struct tt_flame flame = {0};
    bool ok = (!own->reverse || tt_flame_reverse(session->trace, calls, min_total, &reversed)) &&
              tt_flame_lay_out(session->trace, tree, min_total, &flame);
    if (ok)
        draw(session, own, tree, &flame, calls->merged_threads);
    free(flame.frames.items);
    tt_tree_release(&reversed);
    return tt_selection_succeeded(&session->selection, ok);
}

static bool show_trace(struct cli_session *session, const struct flamegraph_options *own,
                       double min_share)
{
    struct tt_tree_shape shape = {.thread_roots = true,
                                  .merges_threads = !own->per_thread &&
                                                    session->shared.filters.by != TT_BY_THREAD,
                                  .expands_routes = true,
                                  .fold_recursion = own->fold_recursion};
    struct tt_tree calls = {0};
    bool ok = cli_session_begin(session) &&
              cli_session_load(session, (struct tt_needs){.call_tree_only = true}) &&
              tt_call_tree(&session->selection, shape, &calls) &&
              show(session, own, &calls, min_share);
    if (ok)
        cli_warn_if_all_zero(session->trace);
    tt_tree_release(&calls);
    return ok;
}

static struct tt_str directory_of(const char *path)
{
    return (struct tt_str){path, (size_t)(tt_base_name(path) - path)};
}

/* Such as "runs/base-" for "runs/base-12.json". */
static struct tt_str stem_of(const char *path)
{
    return (struct tt_str){path,
                           directory_of(path).len + strcspn(tt_base_name(path), "0123456789")};
}

/* The shell turns `--diff base-* new-*` into one base and many operands, of which the first is
 * named like the base and the last is not. */
static bool require_one_side(struct cli_session *session, const char *base)
{
    const char *first = session->operands.items[0], *last = TT_LAST(&session->operands);
    struct tt_str (*key)(const char *) =
        tt_str_equal(directory_of(first), directory_of(last)) ? stem_of : directory_of;
    size_t runs = 1;
    if (tt_str_equal(key(base), key(first)) && !tt_str_equal(key(base), key(last)) &&
        !cli_runs_count(session, session->operands, &runs))
        return false;
    return runs == 1 ||
           tt_fail(&session->err, TT_ERROR_USAGE,
                   "--diff takes one path, so it is not clear which of the other %zu runs are new; "
                   "use `--diff BASE... --vs NEW...`, or a directory for each side",
                   runs);
}

static bool show_change(struct cli_session *session, const struct flamegraph_options *own,
                        double min_share)
{
    const tt_texts *operands = &session->operands;
    size_t more_base = own->diff.divider ? own->diff.divider - 1 : 0;
    if (more_base == operands->count || (!own->base && !more_base))
        return tt_fail(
            &session->err, TT_ERROR_USAGE,
            "--diff needs runs to compare: use `--diff BASE NEW`, or `--diff BASE... --vs NEW...`");
    if (!own->diff.divider && !require_one_side(session, own->base))
        return false;
    struct cli_diff_picture picture = {own->look,       own->diff,     min_share,
                                       own->count_name, own->inverted, own->fold_recursion};
    picture.diff.by = session->shared.filters.by;
    struct cli_sides sides = {.new = {operands->items + more_base, operands->count - more_base}};
    bool ok = ((!own->base || TT_PUSH(&sides.base, own->base)) &&
               TT_APPEND(&sides.base, operands->items, more_base)) ||
              tt_fail_memory(&session->err);
    ok = ok && cli_draw_diff(session, &picture, sides, NULL);
    free(sides.base.items);
    return ok;
}

static const char *find_usage_error(const struct cli_session *session,
                                    const struct flamegraph_options *own)
{
    const struct cli_diff_options *diff = &own->diff;
    bool sets_measure = diff->measure != defaults.diff.measure;
    if (!is_diff(own))
        return diff->paired || diff->shares || sets_measure ||
                       diff->min_change != defaults.diff.min_change
                   ? "--paired, --measure, --shares and --min-change need --diff"
                   : NULL;
    if (own->base && tt_str_matches(tt_str_of(own->base), "--paired,--vs,--shares"))
        return "the first base path must come directly after --diff";
    if (own->reverse)
        return "--diff cannot be used with --reverse";
    if (own->per_thread)
        return "--diff cannot be used with --per-thread, since each run has threads of its own";
    if (sets_measure && diff->measure > TT_MEASURE_TOTAL &&
        session->shared.filters.by != TT_BY_ROUTE)
        return "a frame has only self and total time; the other values of --measure need --by "
               "route";
    return NULL;
}

static bool run(struct cli_session *session, const void *values)
{
    const struct flamegraph_options *own = values;
    const char *problem = find_usage_error(session, own);
    if (problem)
        return tt_fail(&session->err, TT_ERROR_USAGE, "%s", problem);
    double min_share = 0;
    return cli_check_look(session, &own->look) && parse_min_share(own, &min_share, &session->err) &&
           (is_diff(own) ? show_change : show_trace)(session, own, min_share);
}

const struct cli_command cli_flamegraph = {
    .name = "flamegraph",
    .summary = "draw the merged stacks as an SVG flamegraph",
    .examples = "  trace-tool flamegraph trace.perfetto > flamegraph.svg\n"
                "  trace-tool flamegraph --reverse --inverted -o callers.svg app.cpuprofile\n"
                "  trace-tool flamegraph --diff base-* --vs new-* -o diff.svg\n",
    .groups = CLI_WITH(PICTURE) | CLI_WITH(SELECT) | CLI_WITH(ROWS) | CLI_WITH(STACKS),
    CLI_OWN_OPTIONS(options, defaults),
    .borrowed = {{&cli_diff, AT(diff), "vs,paired,shares,min-change"}},
    .begins_itself = true,
    .run = run,
};
