/* The text form of txt: folded runs, and the track column. */
#include "io/escape.h"
#include "testing/protobuf.h"
#include "tests/shell.h"

#define INTERRUPT "V8.BytecodeBudgetInterrupt"
#define SLICE(name, tid, ts, dur) \
    "{'ph':'X','name':'" name "','tid':" #tid ",'ts':" #ts ",'dur':" #dur "},"

/* What follows the time on each line, with single spaces. */
static const char *lines(const char *arguments)
{
    return shell_output("trace-tool txt %s $TMP/trace | sed '1d; s/^ *[^ ]* ms *//' | tr -s ' '",
                        arguments);
}

static void write_interrupts(void)
{
    static const char *const slices[] = {
        SLICE("run", 1, 0, 100),
        SLICE(INTERRUPT, 1, 10, 1),
        SLICE(INTERRUPT "WithStackCheck", 1, 20, 2),
        SLICE("elsewhere", 2, 25, 1),
        SLICE(INTERRUPT, 1, 30, 4),
        SLICE(INTERRUPT, 1, 40, 8),
        SLICE("compile", 1, 41, 6),
        SLICE(INTERRUPT, 1, 50, 1),
        SLICE(INTERRUPT, 1, 110, 1),
        SLICE(INTERRUPT, 1, 120, 1),
    };
    const char *json = "[";
    for (size_t i = 0; i < TT_COUNT(slices); i++)
        json = tt_test_format("%s%s", json, slices[i]);
    tt_test_write("trace", tt_test_json(tt_test_format("%s]", json)));
}

START_TEST(run_of_interrupts_is_one_line_with_their_count_and_sum)
{
    write_interrupts();
    ck_assert_str_eq(lines(""), "100.0 us thread (1) run\n"
                                "7.000 us thread (1) " INTERRUPT "* (3 slices within 24.00 us)\n"
                                "1.000 us thread (2) elsewhere\n"
                                "8.000 us thread (1) " INTERRUPT "\n"
                                "6.000 us thread (1) compile\n"
                                "1.000 us thread (1) " INTERRUPT "\n"
                                "2.000 us thread (1) " INTERRUPT " (2 slices within 11.00 us)\n");
}
END_TEST

START_TEST(run_counts_only_what_is_in_the_window)
{
    write_interrupts();
    tt_assert_holds(lines("--since 21us --until 39us"),
                    "5.000 us thread (1) " INTERRUPT "* (2 slices within 13.00 us) (clipped)\n");
}
END_TEST

START_TEST(every_interrupt_can_be_seen)
{
    static const char *const options[] = {"--all-events", "--name Interrupt", "--sort dur",
                                          "--format jsonl", "--format csv"};
    write_interrupts();
    for (size_t i = 0; i < TT_COUNT(options); i++)
        ck_assert_str_eq(shell_output("trace-tool txt %s $TMP/trace | grep -c Budget", options[i]),
                         "7\n");
}
END_TEST

START_TEST(runs_are_the_same_with_any_number_of_threads)
{
    struct tt_output json = {.descriptor = TT_TO_MEMORY};
    for (int i = 0; i < 40000; i++)
        tt_write_format(&json, "{\"ph\":\"X\",\"name\":\"%s\",\"ts\":%d,\"dur\":1}\n",
                        i % 4 ? INTERRUPT : "other", 2 * i);
    tt_test_write("trace", tt_test_keep(&json));
    ck_assert_str_eq(shell_output("trace-tool txt -j 1 $TMP/trace >$TMP/one\n"
                                  "trace-tool txt -j 3 $TMP/trace | cmp - $TMP/one &&\n"
                                  "grep -c '(3 slices within 5.000 us)' $TMP/one"),
                     "10000\n");
}
END_TEST

#define ZEROS "00000000000000000000000000000000000000000000000000000000"
#define WIDE "\xE5\xAD\x97\xE5\xAD\x97\xE5\xAD\x97\xE5\xAD\x97\xE5\xAD\x97\xE5\xAD\x97\xE5\xAD\x97"
#define CUT "\xE2\x80\xA6"

START_TEST(long_track_names_keep_the_columns_and_stay_distinct)
{
    static const char *const names[] = {
        "short",
        "library (a8ffe0bd" ZEROS ") ctx 7",
        "library (b590acd7" ZEROS ") ctx 7",
        "library (" ZEROS "00000001) ctx 7",
        "library (" ZEROS "00000002) ctx 7",
        "core:user:miniflare-observability-collector ctx 123 durable_object_subrequest",
        WIDE WIDE WIDE WIDE " ctx\\t9",
        "a b c d e f g h i j k l m n o p q r s t u v w x y z 1 2 3",
    };
    const char *json = "[";
    for (size_t i = 0; i < TT_COUNT(names); i++)
        json = tt_test_format("%s{'ph':'b','name':'%s','id':%zu,'ts':%zu},"
                              "{'ph':'e','name':'%s','id':%zu,'ts':99},",
                              json, names[i], i, i, names[i], i);
    tt_test_write("trace", tt_test_json(tt_test_format("%s]", json)));
    const char *text = shell_output("trace-tool txt $TMP/trace");
    tt_assert_holds(text, "  library (a8ffe0bd" CUT ") ctx 7  ");
    tt_assert_holds(text, "  library (b590acd7" CUT ") ctx 7  ");
    tt_assert_holds(text, "  library (00000000" CUT ") ctx 7  ");
    tt_assert_holds(text, "  library (00000000" CUT ") ctx 7 #2  ");
    tt_assert_holds(text, "  core:user" CUT "collector ctx 123 durable_o" CUT "ubrequest  ");
    tt_assert_holds(text, WIDE "\xE5\xAD\x97\xE5\xAD\x97 ctx\\t9  ");

    /* Each event has its track's name, in full. */
    struct tt_str rest = tt_str_of(text), header, line;
    tt_str_split(&rest, '\n', &header);
    size_t column = (size_t)(tt_str_find(header, "name") - header.ptr);
    for (size_t i = 0; i < TT_COUNT(names); i++) {
        ck_assert(tt_str_split(&rest, '\n', &line));
        ck_assert(tt_str_ends_with(line, names[i]));
        line.len -= strlen(names[i]);
        ck_assert_uint_eq(tt_plain_width(line), column);
    }
}
END_TEST

START_TEST(a_pipe_gets_no_command_for_a_build_log)
{
    tt_test_write(
        "trace",
        tt_test_json("[{'ph':'X','name':'##[a]','cat':'##[c]','tid':1,'ts':0,'dur':1,"
                     "'args':{'##[k]':'##[v]','q':'x ##[w]'}}," SLICE(
                         "b", 2, 1,
                         1) "{'ph':'M','name':'thread_name','tid':1,'args':{'name':'##[thread]'}},"
                            "{'ph':'M','name':'thread_name','tid':2,'args':{'name':'main'}}]"));
    const char *text = shell_output("trace-tool txt $TMP/trace");
    tt_assert_holds(text,
                    "  ##\\[thread] (1)  ##\\[a] [##\\[c]] ##\\[k]=##\\[v] q=\"x ##\\[w]\"\n");
    tt_assert_holds(text, "  main (2)         b\n");
}
END_TEST

START_TEST(raw_packets_cannot_break_a_line_or_command_a_build_log)
{
    tt_test_write("trace",
                  tt_test_perfetto("packet { track_event { name:'a\xE2\x80\xA8z ##[x]' } }"));
    tt_assert_holds(shell_output("trace-tool txt --raw $TMP/trace"),
                    "name: \"a\\342\\200\\250z ##\\133x]\"\n");
}
END_TEST

TT_RUN_TESTS(run_of_interrupts_is_one_line_with_their_count_and_sum,
             run_counts_only_what_is_in_the_window, every_interrupt_can_be_seen,
             runs_are_the_same_with_any_number_of_threads,
             long_track_names_keep_the_columns_and_stay_distinct,
             a_pipe_gets_no_command_for_a_build_log,
             raw_packets_cannot_break_a_line_or_command_a_build_log)
