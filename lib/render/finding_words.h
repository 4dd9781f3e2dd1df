/* Fills a rule's words in with a finding's evidence. analyze/report/findings.h has the notation. */
#ifndef TT_RENDER_FINDING_WORDS_H
#define TT_RENDER_FINDING_WORDS_H

#include "analyze/report/findings.h"
#include "io/output.h"

/* Both write to memory. The text of the trace is not escaped, except for a shell. */
void tt_write_finding_message(struct tt_output *memory, const struct tt_trace *trace,
                              const struct tt_finding *finding);
void tt_write_finding_command(struct tt_output *memory, const struct tt_trace *trace,
                              const struct tt_finding *finding);

/* What goes before item `index` of `count` in a sentence: nothing, a comma, or `conjunction`. */
void tt_write_separator(struct tt_output *out, size_t index, size_t count, const char *conjunction);

/* Its name, and its place if it is anonymous. */
void tt_write_function(struct tt_output *out, const struct tt_trace *trace, uint32_t frame);

#endif
