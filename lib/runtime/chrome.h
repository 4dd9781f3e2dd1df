/* What we know of the events that Chrome and V8 write, the latter in Node and workerd too. */
#ifndef TT_RUNTIME_CHROME_H
#define TT_RUNTIME_CHROME_H

#include "model/trace.h"

/* Sets the kind and traits of an event's frame. False, leaving it alone, if it is not theirs. */
bool tt_chrome_classify(const struct tt_trace *trace, struct tt_frame *frame);

#endif
