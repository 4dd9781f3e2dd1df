#include "analyze/requests.h"
#include "analyze/routes.h"
#include "runtime/route.h"
#include "testing/reports.h"

enum { MS = 1000000 };

START_TEST(route_is_the_path_without_its_query)
{
    static const char *const cases[][2] = {{"http://host:80/a/b?c=/d#e", "/a/b"},
                                           {"https://host?q", "/"},
                                           {"/a?to=http://b/c", "/a"},
                                           {"/a/http://b", "/a/http://b"},
                                           {"data:text/plain,a/b", "data:"},
                                           {"", ""}};
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        tt_assert_text(tt_route_of(tt_str_of(cases[i][0])), cases[i][1]);
}
END_TEST

#define BEGIN(id, ms) TT_TEST_EVENT("b", "node.http", "http.server.request", ms, ",'id':" #id)
#define SERVED(id, from, to, url)                              \
    BEGIN(id, from)                                            \
    TT_TEST_EVENT("e", "node.http", "http.server.request", to, \
                  ",'id':" #id ",'args':{'data':{'url':'" url "','statusCode':404}}")

START_TEST(lists_the_slowest_first_and_the_unfinished_last)
{
    struct tt_test_view view = {0};
    tt_requests requests = {0};
    tt_routes routes = {0};
    tt_test_open(&view, TT_TEST_EVENTS(BEGIN(1, 0) SERVED(2, 1, 11, "/a?1") SERVED(3, 2, 32, "/a?2")
                                           SERVED(4, 3, 23, "/b")));
    ck_assert(tt_list_requests(&view.selection, &requests) && tt_group_routes(&requests, &routes));
    ck_assert_uint_eq(requests.count, 4);
    const struct tt_request *rows = requests.items;
    tt_assert_text(tt_trace_text(view.trace, rows[0].url), "/a?2");
    ck_assert(rows[0].dur / MS == 30 && rows[0].status == 404 &&
              rows[0].parts[TT_REQUEST_CPU] == TT_NONE);
    ck_assert(rows[3].dur == TT_NONE && rows[3].outcome == TT_OUTCOME_UNFINISHED);
    ck_assert_uint_eq(routes.count, 3);
    tt_assert_text(tt_trace_text(view.trace, routes.items[0].name), "/a");
    ck_assert_int_eq(tt_series_percentile(&routes.items[0].latency, 50).ns / MS, 10);
    ck_assert_int_eq(routes.items[2].latency.unfinished, 1);
    tt_routes_release(&routes);
    free(requests.items);
    tt_test_close(&view);
}
END_TEST

#define STAGE(name, ms, data) \
    TT_TEST_EVENT("I", "devtools.timeline", "Resource" name, ms, ",'args':{'data':{" data "}}")

START_TEST(joins_the_stages_of_a_resource)
{
    struct tt_test_view view = {0};
    tt_requests requests = {0};
    tt_test_open(
        &view, TT_TEST_EVENTS(
                   STAGE("WillSendRequest", 5, "'requestId':'a'")
                       STAGE("SendRequest", 10, "'requestId':'a','url':'http://h/a'")
                           STAGE("SendRequest", 11, "'requestId':'b','url':'http://h/b'")
                               STAGE("Finish", 12, "'requestId':'b','didFail':true,'finishTime':0")
                                   STAGE("ReceiveResponse", 20, "'requestId':'a','statusCode':200")
                                       STAGE("Finish", 45, "'requestId':'a','finishTime':0.03")));
    ck_assert(tt_list_requests(&view.selection, &requests) && requests.count == 2);
    const struct tt_request *rows = requests.items;
    ck_assert(rows[0].dur / MS == 40 && rows[0].status == 200 && rows[0].outgoing);
    ck_assert(rows[0].parts[TT_REQUEST_FETCH] / MS == 25 &&
              rows[0].parts[TT_REQUEST_QUEUE] / MS == 15);
    ck_assert(rows[1].outcome == TT_OUTCOME_FAILED && rows[1].parts[TT_REQUEST_FETCH] == TT_NONE);
    free(requests.items);
    tt_test_close(&view);
}
END_TEST

/* The values were added up from `trace-tool txt`. A turn counts from the end of its lock. */
START_TEST(follows_workerd_requests_through_their_contexts)
{
    struct tt_test_view view = {0};
    tt_requests requests = {0};
    tt_test_open(&view, tt_test_read("testdata/workerd.perfetto"));
    ck_assert(tt_list_requests(&view.selection, &requests) && requests.count == 99);
    const struct tt_request *checkout = requests.items;
    tt_assert_text(tt_trace_text(view.trace, checkout->route), "/checkout");
    ck_assert_int_eq(checkout->parts[TT_REQUEST_CPU] / 1000, 5600);
    ck_assert_int_eq(checkout->parts[TT_REQUEST_TIMER] / MS, 249);
    size_t calls = 0;
    for (const struct tt_request *at = requests.items; at < requests.items + requests.count; at++) {
        const char *url = tt_trace_text(view.trace, at->url).ptr;
        bool threw = strstr(url, "/broken");
        ck_assert_int_eq(at->status, threw ? TT_NONE : 200);
        ck_assert_int_eq(at->outcome, threw ? TT_OUTCOME_FAILED : TT_OUTCOME_DONE);
        if (at->caller)
            ck_assert_str_eq(
                strchr(url, '?'),
                strchr(tt_trace_text(view.trace, requests.items[at->caller - 1].url).ptr, '?'));
        calls += at->caller != 0;
    }
    ck_assert_uint_eq(calls, 49);
    free(requests.items);
    tt_test_close(&view);
}
END_TEST

START_TEST(nests_calls_under_their_callers)
{
    struct tt_request rows[] = {
        {.caller = 0}, {.caller = 0}, {.caller = 4}, {.caller = 1}, {.caller = 1}};
    tt_ids order = {0}, depths = {0};
    ck_assert(tt_nest_requests(&(tt_requests){rows, TT_COUNT(rows)}, &order, &depths));
    const uint32_t expected_order[] = {0, 3, 2, 4, 1}, expected_depths[] = {0, 0, 2, 1, 1};
    ck_assert_mem_eq(order.items, expected_order, sizeof expected_order);
    ck_assert_mem_eq(depths.items, expected_depths, sizeof expected_depths);
    free(order.items);
    free(depths.items);
}
END_TEST

TT_RUN_TESTS(route_is_the_path_without_its_query, lists_the_slowest_first_and_the_unfinished_last,
             joins_the_stages_of_a_resource, follows_workerd_requests_through_their_contexts,
             nests_calls_under_their_callers)
