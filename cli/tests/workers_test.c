/* Real recordings of one app on several releases of workerd. See testdata/README.md. */
#include <math.h>

#include "tests/shell.h"

#define WORKERS "testdata/workers/"
#define OVERLAP WORKERS "overlap"
#define TRACE OVERLAP "/trace.perfetto.gz"

static json_t *result_of(const char *arguments)
{
    return shell_json(shell_output("trace-tool %s -q -n 0 --format json", arguments));
}

static const char *text_of(const json_t *row, const char *key)
{
    const char *text = json_string_value(json_object_get(row, key));
    return text ? text : "(null)";
}

static double ms_of(const json_t *row, const char *key)
{
    ck_assert_msg(json_object_get(row, key), "there is no %s", key);
    return json_number_value(json_object_get(row, key)) / 1e6;
}

/* The sum of `key` over the rows of `table` whose `name_key` is `name`, in milliseconds. */
static double sum_of(const json_t *result, const char *table, const char *name_key,
                     const char *name, const char *key)
{
    const json_t *rows = json_object_get(result, table);
    double sum = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (strcmp(text_of(json_array_get(rows, i), name_key), name) == 0)
            sum += ms_of(json_array_get(rows, i), key);
    return sum;
}

static double total_of(const char *arguments, const char *name)
{
    json_t *result = result_of(arguments);
    double total = sum_of(result, "rows", "name", name, "total");
    json_decref(result);
    return total;
}

/* A trace cannot see the time that a request waits in the socket, as it does behind an alarm. */
START_TEST(latencies_are_the_clients_on_every_release)
{
    static const char *const releases[] = {"2025-12-05", "2026-06-08", "2026-09-01", "2026-11-03",
                                           "2026-12-11"};
    for (size_t i = 0; i < TT_COUNT(releases); i++) {
        const char *counts = shell_output(
            "trace-tool requests -q -n 0 --format csv " WORKERS
            "%s.perfetto.gz | sort -t, -k3,3n |\n"
            "awk -F, 'NR == FNR { split($0, word, \" \")\n"
            "  if (word[1] == \"%s\") client[word[2], sent[word[2]]++] = word[3]; next }\n"
            "sub(/^http:..library.example/, \"\", $15) && $15 != \"/holds\" {\n"
            "  late = client[$15, seen[$15]++] - $5 / 1e6; all++; wrong += late < -1 || late > 25\n"
            "  near += late < 5 }\n"
            "END { print all, wrong, (near > all * 0.75) }' " WORKERS "client-latencies.txt -",
            releases[i], releases[i]);
        ck_assert_msg(strcmp(counts, "32 0 1\n") == 0, "%s: %s", releases[i], counts);
    }
}
END_TEST

START_TEST(duration_that_the_file_cannot_settle_is_null_with_a_warning)
{
    struct shell_result old =
        shell("trace-tool requests -n 0 --arg url=/holds --format csv " WORKERS
              "2026-09-01.perfetto.gz | cut -d, -f5,12");
    ck_assert_str_eq(old.out, "dur,outcome\n,cut\n,cut\n");
    tt_assert_holds(old.err, "no duration");
    ck_assert_str_eq(shell_output("trace-tool requests --arg url=/holds --format csv " WORKERS
                                  "2026-12-11.perfetto.gz |"
                                  "awk -F, 'NR > 1 { print $11, $5 < 5e6 }'"),
                     "101 1\n101 1\n");
}
END_TEST

START_TEST(each_routes_functions_have_the_time_that_they_measured)
{
    static const struct {
        const char *route, *function;
        double ms;
    } measured[] = {
        {"/books/:id", "formatCitation", 36},
        {"/books/:id", "renderTemplate", 25},
        {"/books/:id", "decodeRecord", 53},
        {"/authors/", "renderTemplate", 44},
        {"/search", "scoreMatches", 67},
        {"/loans", "computeDueDate", 27},
        {"/returns", "updateRecommendations", 44},
        {"alarm", "assessFines", 42},
        {"websocket", "matchHolds", 22},
        {"/search", "renderTemplate", 0},
        {"/loans", "assessFines", 0},
        {"alarm", "computeDueDate", 0},
    };
    for (size_t i = 0; i < TT_COUNT(measured); i++) {
        double ms = total_of(tt_test_format("top --route %s " OVERLAP, measured[i].route),
                             measured[i].function);
        ck_assert_msg(fabs(ms - measured[i].ms) <= 0.15 * measured[i].ms, "%s of %s: %.1f ms",
                      measured[i].function, measured[i].route, ms);
    }
}
END_TEST

START_TEST(a_sample_without_a_stack_takes_none_from_another_request)
{
    ck_assert_double_gt(total_of("top --route /search " WORKERS "resume", "rankResults"), 0);
    ck_assert_double_eq(total_of("top --route /cart " WORKERS "resume", "rankResults"), 0);
}
END_TEST

/* With no hits, all 66 samples of assessFines are those of deoptimizations. */
START_TEST(samples_of_deoptimizations_get_no_time)
{
    shell_output("gzip -dc " OVERLAP "/library.cpuprofile.gz |"
                 "sed 's/\"hitCount\":66,/\"hitCount\":0,/' >$TMP/library.cpuprofile");
    const char *changed = "top " TRACE " $TMP/library.cpuprofile";
    ck_assert_double_eq(total_of(changed, "assessFines"), 0);
    ck_assert_double_eq(total_of(changed, "compileDigest"),
                        total_of("top " OVERLAP, "compileDigest"));
    ck_assert_double_gt(total_of(changed, "compileDigest"), 0);
}
END_TEST

START_TEST(profiles_add_no_time_and_routes_add_up_to_the_whole)
{
    static const char *const views[] = {"top " OVERLAP, "top --by route " OVERLAP,
                                        "top --all-events " OVERLAP, "tree --by route " OVERLAP};
    json_t *alone = result_of("top " TRACE);
    for (size_t i = 0; i < TT_COUNT(views); i++) {
        json_t *merged = result_of(views[i]);
        ck_assert_double_eq(ms_of(merged, "total"), ms_of(alone, "total"));
        json_decref(merged);
    }
    json_decref(alone);
    ck_assert_double_eq(total_of("top --by route " OVERLAP, "/search"),
                        total_of("top --route /search " OVERLAP, "(Worker library)") +
                            total_of("top --route /search " OVERLAP, "(Worker catalog)"));
    ck_assert_double_eq(total_of("top --worker catalog " OVERLAP, "(Worker library)"), 0);
    ck_assert_str_eq(shell_output("trace-tool top --by route --format csv " OVERLAP
                                  " | grep /books | cut -d, -f5"),
                     "6\n");
}
END_TEST

START_TEST(an_export_of_a_route_ranks_the_same)
{
    shell_output("trace-tool convert -q --to perfetto --route /search " OVERLAP " -o $TMP/search");
    ck_assert_double_eq(total_of("top $TMP/search", "scoreMatches"),
                        total_of("top " OVERLAP, "scoreMatches"));
    ck_assert_double_eq(total_of("top $TMP/search", "decodeRecord"), 0);
}
END_TEST

START_TEST(every_kind_of_request_has_a_row_under_its_caller)
{
    ck_assert_str_eq(
        shell_output(
            "trace-tool requests -n 0 --format csv " OVERLAP
            " | awk -F, 'NR > 1 { route[$1] = $14; parent[$1] = $2;"
            "row[$1] = $16 \" \" $17 \" \" $18 \" \" $14 } END { for (id in row) if (parent[id] || "
            "row[id] !~ /^fetch/)"
            "print row[id], \"<\", route[parent[id]] }' | LC_ALL=C sort | uniq -c | tr -s ' '"),
        " 3 alarm library library alarm < \n"
        " 6 fetch catalog GET /records/:id < /books/:id\n"
        " 1 fetch library /holds < /holds\n"
        " 1 rpc catalog readLedger catalog.readLedger() < /_ledger\n"
        " 4 rpc catalog search catalog.search() < /search\n"
        " 4 rpc library lend library.lend() < /loans\n"
        " 1 scheduled library library scheduled < /_cron\n"
        " 4 websocket library library websocket < \n");
}
END_TEST

START_TEST(requests_say_what_they_ran_and_what_they_waited_for)
{
    json_t *result = result_of("requests " OVERLAP);
    ck_assert_double_eq_tol(sum_of(result, "rows", "route", "/returns", "cpu_after"), 44, 3);
    ck_assert_double_lt(sum_of(result, "rows", "route", "/search", "io"), 1);
    ck_assert_double_gt(sum_of(result, "rows", "route", "/search", "fetch"), 67);
    json_decref(result);
    tt_assert_holds(shell_output("trace-tool requests --routes " OVERLAP " | grep ' /search'"),
                    "scoreMatches");
    tt_assert_holds(shell_output("trace-tool report -n 0 " OVERLAP " | grep ' /books/:id'"),
                    "decodeRecord");
}
END_TEST

START_TEST(a_budget_counts_the_time_after_the_response_and_can_name_a_routes_function)
{
    const char *budget = tt_test_write(
        "budget.yaml",
        TT_BYTES_OF("rules:\n- {request: /returns, metric: cpu, max: {p50: 10ms}}\n"));
    ck_assert_int_eq(shell("trace-tool check --budget %s " TRACE, budget).status, 1);
    budget = tt_test_write(
        "budget.yaml",
        TT_BYTES_OF(
            "rules:\n- {function: renderTemplate, route: '/books/:id', max: {total: 35ms}}\n"));
    ck_assert_int_eq(shell("trace-tool check --budget %s " OVERLAP, budget).status, 0);
    budget = tt_test_write(
        "budget.yaml",
        TT_BYTES_OF(
            "rules:\n- {function: renderTemplate, route: /authors/, max: {total: 35ms}}\n"));
    ck_assert_int_eq(shell("trace-tool check --budget %s " OVERLAP "/*", budget).status, 1);
}
END_TEST

START_TEST(under_wrangler_only_the_users_workers_show)
{
    const char *routes =
        shell_output("trace-tool requests --routes -n 0 --format csv " WORKERS "wrangler");
    tt_assert_lacks(routes, "core:entry");
    tt_assert_lacks(routes, "card-");
    tt_assert_holds(
        shell_output("trace-tool requests --routes -n 0 " WORKERS "wrangler | grep /books/:id"),
        "    6 ");
    tt_assert_holds(shell_output("trace-tool report " WORKERS "wrangler"), "for 2 Workers");
    tt_assert_holds(shell_output("trace-tool requests --routes --worker kv: " WORKERS "wrangler"),
                    "kv:ns");
    ck_assert_double_eq(total_of("top " WORKERS "wrangler", "(Worker core:entry)"), 0);
    ck_assert_double_gt(total_of("top --worker . " WORKERS "wrangler", "(Worker core:entry)"), 1);
}
END_TEST

START_TEST(profile_of_another_run_is_not_merged)
{
    struct shell_result mixed =
        shell("trace-tool top --by thread " TRACE " " WORKERS "wrangler/library.cpuprofile.gz");
    tt_assert_holds(mixed.err, "not recorded in the same run");
    tt_assert_holds(mixed.out, "library.cpuprofile");
}
END_TEST

/* Two requests await two timers of 30 ms each, and an alarm's wait has an awaitIo beside it. */
START_TEST(waits_count_once_under_their_functions)
{
    json_t *requests = result_of("requests " TRACE);
    double latency = sum_of(requests, "rows", "route", "/transfer", "dur");
    double waited = total_of("top --async " TRACE, "waitForCourier");
    ck_assert(waited >= 120 && waited <= latency);
    waited = total_of("top --async --route alarm " TRACE, "scheduler.wait");
    ck_assert(waited >= 240 && waited <= sum_of(requests, "rows", "kind", "alarm", "dur"));
    ck_assert_double_eq(total_of("top --async --route alarm " TRACE, "awaitIo"), 0);
    ck_assert_double_eq(total_of("top --async " TRACE, "awaitJs"), 0);
    json_decref(requests);
}
END_TEST

/* As in containers, where every server has the same pid. */
START_TEST(traces_that_share_a_pid_keep_their_own_turns_and_requests)
{
    static const struct {
        const char *command, *name_key, *name, *key;
    } sums[] = {{"top", "name", "(Worker library)", "count"},
                {"requests", "kind", "fetch", "dur"},
                {"requests", "kind", "fetch", "cpu"}};
    for (size_t i = 0; i < TT_COUNT(sums); i++) {
        double totals[2];
        for (size_t copies = 0; copies < TT_COUNT(totals); copies++) {
            json_t *result = shell_json(shell_output("trace-tool %s -q -n 0 --format json %s %s",
                                                     sums[i].command, TRACE, copies ? TRACE : ""));
            totals[copies] = sum_of(result, "rows", sums[i].name_key, sums[i].name, sums[i].key);
            json_decref(result);
        }
        ck_assert(totals[0] > 0);
        ck_assert_double_eq_tol(totals[1], 2 * totals[0], 1e-7);
    }
}
END_TEST

TT_RUN_TESTS(traces_that_share_a_pid_keep_their_own_turns_and_requests,
             latencies_are_the_clients_on_every_release,
             duration_that_the_file_cannot_settle_is_null_with_a_warning,
             each_routes_functions_have_the_time_that_they_measured,
             a_sample_without_a_stack_takes_none_from_another_request,
             samples_of_deoptimizations_get_no_time,
             profiles_add_no_time_and_routes_add_up_to_the_whole,
             an_export_of_a_route_ranks_the_same, every_kind_of_request_has_a_row_under_its_caller,
             requests_say_what_they_ran_and_what_they_waited_for,
             a_budget_counts_the_time_after_the_response_and_can_name_a_routes_function,
             under_wrangler_only_the_users_workers_show, profile_of_another_run_is_not_merged,
             waits_count_once_under_their_functions)
