#include "tests/shell.h"

/* Each kind at a hundredth of its size, and what else it must then hold. */
static const struct {
    const char *kind, *line_of_info;
} kinds[] = {
    {"workerd", "repaired +240 awaited"}, {"chrome-perfetto", "samples +2600"},
    {"chrome-json", "samples +2100"},     {"many-nodes", "samples +691"},
    {"many-samples", "samples +16000"},   {"heap-snapshot", "heap nodes +26203"},
    {"pprof", "samples +40000"},          {"names", "slices +2000"},
    {"tracks", "async tracks +500"},      {"sequences", " 1 +200 .* worker"},
    {"open-async", "async tracks +500"},  {"deep-slices", "slices +200"},
    {"deep-samples", "samples +200"},     {"server-profile", "samples +1000"},
};

START_TEST(the_seed_decides_the_bytes)
{
    for (size_t i = 0; i < TT_COUNT(kinds); i++)
        ck_assert_str_eq(shell_output("for seed in 7 7 8; do\n"
                                      "    trace-bench generate %s 0.01 $seed 2>/dev/null | cksum\n"
                                      "done | uniq -c | awk '{print $1}'",
                                      kinds[i].kind),
                         "2\n1\n");
}
END_TEST

START_TEST(the_tool_reads_all_that_was_written_and_does_not_warn)
{
    for (size_t i = 0; i < TT_COUNT(kinds); i++) {
        const char *written = shell_output("trace-bench generate %s 0.01 2>$TMP/counts | "
                                           "trace-tool info - >$TMP/info && cat $TMP/counts",
                                           kinds[i].kind);
        /* The tool adds a slice for each of workerd's turns. */
        const char *read = shell_output("awk '/^(slices|instants|samples) /{n[$1] += $2} / "
                                        "workerd.turn$/{n[\"slices\"] -= $1} END{"
                                        "print n[\"slices\"], \"slices,\", n[\"instants\"], "
                                        "\"instants,\", n[\"samples\"], \"samples\"}' $TMP/info");
        ck_assert_str_eq(read, written);
        ck_assert_msg(shell("grep -Ew '%s' $TMP/info", kinds[i].line_of_info).status == 0, "%s",
                      kinds[i].kind);
    }
}
END_TEST

START_TEST(a_given_file_gets_a_row_and_nothing_is_left_behind)
{
    const char *tables = shell_output("mkdir $TMP/made && trace-bench speed trace-tool $TMP/made 1 "
                                      "testdata/workerd.perfetto 2>/dev/null && rmdir $TMP/made");
    tt_assert_holds(tables, "\n| workerd.perfetto | ");
    tt_assert_holds(tables, " MB/s |\n");
}
END_TEST

START_TEST(recorded_rounds_get_a_column_as_far_as_they_reach)
{
    const char *table =
        shell_output("mkdir $TMP/tax && cp -R testdata/gate/base testdata/gate/slower $TMP/tax && "
                     "cp -R $TMP/tax/base $TMP/tax/same && trace-bench gate 1 $TMP/tax:computeTax");
    tt_assert_holds(table, "| Quiet | Busy | tax |\n");
    tt_assert_holds(table, "| The same, 6 rounds |  | 100.0% | 100.0% | 100.0% |\n");
    tt_assert_holds(table, "| Identical code, 12 rounds | at most 2% | 0.0% | 0.0% | |\n");
}
END_TEST

TT_RUN_TESTS(recorded_rounds_get_a_column_as_far_as_they_reach, the_seed_decides_the_bytes,
             the_tool_reads_all_that_was_written_and_does_not_warn,
             a_given_file_gets_a_row_and_nothing_is_left_behind)
