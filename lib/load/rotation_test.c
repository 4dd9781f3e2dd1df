#include "load/run_files.h"
#include "testing/protobuf.h"
#include "testing/traces.h"

#define SLICE                                                                          \
    "packet { 10:2 sequence_flags:2 timestamp:%d track_event { type:1 name_iid:1 } } " \
    "packet { 10:2 sequence_flags:2 timestamp:%d track_event { type:2 } } "

static const char *write_first(const char *file, int pid, const char *name)
{
    return tt_test_write(file, tt_test_perfetto(tt_test_format(
                                   "packet { 10:2 sequence_flags:1 trace_packet_defaults { "
                                   "track_event_defaults { track_uuid:2 } } "
                                   "track_descriptor { uuid:2 thread { pid:%d tid:%d } } "
                                   "interned_data { event_names { iid:1 name:'%s' } } } " SLICE,
                                   pid, pid, name, 10, 15)));
}

/* It starts with a thread that is new. */
static struct tt_str later_part(int number)
{
    return tt_test_perfetto(tt_test_format("packet { 10:%d sequence_flags:3 } " SLICE, number + 100,
                                           number * 10, number * 10 + 1));
}

static const char *outcome(const char *const *paths, size_t count)
{
    struct tt_error err = {0};
    struct tt_trace *trace = tt_test_try_load(paths, count, false, &err);
    ck_assert_ptr_nonnull(trace);
    const char *text = tt_test_format("%s; %zu files; %s", tt_test_events(trace),
                                      trace->files.count, tt_test_warnings(trace));
    tt_trace_free(trace);
    return text;
}

static const char *outcome_of_directory(void)
{
    const char *directory = tt_test_directory();
    return outcome(&directory, 1);
}

START_TEST(parts_are_read_by_number_as_one_run)
{
    write_first("node_trace.1.pftrace", 7, "a");
    for (int number = 2; number <= 10; number++)
        tt_test_write(tt_test_format("node_trace.%d.pftrace", number), later_part(number));
    ck_assert_str_eq(outcome_of_directory(), "a 10+5, a 20+1, a 30+1, a 40+1, a 50+1, a 60+1, a "
                                             "70+1, a 80+1, a 90+1, a 100+1; 10 files; ");

    struct tt_run_list runs = {0};
    struct tt_error err = {0};
    ck_assert(tt_run_list_add(&runs, tt_test_directory(), &err));
    ck_assert_uint_eq(runs.runs.count, 1);
    tt_run_list_release(&runs);
}
END_TEST

START_TEST(parts_may_be_compressed_and_named_in_any_order)
{
    const char *paths[] = {tt_test_write("t2", tt_test_gzip(later_part(2))),
                           write_first("t1", 7, "a")};
    ck_assert_str_eq(outcome(paths, 2), "a 10+5, a 20+1; 2 files; ");
}
END_TEST

START_TEST(a_pid_in_the_name_is_not_the_count)
{
    write_first("1.1", 1, "a");
    write_first("2.1", 2, "b");
    tt_test_write("1.2", later_part(2));
    tt_test_write("2.2", later_part(3));
    ck_assert_str_eq(outcome_of_directory(), "a 10+5, a 20+1 | b 10+5, b 30+1; 4 files; ");
}
END_TEST

START_TEST(numbered_recordings_stay_apart)
{
    write_first("run1", 7, "a");
    write_first("run2", 7, "b");
    ck_assert_str_eq(outcome_of_directory(), "a 10+5 | b 10+5; 2 files; ");
}
END_TEST

START_TEST(a_part_that_is_missing_or_cut_is_damage)
{
    const char *paths[] = {write_first("t1", 7, "a"), tt_test_write("t3", later_part(3)), NULL};
    tt_assert_holds(outcome(paths, 2), "data-lost");
    struct tt_str second = later_part(2);
    second.len--;
    paths[2] = tt_test_write("t2", second);
    tt_assert_holds(outcome(paths, 3), "3 files; cut-short:1");
}
END_TEST

TT_RUN_TESTS(parts_are_read_by_number_as_one_run, parts_may_be_compressed_and_named_in_any_order,
             a_pid_in_the_name_is_not_the_count, numbered_recordings_stay_apart,
             a_part_that_is_missing_or_cut_is_damage)
