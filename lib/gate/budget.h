/* A budget: rules, and the limits that each sets. trace-tool-budget(5) says what they mean. */
#ifndef TT_GATE_BUDGET_H
#define TT_GATE_BUDGET_H

#include "gate/summary.h"

struct tt_rule {
    const char *title; /* such as "function: computeTax" */
    enum tt_entity_kind kind;
    const char *name;         /* as typed; empty for the trace */
    struct tt_pattern *names; /* NULL for the trace */
    uint32_t view;
    uint32_t line;
    bool only_warns, is_optional, allows_single_run, compares_shares;
};

enum tt_threshold_unit {
    TT_THRESHOLD_NUMBER,
    TT_THRESHOLD_NS,
    TT_THRESHOLD_FRACTION, /* of the run's total or, for growth, of the baseline's figure */
};

struct tt_threshold {
    const struct tt_rule *rule;
    enum tt_measure measure;
    bool is_growth;
    enum tt_threshold_unit unit;
    double value;
    uint32_t line, column;
};

/* A zeroed budget is empty. */
struct tt_budget {
    const char *path;
    TT_VECTOR(struct tt_rule) rules;
    TT_VECTOR(struct tt_threshold) thresholds; /* in the order of the file */
};

/* Whether a name in a budget stands between slashes. */
static inline bool tt_reads_as_pattern(struct tt_str name)
{
    return name.len > 2 && name.ptr[0] == '/' && name.ptr[name.len - 1] == '/';
}

#endif
