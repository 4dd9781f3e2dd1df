/* A report's findings as text. */
#ifndef TT_RENDER_FINDINGS_TEXT_H
#define TT_RENDER_FINDINGS_TEXT_H

#include "analyze/report/findings.h"
#include "render/report_tables.h"

/* The table has only columns for programs. `inputs` ends each command, and is quoted already. */
struct tt_table tt_findings_table(const struct tt_report_view *view,
                                  const struct tt_findings *findings, struct tt_str inputs);

/* The source lines that the findings point at. */
struct tt_table tt_quotes_table(const struct tt_report_view *view,
                                const struct tt_findings *findings);

/* What was looked for, for programs. */
struct tt_table tt_checks_table(const struct tt_findings *findings);

/* Writes the findings with their quotes for people, as wrapped text or as a Markdown list. */
void tt_write_findings(struct tt_output *out, const struct tt_table *findings,
                       const struct tt_table *quotes, bool markdown, struct tt_style style);

/* In place of findings: what was looked for, and what could not be. False when memory runs out. */
bool tt_write_verdict(struct tt_output *out, const struct tt_report_view *view,
                      const struct tt_findings *findings, struct tt_style style);

#endif
