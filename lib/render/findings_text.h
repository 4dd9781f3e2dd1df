/* A report's findings as text. */
#ifndef TT_RENDER_FINDINGS_TEXT_H
#define TT_RENDER_FINDINGS_TEXT_H

#include "analyze/report/findings.h"
#include "render/table.h"

/* The table has only columns for programs. `inputs` ends each command, and is quoted already. */
struct tt_table tt_findings_table(const struct tt_findings *findings, struct tt_str inputs);

/* Writes such a table for people, as wrapped text or as a Markdown list. */
void tt_write_findings(struct tt_output *out, const struct tt_table *findings, bool markdown,
                       struct tt_style style);

#endif
