#include "analyze/call_tree.h"

#include "analyze/bottom_up.h"
#include "analyze/outline.h"
#include "testing/traces.h"

#define SLICE(tid, category, name, ts, dur, rest)                                       \
    "{'ph':'X','pid':1,'tid':" #tid ",'cat':'" category "','name':'" name "','ts':" #ts \
    ",'dur':" #dur rest "},"

/*  0         20        40        60        80        100
 *  [serve                                            ]
 *       [parse(x)      ]    [render             ]
 *            [lex ]              [render   ]
 *  and on thread 2, [zip] from 30 to 70; and an async [wait] from 20 to 60. */
static const char events[] = "[" SLICE(1, "app", "serve", 0, 100, ",'tdur':50")
    SLICE(1, "app,io", "parse(x)", 10, 30, ",'tdur':20,'args':{'data':{'url':'/a?b=1'}}") SLICE(
        1, "lib", "lex", 20, 10, "") SLICE(1, "app", "render", 50, 40, ",'tdur':10")
        SLICE(1, "app", "render", 60, 20, ",'tdur':4") SLICE(
            2, "io", "zip", 30, 40,
            ",'tdur':1") "{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'Worker'}},"
                         "{'ph':'b','name':'wait','cat':'net','id':1,'pid':1,'tid':1,'ts':20},{'ph'"
                         ":'e','cat':'net','id':1,'ts':60}]";

static const char *tree_of(struct tt_filters filters)
{
    struct tt_trace *trace = tt_test_load(tt_test_json(events));
    const char *tree = tt_test_call_tree(trace, filters);
    const char *miss = tt_test_format("%s", trace->warnings.of[TT_WARN_NO_MATCH].detail);
    tt_trace_free(trace);
    return *miss ? miss : tree;
}

#define assert_tree(expected, ...) \
    ck_assert_str_eq(tree_of((struct tt_filters){__VA_ARGS__}), expected)
#define FROM_START(us)                         \
    {                                          \
        TT_TIME_FROM_START, (us)*INT64_C(1000) \
    }

START_TEST(self_is_duration_less_children)
{
    assert_tree(
        "serve 30/100, .parse(x) 20/30, ..lex 10/10, .render 20/40, ..render 20/20, zip 40/40", 0);
}
END_TEST

START_TEST(choosing_events_changes_no_self_or_total)
{
    assert_tree("serve 30/100, .lex 10/10", .name = "^(serve|lex)$");
    assert_tree("parse(x) 20/30, zip 40/40", .category = "i*");
    assert_tree("serve 30/100, .render 20/40, zip 40/40", .min_dur = 40000);
    assert_tree("parse(x) 20/30", .args = {(const char *[]){"url=^/a"}, 1, 1});
    assert_tree("parse(x) 20/30", .args = {(const char *[]){"data.url=/a?b=1"}, 1, 1});
}
END_TEST

START_TEST(whole_name_is_taken_literally)
{
    assert_tree("parse(x) 20/30", .name = "parse(x)");
}
END_TEST

START_TEST(focus_and_ignore_keep_or_drop_whole_stacks)
{
    assert_tree("serve 0/30, .parse(x) 20/30, ..lex 10/10", .focus = "parse");
    assert_tree("serve 30/70, .render 20/40, ..render 20/20", .ignore = "parse|zip");
}
END_TEST

START_TEST(hidden_frames_give_their_time_to_the_caller)
{
    assert_tree("serve 90/100, .lex 10/10, zip 40/40", .hide = "parse|render");
    assert_tree("parse(x) 30/30", .show = "parse");
}
END_TEST

START_TEST(windows_clip_slices)
{
    assert_tree("serve 10/30, .parse(x) 10/15, ..lex 5/5, .render 5/5, zip 25/25",
                .since = FROM_START(25), .until = {TT_TIME_ON_CLOCK, 55000});
    assert_tree("serve 0/50, .parse(x) 0/10, ..lex 10/10, .render 20/40, ..render 20/20, zip 20/20",
                .during = "lex|render");
    assert_tree("zip 25/25", .during = "wait", .thread = "Work", .since = FROM_START(35));
}
END_TEST

START_TEST(async_tracks_count_if_asked_for_or_alone)
{
    assert_tree("wait 40/40, zip 40/40", .name = "zip|wait", .async = true);
    assert_tree("zip 40/40", .name = "zip|wait");
    assert_tree("wait 40/40", .category = "net");
    assert_tree("wait 25/25", .category = "net", .since = FROM_START(35));
}
END_TEST

START_TEST(a_window_or_a_thread_with_no_work_does_not_switch_to_async_tracks)
{
    tt_assert_holds(tree_of((struct tt_filters){.name = "zip|wait", .thread = "7|1"}), "--async");
    tt_assert_holds(tree_of((struct tt_filters){.name = "lex|wait", .since = FROM_START(50)}),
                    "--async");
}
END_TEST

START_TEST(rows_may_be_groups)
{
    assert_tree("app 70/100, .app,io 20/30, ..lib 10/10, io 40/40", .by = TT_BY_CATEGORY);
    assert_tree("Worker (1/2) 40/40, thread (1/1) 100/100", .by = TT_BY_THREAD);
}
END_TEST

START_TEST(cpu_time_of_an_unmeasured_slice_stays_with_its_parent)
{
    assert_tree("serve 20/50, .parse(x) 20/20, ..lex 0/0, .render 6/10, ..render 4/4",
                .metric = TT_METRIC_CPU, .thread = "1");
}
END_TEST

START_TEST(filter_that_matches_nothing_says_what_is_near)
{
    assert_tree("--focus 'rendre'; did you mean 'render'?", .focus = "rendre");
    assert_tree("--thread 'Wroker'; did you mean 'Worker'?", .thread = "Wroker");
    assert_tree("--arg 'ulr=a'; did you mean 'url'?", .args = {(const char *[]){"ulr=a"}, 1, 1});
    assert_tree("the time window is empty; the trace lasts 0.100 ms", .since = FROM_START(500));
}
END_TEST

START_TEST(lines_share_a_functions_self_time_by_their_ticks)
{
    struct tt_trace *trace = tt_test_load(
        tt_test_json("{'nodes':[{'id':1,'callFrame':{'functionName':'f','url':'file:///"
                     "node_modules/p/a.js','lineNumber':9,'columnNumber':0},"
                     "'positionTicks':[{'line':11,'ticks':3},{'line':12,'ticks':1}]}],'startTime':"
                     "0,'endTime':40,'samples':[1,1,1,1],'timeDeltas':[0,10,10,10]}"));
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){.by = TT_BY_LINE}),
                     "f 0/40, .f 30/30, .f 10/10");
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){.by = TT_BY_PACKAGE}), "p 40/40");
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){.by = TT_BY_KIND}),
                     "dependency 40/40");
    tt_trace_free(trace);
}
END_TEST

struct fixture {
    struct tt_trace *trace;
    struct tt_tree calls;
};

static struct fixture build(struct tt_tree_shape shape, const char *thread)
{
    struct fixture fixture = {tt_test_load(tt_test_json(events))};
    struct tt_filters filters = {.thread = thread};
    struct tt_error err = {0};
    struct tt_selection selection;
    ck_assert(tt_selection_init(&selection, fixture.trace, &filters, &err) &&
              tt_call_tree(&selection, shape, &fixture.calls));
    tt_selection_release(&selection);
    return fixture;
}

static const char *finish(struct fixture *fixture, const struct tt_tree *tree)
{
    const char *text = tt_test_tree_text(fixture->trace, tree);
    tt_tree_release(&fixture->calls);
    tt_trace_free(fixture->trace);
    return text;
}

START_TEST(threads_are_roots_only_if_there_are_several)
{
    struct fixture both = build((struct tt_tree_shape){.thread_roots = true}, NULL),
                   one = build((struct tt_tree_shape){.thread_roots = true}, "2");
    tt_assert_holds(finish(&both, &both.calls),
                    "Worker (1/2) 0/40, .zip 40/40, thread (1/1) 0/100, .serve");
    ck_assert_str_eq(finish(&one, &one.calls), "zip 40/40");
}
END_TEST

START_TEST(recursion_folds_on_request)
{
    struct fixture fixture = build((struct tt_tree_shape){.fold_recursion = true}, "1");
    ck_assert_str_eq(finish(&fixture, &fixture.calls),
                     "serve 30/100, .parse(x) 20/30, ..lex 10/10, .render 40/40");
}
END_TEST

START_TEST(ranking_counts_a_recursive_total_once)
{
    struct fixture fixture = build((struct tt_tree_shape){0}, NULL);
    tt_rows rows = {0};
    ck_assert(tt_rank(fixture.trace, &fixture.calls, TT_ORDER_SELF, &rows));
    ck_assert_int_eq(fixture.calls.nodes.items[0].self, 140000);
    tt_assert_text(tt_frame_name(fixture.trace, rows.items[0].frame),
                   "render"); /* before zip, by name */
    ck_assert_int_eq(rows.items[0].self, 40000);
    ck_assert_int_eq(rows.items[0].total, 40000);
    ck_assert_int_eq(rows.items[0].count, 2);
    free(rows.items);
    finish(&fixture, &fixture.calls);
}
END_TEST

START_TEST(reversed_tree_splits_each_row_among_its_callers)
{
    struct fixture fixture = build((struct tt_tree_shape){0}, "1");
    struct tt_tree reversed;
    ck_assert(tt_reverse(fixture.trace, &fixture.calls, (struct tt_reversal){0}, &reversed));
    ck_assert_str_eq(finish(&fixture, &reversed),
                     "lex 10/10, .parse(x) 10/10, ..serve 10/10, parse(x) 20/30, .serve 20/30, "
                     "render 40/40, .render 20/0, ..serve 20/0, .serve 20/40, serve 30/100");
    tt_tree_release(&reversed);
}
END_TEST

static const char *outline_of(struct tt_outline_limits limits)
{
    struct fixture fixture = build((struct tt_tree_shape){0}, NULL);
    struct tt_outline outline = {0};
    const char *text = "";
    limits.order = TT_ORDER_TOTAL;
    ck_assert(tt_outline(fixture.trace, &fixture.calls, limits, &outline));
    for (size_t i = 0; i < outline.lines.count; i++) {
        struct tt_outline_line line = outline.lines.items[i];
        text = tt_test_format(
            "%s%s^%u ", text,
            tt_frame_name(fixture.trace, fixture.calls.nodes.items[line.node].frame).ptr,
            line.parent);
    }
    free(outline.lines.items);
    finish(&fixture, &fixture.calls);
    return text;
}

START_TEST(outline_keeps_the_heaviest_lines_under_their_parents)
{
    ck_assert_str_eq(outline_of((struct tt_outline_limits){0}),
                     "serve^0 render^1 render^2 parse(x)^1 lex^4 zip^0 ");
    ck_assert_str_eq(outline_of((struct tt_outline_limits){.max_lines = 4}),
                     "serve^0 render^1 parse(x)^1 zip^0 ");
    ck_assert_str_eq(outline_of((struct tt_outline_limits){.max_depth = 1}), "serve^0 zip^0 ");
    ck_assert_str_eq(outline_of((struct tt_outline_limits){.min_weight = 40000}),
                     "serve^0 render^1 zip^0 ");
}
END_TEST

static bool analyze_in_every_way(const void *path)
{
    struct tt_error err = {0};
    struct tt_trace *trace = tt_test_try_load(&(const char *){path}, 1, false, &err);
    struct tt_filters filters = {
        .during = "serve", .hide = "lex", .thread = "1", .by = TT_BY_LINE, .metric = TT_METRIC_CPU};
    struct tt_selection selection = {0};
    struct tt_tree_shape shape = {.thread_roots = true,
                                  .merges_threads = true,
                                  .expands_routes = true,
                                  .fold_recursion = true};
    struct tt_tree calls = {0}, reversed = {0};
    struct tt_outline outline = {0};
    tt_rows rows = {0};
    bool ok = trace && tt_selection_init(&selection, trace, &filters, &err) &&
              tt_call_tree(&selection, shape, &calls) &&
              tt_rank(trace, &calls, TT_ORDER_SELF, &rows) &&
              tt_reverse(trace, &calls, (struct tt_reversal){.heaviest = 2}, &reversed) &&
              tt_outline(trace, &reversed, (struct tt_outline_limits){.max_lines = 2}, &outline);
    if (ok && (calls.nodes.items[0].self != 50000 || rows.count != 3 || outline.lines.count != 2))
        ck_abort_msg("a failed allocation changed the result");
    free(rows.items);
    free(outline.lines.items);
    tt_tree_release(&reversed);
    tt_tree_release(&calls);
    tt_selection_release(&selection);
    tt_trace_free(trace);
    return ok;
}

START_TEST(failed_allocation_gives_an_error_or_the_right_result)
{
    tt_test_each_allocation(analyze_in_every_way, tt_test_write("trace", tt_test_json(events)));
}
END_TEST

static struct tt_trace *load_with_open_slice(int work_micros)
{
    return tt_test_load(
        tt_test_json(tt_test_format("[{'ph':'X','name':'work','tid':1,'ts':0,'dur':%d},"
                                    "{'ph':'B','name':'open','tid':2,'ts':%d},"
                                    "{'ph':'X','name':'inner','tid':2,'ts':%d,'dur':1000}]",
                                    work_micros, work_micros - 3000, work_micros - 2500)));
}

START_TEST(unfinished_slices_earn_a_warning_if_they_are_a_large_share)
{
    struct tt_trace *trace = load_with_open_slice(4000);
    tt_test_call_tree(trace, (struct tt_filters){0});
    ck_assert_str_eq(tt_test_warnings(trace), "");
    tt_trace_free(trace);

    trace = load_with_open_slice(3000);
    tt_test_call_tree(trace, (struct tt_filters){0});
    tt_test_call_tree(trace, (struct tt_filters){0});
    ck_assert_str_eq(tt_test_warnings(trace), "unfinished-time:1");
    ck_assert_str_eq(trace->warnings.of[TT_WARN_UNFINISHED_TIME].detail,
                     "2.0 ms of 6.0, such as in 'open'");
    tt_trace_free(trace);
}
END_TEST

START_TEST(unfinished_slices_can_be_left_out)
{
    struct tt_trace *trace = load_with_open_slice(5000);
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){.finished_only = true}),
                     "inner 1000/1000, work 5000/5000");
    ck_assert_str_eq(tt_test_warnings(trace), "");
    tt_trace_free(trace);
}
END_TEST

START_TEST(a_message_loop_is_idle_and_expected_to_be_unfinished)
{
    struct tt_trace *trace = tt_test_load(tt_test_json(
        "[{'ph':'B','name':'RunLoop::Run','ts':0},{'ph':'X','name':'task','ts':90,'dur':10}]"));
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){0}), "task 10/10");
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){.idle = true}),
                     "RunLoop::Run 90/100, .task 10/10");
    ck_assert_str_eq(tt_test_warnings(trace), "");
    tt_trace_free(trace);
}
END_TEST

/* Without a filter, threads that have no samples are summed without the walk. */
START_TEST(bare_slices_give_what_the_walk_gives)
{
    static const char *const paths[] = {"testdata/workerd.perfetto", "testdata/chrome.pftrace.gz",
                                        "testdata/node-trace-events.json.gz",
                                        "testdata/workers/wrangler/trace.perfetto.gz"};
    for (size_t i = 0; i < 4 * TT_COUNT(paths); i++) {
        struct tt_trace *trace = tt_test_load_path(paths[i / 4]);
        struct tt_filters bare = {.all_events = i & 1, .by = i & 2 ? TT_BY_KIND : TT_BY_FUNCTION};
        struct tt_filters walked = bare;
        walked.name = ".";
        ck_assert(strcmp(tt_test_call_tree(trace, bare), tt_test_call_tree(trace, walked)) == 0);
        tt_trace_free(trace);
    }
}
END_TEST

TT_RUN_TESTS(bare_slices_give_what_the_walk_gives, self_is_duration_less_children,
             choosing_events_changes_no_self_or_total, whole_name_is_taken_literally,
             focus_and_ignore_keep_or_drop_whole_stacks,
             hidden_frames_give_their_time_to_the_caller, windows_clip_slices,
             async_tracks_count_if_asked_for_or_alone,
             a_window_or_a_thread_with_no_work_does_not_switch_to_async_tracks, rows_may_be_groups,
             cpu_time_of_an_unmeasured_slice_stays_with_its_parent,
             filter_that_matches_nothing_says_what_is_near,
             lines_share_a_functions_self_time_by_their_ticks,
             threads_are_roots_only_if_there_are_several, recursion_folds_on_request,
             ranking_counts_a_recursive_total_once, reversed_tree_splits_each_row_among_its_callers,
             outline_keeps_the_heaviest_lines_under_their_parents,
             failed_allocation_gives_an_error_or_the_right_result,
             unfinished_slices_earn_a_warning_if_they_are_a_large_share,
             unfinished_slices_can_be_left_out,
             a_message_loop_is_idle_and_expected_to_be_unfinished)
