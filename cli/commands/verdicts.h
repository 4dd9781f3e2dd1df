/* What `diff` and `check` do once their runs are named, which `compare` does with its rounds. */
#ifndef CLI_VERDICTS_H
#define CLI_VERDICTS_H

#include "gate/compare.h"
#include "runs.h"

struct cli_diff_options {
    size_t divider;
    enum tt_grouping by;
    enum tt_measure measure; /* TT_MEASURES until it is given */
    bool paired, shares;
    double min_change;
    size_t limit;
};

#define CLI_DIFF_DEFAULTS \
    .measure = TT_MEASURES, .min_change = TT_DEFAULT_MIN_CHANGE, .limit = CLI_DEFAULT_ROWS

/* Continues enum tt_format. */
enum cli_check_format { CLI_FORMAT_JUNIT = TT_FORMAT_YAML + 1, CLI_FORMAT_GITHUB };

struct cli_check_options {
    const char *budget;
    tt_texts baselines;
    bool paired, fail_unsure, allow_damage, init, summarize;
    enum cli_check_format format;
    size_t limit;
};

struct cli_sides {
    /* With no new runs, only the options and the budget are checked. */
    tt_texts base, new;
    /* If given, it gets whether the verdicts are settled, and nothing is printed. */
    bool *is_settled;
    bool are_temporary;
};

/* The first two steps of cli_diff_sides(). The first fills the query of a zeroed comparison, and
 * the second its other members, and `runs`, which the caller zeroes and releases. */
bool cli_diff_query(const struct cli_diff_options *own, struct tt_query *query,
                    struct tt_error *err);
bool cli_diff_read(struct cli_session *session, const struct cli_diff_options *own,
                   struct cli_sides sides, struct tt_run_set *runs,
                   struct tt_comparison *comparison);

bool cli_diff_sides(struct cli_session *session, const struct cli_diff_options *own,
                    struct cli_sides sides);
bool cli_check_sides(struct cli_session *session, const struct cli_check_options *own,
                     struct cli_sides sides);

#endif
