/* A small file cannot cause huge work. Each command here has 1 GB of address space and ten seconds
 * of processor time, of which it needs a small part. */
#include "tests/shell.h"

#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__ || defined __APPLE__
#define SPACE_CAP "" /* these reserve terabytes, or cannot limit them */
#define CAPS "ulimit -t 60; "
#else
#define SPACE_CAP "ulimit -v 1000000; "
#define CAPS SPACE_CAP "ulimit -t 10; "
#endif

/* `command` must fail with `message`, and succeed if given `allowance`, unless that is NULL. */
static void expect_limit(const char *command, const char *message, const char *allowance)
{
    const char *said = shell_failure(3, tt_test_format(CAPS "cd $TMP; trace-tool %s", command));
    ck_assert_msg(strstr(said, message), "%s", said);
    if (allowance)
        shell_output("cd $TMP; trace-tool %s -q --allow %s >/dev/null", command, allowance);
}

static struct tt_str repeated(struct tt_str text, int doublings)
{
    for (; doublings; doublings--)
        text = tt_test_join(text, text);
    return text;
}

static struct tt_str megabyte_of(const char *byte)
{
    return repeated(tt_str_of(byte), 20);
}

START_TEST(a_compression_bomb_stops_at_its_ratio)
{
    struct tt_str start = tt_test_zstd(tt_str_of("[")), blank = tt_test_zstd(megabyte_of(" "));
    tt_test_write(
        "big", tt_test_join(tt_test_join(start, repeated(blank, 7)), tt_test_zstd(tt_str_of("]"))));
    expect_limit("top big",
                 "the unpacked data passes the limit of 1000 times the file's size; raise it with "
                 "--allow ratio=10k",
                 "ratio=10k");

    /* 17 GB, behind two layers. */
    tt_test_write("huge", tt_test_gzip(tt_test_join(start, repeated(blank, 14))));
    expect_limit("top huge", "--allow ratio=", NULL);
    expect_limit("top huge --allow ratio=1G --allow unpacked=80M",
                 "passes the limit of 80M bytes; raise it with --allow unpacked=800M", NULL);
}
END_TEST

static struct tt_str field(const char *tag, struct tt_str bytes)
{
    ck_assert_uint_lt(bytes.len, 1 << 14);
    const char length[] = {(char)(bytes.len | 0x80), (char)(bytes.len >> 7)};
    return tt_test_join(tt_test_join(tt_str_of(tag), (struct tt_str){length, 2}), bytes);
}

START_TEST(compressed_packets_share_one_ratio)
{
    struct tt_str padding = field("\x0A", field("\xA2\x38", repeated(tt_str_of("x"), 13)));
    struct tt_str packet = field("\x0A", field("\xAA\x08", tt_test_zstd(repeated(padding, 9))));
    tt_test_write("packets", repeated(packet, 12));
    expect_limit("top packets", "--allow ratio=", NULL);
    expect_limit("txt --raw packets --allow unpacked=1M -o raw", "--allow unpacked=", NULL);
}
END_TEST

START_TEST(a_string_line_or_packet_has_a_largest_size)
{
    struct tt_str name = repeated(megabyte_of("n"), 1);
    tt_test_write("json",
                  tt_test_join(tt_test_join(tt_str_of("[{\"ph\":\"i\",\"ts\":1,\"name\":\""), name),
                               tt_str_of("\"}]")));
    expect_limit("top json --allow item=1M",
                 "json: byte 1: the file is corrupt, or one packet, string or line passes the "
                 "limit of 1000k bytes; raise it with --allow item=10M",
                 "item=10M");
    tt_test_write("folded",
                  tt_test_join(tt_test_join(tt_str_of("a;b 1\nb 2\n"), name), tt_str_of(" 1\n")));
    expect_limit("top folded --allow item=1M", "--allow item=", "item=10M");

    shell_output(
        "{ cat testdata/workerd.perfetto; printf '\\n\\200\\200\\200\\200\\010'; } >$TMP/pb");
    expect_limit("top pb", "passes the limit of 300M bytes; raise it with --allow item=3G",
                 "item=3G");
}
END_TEST

START_TEST(a_zstd_window_has_a_largest_size)
{
    /* A frame of one raw block, with a window of 128 MiB. */
    static const char frame[] = "\x28\xB5\x2F\xFD\x00\x88\x11\x00\x00[]";
    tt_test_write("long", (struct tt_str){frame, sizeof frame - 1});
    expect_limit("top long --allow window=100M", "the zstd window passes the limit of 100M bytes",
                 "window=1G");
}
END_TEST

START_TEST(an_endless_stream_stops_at_the_limit_on_events)
{
    ck_assert_str_eq(shell_output(CAPS "yes '{\"ph\":\"i\",\"ts\":1}' 2>/dev/null | trace-tool top "
                                       "--allow events=50k - 2>&1 | cut -d: -f4"),
                     " the trace passes the limit of 50k events and samples; raise it with --allow "
                     "events=500k\n");
    shell_output("cp testdata/node-names.cpuprofile $TMP/profile");
    expect_limit("top profile --allow events=1", "--allow events=10", "events=1M");
}
END_TEST

START_TEST(stacks_that_would_take_the_square_of_the_file_are_refused_only_where_they_would)
{
    enum { DEPTH = 5000 };
    struct tt_output slices = {.descriptor = TT_TO_MEMORY}, nodes = slices, ids = slices;
    for (int i = 1; i <= DEPTH; i++) {
        tt_write_format(&slices, "{\"ph\":\"X\",\"ts\":%d,\"dur\":%d}\n", i, 2 * (DEPTH - i) + 1);
        tt_write_format(&nodes, "{\"id\":%d,\"parent\":%d,\"callFrame\":{}},", i, i - 1);
        tt_write_format(&ids, "%d,", i);
    }
    tt_test_write("slices", tt_test_keep(&slices));
    const char *list = tt_test_keep(&ids).ptr;
    tt_test_write("samples",
                  tt_str_of(tt_test_format("{\"nodes\":[%s],\"samples\":[%s],\"timeDeltas\":[%s]}",
                                           tt_test_keep(&nodes).ptr, list, list)));
    const char *message = "the mean depth of the stacks passes the limit of 1000 frames; raise it "
                          "with --allow depth=10k";
    expect_limit("convert --to folded slices", message, "depth=10k");
    expect_limit("chart samples", message, "depth=10k");
    expect_limit("txt samples", message, NULL);
    shell_output(CAPS "cd $TMP; trace-tool top samples && trace-tool txt slices >/dev/null");
}
END_TEST

START_TEST(a_comparison_has_a_largest_number_of_runs)
{
    shell_output("for run in a b c; do cp testdata/small.json $TMP/$run; done");
    expect_limit("diff a b --vs c --allow runs=2",
                 "c: the comparison passes the limit of 2 runs; raise it with --allow runs=20",
                 "runs=20");
}
END_TEST

/* Reading the first file would be an error of its own. */
START_TEST(too_many_runs_are_refused_before_any_is_read)
{
    shell_output("mkdir $TMP/runs && echo '{\"traceEvents\":[}' >$TMP/runs/a\n"
                 "for run in b c; do cp testdata/node-server.cpuprofile $TMP/runs/$run; done");
    expect_limit("check --summarize runs --allow runs=2", "runs/c: the comparison passes", NULL);
    shell_output("cd $TMP; echo '{\"name\":\"no trace\"}' >runs/a\n"
                 "trace-tool check -q --summarize runs --allow runs=2");
}
END_TEST

START_TEST(a_pattern_that_backtracks_is_refused)
{
    tt_test_write("name", tt_str_of("aaaaaaaaaaaaaaaaaaaab 1\n"));
    const char *said = shell_failure(2, CAPS "trace-tool top --name '^(a+)+$' $TMP/name");
    ck_assert_msg(strstr(said, "simplify the pattern"), "%s", said);
}
END_TEST

START_TEST(a_long_name_is_not_copied_for_each_series_of_a_counter)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_format(&out, "[{\"ph\":\"C\",\"ts\":1,\"name\":\"%s\",\"args\":{",
                    megabyte_of("n").ptr);
    for (int i = 0; i < 5000; i++)
        tt_write_format(&out, "\"%d\":1,", i);
    tt_write_text(&out, "}}]");
    tt_test_write("counters", tt_test_keep(&out));
    ck_assert_str_eq(
        shell_output(CAPS
                     "trace-tool stats -n 0 --format csv $TMP/counters | awk 'END {print NR}'"),
        "5001\n");
}
END_TEST

START_TEST(a_mistake_in_a_limit_is_pointed_at)
{
    ck_assert(
        strstr(shell_failure(2, "trace-tool top --allow size=1 x"), "expected item, unpacked"));
    ck_assert(strstr(shell_failure(2, "trace-tool top --allow item=0 x"), "a number above 0"));
}
END_TEST

START_TEST(one_script_under_many_urls_is_not_read_without_end)
{
    const char *script = tt_test_write("script.js", megabyte_of(" "));
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_text(&out, "{\"samples\":[1],\"timeDeltas\":[1],\"nodes\":[");
    for (int id = 1; id <= 50; id++)
        tt_write_format(&out,
                        "{\"id\":%d,\"callFrame\":{\"lineNumber\":0,\"url\":\"file://%s?%d\"}},",
                        id, script, id);
    tt_write_text(&out, "]}");
    tt_test_write("profile", tt_test_keep(&out));
    expect_limit("top profile --allow symbols=20M",
                 "modules that it needs pass the limit of 20M bytes", "symbols=200M");
}
END_TEST

START_TEST(slices_that_all_start_together_are_exported_in_linear_time)
{
    ck_assert_str_eq(
        shell_output(CAPS "awk 'BEGIN {for (i = 1; i <= 200000; i++) printf "
                          "\"{\\\"ph\\\":\\\"X\\\",\\\"ts\\\":1,\\\"dur\\\":%%d}\\n\", i}' | "
                          "trace-tool convert --to json - | grep -c '\"ph\":\"X\"'"),
        "200000\n");
}
END_TEST

START_TEST(a_thread_keeps_only_so_many_profiles)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    for (int id = 1; id <= 503; id++)
        tt_write_format(&out,
                        "{\"ph\":\"P\",\"name\":\"Profile\",\"id\":%d,\"ts\":%d0,\"args\":{"
                        "\"nodes\":[{\"id\":1}],\"samples\":[1],\"timeDeltas\":[1]}}\n",
                        id, id);
    tt_test_write("profiles", tt_test_keep(&out));
    const char *said = shell_failure(3, "trace-tool top --strict $TMP/profiles");
    ck_assert_msg(strstr(said, "3 errors") && strstr(said, "a thread has over 500 profiles"), "%s",
                  said);
}
END_TEST

/* Only the tool has the real allocator, which moves a list twice on its way to 20 MB. */
START_TEST(a_long_track_and_many_long_tracks_lose_nothing_as_they_grow)
{
    for (int threads = 1; threads <= 64; threads *= 64)
        tt_assert_holds(shell_output(SPACE_CAP
                                     "awk 'BEGIN { print \"[\"; for (i = 0; i < 1100000; i++) "
                                     "printf "
                                     "\"{\\\"ph\\\":\\\"X\\\",\\\"name\\\":\\\"a\\\",\\\"tid\\\":%%"
                                     "d,\\\"ts\\\":%%d,\\\"dur\\\":1},\", i %% %d, 2 * i }' | "
                                     "trace-tool top -q --format csv -",
                                     threads),
                        "1100000000,1,1100000000,1,1100000,a");
}
END_TEST

TT_RUN_TESTS(a_long_track_and_many_long_tracks_lose_nothing_as_they_grow,
             too_many_runs_are_refused_before_any_is_read, a_compression_bomb_stops_at_its_ratio,
             compressed_packets_share_one_ratio, a_string_line_or_packet_has_a_largest_size,
             a_zstd_window_has_a_largest_size, an_endless_stream_stops_at_the_limit_on_events,
             stacks_that_would_take_the_square_of_the_file_are_refused_only_where_they_would,
             a_comparison_has_a_largest_number_of_runs, a_pattern_that_backtracks_is_refused,
             a_long_name_is_not_copied_for_each_series_of_a_counter,
             a_mistake_in_a_limit_is_pointed_at, one_script_under_many_urls_is_not_read_without_end,
             slices_that_all_start_together_are_exported_in_linear_time,
             a_thread_keeps_only_so_many_profiles)
