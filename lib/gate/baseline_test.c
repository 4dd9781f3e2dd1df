#include "gate/baseline.h"

#include "gate/summary.h"
#include "testing/testing.h"

#define RUN "{'name':'r','files':1,'empty':false,'cpu_throttling':1}"
#define TRACE "{'total':[9],'long_tasks':[null],'gc':[0],'gc_pause':[0]}"
#define FUNCTION(script, self) "{'name':'f','script':'" script "','self':[" #self "],'total':[9]}"
#define BASELINE(functions)                                                               \
    "{'format':'trace-tool baseline','version':1,'runs':[" RUN "],'damage':{},'views':[{" \
    "'options':'','unit':'ns','trace':[" TRACE "],'function':[" functions "],'slice':[]," \
    "'request':[],'caller':[]}]}"

/* Gives the message of the error, which is empty if there is none. */
static const char *read_baseline(const char *text, struct tt_summary *summary)
{
    struct tt_error err = {0};
    struct tt_input in;
    struct tt_view view = {.options = "", .is_compared = true};
    ck_assert(tt_input_open_memory(&in, "base", tt_test_json(text), &err));
    ck_assert(tt_baseline_sniff(&in));
    bool ok = tt_baseline_read(&in, &(tt_views){.items = &view, .count = 1}, true, summary);
    ck_assert(ok == (err.code == TT_OK));
    tt_input_close(&in);
    return tt_test_format("%s", ok ? "" : err.message);
}

static const char *changed(const char *old, const char *new)
{
    const char *text = BASELINE(FUNCTION("/a.js", 4)), *at = strstr(text, old);
    return tt_test_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

START_TEST(what_is_missing_or_wrong_is_named)
{
    static const char *const cases[][3] = {
        {"'version':1", "'version':2", "needs a later trace-tool"},
        {"'version':1", "'version':'1'", "\"version\""},
        {RUN, "", "\"runs\""},
        {"'files':1", "'files':-1", "\"runs\""},
        {"'damage':{}", "'damage':{'cut-short':-1}", "\"damage\""},
        {"'views':[", "'views':[],'other':[", "\"views\""},
        {"'unit':'ns'", "'unit':7", "\"unit\""},
        {TRACE, TRACE "," TRACE, "\"trace\""},
        {"'name':'f'", "'name':''", "\"function\""},
        {"'function':[", "'function':[" FUNCTION("/a.js", 1) ",", "\"function\""},
        {"[4]", "[4,4]", "\"self\""},
        {"[4]", "[null]", "\"self\""},
        {"[4]", "[4.5]", "\"self\""},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        struct tt_summary summary = {0};
        tt_assert_holds(read_baseline(changed(cases[i][0], cases[i][1]), &summary), cases[i][2]);
        tt_summary_release(&summary);
    }
}
END_TEST

START_TEST(damage_of_an_unknown_kind_is_still_damage)
{
    struct tt_summary summary = {0};
    const char *text = changed("'damage':{}", "'damage':{'cut-short':2,'from-the-future':3}");
    ck_assert_str_eq(read_baseline(text, &summary), "");
    ck_assert_int_eq(summary.warnings.of[TT_WARN_CUT_SHORT].count, 2);
    ck_assert_int_eq(summary.warnings.of[TT_WARN_BROKEN_EVENTS].count, 3);
    tt_summary_release(&summary);
}
END_TEST

/* Each function's self time in the one run and in the other. */
static const char *merged(const char *old, const char *new)
{
    struct tt_summary into = {0}, from = {0};
    struct tt_error err = {0};
    ck_assert_str_eq(read_baseline(old, &into), "");
    ck_assert_str_eq(read_baseline(new, &from), "");
    const char *text =
        tt_summary_merge(&into, &from, &err) ? "" : tt_test_format("%s", err.message);
    for (size_t i = 1; err.code == TT_OK && i < into.entities.count; i++)
        text = tt_test_format("%s%d>%d ", text,
                              (int)tt_entity_value(&into.entities.items[i], 0, TT_MEASURE_SELF),
                              (int)tt_entity_value(&into.entities.items[i], 1, TT_MEASURE_SELF));
    tt_summary_release(&into);
    tt_summary_release(&from);
    return text;
}

#define TWO(first, second) BASELINE(FUNCTION(first, 1) "," FUNCTION(second, 2))

START_TEST(scripts_that_moved_pair_by_the_longest_path_suffix)
{
    const char *old = TWO("/a/cart/i.js", "/a/search/i.js");
    ck_assert_str_eq(merged(old, TWO("/b/search/i.js", "/b/zoo/i.js")), "1>2 2>1 ");
    ck_assert_str_eq(merged(old, TWO("/z/i.js", "/y/i.js")), "1>2 2>1 ");
    ck_assert_str_eq(merged(old, TWO("/a/cart/i.js", "/b/cart/i.js")), "1>1 2>2 ");
    ck_assert_str_eq(merged(old, TWO("/a/cart/j.js", "node_modules/cart/i.js")),
                     "1>0 2>0 0>1 0>2 ");
    ck_assert_str_eq(merged(BASELINE(FUNCTION("/a/i.js", 1)), TWO("/c/i.js", "/b/i.js")),
                     "1>2 0>1 ");
}
END_TEST

START_TEST(runs_in_different_units_do_not_merge)
{
    tt_assert_holds(merged(BASELINE(""), changed("'ns'", "'bytes'")), "cannot be compared");
}
END_TEST

TT_RUN_TESTS(what_is_missing_or_wrong_is_named, damage_of_an_unknown_kind_is_still_damage,
             scripts_that_moved_pair_by_the_longest_path_suffix,
             runs_in_different_units_do_not_merge)
