/* Which threads and files share a root in a flamegraph. */
#include "tests/shell.h"

/* The titles of the frames other than "all" and "f", each with its total. */
static const char *roots(const char *arguments)
{
    return shell_output("trace-tool flamegraph -q %s | sed -n '/class=\"frame\"/{s/.*<title>//;N;"
                        "s/\\ntotal/:/;s/ ([0-9.]*%%).*//;p;}' | grep -v '^all:\\|^f:' || true",
                        arguments);
}

/* Each thread runs f for 10 us. */
static void write_threads(const char *names)
{
    const char *events = "";
    struct tt_str rest = tt_str_of(names), name;
    for (int tid = 1; tt_str_split(&rest, ',', &name); tid++)
        events = tt_test_format(
            "%s%c{'ph':'M','name':'thread_name','pid':1,'tid':%d,'args':{'name':'%.*s'}},"
            "{'ph':'X','name':'f','pid':1,'tid':%d,'ts':0,'dur':10}",
            events, tid > 1 ? ',' : '[', tid, TT_STR_ARGS(name), tid);
    tt_test_write("t", tt_test_json(tt_test_format("%s]", events)));
}

START_TEST(threads_whose_names_differ_in_a_number_merge)
{
    write_threads("main,io,io,pool-9,pool-10,[worker 1],[worker 2],gc 1,tenant=1,tenant=2");
    ck_assert_str_eq(roots("$TMP/t"), "gc 1 (1/8): 10.00 us\nio (2 threads): 20.00 us\n"
                                      "main (1/1): 10.00 us\npool (2 threads): 20.00 us\n"
                                      "tenant=1 (1/9): 10.00 us\ntenant=2 (1/10): 10.00 us\n"
                                      "worker (2 threads): 20.00 us\n");
    tt_assert_holds(shell_output("trace-tool flamegraph $TMP/t"),
                    "; 6 threads or files are merged");
}
END_TEST

START_TEST(they_can_be_seen_apart)
{
    write_threads("io,io");
    ck_assert_str_eq(roots("$TMP/t"), "");
    ck_assert_str_eq(roots("--per-thread $TMP/t"), "io (1/1): 10.00 us\nio (1/2): 10.00 us\n");
    ck_assert_str_eq(roots("--by thread $TMP/t"), roots("--per-thread $TMP/t"));
}
END_TEST

START_TEST(category_with_the_name_of_its_thread_has_a_frame)
{
    tt_test_write("t", tt_test_json("[{'ph':'M','name':'thread_name','tid':1,'args':{'name':'db'}},"
                                    "{'ph':'X','name':'f','cat':'db','tid':1,'ts':0,'dur':20},"
                                    "{'ph':'X','name':'f','cat':'io','tid':1,'ts':20,'dur':10}]"));
    ck_assert_str_eq(roots("--by category $TMP/t"), "db: 20.00 us\nio: 10.00 us\n");
    tt_assert_holds(shell_output("trace-tool flamegraph -q --by category --diff $TMP/t $TMP/t"),
                    "<title>db\ntotal 20.00 us to 20.00 us");
}
END_TEST

START_TEST(many_profiles_make_one_picture)
{
    shell_output("mkdir $TMP/p; for i in $(seq 300); do echo 'main;g 2' >$TMP/p/$i-x.folded; done");
    ck_assert_str_eq(roots("$TMP/p"), "main: 600 samples\ng: 600 samples\n");
    tt_assert_holds(roots("--per-thread $TMP/p"), "\n17-x.folded: 2 samples\nmain: 2 samples\n");
}
END_TEST

TT_RUN_TESTS(threads_whose_names_differ_in_a_number_merge, they_can_be_seen_apart,
             category_with_the_name_of_its_thread_has_a_frame, many_profiles_make_one_picture)
