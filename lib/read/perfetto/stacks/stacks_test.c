#include "testing/protobuf.h"
#include "testing/traces.h"

/* Callstack 1 is main, and 2 is main and then an address without a name. */
#define STACKS                                                                        \
    "function_names { iid: 1 name: 'main' } mapping_paths { iid: 1 name: 'lib' } "    \
    "mapping_paths { iid: 2 name: 'a.so' } build_ids { iid: 1 name: 'b1' } "          \
    "mappings { iid: 1 build_id: 1 path_string_ids: 1 path_string_ids: 2 } "          \
    "frames { iid: 1 function_name_id: 1 mapping_id: 1 } "                            \
    "frames { iid: 2 mapping_id: 1 rel_pc: 255 } callstacks { iid: 1 frame_ids: 1 } " \
    "callstacks { iid: 2 frame_ids: 1 frame_ids: 2 } "

#define PERF(timebase)                                                                       \
    "packet { trace_packet_defaults { perf_sample_defaults { timebase { " timebase " } } } " \
    "interned_data { " STACKS "} } "                                                         \
    "packet { timestamp: 10 perf_sample { pid: 1 tid: 2 callstack_iid: 1 } } "               \
    "packet { timestamp: 20 perf_sample { pid: 1 tid: 2 callstack_iid: 2 } } "

#define SYMBOLS(build)                                                                     \
    "packet { module_symbols { path: '/lib/a.so' build_id: '" build "' address_symbols { " \
    "address: 255 lines { function_name: 'inlined' } lines { function_name: 'outer' } } } } "

#define HEAP                                                                                   \
    "packet { profile_packet { continued: 1 process_dumps { pid: 1 samples { callstack_id: 1 " \
    "self_allocated: 4000 } samples { callstack_id: 2 self_allocated: 1000 } } } } "           \
    "packet { interned_data { " STACKS "} profile_packet { } } "                               \
    "packet { profile_packet { strings { iid: 9 name: 'local' } frames { iid: 9 "              \
    "function_name_id: 9 } callstacks { iid: 9 frame_ids: 9 } process_dumps { pid: 1 "         \
    "samples { callstack_id: 1 self_allocated: 9000 self_freed: 2000 } "                       \
    "samples { callstack_id: 9 self_allocated: 3000 } } } } "

/* The unit, the call tree in thousands of it, and any warnings. */
static const char *profile(const char *text, const char *metric)
{
    const char *path = tt_test_write("trace", tt_test_perfetto(text));
    struct tt_trace *trace =
        tt_test_load_with(path, (struct tt_load_options){.needs.metric = metric});
    const char *tree = tt_test_call_tree(trace, (struct tt_filters){.metric_name = metric});
    const char *result =
        tt_test_format("[%.*s] %s [%s]", TT_STR_ARGS(tt_trace_text(trace, trace->weights.unit)),
                       tree, tt_test_warnings(trace));
    tt_trace_free(trace);
    return result;
}

START_TEST(a_perf_sample_weighs_its_period)
{
    ck_assert_str_eq(profile(PERF("frequency: 1000"), NULL),
                     "[] main 1000/2000, .a.so+0xff 1000/1000 []");
    ck_assert_str_eq(profile(PERF("period: 5000 counter: 2"), NULL),
                     "[page-faults] main 5/10, .a.so+0xff 5/5 []");
    tt_assert_holds(profile(PERF("frequency: 1000 counter: 10"), NULL), "[samples]");
}
END_TEST

START_TEST(offline_symbols_apply_to_their_own_build)
{
    ck_assert_str_eq(profile(PERF("period: 1000") SYMBOLS("b1"), NULL),
                     "[] main 1/2, .outer 0/1, ..inlined 1/1 []");
    tt_assert_holds(profile(PERF("period: 1000") SYMBOLS("b2"), NULL), "a.so+0xff");
}
END_TEST

START_TEST(losses_are_counted)
{
    ck_assert_str_eq(
        profile(PERF("period: 1000") "packet { timestamp: 30 perf_sample { callstack_iid: 7 } } "
                                     "packet { perf_sample { kernel_records_lost: 3 } }",
                NULL),
        "[] (unknown) 1/1, main 1/2, .a.so+0xff 1/1 [data-lost:1 broken-profile:1]");
}
END_TEST

START_TEST(metrics_do_not_mix)
{
    const char *text =
        PERF("period: 1000") "packet { timestamp: 5 interned_data { "
                             "stack_sample_counter_descriptors { iid: 1 name: 'io' unit: 4 "
                             "unit_multiplier: 1000 } } "
                             "stack_sample { primary_descriptor_iid: 1 primary_weight: 7 "
                             "callstack { frames { function_name: 'run' } frames { function_name: "
                             "'read' } } } }";
    ck_assert_str_eq(profile(text, NULL), "[] main 1/2, .a.so+0xff 1/1 []");
    ck_assert_str_eq(profile(text, "io"), "[bytes] run 0/7, .read 7/7 []");
}
END_TEST

START_TEST(slices_are_the_default_and_a_metric_replaces_them)
{
    const char *text = PERF("period: 1000") "packet { timestamp: 0 track_event { type: 1 "
                                            "track_uuid: 5 name: 'task' } } packet { timestamp: "
                                            "9000 track_event { type: 2 track_uuid: 5 } }";
    ck_assert_str_eq(profile(text, NULL), "[] task 9/9 []");
    ck_assert_str_eq(profile(text, "cpu-clock"), "[] main 1/2, .a.so+0xff 1/1 []");
}
END_TEST

START_TEST(streamed_samples_add_up_their_deltas)
{
    struct tt_trace *trace = tt_test_load(tt_test_perfetto(
        "packet { thread_descriptor { pid: 1 tid: 2 thread_name: 'ui' reference_timestamp_us: 100 "
        "} } packet { interned_data { " STACKS "} streaming_profile_packet { callstack_iid: 1 "
        "callstack_iid: 2 timestamp_delta_us: 5 timestamp_delta_us: 7 } }"));
    const struct tt_thread *thread = &TT_LAST(&trace->threads);
    tt_assert_text(tt_trace_text(trace, thread->name), "ui");
    ck_assert_uint_eq(thread->samples.count, 2);
    ck_assert_int_eq(thread->samples.items[0].ts, 105000);
    ck_assert_int_eq(thread->samples.items[1].ts, 112000);
    tt_trace_free(trace);
}
END_TEST

START_TEST(a_heap_has_the_latest_figures_of_each_stack)
{
    ck_assert_str_eq(profile(HEAP, NULL), "[bytes] local 3/3, main 7/8, .a.so+0xff 1/1 []");
    ck_assert_str_eq(profile(HEAP, "heap-allocated"),
                     "[bytes] local 3/3, main 9/10, .a.so+0xff 1/1 []");
}
END_TEST

START_TEST(survives_corrupt_input)
{
    tt_test_corrupt_input(tt_test_perfetto(PERF("frequency: 1000") SYMBOLS("b1")));
    tt_test_corrupt_input(tt_test_perfetto(HEAP));
}
END_TEST

START_TEST(an_address_keeps_its_innermost_inlined_functions)
{
    const char *lines = "";
    for (int i = 1; i <= 257; i++)
        lines = tt_test_format("%s lines { function_name: 'f%d' }", lines, i);
    const char *tree = profile(tt_test_format("%s packet { module_symbols { path: '/lib/a.so' "
                                              "address_symbols { address: 255 %s } } }",
                                              PERF("period: 1000"), lines),
                               NULL);
    tt_assert_holds(tree, "main 1/2, .f256 0/1, ..f255 0/1");
    tt_assert_holds(tree, ".f1 1/1 [broken-profile:1]");
}
END_TEST

START_TEST(the_warning_names_the_unknown_clock_of_a_sample)
{
    const char *stray =
        "packet { timestamp: 5 timestamp_clock_id: 3 perf_sample { callstack_iid: 1 } }";
    struct tt_trace *trace =
        tt_test_load(tt_test_perfetto(tt_test_format("%s%s", PERF("period: 1000"), stray)));
    tt_assert_holds(trace->warnings.of[TT_WARN_UNKNOWN_CLOCK].detail, ": clock 3");
    tt_trace_free(trace);
}
END_TEST

TT_RUN_TESTS(a_perf_sample_weighs_its_period, offline_symbols_apply_to_their_own_build,
             losses_are_counted, metrics_do_not_mix,
             slices_are_the_default_and_a_metric_replaces_them,
             streamed_samples_add_up_their_deltas, a_heap_has_the_latest_figures_of_each_stack,
             survives_corrupt_input, an_address_keeps_its_innermost_inlined_functions,
             the_warning_names_the_unknown_clock_of_a_sample)
