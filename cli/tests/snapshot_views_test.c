/* A heap snapshot in the commands that rank, draw and compare. */
#include "tests/shell.h"

#define SHOP "testdata/fuzz/heapsnapshot/shop.heapsnapshot"

START_TEST(top_has_a_row_for_each_class)
{
    const char *out = shell_output("gzip -c " SHOP " | trace-tool top -");
    tt_assert_holds(out, "800 bytes in all");
    tt_assert_holds(out, "  80  10.0%    304  38.0%      2  Session               shop.js:3:14");
}
END_TEST

START_TEST(trees_and_exports_follow_the_dominators)
{
    tt_assert_holds(shell_output("trace-tool flamegraph " SHOP), "304 bytes");
    tt_assert_holds(shell("trace-tool convert --to folded " SHOP).out, ";Note 200\n");
    tt_assert_holds(shell_output("trace-tool convert --to pprof " SHOP " | trace-tool tree -"),
                    "304  38.0%");
    tt_assert_holds(shell_output("trace-tool info " SHOP), "heap nodes  17");
}
END_TEST

START_TEST(diff_gives_the_growth_of_a_class)
{
    tt_assert_holds(shell_output("sed 's/,23,200,/,23,500,/' " SHOP
                                 " >$TMP/grown && trace-tool diff " SHOP " $TMP/grown"),
                    "200  500    +300  +150.0%  Note");
}
END_TEST

static struct shell_result check(const char *rule, const char *file)
{
    shell_write_rules(tt_test_format("{%s}", rule));
    return shell("trace-tool check --budget $TMP/budget %s", file);
}

START_TEST(budgets_take_sizes)
{
    ck_assert_int_eq(check("function: Session, max: {total: 0.304kB, self: 80 B}", SHOP).status, 0);
    ck_assert_int_eq(check("function: Session, max: {total: 0.303kB}", SHOP).status, 1);
    ck_assert_int_eq(check("trace: , max: {total: 0.79KiB}", SHOP).status, 0);
    ck_assert_int_eq(check("trace: , max: {total: 0.00079MB}", SHOP).status, 1);
    tt_assert_holds(check("trace: , max: {total: 5XB}", SHOP).err, "expected a size such as 50MB");
    tt_assert_holds(check("trace: , max: {total: 5MB}", "testdata/small.json").err,
                    "not measured in bytes");
}
END_TEST

START_TEST(commands_that_need_events_refuse)
{
    static const char *const commands[] = {"txt",      "stats",        "chart",
                                           "requests", "list Session", "convert --to json"};
    for (size_t i = 0; i < TT_COUNT(commands); i++)
        tt_assert_holds(shell_failure(2, tt_test_format("trace-tool %s " SHOP, commands[i])),
                        "is a heap snapshot, which holds objects and no events");
}
END_TEST

START_TEST(a_snapshot_is_read_only_by_itself)
{
    tt_assert_holds(shell_failure(2, "trace-tool top " SHOP " " SHOP),
                    "cannot be added to other files");
    tt_assert_holds(shell_failure(2, "mkdir $TMP/d && cp " SHOP " $TMP/d/1.heapsnapshot && cp " SHOP
                                     " $TMP/d/2.heapsnapshot && trace-tool top $TMP/d"),
                    "holds heap snapshots");
    struct shell_result mixed =
        shell("cp testdata/node-names.cpuprofile $TMP/d && trace-tool top $TMP/d");
    ck_assert_int_eq(mixed.status, 0);
    tt_assert_holds(mixed.err, "1.heapsnapshot");
    tt_assert_holds(shell("trace-tool diff $TMP/d testdata/node-names.cpuprofile").out, "1 run: ");
}
END_TEST

START_TEST(the_limit_counts_nodes_and_edges)
{
    shell_output("trace-tool top --allow heap=38 " SHOP);
    tt_assert_holds(shell_failure(3, "trace-tool top --allow heap=37 " SHOP),
                    "passes the limit of 37 nodes and edges");
}
END_TEST

TT_RUN_TESTS(top_has_a_row_for_each_class, trees_and_exports_follow_the_dominators,
             diff_gives_the_growth_of_a_class, budgets_take_sizes, commands_that_need_events_refuse,
             a_snapshot_is_read_only_by_itself, the_limit_counts_nodes_and_edges)
