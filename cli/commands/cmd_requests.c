#include "command.h"
#include "render/request_table.h"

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
    bool nested = tt_format_is_for_people(session->shared.format);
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
            tt_sentence(&table, "%s; the %s", table.title, tt_top_rows_text(&table, shown, "row"));
    free(order.items);
    free(depths.items);
    return table;
}

static bool write_requests(struct cli_session *session, const struct requests_options *own,
                           const tt_requests *requests)
{
    if (!requests->count && tt_filters_narrow(&session->shared.filters))
        tt_selection_explain_nothing(&session->selection);
    else if (!requests->count && session->trace->start != TT_NONE)
        tt_note(&session->trace->warnings, TT_WARN_NO_REQUESTS, 1);
    struct tt_table routes =
        tt_route_table(session->trace, requests, own->limit, !session->shared.filters.routes.exact);
    if (own->routes_only)
        return cli_session_write(session, (struct tt_table *[]){&routes}, 1);
    struct tt_table rows = list_requests(session, requests, own->limit);
    return cli_session_write(session, (struct tt_table *[]){&rows, &routes}, 2);
}

static bool run(struct cli_session *session, const void *own)
{
    tt_requests requests = {0};
    bool ok = cli_session_load(session, (struct tt_needs){.requests = true, .program_run = true}) &&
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
