#include "gate/run_set.h"

#include "testing/traces.h"

enum { RUNS = 5, THREADS = 4 };

struct probe {
    int64_t events;  /* that each trace claims to have */
    size_t *threads; /* that each run was given, by the digit at the end of its name */
};

static struct tt_trace *load(const void *context, const struct tt_paths *paths,
                             struct tt_load_options options, struct tt_error *err)
{
    const struct probe *probe = context;
    const char *path = paths->list.items->text;
    probe->threads[path[strlen(path) - 1] - '0'] = options.ahead.jobs;
    struct tt_trace *trace = tt_load(paths, &options, err);
    if (trace)
        trace->events_read = probe->events;
    return trace;
}

/* Runs that are read at once share the threads, so each one's share tells how many there were. */
static const char *threads_of_runs(int count, int64_t events)
{
    size_t threads[RUNS] = {0};
    struct tt_error err = {0};
    struct tt_run_list base = {0}, new = {0};
    for (int i = 0; i < count; i++)
        ck_assert(
            tt_run_list_add(&new,
                            tt_test_write(tt_test_format("run%d", i),
                                          tt_test_json("[{'ph':'X','name':'a','ts':1,'dur':1}]")),
                            &err));
    struct tt_run_set runs = {0};
    struct tt_run_loader loader = {load, &(struct probe){events, threads}, &new.limits, THREADS};
    uint32_t view;
    ck_assert(tt_views_add(&runs.views, (struct tt_view){0}, &view));
    ck_assert(tt_run_set_read(&runs, &base, &new, &loader, &err));
    ck_assert_uint_eq(runs.new.count, (size_t)count);
    tt_run_set_release(&runs);
    tt_run_list_release(&new);
    return tt_test_format("%zu %zu %zu %zu %zu", threads[0], threads[1], threads[2], threads[3],
                          threads[4]);
}

START_TEST(the_larger_the_first_run_the_fewer_are_read_at_once)
{
    ck_assert_str_eq(threads_of_runs(RUNS, 1), "4 1 1 1 1");
    ck_assert_str_eq(threads_of_runs(3, 1), "4 2 2 0 0");
    ck_assert_str_eq(threads_of_runs(2, 40000000), "2 2 0 0 0");
    ck_assert_str_eq(threads_of_runs(RUNS, 4000000), "4 2 2 2 2");
    ck_assert_str_eq(threads_of_runs(RUNS, 40000000), "4 4 4 4 4");
}
END_TEST

TT_RUN_TESTS(the_larger_the_first_run_the_fewer_are_read_at_once)
