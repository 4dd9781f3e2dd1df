/* A report's findings as text. */
#ifndef TT_RENDER_FINDINGS_TEXT_H
#define TT_RENDER_FINDINGS_TEXT_H

#include "render/findings_tables.h"

/* Writes the findings with their quotes for people, as wrapped text or as a Markdown list. */
void tt_write_findings(struct tt_output *out, const struct tt_table *findings,
                       const struct tt_table *quotes, bool markdown, struct tt_style style);

#endif
