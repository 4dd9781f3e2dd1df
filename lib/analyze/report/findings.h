/* What a report's numbers say is wrong, by one table of rules. */
#ifndef TT_ANALYZE_REPORT_FINDINGS_H
#define TT_ANALYZE_REPORT_FINDINGS_H

#include "analyze/report/report.h"

/* A rule's words use the members of its evidence as {time}, {share} and so on. {count|one|many}
 * chooses by the count, which # then stands for. Words in [brackets] are left out if one in them
 * is absent. */
struct tt_wording {
    const char *code;
    const char *message, *advice;
    const char *command;     /* what follows "trace-tool", up to the files */
    const char *former_code; /* under which programs get the finding too, or NULL */
};

/* A function, or else some text. Both may be absent. */
struct tt_subject {
    uint32_t frame;
    struct tt_str text; /* in the trace's strings, or static */
};

/* Numbers that are absent are TT_NONE. */
struct tt_finding {
    const struct tt_wording *wording;
    int64_t time;
    int64_t whole; /* of which `time` is a {share} */
    int64_t peak;  /* the largest part of `time` */
    int64_t other; /* a time to hold it against */
    int64_t count;
    int64_t from_bytes, to_bytes;
    struct tt_interval interval; /* from {since} to {until}, of the worst case */
    struct tt_subject name, caller;
    const struct tt_culprit *culprits; /* the report's: all that have weight */
    size_t culprit_count;
    bool follows_startup; /* so {busy} time leaves that out */
};

/* A line of a function that a finding blames. */
struct tt_quote {
    const struct tt_finding *finding;
    uint32_t frame;
    struct tt_listed_line line;
};

enum { TT_MOST_RULES = 48, TT_MOST_QUOTES = 40 };

/* A kind of fault that matters in this kind of program. */
struct tt_checked_subject {
    const char *subject; /* a noun */
    bool was_possible;   /* the files show it, or would if it were there */
};

struct tt_findings {
    /* What makes the others misleading, then causes by their cost, then their symptoms. */
    struct tt_finding items[TT_MOST_RULES];
    struct tt_checked_subject checks[TT_MOST_RULES];
    struct tt_quote quotes[TT_MOST_QUOTES]; /* in the order of their findings */
    size_t count, check_count, quote_count;
};

/* For tests: the wording of each rule, from 0, and NULL after the last. */
const struct tt_wording *tt_rule_wording(size_t index);

/* The findings borrow from the trace and the report. */
void tt_find(const struct tt_trace *trace, const struct tt_report *report,
             struct tt_findings *findings);

/* Adds the quotes, where the source is known. False after filling the selection's error. */
bool tt_quote_findings(const struct tt_selection *selection, struct tt_report *report,
                       struct tt_findings *findings);

#endif
