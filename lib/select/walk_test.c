/* A filter means the same everywhere: for random traces and filters, all views agree. */
#include "select/walk.h"

#include <inttypes.h>
#include <jansson.h>

#include "analyze/bottom_up.h"
#include "analyze/chart/flame_chart.h"
#include "analyze/flame.h"
#include "export/export.h"
#include "testing/random.h"
#include "testing/traces.h"

enum { TRACES = 120, ROUNDS = 6 };

static const char *const names[] = {"a",
                                    "b",
                                    "p",
                                    "parse",
                                    "RunTask",
                                    "FunctionCall",
                                    "Layout",
                                    "MinorGC",
                                    "(idle)",
                                    "(program)",
                                    "(garbage collector)",
                                    "(root)"};

/* An amount for each of those. */
struct sums {
    int64_t of[TT_COUNT(names)];
};

static void add(struct sums *sums, struct tt_str name, int64_t amount)
{
    for (size_t i = 0; i < TT_COUNT(names); i++)
        if (tt_str_is(name, names[i]))
            sums->of[i] += amount;
}

static void assert_agree(struct sums actual, struct sums expected, const char *view, uint64_t seed)
{
    for (size_t i = 0; i < TT_COUNT(names); i++)
        if (actual.of[i] != expected.of[i])
            ck_abort_msg("seed %" PRIu64 ", %s: %s has %" PRId64 ", not %" PRId64, seed, view,
                         names[i], actual.of[i], expected.of[i]);
}

struct view {
    struct tt_error err;
    struct tt_filters filters;
    struct tt_selection selection;
    struct tt_tree tree;
};

static void open_view(struct view *view, struct tt_trace *trace, struct tt_filters filters)
{
    *view = (struct view){.filters = filters};
    ck_assert(tt_selection_init(&view->selection, trace, &view->filters, &view->err) &&
              tt_call_tree(&view->selection, (struct tt_tree_shape){0}, &view->tree));
}

static void close_view(struct view *view)
{
    tt_tree_release(&view->tree);
    tt_selection_release(&view->selection);
}

static struct sums ranking(struct tt_trace *trace, struct tt_filters filters, enum tt_order column)
{
    struct view view;
    struct sums sums = {0};
    tt_rows rows = {0};
    open_view(&view, trace, filters);
    ck_assert(tt_rank(trace, &view.tree, column, &rows));
    for (size_t i = 0; i < rows.count; i++) {
        const struct tt_node *row = &rows.items[i];
        if (row->total > view.tree.whole)
            ck_abort_msg("a share passes 100%%");
        add(&sums, tt_frame_name(trace, row->frame),
            column == TT_ORDER_SELF ? row->self : row->total);
    }
    free(rows.items);
    close_view(&view);
    return sums;
}

static struct sums tree_self(const struct view *view)
{
    struct sums sums = {0};
    for (size_t id = 1; id < view->tree.nodes.count; id++) {
        const struct tt_node *node = &view->tree.nodes.items[id];
        add(&sums, tt_frame_name(view->selection.trace, node->frame), node->self);
    }
    return sums;
}

/* What a reader sees as a frame's own time is the part of it with nothing on top. */
static struct sums flamegraph_self(const struct view *view)
{
    const struct tt_trace *trace = view->selection.trace;
    const struct tt_node *nodes = view->tree.nodes.items;
    struct sums sums = {0};
    struct tt_flame flame = {0};
    ck_assert_ptr_nonnull(nodes);
    ck_assert(tt_flame_lay_out(trace, &view->tree, 0, &flame));
    for (size_t i = 1; i < flame.frames.count; i++) {
        const struct tt_node *node = &nodes[flame.frames.items[i].node];
        add(&sums, tt_frame_name(trace, node->frame), node->total);
        add(&sums, tt_frame_name(trace, nodes[node->parent].frame), -node->total);
    }
    free(flame.frames.items);
    return sums;
}

static struct sums chart_self(const struct view *view)
{
    struct sums sums = {0};
    struct tt_chart chart;
    struct tt_chart_limits limits = {.bars = SIZE_MAX, .all_tracks = true};
    ck_assert(tt_chart(&view->selection, limits, &chart));
    for (size_t i = 0; i < chart.lanes.all.count; i++) {
        const struct tt_lane *lane = &chart.lanes.all.items[i];
        for (size_t row = 0; row < lane->rows.count; row++)
            for (size_t at = 0; at < lane->rows.items[row].count; at++) {
                const struct tt_bar *bar = &lane->rows.items[row].items[at];
                if (lane->type == TT_LANE_THREAD || view->tree.has_async)
                    add(&sums, tt_frame_name(view->selection.trace, bar->frame), bar->self);
            }
    }
    tt_chart_release(&chart);
    return sums;
}

/* We have no reader for speedscope's format. */
static struct sums speedscope_self(struct tt_str bytes)
{
    struct sums sums = {0};
    json_t *file = json_loadb(bytes.ptr, bytes.len, 0, NULL);
    json_t *frames = json_object_get(json_object_get(file, "shared"), "frames");
    json_t *profiles = json_object_get(file, "profiles");
    ck_assert_ptr_nonnull(profiles);
    for (size_t i = 0; i < json_array_size(profiles); i++) {
        json_t *stacks = json_object_get(json_array_get(profiles, i), "samples");
        json_t *weights = json_object_get(json_array_get(profiles, i), "weights");
        for (size_t at = 0; at < json_array_size(stacks); at++) {
            json_t *stack = json_array_get(stacks, at);
            json_int_t leaf = json_integer_value(json_array_get(stack, json_array_size(stack) - 1));
            json_t *name = json_object_get(json_array_get(frames, (size_t)leaf), "name");
            add(&sums, tt_str_of(json_string_value(name)),
                json_integer_value(json_array_get(weights, at)));
        }
    }
    json_decref(file);
    return sums;
}

static struct sums read_back(const struct view *view, enum tt_export_format format,
                             enum tt_order column)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    ck_assert(tt_export(&out, &view->selection, format));
    struct tt_str bytes = tt_test_keep(&out);
    if (format == TT_EXPORT_SPEEDSCOPE)
        return speedscope_self(bytes);
    if (view->tree.nodes.count == 1)
        return (struct sums){0};
    struct tt_trace *back = tt_test_load(bytes);
    struct tt_filters all = {
        .async = view->tree.has_async, .idle = view->filters.idle, .all_events = true};
    struct sums sums = ranking(back, all, column);
    tt_trace_free(back);
    return sums;
}

/* Slices that overlap on one thread may nest once they are cut, and no format can prevent that. */
static struct tt_trace *random_trace(uint64_t seed)
{
    struct tt_trace *trace = tt_test_load(tt_random_events(seed));
    for (uint32_t id = 1; id < trace->tracks.count; id++) {
        struct tt_track *track = &trace->tracks.items[id];
        if (track->type == TT_TRACK_THREAD && trace->threads.items[track->thread].track != id)
            track->events.count = 0;
    }
    return trace;
}

/* Exports that hold time keep the engine's inner slices, so those must not fold here either. */
static struct tt_filters random_filters(const struct tt_trace *trace, uint64_t *seed)
{
    struct tt_filters filters = tt_random_filters(trace, seed);
    filters.by = TT_BY_FUNCTION;
    filters.all_events = true;
    return filters;
}

START_TEST(every_view_and_export_agrees_with_the_ranking)
{
    static const char *const formats[] = {"json", "perfetto", "pprof", "folded", "speedscope"};
    for (uint64_t seed = 0; seed < TRACES; seed++) {
        struct tt_trace *trace = random_trace(seed);
        uint64_t state = seed;
        for (int round = 0; round < ROUNDS; round++) {
            struct view view;
            open_view(&view, trace, random_filters(trace, &state));
            struct sums top = ranking(trace, view.filters, TT_ORDER_SELF);
            assert_agree(tree_self(&view), top, "tree", seed);
            assert_agree(flamegraph_self(&view), top, "flamegraph", seed);
            assert_agree(chart_self(&view), top, "chart", seed);
            /* JSON then keeps the samples, whose merging depends on what came before the window. */
            bool is_inexact = seed % 2 && view.selection.window.is_set && !view.filters.hide &&
                              !view.filters.focus && !view.filters.ignore && !view.filters.mine;
            for (enum tt_export_format to = is_inexact ? TT_EXPORT_PERFETTO : TT_EXPORT_JSON;
                 to < TT_EXPORT_FORMATS; to++)
                assert_agree(read_back(&view, to, TT_ORDER_SELF), top, formats[to], seed);
            close_view(&view);
        }
        tt_trace_free(trace);
    }
}
END_TEST

START_TEST(choosing_events_changes_none_of_their_times)
{
    for (uint64_t seed = 0; seed < TRACES; seed += 2) {
        struct tt_trace *trace = random_trace(seed);
        uint64_t state = seed;
        struct tt_filters filters = random_filters(trace, &state);
        filters.async = true;
        struct sums self = {{ranking(trace, filters, TT_ORDER_SELF).of[0]}};
        struct sums total = {{ranking(trace, filters, TT_ORDER_TOTAL).of[0]}};
        filters.name = names[0];
        struct view view;
        open_view(&view, trace, filters);
        assert_agree(ranking(trace, filters, TT_ORDER_SELF), self, "top", seed);
        assert_agree(chart_self(&view), self, "chart", seed);
        assert_agree(read_back(&view, TT_EXPORT_JSON, TT_ORDER_TOTAL), total, "json", seed);
        assert_agree(read_back(&view, TT_EXPORT_PERFETTO, TT_ORDER_TOTAL), total, "perfetto", seed);
        close_view(&view);
        tt_trace_free(trace);
    }
}
END_TEST

static struct sums both(struct tt_trace *trace, struct tt_filters first, struct tt_filters second)
{
    struct sums sums = ranking(trace, first, TT_ORDER_SELF),
                more = ranking(trace, second, TT_ORDER_SELF);
    for (size_t i = 0; i < TT_COUNT(names); i++)
        sums.of[i] += more.of[i];
    return sums;
}

START_TEST(windows_and_threads_add_up_to_the_whole)
{
    for (uint64_t seed = 0; seed < TRACES; seed++) {
        bool has_threads = seed % 3;
        struct tt_trace *trace =
            tt_test_load(has_threads ? tt_random_events(seed) : tt_random_spans(seed));
        uint64_t state = seed;
        for (int round = 0; round < ROUNDS; round++) {
            struct tt_filters whole = tt_random_filters(trace, &state);
            whole.since = whole.until = (struct tt_time_point){0};
            whole.by = TT_BY_FUNCTION;
            whole.name = round % 2 ? "^a$" : NULL;
            struct tt_filters early = whole, late = whole;
            early.until = late.since = (struct tt_time_point){
                TT_TIME_FROM_START,
                (int64_t)(tt_test_random(&state) % (uint64_t)(trace->end - trace->start))};
            assert_agree(both(trace, early, late), ranking(trace, whole, TT_ORDER_SELF), "windows",
                         seed);

            whole.during = NULL; /* it prefers the slices of the chosen thread */
            struct tt_filters first = whole, second = whole;
            first.thread = "0";
            second.thread = "1";
            if (has_threads)
                assert_agree(both(trace, first, second), ranking(trace, whole, TT_ORDER_SELF),
                             "threads", seed);
        }
        tt_trace_free(trace);
    }
}
END_TEST

static const char *exported(struct tt_filters filters)
{
    struct tt_trace *trace =
        tt_test_load(tt_test_json("[{'ph':'X','name':'caller','ts':0,'dur':0.1},{'ph':'X','name':'"
                                  "noise','ts':0.005,'dur':0.09}]"));
    struct view view;
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    open_view(&view, trace, filters);
    ck_assert(tt_export(&out, &view.selection, TT_EXPORT_JSON));
    close_view(&view);
    tt_trace_free(trace);
    trace = tt_test_load(tt_test_keep(&out));
    const char *events = tt_test_events(trace);
    tt_trace_free(trace);
    return events;
}

START_TEST(an_export_cuts_ignored_time_out_and_keeps_the_callers_of_a_focus)
{
    ck_assert_str_eq(exported((struct tt_filters){.ignore = "noise"}), "caller 0+5, caller 95+5");
    ck_assert_str_eq(exported((struct tt_filters){.focus = "noise"}), "caller 5+90, .noise 5+90");
}
END_TEST

TT_RUN_TESTS(every_view_and_export_agrees_with_the_ranking,
             choosing_events_changes_none_of_their_times, windows_and_threads_add_up_to_the_whole,
             an_export_cuts_ignored_time_out_and_keeps_the_callers_of_a_focus)
