/* A report's findings as tables. */
#ifndef TT_RENDER_FINDINGS_TABLES_H
#define TT_RENDER_FINDINGS_TABLES_H

#include "analyze/report/findings.h"
#include "render/report_tables.h"

/* The first columns of the findings, and of the quotes. */
enum { TT_FINDING_CODE, TT_FINDING_MESSAGE, TT_FINDING_ADVICE, TT_FINDING_COMMAND };
enum { TT_QUOTE_CODE, TT_QUOTE_PLACE, TT_QUOTE_TEXT };

/* The table has only columns for programs. `inputs` ends each command, and is quoted already. */
struct tt_table tt_findings_table(const struct tt_report_view *view,
                                  const struct tt_findings *findings, struct tt_str inputs);

/* The source lines that the findings point at. */
struct tt_table tt_quotes_table(const struct tt_report_view *view,
                                const struct tt_findings *findings);

/* What was looked for, for programs. */
struct tt_table tt_checks_table(const struct tt_findings *findings);

#endif
