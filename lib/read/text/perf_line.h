/* The two kinds of line that `perf script` prints, whichever fields were chosen. */
#ifndef TT_READ_TEXT_PERF_LINE_H
#define TT_READ_TEXT_PERF_LINE_H

#include "base/number.h"

/* "COMM PID/TID [CPU] TIME: PERIOD EVENT: REST". What is absent is TT_NONE or empty. */
struct tt_perf_header {
    struct tt_str comm, event, rest;
    int64_t pid, tid, ts, period;
};

/* "ADDRESS SYMBOL+OFFSET (OBJECT)" */
struct tt_perf_frame {
    struct tt_str symbol, object;
};

/* A header with neither a time nor an event looks like much else, so it counts only if `is_due`. */
bool tt_perf_parse_header(struct tt_str line, bool is_due, struct tt_perf_header *header);
bool tt_perf_parse_frame(struct tt_str line, struct tt_perf_frame *frame);

#endif
