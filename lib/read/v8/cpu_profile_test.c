#include "testing/protobuf.h"
#include "testing/traces.h"

#define NODE(id, name, rest) \
    "{'id':" #id ",'callFrame':{'functionName':'" name "','url':'','lineNumber':-1}" rest "},"

/* 2 is (program), 3 (idle), 4 the collector, 5 main, 6 main > work, and 7 other. */
#define NODES                                                                                 \
    "'nodes':[" NODE(6, "work", ",'hitCount':3") NODE(1, "(root)", ",'children':[2,3,4,5,7]") \
        NODE(2, "(program)", "") NODE(3, "(idle)", "") NODE(4, "(garbage collector)", "")     \
            NODE(5, "main", ",'hitCount':1,'children':[6]") NODE(7, "other", "") "]"
#define PROFILE(end, samples, deltas)                                                             \
    "{" NODES ",'startTime':100,'endTime':" #end ",'samples':[" samples "],'timeDeltas':[" deltas \
    "]}"

static const char *outcome(struct tt_str bytes)
{
    struct tt_trace *trace = tt_test_load(bytes);
    const char *tree = tt_test_call_tree(trace, (struct tt_filters){0}),
               *warnings = tt_test_warnings(trace);
    tt_trace_free(trace);
    return *warnings ? tt_test_format("%s; %s", tree, warnings) : tree;
}

#define assert_profile(json, expected) ck_assert_str_eq(outcome(tt_test_json(json)), expected)

START_TEST(sample_lasts_until_the_next_and_the_last_gets_the_mean)
{
    assert_profile(PROFILE(150, "5,6,7", "0,10,20"), "main 10/30, .work 20/20, other 15/15");
    assert_profile(PROFILE(134, "5,6,7", "0,10,20"), "main 10/30, .work 20/20, other 4/4");
}
END_TEST

START_TEST(negative_delta_reorders_samples)
{
    assert_profile(PROFILE(130, "5,7,6", "0,20,-15"), "main 5/20, .work 15/15, other 10/10");
}
END_TEST

START_TEST(lone_program_sample_within_one_call_is_bridged)
{
    assert_profile(PROFILE(130, "6,2,5", "0,10,10"), "main 10/30, .work 20/20");
    assert_profile(PROFILE(130, "6,2,7", "0,10,10"),
                   "(program) 10/10, main 0/10, .work 10/10, other 10/10");
}
END_TEST

START_TEST(collector_sits_on_the_previous_stack)
{
    assert_profile(
        PROFILE(150, "6,4,4,3,4", "0,10,10,10,10"),
        "(garbage collector) 10/10, main 0/30, .work 10/30, ..(garbage collector) 20/20");
}
END_TEST

START_TEST(other_forms_read_alike)
{
    assert_profile("{'id':3,'result':{'profile':" PROFILE(120, "5,6", "0,10") "}}",
                   "main 10/20, .work 10/10");
    assert_profile("{'timeDeltas':[0,10],'samples':[5,6],'endTime':120,'startTime':100," NODES "}",
                   "main 10/20, .work 10/10");
    assert_profile("{" NODES ",'startTime':100,'endTime':140}",
                   "main 10/40, .work 30/30; hit-counts-only:1");
    assert_profile("{'startTime':1,'endTime':1.00002,'samples':[2,3],'timestamps':[1000000,1000010]"
                   ",'head':{'children':[{'children':["
                   "{'functionName':'work','id':3}],'functionName':'main','id':2}],'functionName':'"
                   "(root)','id':1}}",
                   "main 10/20, .work 10/10");
}
END_TEST

START_TEST(cycles_and_dangling_ids_go_under_unknown)
{
#define BROKEN(nodes, samples) \
    "{'nodes':[" nodes "],'startTime':0,'endTime':20,'samples':[" samples "],'timeDeltas':[0,10]}"
    assert_profile(BROKEN(NODE(1, "a", ",'parent':2") NODE(2, "b", ",'parent':1"), "1,2"),
                   "(unknown) 0/20, .b 10/20, ..a 10/10; broken-profile:1");
    assert_profile(BROKEN(NODE(1, "a", ",'parent':9"), "1,99999999999"),
                   "(unknown) 10/20, .a 10/10; broken-profile:2");
    assert_profile(BROKEN(NODE(1, "a", ",'children':[1]"), "1,1"),
                   "(unknown) 0/20, .a 20/20; broken-profile:1");
}
END_TEST

START_TEST(untrustworthy_profiles_earn_advice)
{
    assert_profile(PROFILE(120, "2,3", "0,10"), "(program) 10/10; mostly-idle:2");
    assert_profile(PROFILE(9000, "5,5", "0,10"), "main 20/20; sparse-samples:1");
    struct tt_trace *few = tt_test_load(tt_test_json(PROFILE(120, "5,5", "0,10"))),
                    *enough = tt_test_load_path("testdata/node-server.cpuprofile");
    ck_assert_int_eq(few->warnings.of[TT_WARN_FEW_SAMPLES].count, 2);
    ck_assert_int_eq(enough->warnings.of[TT_WARN_FEW_SAMPLES].count, 0);
    tt_trace_free(few);
    tt_trace_free(enough);
}
END_TEST

START_TEST(heap_profile_is_not_taken_for_time)
{
    struct tt_str heap =
        tt_test_json("{'head':{'selfSize':5,'id':1,'children':[{'selfSize':7,'id':2}]},"
                     "'samples':[{'size':5,'nodeId':1}]}");
    struct tt_trace *trace = tt_test_load(heap);
    ck_assert_str_eq(tt_test_samples(trace), "bytes: (anonymous);(anonymous)=7 (anonymous)=5");
    tt_trace_free(trace);
    tt_test_corrupt_input(heap);
}
END_TEST

#define PART(name, id, tid, ts, data)                                            \
    "{'ph':'P','name':'" name "','id':'" id "','pid':1,'tid':" #tid ",'ts':" #ts \
    ",'args':{'data':{" data "}}},"
#define CHUNKS                                                                               \
    "[" PART("ProfileChunk", "0x1", 9, 30,                                                   \
             "'cpuProfile':{'samples':[7,3]},'timeDeltas':[5,20],'lines':[4,0]")             \
        PART("ProfileChunk", "0x1", 9, 20,                                                   \
             "'cpuProfile':{" NODES ",'samples':[5],'trace_ids':{'77':6}},'timeDeltas':[1]") \
            PART("Profile", "0x2", 2, 9, "'source':'Inspector'")                             \
                PART("ProfileChunk", "0x2", 9, 1,                                            \
                     "'cpuProfile':{" NODES ",'samples':[6,3]},'timeDeltas':[1,1]")          \
                    PART("Profile", "0x1", 2, 10, "'source':'Internal','startTime':999") "]"

START_TEST(chunks_join_in_time_order_on_the_thread_of_their_profile)
{
    assert_profile(CHUNKS, "main 5/5, other 20/20");
    struct tt_trace *trace = tt_test_load(tt_test_json(CHUNKS));
    ck_assert_str_eq(
        tt_test_call_tree(trace,
                          (struct tt_filters){.thread = "2", .until = {TT_TIME_ON_CLOCK, 12000}}),
        "main 1/1");
    tt_trace_free(trace);
}
END_TEST

START_TEST(chunks_without_their_profile_event_are_reported)
{
    assert_profile("[" PART("ProfileChunk", "0x1", 9, 20,
                            "'cpuProfile':{" NODES ",'samples':[5]},'timeDeltas':[1]") "]",
                   "; broken-profile:1 no-events:1");
}
END_TEST

START_TEST(profile_travels_in_protobuf_too)
{
    ck_assert_str_eq(
        outcome(tt_test_perfetto(tt_test_format(
            "packet { 10:1 sequence_flags:1 trace_packet_defaults { track_event_defaults { "
            "track_uuid:1 } } track_descriptor { uuid:1 thread { pid:1 tid:2 } } } "
            "packet { 10:1 timestamp:0 track_event { name:'Profile' track_uuid:0 legacy_event { "
            "phase:80 unscoped_id:1 } } } "
            "packet { 10:2 track_descriptor { uuid:2 thread { pid:1 tid:9 } } } "
            "packet { 10:2 timestamp:5 track_event { name:'ProfileChunk' legacy_event { phase:80 "
            "unscoped_id:1 } debug_annotations { name:'data' legacy_json_value:'%s' } } }",
            tt_test_json("{'cpuProfile':{" NODES ",'samples':[6,3]},'timeDeltas':[1,8]}").ptr))),
        "main 0/8, .work 8/8");
}
END_TEST

START_TEST(survives_cuts_changed_bytes_and_failed_allocations)
{
    tt_test_corrupt_input(tt_test_json(PROFILE(150, "6,4,2,9", "0,10,-1,10")));
    tt_test_corrupt_input(tt_test_json(CHUNKS));
}
END_TEST

START_TEST(profiles_that_follow_one_another_all_count)
{
#define SESSION(id, ts, leaf)       \
    PART("Profile", id, 2, ts, "")  \
    PART("ProfileChunk", id, 9, ts, \
         "'cpuProfile':{" NODES ",'samples':[" #leaf "," #leaf "]},'timeDeltas':[0,5]")
    assert_profile("[" SESSION("0x2", 100, 7) SESSION("0x1", 0, 5) "]", "main 10/10, other 10/10");
}
END_TEST

START_TEST(profile_cut_before_its_times_falls_back_on_hit_counts)
{
    assert_profile("{" NODES ",'startTime':100,'endTime':140,'samples':[5,",
                   "main 10/40, .work 30/30; cut-short:1 hit-counts-only:1");
}
END_TEST

START_TEST(list_that_is_given_twice_counts_once)
{
#define TWICE(ts, ids)               \
    PART("ProfileChunk", "1", 2, ts, \
         "'cpuProfile':{'samples':[" ids "],'timeDeltas':[10,10]},'timeDeltas':[10,10]")
    assert_profile("[" PART("Profile", "1", 2, 0, "") PART("ProfileChunk", "1", 2, 0, NODES)
                       TWICE(1, "5,5") TWICE(2, "7,3") "]",
                   "main 20/20, other 10/10");
    assert_profile("{" NODES ",'startTime':0,'endTime':30,'samples':[5,7],'timestamps':[10,20],'"
                   "samples':[5,7],'timeDeltas':[10,10]}",
                   "main 10/10, other 10/10");
}
END_TEST

START_TEST(profile_without_nodes_is_empty_unless_it_has_samples)
{
    assert_profile("{'nodes':[],'startTime':1,'endTime':9,'samples':[],'timeDeltas':[]}",
                   "; no-events:1");
    assert_profile("{'nodes':[],'startTime':0,'endTime':9,'samples':[2,2],'timeDeltas':[1,3]}",
                   "(unknown) 6/6; broken-profile:2");
    assert_profile("[" PART("Profile", "1", 2, 0, "")
                       PART("ProfileChunk", "1", 2, 0,
                            "'cpuProfile':{'samples':[2,2]},'timeDeltas':[1,3]") "]",
                   "(unknown) 6/6; broken-profile:2");
    tt_assert_holds(tt_test_load_error(tt_test_json("{'nodes':[],'edges':[]}")), "no trace");
}
END_TEST

#define PROFILER "disabled-by-default-v8.cpu_profiler"
#define WHOLE              \
    "'cpuProfile':{" NODES \
    ",'startTime':7000,'endTime':7030,'samples':[5,2,3]},'timeDeltas':[1,10,4]"

/* As Rspack writes it: after the build, on a track with no thread. */
START_TEST(profile_travels_in_instants_too)
{
#define INSTANT(name)                                                             \
    "packet { 10:1 timestamp:40000 track_event { type:3 track_uuid:7 name:'" name \
    "' categories:'" PROFILER "' "                                                \
    "debug_annotations { name:'data' legacy_json_value:'%s' } } } "
    struct tt_trace *trace = tt_test_load(tt_test_perfetto(tt_test_format(
        "packet { 10:1 track_descriptor { uuid:7 name:'JavaScript' } } "
        "packet { 10:1 timestamp:0 track_event { type:1 track_uuid:8 name:'build' } } "
        "packet { 10:1 timestamp:30000 track_event { type:2 track_uuid:8 } } " INSTANT("Profile")
            INSTANT("ProfileChunk"),
        tt_test_json("{'startTime':0}").ptr, tt_test_json("{" WHOLE "}").ptr)));
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){0}),
                     "(program) 4/4, build 30/30, main 10/10");
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){.source = TT_SOURCE_SAMPLES}),
                     "(program) 4/4, main 10/10");
    tt_assert_text(tt_trace_text(trace, TT_LAST(&trace->threads).name), "JavaScript");
    ck_assert_int_eq(TT_LAST(&trace->threads).samples.items->ts, 1000);
    tt_trace_free(trace);

    assert_profile("[{'ph':'I','cat':'" PROFILER
                   "','name':'Profile','ts':0},{'ph':'I','cat':'" PROFILER
                   "','name':'ProfileChunk','ts':0,'args':{'data':{" WHOLE "}}}]",
                   "main 10/10");
    tt_assert_reads(tt_test_json("[{'ph':'I','cat':'app','name':'Profile','ts':1}]"),
                    "Profile 1000", "");
}
END_TEST

TT_RUN_TESTS(sample_lasts_until_the_next_and_the_last_gets_the_mean,
             negative_delta_reorders_samples, lone_program_sample_within_one_call_is_bridged,
             collector_sits_on_the_previous_stack, other_forms_read_alike,
             cycles_and_dangling_ids_go_under_unknown, untrustworthy_profiles_earn_advice,
             heap_profile_is_not_taken_for_time,
             chunks_join_in_time_order_on_the_thread_of_their_profile,
             chunks_without_their_profile_event_are_reported, profile_travels_in_protobuf_too,
             survives_cuts_changed_bytes_and_failed_allocations,
             profiles_that_follow_one_another_all_count,
             profile_cut_before_its_times_falls_back_on_hit_counts,
             list_that_is_given_twice_counts_once,
             profile_without_nodes_is_empty_unless_it_has_samples, profile_travels_in_instants_too)
