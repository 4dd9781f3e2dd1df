/* The sections of a report, as tables. A limit of 0 is none. */
#ifndef TT_RENDER_REPORT_TABLES_H
#define TT_RENDER_REPORT_TABLES_H

#include "analyze/report/report.h"
#include "render/table.h"

struct tt_report_view {
    struct tt_trace *trace;
    const struct tt_report *report;
    size_t limit;
    bool for_people;
    const struct tt_filters *filters;
};

struct tt_table tt_report_table_facts(const struct tt_report_view *view);
struct tt_table tt_report_table_threads(const struct tt_report_view *view);
struct tt_table tt_report_table_long_tasks(const struct tt_report_view *view);
struct tt_table tt_report_table_blocks(const struct tt_report_view *view);
struct tt_table tt_report_table_longest_task(const struct tt_report_view *view); /* text only */
struct tt_table tt_report_table_hottest(const struct tt_report_view *view);
struct tt_table tt_report_table_packages(const struct tt_report_view *view);
struct tt_table tt_report_table_startup(const struct tt_report_view *view); /* for programs only */
struct tt_table tt_report_table_timings(const struct tt_report_view *view);
struct tt_table tt_report_table_requests(const struct tt_report_view *view);
struct tt_table tt_report_table_routes(const struct tt_report_view *view);

#endif
