/* What a report's numbers say is wrong, by one table of rules. */
#ifndef TT_ANALYZE_REPORT_FINDINGS_H
#define TT_ANALYZE_REPORT_FINDINGS_H

#include "analyze/report/report.h"

/* A rule's words use the members of its evidence as {time}, {share} and so on. Words in [brackets]
 * are left out if one in them is absent. */
struct tt_wording {
    const char *code;
    const char *message, *advice;
    const char *command; /* what follows "trace-tool", up to the files */
};

/* Numbers that are absent are TT_NONE, and text is empty. */
struct tt_finding {
    const struct tt_wording *wording;
    int64_t time;
    int64_t whole; /* of which `time` is a {share} */
    int64_t peak;  /* the largest part of `time` */
    int64_t other; /* a time to hold it against */
    int64_t count;
    struct tt_interval interval; /* from {since} to {until}, of the worst case */
    struct tt_str name, caller;  /* in the trace's strings, or static */
};

enum { TT_MOST_FINDINGS = 32 };

struct tt_findings {
    struct tt_finding items[TT_MOST_FINDINGS]; /* in the order of the rules */
    size_t count;
};

void tt_find(const struct tt_trace *trace, const struct tt_report *report,
             struct tt_findings *findings);

#endif
