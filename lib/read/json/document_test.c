/* Trace Event JSON. */
#include "testing/traces.h"

#define A "{'name':'a','ph':'X','ts':1,'dur':1,'pid':1,'tid':1}"
#define B "{'args':{'k':[1,{}],},'dur':2,'name':'b','ph':'X','pid':1,'tid':1,'ts':5,}"
#define BOTH "a 1000+1000, b 5000+2000"
#define assert_reads(text, events, warnings) tt_assert_reads(tt_test_json(text), events, warnings)

START_TEST(every_container_reads_the_same)
{
    assert_reads("[" A "," B "]", BOTH, "");
    assert_reads("\r\n [\r\n\t" A " ,\r\n" B ",\r\n", BOTH, "");
    assert_reads("{'other':{'ph':[1]},'traceEvents':[" A "," B ",{}],'displayTimeUnit':'ns'}", BOTH,
                 "");
    assert_reads(B "\n" A "\n", BOTH, "");
    assert_reads("{'traceEvents':[" A "]}\n{'traceEvents':[" B "]}", BOTH, "");
}
END_TEST

START_TEST(object_that_never_closes_is_cut_short)
{
    assert_reads("{'traceEvents':[" A "," B, BOTH, "cut-short:1");
    assert_reads("[" A "," B ",{'name':'c','ts':1", BOTH, "cut-short:1");
    assert_reads("[" A "," B "] and more", BOTH, "broken-events:1");
}
END_TEST

START_TEST(broken_event_costs_at_most_itself)
{
    static const char *const broken[] = {
        "{'name':'x','ph':'X','ts':NaN,'dur':1}",
        "{'name':'x','ph':'X','ts':1,'dur':'long'}",
        "{'name':'x','ph':'X','ts':1,'dur':-1}",
        "{'name':'x','ts':1}",
        "{'name':'x' 'ph':'X' @}",
        "{'name':'x','ph':'X','args':{'a':[[",
        "{'name':'x",
        "{'name':'Profile Chunk','ph':'P','ts':1}",
        "7",
        "@@",
    };
    for (size_t i = 0; i < TT_COUNT(broken); i++) {
        struct tt_trace *trace = tt_test_load(
            tt_test_json(tt_test_format("{'traceEvents':[" A ",\n%s,\n" B "]}", broken[i])));
        const char *outcome =
            tt_test_format("%s; %s", tt_test_events(trace), tt_test_warnings(trace));
        ck_assert_msg(strcmp(outcome, BOTH "; broken-events:1") == 0, "%s gives %s", broken[i],
                      outcome);
        tt_trace_free(trace);
    }
}
END_TEST

START_TEST(unescaped_names_are_repaired_with_a_warning)
{
#define NAMED(name) \
    "[" A ",{'ph':'i','name':'" name "','ts':3,'pid':1,'tid':1,'args':{'v':NaN}}," B "]"
    assert_reads(NAMED("say 'hi', 'ho'"), "a 1000+1000, say \"hi\", \"ho\" 3000, b 5000+2000",
                 "mended-events:1");
    assert_reads(NAMED("5' disk"), "a 1000+1000, 5\" disk 3000, b 5000+2000", "mended-events:1");
    assert_reads(NAMED("C:\\dir\\"), "a 1000+1000, C:\\dir\\ 3000, b 5000+2000", "mended-events:1");
    assert_reads(NAMED("caf\xE9"), "a 1000+1000, caf\xEF\xBF\xBD 3000, b 5000+2000",
                 "invalid-text:1");
    assert_reads("[{'args':{'sql':'a 'b' c'},'ph':'i','name':'q','ts':0,'pid':1,'tid':1}," A "]",
                 "q 0, a 1000+1000", "mended-events:1");
}
END_TEST

START_TEST(times_may_be_negative_huge_or_quoted)
{
    assert_reads("[{'name':'a','ph':'X','ts':-5.5,'dur':'1.25'},{'name':'b','ph':'X','ts':"
                 "1798167174232657.001,'dur':1e-3}]",
                 "a -5500+1250, b 1798167174232657001+1", "");
}
END_TEST

START_TEST(threads_are_told_apart_by_pid_and_by_word)
{
    assert_reads("[{'name':'a','ph':'X','ts':0,'dur':9,'pid':1,'tid':1},{'name':'b','ph':'X','ts':"
                 "1,'dur':1,'pid':2,'tid':1},"
                 "{'name':'c','ph':'X','ts':2,'dur':1,'pid':'1','tid':'1'},{'name':'d','ph':'X','"
                 "ts':3,'dur':1,'pid':1,'tid':'stream 7'}]",
                 "a 0+9000, .c 2000+1000 | b 1000+1000 | d 3000+1000", "");
}
END_TEST

#define ASYNC(phase, ts, rest) "{'ph':'" phase "','ts':" #ts "," rest "},"

START_TEST(async_events_pair_by_their_kind_of_id)
{
    assert_reads("[" ASYNC("b", 1, "'name':'a','cat':'c','id':18446744073709551615")
                     ASYNC("b", 2, "'name':'a','cat':'c','id':18446744073709551614")
                         ASYNC("e", 3, "'name':'a','cat':'c','id':18446744073709551615") "]",
                 "a 1000+2000 | a 2000+?", "");
    assert_reads("[" ASYNC("b", 1, "'name':'a','pid':1,'id2':{'local':'0x1'}")
                     ASYNC("e", 2, "'name':'a','pid':2,'id2':{'local':'0x1'}")
                         ASYNC("b", 3, "'name':'b','pid':1,'id2':{'global':'0x1'}")
                             ASYNC("e", 4, "'name':'b','pid':2,'id':'0x1'") "]",
                 "a 1000+? | b 3000+1000", "");
    assert_reads("[" ASYNC("S", 1, "'name':'a','cat':'x','id':1") ASYNC("T", 2, "'name':'a','id':1")
                     ASYNC("F", 3, "'name':'a','cat':'y','id':1") "]",
                 "a 1000+2000, .a 2000", "");
}
END_TEST

START_TEST(counter_makes_a_track_for_each_key)
{
    assert_reads("[{'ph':'C','name':'heap','ts':1,'args':{'used':5,'free':'2.5'}},{'ph':'C','name':"
                 "'heap','id':'x','ts':2,'args':{'used':1}}]",
                 "heap used 1000=5 | heap free 1000=2.5 | heap id: x used 2000=1", "");
}
END_TEST

#define SAMPLED                                                                                   \
    "{'samples':[{'ts':'20','tid':'9','sf':2.0},{'ts':'0','tid':'9','sf':'1'},{'ts':'30','tid':'" \
    "9',"                                                                                         \
    "'sf':1}],"                                                                                   \
    "'stackFrames':{'2':{'name':'inner','parent':1.0},'1':{'name':'outer'}}}"

START_TEST(samples_find_their_stack_frames_in_any_order)
{
    struct tt_trace *trace = tt_test_load(tt_test_json(SAMPLED));
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){0}), "outer 35/45, .inner 10/10");
    tt_trace_free(trace);
}
END_TEST

START_TEST(json_that_is_no_trace_says_what_was_expected)
{
    static const char *const unsupported[] = {"{}", "{'name':'package','version':'1.0'}", "[1,2,3]",
                                              "[{'a':1}]"};
    for (size_t i = 0; i < TT_COUNT(unsupported); i++)
        tt_assert_holds(tt_test_load_error(tt_test_json(unsupported[i])),
                        "byte 0: JSON, but no trace: expected \"traceEvents\"");
    ck_assert_str_eq(tt_test_load_error(tt_test_json("{'metadata':{'a' 1}}")),
                     "byte 17: invalid JSON: expected a colon");
    assert_reads("[]", "", "no-events:1");
    assert_reads("{'traceEvents':[]}", "", "no-events:1");
}
END_TEST

START_TEST(event_may_be_larger_than_the_input_window)
{
    assert_reads(
        tt_test_format(
            "[" A ",{'args':{'s':'%700000s'},'name':'big','ph':'i','ts':3,'pid':1,'tid':1}," B "]",
            ""),
        "a 1000+1000, big 3000, b 5000+2000", "");
}
END_TEST

START_TEST(survives_cuts_changed_bytes_and_failed_allocations)
{
    tt_test_corrupt_input(tt_test_json(
        "{'metadata':{'k':1},'traceEvents':[" A "," B
        ",{'ph':'C','name':'h\\u00e9','ts':1,'args':{'u':5}}," ASYNC("b", 1,
                                                                     "'name':'a 'q'','id':'0x1'")
            ASYNC("s", 2,
                  "'id':1") "{'ph':'M','name':'thread_name','args':{'name':'t'}}]}" SAMPLED));
}
END_TEST

START_TEST(brackets_in_an_unescaped_string_do_not_end_the_file)
{
    struct tt_trace *trace = tt_test_load(tt_test_json(
        "{'traceEvents':[" A ",{'ph':'M','args':{'url':'a'}}]}b'}}," B "],'otherData':{'k':1}}"));
    ck_assert_str_eq(tt_test_events(trace), BOTH);
    ck_assert_str_eq(tt_test_warnings(trace), "broken-events:1");
    ck_assert_uint_eq(trace->settings.count, 1);
    tt_trace_free(trace);
    assert_reads("{'traceEvents':[" A "," B ",{'ph':'i','args':{'a':[1}}]}", BOTH,
                 "broken-events:1");
}
END_TEST

START_TEST(child_that_ends_with_its_parent_is_not_rounded_past_it)
{
    assert_reads("[{'name':'p','ph':'X','ts':0,'dur':1.0012},{'name':'c','ph':'X','ts':0.5006,'dur'"
                 ":0.5006}]",
                 "p 0+1001, .c 501+500", "");
}
END_TEST

#define OF_NODE(tid) "'name':'r','cat':'node,node.http','id':'0x1','pid':1,'tid':" #tid
#define COUNT(tid) "'name':'n','cat':'node,node.console','args':{'data':1},'pid':1,'tid':" #tid

START_TEST(each_thread_of_node_has_its_own_ids)
{
    assert_reads("[" ASYNC("b", 1, OF_NODE(1)) ASYNC("b", 2, OF_NODE(2)) ASYNC("e", 4, OF_NODE(1))
                     ASYNC("e", 9, OF_NODE(2)) "]",
                 "r 1000+3000 | r 2000+7000", "");
    assert_reads("[" ASYNC("C", 1, COUNT(1)) ASYNC("C", 2, COUNT(2)) "]",
                 "n data 1000=1 | n data 2000=1", "");
}
END_TEST

START_TEST(a_threads_ids_hold_in_its_next_file)
{
    const char *paths[] = {tt_test_write("1.log", tt_test_json("[" ASYNC("b", 1, OF_NODE(1))
                                                                   ASYNC("b", 2, OF_NODE(2)) "]")),
                           tt_test_write("2.log", tt_test_json("[" ASYNC("e", 4, OF_NODE(1))
                                                                   ASYNC("e", 9, OF_NODE(2)) "]"))};
    struct tt_error err = {0};
    struct tt_trace *trace = tt_test_try_load(paths, TT_COUNT(paths), false, &err);
    ck_assert_str_eq(tt_test_events(trace), "r 1000+3000 | r 2000+7000");
    tt_trace_free(trace);
}
END_TEST

#define WHOLE(name, ts, rest) "{'ph':'X','name':'" name "','ts':" #ts rest "},"

START_TEST(slice_without_a_duration_is_unfinished_only_at_the_end)
{
    assert_reads("[" WHOLE("task", 0, ",'dur':2") WHOLE("call", 4, ",'dur':3")
                     WHOLE("task", 3, "") "]",
                 "task 0+2000, task 3000+?, .call 4000+3000", "");
    assert_reads("[" WHOLE("task", 0, "") WHOLE("task", 3, ",'dur':2") "]", "task 3000+2000",
                 "broken-events:1");
    assert_reads("[" WHOLE("task", 0, ",'dur':9") WHOLE("call", 3, "") "]", "task 0+9000",
                 "broken-events:1");
}
END_TEST

TT_RUN_TESTS(every_container_reads_the_same, object_that_never_closes_is_cut_short,
             broken_event_costs_at_most_itself, unescaped_names_are_repaired_with_a_warning,
             times_may_be_negative_huge_or_quoted, threads_are_told_apart_by_pid_and_by_word,
             async_events_pair_by_their_kind_of_id, counter_makes_a_track_for_each_key,
             samples_find_their_stack_frames_in_any_order,
             json_that_is_no_trace_says_what_was_expected,
             event_may_be_larger_than_the_input_window,
             survives_cuts_changed_bytes_and_failed_allocations,
             brackets_in_an_unescaped_string_do_not_end_the_file,
             child_that_ends_with_its_parent_is_not_rounded_past_it,
             each_thread_of_node_has_its_own_ids, a_threads_ids_hold_in_its_next_file,
             slice_without_a_duration_is_unfinished_only_at_the_end)
