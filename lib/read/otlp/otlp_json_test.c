#include "analyze/requests.h"
#include "runtime/event_args.h"
#include "testing/traces.h"

/* Times are microseconds. `more` is further members, each with a comma before it. */
static const char *span(const char *name, int id, int parent, int start, int end, const char *more)
{
    return tt_test_format("{'traceId':'0af7','spanId':'%x','parentSpanId':'%x','name':'%s',"
                          "'startTimeUnixNano':'%d000','endTimeUnixNano':%d000%s}",
                          id, parent, name, start, end, more);
}

static struct tt_str request(const char *service, const char *spans)
{
    return tt_test_json(
        tt_test_format("{'resourceSpans':[{'scopeSpans':[{'spans':[%s],'scope':{'name':'lib'}}],"
                       "'resource':{'attributes':[{'key':'service.name','value':{'stringValue':"
                       "'%s'}}]}}]}\n",
                       spans, service));
}

static struct tt_str overlapping_children(void)
{
    return request("shop", tt_test_format("%s,%s,%s,%s,%s", span("a", 2, 1, 20, 50, ""),
                                          span("b", 3, 1, 40, 70, ""), span("c", 4, 1, 45, 48, ""),
                                          span("late", 5, 1, 100, 150, ""),
                                          span("root", 1, 0, 10, 110, "")));
}

START_TEST(self_is_what_no_child_covers)
{
    struct tt_trace *trace = tt_test_load(overlapping_children());
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){0}),
                     "root 40/153, .a 30/30, .b 30/30, .c 3/3, .late 50/50");
    struct tt_filters window = {.since = {.base = TT_TIME_ON_CLOCK, .ns = 60000},
                                .until = {.base = TT_TIME_ON_CLOCK, .ns = 105000}};
    ck_assert_str_eq(tt_test_call_tree(trace, window), "root 30/45, .b 10/10, .late 5/5");
    tt_trace_free(trace);
}
END_TEST

START_TEST(a_span_nests_only_in_its_parent)
{
    tt_assert_reads(overlapping_children(),
                    "root 10000+100000, .a 20000+30000 | b 40000+30000, late 100000+50000 | "
                    "c 45000+3000",
                    "");
}
END_TEST

START_TEST(parents_are_found_in_other_files_and_repeats_count_once)
{
    const char *paths[] = {tt_test_write("db", request("db", span("query", 2, 1, 5, 30, ""))),
                           tt_test_write("web", request("web", span("call", 1, 0, 10, 50, ""))),
                           tt_test_write("retry", request("web", span("call", 1, 0, 10, 50, "")))};
    struct tt_error err = {0};
    struct tt_trace *trace = tt_test_try_load(paths, TT_COUNT(paths), false, &err);
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){0}), "call 20/45, .query 25/25");
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){.process = "web"}), "call 20/20");
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){.by = TT_BY_THREAD}),
                     "db 25/25, web 20/20");
    tt_trace_free(trace);
}
END_TEST

START_TEST(times_are_exact_as_strings_and_as_numbers)
{
    tt_assert_reads(request("s", "{'name':'a','startTimeUnixNano':1798167461878000001,"
                                 "'endTimeUnixNano':'1798167461878000004','events':[{'name':'e',"
                                 "'timeUnixNano':'1798167461878000002'}]}"),
                    "a 1798167461878000001+3, .e 1798167461878000002", "");
}
END_TEST

static struct tt_str served_request(void)
{
    return request(
        "shop",
        tt_test_format(
            "%s,%s",
            span("GET", 1, 0, 10, 90,
                 ",'kind':2,'attributes':[{'key':'url.path','value':{'stringValue':'/u/7'}},"
                 "{'key':'http.route','value':{'stringValue':'/u/:id'}},"
                 "{'value':{'intValue':'503'},'key':'http.response.status_code'},"
                 "{'key':'m','value':{'kvlistValue':{'values':[{'key':'on','value':{"
                 "'boolValue':true}},{'key':'l','value':{'arrayValue':{'values':[{}]}}}]}}}]"),
            span("SELECT", 2, 1, 20, 30,
                 ",'kind':'SPAN_KIND_CLIENT','status':{'code':2,'message':'gone'}")));
}

START_TEST(attributes_and_status_become_arguments)
{
    struct tt_trace *trace = tt_test_load(served_request());
    const struct tt_event *events = trace->tracks.items[1].events.items;
    ck_assert_int_eq(tt_event_arg(trace, events, "http.response.status_code")->integer, 503);
    ck_assert_int_eq(tt_event_number(trace, events, "m.on", 0), 1);
    tt_assert_text(tt_trace_text(trace, tt_event_string(trace, events, "otel.scope.name")), "lib");
    tt_assert_text(
        tt_trace_text(trace, tt_event_string(trace, &events[1], "otel.status_description")),
        "gone");
    tt_trace_free(trace);
}
END_TEST

START_TEST(server_and_client_spans_are_requests)
{
    struct tt_trace *trace = tt_test_load(served_request());
    tt_requests requests = {0};
    ck_assert(tt_span_requests(trace, &requests, NULL));
    ck_assert_uint_eq(requests.count, 2);
    const struct tt_request *served = &requests.items[0], *sent = &requests.items[1];
    tt_assert_text(tt_trace_text(trace, served->url), "/u/7");
    tt_assert_text(tt_trace_text(trace, served->route), "/u/:id");
    ck_assert(served->status == 503 && served->dur == 80000 && !served->outgoing);
    tt_assert_text(tt_trace_text(trace, sent->url), "SELECT");
    ck_assert(sent->outgoing && sent->caller == 1 && sent->outcome == TT_OUTCOME_FAILED);
    free(requests.items);
    tt_trace_free(trace);
}
END_TEST

START_TEST(damage_is_counted_and_the_rest_is_read)
{
    struct tt_str good = request("s", span("a", 1, 0, 1, 2, ""));
    tt_assert_reads(tt_test_join(tt_test_json("{'resourceSpans':[{]:\n {\nnoise\n"), good),
                    "a 1000+1000", "broken-events:1");
    tt_assert_reads(tt_test_join(tt_test_json("{'resourceLogs':[]}\n"), good), "a 1000+1000", "");
    tt_assert_reads(tt_test_join(good, tt_test_json("{'resourceSp")), "a 1000+1000", "cut-short:1");
    tt_assert_reads(tt_test_join(good, request("s", span("backwards", 2, 0, 9, 8, ""))),
                    "a 1000+1000", "broken-events:1");
    tt_assert_reads(request("s", span("a", 1, 1, 1, 2, "")), "a 1000+1000", "span-cycles:1");
    tt_assert_holds(tt_test_load_error(tt_test_json("{'resourceMetrics':[]}")), "metrics or logs");
    tt_assert_holds(tt_test_load_error(tt_test_json("{'resourceSpans':[{")), "first whole span");
}
END_TEST

#define RESOURCES \
    "[{'scopeSpans':[{'spans':[{'name':'a','startTimeUnixNano':5,'endTimeUnixNano':9}]}]}]"

START_TEST(spans_are_found_after_other_members_and_in_envelopes)
{
    static const char *const texts[] = {
        "{'next':{'x':[1]},'resourceSpans':" RESOURCES "}",
        "{}\n{}\n{'resourceSpans':" RESOURCES "}\n",
        "[{},{'resourceSpans':" RESOURCES "}]",
        "{'batches':" RESOURCES "}",
        "{'trace':{'resourceSpans':" RESOURCES "},'metrics':{'inspectedBytes':'9'}}",
        "{'result':{}}\n{'result':{'resourceSpans':" RESOURCES "}}",
    };
    for (size_t i = 0; i < TT_COUNT(texts); i++)
        tt_assert_reads(tt_test_json(texts[i]), "a 5+4", "");
    tt_assert_reads(tt_test_json("{'trace':{'resourceSpans':" RESOURCES "},'status':'PARTIAL'}"),
                    "a 5+4", "cut-short:1");
    tt_assert_holds(tt_test_load_error(tt_test_json("{'batches':[{'size':3}]}")), "no trace");
}
END_TEST

START_TEST(null_is_no_text)
{
    tt_assert_reads(request("s", "{'name':null,'startTimeUnixNano':5,'endTimeUnixNano':9}"),
                    "(unnamed) 5+4", "");
}
END_TEST

START_TEST(ids_in_base64_are_the_same_as_in_hex)
{
    struct tt_str parent =
        request("s", "{'traceId':'AAAAAAAAAAAAAAAAAAAK9w==','spanId':'AAAAAAAAAP8=','name':'outer',"
                     "'startTimeUnixNano':1000,'endTimeUnixNano':9000}");
    struct tt_trace *trace = tt_test_load(tt_test_join(
        parent, request("s", "{'traceId':'00000000000000000000000000000af7','spanId':'1',"
                             "'parentSpanId':'00000000000000ff','name':'inner',"
                             "'startTimeUnixNano':2000,'endTimeUnixNano':5000}")));
    ck_assert_str_eq(tt_test_call_tree(trace, (struct tt_filters){0}), "outer 5/8, .inner 3/3");
    uint32_t id = tt_event_string(trace, &trace->spans.items->event, "span_id");
    tt_assert_text(tt_trace_text(trace, id), "00000000000000ff");
    tt_trace_free(trace);
}
END_TEST

START_TEST(survives_corrupt_input)
{
    tt_test_corrupt_input(served_request());
}
END_TEST

TT_RUN_TESTS(self_is_what_no_child_covers, a_span_nests_only_in_its_parent,
             parents_are_found_in_other_files_and_repeats_count_once,
             times_are_exact_as_strings_and_as_numbers, attributes_and_status_become_arguments,
             server_and_client_spans_are_requests, damage_is_counted_and_the_rest_is_read,
             spans_are_found_after_other_members_and_in_envelopes, null_is_no_text,
             ids_in_base64_are_the_same_as_in_hex, survives_corrupt_input)
