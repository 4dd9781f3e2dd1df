#include "gate/budget.h"

#include "gate/baseline.h"
#include "gate/evaluate.h"
#include "gate/measure.h"
#include "gate/summary.h"
#include "testing/traces.h"

static const char *error_of(const char *text)
{
    struct tt_error err = {0};
    struct tt_input in;
    struct tt_budget budget = {0};
    tt_views views = {0};
    ck_assert(tt_input_open_memory(&in, "b", tt_str_of(text), &err));
    tt_budget_read(&budget, &in, &(struct tt_view){0}, &views);
    tt_input_close(&in);
    tt_budget_release(&budget);
    tt_views_release(&views);
    return tt_test_format("%s", err.message);
}

#define RULE "rules:\n- function: f\n  "

START_TEST(mistakes_are_named_with_their_position)
{
    static const char *const cases[][2] = {
        {RULE "max: {slef: 1s}", "b:3:9: unknown key 'slef'; did you mean 'self'?"},
        {RULE "max: {self: 6.5}", "b:3:15: self: '6.5': expected a unit"},
        {RULE "max: {self: 1s, self: 2s}", "b:3:19: 'self' is given twice"},
        {RULE "min-dur: 1s", "b:3:3: unknown key 'min-dur'; did you mean 'min_dur'?"},
        {RULE "min_dur: 5", "b:3:12: min_dur: '5': expected a unit"},
        {RULE "since: '@x'", "b:3:11: since: '@x': expected whole nanoseconds"},
        {RULE "by: thraed", "b:3:7: unknown value 'thraed'; did you mean 'thread'?"},
        {RULE "idle: 1", "b:3:9: unknown value '1'; expected one of false|true"},
        {RULE "focus: [a]", "'focus' needs a value"},
        {RULE "arg: [a=b, []]", "'arg' needs a value"},
        {RULE "max: *nothing", "no anchor &nothing"},
        {RULE "max: {self: 1s", "bad YAML"},
        {RULE "level: warn", "b:2:3: a rule needs 'max' or 'max_growth'"},
        {RULE "max: {self: 1s}\n# \xE9\n", "b:4:3: this is not UTF-8"},
        {RULE "max: {self: 1s}\n---\na: b", "a second document"},
        {"", "b:1:1: expected 'rules:'"}};
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        tt_assert_holds(error_of(cases[i][0]), cases[i][1]);
    ck_assert_str_eq(error_of("\xEF\xBB\xBFx-a: &a {max: {self: 0.65s, total: 650 ms}} # c\r\n"
                              "rules:\r\n- {function: f, <<: *a}\r\n"),
                     "");
}
END_TEST

START_TEST(nested_aliases_are_cut_off)
{
    const char *text = "x-0: &a0 {function: f}\n";
    for (int i = 1; i < 14; i++)
        text = tt_test_format("%sx-%d: &a%d {<<: [*a%d, *a%d, *a%d, *a%d]}\n", text, i, i, i - 1,
                              i - 1, i - 1, i - 1);
    tt_assert_holds(error_of(tt_test_format("%srules: [*a13]", text)), "expand too far");
    text = tt_test_format("x-a: &a {function: %0900000d, max: {self: 1s}}\nrules: [*a", 0);
    ck_assert_str_eq(error_of(tt_test_format("%s, *a]", text)), "");
    tt_assert_holds(error_of(tt_test_format("%s, *a, *a, *a, *a]", text)), "expand too far");
}
END_TEST

static bool through_baseline(const struct tt_summary *run, const tt_views *views,
                             struct tt_summary *read, struct tt_error *err)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    struct tt_input in = {0};
    bool ok = tt_baseline_write(&out, run, views) && !out.failure &&
              tt_input_open_memory(&in, "base", tt_output_text(&out), err) &&
              tt_baseline_read(&in, views, true, read);
    tt_input_close(&in);
    tt_output_release(&out);
    return ok;
}

static bool check_one_run(const void *path)
{
    static const char text[] = "rules: [{slice: a, max: {p50: 1ns}, arg: []}, {function: /./, by: "
                               "thread, max_growth: {self: 1%}, single_run: true}]";
    struct tt_error err = {0};
    struct tt_input in = {0};
    struct tt_budget budget = {0};
    tt_views views = {0};
    struct tt_summary run = {0}, both = {0};
    tt_check_results results = {0};
    struct tt_trace *trace = tt_test_try_load((const char *[]){path}, 1, false, &err);
    bool ok =
        trace && tt_input_open_memory(&in, "b", tt_str_of(text), &err) &&
        tt_budget_read(&budget, &in, &(struct tt_view){0}, &views) &&
        tt_measure_run(trace, "run", &views, true, &run, &err) &&
        through_baseline(&run, &views, &both, &err) && tt_summary_merge(&both, &run, &err) &&
        tt_check_evaluate(&(struct tt_check){&budget, &both, {0, 1}, {1, 1}, TT_ALPHA_OF_ROWS},
                          &results, &err);
    ck_assert(!ok || (results.count == 2 && results.items[0].value == 9000 &&
                      results.items[1].status == TT_PASS));
    free(results.items);
    tt_summary_release(&run);
    tt_summary_release(&both);
    tt_budget_release(&budget);
    tt_views_release(&views);
    tt_input_close(&in);
    tt_trace_free(trace);
    return ok;
}

START_TEST(whole_check_survives_each_failed_allocation)
{
    tt_test_each_allocation(
        check_one_run,
        tt_test_write("t", tt_test_json("[{'ph':'X','name':'a','pid':1,'tid':1,'ts':0,'dur':9},"
                                        "{'ph':'X','name':'b','pid':1,'tid':1,'ts':1,'dur':2}]")));
}
END_TEST

TT_RUN_TESTS(mistakes_are_named_with_their_position, nested_aliases_are_cut_off,
             whole_check_survives_each_failed_allocation)
