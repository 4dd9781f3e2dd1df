#include "runtime/classify.h"
#include "testing/traces.h"

static const char *read_as(const char *text, const char *warnings)
{
    struct tt_trace *trace = tt_test_load(tt_str_of(text));
    const char *samples = tt_test_samples(trace);
    ck_assert_str_eq(tt_test_warnings(trace), warnings);
    tt_trace_free(trace);
    return samples;
}

#define FOLDED "# a comment\r\nmain;read 3\r\nmain;read;copy 5\nmain;[x] y;a 1 2\n\nmain\t4"

START_TEST(folded_lines_are_stacks)
{
    ck_assert_str_eq(read_as(FOLDED, ""),
                     "samples: main;read=3 main;read;copy=5 main;[x] y;a 1=2 main=4");
    ck_assert_str_eq(read_as("a;b 1\ra 2\r", ""), "samples: a;b=1 a=2");
    ck_assert_str_eq(read_as("[unknown];a 3000000000000001\n", ""),
                     "samples: [unknown];a=3000000000000001");
    ck_assert_str_eq(read_as("a;b 1\nb;b 2\na;b 3\n 4\n", ""),
                     "samples: a;b=1 b;b=2 a;b=3 (unknown)=4");
}
END_TEST

START_TEST(a_fraction_turns_all_counts_into_millionths)
{
    ck_assert_str_eq(read_as("a;b 2\na 0.125\nb 1e1\n", ""),
                     "samples: a;b=2000000 a=125000 b=10000000");
    ck_assert_str_eq(read_as("a;b 2.0\n", ""), "samples: a;b=2");
    read_as("a;b 9000000000000000000\na 9000000000000000000\n", "broken-profile:1");
}
END_TEST

START_TEST(lines_that_make_no_sense_are_counted)
{
    struct tt_trace *trace = tt_test_load(tt_str_of("a;b 1\na;c 1\nwhat\na -1\nc 2\n"));
    tt_assert_holds(tt_warning_message(&trace->warnings, TT_WARN_BROKEN_LINES).text, "2 lines");
    tt_assert_holds(trace->warnings.of[TT_WARN_BROKEN_LINES].detail, ":3: expected a stack");
    tt_trace_free(trace);
}
END_TEST

START_TEST(prose_is_no_profile)
{
    tt_assert_holds(tt_test_load_error(tt_str_of("Notes\nrun 1\nrun 2\nrun 3\n")), "not a trace");
    tt_assert_holds(tt_test_load_error(tt_str_of("version 2\nat 1.5: start\n")), "not a trace");
    tt_assert_holds(tt_test_load_error(tt_str_of("{\"a;b\": 1")), "JSON");
}
END_TEST

#define STACK "\t  401000 hash+0x10 (/opt/app)\n\t  401040 main (/opt/app)\n\n"

START_TEST(perf_headers_have_any_fields)
{
    static const char *const cases[][2] = {
        {"Pool 2 [x]  41 [001]  50.001:         30 cycles:u: \n" STACK, "cycles:u: main;hash=30"},
        {"dd 40/41 50.001:   10101010 cpu-clock:pppH: \n" STACK, "time: main;hash=10101010"},
        {"dd 41 cpu-clock: \n" STACK, "samples: main;hash=1"},
        {"worker 2  41        700 cycles: \n" STACK, "cycles: main;hash=700"},
        {"kworker/0:1  41 \n" STACK, "samples: main;hash=1"},
        {"a 1 [0] 1.5: sched:sched_switch: prev_comm=a\n" STACK, "samples: main;hash=1"},
        {"   a 1  1.5:   7 faults:    401000 f(int) (/a.so (deleted))\n", "faults: f(int)=7"},
        {"a 1 1.5: 7 x: \n\t1 f (/a)\n  a.c:12\n\t2 g (/a)\n  a[1040]\n", "x: g;f=7"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        ck_assert_str_eq(read_as(cases[i][0], ""), cases[i][1]);
}
END_TEST

#define PERF                                                     \
    "node 7 1.000000002: 5 cycles: \n"                           \
    "\t10 JS:*get x /my app/a.js:3:9+0xa8 (/tmp/perf-7.map)\n"   \
    "\t20 JS:~get x /my app/a.js:3:9+0xdc (/tmp/perf-7.map)\n\n" \
    "node 7 1.1: 9 instructions: \n\tf0 sys_read ([kernel.kallsyms])\n\n"

START_TEST(perf_reads_its_first_event_and_joins_tiers)
{
    struct tt_trace *trace = tt_test_load(tt_str_of(PERF));
    ck_assert_str_eq(tt_test_samples(trace), "cycles: get x;get x=5");
    ck_assert_str_eq(tt_test_warnings(trace), "other-events:1");
    struct tt_stack leaf = TT_LAST(&trace->stacks);
    const struct tt_frame *frame = &trace->frames.items[leaf.frame];
    ck_assert_uint_eq(trace->stacks.items[leaf.parent].frame, leaf.frame);
    tt_assert_text(tt_trace_text(trace, frame->url), "/my app/a.js");
    ck_assert(frame->line == 3 && frame->column == 9 && frame->kind == TT_KIND_CODE);
    ck_assert(trace->start == 1000000002 && trace->end == trace->start);
    tt_trace_free(trace);
}
END_TEST

#define LOG                                                        \
    "v8-version,14\nshared-library,/lib/libc.so,0x9000,0xa000,0\n" \
    "code-creation,JS,10,1,0x1000,16,f /a.js:1:2,0x5,~\n"          \
    "code-creation,JS,10,1,0x1ff0,32,g /a.js:5:2,0x6,*\n"          \
    "code-creation,RegExp,4,1,0x3000,16,a{1\\x2C2}\\\\d\n"         \
    "tick,0x2008,10,0,0x0,0,0x1004\n"                              \
    "code-move,0x1ff0,0x4000\n"                                    \
    "tick,0x2008,11,0,0x0,0,0x4001,-0x3000,overflow\n"             \
    "tick,0x3001,13,0,0x1001,0\n"                                  \
    "code-creation,Builtin,3,1,0xff8,10,Add\n"                     \
    "tick,0x9001,16,0,0x0,0,0x1008,0x1001\n"                       \
    "tick,0x9001,18,0,0x0,1,0x4000\n"

START_TEST(ticks_follow_code_as_it_moves_and_is_overwritten)
{
    ck_assert_str_eq(read_as(LOG, ""), "time: f;g=1000 f;g;(unknown)=2000 f;RegExp: a{1,2}\\d=3000 "
                                       "Builtin: Add;[libc.so]=2000 g;(garbage collector)=2000");
    read_as(LOG "tick,0x1,\n", "broken-lines:1");
}
END_TEST

START_TEST(folded_stacks_may_start_with_a_brace)
{
    ck_assert_str_eq(read_as("{main};{closure} 7\n{main} 2\n", ""),
                     "samples: {main};{closure}=7 {main}=2");
}
END_TEST

START_TEST(of_two_counts_the_second_is_used)
{
    ck_assert_str_eq(read_as("run;parse 10 25\nrun;print 4 1\n", "two-counts:1"),
                     "samples: run;parse=25 run;print=1");
    ck_assert_str_eq(read_as("run;job 1 25\nrun;job 2 1\n", ""),
                     "samples: run;job 1=25 run;job 2=1");
    ck_assert_str_eq(read_as("a.rb line 3;b.rb line 9 5\n", ""),
                     "samples: a.rb line 3;b.rb line 9=5");
}
END_TEST

START_TEST(perf_fields_may_be_separated_by_tabs)
{
    ck_assert_str_eq(read_as("Render Thread\t8/9 [001] 2.5:\t\t40 cpu-clock:\n"
                             "            7f10\tdraw (/a.so)\n            7f20\tloop\t(/a.so)\n\n",
                             ""),
                     "time: loop;draw=40");
}
END_TEST

#define SAMPLE "a 1 1.5: 7 cpu-clock:\n" STACK

START_TEST(a_cut_sample_is_left_out_with_a_warning)
{
    size_t one = strlen(SAMPLE);
    for (size_t length = one + 1; length <= 2 * one; length++) {
        const char *text = tt_test_string((struct tt_str){SAMPLE SAMPLE, length});
        bool lacks_only_newlines = length >= 2 * one - 2;
        ck_assert_str_eq(read_as(text, lacks_only_newlines ? "" : "cut-short:1"),
                         lacks_only_newlines ? "time: main;hash=7 main;hash=7"
                                             : "time: main;hash=7");
    }
}
END_TEST

START_TEST(a_cut_line_is_left_out_with_a_warning)
{
    const char *whole = read_as(LOG, "");
    ck_assert_str_eq(read_as(LOG "tick,0x2008,20,0,0x0,0,0x10", "cut-short:1"), whole);
    ck_assert_str_eq(read_as(LOG "code-cre", "cut-short:1"), whole);
    ck_assert_str_eq(read_as(LOG "profiler,end\ndelete,MemoryChunk,0x1", ""), whole);
    ck_assert_str_eq(read_as("a;b 1\na;c 2\na;", "cut-short:1"), "samples: a;b=1 a;c=2");
}
END_TEST

START_TEST(the_parts_of_an_event_on_different_cores_add_up)
{
    const char *text =
        "a 1 1.1: 2 cpu_atom/cycles/u:\n" STACK "a 1 1.2: 90 cpu_core/cycles/u:\n" STACK
        "a 1 1.3: 5 cpu_core/branches/u:\n" STACK "a 1 1.4: 3 cpu_atom/cycles/u:\n" STACK;
    ck_assert_str_eq(read_as(text, "other-events:1"),
                     "cycles:u: main;hash=2 main;hash=90 main;hash=3");
}
END_TEST

/* The leaf of each stack, as "NAME KIND URL". */
static const char *leaves_of(const char *text)
{
    struct tt_trace *trace = tt_test_load(tt_str_of(text));
    const char *leaves = "";
    for (size_t id = 1; id < trace->stacks.count; id++) {
        const struct tt_frame *frame = &trace->frames.items[trace->stacks.items[id].frame];
        leaves = tt_test_format("%s%s %s %s|", leaves, tt_trace_text(trace, frame->name).ptr,
                                tt_kind_name(frame->kind), tt_trace_text(trace, frame->url).ptr);
    }
    tt_trace_free(trace);
    return leaves;
}

#define IN_JIT(symbol) "node 7 1.5: 1 cpu-clock: 10 " symbol "+0x4 (/tmp/perf-7.map)\n"

START_TEST(perf_joins_the_tiers_of_wasm)
{
    ck_assert_str_eq(leaves_of(IN_JIT("JS:edge-detect-12-liftoff") IN_JIT(
                         "JS:edge-detect-12-turbofan") IN_JIT("JS:wasm-to-js-<anonymous>-none")
                                   IN_JIT("Stub:js-to-wasm:i:i") IN_JIT("JS:*'*all /a-1-none:1:2")),
                     "edge-detect wasm |wasm-to-js boundary |Stub:js-to-wasm:i:i boundary |"
                     "*all code /a-1-none|");
}
END_TEST

START_TEST(a_logged_name_is_all_that_stands_before_the_last_two_fields)
{
    ck_assert_str_eq(leaves_of("v8-version,14\n"
                               "code-creation,JS,10,1,0x10,8,get,set /a\\x2Cb.js:1:2,0x5,~\n"
                               "code-creation,JS,13,1,0x20,8,*all /a.js:2:2,0x6,*'\n"
                               "code-creation,JS,5,1,0x30,8,mix<a\\x2C b>,0x71,\n"
                               "code-creation,JS,5,1,0x40,8,mix<a\\x2C b>,0x71,*\n"
                               "tick,0x11,1,0,0x0,0\ntick,0x21,2,0,0x0,0\n"
                               "tick,0x31,3,0,0x0,0\ntick,0x41,4,0,0x0,0\n"),
                     "get,set code /a,b.js|*all code /a.js|mix<a, b> wasm |");
}
END_TEST

START_TEST(an_empty_log_has_no_categories_to_check)
{
    struct tt_trace *trace = tt_test_load(tt_str_of("v8-version,14\n"));
    tt_assert_holds(trace->warnings.of[TT_WARN_NO_EVENTS].detail, "was the program at work");
    tt_trace_free(trace);
}
END_TEST

START_TEST(survives_damage)
{
    tt_test_corrupt_input(tt_str_of(FOLDED "\na 0.5"));
    tt_test_corrupt_input(tt_str_of(PERF));
    tt_test_corrupt_input(tt_str_of(LOG));
}
END_TEST

TT_RUN_TESTS(folded_lines_are_stacks, a_fraction_turns_all_counts_into_millionths,
             lines_that_make_no_sense_are_counted, prose_is_no_profile,
             perf_headers_have_any_fields, perf_reads_its_first_event_and_joins_tiers,
             ticks_follow_code_as_it_moves_and_is_overwritten, folded_stacks_may_start_with_a_brace,
             of_two_counts_the_second_is_used, perf_fields_may_be_separated_by_tabs,
             a_cut_sample_is_left_out_with_a_warning, a_cut_line_is_left_out_with_a_warning,
             the_parts_of_an_event_on_different_cores_add_up, perf_joins_the_tiers_of_wasm,
             a_logged_name_is_all_that_stands_before_the_last_two_fields,
             an_empty_log_has_no_categories_to_check, survives_damage)
