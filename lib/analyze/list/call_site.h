/* A profile does not say which line made a call, but the source often leaves no doubt. */
#ifndef TT_ANALYZE_LIST_CALL_SITE_H
#define TT_ANALYZE_LIST_CALL_SITE_H

#include "analyze/list/listing.h"

/* The one line of `caller` that can have called the frame `callee`, or 0. */
uint32_t tt_find_call_site(const struct tt_trace *trace, const struct tt_listed_function *caller,
                           uint32_t callee);

#endif
