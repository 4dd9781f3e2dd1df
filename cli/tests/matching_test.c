/* Which functions `diff` and `check` take for one row, and which of the base is which new one. */
#include "tests/shell.h"

#define SIDES " $TMP/base $TMP/new"
#define CHECK "trace-tool check --format csv --budget $TMP/budget --baseline" SIDES
#define GROWTH "{function: /./, max_growth: {self: 10%}}"

struct function {
    const char *name;
    int ms, line;
    const char *script, *caller; /* a.js and main, unless they are given */
};

static const char *nodes_of(struct function function, size_t id)
{
    return tt_test_format(
        "{'id':%zu,'callFrame':{'functionName':'%s','url':'/app/a.js'},'children':[%zu]},"
        "{'id':%zu,'callFrame':{'functionName':'%s','url':'/app/%s','lineNumber':%d}}",
        id, function.caller ? function.caller : "main", id + 1, id + 1, function.name,
        function.script ? function.script : "a.js", function.line - 1);
}

/* Each function has one sample. */
static void write_profile(const char *name, const struct function *functions, size_t count,
                          int extra_us)
{
    const char *nodes = "", *callers = "", *samples = "", *deltas = "0";
    int end = 0;
    for (size_t i = 0; i < count; i++) {
        int us = 1000 * functions[i].ms + extra_us;
        nodes = tt_test_format("%s,%s", nodes, nodes_of(functions[i], 2 * i + 2));
        callers = tt_test_format("%s%s%zu", callers, i ? "," : "", 2 * i + 2);
        samples = tt_test_format("%s%zu,", samples, 2 * i + 3);
        deltas = tt_test_format("%s,%d", deltas, us);
        end += us;
    }
    tt_test_write(name,
                  tt_test_json(tt_test_format(
                      "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[%s]}%s],"
                      "'startTime':0,'endTime':%d,'samples':[%s3],'timeDeltas':[%s]}",
                      callers, nodes, end, samples, deltas)));
}

static void write_runs(const char *side, const struct function *functions, size_t count)
{
    static const int extra_us[] = {0, 20, -20, 0};
    shell_output("mkdir -p $TMP/%s", side);
    for (size_t run = 0; run < TT_COUNT(extra_us); run++)
        write_profile(tt_test_format("%s/%zu", side, run), functions, count, extra_us[run]);
}

#define WRITE_SIDE(side, ...)                                \
    write_runs(side, (const struct function[]){__VA_ARGS__}, \
               TT_COUNT(((const struct function[]){__VA_ARGS__})))

/* The name, place, milliseconds and verdict of each row with self time, in the order of names. */
static const char *rows_of(const char *sides)
{
    return shell_output("trace-tool diff -q -n 0 --format csv %s | tr -d '\\r' | awk -F, "
                        "'NR > 1 && $4 + $5 {print $1, $2 \":\" $3, $4 / 1e6, $5 / 1e6, $9}' | "
                        "LC_ALL=C sort",
                        sides);
}

static struct shell_result check(const char *rule)
{
    shell_write_rules(rule);
    return shell(CHECK);
}

START_TEST(a_renamed_or_moved_function_is_no_regression)
{
    WRITE_SIDE("base", {"tax", 100, 1}, {"sort", 500, 9});
    WRITE_SIDE("new", {"vat", 100, 1}, {"sort", 500, 2, "b.js"});
    ck_assert_str_eq(rows_of(SIDES),
                     "sort /app/b.js:2 500 500 same\nvat /app/a.js:1 100 100 same\n");
    struct shell_result result = check(GROWTH);
    ck_assert_int_eq(result.status, 0);
    tt_assert_holds(result.err, "2 functions seem to have been renamed or moved");
    tt_assert_lacks(check("{trace: , max_growth: {total: 10%}}").err, "renamed");
    tt_assert_lacks(shell("trace-tool diff --measure p99" SIDES).err, "renamed");
}
END_TEST

START_TEST(a_new_name_hides_no_growth)
{
    WRITE_SIDE("base", {"tax", 100, 1}, {"sort", 500, 9});
    WRITE_SIDE("new", {"vat", 130, 1}, {"sort", 500, 9});
    tt_assert_holds(rows_of(SIDES), "vat /app/a.js:1 100 130 slower\n");
    ck_assert_int_eq(check("{function: vat, max_growth: {self: 10%}}").status, 1);
    WRITE_SIDE("new", {"vat", 300, 1}, {"sort", 500, 9});
    tt_assert_holds(rows_of(SIDES), "tax /app/a.js:1 100 0 faster\nvat /app/a.js:1 0 300 slower\n");
}
END_TEST

START_TEST(a_large_share_on_both_sides_is_no_sign_of_a_rename)
{
    WRITE_SIDE("base", {"tax", 10, 1}, {"sort", 10, 9});
    WRITE_SIDE("new", {"vat", 900, 1}, {"sort", 10, 9});
    tt_assert_holds(rows_of(SIDES), "vat /app/a.js:1 0 900 slower\n");
}
END_TEST

START_TEST(a_function_with_another_name_and_caller_is_new)
{
    WRITE_SIDE("base", {"tax", 100, 1, .caller = "read"}, {"read", 50, 5}, {"write", 500, 9});
    WRITE_SIDE("new", {"log", 100, 1, .caller = "write"}, {"read", 50, 5}, {"write", 500, 9});
    tt_assert_holds(rows_of(SIDES), "log /app/a.js:1 0 100 slower\n");
}
END_TEST

START_TEST(a_function_is_renamed_along_with_its_caller)
{
    WRITE_SIDE("base", {"tax", 100, 1, .caller = "cart"});
    WRITE_SIDE("new", {"vat", 100, 1, .caller = "basket"});
    ck_assert_str_eq(rows_of(SIDES), "vat /app/a.js:1 100 100 same\n");
}
END_TEST

START_TEST(an_anonymous_function_may_get_a_name)
{
    WRITE_SIDE("base", {"", 100, 1}, {"", 500, 9});
    WRITE_SIDE("new", {"tax", 100, 1}, {"", 500, 9});
    ck_assert_str_eq(rows_of(SIDES),
                     "(anonymous) /app/a.js:9 500 500 same\ntax /app/a.js:1 100 100 same\n");
}
END_TEST

START_TEST(one_anonymous_function_does_not_hide_behind_another)
{
    WRITE_SIDE("base", {"", 100, 10}, {"", 900, 20});
    WRITE_SIDE("new", {"", 160, 14}, {"", 900, 26});
    const char *rows = "(anonymous) /app/a.js:14 100 160 slower\n"
                       "(anonymous) /app/a.js:26 900 900 same\n";
    ck_assert_str_eq(rows_of(SIDES), rows);
    ck_assert_int_eq(check(GROWTH).status, 1);
    ck_assert_int_eq(check("{function: (anonymous), max_growth: {self: 10%}}").status, 0);
    ck_assert_int_eq(check("{function: (anonymous), max: {self: 1s}}").status, 1);
    ck_assert_int_eq(check("{function: /./, max: {self: 1s}}").status, 1);
    ck_assert_int_eq(check("{function: /./, max: {self: 1.1s}}").status, 0);

    shell_output("trace-tool check -q --summarize $TMP/base -o $TMP/baseline");
    ck_assert_str_eq(rows_of("$TMP/baseline $TMP/new"), rows);
    shell_output("sed s/anonymous_function/unknown/ $TMP/baseline >$TMP/sums");
    ck_assert_str_eq(rows_of("$TMP/sums $TMP/new"), "(anonymous) /app/a.js: 1000 1060 slower\n");
}
END_TEST

static void write_handlers(const char *side, int first_line)
{
    struct function handlers[12];
    for (size_t i = 0; i < TT_COUNT(handlers); i++)
        handlers[i] = (struct function){"", i % 2 ? 100 : 150, first_line + (int)i};
    write_runs(side, handlers, TT_COUNT(handlers));
}

START_TEST(anonymous_functions_may_shift_to_each_others_lines)
{
    write_handlers("base", 10);
    write_handlers("new", 11);
    ck_assert_int_eq(check(GROWTH).status, 0);
}
END_TEST

START_TEST(a_new_anonymous_function_may_stand_where_another_was)
{
    WRITE_SIDE("base", {"", 100, 10}, {"work", 2000, 30});
    WRITE_SIDE("new", {"", 900, 10}, {"", 100, 15}, {"work", 2000, 35});
    ck_assert_str_eq(rows_of(SIDES), "(anonymous) /app/a.js:10 0 900 slower\n"
                                     "(anonymous) /app/a.js:15 100 100 same\n"
                                     "work /app/a.js:35 2000 2000 same\n");
}
END_TEST

/* These were once counted as more runs of the function than there are. */
START_TEST(a_baseline_may_give_a_function_keys_that_it_has_no_use_for)
{
    WRITE_SIDE("base", {"f", 100, 1}, {"g", 200, 2}, {"h", 300, 3}, {"i", 400, 4});
    shell_output("trace-tool check -q --summarize $TMP/base | "
                 "sed 's/\"name\": \"\\([ghi]\\)\"/\"name\": \"f\", \"method\": \"\\1\"/; "
                 "/\"caller\": \"/s/\"name\": \"f\", \"method\"/\"name\"/' >$TMP/baseline");
    WRITE_SIDE("new", {"f", 100, 1});
    tt_assert_holds(rows_of("$TMP/baseline $TMP/new"), "f /app/a.js:1 100 100 same\n");
}
END_TEST

static void write_packages(const char *side, int ms)
{
    struct function functions[41] = {{"work", 1000, 1}};
    for (size_t i = 1; i < TT_COUNT(functions); i++)
        functions[i] = (struct function){tt_test_format("f%zu", i), i % 2 ? ms : 10 - ms, 1,
                                         i % 2 ? "node_modules/up/i.js" : "node_modules/down/i.js"};
    write_runs(side, functions, TT_COUNT(functions));
}

START_TEST(the_small_functions_of_one_package_do_not_hide_behind_another)
{
    write_packages("base", 4);
    write_packages("new", 6);
    tt_assert_holds(rows_of(SIDES), "(20 small functions in up) : 80 120 slower\n");
    ck_assert_int_eq(check(GROWTH).status, 1);
}
END_TEST

START_TEST(a_pattern_judges_every_function)
{
    WRITE_SIDE("base", {"a", 100}, {"b", 200}, {"c", 300}, {"d", 400});
    WRITE_SIDE("new", {"a", 150}, {"b", 300}, {"c", 300}, {"d", 600}, {"e", 90});
    ck_assert_int_eq(check(GROWTH).status, 1);
    ck_assert_str_eq(shell_output(CHECK " -q | grep ,fail, | cut -d, -f3 | sort | xargs"),
                     "a b d e\n");
}
END_TEST

/* The name and the two totals of each frame in the picture, from left to right. */
static const char *frames_of(const char *sides)
{
    return shell_output(
        "trace-tool flamegraph -q --diff %s | sed -n '/class=\"frame\"/{s/.*<title>//;"
        "N;s/\\nmean total//;s/ ([^(]*$//;p;}'",
        sides);
}

START_TEST(the_flamegraph_follows_renames_shifted_lines_and_checkouts)
{
    WRITE_SIDE("base", {"tax", 100, 1, "old/a.js"}, {"", 300, 5, "old/a.js"},
               {"", 600, 9, "old/a.js"});
    WRITE_SIDE("new", {"vat", 100, 1, "new/a.js"}, {"", 300, 9, "new/a.js"},
               {"", 900, 13, "new/a.js"});
    ck_assert_str_eq(frames_of(SIDES), "all 1.000 s to 1.300 s\nmain 1.000 s to 1.300 s\n"
                                       "(anonymous) 300.0 ms to 300.0 ms\n"
                                       "(anonymous) 600.0 ms to 900.0 ms\n"
                                       "vat 100.0 ms to 100.0 ms\n");
}
END_TEST

TT_RUN_TESTS(the_flamegraph_follows_renames_shifted_lines_and_checkouts,
             a_renamed_or_moved_function_is_no_regression, a_new_name_hides_no_growth,
             a_large_share_on_both_sides_is_no_sign_of_a_rename,
             a_function_with_another_name_and_caller_is_new,
             a_function_is_renamed_along_with_its_caller, an_anonymous_function_may_get_a_name,
             one_anonymous_function_does_not_hide_behind_another,
             anonymous_functions_may_shift_to_each_others_lines,
             a_new_anonymous_function_may_stand_where_another_was,
             a_baseline_may_give_a_function_keys_that_it_has_no_use_for,
             the_small_functions_of_one_package_do_not_hide_behind_another,
             a_pattern_judges_every_function)
