#include "commands/diff_picture.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/path.h"
#include "commands/picture.h"
#include "gate/diff_marks.h"
#include "render/svg/diff_svg.h"

/* The directory is left out, since it may be private and pictures get shared. */
static const char *side_name(struct tt_table *text, tt_texts paths)
{
    struct tt_str name = tt_last_component(paths.items[0]);
    return paths.count == 1
               ? tt_sentence(text, "%.*s", TT_STR_ARGS(name))
               : tt_sentence(text, "%.*s and %zu more", TT_STR_ARGS(name), paths.count - 1);
}

static bool write_picture(const struct cli_diff_picture *picture, struct cli_sides sides,
                          struct tt_diff_flamegraph graph, struct tt_output *out)
{
    const struct tt_tree *tree = &graph.tree->tree;
    struct tt_table text = {0};
    struct tt_look look = picture->look;
    if (!look.title)
        look.title = tt_sentence(&text, "%s against %s", side_name(&text, sides.new),
                                 side_name(&text, sides.base));
    struct tt_flame flame = {0};
    graph.flame = &flame;
    bool ok = !text.out_of_memory &&
              tt_flame_lay_out(graph.tree->names, tree,
                               tt_flame_min_total(tree->nodes.items[0].total, picture->min_share),
                               &flame) &&
              tt_write_diff_flamegraph(out, &look, &graph);
    free(flame.frames.items);
    tt_table_release(&text);
    return ok;
}

/* Functions are compared even if `asked` is about something else. False when memory runs out. */
static bool draw(const struct cli_diff_picture *picture, struct cli_sides sides,
                 struct tt_run_set *runs, const struct tt_comparison *asked, struct tt_output *out)
{
    struct tt_comparison of_functions = *asked;
    if (asked->query.kind != TT_ENTITY_FUNCTION)
        of_functions.query =
            (struct tt_query){asked->query.view, TT_ENTITY_FUNCTION, TT_MEASURE_SELF};
    bool has_routes = asked->query.kind == TT_ENTITY_REQUEST;
    struct tt_diff_tree tree = {0};
    struct tt_diff functions = {0}, routes = {0};
    bool ok = tt_diff_tree_build(&tree, runs->stacks, &runs->summary) &&
              tt_diff_init(&functions, runs, &of_functions) &&
              (!has_routes || tt_diff_init(&routes, runs, asked)) &&
              tt_diff_tree_mark(&tree, (struct tt_diff_rows){&of_functions, &functions.changes,
                                                             &routes.changes, &functions.overall});
    functions.project.hides_directories = true;
    ok = ok && write_picture(picture, sides,
                             (struct tt_diff_flamegraph){&tree, NULL, &functions,
                                                         has_routes ? &routes : NULL,
                                                         picture->count_name, picture->inverted},
                             out);
    free(functions.changes.items);
    free(routes.changes.items);
    tt_diff_tree_release(&tree);
    return ok;
}

bool cli_draw_diff(struct cli_session *session, const struct cli_diff_picture *picture,
                   struct cli_sides sides, struct tt_output *out)
{
    struct tt_filters filters = session->shared.filters;
    filters.by = picture->diff.by;
    session->shared.filters.by = TT_BY_FUNCTION; /* as for `diff`, whose --by is its own */
    struct tt_run_stacks stacks = {&filters, picture->fold_recursion, PTHREAD_MUTEX_INITIALIZER};
    struct tt_run_set runs = {.stacks = &stacks};
    struct tt_comparison comparison = {0};
    bool ok = cli_diff_query(&picture->diff, &comparison.query, &session->err) &&
              cli_diff_read(session, &picture->diff, sides, &runs, &comparison) &&
              (stacks.new.runs == runs.new.count ||
               tt_fail(&session->err, TT_ERROR_USAGE,
                       "a baseline file has no stacks to draw, so it can only be the base")) &&
              (draw(picture, sides, &runs, &comparison, out ? out : session->out) ||
               tt_fail_memory(&session->err));
    tt_run_set_release(&runs);
    tt_run_stacks_release(&stacks);
    return ok;
}

/* Not through a destination, which would take over the signals that `compare` is catching. */
bool cli_save_diff(const struct cli_shared *shared, const struct cli_diff_options *diff,
                   struct cli_sides sides, const char *path, struct tt_error *err)
{
    struct cli_diff_picture picture = {CLI_DEFAULT_LOOK, *diff};
    picture.min_share = CLI_DIFF_MIN_WIDTH_PX / tt_look_inner_px(&picture.look);
    struct tt_output out = {open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
    if (out.descriptor < 0)
        return tt_fail_errno(err, TT_ERROR_OUTPUT, path, errno);
    struct cli_session quiet = {*shared};
    quiet.shared.output = NULL;
    quiet.shared.quiet = true;
    quiet.shared.strict = false; /* the verdict reports damage */
    cli_draw_diff(&quiet, &picture, sides, &out);
    cli_session_end(&quiet);
    *err = quiet.err;
    tt_output_flush(&out);
    int failure = close(out.descriptor) == 0 ? out.failure : errno;
    tt_output_release(&out);
    if (failure)
        tt_fail_errno(err, TT_ERROR_OUTPUT, path, failure);
    if (err->code != TT_OK)
        unlink(path);
    return err->code == TT_OK;
}
