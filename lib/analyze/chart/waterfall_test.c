/* Which requests get a row, and how each is divided. Times are milliseconds. */
#include <inttypes.h>

#include "analyze/chart/flame_chart.h"
#include "testing/reports.h"

enum { MS = 1000000 };

#define HTTP(name, id, from, to, url, more)                   \
    TT_TEST_EVENT("b", "node.http", name, from, ",'id':" #id) \
    TT_TEST_EVENT("e", "node.http", name, to,                 \
                  ",'id':" #id ",'args':{'data':{'url':'" url "'," more "}}")
#define SERVED(id, from, to, url, status) \
    HTTP("http.server.request", id, from, to, url, "'request':" #id ",'statusCode':" #status)
#define SENT(id, caller, from, to, url) \
    HTTP("http.client.request", id, from, to, url, "'caller':" #caller)
#define TURN(request, ms, dur) \
    TT_TEST_SLICE("node.turn", "(request)", ms, dur, ",'args':{'request':" #request "}")

/* The report computes, calls the stock service, and computes again, while an item waits. */
#define SHOP                            \
    SERVED(1, 0, 100, "/report", 200)   \
    SENT(2, 1, 20, 50, "http://stock/") \
    SERVED(3, 40, 102, "/item", 200) TURN(1, 0, 25) TURN(1, 55, 45) TURN(3, 100, 2)

/* A line for each row: its URL after a dot for each caller, and then each phase's part, end and
 * cause. */
static void write_row(struct tt_output *out, const struct tt_trace *trace,
                      const struct tt_request_row *row)
{
    tt_write_format(out, "%.*s%s", (int)row->depth, "....",
                    tt_trace_text(trace, row->request.url).ptr);
    for (size_t i = 0; i < row->phases.count; i++) {
        const struct tt_request_phase *phase = &row->phases.items[i];
        struct tt_time_sum cause =
            phase->causes.subject.id ? phase->causes.subject : phase->causes.owner;
        tt_write_format(out, " %c%" PRId64, "RQFTIS?"[phase->part], phase -> interval.end / MS);
        if (cause.id)
            tt_write_format(out, "(%s %" PRId64 ")", tt_trace_text(trace, cause.id).ptr,
                            cause.time / MS);
    }
    if (row->other_calls)
        tt_write_format(out, " +%zu", row->other_calls);
    tt_write_char(out, '\n');
}

static const char *drawn(struct tt_str bytes, struct tt_filters filters, size_t rows)
{
    struct tt_test_view view = {.filters = filters};
    struct tt_chart chart;
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_test_open(&view, bytes);
    ck_assert(
        tt_chart(&view.selection, (struct tt_chart_limits){1000, .request_rows = rows}, &chart));
    const struct tt_waterfall *waterfall = &chart.waterfall;
    for (size_t i = 0; i < waterfall->rows.count; i++)
        write_row(&out, view.trace, &waterfall->rows.items[i]);
    if (waterfall->slowest)
        tt_write_format(&out, "slowest %s",
                        tt_trace_text(view.trace, waterfall->slowest->request.url).ptr);
    if (waterfall->other_count)
        tt_write_format(&out, ", %zu others, %g at once", waterfall->other_count,
                        waterfall->in_flight.max);
    tt_chart_release(&chart);
    tt_test_close(&view);
    return tt_test_keep(&out).ptr;
}

START_TEST(node_request_runs_waits_for_its_call_and_waits_behind_others)
{
    ck_assert_str_eq(drawn(TT_TEST_EVENTS(SHOP), (struct tt_filters){0}, 0),
                     "/report R25 F50(http://stock/ 25) ?55 R100\n"
                     ".http://stock/ F50\n"
                     "/item ?100(/report 45) R102\n"
                     "slowest /report");
}
END_TEST

START_TEST(filters_choose_the_rows)
{
    ck_assert_str_eq(drawn(TT_TEST_EVENTS(SHOP), (struct tt_filters){.route = "/item"}, 0),
                     "/item ?100(/report 45) R102\nslowest /item");
    ck_assert_str_eq(drawn(TT_TEST_EVENTS(SHOP),
                           (struct tt_filters){.since = {TT_TIME_FROM_START, 101 * (int64_t)MS}},
                           0),
                     "/item ?100(/report 45) R102\nslowest /item");
}
END_TEST

START_TEST(client_has_no_waterfall)
{
    ck_assert_str_eq(drawn(TT_TEST_EVENTS(SENT(1, 0, 0, 9, "/a")), (struct tt_filters){0}, 0), "");
}
END_TEST

#define CROWD                                                            \
    SERVED(1, 0, 10, "/a", 200)                                          \
    SERVED(2, 1, 31, "/b", 200)                                          \
    SERVED(3, 2, 3, "/broken", 500)                                      \
    SERVED(4, 3, 23, "/c", 200)                                          \
    SERVED(5, 4, 9, "/d", 404)                                           \
    TT_TEST_EVENT("b", "node.http", "http.server.request", 0, ",'id':6") \
    TT_TEST_SLICE("app", "end", 99, 0, "")

START_TEST(rows_go_to_the_slowest_and_the_failed)
{
    ck_assert_str_eq(drawn(TT_TEST_EVENTS(CROWD), (struct tt_filters){0}, 3),
                     "/b ?31\n/broken ?3\n/c ?23\nslowest /b, 3 others, 3 at once");
    ck_assert_str_eq(drawn(TT_TEST_EVENTS(CROWD), (struct tt_filters){0}, 1),
                     "/b ?31\nslowest /b, 5 others, 4 at once");
}
END_TEST

START_TEST(request_with_many_calls_keeps_the_slowest)
{
    struct tt_output out = {.descriptor = TT_TO_MEMORY};
    tt_write_text(&out, "[" SERVED(1, 0, 900, "/list", 200));
    for (int id = 2; id < 32; id++)
        tt_write_format(&out, SENT(% d, 1, % d, % d, "/%d"), id * 20, id, id * 20 + id / 2, id, id);
    tt_write_char(&out, ']');
    const char *rows = drawn(tt_test_json(tt_test_keep(&out).ptr), (struct tt_filters){0}, 5);
    tt_assert_holds(rows, " +20\n./22 F451\n");
    tt_assert_holds(rows, "./31 F635\nslowest /list, 20 others");
}
END_TEST

#define SPAN(id, parent, kind, name, from, to)                                                     \
    "{'traceId':'0123456789abcdef0123456789abcdef','spanId':'000000000000000" #id                  \
    "','parentSpanId':'" parent "','kind':" #kind ",'name':'" name "','startTimeUnixNano':'" #from \
    "000000','endTimeUnixNano':'" #to "000000'}"
#define ROOT "0000000000000001"

START_TEST(span_that_ends_last_is_the_cause)
{
    ck_assert_str_eq(
        drawn(tt_test_json("{'resourceSpans':[{'scopeSpans':[{'spans':[" SPAN(
                  1, "", 2, "pay", 10, 100) "," SPAN(2, ROOT, 1, "quick", 20,
                                                     40) "," SPAN(3, ROOT, 1, "slow", 30,
                                                                  70) "," SPAN(4, ROOT, 3, "query",
                                                                               80, 90) "]}]}]}"),
              (struct tt_filters){0}, 0),
        "pay ?20 S30(quick 10) S70(slow 40) ?80 F90(query 10) ?100\n.query F90\nslowest pay");
}
END_TEST

START_TEST(phases_of_a_worker_add_up_to_the_parts_of_its_requests)
{
    struct tt_error err = {0};
    struct tt_trace *trace = tt_test_load_path("testdata/workers/2026-12-11.perfetto.gz");
    struct tt_filters filters = {0};
    struct tt_selection selection;
    struct tt_chart chart;
    ck_assert(tt_selection_init(&selection, trace, &filters, &err) &&
              tt_chart(&selection, (struct tt_chart_limits){1000}, &chart));
    size_t compared = 0;
    for (size_t i = 0; i < chart.waterfall.rows.count; i++) {
        const struct tt_request_row *row = &chart.waterfall.rows.items[i];
        int64_t sums[TT_ACTIVITY_PARTS] = {0};
        for (size_t k = 0; k < row->phases.count; k++)
            sums[row->phases.items[k].part] +=
                row->phases.items[k].interval.end - row->phases.items[k].interval.start;
        ck_assert_mem_eq(sums, row->parts, sizeof sums);
        compared += row->request.parts[TT_REQUEST_CPU] > 0;
    }
    ck_assert_uint_ge(compared, 10);
    tt_chart_release(&chart);
    tt_selection_release(&selection);
    tt_trace_free(trace);
}
END_TEST

static bool load_and_chart(const void *path)
{
    struct tt_error err = {0};
    struct tt_trace *trace = tt_test_try_load_for_report(path, NULL, &err);
    struct tt_filters filters = {0};
    struct tt_selection selection = {0};
    struct tt_chart chart = {0};
    bool ok = trace && tt_selection_init(&selection, trace, &filters, &err) &&
              tt_chart(&selection, (struct tt_chart_limits){1000, .request_rows = 1}, &chart);
    if (ok ? chart.waterfall.rows.count != 2 || chart.waterfall.others.count != 1
           : err.code != TT_ERROR_MEMORY)
        ck_abort_msg("running out of memory went unreported");
    tt_chart_release(&chart);
    tt_selection_release(&selection);
    tt_trace_free(trace);
    return ok;
}

START_TEST(survives_each_allocation_failing)
{
    tt_test_each_allocation(load_and_chart, tt_test_write("trace", TT_TEST_EVENTS(SHOP)));
}
END_TEST

TT_RUN_TESTS(node_request_runs_waits_for_its_call_and_waits_behind_others, filters_choose_the_rows,
             client_has_no_waterfall, rows_go_to_the_slowest_and_the_failed,
             request_with_many_calls_keeps_the_slowest, span_that_ends_last_is_the_cause,
             phases_of_a_worker_add_up_to_the_parts_of_its_requests,
             survives_each_allocation_failing)
