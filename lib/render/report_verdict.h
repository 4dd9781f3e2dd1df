/* What a report says when it has no findings. */
#ifndef TT_RENDER_REPORT_VERDICT_H
#define TT_RENDER_REPORT_VERDICT_H

#include "analyze/report/findings.h"
#include "render/report_tables.h"

/* Writes what was looked for, and what could not be. False when memory runs out. */
bool tt_write_verdict(struct tt_output *out, const struct tt_report_view *view,
                      const struct tt_findings *findings, struct tt_style style);

#endif
