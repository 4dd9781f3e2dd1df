/* The sections of a report, as tables. A limit of 0 is none. */
#ifndef CLI_COMMANDS_REPORT_TABLES_H
#define CLI_COMMANDS_REPORT_TABLES_H

#include "analyze/report/report.h"
#include "render/table.h"

struct cli_report_view {
    struct tt_trace *trace;
    const struct tt_report *report;
    size_t limit;
    bool for_people;
};

struct tt_table cli_report_facts(const struct cli_report_view *view);
struct tt_table cli_report_threads(const struct cli_report_view *view);
struct tt_table cli_report_long_tasks(const struct cli_report_view *view);
struct tt_table cli_report_blocks(const struct cli_report_view *view);
struct tt_table cli_report_longest_task(const struct cli_report_view *view); /* for people only */
struct tt_table cli_report_timings(const struct cli_report_view *view);
struct tt_table cli_report_requests(const struct cli_report_view *view);

#endif
