#include "testing/traces.h"

#define NODE(id, name, hits, children)                                       \
    "{'id':" #id ",'callFrame':{'functionName':'" name "'},'hitCount':" hits \
    ",'children':[" children "],'positionTicks':[]}"

/* 2 is (idle), 3 f, 4 g and 5 h. The hit count of f is left open. */
#define ROOT NODE(1, "(root)", "0", "2,3,4,5")
#define IDLE NODE(2, "(idle)", "999", "")
#define F NODE(3, "f", "%d", "")
#define G NODE(4, "g", "999", "")
#define H NODE(5, "h", "999", "")
#define WORKERD_NODES ROOT "," H "," G "," F "," IDLE
#define TIMES "],'startTime':1000,'endTime':%ld,'samples':[%s],'timeDeltas':[0%s]}"

struct steps {
    const char *ids, *deltas;
    long end;
};

/* From text such as "f100 g5000", repeated: each sample, and the microseconds until the next one
 * or the end. "i" is (idle). */
static struct steps parse_steps(const char *text, int repeats)
{
    struct steps steps = {"", "", 1000};
    long step = -1;
    for (int i = 0; i < repeats; i++) {
        char *end;
        for (const char *at = text; *at; at = end + (*end == ' ')) {
            int id = *at == 'i' ? 2 : *at - 'f' + 3;
            steps.ids = tt_test_format("%s%s%d", steps.ids, step < 0 ? "" : ",", id);
            if (step >= 0)
                steps.deltas = tt_test_format("%s,%ld", steps.deltas, step);
            step = strtol(at + 1, &end, 10);
            steps.end += step;
        }
    }
    return steps;
}

static struct tt_str workerd_profile(const char *text, int repeats, int hits_of_f)
{
    struct steps steps = parse_steps(text, repeats);
    return tt_test_json(tt_test_format("{'nodes':[" WORKERD_NODES TIMES, hits_of_f, steps.end,
                                       steps.ids, steps.deltas));
}

static const char *outcome_of(struct tt_trace *trace)
{
    const char *tree = tt_test_call_tree(trace, (struct tt_filters){.idle = true});
    const char *text = tt_test_format("%s; %s", tree, tt_test_warnings(trace));
    tt_trace_free(trace);
    return text;
}

#define assert_steps(text, repeats, expected) \
    ck_assert_str_eq(outcome_of(tt_test_load(workerd_profile(text, repeats, 999))), expected)

START_TEST(sample_before_a_wait_lasts_one_interval)
{
    assert_steps("f100 f100 g100 g50000", 2,
                 "(unsampled) 99800/99800, f 400/400, g 400/400; unsampled-time:1");
}
END_TEST

START_TEST(length_of_the_waits_changes_no_function)
{
    assert_steps("f100 f100 f100 f300", 20, "(unsampled) 4000/4000, f 8000/8000; unsampled-time:1");
    assert_steps("f100 f100 f100 f5100", 20,
                 "(unsampled) 100000/100000, f 8000/8000; unsampled-time:1");
}
END_TEST

START_TEST(interval_is_found_though_most_steps_are_waits)
{
    assert_steps("f200 g5200 f7200 g9200", 5,
                 "(unsampled) 105000/105000, f 2000/2000, g 2000/2000; unsampled-time:1");
}
END_TEST

START_TEST(interval_is_the_default_where_no_samples_follow_one_another)
{
    assert_steps("f51000", 10, "(unsampled) 500000/500000, f 10000/10000; unsampled-time:1");
}
END_TEST

START_TEST(long_interval_is_believed_if_most_steps_have_it)
{
    assert_steps("f5000 f5000 f5000 f45000", 3,
                 "(unsampled) 120000/120000, f 60000/60000; unsampled-time:1");
}
END_TEST

START_TEST(stalls_within_calls_count_as_running)
{
    assert_steps("f100 f4000 f100 g100 g4000 g100 h100 h4000 h60100", 5,
                 "(unsampled) 300000/300000, f 21000/21000, g 21000/21000, h 21000/21000; "
                 "unsampled-time:1");
}
END_TEST

START_TEST(gap_far_longer_than_the_stalls_is_a_wait)
{
    assert_steps("f100 f400 f100 g100 g400 g100 h100 h9100 h100", 5,
                 "(unsampled) 45000/45000, f 3000/3000, g 3000/3000, h 1500/1500; "
                 "unsampled-time:1");
}
END_TEST

START_TEST(samples_of_deoptimizations_add_no_time)
{
    ck_assert_str_eq(outcome_of(tt_test_load(workerd_profile("f21000", 20, 5))),
                     "(unsampled) 415000/415000, f 5000/5000; unsampled-time:1");
}
END_TEST

/* Ten samples in each interval, of which one is the timer's. */
START_TEST(a_loop_of_deoptimizations_is_not_taken_for_the_interval)
{
    const char *call = "f50 f50 f50 f50 f50 f50 f50 f50 f50 f50 g500 g500 g20000";
    ck_assert_str_eq(outcome_of(tt_test_load(workerd_profile(call, 4, 4))),
                     "(unsampled) 78000/78000, f 2000/2000, g 6000/6000; unsampled-time:1");
}
END_TEST

START_TEST(worker_that_never_waits_is_left_alone)
{
    assert_steps("i9000 f100 f100 f100 g100 g100", 1, "(idle) 9000/9000, f 300/300, g 200/200; ");
}
END_TEST

START_TEST(as_recorded_charges_the_wait_to_the_last_function)
{
    struct tt_error err = {0};
    const char *path = tt_test_write("profile", workerd_profile("f100 f100 f100 f9000 g100", 1, 4));
    ck_assert_str_eq(outcome_of(tt_test_try_load(&path, 1, true, &err)),
                     "f 9300/9300, g 100/100; ");
}
END_TEST

START_TEST(profiles_of_other_producers_keep_their_gaps)
{
    static const char *const others[] = {
        /* V8's inspector writes no empty list. */
        "{'id':1,'callFrame':{'functionName':'(root)'},'children':[3,4]}," G
        "," NODE(3, "f", "4", ""),
        /* A converter may, but it lists children in order. */
        NODE(1, "(root)", "0", "3,4") "," NODE(3, "f", "4", "") "," G,
    };
    struct steps steps = parse_steps("f100 f100 f100 f9000 g100", 1);
    for (size_t i = 0; i < TT_COUNT(others); i++)
        ck_assert_str_eq(
            outcome_of(tt_test_load(tt_test_json(tt_test_format(
                "{'nodes':[%s" TIMES, others[i], steps.end, steps.ids, steps.deltas)))),
            "f 9300/9300, g 100/100; ");
}
END_TEST

START_TEST(survives_cuts_changed_bytes_and_failed_allocations)
{
    tt_test_corrupt_input(workerd_profile("f100 f100 f100 f9000 g100", 1, 1));
    tt_test_corrupt_input(
        workerd_profile("f100 f4000 f100 g100 g4000 g100 h100 h4000 h60100", 3, 9));
}
END_TEST

TT_RUN_TESTS(sample_before_a_wait_lasts_one_interval, length_of_the_waits_changes_no_function,
             interval_is_found_though_most_steps_are_waits,
             interval_is_the_default_where_no_samples_follow_one_another,
             long_interval_is_believed_if_most_steps_have_it, stalls_within_calls_count_as_running,
             gap_far_longer_than_the_stalls_is_a_wait, samples_of_deoptimizations_add_no_time,
             a_loop_of_deoptimizations_is_not_taken_for_the_interval,
             worker_that_never_waits_is_left_alone,
             as_recorded_charges_the_wait_to_the_last_function,
             profiles_of_other_producers_keep_their_gaps,
             survives_cuts_changed_bytes_and_failed_allocations)
