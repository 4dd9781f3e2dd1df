#include "render/request_table.h"

static const struct tt_column columns[] = {
    {"id", NULL, TT_COLUMN_NUMBER},       {"parent", NULL, TT_COLUMN_NUMBER},
    {"ts", NULL, TT_COLUMN_NUMBER},       {"offset", "start", TT_COLUMN_AMOUNT},
    {"dur", "latency", TT_COLUMN_AMOUNT}, {"cpu", "cpu", TT_COLUMN_AMOUNT},
    {"queue", "queue", TT_COLUMN_AMOUNT}, {"fetch", "fetch", TT_COLUMN_AMOUNT},
    {"timer", "timer", TT_COLUMN_AMOUNT}, {"io", "io", TT_COLUMN_AMOUNT},
    {"status", NULL, TT_COLUMN_NUMBER},   {"outcome", NULL, TT_COLUMN_TEXT},
    {NULL, "status", TT_COLUMN_NUMBER},   {"outgoing", NULL, TT_COLUMN_TEXT},
    {"route", NULL, TT_COLUMN_TEXT},      {"name", "url", TT_COLUMN_LOCATION},
};

struct tt_table tt_request_table(const char *key)
{
    return (struct tt_table){.key = key, .unit = "ns", TT_COLUMNS(columns)};
}

struct tt_cell tt_url_cell(const struct tt_trace *trace, uint32_t string)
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
    struct tt_cell outcome = tt_text_cell(tt_str_of(outcomes[request->outcome]));
    struct tt_cell url = tt_url_cell(trace, request->url);
    url.indent = depth;
    TT_ADD_ROW(
        table, tt_integer_cell((int64_t)index + 1),
        tt_integer_cell(request->caller ? request->caller : TT_NONE), tt_integer_cell(request->ts),
        tt_integer_cell(tt_subtract(request->ts, trace->start)), tt_integer_cell(request->dur),
        tt_integer_cell(parts[TT_REQUEST_CPU]), tt_integer_cell(parts[TT_REQUEST_QUEUE]),
        tt_integer_cell(parts[TT_REQUEST_FETCH]), tt_integer_cell(parts[TT_REQUEST_TIMER]),
        tt_integer_cell(parts[TT_REQUEST_IO]), status, outcome,
        request->outcome == TT_OUTCOME_DONE ? status : outcome, tt_bool_cell(request->outgoing),
        tt_text_cell(tt_trace_text(trace, request->route)), url);
}

static const char *count_text(struct tt_table *table, size_t count, const char *what)
{
    const char *text = count ? tt_format_cell(table, ", %zu %s", count, what).text.ptr : NULL;
    return text ? text : "";
}

const char *tt_request_count_text(struct tt_table *table, const tt_requests *requests)
{
    size_t counts[TT_OUTCOME_CUT + 1] = {0};
    for (size_t i = 0; i < requests->count; i++)
        counts[requests->items[i].outcome]++;
    const char *text =
        tt_format_cell(table, "%zu request%s%s%s%s", requests->count,
                       requests->count == 1 ? "" : "s",
                       count_text(table, counts[TT_OUTCOME_FAILED], "failed"),
                       count_text(table, counts[TT_OUTCOME_UNFINISHED], "unfinished"),
                       count_text(table, counts[TT_OUTCOME_CUT], "cut by a gap"))
            .text.ptr;
    return text ? text : "";
}
