#include "analyze/routes.h"
#include "command.h"
#include "render/request_table.h"
#include "runtime/route.h"

struct requests_options {
    bool routes_only;
    size_t limit;
};

static const struct requests_options defaults = {.limit = CLI_DEFAULT_ROWS};

static const struct cli_option options[] = {
    {"routes", 0, NULL, CLI_FLAG, offsetof(struct requests_options, routes_only),
     "print only the latency percentiles of each route"},
    CLI_LIMIT_OPTION(offsetof(struct requests_options, limit)),
    {0},
};

/* A table nests calls under their caller. The data formats list the slowest first. */
static struct tt_table list_requests(const struct cli_session *session, const tt_requests *requests,
                                     size_t limit)
{
    enum tt_format format = session->shared.format;
    bool nested = format == TT_FORMAT_TABLE || format == TT_FORMAT_MARKDOWN;
    struct tt_table table = tt_request_table("rows");
    tt_ids order = {0}, depths = {0};
    size_t shown = tt_shown_rows(requests->count, limit);
    table.out_of_memory = nested && !tt_nest_requests(requests, &order, &depths);
    for (size_t i = 0; !table.out_of_memory && i < shown; i++) {
        size_t index = nested ? order.items[i] : i;
        tt_request_table_add(&table, session->trace, requests, index,
                             nested ? depths.items[index] : 0);
    }
    table.title = tt_request_count_text(&table, requests);
    if (shown < requests->count)
        table.title =
            tt_format_cell(&table, "%s; the top %zu rows (-n 0 shows all)", table.title, shown)
                .text.ptr;
    free(order.items);
    free(depths.items);
    return table;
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
    struct tt_cell kind = tt_text_cell(tt_str_of(tt_request_kind_name(route->kind)));
    TT_ADD_ROW(table, tt_integer_cell((int64_t)latency->amounts.count),
               tt_integer_cell(latency->unfinished),
               tt_integer_cell(latency->unfinished ? latency->unfinished : TT_NONE),
               percentile_cell(latency, 50), percentile_cell(latency, 95),
               percentile_cell(latency, 99), percentile_cell(latency, 100),
               tt_bool_cell(route->outgoing),
               tt_text_cell(tt_str_of(route->outgoing ? "outgoing" : "")), worker,
               is_named_by_method ? none : method, tt_url_cell(trace, route->name), method, worker,
               route->worker || !is_http ? kind : none);
}

static const char *suggest_pattern(struct tt_table *table, const struct tt_trace *trace,
                                   const tt_routes *routes)
{
    struct tt_route_suggestion found;
    table->out_of_memory |= !tt_suggest_route_pattern(trace, routes, &found);
    if (!found.count)
        return NULL;
    return tt_format_cell(table, "To make one route of %zu, use --route-pattern %.*s:name%.*s",
                          found.count, TT_STR_ARGS(found.before), TT_STR_ARGS(found.after))
        .text.ptr;
}

static struct tt_table list_routes(const struct cli_session *session, const tt_requests *requests,
                                   size_t limit)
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
        {NULL, "worker", TT_COLUMN_TEXT},
        {NULL, "method", TT_COLUMN_TEXT},
        {"name", "route", TT_COLUMN_LOCATION},
        {"method"},
        {"worker"},
        {"kind"},
    };
    struct tt_table table = {.key = "routes", .unit = "ns", TT_COLUMNS(columns)};
    tt_routes routes = {0};
    table.out_of_memory = !tt_group_routes(requests, &routes);
    size_t shown = table.out_of_memory ? 0 : tt_shown_rows(routes.count, limit);
    for (size_t i = 0; i < shown; i++)
        add_route(&table, session->trace, &routes.items[i]);
    if (!session->shared.filters.routes.exact)
        table.title = suggest_pattern(&table, session->trace, &routes);
    if (shown < routes.count)
        table.title = tt_format_cell(&table, "The top %zu routes (-n 0 shows all)%s%s", shown,
                                     table.title ? ". " : "", table.title ? table.title : "")
                          .text.ptr;
    tt_routes_release(&routes);
    return table;
}

static bool write_requests(struct cli_session *session, const struct requests_options *own,
                           const tt_requests *requests)
{
    if (!requests->count && tt_filters_narrow(&session->shared.filters))
        tt_selection_explain_nothing(&session->selection);
    else if (!requests->count && session->trace->start != TT_NONE)
        tt_note(&session->trace->warnings, TT_WARN_NO_REQUESTS, 1);
    struct tt_table routes = list_routes(session, requests, own->limit);
    if (own->routes_only)
        return cli_session_write(session, (struct tt_table *[]){&routes}, 1);
    struct tt_table rows = list_requests(session, requests, own->limit);
    return cli_session_write(session, (struct tt_table *[]){&rows, &routes}, 2);
}

static bool run(struct cli_session *session, const void *own)
{
    tt_requests requests = {0};
    bool ok = cli_session_load(session, (struct tt_needs){.requests = true}) &&
              tt_list_requests(&session->selection, &requests) &&
              write_requests(session, own, &requests);
    free(requests.items);
    return ok;
}

const struct cli_command cli_requests = {
    .name = "requests",
    .summary = "show how long requests ran and waited, and each route's latency",
    .examples = "  trace-tool requests trace.perfetto\n"
                "  trace-tool requests --arg url=/checkout --min-dur 100ms trace.perfetto\n"
                "  trace-tool requests --routes --format markdown node_trace.1.log\n",
    .groups = CLI_WITH(TABLE) | CLI_WITH(SELECT),
    CLI_OWN_OPTIONS(options, defaults),
    .run = run,
};
