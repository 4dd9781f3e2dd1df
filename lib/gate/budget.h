/* A budget: rules, and the limits that each sets. trace-tool-budget(5) says what they mean. */
#ifndef TT_GATE_BUDGET_H
#define TT_GATE_BUDGET_H

#include "base/arena.h"
#include "gate/summary.h"
#include "gate/yaml.h"

enum tt_request_grouping { TT_PER_NAME, TT_PER_PATH, TT_PER_ROUTE }; /* the first is the default */

struct tt_rule {
    const char *title; /* such as "function: computeTax" */
    enum tt_entity_kind kind;
    const char *name;         /* as typed; empty for the trace */
    struct tt_pattern *names; /* NULL for the trace */
    uint32_t view;
    uint32_t line;
    bool only_warns, is_optional, allows_single_run, skips_without_baseline, compares_shares;
    bool is_pattern, has_route_patterns;
    enum tt_request_grouping per;
};

enum tt_threshold_unit {
    TT_THRESHOLD_NUMBER,
    TT_THRESHOLD_NS,
    TT_THRESHOLD_BYTES,
    TT_THRESHOLD_FRACTION, /* of the run's total or, for growth, of the baseline's value */
};

struct tt_threshold {
    const struct tt_rule *rule;
    enum tt_measure measure;
    bool is_growth;
    enum tt_threshold_unit unit;
    double value;
    uint32_t line, column;
};

struct tt_budget {
    const char *path;
    TT_VECTOR(struct tt_rule) rules;
    TT_VECTOR(struct tt_threshold) thresholds;      /* in the order of the file */
    TT_VECTOR(const struct tt_yaml_node *) minutes; /* times such as 25m, which may be slips */
    struct tt_yaml yaml;                            /* this and `memory` hold the rules' text */
    struct tt_arena memory;
};

/* Fills a zeroed budget, and adds the view of each rule, which is `defaults` with the rule's own
 * filters applied. The views borrow from the budget, and its patterns go on reporting to in->err.
 * Release it even if this fails. */
bool tt_budget_read(struct tt_budget *budget, struct tt_input *in, const struct tt_view *defaults,
                    tt_views *views);
void tt_budget_release(struct tt_budget *budget);

/* Adds the warnings about the budget itself. */
void tt_budget_warn(const struct tt_budget *budget, struct tt_warnings *warnings);

/* Whether a name in a budget is written between slashes. */
static inline bool tt_reads_as_pattern(struct tt_str name)
{
    return name.len > 2 && name.ptr[0] == '/' && name.ptr[name.len - 1] == '/';
}

#endif
