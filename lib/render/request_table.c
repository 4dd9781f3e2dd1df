#include "render/request_table.h"

#include "analyze/routes.h"
#include "io/escape.h"
#include "render/trace_cells.h"
#include "runtime/route.h"

static const struct tt_column request_columns[] = {
    {"id", NULL, TT_COLUMN_NUMBER},         {"parent", NULL, TT_COLUMN_NUMBER},
    {"ts", NULL, TT_COLUMN_NUMBER},         {"offset", "start", TT_COLUMN_AMOUNT},
    {"dur", "latency", TT_COLUMN_AMOUNT},   {"cpu", "cpu", TT_COLUMN_AMOUNT},
    {NULL, "after", TT_COLUMN_AMOUNT},      {"queue", "queue", TT_COLUMN_AMOUNT},
    {"fetch", "fetch", TT_COLUMN_AMOUNT},   {"timer", "timer", TT_COLUMN_AMOUNT},
    {"io", "io", TT_COLUMN_AMOUNT},         {"status", NULL, TT_COLUMN_NUMBER},
    {"outcome", NULL, TT_COLUMN_TEXT},      {NULL, "status", TT_COLUMN_NUMBER},
    {"outgoing", NULL, TT_COLUMN_TEXT},     {NULL, "hottest", TT_COLUMN_TEXT},
    {"route", NULL, TT_COLUMN_TEXT},        {"name", "url", TT_COLUMN_LOCATION},
    {"kind", NULL, TT_COLUMN_TEXT},         {"worker", NULL, TT_COLUMN_TEXT},
    {"method", NULL, TT_COLUMN_TEXT},       {"cpu_after", NULL, TT_COLUMN_AMOUNT},
    {"hottest.name", NULL, TT_COLUMN_TEXT}, {"hottest.self", NULL, TT_COLUMN_AMOUNT},
};

struct tt_table tt_request_table(const char *key)
{
    return (struct tt_table){.key = key, .unit = "ns", TT_COLUMNS(request_columns)};
}

/* A URL or a route, which may not have been recorded. */
static struct tt_cell url_cell(const struct tt_trace *trace, uint32_t string)
{
    return tt_text_cell(string ? tt_trace_text(trace, string) : tt_str_of("(unknown)"));
}

void tt_request_table_add(struct tt_table *table, const struct tt_trace *trace,
                          const tt_requests *requests, size_t index, uint32_t depth)
{
    static const char *const outcomes[] = {[TT_OUTCOME_DONE] = "done",
                                           [TT_OUTCOME_FAILED] = "failed",
                                           [TT_OUTCOME_UNFINISHED] = "unfinished",
                                           [TT_OUTCOME_CUT] = "cut"};
    const struct tt_request *request = &requests->items[index];
    const int64_t *parts = request->parts;
    struct tt_cell status = tt_integer_cell(request->status);
    struct tt_cell outcome = tt_word_cell(outcomes[request->outcome]);
    struct tt_cell url = url_cell(trace, request->url);
    url.indent = depth;
    TT_ADD_ROW(table, tt_integer_cell((int64_t)index + 1),
               tt_integer_cell(request->caller ? request->caller : TT_NONE),
               tt_integer_cell(request->ts),
               tt_integer_cell(tt_subtract(request->ts, trace->start)),
               tt_integer_cell(request->dur), tt_integer_cell(parts[TT_REQUEST_CPU]),
               tt_integer_cell(tt_request_ran_on(request) ? request->cpu_after : TT_NONE),
               tt_integer_cell(parts[TT_REQUEST_QUEUE]), tt_integer_cell(parts[TT_REQUEST_FETCH]),
               tt_integer_cell(parts[TT_REQUEST_TIMER]), tt_integer_cell(parts[TT_REQUEST_IO]),
               status, outcome, request->outcome == TT_OUTCOME_DONE ? status : outcome,
               tt_bool_cell(request->outgoing), tt_function_cell(trace, request->hottest.frame),
               tt_text_cell(tt_trace_text(trace, request->route)), url,
               tt_word_cell(tt_request_kind_name(request->kind)),
               tt_text_cell(tt_trace_text(trace, request->worker)),
               tt_text_cell(tt_trace_text(trace, request->method)),
               tt_integer_cell(request->cpu_after), tt_function_cell(trace, request->hottest.frame),
               tt_integer_cell(request->hottest.frame ? request->hottest.self : TT_NONE));
}

static const char *count_text(struct tt_table *table, size_t count, const char *what)
{
    return count ? tt_sentence(table, ", %zu %s", count, what) : "";
}

const char *tt_request_count_text(struct tt_table *table, const tt_requests *requests)
{
    size_t counts[TT_OUTCOME_CUT + 1] = {0};
    for (size_t i = 0; i < requests->count; i++)
        counts[requests->items[i].outcome]++;
    return tt_sentence(table, "%zu request%s%s%s%s", requests->count, TT_PLURAL(requests->count),
                       count_text(table, counts[TT_OUTCOME_FAILED], "failed"),
                       count_text(table, counts[TT_OUTCOME_UNFINISHED], "unfinished"),
                       count_text(table, counts[TT_OUTCOME_CUT], "with no known end"));
}

static struct tt_cell percentile_cell(const struct tt_series *latency, size_t percent)
{
    return tt_integer_cell(latency->amounts.count ? tt_series_percentile(latency, percent).ns
                                                  : TT_NONE);
}

static void add_route(struct tt_table *table, const struct tt_trace *trace,
                      const struct tt_route *route)
{
    const struct tt_series *latency = &route->latency;
    bool is_http = route->kind == TT_REQUEST_HTTP;
    bool is_named_by_method = !is_http && tt_str_find(tt_trace_text(trace, route->name),
                                                      tt_trace_text(trace, route->method).ptr);
    struct tt_cell none = {TT_CELL_NULL};
    struct tt_cell method = tt_text_cell(tt_trace_text(trace, route->method));
    struct tt_cell worker = tt_text_cell(tt_trace_text(trace, route->worker));
    struct tt_cell kind = tt_word_cell(tt_request_kind_name(route->kind));
    struct tt_cell hottest = tt_function_cell(trace, route->hottest.frame);
    TT_ADD_ROW(table, tt_integer_cell((int64_t)latency->amounts.count),
               tt_integer_cell(latency->unfinished),
               tt_integer_cell(latency->unfinished ? latency->unfinished : TT_NONE),
               percentile_cell(latency, 50), percentile_cell(latency, 95),
               percentile_cell(latency, 99), percentile_cell(latency, 100),
               tt_bool_cell(route->outgoing), tt_word_cell(route->outgoing ? "outgoing" : ""),
               hottest, worker, is_named_by_method ? none : method, url_cell(trace, route->name),
               method, worker, route->worker || !is_http ? kind : none, hottest,
               tt_integer_cell(route->hottest.frame ? route->hottest.self : TT_NONE));
}

static const char *suggest_pattern(struct tt_table *table, const struct tt_trace *trace,
                                   const tt_routes *routes)
{
    struct tt_route_suggestion found;
    table->out_of_memory |= !tt_suggest_route_pattern(trace, routes, &found);
    if (!found.count)
        return NULL;
    const char *pattern =
        tt_sentence(table, "%.*s:name%.*s", TT_STR_ARGS(found.before), TT_STR_ARGS(found.after));
    struct tt_output text = {.descriptor = TT_TO_MEMORY};
    tt_write_format(&text, "To make one route of %zu, use --route-pattern ", found.count);
    tt_write_shell_word(&text, tt_str_of(pattern));
    return tt_cell_text(tt_written_cell(table, &text));
}

struct tt_table tt_route_table(const struct tt_trace *trace, const tt_requests *requests,
                               size_t limit, bool suggests_pattern)
{
    static const struct tt_column columns[] = {
        {"count", "count", TT_COLUMN_NUMBER},
        {"unfinished", NULL, TT_COLUMN_NUMBER},
        {NULL, "no end", TT_COLUMN_NUMBER},
        {"p50", "p50", TT_COLUMN_AMOUNT},
        {"p95", "p95", TT_COLUMN_AMOUNT},
        {"p99", "p99", TT_COLUMN_AMOUNT},
        {"max", "max", TT_COLUMN_AMOUNT},
        {"outgoing", NULL, TT_COLUMN_TEXT},
        {NULL, "direction", TT_COLUMN_TEXT},
        {NULL, "hottest", TT_COLUMN_TEXT},
        {NULL, "worker", TT_COLUMN_TEXT},
        {NULL, "method", TT_COLUMN_TEXT},
        {"name", "route", TT_COLUMN_LOCATION},
        {"method"},
        {"worker"},
        {"kind"},
        {"hottest.name"},
        {"hottest.self", NULL, TT_COLUMN_AMOUNT},
    };
    struct tt_table table = {.key = "routes", .unit = "ns", TT_COLUMNS(columns)};
    tt_routes routes = {0};
    table.out_of_memory = !tt_group_routes(requests, &routes);
    size_t shown = table.out_of_memory ? 0 : tt_shown_rows(routes.count, limit);
    for (size_t i = 0; i < shown; i++)
        add_route(&table, trace, &routes.items[i]);
    if (suggests_pattern)
        table.title = suggest_pattern(&table, trace, &routes);
    if (shown < routes.count)
        table.title = tt_sentence(&table, "The %s%s%s", tt_top_rows_text(&table, shown, "route"),
                                  table.title ? ". " : "", table.title ? table.title : "");
    tt_routes_release(&routes);
    return table;
}
