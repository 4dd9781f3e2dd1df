/* Functions for which V8 has no name, but their source does. Such a frame keeps TT_ANONYMOUS as its
 * symbol, so that patterns and budgets written for that still match. */
#ifndef TT_SYMBOLS_ANONYMOUS_H
#define TT_SYMBOLS_ANONYMOUS_H

#include "model/trace.h"

/* Does nothing if `name` is empty. */
void tt_name_anonymous(struct tt_trace *trace, struct tt_frame *frame, struct tt_str name);

bool tt_has_named_anonymous(const struct tt_trace *trace);

/* Makes those functions anonymous again. */
void tt_unname_anonymous(struct tt_trace *trace);

#endif
