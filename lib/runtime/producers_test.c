/* What Node and clang write that would otherwise count twice. */
#include "testing/traces.h"

START_TEST(profile_and_log_of_one_node_thread_merge)
{
    tt_test_write("node_trace.1.log",
                  tt_test_json("[{'ph':'M','name':'thread_name','pid':42,'tid':42,'args':{'name':'"
                               "JavaScriptMainThread'}},"
                               "{'ph':'X','name':'MinorGC','cat':'devtools.timeline,v8','pid':42,'"
                               "tid':42,'ts':105,'dur':10}]"));
    tt_test_write(
        "CPU.20260101.120000.42.0.001.cpuprofile",
        tt_test_json("{'nodes':[{'id':1,'callFrame':{'functionName':'f'}},{'id':2,'callFrame':{'"
                     "functionName':'(garbage collector)'}}],"
                     "'startTime':100,'endTime':130,'samples':[1,2,1],'timeDeltas':[0,10,10]}"));
    struct tt_trace *trace = tt_test_load_path(tt_test_directory());
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){0}), "f 20/30, .MinorGC 10/10");
    tt_trace_free(trace);
}
END_TEST

START_TEST(clangs_totals_are_not_ranked)
{
    struct tt_trace *trace = tt_test_load(tt_test_json(
        "[{'ph':'X','name':'Frontend','pid':1,'tid':1,'ts':3,'dur':10},{'ph':'X','name':'Total "
        "Frontend','pid':1,'tid':2,'ts':0,'dur':10},"
        "{'ph':'M','name':'process_name','pid':1,'tid':1,'args':{'name':'clang-14'}}]"));
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){0}), "Frontend 10/10");
    tt_trace_free(trace);
}
END_TEST

TT_RUN_TESTS(profile_and_log_of_one_node_thread_merge, clangs_totals_are_not_ranked)
